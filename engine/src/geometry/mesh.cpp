#include "geometry/mesh.hpp"

#include <mulli/error.hpp>

#include "geometry/shape_limits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace mulli {
namespace {

using Corners = std::array<std::uint32_t, 3>;

/// A triangle heeds no more than this many of the others at each of its corners, the nearest in the list, or else the
/// hub of a fan would cost the square of its triangles. Faces that touch are seldom far apart in that list.
constexpr std::ptrdiff_t kMostNeighbours = 128;
/// The most that a triangle keeps for an edge, where a sound mesh has one, and in all.
constexpr std::size_t kMostWings = 8;
constexpr std::size_t kMostWalls = 32;

/// Which triangles meet at which vertices.
struct Topology {
  std::vector<dvec3> vertices;
  std::vector<Corners> triangles;
  std::vector<dvec3> normals;
  std::vector<std::vector<std::uint32_t>> fans;  ///< the triangles at each vertex, in order

  [[nodiscard]] std::span<const std::uint32_t> neighbours(std::uint32_t vertex, std::uint32_t triangle) const {
    const std::span fan(fans[vertex]);
    if (std::ssize(fan) <= kMostNeighbours) return fan;
    const std::ptrdiff_t first = std::ranges::lower_bound(fan, triangle) - fan.begin() - kMostNeighbours / 2;
    return fan.subspan(std::clamp<std::ptrdiff_t>(first, 0, std::ssize(fan) - kMostNeighbours), kMostNeighbours);
  }
};

/// A run in a list that is still growing.
struct Run {
  std::size_t first = 0;
  std::size_t last = 0;

  template <class T>
  [[nodiscard]] std::span<const T> in(const std::vector<T>& list) const {
    return std::span(list).subspan(first, last - first);
  }
};

Topology weld(const Mesh& mesh) {
  Topology topology;
  std::map<std::array<float, 3>, std::uint32_t> by_place;
  std::vector<std::uint32_t> welded;
  for (const vec3& v : mesh.vertices) {
    check_vertex(v, "shape.vertices", welded.size());
    const auto [entry, added] = by_place.try_emplace({v.x, v.y, v.z}, static_cast<std::uint32_t>(by_place.size()));
    if (added) topology.vertices.emplace_back(v);
    welded.push_back(entry->second);
  }
  topology.fans.resize(topology.vertices.size());
  for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
    const glm::uvec3& given = mesh.triangles[i];
    if (const unsigned top = std::max({given.x, given.y, given.z}); top >= welded.size()) {
      throw Error(fmt::format("shape.triangles[{}]", i),
                  fmt::format("names vertex {}, but there are only {}", top, welded.size()));
    }
    const Corners corners{welded[given.x], welded[given.y], welded[given.z]};
    const dvec3 u = topology.vertices[corners[1]] - topology.vertices[corners[0]];
    const dvec3 v = topology.vertices[corners[2]] - topology.vertices[corners[0]];
    const dvec3 across = glm::cross(u, v);
    if (glm::length(across) <= 1e-6 * std::max(glm::dot(u, u), glm::dot(v, v))) continue;
    for (const std::uint32_t corner : corners) {
      topology.fans[corner].push_back(static_cast<std::uint32_t>(topology.triangles.size()));
    }
    topology.triangles.push_back(corners);
    topology.normals.push_back(glm::normalize(across));
  }
  if (topology.triangles.empty()) throw Error("shape.triangles", "must hold a triangle with some area");
  return topology;
}

Run add_spokes(const Topology& topology, std::uint32_t vertex, std::vector<vec3>& directions) {
  std::vector<std::uint32_t> ends;
  for (const std::uint32_t triangle : topology.fans[vertex]) {
    ends.insert(ends.end(), topology.triangles[triangle].begin(), topology.triangles[triangle].end());
  }
  std::sort(ends.begin(), ends.end());
  ends.erase(std::unique(ends.begin(), ends.end()), ends.end());
  const std::size_t first = directions.size();
  for (const std::uint32_t end : ends) {
    if (end != vertex) directions.emplace_back(glm::normalize(topology.vertices[end] - topology.vertices[vertex]));
  }
  return {first, directions.size()};
}

