#include "geometry/triangle_mesh.hpp"

#include <mulli/error.hpp>

#include "geometry/shape_limits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <tuple>

namespace mulli {
namespace {

/// A triangle considers at most this many of the others at each corner, or the hub of a fan would cost the square of
/// its triangles. It takes those nearest in the tree's order, which are the nearest in space.
constexpr std::ptrdiff_t kMostNeighbours = 128;
/// A manifold mesh has one other triangle on an edge. These bound the memory of one that repeats its triangles.
constexpr std::size_t kMostOnEdge = 8;
constexpr std::size_t kMostCreases = 32;

std::span<const std::uint32_t> nearest_in_fan(std::span<const std::uint32_t> fan, std::uint32_t triangle) {
  if (std::ssize(fan) <= kMostNeighbours) return fan;
  const std::ptrdiff_t first = std::ranges::lower_bound(fan, triangle) - fan.begin() - kMostNeighbours / 2;
  return fan.subspan(std::clamp<std::ptrdiff_t>(first, 0, std::ssize(fan) - kMostNeighbours), kMostNeighbours);
}

/// For each vertex, the first that has the same position.
std::vector<std::uint32_t> weld_vertices(std::span<const vec3> vertices) {
  for (std::size_t i = 0; i < vertices.size(); ++i) check_vertex(vertices[i], "shape.vertices", i);
  std::vector<std::uint32_t> order(vertices.size());
  std::iota(order.begin(), order.end(), 0U);
  std::ranges::sort(order, {},
                    [&](std::uint32_t i) { return std::tuple(vertices[i].x, vertices[i].y, vertices[i].z, i); });
  std::vector<std::uint32_t> first(vertices.size());
  for (std::size_t i = 0; i < order.size(); ++i)
    first[order[i]] = i > 0 && vertices[order[i]] == vertices[order[i - 1]] ? first[order[i - 1]] : order[i];
  return first;
}

}  // namespace

TriangleMesh::TriangleMesh(const Mesh& mesh) : vertices_(mesh.vertices) {
  build_tree(weld_triangles(mesh));
  const auto count = static_cast<std::uint32_t>(corners_.size());
  triangles_.reserve(count);
  for (const Corners& corners : corners_) triangles_.push_back(make_triangle(corners));

  // The sizes are those of a closed manifold, so that the arrays of a large mesh are not copied as they grow.
  const Fans fans = find_fans();
  adjacent_.starts.reserve(vertices_.size() + 1);
  adjacent_.items.reserve(fans.items.size() + vertices_.size());
  opposite_.starts.reserve(fans.items.size() + 1);
  opposite_.items.reserve(fans.items.size());
  creases_.starts.reserve(corners_.size() + 1);
  for (std::uint32_t vertex = 0; vertex < vertices_.size(); ++vertex) add_adjacent_vertices(fans, vertex);
  for (std::uint32_t triangle = 0; triangle < count; ++triangle) {
    for (int edge = 0; edge < 3; ++edge) add_opposite_vertices(fans, triangle, edge);
    add_creases(fans, triangle);
  }
}

dvec3 TriangleMesh::area_vector(const Corners& corners) const {
  const dvec3 first(vertices_[corners[0]]);
  return glm::cross(dvec3(vertices_[corners[1]]) - first, dvec3(vertices_[corners[2]]) - first);
}

std::vector<TriangleMesh::Corners> TriangleMesh::weld_triangles(const Mesh& mesh) const {
  const std::vector<std::uint32_t> welded = weld_vertices(vertices_);
  std::vector<Corners> kept;
  kept.reserve(mesh.triangles.size());
  for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
    const glm::uvec3& given = mesh.triangles[i];
    if (const unsigned top = std::max({given.x, given.y, given.z}); top >= welded.size()) {
      throw Error(fmt::format("shape.triangles[{}]", i),
                  fmt::format("names vertex {}, but there are only {}", top, welded.size()));
    }
    const Corners corners{welded[given.x], welded[given.y], welded[given.z]};
    const dvec3 u = dvec3(vertices_[corners[1]]) - dvec3(vertices_[corners[0]]);
    const dvec3 v = dvec3(vertices_[corners[2]]) - dvec3(vertices_[corners[0]]);
    // A triangle narrower than a millionth of its length has no normal in single precision.
    if (glm::length(glm::cross(u, v)) > 1e-6 * std::max(glm::dot(u, u), glm::dot(v, v))) kept.push_back(corners);
  }
  if (kept.empty()) throw Error("shape.triangles", "must hold a triangle with some area");
  return kept;
}

void TriangleMesh::build_tree(const std::vector<Corners>& unsorted) {
  std::vector<MeshTree::Item> items(unsorted.size());
  for (std::uint32_t i = 0; i < items.size(); ++i) {
    items[i] = {kEmptyAabb, i};
    for (const std::uint32_t corner : unsorted[i])
      items[i].box = merged(items[i].box, {vertices_[corner], vertices_[corner]});
  }
  tree_ = MeshTree(items);
  corners_.reserve(items.size());
  for (const MeshTree::Item& item : items) corners_.push_back(unsorted[item.index]);
}

Triangle TriangleMesh::make_triangle(const Corners& corners) const {
  const auto vertex = [&](int k) { return dvec3(vertices_[corners[k % 3]]); };
  const dvec3 normal = glm::normalize(area_vector(corners));
  Triangle triangle{.centroid = (vertex(0) + vertex(1) + vertex(2)) / 3.0, .normal = normal, .mesh = this};
  for (int k = 0; k < 3; ++k) {
    triangle.vertices[k] = vertex(k) - dvec3(triangle.centroid);
    triangle.edge_normals[k] = glm::normalize(glm::cross(vertex(k + 1) - vertex(k), normal));
    triangle.outer_radius = std::max(triangle.outer_radius, glm::length(triangle.vertices[k]));
  }
  return triangle;
}

