#include "draw/soft_meshes.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace mulli::app {
namespace {

/// Returns the midpoint of the cubic curve between two vertices that is perpendicular to both normals, as in PN
/// triangles.
Vertex curved_middle(const Vertex& a, const Vertex& b) {
  const glm::vec3 edge = b.position - a.position;
  const glm::vec3 bulge = (glm::dot(edge, b.normal) * b.normal - glm::dot(edge, a.normal) * a.normal) / 8.0F;
  return {(a.position + b.position) / 2.0F + bulge, unit_or_up(a.normal + b.normal)};
}

/// Splits each triangle into four, with curved edges.
void subdivide(MeshData& mesh) {
  const std::vector<std::uint32_t> coarse = std::move(mesh.indices);
  mesh.indices.clear();
  for (std::size_t first = 0; first < coarse.size(); first += 3) {
    const auto middle = static_cast<std::uint32_t>(mesh.vertices.size());
    for (std::uint32_t k = 0; k < 3; ++k) {
      const std::uint32_t corner = coarse[first + k];
      mesh.vertices.push_back(curved_middle(mesh.vertices[corner], mesh.vertices[coarse[first + (k + 1) % 3]]));
      mesh.indices.insert(mesh.indices.end(), {corner, middle + k, middle + (k + 2) % 3});
    }
    mesh.indices.insert(mesh.indices.end(), {middle, middle + 1, middle + 2});
  }
}

/// Inflates a flat outline into a cushion, made of copies of the outline that shrink toward its centre on both sides.
MeshData cushion(const std::vector<glm::vec3>& outline, float thickness) {
  constexpr int kLayers = 11;
  const auto count = static_cast<float>(outline.size());
  const glm::vec3 middle = std::accumulate(outline.begin(), outline.end(), glm::vec3(0)) / count;
  MeshData mesh = tube(kLayers, static_cast<int>(outline.size()), [&](int layer, float turns) {
    const float latitude = std::numbers::pi_v<float> * ((static_cast<float>(layer) / (kLayers - 1)) - 0.5F);
    const glm::vec3 arm = outline[std::lround(turns * count)] - middle;
    return Vertex{middle + arm * std::cos(latitude) + glm::vec3(0, 0, thickness * std::sin(latitude))};
  });
  smooth_normals(mesh);
  for (std::size_t i = 0; i < outline.size(); ++i) {
    mesh.vertices[i].normal = {0, 0, -1};
    mesh.vertices[mesh.vertices.size() - 1 - i].normal = {0, 0, 1};
  }
  return mesh;
}

}  // namespace

MeshHandle skin_mesh(const std::vector<glm::vec3>& points, const std::vector<glm::uvec3>& triangles, float radius) {
  MeshData mesh;
  const bool ring = triangles.size() + 2 == points.size() && triangles.back().x == 0;
  if (ring) {
    mesh = cushion(points, 4 * radius);
  } else {
    for (const glm::vec3& point : points) mesh.vertices.push_back({point});
    for (const glm::uvec3& corners : triangles)
      mesh.indices.insert(mesh.indices.end(), {corners.x, corners.y, corners.z});
    smooth_normals(mesh);
  }
  for (Vertex& vertex : mesh.vertices) vertex.position += vertex.normal * radius;
  subdivide(mesh);
  return std::make_shared<MeshData>(std::move(mesh));
}

MeshHandle strand_mesh(const std::vector<glm::dvec3>& points, std::size_t resolution, std::size_t stride, float width,
                       const View& view) {
  MeshData mesh;
  width *= std::sqrt(static_cast<float>(stride));
  for (std::size_t i = 0; i < points.size(); ++i) {
    const std::size_t strand = i / resolution;
    if (strand % stride != 0) continue;
    const std::size_t joint = i % resolution;
    const float along = static_cast<float>(joint) / static_cast<float>(resolution - 1);
    const float shade = 0.7F + 0.5F * std::fmod(static_cast<float>(strand) * std::numbers::sqrt2_v<float>, 1.0F);
    const glm::vec3 place = view.relative(points[i]);
    const glm::vec3 axis = unit_or_up(points[joint + 1 < resolution ? i + 1 : i] - points[joint > 0 ? i - 1 : i]);
    const glm::vec3 side = unit_or_up(glm::cross(axis, place)) * (width / 2 * (1 - 0.8F * along * along));
    const auto at = static_cast<std::uint32_t>(mesh.vertices.size());
    mesh.vertices.insert(mesh.vertices.end(),
                         {{place - side, axis, {shade, along, 0}}, {place + side, axis, {shade, along, 0}}});
    if (joint > 0) mesh.indices.insert(mesh.indices.end(), {at - 2, at - 1, at, at - 1, at + 1, at});
  }
  return std::make_shared<MeshData>(std::move(mesh));
}

}  // namespace mulli::app
