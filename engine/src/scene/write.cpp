#include <mulli/fields.hpp>
#include <mulli/internal/info_checks.hpp>
#include <mulli/internal/saved_run.hpp>
#include <mulli/internal/things.hpp>
#include "scene/definition.hpp"
#include "scene/json/moments.hpp"
#include "scene/model_table.hpp"
#include "scene/names.hpp"
#include "scene/rules/rule_writer.hpp"
#include "scene/shape_table.hpp"

#include <fmt/core.h>
#include <glm/common.hpp>

#include <algorithm>
#include <map>
#include <set>
#include <type_traits>

namespace mulli {
namespace {

using scene::Json;
using Kind = Json::Kind;

/// The longest name that is written at each reference, in bytes. A longer one could swell a file without bound, so
/// references to it use its index.
constexpr std::size_t kLongestReference = 200;

Json text(std::string_view value) { return {.kind = Kind::Text, .text = std::string(value)}; }

/// Returns "#rrggbb" if that reads back as the same colour.
std::optional<Json> hex_color(const Color& color) {
  const glm::ivec3 bytes(glm::round(glm::clamp(color, 0.0F, 1.0F) * 255.0F));
  if (Color(bytes) / 255.0F != color) return std::nullopt;
  return text(fmt::format("#{:02x}{:02x}{:02x}", bytes.r, bytes.g, bytes.b));
}

/// Whether a control's target has been removed or can no longer be driven. The reader would refuse such a control.
bool is_dangling(const World& world, const ControlDef& control) {
  const auto gone = [&](auto id) { return id && !world.contains(id); };
  if (gone(control.joint) || gone(control.thruster) || gone(control.emitter) || gone(control.character)) return true;
  if (gone(control.link) || (control.link && !internal::can_be_driven(world.get(control.link)))) return true;
  if (control.character && !world.get_shared(control.character).character.enabled) return true;
  return control.joint && !internal::can_be_driven(world.get(control.joint).type);
}

/// Takes the things that have been removed out of the groups, the gauges and the camera.
void drop_removed(const World& world, SceneInfo& info) {
  const auto gone = [&](const Thing& thing) { return !internal::contains(world, thing); };
  for (GroupDef& group : info.groups) std::erase_if(group.members, gone);
  std::erase_if(info.groups, [](const GroupDef& group) { return group.members.empty(); });
  std::erase_if(info.gauges, [&](const GaugeDef& gauge) {
    return std::ranges::any_of(gauge.points, [&](const GaugePointDef& point) { return point.on && gone(*point.on); });
  });
  if (info.follow && gone(*info.follow)) info.follow.reset();
}

/// The handles of one entry of a list. Each is null if the thing does not exist at that moment.
template <class IdType>
struct Row {
  IdType saved;
  IdType start;
};

/// Lists the things of the saved moment in their order. A thing that only the start has goes where it stood there.
template <class IdType>
std::vector<Row<IdType>> rows_of(const World& world, const internal::RunStart* start) {
  std::vector<Row<IdType>> kept;
  std::set<IdType> gone;
  for (const IdType id : start != nullptr ? start->scene.world.all<IdType>() : std::vector<IdType>()) gone.insert(id);
  for (const IdType id : world.all<IdType>()) {
    const bool differs = start != nullptr && start->handles.contains(id);
    const IdType earlier = differs ? std::get<IdType>(start->handles.at(id)) : id;
    kept.push_back({id, gone.erase(earlier) > 0 ? earlier : IdType{}});
  }
  std::vector<Row<IdType>> rows;
  auto next = gone.begin();
  for (const Row<IdType>& row : kept) {
    while (row.start && next != gone.end() && *next < row.start) rows.push_back({{}, *next++});
    rows.push_back(row);
  }
  while (next != gone.end()) rows.push_back({{}, *next++});
  return rows;
}

/// Turns definitions into JSON.
class Writer {
 public:
  /// `start` is null for a scene that is written alone.
  Writer(const Scene& scene, const internal::RunStart* start) : scene_(scene), start_(start), shapes_(scene.world) {}

  Json write_root() {
    Json root{.kind = Kind::Object};
    root.add("mulli", write(scene::kFormatVersion));
    add_fields(root, scene_.info);
    Json world = write_settings(scene_.world);
    if (start_ != nullptr) world = entry_for_both(std::move(world), write_settings(start_->scene.world));
    add_unless_empty(root, "world", std::move(world));
    add_unless_empty(root, "shapes", write_named_shapes());
    for_each_list([&](auto list) { name_all(list); });
    for_each_list([&](auto list) { add_unless_empty(root, list.key, write_list(list)); });
    add_referring_info(root);
    add_rules(root);
    add_unless_empty(root, "models", write_models());
    add_unless_empty(root, "textures", write_textures());
    return root;
  }

 private:
  struct Reference {
    Json written;
    std::string name;
  };
  using References = std::map<Thing, Reference>;

  static void add_unless_empty(Json& object, std::string_view key, Json value) {
    if (!value.items.empty()) object.add(key, std::move(value));
  }

