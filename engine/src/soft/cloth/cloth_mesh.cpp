#include "soft/cloth/cloth_mesh.hpp"

#include <mulli/error.hpp>

#include "core/pool.hpp"
#include "geometry/aabb.hpp"

#include <algorithm>
#include <map>

namespace mulli {
namespace {

/// Returns a cloth's own mesh with the vertices that coincide welded, and the index that each has become.
LooseMesh welded(const ClothDef& def, std::vector<std::uint32_t>& stands_for) {
  LooseMesh mesh{def.vertices};
  std::map<std::array<float, 3>, std::uint32_t> firsts;
  for (const vec3& vertex : def.vertices)
    stands_for.push_back(firsts.try_emplace({vertex.x, vertex.y, vertex.z}, count_of(stands_for)).first->second);
  for (std::size_t index = 0; index < def.triangles.size(); ++index) {
    const glm::uvec3& given = def.triangles[index];
    const glm::uvec3 corners(stands_for[given.x], stands_for[given.y], stands_for[given.z]);
    const vec3& first = def.vertices[given.x];
    if (length_squared(glm::cross(def.vertices[given.y] - first, def.vertices[given.z] - first)) < 1e-24F) continue;
    mesh.triangles.push_back(corners);
    mesh.cells.emplace_back(index, 0);
  }
  return mesh;
}

/// Gives each point that has no node that of the nearest point of the grid that has one, by a breadth-first search.
void spread_nodes(ClothMesh& mesh, const glm::ivec2& size) {
  std::vector<std::uint32_t> queue = mesh.index_of;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const glm::ivec2 point(queue[next] % size.x, queue[next] / size.x);
    for (const glm::ivec2& step : {glm::ivec2(1, 0), glm::ivec2(-1, 0), glm::ivec2(0, 1), glm::ivec2(0, -1)}) {
      const glm::ivec2 other = glm::clamp(point + step, glm::ivec2(0), size - 1);
      const auto index = static_cast<std::uint32_t>(other.y * size.x + other.x);
      if (mesh.node_of[index] != kNone) continue;
      mesh.node_of[index] = mesh.node_of[queue[next]];
      queue.push_back(index);
    }
  }
}

/// A mesh is closed if each edge is run through as often one way as the other.
bool is_closed(const ClothMesh& mesh) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> forward;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> backward;
  for (const glm::uvec3& corners : mesh.triangles) {
    for (int corner = 0; corner < 3; ++corner) {
      forward.emplace_back(corners[corner], corners[(corner + 1) % 3]);
      backward.emplace_back(corners[(corner + 1) % 3], corners[corner]);
    }
  }
  std::ranges::sort(forward);
  std::ranges::sort(backward);
  return forward == backward;
}

// Nine triangles in ten are at least as high as the cell size assumes.
void measure_mesh(ClothMesh& mesh) {
  std::vector<float> heights;
  double area = 0;
  double volume = 0;
  for (const glm::uvec3& corners : mesh.triangles) {
    const vec3 first = mesh.rest[corners.y] - mesh.rest[corners.x];
    const vec3 second = mesh.rest[corners.z] - mesh.rest[corners.x];
    const vec3 normal = glm::cross(first, second);
    area += glm::length(normal) / 2;
    volume += glm::dot(normal, mesh.rest[corners.x] - mesh.rest[0]) / 6;
    heights.push_back(glm::length(normal) /
                      max_component({glm::length(first), glm::length(second), glm::distance(first, second)}));
  }
  const auto low = heights.begin() + std::ssize(heights) / 10;
  std::ranges::nth_element(heights, low);
  Aabb box = kEmptyAabb;
  for (const vec3& point : mesh.rest) box = merged(box, {point, point});
  mesh.area = static_cast<float>(area);
  mesh.spacing = std::sqrt(2 * mesh.area / static_cast<float>(mesh.triangles.size()));
  mesh.cell_size = std::min(mesh.spacing, 1.5F * *low);
  mesh.size = glm::distance(box.lower, box.upper);
  mesh.volume = is_closed(mesh) ? static_cast<float>(volume) : 0;
}

}  // namespace

ClothMesh make_cloth_mesh(const ClothDef& def) {
  std::vector<std::uint32_t> stands_for;
  LooseMesh loose = def.vertices.empty() ? cut_to_outline(def) : welded(def, stands_for);
  if (loose.triangles.empty()) {
    if (def.vertices.empty())
      throw Error("outline", "encloses no cell of the sheet. Enlarge it, or raise the resolution");
    throw Error("triangles", "none has an area");
  }
  ClothMesh mesh{.triangles = std::move(loose.triangles), .cells = std::move(loose.cells)};
  mesh.node_of.assign(loose.points.size(), kNone);
  for (const glm::uvec3& corners : mesh.triangles)
    mesh.node_of[corners.x] = mesh.node_of[corners.y] = mesh.node_of[corners.z] = 0;
  for (std::uint32_t index = 0; index < loose.points.size(); ++index) {
    if (mesh.node_of[index] == kNone) continue;
    mesh.node_of[index] = count_of(mesh.rest);
    mesh.index_of.push_back(index);
    mesh.rest.push_back(loose.points[index]);
  }
  for (glm::uvec3& corners : mesh.triangles)
    corners = {mesh.node_of[corners.x], mesh.node_of[corners.y], mesh.node_of[corners.z]};
  for (std::size_t index = 0; index < stands_for.size(); ++index) mesh.node_of[index] = mesh.node_of[stands_for[index]];
  spread_nodes(mesh, def.resolution);
  measure_mesh(mesh);
  return mesh;
}

}  // namespace mulli
