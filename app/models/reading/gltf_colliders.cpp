#include "models/reading/gltf_colliders.hpp"

#include "models/reading/model_file.hpp"

#include <glm/gtc/constants.hpp>

#include <algorithm>

namespace mulli::app {
namespace {

/// Returns the hull of two circles or two spheres on the y axis, moved by a matrix.
Hull tapered_hull(const glm::vec2& radii, float height, bool round, const glm::mat4& matrix) {
  constexpr int kSides = 24;
  constexpr int kRings = 6;
  Hull hull;
  for (int end = 0; end < 2; ++end) {
    for (int ring = round ? -kRings : 0; ring <= (round ? kRings : 0); ++ring) {
      const float latitude = glm::half_pi<float>() * static_cast<float>(ring) / kRings;
      for (int side = 0; side < (std::abs(ring) == kRings ? 1 : kSides); ++side) {
        const float angle = glm::two_pi<float>() * static_cast<float>(side) / kSides;
        const glm::vec3 way(std::cos(latitude) * std::cos(angle), std::sin(latitude),
                            std::cos(latitude) * std::sin(angle));
        hull.points.emplace_back(
            matrix * glm::vec4(radii[end] * way + glm::vec3(0, (static_cast<float>(end) - 0.5F) * height, 0), 1));
      }
    }
  }
  return hull;
}

/// A plane is the top of a box, which is a kilometre wide if the plane has no end.
CompoundPart plane_part(const GltfJson& sizes, const glm::vec3& scale, const RigidPose& pose) {
  constexpr float kEndless = 1000;  // m
  const auto side = [&](const char* key, float factor) {
    return sizes.contains(key) ? sizes.at(key).get<float>() * factor : kEndless;
  };
  const glm::vec2 sides(side("sizeX", scale.x), side("sizeZ", scale.z));
  const float depth = std::min(0.01F * std::min(sides.x, sides.y), 1.0F);
  return {Box{{sides.x, depth, sides.y}}, glm::vec3(pose.position) - pose.rotation * glm::vec3(0, depth / 2, 0),
          pose.rotation};
}

/// A round shape that is tapered or unevenly scaled becomes a hull.
std::optional<CompoundPart> implicit_part(const GltfJson& shape, const glm::dmat4& matrix) {
  const std::string type = shape.at("type");
  const GltfJson& sizes = member(shape, type.c_str());
  const glm::vec3 scale(glm::length(matrix[0]), glm::length(matrix[1]), glm::length(matrix[2]));
  const RigidPose pose(matrix);
  const auto placed = [&](const ConvexShape& convex) { return CompoundPart{convex, pose.position, pose.rotation}; };
  if (type == "box") return placed(Box{vector_from(sizes, "size", glm::vec3(1)) * scale});
  if (type == "plane") return plane_part(sizes, scale, pose);
  if (type != "sphere" && type != "capsule" && type != "cylinder") return std::nullopt;
  const glm::vec2 radii = type == "sphere"
                              ? glm::vec2(sizes.value("radius", 0.5F))
                              : glm::vec2(sizes.value("radiusBottom", 0.25F), sizes.value("radiusTop", 0.25F));
  const float height = type == "sphere" ? 0 : sizes.value("height", 0.5F);
  const auto equal = [](float a, float b) { return std::abs(a - b) <= 1e-4F * a; };
  if (!equal(radii.x, radii.y) || !equal(scale.x, scale.z) || (type != "cylinder" && !equal(scale.x, scale.y)))
    return CompoundPart{tapered_hull(radii, height, type != "cylinder", matrix)};
  if (type == "cylinder") return placed(Cylinder{radii.x * scale.x, height * scale.y});
  return height > 0 ? placed(Capsule{radii.x * scale.x, height * scale.y}) : placed(Sphere{radii.x * scale.x});
}

Combine combine_from(const GltfJson& material, const char* key) {
  const auto* const word = std::ranges::find(kCombineWords, material.value(key, ""));
  if (word == kCombineWords.end()) throw Error(key, "must be average, minimum, maximum or multiply");
  return static_cast<Combine>(word - kCombineWords.begin());
}

}  // namespace

std::optional<GltfCollider> GltfColliderReader::read(int node, const char* kind, const RigidPose& body) {
  const GltfJson& given = member(file_.node(node).physics, kind);
  const glm::dmat4 matrix = body.within(file_.node(node).world);
  if (!given.contains("geometry") || glm::dmat3(matrix) == glm::dmat3(0)) return std::nullopt;
  const GltfJson& geometry = given.at("geometry");
  GltfCollider collider{node};
  if (geometry.contains("shape")) {
    const GltfJson& shape = file_.listed(kShapesExtension, "shapes", geometry.at("shape"));
    const std::optional<CompoundPart> part = implicit_part(shape, matrix);
    if (!part) {
      file_.warn(node, "its shape of the type " + shape.at("type").dump() + " is left out");
      return std::nullopt;
    }
    collider.part = *part;
  } else if (geometry.value("convexHull", false)) {
    collider.part.shape = Hull{mesh_of(geometry, matrix).vertices};
  } else {
    collider.mesh = mesh_of(geometry, matrix);
  }
  collider.part.groups = 1;
  if (given.contains("physicsMaterial"))
    read_material(file_.listed(kPhysicsExtension, "physicsMaterials", given.at("physicsMaterial")), collider);
  if (given.contains("collisionFilter"))
    read_filter(file_.listed(kPhysicsExtension, "collisionFilters", given.at("collisionFilter")), collider);
  apply_extras(member(file_.node(node).extras, "mulli_part"), fields(collider.part));
  return collider;
}

// The node that a geometry names lends its mesh and its children, but not its own place.
Mesh GltfColliderReader::mesh_of(const GltfJson& geometry, const glm::dmat4& matrix) {
  std::vector<ModelSurface> surfaces;
  std::vector<std::pair<int, glm::dmat4>> open;
  if (geometry.contains("mesh")) {
    file_.add_mesh(geometry.at("mesh"), matrix, surfaces);
  } else {
    open.emplace_back(geometry.at("node"), matrix);
  }
  while (!open.empty()) {
    const auto [index, placed] = open.back();
    open.pop_back();
    file_.add_surfaces(index, placed, surfaces);
    for (const int child : file_.node(index).children) open.emplace_back(child, placed * file_.node(child).local);
  }
  return merged_mesh(surfaces);
}

void GltfColliderReader::read_material(const GltfJson& material, GltfCollider& collider) {
  constexpr float kUsualFriction = 0.6F;
  collider.part.friction = material.value("dynamicFriction", kUsualFriction);
  collider.part.restitution = std::min(material.value("restitution", 0.0F), 1.0F);
  collider.friction_combine = combine_from(material, "frictionCombine");
  collider.restitution_combine = combine_from(material, "restitutionCombine");
  if (material.value("staticFriction", kUsualFriction) != collider.part.friction)
    file_.warn(collider.node, "its dynamic friction serves as its static friction too");
  if (material.value("restitution", 0.0F) > 1) file_.warn(collider.node, "its restitution is lowered to 1");
}

void GltfColliderReader::read_filter(const GltfJson& filter, GltfCollider& collider) {
  CompoundPart& part = collider.part;
  part.groups = std::max(bits_of(member(filter, "collisionSystems"), collider.node), 1U);
  if (filter.contains("collideWithSystems"))
    part.collides_with = bits_of(filter.at("collideWithSystems"), collider.node);
  part.collides_with &= ~bits_of(member(filter, "notCollideWithSystems"), collider.node);
}

std::uint32_t GltfColliderReader::bits_of(const GltfJson& systems, int node) {
  constexpr std::ptrdiff_t kLastBit = 31;
  std::uint32_t bits = 0;
  for (const std::string system : systems) {
    const std::ptrdiff_t bit = std::ranges::find(systems_, system) - systems_.begin();
    if (bit == std::ssize(systems_)) systems_.push_back(system);
    if (bit > kLastBit)
      file_.warn(node, "only 31 collision systems are told apart, so " + system + " counts as " + systems_[kLastBit]);
    bits |= 1U << static_cast<unsigned>(std::min(bit, kLastBit));
  }
  return bits;
}

}  // namespace mulli::app
