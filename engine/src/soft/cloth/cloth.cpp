#include "soft/cloth/cloth.hpp"

#include <mulli/error.hpp>

#include "core/float4.hpp"
#include "core/simd.hpp"
#include "dynamics/records.hpp"

#include <bit>

namespace mulli {
namespace {

constexpr float kShearWaveSpeed = 25;          // at a `shear` of 1, m/s
constexpr float kMaxFlexuralRigidity = 0.02F;  // bending stiffness over mass per area at a `bending` of 1, m⁴/s²

}  // namespace

Cloth::Cloth(const ClothDef& from) : def(from), origin(from.origin) {
  def.points = {};
  def.velocities = {};
  if (!def.vertices.empty()) def.resolution = {def.vertices.size(), 1};
  if (!def.vertices.empty() || !def.outline.empty()) mesh = std::make_shared<ClothMesh>(make_cloth_mesh(def));
  if (def.gas > 0 && (!mesh || !(std::abs(mesh->volume) > 1e-4F * mesh->area * mesh->spacing))) {
    throw Error("gas", "needs a closed mesh that encloses a volume, with all its triangles wound the same way");
  }
  stride = ((columns() - 1) / kMaxLanes + 2) * kMaxLanes;
  const std::uint32_t size = vertex_of({0, rows() + 2});
  position.assign(size);
  velocity.assign(size);
  inverse_mass.assign(size, 0);
  each_point([&](std::uint32_t vertex) {
    position.set(vertex, from.points.empty() ? rest_position(vertex) : from.points[index_at(vertex)]);
    if (!from.velocities.empty()) velocity.set(vertex, from.velocities[index_at(vertex)]);
    inverse_mass[vertex] = 1 / point_mass();
  });
  for (const glm::ivec2& pin : def.pins) {
    inverse_mass[vertex_of_point(pin)] = 0;
    velocity.set(vertex_of_point(pin), vec3(0));
  }
  build_topology();
  update_bounds();
}

ClothExtent Cloth::extent(const glm::uvec2& first, const glm::uvec2& last) const {
  std::array<Float4, 3> lower{splat(kHuge), splat(kHuge), splat(kHuge)};
  std::array<Float4, 3> upper{splat(-kHuge), splat(-kHuge), splat(-kHuge)};
  Float4 fastest = splat(0);
  Float4 nan_check = splat(0);  // becomes NaN if any speed is not finite, which a maximum would hide
  const auto take = [&](const auto& load) {
    const std::array<Float4, 3> point{load(position.x), load(position.y), load(position.z)};
    lower = {min4(lower[0], point[0]), min4(lower[1], point[1]), min4(lower[2], point[2])};
    upper = {max4(upper[0], point[0]), max4(upper[1], point[1]), max4(upper[2], point[2])};
    const std::array<Float4, 3> v{load(velocity.x), load(velocity.y), load(velocity.z)};
    const Float4 speed_squared = v[0] * v[0] + v[1] * v[1] + v[2] * v[2];
    fastest = max4(fastest, speed_squared);
    nan_check += 0 * speed_squared;
  };
  for (std::uint32_t row = first.y; row <= last.y; ++row) {
    std::uint32_t vertex = vertex_of({first.x, row});
    const std::uint32_t end = vertex_of({last.x + 1, row});
    for (; vertex + 4 <= end; vertex += 4) take([&](const AlignedFloats& values) { return load4(&values[vertex]); });
    for (; vertex < end; ++vertex) take([&](const AlignedFloats& values) { return splat(values[vertex]); });
  }
  return {{{least_lane(lower[0]), least_lane(lower[1]), least_lane(lower[2])},
           {greatest_lane(upper[0]), greatest_lane(upper[1]), greatest_lane(upper[2])}},
          std::sqrt(greatest_lane(fastest)) + (nan_check[0] + nan_check[1] + nan_check[2] + nan_check[3])};
}

void Cloth::update_bounds() {
  const ClothExtent whole = extent({0, 0}, {columns() - 1, rows() - 1});
  bounds = whole.bounds;
  speed = whole.speed;
}

ClothDef Cloth::describe() const {
  ClothDef described = def;
  bool flat = true;
  for (std::uint32_t index = 0; index < index_count(); ++index) {
    const std::uint32_t vertex = vertex_of(index);
    described.points.emplace_back(origin - def.origin + dvec3(position[vertex]));
    described.velocities.push_back(velocity[vertex]);
    flat = flat && described.points.back() == rest_position(vertex) && velocity[vertex] == vec3(0);
  }
  if (flat) described.points = described.velocities = {};
  return described;
}

std::vector<glm::uvec3> Cloth::triangles() const {
  std::vector<glm::uvec3> all;
  const auto add = [&](const glm::uvec3& at) { all.emplace_back(index_at(at.x), index_at(at.y), index_at(at.z)); };
  if (mesh) {
    for (const std::uint32_t index : whole_triangles()) add(mesh->triangles[index] + first_vertex());
  } else {
    for (const glm::uvec4& quad : topology->quads) each_triangle_in(quad, add);
  }
  return all;
}

Aabb Cloth::bounds_of(std::span<const glm::uvec4> quads) const {
  Aabb box = kEmptyAabb;
  for (const glm::uvec4& quad : quads) {
    for (int corner = 0; corner < 4; ++corner) box = merged(box, {position[quad[corner]], position[quad[corner]]});
  }
  return box;
}

// This is the Möller-Trumbore test on each triangle.
std::optional<ClothHit> Cloth::cast_ray(const dvec3& from, const vec3& travel,
                                        std::span<const glm::uvec4> quads) const {
  const vec3 ray_start(from - origin);
  std::optional<ClothHit> nearest;
  for (const glm::uvec4& quad : quads) {
    for (const glm::uvec3& corners : triangles_in(quad)) {
      const vec3 first = position[corners.y] - position[corners.x];
      const vec3 second = position[corners.z] - position[corners.x];
      const vec3 normal = glm::cross(first, second);
      const float facing = glm::dot(normal, travel);
      if (facing == 0) continue;
      const vec3 to_corner = position[corners.x] - ray_start;
      const vec3 side = glm::cross(to_corner, travel) / facing;
      const vec3 weights(1 - glm::dot(second - first, side), glm::dot(second, side), -glm::dot(first, side));
      const float fraction = glm::dot(normal, to_corner) / facing;
      if (min_component(weights) < -1e-4F || fraction < 0 || fraction > (nearest ? nearest->hit.fraction : 1)) continue;
      const int corner = weights.x == max_component(weights) ? 0 : (weights.y > weights.z ? 1 : 2);
      nearest = {{fraction, travel * fraction, glm::normalize(facing > 0 ? -normal : normal)},
                 index_at(corners[corner])};
    }
  }
  return nearest;
}

void Cloth::add_to(Hasher& hasher) const {
  hasher.add(std::uint64_t{def.torn.size()});
  each_point([&](std::uint32_t vertex) {
    hasher.add(origin + dvec3(position[vertex]));
    hasher.add(dvec3(velocity[vertex]));
  });
}

float Cloth::shear_stiffness(float h) const { return square(def.shear * kShearWaveSpeed * h / spacing()); }

float Cloth::flexural_rigidity() const { return kMaxFlexuralRigidity * square(def.bending); }

float Cloth::bend_stiffness(float h, float length) const { return flexural_rigidity() * square(h / square(length)); }

float Cloth::cell_size() const {
  if (mesh) return mesh->cell_size;
  const float cell_area = glm::length(glm::cross(rest_offset({1, 0}), rest_offset({0, 1})));
  return std::min(spacing(), 1.5F * cell_area / std::max(rest_length({1, 1}), rest_length({-1, 1})));
}

// A thread's stiffness is m/h², so more sub-steps are always better, and their number is set by their cost. They matter
// most for a cloth that has no tethers, for a fine one that hangs, and for one that bears a load. A sheet that is held
// or bears a body gets all that its size can afford. Any other gets only enough to reach its defined stiffness and to
// hang half its length over an edge: a thread with n points below it stretches by n·g·h². One that collides with itself
// gets up to 16 anyway, for its heaps.
std::uint32_t Cloth::sub_steps(float load, float gravity, float dt) const {
  constexpr float kMaxStrain = 0.025F;
  const std::uint32_t effort = tears() || load > 4 * def.mass ? 2 : 1;
  const auto longest = mesh ? static_cast<std::uint32_t>(mesh->size / spacing()) : std::max(columns(), rows());
  const std::uint32_t fewest = held() ? std::clamp(std::bit_floor(longest / (mesh ? 2 : 4)), 8U, 32U) : 8;
  const std::uint32_t affordable = effort * std::clamp(std::bit_floor(70000 / count()), fewest, 32U);
  if (held() || tears() || load > 0 || def.gas > 0) return affordable;
  const float finest = mesh ? cell_size() : std::min(rest_length({1, 0}), rest_length({0, 1}));
  const float strain = static_cast<float>(longest) / 2 * gravity * square(dt) / finest;
  const float excess = std::max(
      {strain / kMaxStrain, shear_stiffness(dt) / kMaxShearStiffness, bend_stiffness(dt, finest) / kMaxBendStiffness});
  // Each term of `excess` falls as the square of the number of sub-steps.
  std::uint32_t enough = def.self_collision ? std::min(affordable, 16U) : fewest;
  while (enough < affordable && static_cast<float>(enough * enough) < excess) enough *= 2;
  return enough;
}

}  // namespace mulli
