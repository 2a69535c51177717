#include <mulli/internal/solids.hpp>

#include "core/math.hpp"
#include "geometry/solids/polygon.hpp"

#include <numbers>
#include <numeric>

namespace mulli::internal {
namespace {

/// Joins two loops of `count` vertices, which start at these indices. Seen from the second, both are anticlockwise.
void add_band(Mesh& mesh, std::size_t first, std::size_t second, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t next = (i + 1) % count;
    for (const glm::uvec3& corners :
         {glm::uvec3(first + i, first + next, second + next), {first + i, second + next, second + i}}) {
      const auto at = [&](int corner) { return mesh.vertices[corners[corner]]; };
      if (at(0) != at(1) && at(1) != at(2) && at(2) != at(0)) mesh.triangles.push_back(corners);
    }
  }
}

void add_cap(Mesh& mesh, std::size_t first, std::size_t count, bool reversed) {
  std::vector<std::uint32_t> loop(count);
  std::iota(loop.begin(), loop.end(), static_cast<std::uint32_t>(first));
  if (reversed) std::ranges::reverse(loop);
  triangulate_polygon(loop, mesh.vertices, mesh.triangles);
}

/// Returns the axes of a cross-section at each point of a path, with z along it.
std::vector<mat3> frames_along(std::span<const vec3> path, vec3 up) {
  std::vector<mat3> frames;
  for (std::size_t i = 0; i < path.size(); ++i) {
    const vec3 along = normalize_or(path[std::min(i + 1, path.size() - 1)] - path[i > 0 ? i - 1 : 0], vec3(1, 0, 0));
    const vec3 side = normalize_or(glm::cross(up, along), vec3(0, 0, 1));
    up = glm::cross(along, side);
    frames.emplace_back(side, up, along);
  }
  return frames;
}

}  // namespace

Mesh extruded(std::span<const glm::vec2> outline, float depth) {
  Mesh mesh;
  for (const float z : {-depth / 2, depth / 2}) {
    for (const vec2& point : outline) mesh.vertices.emplace_back(point, z);
  }
  add_band(mesh, 0, outline.size(), outline.size());
  add_cap(mesh, 0, outline.size(), true);
  add_cap(mesh, outline.size(), outline.size(), false);
  return mesh;
}

Mesh revolved(std::span<const glm::vec2> outline, int sides) {
  Mesh mesh;
  for (int side = 0; side < sides; ++side) {
    const vec2 way(cos_sin(2 * std::numbers::pi * side / sides));
    for (const vec2& point : outline)
      mesh.vertices.emplace_back(point.x * way.x + 0.0F, point.y, point.x * way.y + 0.0F);
  }
  for (int side = 0; side < sides; ++side)
    add_band(mesh, side * outline.size(), (side + 1) % sides * outline.size(), outline.size());
  return mesh;
}

Mesh swept(std::span<const glm::vec2> section, std::span<const glm::vec2> hole, std::span<const glm::vec3> path,
           const glm::vec3& up) {
  Mesh mesh;
  const std::vector<mat3> frames = frames_along(path, up);
  const std::size_t count = section.size();
  const std::size_t stride = count + hole.size();
  for (std::size_t i = 0; i < path.size(); ++i) {
    for (const std::span<const vec2> loop : {section, hole}) {
      for (const vec2& point : loop) mesh.vertices.push_back(path[i] + frames[i] * vec3(point, 0));
    }
    if (i == 0) continue;
    add_band(mesh, (i - 1) * stride, i * stride, count);
    add_band(mesh, i * stride + count, (i - 1) * stride + count, hole.size());
  }
  const std::size_t last = (path.size() - 1) * stride;
  hole.empty() ? add_cap(mesh, 0, count, true) : add_band(mesh, count, 0, count);
  hole.empty() ? add_cap(mesh, last, count, false) : add_band(mesh, last, last + count, count);
  return mesh;
}

}  // namespace mulli::internal