  [[nodiscard]] Json write_settings(const World& world) const {
    WorldDef settings = world.settings();
    settings.clock += world.time();
    return write(settings);
  }

  void add_referring_info(Json& root) {
    const Scene& design = start_ != nullptr ? start_->scene : scene_;
    references_ = start_ != nullptr ? &start_references_ : &saved_references_;
    SceneInfo info{.controls = design.info.controls, .groups = design.info.groups};
    std::erase_if(info.controls, [&](const ControlDef& control) { return is_dangling(design.world, control); });
    drop_removed(design.world, info);
    add_unless_empty(root, "controls", write(info.controls));
    add_unless_empty(root, "groups", write(info.groups));
    references_ = &saved_references_;
    info = {.gauges = scene_.info.gauges, .follow = scene_.info.follow};
    drop_removed(scene_.world, info);
    add_unless_empty(root, "gauges", write(info.gauges));
    if (info.follow) root.add("follow", write(info.follow));
  }

  void add_rules(Json& root) const {
    const auto writer_of = [](const References& references) {
      return [&references](const std::vector<Thing>& things) {
        Json list{.kind = Kind::List};
        for (const Thing& thing : things) {
          if (references.contains(thing)) list.items.push_back(references.at(thing).written);
        }
        return list;
      };
    };
    write_rules(root, start_ != nullptr ? start_->scene : scene_, scene_,
                writer_of(start_ != nullptr ? start_references_ : saved_references_));
    Json state = scene::write_rule_state(scene_, writer_of(saved_references_));
    if (start_ != nullptr) {
      const Json earlier = scene::write_rule_state(start_->scene, writer_of(start_references_));
      if (state.kind != Kind::Null || earlier.kind != Kind::Null) state = entry_for_both(std::move(state), earlier);
    }
    add_unless_empty(root, "rule_state", std::move(state));
  }

  /// Names every object of a list. This comes before anything is written, since an object may refer to a later one.
  template <class List>
  void name_all(List list) {
    std::size_t index = 0;
    for (const auto [saved, start] : rows_of<typename List::Id>(scene_.world, start_)) {
      const World& world = saved ? scene_.world : start_->scene.world;
      const std::string name = names_.take(scene::valid_utf8(scene::definition_of(world, saved ? saved : start).name));
      Json place{.kind = Kind::Object};
      place.add(list.noun, write(index++));
      const Reference reference{name.empty() || name.size() > kLongestReference ? place : text(name), name};
      if (saved) saved_references_[saved] = reference;
      if (start) start_references_[start] = reference;
    }
  }

  template <class List>
  Json write_list(List /*list*/) {
    Json out{.kind = Kind::List};
    for (const auto [saved, start] : rows_of<typename List::Id>(scene_.world, start_)) {
      Json entry = write_thing(scene_.world, saved, saved_references_);
      if (start_ != nullptr)
        entry = entry_for_both(std::move(entry), write_thing(start_->scene.world, start, start_references_));
      out.items.push_back(std::move(entry));
    }
    return out;
  }

  /// Returns null for the null handle.
  template <class IdType>
  Json write_thing(const World& world, IdType id, const References& references) {
    if (!id) return {};
    references_ = &references;
    auto def = scene::definition_of(world, id);
    def.name = references.at(id).name;
    if constexpr (std::is_same_v<IdType, JointId>) {
      // The frames define the joint, and the reader refuses an anchor or an axis beside them.
      const JointDef plain;
      if (def.frames) std::tie(def.anchor, def.axis, def.y_axis) = std::tie(plain.anchor, plain.axis, plain.y_axis);
    }
    if constexpr (std::is_same_v<IdType, EmitterId>) {
      // Particles are not saved, so a lasting burst, such as a flock, would be gone for good.
      const bool lasts = def.when == EmitterTrigger::Burst && def.clock < def.start + def.life.min;
      if (lasts) def.clock = std::min<double>(def.clock, def.start);
    }
    Json entry = write(def);
    if constexpr (std::is_same_v<IdType, BodyId>) {
      Json& shape = *std::ranges::find(entry.items, "shape", &Json::key);
      shape = write(*def.shared_shape);
      shape.key = "shape";
    }
    return entry;
  }

  [[nodiscard]] Json write_named_shapes() const {
    Json out{.kind = Kind::List};
    for (const scene::ShapeTable::Entry& entry : shapes_.entries()) {
      if (entry.name.empty()) continue;
      Json& item = out.items.emplace_back(Json{.kind = Kind::Object});
      item.add("name", text(entry.name));
      item.add("shape", std::visit([this](const auto* shape) { return this->write_in_full(*shape); }, entry.shape));
    }
    return out;
  }

  static Json numbered(std::string_view word, std::size_t index) { return text(fmt::format("{} {}", word, index + 1)); }

  [[nodiscard]] Json write_models() const {
    Json out{.kind = Kind::List};
    for (const Model& model : models_.models()) {
      Json surfaces{.kind = Kind::List};
      for (const ModelSurface& surface : model.surfaces()) {
        Json& item = surfaces.items.emplace_back(write(surface));
        if (surface.texture) item.add("texture", numbered("texture", models_.index_of(*surface.texture)));
      }
      Json& entry = out.items.emplace_back(Json{.kind = Kind::Object});
      entry.add("name", numbered("model", out.items.size() - 1));
      entry.add("surfaces", std::move(surfaces));
    }
    return out;
  }

