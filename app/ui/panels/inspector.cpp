#include "document/edit/field_edit.hpp"
#include "document/edit/transform.hpp"
#include "measure/number_format.hpp"
#include "ui/panels/drawer.hpp"
#include "ui/widgets/field_editor.hpp"
#include "ui/widgets/slider.hpp"

#include <fmt/core.h>
#include <glm/gtc/quaternion.hpp>
#include <mulli/internal/info_checks.hpp>
#include <mulli/internal/solids.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace mulli::app {
namespace {

/// These fields have their own sliders, above the other fields.
constexpr std::array<const char*, 2> kSurfaceKeys{"restitution", "friction"};

/// A joint's friction is a force or a torque, and no property of a surface.
bool is_surface_field(const Thing& thing, std::string_view key) {
  return !is_one_of<JointId>(thing) && std::ranges::count(kSurfaceKeys, key) > 0;
}

/// Only this many selected things are compared to find the fields whose values are mixed.
constexpr std::size_t kMaxCompared = 32;

void draw_simulation(EditorState& editor) {
  heading("Simulation");
  form_row("Time scale", "Simulated seconds for each real second");
  float& time_scale = editor.workspace.playback.time_scale;
  if (slider("time scale", time_scale, {0.02F, 4}, {"×"}))
    time_scale = std::clamp(time_scale, internal::kTimeScales.min, internal::kTimeScales.max);

  const glm::vec3 gravity = editor.world().settings().gravity;
  float strength = glm::length(gravity);
  const glm::vec3 down = strength > 0 ? gravity / strength : glm::vec3(0, -1, 0);
  ImGui::BeginGroup();
  form_row("Gravity", "Its strength. The Moon has 1.6 m/s², the Earth 9.81 and Jupiter 24.8");
  if (slider("gravity", strength, {0, 30}, {"m/s²"})) editor.edit(SetSceneField{"gravity", down * strength});
  ImGui::EndGroup();
  WorldDef settings = editor.world().settings();
  draw_field_menu(editor, std::nullopt, *find_field(fields(settings), "gravity"));
}

/// Draws a field of a thing, or of the world if there is none, with its context menu. Returns whether it changed.
bool edit_with_menu(EditorState& editor, const std::optional<Thing>& thing, const Field& field, bool mixed = false) {
  if (field.is(Field::kState | Field::kUnread)) return false;
  ImGui::BeginGroup();
  const bool changed = edit_field(field, editor.world(), mixed);
  ImGui::EndGroup();
  draw_field_menu(editor, thing, field);
  return changed;
}

/// Draws the position and the rotation of a selection as a whole. Its rotation is that of its first body.
void draw_placement(EditorState& editor) {
  const World& world = editor.world();
  const std::set<Thing>& selection = editor.document().selection();
  const std::vector<BodyId> bodies = only<BodyId>(selection);
  const std::vector<Thing> parts = with_particles(world, selection);
  glm::dvec3 centre(0);  // the mean does not move when the selection turns about it, as the middle of its bounds would
  for (const Thing& part : parts) {
    const std::optional<Target> solid = as_solid(part);
    centre += (solid ? world.position(*solid) : bounds_of(world, part).centre()) / static_cast<double>(parts.size());
  }
  heading("Together", format_count(selection.size(), "thing", "things"));
  ImGui::PushID("together");
  glm::dvec3 position = centre;
  const glm::quat turn = bodies.empty() ? kNoRotation : world.rotation(bodies.front());
  glm::quat rotation = turn;
  if (edit_field({"position", &position, "m", {}, "The mean of their centres"}, world))
    editor.edit(transformed(world, selection, {.translation = position - centre}, "move"));
  if (edit_field({"rotation", &rotation, "", {}, "They turn about their position, with the first body"}, world))
    editor.edit(transformed(world, selection, {.pivot = centre, .rotation = rotation * glm::conjugate(turn)}, "turn"));
  ImGui::PopID();
}

void draw_world(EditorState& editor) {
  heading("World");
  WorldDef settings = editor.world().settings();
  ImGui::PushID("world");
  for (const Field& field : fields(settings)) {
    if (edit_with_menu(editor, std::nullopt, field))
      editor.edit(SetSceneField{std::string(field.key), value_of(field)});
  }
  ImGui::PopID();

  heading("Scene");
  SceneInfo info = editor.document().info();
  for (const Field& field : fields(info)) {
    if (field.key == "show_load") continue;  // this field is shown in the overlays tab
    if (edit_field(field, editor.world())) editor.edit(SetSceneField{std::string(field.key), value_of(field)});
  }
}

std::string summarize_body(const World& world, BodyId id) {
  const BodyDef body = world.get_shared(id);
  if (body.type != BodyType::Dynamic) return "";
  const bool is_shell = internal::prepare_to_move(body.shared_shape).shell > 0;
  return format_number(world.mass(id), "kg") + (is_shell ? ", an open shell" : "");
}

/// Returns a short text about a thing's state that its fields do not show.
std::string summarize(const World& world, const Thing& thing) {
  const auto of = Overloaded{
      [&](BodyId id) { return summarize_body(world, id); },
      [&](AggregateId id) { return fmt::format("{} particles", world.get(id).particles.size()); },
      [&](JointId id) { return "bears " + format_number(world.force(id), "N"); },
      [&](LinkId id) { return "tension " + format_number(world.tension(id), "N"); },
      [&](MatterId id) { return fmt::format("{} of them", world.points(id).size()); },
      [&](EmitterId id) {
        return fmt::format("{} alive{}", world.effects(id).x.size(), world.effects(id).full ? ", at its cap" : "");
      },
      [](auto) { return std::string(); }};
  return std::visit(of, thing);
}

/// Returns the definition to show. A joint's frames are cleared, so that its anchor and axis are shown instead.
Definition shown_definition(const World& world, const Thing& thing) {
  Definition def = definition_of(world, thing);
  if (auto* joint = std::get_if<JointDef>(&def)) joint->frames.reset();
  return def;
}

bool same_value(const Field& a, const Field& b) {
  const auto equal = [&]<class T>(T* value) {
    if constexpr (std::equality_comparable<T> && !requires { value->size(); }) return *value == *std::get<T*>(b.value);
    return true;
  };
  return std::visit(Overloaded{[&](Choice choice) { return *choice.value == *std::get<Choice>(b.value).value; }, equal},
                    a.value);
}

/// Returns, for each field, whether its value differs among the things.
std::vector<bool> find_mixed(const World& world, const std::vector<Thing>& same_kind, const std::vector<Field>& first) {
  std::vector<bool> mixed(first.size());
  for (std::size_t other = 1; other < std::min(same_kind.size(), kMaxCompared); ++other) {
    with_fields(world, same_kind[other], [&](const std::vector<Field>& all) {
      for (std::size_t i = 0; i < all.size(); ++i) mixed[i] = mixed[i] || !same_value(first[i], all[i]);
    });
  }
  return mixed;
}

/// Draws the fields of several things of one kind. It shows the first thing's values, and applies a change to them all.
void draw_same_kind(EditorState& editor, const std::vector<Thing>& same_kind) {
  const World& world = editor.world();
  const Thing& first = same_kind.front();
  const bool several = same_kind.size() > 1;
  heading(title_case(noun_of(first)),
          several ? fmt::format("and {} more", same_kind.size() - 1) : summarize(world, first));
  ImGui::PushID(static_cast<int>(first.index()));
  draw_readings(editor, first);
  draw_keys_of(editor, same_kind);
  Definition def = shown_definition(world, first);
  const std::vector<Field> all = fields_of(def);
  const std::vector<bool> mixed = find_mixed(world, same_kind, all);
  bool open = true;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Field& field = all[i];
    if (!field.section.empty()) open = ImGui::CollapsingHeader(std::string(field.section).c_str());
    const bool individual =
        field.key == "name" || field.key == "rotation" || std::holds_alternative<glm::dvec3*>(field.value);
    if (!open || (several && individual) || is_surface_field(first, field.key)) continue;
    if (!edit_with_menu(editor, first, field, mixed[i])) continue;
    editor.try_with_toast(
        [&] { editor.document().edit(field_edit(world, same_kind, std::string(field.key), value_of(field))); });
  }
  ImGui::PopID();
}