// A counting sort of the corners by vertex. Filling each list from its end leaves `starts` at its beginning.
TriangleMesh::Fans TriangleMesh::find_fans() const {
  Fans fans{std::vector<std::uint32_t>(vertices_.size() + 1), std::vector<std::uint32_t>(3 * corners_.size())};
  for (const Corners& corners : corners_) {
    for (const std::uint32_t vertex : corners) ++fans.starts[vertex];
  }
  std::partial_sum(fans.starts.begin(), fans.starts.end(), fans.starts.begin());
  for (auto triangle = static_cast<std::uint32_t>(corners_.size()); triangle-- > 0;) {
    for (const std::uint32_t vertex : corners_[triangle]) fans.items[--fans.starts[vertex]] = triangle;
  }
  return fans;
}

void TriangleMesh::add_adjacent_vertices(const Fans& fans, std::uint32_t vertex) {
  std::vector<std::uint32_t>& ends = adjacent_.items;
  for (const std::uint32_t triangle : fans[vertex]) {
    for (const std::uint32_t end : corners_[triangle]) {
      if (end != vertex) ends.push_back(end);
    }
  }
  const auto first = ends.begin() + adjacent_.starts.back();
  std::sort(first, ends.end());
  ends.erase(std::unique(first, ends.end()), ends.end());
  adjacent_.close();
}

void TriangleMesh::add_opposite_vertices(const Fans& fans, std::uint32_t triangle, int edge) {
  std::uint32_t from = corners_[triangle][edge];
  std::uint32_t to = corners_[triangle][(edge + 1) % 3];
  if (fans[to].size() < fans[from].size()) std::swap(from, to);  // the smaller fan is searched
  for (const std::uint32_t other : nearest_in_fan(fans[from], triangle)) {
    const Corners& corners = corners_[other];
    if (other == triangle || std::ranges::find(corners, to) == corners.end()) continue;
    if (opposite_.open().size() == kMostOnEdge) break;
    opposite_.items.push_back(corners[0] + corners[1] + corners[2] - from - to);
  }
  opposite_.close();
}

/// +1 or −1 if a triangle lies on one side of a plane, but for a thousandth of its height, and otherwise 0.
int TriangleMesh::side_of_plane(std::uint32_t triangle, const dvec3& point, const dvec3& normal) const {
  double low = 0;
  double high = 0;
  for (const std::uint32_t corner : corners_[triangle]) {
    const double height = glm::dot(dvec3(vertices_[corner]) - point, normal);
    low = std::min(low, height);
    high = std::max(high, height);
  }
  return -low < 1e-3 * high ? 1 : high < -1e-3 * low ? -1 : 0;
}

void TriangleMesh::add_creases(const Fans& fans, std::uint32_t triangle) {
  constexpr float kCreaseCosine = 0.87F;  // of 30°
  constexpr float kSameCosine = 0.99F;    // planes within 8° of each other count as one
  const Triangle& own = triangles_[triangle];
  for (const std::uint32_t corner : corners_[triangle]) {
    const dvec3 point(vertices_[corner]);
    for (const std::uint32_t other : nearest_in_fan(fans[corner], triangle)) {
      if (std::abs(glm::dot(own.normal, triangles_[other].normal)) > kCreaseCosine) continue;
      if (creases_.open().size() == kMostCreases) break;
      const dvec3 other_normal = glm::normalize(area_vector(corners_[other]));
      const int other_side = side_of_plane(other, point, area_vector(corners_[triangle]));
      const int own_side = side_of_plane(triangle, point, other_normal);
      const dvec3 facing = other_normal * static_cast<double>(own_side);
      const CreasePlane plane{vec3(facing), static_cast<float>(glm::dot(facing, point - dvec3(own.centroid))),
                              other_side > 0};
      const bool known = std::ranges::any_of(creases_.open(), [&](const CreasePlane& old) {
        return old.in_front == plane.in_front && glm::dot(old.normal, plane.normal) > kSameCosine;
      });
      if (other_side != 0 && own_side != 0 && !known) creases_.items.push_back(plane);
    }
  }
  creases_.close();
}

float TriangleMesh::steepest_from_corner(const Triangle& triangle, std::uint32_t corner, const vec3& direction) const {
  const std::uint32_t vertex = corners_[number_of(triangle)][corner];
  float steepest = -1;
  for (const std::uint32_t end : adjacent_[vertex]) {
    const vec3 along = vertices_[end] - vertices_[vertex];
    steepest = glm::max(steepest, glm::dot(along, direction) / glm::length(along));
  }
  return steepest;
}

// In double precision, because most of a sliver's offset cancels when the part along the edge is removed.
float TriangleMesh::steepest_from_edge(const Triangle& triangle, std::uint32_t edge, const vec3& direction) const {
  const std::size_t number = number_of(triangle);
  const dvec3 from(vertices_[corners_[number][edge]]);
  const dvec3 along = dvec3(vertices_[corners_[number][(edge + 1) % 3]]) - from;
  double steepest = -1;
  for (const std::uint32_t opposite : opposite_[3 * number + edge]) {
    const dvec3 offset = dvec3(vertices_[opposite]) - from;
    const dvec3 across = offset * glm::dot(along, along) - along * glm::dot(offset, along);
    steepest = glm::max(steepest, glm::dot(across, dvec3(direction)) / glm::length(across));
  }
  return static_cast<float>(steepest);
}

}  // namespace mulli