  [[nodiscard]] Json write_textures() const {
    Json out{.kind = Kind::List};
    for (const std::string_view texture : models_.textures()) {
      Json& entry = out.items.emplace_back(Json{.kind = Kind::Object});
      entry.add("name", numbered("texture", out.items.size() - 1));
      entry.add("data", text(texture));
    }
    return out;
  }

  template <class ShapeDef>
  [[nodiscard]] Json write_in_full(const ShapeDef& shape) const {
    Json out{.kind = Kind::Object};
    out.add("type", text(kShapeWords.at(Shape(ShapeDef{}).index())));
    add_fields(out, shape);
    return out;
  }

  template <class Def>
  void add_fields(Json& object, Def def) const {
    Def plain;
    const std::vector<Field> given = fields(def);
    const std::vector<Field> defaults = fields(plain);
    for (std::size_t i = 0; i < given.size(); ++i) {
      Json value = write_field(given[i]);
      if (given[i].is(Field::kRequired | Field::kWritten) || value != write_field(defaults[i])) {
        object.add(given[i].key, std::move(value));
      }
    }
  }

  [[nodiscard]] Json write_field(const Field& field) const {
    return std::visit(
        [&]<class Pointer>(Pointer value) {
          if constexpr (std::is_same_v<Pointer, Choice>) {
            return text(value.words[*value.value]);
          } else if constexpr (std::is_same_v<Pointer, Color*> || std::is_same_v<Pointer, std::optional<Color>*>) {
            const std::optional<Color> color = *value;
            return field.is(Field::kColor) && color ? hex_color(*color).value_or(write(color)) : write(color);
          } else {
            return write(*value);
          }
        },
        field.value);
  }

  /// Writes a number, or a struct that has fields.
  template <class T>
  [[nodiscard]] Json write(const T& value) const {
    if constexpr (std::is_arithmetic_v<T>) {
      const Kind kind = std::is_same_v<T, bool> ? Kind::Boolean : Kind::Number;
      return {.kind = kind, .single = std::is_same_v<T, float>, .number = static_cast<double>(value)};
    } else {
      Json out{.kind = Kind::Object};
      add_fields(out, value);
      return out;
    }
  }

  template <class T>
  [[nodiscard]] Json write(const std::optional<T>& value) const {
    return value ? write(*value) : Json{};
  }

  template <class T>
  [[nodiscard]] Json write(const std::vector<T>& values) const {
    Json out{.kind = Kind::List};
    out.items.reserve(values.size());
    for (const T& value : values) out.items.push_back(write(value));
    return out;
  }

  template <glm::length_t Size, class T>
  [[nodiscard]] Json write(const glm::vec<Size, T>& value) const {
    Json out{.kind = Kind::List};
    out.items.reserve(Size);
    for (glm::length_t i = 0; i < Size; ++i) out.items.push_back(write(value[i]));
    return out;
  }

  template <class Tag>
  [[nodiscard]] Json write(Id<Tag> id) const {
    return id ? references_->at(id).written : Json{};
  }

  template <class... Shapes>
  [[nodiscard]] Json write(const std::variant<Box, Shapes...>& shape) const {
    return std::visit(
        [this]<class ShapeDef>(const ShapeDef& given) {
          if constexpr (std::is_constructible_v<scene::ShapeTable::Pointer, const ShapeDef*>) {
            if (const std::string name = shapes_.name_of(&given); !name.empty()) return text(name);
          }
          return this->write_in_full(given);
        },
        shape);
  }

  [[nodiscard]] Json write(const LinkEnd& end) const {
    return std::visit([this](auto id) { return this->write(id); }, end);
  }
  [[nodiscard]] Json write(const Model& model) const {
    return model ? numbered("model", models_.index_of(model)) : Json{};
  }
  [[nodiscard]] Json write(const Thing& thing) const { return references_->at(thing).written; }
  [[nodiscard]] Json write(const glm::quat& q) const { return write(glm::vec4(q.x, q.y, q.z, q.w)); }
  [[nodiscard]] Json write(const Range& range) const { return write(glm::vec2(range.min, range.max)); }
  static Json write(const std::string& value) { return text(scene::valid_utf8(value)); }

  const Scene& scene_;
  const internal::RunStart* start_;
  scene::ShapeTable shapes_;
  mutable scene::ModelTable models_;  ///< grows as the bodies are written
  References saved_references_;
  References start_references_;
  const References* references_ = &saved_references_;  ///< those of the world whose things are being written
  scene::UniqueNames names_;                           ///< a world may hold a name twice; a file may not
};

}  // namespace

std::string write_scene(const Scene& scene) { return print_json(Writer(scene, nullptr).write_root()); }

std::string internal::write_run(const SavedRun& run) {
  return print_json(Writer(run.moment, run.start ? &*run.start : nullptr).write_root());
}

}  // namespace mulli