/// The Inspector tab: the main sliders, then the fields of the selection, then those of the world.
class Inspector {
 public:
  void operator()(EditorState& editor);

 private:
  /// One field across many things, with its mean value.
  struct SharedField {
    const char* key;
    std::vector<Thing> things;
    float mean = 0;
    bool mixed = false;
  };

  void gather(EditorState& editor);
  void draw_surfaces(EditorState& editor);

  std::vector<SharedField> surfaces_;
  /// `surfaces_` is valid for this scene, revision and selection.
  std::optional<std::pair<std::uint64_t, std::uint64_t>> version_;
  std::set<Thing> selection_;
};

void Inspector::gather(EditorState& editor) {
  const std::pair version(editor.scenes_opened, editor.document().revision());
  if (version_ == version && selection_ == editor.document().selection()) return;
  version_ = version;
  selection_ = editor.document().selection();
  surfaces_.clear();
  for (const char* key : kSurfaceKeys) surfaces_.push_back({key});
  const World& world = editor.world();
  for (const Thing& thing : selection_.empty() ? all_things(world) : with_particles(world, selection_)) {
    if (std::holds_alternative<AggregateId>(thing)) continue;  // setting an aggregate's own field would rebuild it
    with_fields(editor.world(), thing, [&](const std::vector<Field>& all) {
      for (SharedField& shared : surfaces_) {
        const Field* field = find_field(all, shared.key);
        if (field == nullptr || !is_surface_field(thing, shared.key)) continue;
        const float value = *std::get<float*>(field->value);
        shared.mixed |= !shared.things.empty() && value != shared.mean;
        shared.things.push_back(thing);
        shared.mean += (value - shared.mean) / static_cast<float>(shared.things.size());
      }
    });
  }
}

