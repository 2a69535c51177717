#pragma once

// What reading and writing glTF's physics extensions share.

#include <mulli/fields.hpp>

#include <nlohmann/json.hpp>

namespace mulli::app {

using GltfJson = nlohmann::json;

inline constexpr const char* kPhysicsExtension = "KHR_physics_rigid_bodies";
inline constexpr const char* kShapesExtension = "KHR_implicit_shapes";
/// In the order of Combine.
inline constexpr std::array<std::string_view, 5> kCombineWords{"", "average", "minimum", "maximum", "multiply"};

/// Returns an empty object for a key that is left out.
const GltfJson& member(const GltfJson& object, const char* key);
glm::vec3 vector_from(const GltfJson& object, const char* key, const glm::vec3& otherwise = glm::vec3(0));
GltfJson json_of(const glm::dvec3& vector);
GltfJson rotation_json(const glm::quat& rotation);

// The extensions have no place for some fields, such as gravity and damping. An export keeps those that are not at
// their defaults in `extras`, under their keys in a scene file. Other programs pass over them.

GltfJson extras_of(WorldDef def);
GltfJson extras_of(BodyDef def);
GltfJson extras_of(CompoundPart def);
GltfJson extras_of(JointDef def);
GltfJson extras_of(LinkDef def);
void apply_extras(const GltfJson& extras, const std::vector<Field>& known);

}  // namespace mulli::app
