#include "geometry/geometry.hpp"

#include <mulli/error.hpp>

#include "geometry/hull.hpp"
#include "geometry/mass.hpp"
#include "geometry/mesh.hpp"
#include "geometry/shape_limits.hpp"

#include <fmt/core.h>

#include <list>

namespace mulli {
namespace {

/// Checks shapes and turns them into parts.
struct PartMaker {
  std::string field;
  std::list<HullData>& hulls;

  [[nodiscard]] float length(const char* name, float value, float least = kShortestShape) const {
    if (value >= least && value <= kLongestShape) return value;
    throw Error(fmt::format("{}.{}", field, name),
                fmt::format("must be from {} to {} m, not {}", least, kLongestShape, value));
  }

  Part operator()(const Box& box) const {
    const vec3 half = vec3{length("size", box.size.x), length("size", box.size.y), length("size", box.size.z)} / 2.0F;
    return {{ConvexType::Box, half, 0, min_component(half), glm::length(half)}};
  }
  Part operator()(const Sphere& sphere) const { return {make_sphere(length("radius", sphere.radius))}; }
  Part operator()(const Capsule& capsule) const {
    const float radius = length("radius", capsule.radius);
    return {make_capsule(radius, length("length", capsule.length, 0) / 2)};
  }
  Part operator()(const Cylinder& cylinder) const {
    const float radius = length("radius", cylinder.radius);
    const float half = length("length", cylinder.length) / 2;
    return {{ConvexType::Cylinder, vec3(0, half, 0), radius, glm::min(radius, half), glm::length(vec2(radius, half))}};
  }
  Part operator()(const Hull& hull) const { return hulls.emplace_back(hull.points, field + ".points").part(); }
};

template <class Single>
std::vector<Part> parts_of(const Single& shape, std::list<HullData>& hulls) {
  return {PartMaker{"shape", hulls}(shape)};
}

std::vector<Part> parts_of(const Compound& compound, std::list<HullData>& hulls) {
  if (compound.parts.empty()) throw Error("shape.parts", "a compound needs at least one part");
  std::vector<Part> parts;
  for (const CompoundPart& given : compound.parts) {
    const std::string field = fmt::format("shape.parts[{}]", parts.size());
    if (!(glm::length(given.position) <= kLongestShape)) {
      throw Error(field + ".position", fmt::format("must be within {} m of the origin", kLongestShape));
    }
    if (const float size = glm::length(given.rotation); !std::isfinite(size) || size < 1e-6F) {
      throw Error(field + ".rotation", "must be a finite quaternion other than zero");
    }
    Part& part = parts.emplace_back(std::visit(PartMaker{field + ".shape", hulls}, given.shape));
    part.pose = Pose{given.position, glm::normalize(given.rotation)} * part.pose;
  }
  return parts;
}

void fill(Geometry& geometry, const Mesh& mesh) {
  const auto data = std::make_shared<const MeshData>(mesh);
  geometry.parts = data->parts();
  geometry.storage = data;
}

template <class Solid>
void fill(Geometry& geometry, const Solid& solid) {
  std::list<HullData> hulls;  // a list's elements stay where they are
  geometry.parts = parts_of(solid, hulls);
  if (!hulls.empty()) geometry.storage = std::make_shared<const std::list<HullData>>(std::move(hulls));
  const MassSpread spread = mass_spread(geometry.parts);
  const PrincipalInertia inertia = principal_inertia(spread.second);
  geometry.volume = static_cast<float>(spread.volume);
  geometry.centre = spread.centroid;
  geometry.gyration = inertia.gyration;
  geometry.principal_axes = inertia.axes;
  for (Part& part : geometry.parts) part.pose.position -= geometry.centre;
}

}  // namespace

std::shared_ptr<const Geometry> build_geometry(const Shape& shape) {
  const auto geometry = std::make_shared<Geometry>(Geometry{.shape = shape, .inner_radius = kUnlimited});
  std::visit([&](const auto& given) { fill(*geometry, given); }, shape);
  for (const Part& part : geometry->parts) {
    geometry->inner_radius = glm::min(geometry->inner_radius, part.convex.inner_radius);
    geometry->outer_radius =
        glm::max(geometry->outer_radius, glm::length(part.pose.position) + part.convex.outer_radius);
  }
  return geometry;
}

}  // namespace mulli