void Inspector::draw_surfaces(EditorState& editor) {
  gather(editor);
  const auto unused = [](const SharedField& shared) { return shared.things.empty(); };
  if (!selection_.empty() && std::ranges::all_of(surfaces_, unused)) return;
  heading("Surfaces", selection_.empty() ? "of everything" : "of the selection");
  BodyDef example;
  const std::vector<Field> described = fields(example);
  for (const SharedField& shared : surfaces_) {
    const Field& field = *find_field(described, shared.key);
    float value = shared.mixed ? std::round(100 * shared.mean) / 100 : shared.mean;
    ImGui::BeginGroup();
    form_row(title_case(shared.key), field.help);
    ImGui::BeginDisabled(shared.things.empty());
    if (slider(shared.key, value, field.range, {}, shared.mixed ? "on average" : "")) {
      editor.edit(SetField{shared.things, shared.key, value});
    }
    ImGui::EndDisabled();
    ImGui::EndGroup();
    if (!selection_.empty() && !shared.things.empty()) draw_field_menu(editor, shared.things.front(), field);
  }
  draw_materials(editor);
}

void Inspector::operator()(EditorState& editor) {
  draw_simulation(editor);
  draw_surfaces(editor);
  const std::set<Thing>& selection = editor.document().selection();
  const auto is_connection = [](const Thing& thing) { return is_one_of<JointId, LinkId, GearId>(thing); };
  if (selection.size() > 1 && !std::ranges::all_of(selection, is_connection)) draw_placement(editor);
  for (std::size_t kind = 0; kind < std::variant_size_v<Thing>; ++kind) {
    std::vector<Thing> same_kind;
    std::ranges::copy_if(selection, std::back_inserter(same_kind),
                         [&](const Thing& thing) { return thing.index() == kind; });
    if (!same_kind.empty()) draw_same_kind(editor, same_kind);
  }
  draw_world(editor);
}

}  // namespace

Tab inspector_tab() { return {"Inspector", Inspector()}; }

}  // namespace mulli::app
