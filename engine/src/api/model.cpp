#include <mulli/error.hpp>
#include <mulli/model.hpp>

#include <fmt/core.h>
#include <glm/vector_relational.hpp>

#include <algorithm>

namespace mulli {
namespace {

template <class Vector>
void check_per_vertex(const std::string& field, const std::vector<Vector>& values, std::size_t count, Range range) {
  if (!values.empty() && values.size() != count)
    throw Error(field, fmt::format("has {} entries, but there are {} vertices", values.size(), count));
  for (const Vector& value : values) {
    if (!glm::all(glm::greaterThanEqual(value, Vector(range.min)) && glm::lessThanEqual(value, Vector(range.max))))
      throw Error(field, fmt::format("must hold numbers from {:g} to {:g}", range.min, range.max));
  }
}

void check_surface(const ModelSurface& surface, const std::string& path) {
  constexpr Range kFinite{-1e9F, 1e9F};
  const std::size_t count = surface.mesh.vertices.size();
  check_per_vertex(path + "vertices", surface.mesh.vertices, count, kFinite);
  check_per_vertex(path + "normals", surface.normals, count, kFinite);
  check_per_vertex(path + "uv", surface.uv, count, kFinite);
  check_per_vertex(path + "colors", surface.colors, count, {0, 1});
  check_per_vertex(path + "color", std::vector{surface.color.value_or(Color(1))}, 1, {0, 1});
  if (surface.mesh.triangles.empty()) throw Error(path + "triangles", "a surface needs at least one");
  for (const glm::uvec3& triangle : surface.mesh.triangles) {
    if (std::max({triangle.x, triangle.y, triangle.z}) >= count)
      throw Error(path + "triangles", fmt::format("there are only {} vertices, counted from 0", count));
  }
}

}  // namespace

Model::Model(std::vector<ModelSurface> surfaces) {
  if (surfaces.empty()) throw Error("surfaces", "a model needs at least one");
  for (std::size_t i = 0; i < surfaces.size(); ++i) check_surface(surfaces[i], fmt::format("surfaces[{}].", i));
  surfaces_ = std::make_shared<const std::vector<ModelSurface>>(std::move(surfaces));
}

std::span<const ModelSurface> Model::surfaces() const {
  return surfaces_ ? std::span(*surfaces_) : std::span<const ModelSurface>();
}

}  // namespace mulli
