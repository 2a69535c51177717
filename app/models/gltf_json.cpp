#include "models/gltf_json.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>

namespace mulli::app {
namespace {

/// Returns null for a field that is not a number, a flag, a word or a vector.
GltfJson value_of(const Field& field) {
  return std::visit(
      [&]<class Pointer>(Pointer value) -> GltfJson {
        if constexpr (std::is_same_v<Pointer, Choice>) {
          return value.words[*value.value];
        } else if constexpr (std::is_same_v<Pointer, glm::vec3*>) {
          return json_of(*value);
        } else if constexpr (std::is_same_v<Pointer, std::optional<glm::vec3>*>) {
          return *value ? json_of(**value) : GltfJson();
        } else if constexpr (std::is_same_v<Pointer, std::optional<float>*>) {
          return *value ? GltfJson(**value) : GltfJson();
        } else if constexpr (std::is_arithmetic_v<std::remove_pointer_t<Pointer>>) {
          return *value;
        } else {
          return {};
        }
      },
      field.value);
}

/// A key that ends in an underscore stands for all that begin with it.
template <class Def>
GltfJson changed_fields(Def& def, std::initializer_list<std::string_view> keys) {
  Def plain;
  const std::vector<Field> given = fields(def);
  const std::vector<Field> defaults = fields(plain);
  GltfJson extras = GltfJson::object();
  for (std::size_t i = 0; i < given.size(); ++i) {
    const std::string_view key = given[i].key;
    const auto matches = [&](std::string_view wanted) {
      return wanted.ends_with('_') ? key.starts_with(wanted) : key == wanted;
    };
    if (std::ranges::any_of(keys, matches) && value_of(given[i]) != value_of(defaults[i]))
      extras[std::string(key)] = value_of(given[i]);
  }
  return extras;
}

}  // namespace

const GltfJson& member(const GltfJson& object, const char* key) {
  static const GltfJson kEmpty = GltfJson::object();
  return object.contains(key) ? object.at(key) : kEmpty;
}

glm::vec3 vector_from(const GltfJson& object, const char* key, const glm::vec3& otherwise) {
  const auto [x, y, z] = object.value(key, std::array{otherwise.x, otherwise.y, otherwise.z});
  return {x, y, z};
}

GltfJson json_of(const glm::dvec3& vector) { return {vector.x, vector.y, vector.z}; }
GltfJson rotation_json(const glm::quat& rotation) {
  const glm::dquat unit = glm::normalize(glm::dquat(rotation));
  return {unit.x, unit.y, unit.z, unit.w};
}

GltfJson extras_of(WorldDef def) {
  return changed_fields(def, {"gravity", "rate", "sleep", "planar", "wind", "air_density", "contacts"});
}

GltfJson extras_of(BodyDef def) {
  return changed_fields(def, {"density",
                              "rolling_resistance",
                              "linear_damping",
                              "angular_damping",
                              "collide",
                              "color",
                              "glass",
                              "material",
                              "teeth",
                              "strength",
                              "surface_velocity",
                              "air_drag",
                              "one_way",
                              "sticky",
                              "stick_force",
                              "lock_",
                              "character",
                              "step_height",
                              "max_slope",
                              "walk_acceleration",
                              "jump_speed"});
}

GltfJson extras_of(CompoundPart def) { return changed_fields(def, {"density", "rolling_resistance"}); }
GltfJson extras_of(JointDef def) { return changed_fields(def, {"break_"}); }
GltfJson extras_of(LinkDef def) {
  return changed_fields(def, {"break_", "muscle_", "collide", "radius", "color", "winch_"});
}

void apply_extras(const GltfJson& extras, const std::vector<Field>& known) {
  for (const Field& field : known) {
    const std::string key(field.key);
    if (!extras.contains(key)) continue;
    const auto read = [&]<class Pointer>(Pointer value) {
      if constexpr (std::is_same_v<Pointer, Choice>) {
        const auto word = std::ranges::find(value.words, extras.at(key).get<std::string>());
        if (word != value.words.end()) *value.value = static_cast<std::uint8_t>(word - value.words.begin());
      } else if constexpr (std::is_same_v<Pointer, glm::vec3*> || std::is_same_v<Pointer, std::optional<glm::vec3>*>) {
        *value = vector_from(extras, key.c_str());
      } else if constexpr (std::is_same_v<Pointer, std::optional<float>*>) {
        *value = extras.at(key).get<float>();
      } else if constexpr (std::is_arithmetic_v<std::remove_pointer_t<Pointer>>) {
        extras.at(key).get_to(*value);
      }
    };
    std::visit(read, field.value);
  }
}

}  // namespace mulli::app
