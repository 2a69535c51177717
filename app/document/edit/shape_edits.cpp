#include "document/edit/shape_edits.hpp"

#include <mulli/fields.hpp>
#include <mulli/internal/solids.hpp>

#include "document/edit/bounds.hpp"
#include "document/edit/things.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <array>

namespace mulli::app {
namespace {

struct ShapeScaler {
  glm::vec3 by;

  void operator()(Box& box) const { box.size *= by; }
  void operator()(Sphere& sphere) const { sphere.radius *= by.x; }
  void operator()(Capsule& capsule) const {
    const float half = (capsule.length / 2 + capsule.radius) * by.y;
    capsule.radius *= by.x;
    capsule.length = std::max(2 * (half - capsule.radius), 0.01F * capsule.radius);
  }
  void operator()(Cylinder& cylinder) const { cylinder = {cylinder.radius * by.x, cylinder.length * by.y}; }
  void operator()(Hull& hull) const {
    for (glm::vec3& point : hull.points) point *= by;
  }
  void operator()(Mesh& mesh) const {
    for (glm::vec3& vertex : mesh.vertices) vertex *= by;
  }
  void operator()(Compound& compound) const {
    for (CompoundPart& part : compound.parts) {
      part.position *= by;
      std::visit(*this, part.shape);
    }
  }
  template <internal::Generated Solid>
  void operator()(Solid& solid) const {
    for (const Field& field : fields(solid)) {
      if (field.unit != "m") continue;
      if (float* const* length = std::get_if<float*>(&field.value)) **length *= by.x;
      if (glm::vec3* const* size = std::get_if<glm::vec3*>(&field.value)) **size *= by;
    }
  }
};

/// Returns the alternative of Shape with this index, at its default sizes.
template <class... Kinds>
Shape default_shape(std::size_t kind, const std::variant<Kinds...>& /*any*/) {
  return std::array{Shape(Kinds{})...}.at(kind);
}

float largest_extent(const Shape& shape) {
  const glm::vec3 size(bounds_of(shape).size());
  return std::max({size.x, size.y, size.z, 0.01F});
}

}  // namespace

glm::vec3 allowed_scale(const Shape& shape, int axis, float factor) {
  const bool stretches = is_one_of<Box, Capsule, Cylinder, Hull, Mesh, Stairs, HeightField>(shape);
  if (!stretches) return glm::vec3(factor);
  if (is_one_of<Capsule, Cylinder>(shape) && axis != 1) return {factor, 1, factor};
  glm::vec3 scale(1);
  scale[axis] = factor;
  return scale;
}

Shape scaled(Shape shape, const glm::vec3& by) {
  std::visit(ShapeScaler{by}, shape);
  return shape;
}

std::optional<Mesh> mesh_of(const Shape& shape) {
  if (const Mesh* own = std::get_if<Mesh>(&shape)) return *own;
  return internal::has_mesh(shape) ? std::optional(internal::generated_mesh(shape)) : std::nullopt;
}

Shape convert_shape(const Shape& shape, std::size_t kind) {
  const glm::vec3 size = glm::max(glm::vec3(bounds_of(shape).size()), 0.01F);
  const float radius = std::max(size.x, size.z) / 2;
  Hull hull;
  for (int corner = 0; corner < 8; ++corner)
    hull.points.push_back(size * (glm::vec3(corner & 1, corner >> 1 & 1, corner >> 2) - 0.5F));
  if (const Hull* own = std::get_if<Hull>(&shape)) hull = *own;
  const Mesh surface = mesh_of(shape).value_or(Mesh{});
  if (!surface.vertices.empty()) hull.points = surface.vertices;
  CompoundPart part{hull};
  std::visit(
      [&]<class Kind>(const Kind& own) {
        if constexpr (std::is_assignable_v<ConvexShape&, Kind>) part.shape = own;
      },
      shape);
  if (kShapeWords.at(kind) == "mesh") return surface.vertices.empty() ? triangulate(hull) : surface;
  if (const Shape plain = default_shape(kind, shape); internal::has_mesh(plain))
    return scaled(plain, glm::vec3(largest_extent(shape) / largest_extent(plain)));
  const std::array kinds{Shape(Box{size}),
                         Shape(Sphere{std::max(radius, size.y / 2)}),
                         Shape(Capsule{radius, std::max(size.y - 2 * radius, radius)}),
                         Shape(Cylinder{radius, size.y}),
                         Shape(hull),
                         Shape(Compound{{part}})};
  static_assert(std::tuple_size_v<decltype(kinds)> == std::variant_size_v<ConvexShape> + 1,
                "every kind before the mesh is listed, in the order of Shape");
  return kinds.at(kind);
}

}  // namespace mulli::app