Run add_wings(const Topology& topology, std::uint32_t triangle, int edge, std::vector<vec3>& directions) {
  const std::uint32_t from = topology.triangles[triangle][edge];
  const std::uint32_t to = topology.triangles[triangle][(edge + 1) % 3];
  const dvec3 along = glm::normalize(topology.vertices[to] - topology.vertices[from]);
  const std::size_t first = directions.size();
  const std::uint32_t quieter = topology.fans[to].size() < topology.fans[from].size() ? to : from;
  for (const std::uint32_t other : topology.neighbours(quieter, triangle)) {
    const Corners& corners = topology.triangles[other];
    if (other == triangle || std::ranges::find(corners, from + to - quieter) == corners.end()) continue;
    if (directions.size() - first == kMostWings) break;
    const dvec3 to_tip = topology.vertices[corners[0] + corners[1] + corners[2] - from - to] - topology.vertices[from];
    directions.emplace_back(glm::normalize(to_tip - along * glm::dot(to_tip, along)));
  }
  return {first, directions.size()};
}

/// +1 or −1 if a triangle lies wholly to one side of a plane, or else 0.
int side_of(const Topology& topology, std::uint32_t triangle, const dvec3& point, const dvec3& normal) {
  double low = 0;
  double high = 0;
  for (const std::uint32_t corner : topology.triangles[triangle]) {
    const double height = glm::dot(topology.vertices[corner] - point, normal);
    low = std::min(low, height);
    high = std::max(high, height);
  }
  return -low < 1e-3 * high ? 1 : high < -1e-3 * low ? -1 : 0;
}

Run add_walls(const Topology& topology, std::uint32_t triangle, const dvec3& centroid, std::vector<Wall>& walls) {
  constexpr double kSteep = 0.87;  // the cosine of 30°
  const dvec3& normal = topology.normals[triangle];
  const std::size_t first = walls.size();
  for (const std::uint32_t corner : topology.triangles[triangle]) {
    const dvec3& point = topology.vertices[corner];
    for (const std::uint32_t other : topology.neighbours(corner, triangle)) {
      if (std::abs(glm::dot(normal, topology.normals[other])) > kSteep) continue;
      if (walls.size() - first == kMostWalls) break;
      const int rise = side_of(topology, other, point, normal);
      const dvec3 facing =
          topology.normals[other] * double(side_of(topology, triangle, point, topology.normals[other]));
      const Wall wall{vec3(facing), static_cast<float>(glm::dot(facing, point - centroid)), rise > 0};
      const bool known = std::any_of(
          walls.begin() + static_cast<std::ptrdiff_t>(first), walls.end(),
          [&](const Wall& old) { return old.in_front == wall.in_front && glm::dot(old.normal, wall.normal) > 0.99F; });
      if (rise != 0 && facing != dvec3(0) && !known) walls.push_back(wall);
    }
  }
  return {first, walls.size()};
}

}  // namespace

MeshData::MeshData(const Mesh& mesh) {
  const Topology topology = weld(mesh);
  std::vector<Run> spokes;
  spokes.reserve(topology.vertices.size());
  for (std::uint32_t i = 0; i < topology.vertices.size(); ++i) spokes.push_back(add_spokes(topology, i, directions_));

  std::vector<Run> wings;
  std::vector<Run> walls;
  for (std::uint32_t i = 0; i < topology.triangles.size(); ++i) {
    const auto vertex = [&](int k) { return topology.vertices[topology.triangles[i][k % 3]]; };
    const dvec3 centroid(centroids_.emplace_back((vertex(0) + vertex(1) + vertex(2)) / 3.0));
    Triangle& triangle = triangles_.emplace_back();
    triangle.normal = topology.normals[i];
    for (int k = 0; k < 3; ++k) {
      triangle.vertices[k] = vertex(k) - centroid;
      triangle.sides[k] = glm::normalize(glm::cross(vertex(k + 1) - vertex(k), topology.normals[i]));
      wings.push_back(add_wings(topology, i, k, directions_));
    }
    walls.push_back(add_walls(topology, i, centroid, walls_));
  }

  for (std::size_t i = 0; i < triangles_.size(); ++i) {
    triangles_[i].walls = walls[i].in(walls_);
    for (std::size_t k = 0; k < 3; ++k) {
      triangles_[i].spokes[k] = spokes[topology.triangles[i][k]].in(directions_);
      triangles_[i].wings[k] = wings[3 * i + k].in(directions_);
    }
  }
}

std::vector<Part> MeshData::parts() const {
  std::vector<Part> parts;
  parts.reserve(triangles_.size());
  for (std::size_t i = 0; i < triangles_.size(); ++i) {
    Convex convex{.type = ConvexType::Triangle, .triangle = &triangles_[i]};
    for (const vec3& v : triangles_[i].vertices) convex.outer_radius = std::max(convex.outer_radius, glm::length(v));
    parts.push_back({convex, {centroids_[i]}});
  }
  return parts;
}

}  // namespace mulli
