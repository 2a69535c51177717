#include "draw/list/meshes.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <span>
#include <tuple>

namespace mulli::app {
namespace {

constexpr float kTurn = 2 * std::numbers::pi_v<float>;
constexpr int kCoilTurns = 16;

float share(int part, int whole) { return static_cast<float>(part) / static_cast<float>(whole); }

glm::vec3 radial(float turns) { return {std::sin(kTurn * turns), 0, std::cos(kTurn * turns)}; }

MeshHandle make_capsule(int sides) {
  const int half = sides / 4 + 1;  // rings in each cap
  return std::make_shared<MeshData>(tube(2 * half, sides, [&](int ring, float turns) {
    const bool upper = ring >= half;
    const float latitude = kTurn / 4 * (share(upper ? ring - 1 : ring, half - 1) - 1);
    return Vertex{{0, upper ? 1 : -1, 0}, radial(turns) * std::cos(latitude) + glm::vec3(0, std::sin(latitude), 0)};
  }));
}

/// Builds a surface of revolution about y. Each outline point is (radius, height, radial normal, vertical normal).
MeshHandle lathe(int sides, const std::vector<glm::vec4>& outline) {
  return std::make_shared<MeshData>(tube(static_cast<int>(outline.size()), sides, [&](int ring, float turns) {
    const glm::vec4& p = outline[ring];
    return Vertex{radial(turns) * p.x + glm::vec3(0, p.y, 0), radial(turns) * p.z + glm::vec3(0, p.w, 0)};
  }));
}

MeshHandle make_cylinder(int sides) {
  return lathe(sides, {{0, -1, 0, -1}, {1, -1, 0, -1}, {1, -1, 1, 0}, {1, 1, 1, 0}, {1, 1, 0, 1}, {0, 1, 0, 1}});
}

/// Returns a point on a coil's centre line, for `along` from 0 to 1. The line is a helix with a straight lead at each
/// end.
glm::vec3 coil_point(float along) {
  const float radius = std::clamp((std::min(along, 1 - along) - 0.05F) * 40, 0.0F, 1.0F);
  return radial(along * kCoilTurns) * radius + glm::vec3(0, 2 * along - 1, 0);
}

MeshHandle make_coil(int steps_a_turn, int sides) {
  const int steps = kCoilTurns * steps_a_turn;
  return std::make_shared<MeshData>(tube(steps + 1, sides, [&](int ring, float turns) {
    const float along = share(ring, steps);
    const glm::vec3 stretch(1, 12, 1);  // the wire is round at these typical proportions of a spring
    const glm::vec3 tangent = glm::normalize((coil_point(along + 1e-3F) - coil_point(along - 1e-3F)) * stretch);
    const glm::vec3 side = glm::normalize(glm::cross(tangent, radial(along * kCoilTurns)));
    const glm::vec3 around = radial(turns);
    return Vertex{coil_point(along), side * around.x + glm::cross(side, tangent) * around.z};
  }));
}

MeshHandle make_wire_coil(int steps_a_turn) {
  const int steps = kCoilTurns * steps_a_turn;
  MeshData mesh{.lines = true};
  for (int step = 0; step <= steps; ++step) {
    const float along = share(step, steps);
    mesh.vertices.push_back({coil_point(along), radial(along * kCoilTurns)});
    if (step > 0) mesh.indices.insert(mesh.indices.end(), {step - 1U, step + 0U});
  }
  return std::make_shared<MeshData>(std::move(mesh));
}

MeshHandle make_box() {
  MeshData mesh;
  for (std::uint32_t face = 0; face < 6; ++face) {
    const glm::mat3 axes(1);
    const int axis = static_cast<int>(face / 2);
    const float sign = face % 2 == 0 ? 1 : -1;
    const glm::vec3 normal = axes[axis] * sign;
    const glm::vec3 u = axes[(axis + 1) % 3] * sign;
    const glm::vec3 v = axes[(axis + 2) % 3];
    for (const glm::vec3& corner : {-u - v, u - v, u + v, v - u}) mesh.vertices.push_back({normal + corner, normal});
    for (const std::uint32_t corner : {0, 1, 2, 0, 2, 3}) mesh.indices.push_back(4 * face + corner);
  }
  return std::make_shared<MeshData>(std::move(mesh));
}

MeshHandle make_wire_box() {
  MeshData mesh{.lines = true};
  for (std::uint32_t corner = 0; corner < 8; ++corner) {
    mesh.vertices.push_back({2.0F * glm::vec3(corner & 1U, corner >> 1U & 1U, corner >> 2U) - 1.0F});
    for (const std::uint32_t bit : {1U, 2U, 4U}) {
      if ((corner & bit) != 0) mesh.indices.insert(mesh.indices.end(), {corner - bit, corner});
    }
  }
  return std::make_shared<MeshData>(std::move(mesh));
}

/// Gives each corner of a flat-shaded mesh the mean of the normals at its place that are within about 25° of its own.
/// They are weighted by area, so that a large flat face stays flat.
void blend_across_slight_creases(MeshData& mesh) {
  constexpr std::ptrdiff_t kLargestFan = 256;
  const std::vector<Vertex> flat = mesh.vertices;
  const auto place = [&](std::size_t i) {
    return std::tuple(flat[i].position.x, flat[i].position.y, flat[i].position.z);
  };
  const auto area = [&](std::size_t i) {
    const Vertex* corners = &flat[i - i % 3];
    return glm::length(
        glm::cross(corners[1].position - corners[0].position, corners[2].position - corners[0].position));
  };
  std::vector<std::size_t> order(flat.size());
  std::iota(order.begin(), order.end(), 0U);
  std::ranges::stable_sort(order, {}, place);
  for (auto first = order.begin(), last = first; first != order.end(); first = last) {
    last = std::find_if(first, order.end(), [&](std::size_t i) { return place(i) != place(*first); });
    if (last - first > kLargestFan) continue;
    for (const std::size_t corner : std::span(first, last)) {
      glm::vec3 sum = 1e-12F * flat[corner].normal;
      for (const std::size_t other : std::span(first, last)) {
        if (glm::dot(flat[corner].normal, flat[other].normal) > 0.9F) sum += area(other) * flat[other].normal;
      }
      mesh.vertices[corner].normal = glm::normalize(sum);
    }
  }
}

std::size_t detail(float pixels) { return pixels < 4 ? 0 : pixels < 14 ? 1 : pixels < 50 ? 2 : 3; }

}  // namespace

glm::vec3 unit_or_up(const glm::vec3& v) { return glm::dot(v, v) > 1e-30F ? glm::normalize(v) : glm::vec3(0, 1, 0); }

MeshData tube(int rings, int sides, const std::function<Vertex(int, float)>& at) {
  MeshData mesh;
  for (int ring = 0; ring < rings; ++ring) {
    for (int side = 0; side < sides; ++side) {
      mesh.vertices.push_back(at(ring, share(side, sides)));
      if (ring == 0) continue;
      const std::uint32_t here = ring * sides + side;
      const std::uint32_t next = ring * sides + (side + 1) % sides;
      mesh.indices.insert(mesh.indices.end(), {here - sides, next - sides, next, here - sides, next, here});
    }
  }
  return mesh;
}

PrimitiveMeshes::PrimitiveMeshes()
    : box(make_box()),
      wire_box(make_wire_box()),
      cone(lathe(8, {{0, -1, 0, -1}, {1, -1, 0, -1}, {1, -1, 0.9F, 0.45F}, {0, 1, 0.9F, 0.45F}})),
      coils_{make_wire_coil(8), make_coil(10, 4), make_coil(20, 8)} {
  for (const int sides : {8, 16, 28, 56}) {
    capsules_.push_back(make_capsule(sides));
    cylinders_.push_back(make_cylinder(sides));
  }
}

const MeshHandle& PrimitiveMeshes::capsule(float pixels) const { return capsules_[detail(pixels)]; }

const MeshHandle& PrimitiveMeshes::cylinder(float pixels) const { return cylinders_[detail(pixels)]; }

const MeshHandle& PrimitiveMeshes::coil(float wire_pixels) const {
  return coils_[wire_pixels < 1.2F ? 0 : wire_pixels < 2.5F ? 1 : 2];
}

MeshHandle faceted_mesh(const Mesh& mesh, bool curved) {
  MeshData faceted;
  for (const glm::uvec3& triangle : mesh.triangles) {
    for (const std::uint32_t corner : {triangle.x, triangle.y, triangle.z}) {
      faceted.indices.push_back(faceted.vertices.size());
      faceted.vertices.push_back({.position = mesh.vertices[corner], .uv = mesh.vertices[corner]});
    }
  }
  smooth_normals(faceted);
  if (curved) blend_across_slight_creases(faceted);
  return std::make_shared<MeshData>(std::move(faceted));
}

void smooth_normals(MeshData& mesh) {
  for (std::size_t i = 0; i + 2 < mesh.indices.size(); i += 3) {
    Vertex& a = mesh.vertices[mesh.indices[i]];
    Vertex& b = mesh.vertices[mesh.indices[i + 1]];
    Vertex& c = mesh.vertices[mesh.indices[i + 2]];
    const glm::vec3 area = glm::cross(b.position - a.position, c.position - a.position);
    for (Vertex* corner : {&a, &b, &c}) corner->normal += area;
  }
  for (Vertex& vertex : mesh.vertices) vertex.normal = unit_or_up(vertex.normal);
}

}  // namespace mulli::app
