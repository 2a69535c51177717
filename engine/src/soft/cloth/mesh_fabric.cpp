#include "soft/cloth/mesh_fabric.hpp"

#include <set>

namespace mulli {
namespace {

constexpr float kAirPressure = 101325;  // Pa

float dot_xyz(Float4 a, Float4 b) {
  const Float4 products = a * b;
  return products[0] + products[1] + products[2];
}

/// Drops a point's inverse mass.
Float4 place_of(Float4 point) { return point * Float4{1, 1, 1, 0}; }

// The stiffness is implicit, as in XPBD, and the dry friction removes the change of the fold up to its limit.
void solve_folds(SolverCloth& sheet) {
  const Cloth& cloth = *sheet.cloth;
  const float mass_per_area = cloth.def.mass / cloth.mesh->area;
  const float rigidity = cloth.flexural_rigidity() * mass_per_area * square(sheet.h);
  const float friction = kBendFriction * mass_per_area * square(sheet.h);
  for (const MeshHinge& hinge : cloth.topology->folds) {
    const auto fold_of = [&](const std::vector<Float4>& points) {
      const Float4 start = points[hinge.vertices[0]];
      return place_of((points[hinge.vertices[1]] - start) * hinge.weights[1] +
                      (points[hinge.vertices[2]] - start) * hinge.weights[2] +
                      (points[hinge.vertices[3]] - start) * hinge.weights[3]);
    };
    const Float4 fold = fold_of(sheet.nodes);
    float response = 0;
    for (int i = 0; i < 4; ++i) response += square(hinge.weights[i]) * sheet.nodes[hinge.vertices[i]][3];
    const float size = std::sqrt(dot_xyz(fold, fold));
    if (size < 1e-6F || response == 0) continue;
    const float stiffness = rigidity * hinge.aspect;
    const float change = dot_xyz(fold - fold_of(sheet.node_starts), fold) / size;
    const float limit = friction * hinge.length;
    const float moment = (stiffness * (size - hinge.rest) + std::clamp(0.5F * change / response, -limit, limit)) /
                         (1 + stiffness * response);
    const Float4 pull = fold * (moment / size);
    for (int i = 0; i < 4; ++i) {
      Float4& point = sheet.nodes[hinge.vertices[i]];
      point -= pull * (hinge.weights[i] * point[3]);
    }
  }
}

// A thread gives way to compression as a diagonal does, so that a mesh of any triangles can fold.
void solve_springs(SolverCloth& sheet) {
  const std::vector<MeshSpring>& springs = sheet.cloth->topology->springs;
  const SpringCoefficients shear = sheet.shear;
  for (std::size_t index = 0; index < springs.size(); ++index) {
    const auto [first, second] = springs[index].vertices;
    Float4& a = sheet.nodes[first];
    Float4& b = sheet.nodes[second];
    const Float4 span = place_of(b - a);
    const float length = std::sqrt(dot_xyz(span, span));
    if (a[3] + b[3] == 0 || length == 0) continue;
    const float excess = length - springs[index].length;
    float correction = excess * sheet.tautness;
    if (springs[index].shear || excess < 0) {
      const float change = dot_xyz(span - (sheet.node_starts[second] - sheet.node_starts[first]), span) / length;
      correction = excess * shear.stiffness + std::clamp(change * shear.damping, -shear.friction, shear.friction);
    }
    const float pull = correction / ((a[3] + b[3]) * length);
    if (sheet.records_tension) sheet.spring_tensions[index] += pull * length;
    a += span * (pull * a[3]);
    b -= span * (pull * b[3]);
  }
}

/// Sums the volume's gradient at each vertex into `gradient` (m²), and returns the volume, m³.
template <class PositionOf>
float sum_areas(const Cloth& cloth, const PositionOf& position_of, VectorArray& gradient) {
  gradient.fill(vec3(0));
  const vec3 start = position_of(cloth.first_vertex());
  float volume = 0;
  for (const glm::uvec3& nodes : cloth.mesh->triangles) {
    const glm::uvec3 corners = nodes + cloth.first_vertex();
    const vec3 first = position_of(corners.x);
    const vec3 third_of_area = glm::cross(position_of(corners.y) - first, position_of(corners.z) - first) / 6.0F;
    volume += glm::dot(third_of_area, first - start);
    for (int corner = 0; corner < 3; ++corner) gradient.add(corners[corner], third_of_area);
  }
  return volume;
}

// Boyle's law, (p + p₀)(V + p·A) = p₀·V₀, is solved for the pressure p over that of the air. A is the volume that a
// pascal adds within the sub-step, so the gas is implicit, and stable however light the cloth is.
void solve_gas(SolverCloth& sheet) {
  const Cloth& cloth = *sheet.cloth;
  const float outward = cloth.mesh->volume > 0 ? 1 : -1;
  const float filled = cloth.def.gas * std::abs(cloth.mesh->volume);
  const auto position_of = [&](std::uint32_t vertex) { return from_lanes(sheet.nodes[vertex]); };
  const float volume = std::max(outward * sum_areas(cloth, position_of, sheet.scratch), 0.2F * filled);
  float yield = 0;
  cloth.each_point([&](std::uint32_t at) { yield += sheet.nodes[at][3] * length_squared(sheet.scratch[at]); });
  yield *= square(sheet.h);
  const float linear = volume + yield * kAirPressure;
  const float shortfall = kAirPressure * (filled - volume);
  const float pressure = 2 * shortfall / (linear + std::sqrt(std::max(square(linear) + 4 * yield * shortfall, 0.0F)));
  const float push = outward * pressure * square(sheet.h);
  cloth.each_point(
      [&](std::uint32_t at) { sheet.nodes[at] += to_lanes(sheet.scratch[at]) * (push * sheet.nodes[at][3]); });
}

}  // namespace

void start_mesh_fabric(SolverCloth& sheet) {
  const Cloth& cloth = *sheet.cloth;
  sum_areas(
      cloth, [&](std::uint32_t vertex) { return cloth.position[vertex]; }, sheet.normal);
  cloth.each_point(
      [&](std::uint32_t vertex) { sheet.normal.set(vertex, normalize_or(sheet.normal[vertex], vec3(0))); });
  sheet.nodes.resize(cloth.inverse_mass.size());
  sheet.node_starts.resize(sheet.nodes.size());
  sheet.spring_tensions.assign(cloth.topology->springs.size(), 0);
}

void solve_mesh_fabric(SolverCloth& sheet) {
  const Cloth& cloth = *sheet.cloth;
  cloth.each_point([&](std::uint32_t at) {
    sheet.nodes[at] = Float4{sheet.scratch.x[at], sheet.scratch.y[at], sheet.scratch.z[at], cloth.inverse_mass[at]};
    sheet.node_starts[at] = to_lanes(cloth.position[at]);
  });
  solve_folds(sheet);
  solve_springs(sheet);
  if (cloth.def.gas > 0 && cloth.def.torn.empty()) solve_gas(sheet);
  cloth.each_point([&](std::uint32_t at) { sheet.next.set(at, from_lanes(sheet.nodes[at])); });
}

// A thread breaks only where its tension is the greatest at both its ends, which relieves the others.
void finish_mesh_fabric(SolverCloth& sheet) {
  Cloth& cloth = *sheet.cloth;
  const std::vector<MeshSpring>& springs = cloth.topology->springs;
  AlignedFloats& greatest = cloth.tension[0];
  for (std::size_t index = 0; index < springs.size(); ++index) {
    for (const std::uint32_t vertex : springs[index].vertices)
      greatest[vertex] = std::max(greatest[vertex], sheet.spring_tensions[index]);
  }
  std::set<std::pair<std::uint32_t, std::uint32_t>> broken;
  for (std::size_t index = 0; index < springs.size(); ++index) {
    const auto [a, b] = springs[index].vertices;
    const float tension = sheet.spring_tensions[index];
    if (tension * cloth.tension_unit > cloth.def.tear_force && tension >= std::max(greatest[a], greatest[b]))
      broken.insert({{a, b}, {b, a}});
  }
  if (broken.empty()) return;
  for (const std::uint32_t index : cloth.whole_triangles()) {
    const glm::uvec3 at = cloth.mesh->triangles[index] + cloth.first_vertex();
    const bool breaks = broken.contains({at.x, at.y}) || broken.contains({at.y, at.z}) || broken.contains({at.z, at.x});
    if (breaks && (cloth.def.torn.empty() || cloth.def.torn.back() != cloth.mesh->cells[index]))
      cloth.def.torn.push_back(cloth.mesh->cells[index]);
  }
  cloth.build_topology();
}

}  // namespace mulli
