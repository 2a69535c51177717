#include "ui/shell/model_dialog.hpp"

#include "document/edit/bounds.hpp"
#include "document/edit/things.hpp"
#include "draw/model_meshes.hpp"
#include "measure/number_format.hpp"
#include "models/reading/model_file.hpp"
#include "ui/widgets/widgets.hpp"

#include <mulli/internal/solids.hpp>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>

namespace mulli::app {
namespace {

enum class ModelUse : std::uint8_t { Moving, Convex, Fixed };

void draw_warnings(const std::vector<std::string>& warnings) {
  constexpr std::size_t kMostShown = 8;
  for (const std::string& warning : std::span(warnings).first(std::min(warnings.size(), kMostShown)))
    wrapped_text(warning, tints().warning);
  if (warnings.size() > kMostShown)
    text("and " + std::to_string(warnings.size() - kMostShown) + " more", tints().warning);
}

class ModelForm {
 public:
  /// A model that would be over 50 m across is taken to be in millimetres.
  ModelForm(const std::filesystem::path& file, ModelFile model)
      : name(file.stem().string()),
        model_(std::move(model)),
        mesh_(merged_mesh(model_.surfaces)),
        size_(bounds_of(mesh_).size()) {
    if (std::max({size_.x, size_.y, size_.z}) > 50) unit_ = 2;
  }

  void draw() {
    draw_choice("Units", "Of the numbers in the file", kUnitNames, unit_);
    draw_choice("Up", "The axis that points up in the file", kAxisNames, z_up_);
    const glm::vec3 size = glm::abs(placing() * size_);
    form_row("Size", "Its width, height and depth");
    ImGui::AlignTextToFramePadding();
    text(format_number(size.x, "", 3) + " × " + format_number(size.y, "", 3) + " × " + format_number(size.z, "m", 3));
    wrapped_text(format_count(mesh_.triangles.size(), "triangle", "triangles") +
                     ". A moving body keeps its hollows. A convex one fills them, and is quicker to simulate.",
                 tints().faint);
    draw_warnings(model_.warnings);
  }

  [[nodiscard]] Shape shape(ModelUse use) const {
    Mesh mesh = mesh_;
    for (glm::vec3& vertex : mesh.vertices) vertex = placing() * vertex;
    return use == ModelUse::Convex ? Shape(Hull{mesh.vertices}) : Shape(std::move(mesh));
  }

  /// Returns null if the shape shows all that there is to see.
  [[nodiscard]] Model looks(ModelUse use) const {
    if (use != ModelUse::Convex && !has_looks(model_.surfaces)) return {};
    std::vector<ModelSurface> surfaces = model_.surfaces;
    for (ModelSurface& surface : surfaces) surface = mapped(std::move(surface), placing());
    return Model(std::move(surfaces));
  }

  const std::string name;

 private:
  static constexpr std::array<const char*, 4> kUnitNames{"m", "cm", "mm", "inch"};
  static constexpr std::array<float, 4> kMetres{1, 0.01F, 0.001F, 0.0254F};
  static constexpr std::array<const char*, 2> kAxisNames{"Y", "Z"};

  static void draw_choice(const char* label, const char* help, std::span<const char* const> words,
                          std::size_t& chosen) {
    form_row(label, help);
    for (std::size_t index = 0; index < words.size(); ++index) {
      if (index > 0) ImGui::SameLine(0, 2);
      if (toggle_button(words[index], index == chosen)) chosen = index;
    }
  }

  [[nodiscard]] glm::mat3 placing() const {
    return kMetres.at(unit_) * (z_up_ != 0 ? glm::mat3(1, 0, 0, 0, 0, -1, 0, 1, 0) : glm::mat3(1));
  }

  ModelFile model_;
  Mesh mesh_;
  glm::vec3 size_;  ///< in the file's units
  std::size_t unit_ = 0;
  std::size_t z_up_ = 0;
};

/// Prepares a shape on a thread of its own. Destroying it stops the work.
class Preparation {
 public:
  Preparation(Shape shape, bool moves)
      : result_(std::async(std::launch::async, &Preparation::run, this, std::move(shape), moves)) {}
  Preparation(const Preparation&) = delete;
  ~Preparation() { stopped_ = true; }

  [[nodiscard]] float share() const { return share_; }
  /// Waits for about a frame. Returns null if the shape is not ready by then. Throws the Error of a bad shape.
  SharedShape take() {
    return result_.wait_for(std::chrono::milliseconds(15)) == std::future_status::ready ? result_.get() : SharedShape();
  }

 private:
  SharedShape run(Shape shape, bool moves) {
    SharedShape shared(std::move(shape));
    const auto note = [this](float share) {
      share_ = share;
      if (stopped_) throw Error("stopped");
    };
    if (moves) internal::prepare_to_move(shared, note);
    return shared;
  }

  std::atomic<float> share_ = 0;
  std::atomic<bool> stopped_ = false;
  std::future<SharedShape> result_;  ///< is last, so that it waits for the thread before the others are destroyed
};

/// A box of the model's size finds the free room and a free name. The model takes its place by its handle, which
/// spares preparing it again.
void add_model(EditorState& editor, const std::string& name, const SharedShape& shape, const Model& looks,
               ModelUse use) {
  const Bounds bounds = bounds_of(*shape);
  const glm::vec3 size = glm::max(glm::vec3(bounds.size()), 0.001F);
  Scene stand_in;
  stand_in.world.add(BodyDef{.name = name, .shape = Box{size}, .position = {0, size.y / 2, 0}});
  Document& document = editor.document();
  document.edit_group("add " + name, [&] {
    const auto box = std::get<BodyId>(editor.add({name, write_scene(stand_in)}).front());
    const BodyDef body{.name = editor.world().get(box).name,
                       .type = use == ModelUse::Fixed ? BodyType::Static : BodyType::Dynamic,
                       .position = editor.world().position(box) - bounds.centre(),
                       .shared_shape = shape,
                       .model = looks};
    document.edit(Remove{{box}});
    document.select({document.edit(Create{"", {body}}).front()});
  });
  if (use == ModelUse::Moving && internal::prepare_to_move(shape).shell > 0)
    editor.notify("The model is open, so it is a thin shell, 1% of its size thick", true);
}

void start_preparing(EditorState& editor, const ModelForm& form, ModelUse use) {
  const auto job = std::make_shared<Preparation>(form.shape(use), use == ModelUse::Moving);
  const auto draw = [job] { ImGui::ProgressBar(job->share(), {-FLT_MIN, em(0.5F)}, ""); };
  const auto work = [job, &editor, name = form.name, looks = form.looks(use), use] {
    SharedShape shape;
    try {
      shape = job->take();
    } catch (const Error& error) {
      const std::string message = error.what();
      throw Error(name + message.substr(message.find(':')));  // the file's name replaces the key of the shape
    }
    if (!shape) return;
    editor.dialogs.close();
    add_model(editor, name, shape, looks, use);
  };
  editor.dialogs.show(
      ContentDialog{.title = "Preparing " + form.name, .draw = draw, .answers = {{"Cancel"}}, .work = work});
}

void offer_shape(EditorState& editor, const std::filesystem::path& file, ModelFile model) {
  const auto form = std::make_shared<ModelForm>(file, std::move(model));
  const auto as = [&editor, form](ModelUse use) {
    return [&editor, form, use] { start_preparing(editor, *form, use); };
  };
  editor.dialogs.show(ContentDialog{"Add " + file.filename().string(),
                                    [form] { form->draw(); },
                                    {{"Moving", as(ModelUse::Moving)},
                                     {"Convex", as(ModelUse::Convex)},
                                     {"Fixed", as(ModelUse::Fixed)},
                                     {"Cancel"}}});
}

/// The opened scene has no file, so that saving it never overwrites the model.
void offer_bodies(EditorState& editor, const std::filesystem::path& file, ModelFile model) {
  const auto draw = [warnings = model.warnings] {
    wrapped_text("It describes rigid bodies. Open it, or add them to this scene?");
    draw_warnings(warnings);
  };
  const SceneSource source = scene_source_of(std::move(model), file);
  const auto open = [&editor, source] { editor.offer_to_save([&editor, source] { editor.open(source, {}); }); };
  const auto add = [&editor, source] {
    const std::vector<Thing> added = editor.add(source);
    editor.document().select(top_level_things(editor.world(), added));
  };
  editor.dialogs.show(ContentDialog{file.filename().string(), draw, {{"Open", open}, {"Add", add}, {"Cancel"}}});
}

}  // namespace

void show_model_warnings(EditorState& editor, const std::filesystem::path& file,
                         const std::vector<std::string>& warnings) {
  if (!warnings.empty())
    editor.dialogs.show(ContentDialog{file.filename().string(), [warnings] { draw_warnings(warnings); }});
}

void open_model(EditorState& editor, const std::filesystem::path& file) {
  ModelFile model = read_model_file(file);
  if (!model.physics) return offer_shape(editor, file, std::move(model));
  const std::vector<std::string> warnings = model.warnings;
  editor.open(scene_source_of(std::move(model), file), {});
  show_model_warnings(editor, file, warnings);
}

void show_model_dialog(EditorState& editor, const std::filesystem::path& file) {
  ModelFile model = read_model_file(file);
  const auto offer = model.physics ? offer_bodies : offer_shape;
  offer(editor, file, std::move(model));
}

}  // namespace mulli::app
