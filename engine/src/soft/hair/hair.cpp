#include "soft/hair/hair.hpp"

#include "collision/cast.hpp"
#include "core/float4.hpp"
#include "soft/aggregates/rope.hpp"

#include <numeric>

namespace mulli {
namespace {

struct RootPoint {
  vec3 point;  ///< from the centre of mass, m
  vec3 normal;
};

/// Weyl's sequence: evenly spread over 0 to 1 for consecutive strands, and uncorrelated for different irrational
/// `step`s. The callers use the inverses of the golden ratio and of the plastic number.
float weyl_sequence(std::uint32_t strand, double step) { return static_cast<float>(glm::fract(strand * step)); }

/// Directions over a spherical cap, along a spiral whose turns are as far apart as its points (after Saff and Kuijlaars
/// 1997), so the strands of a block are neighbours. Each point has an area of 2π·depth_each, whose square root is that
/// spacing.
std::vector<vec3> spiral(const HairDef& def) {
  const vec3 axis = glm::normalize(def.crown);
  const mat3 axes(axis, perpendicular(axis), glm::cross(axis, perpendicular(axis)));
  const double depth_each = (1 - cos_sin(def.spread).x) / def.strands;
  std::vector<vec3> directions;
  double around = 0;
  for (int strand = 0; strand < def.strands; ++strand) {
    const double depth = def.strands > 1 ? (strand + 0.5) * depth_each : 0;
    const double sine = std::sqrt(std::max(depth * (2 - depth), 0.0));
    if (sine > 0) around += std::sqrt(2 * kPi * depth_each) / sine;
    directions.push_back(axes * vec3(1 - depth, sine * cos_sin(around)));
  }
  return directions;
}

/// The outermost surface point along a ray from the centre of mass. If the ray misses, it is the point nearest to where
/// the ray leaves the bounding sphere.
RootPoint find_root(const Geometry& geometry, const vec3& direction) {
  const vec3 outside = 1.01F * geometry.outer_radius * direction;
  const float slack = 1e-3F * geometry.outer_radius;  // allows for rounding when distant parts are culled, m
  std::optional<ConvexHit> first;
  for (std::size_t index = 0; index < geometry.part_count(); ++index) {
    const Part part = geometry.part(index);
    if (length_squared(glm::cross(part.pose.position, direction)) > square(part.convex.outer_radius + slack)) continue;
    const std::optional<ConvexHit> hit = cast_ray(outside, -1.001F * outside, part.convex, part.pose);
    if (hit && (!first || hit->fraction < first->fraction)) first = hit;
  }
  if (first) return {first->point, first->normal};
  SurfaceDistance nearest{kUnlimited};
  for (std::size_t index = 0; index < geometry.part_count(); ++index) {
    const Part part = geometry.part(index);
    if (length_squared(outside - part.pose.position) > square(nearest.distance + part.convex.outer_radius + slack))
      continue;
    const SurfaceDistance surface = distance_to(part.convex, part.pose.to_local(outside));
    if (surface.distance < nearest.distance) nearest = {surface.distance, part.pose.rotation * surface.normal};
  }
  return {outside - nearest.distance * nearest.normal, nearest.normal};
}

/// A strand's rest direction at a fraction `along` of its length. The strand leaves along the normal, bends toward the
/// comb direction, and curls about that line.
vec3 rest_direction(const HairDef& def, const vec3& normal, std::uint32_t strand, float along) {
  const vec3 comb = def.comb - normal * std::min(glm::dot(def.comb, normal), 0.0F);
  const vec3 line = glm::normalize(normal + comb * (1 + 8 * along));
  if (def.curls == 0) return line;
  const vec3 side = normalize_or(glm::cross(normal, comb), perpendicular(normal));
  const vec2 turn(cos_sin(2 * kPi * (def.curls * along + weyl_sequence(strand, 0.7548776662))));
  return glm::normalize(line + std::min(4 * along, 1.0F) * (turn.x * side + turn.y * glm::cross(line, side)));
}

}  // namespace

Hair::Hair(const HairDef& from, const Geometry& geometry, const quat& rotation, const vec3& motion, const vec3& spin)
    : def(from), body_velocity(motion), body_spin(spin) {
  def.points = std::vector<vec3>();
  def.velocities = std::vector<vec3>();
  const std::uint32_t lanes = blocks() * kStrandsPerBlock;
  root.assign(lanes);
  for (VectorArray* array : {&rest, &offset, &velocity}) array->assign(lanes * segments());
  tension.assign(lanes * segments(), 0);
  const std::vector<vec3> directions = spiral(def);
  for (std::uint32_t lane = 0; lane < lanes; ++lane) {
    const std::uint32_t strand = std::min(lane, strands() - 1);
    const RootPoint site = find_root(geometry, directions[strand]);
    root.set(lane, site.point);
    const float share = remaining.emplace_back(def.remaining.empty() ? 1 : def.remaining[strand]);
    thickness.push_back(share * spacing() * (0.1F + 0.3F * weyl_sequence(strand, 0.6180339887)));
    weight.push_back(lane == strand ? share : 0);
    vec3 grown(0);
    for (std::uint32_t segment = 0; segment < segments(); ++segment) {
      const std::uint32_t vertex = vertex_of(lane, segment);
      const std::uint32_t index = strand * (segments() + 1) + segment + 1;
      const float along = share * static_cast<float>(segment) / static_cast<float>(segments());
      rest.set(vertex, share * spacing() * rest_direction(def, site.normal, strand, along));
      grown += rest[vertex];
      offset.set(vertex, from.points.empty() ? rotation * grown : from.points[index]);
      const vec3 arm = rotation * site.point + offset[vertex];
      velocity.set(vertex, from.velocities.empty() ? motion + glm::cross(spin, arm) : from.velocities[index]);
    }
  }
  mean_remaining = static_cast<float>(std::accumulate(weight.begin(), weight.end(), 0.0) / strands());
  update_bounds(rotation);
}

void Hair::refit_strands(std::span<const float> before, const quat& rotation) {
  for (std::uint32_t lane = 0; lane < remaining.size(); ++lane) {
    if (remaining[lane] == before[lane]) continue;
    std::vector<vec3> path{vec3(0)};
    std::vector<vec3> velocities;
    for (std::uint32_t segment = 0; segment < segments(); ++segment) {
      path.push_back(offset[vertex_of(lane, segment)]);
      velocities.push_back(velocity[vertex_of(lane, segment)]);
    }
    path = lay_along(path, spacing() * remaining[lane], segments());
    for (std::uint32_t segment = 0; segment < segments(); ++segment) {
      const auto old = static_cast<std::uint32_t>(remaining[lane] / before[lane] * static_cast<float>(segment + 1));
      offset.set(vertex_of(lane, segment), path[segment + 1]);
      velocity.set(vertex_of(lane, segment), velocities[std::min(old, segments() - 1)]);
    }
  }
  update_bounds(rotation);
}

void Hair::update_bounds(const quat& rotation) {
  const auto four = [](const AlignedFloats& values, std::uint32_t i) {
    return Float4{values[i], values[i + 1], values[i + 2], values[i + 3]};
  };
  const mat3 axes = glm::mat3_cast(rotation);
  const std::array<const AlignedFloats*, 3> offsets{&offset.x, &offset.y, &offset.z};
  block_bounds.assign(blocks(), {vec3(kUnlimited), vec3(-kUnlimited)});
  Float4 fastest = splat(0);
  Float4 nan_check = splat(0);  // becomes NaN if any speed is not finite, which a maximum would hide
  for (std::uint32_t lane = 0; lane < blocks() * kStrandsPerBlock; lane += 4) {
    const std::uint32_t first = vertex_of(lane, 0);
    const std::uint32_t end = first + segments() * kStrandsPerBlock;
    Aabb box;
    for (int axis = 0; axis < 3; ++axis) {
      Float4 low = splat(0);
      Float4 high = splat(0);
      for (std::uint32_t vertex = first; vertex < end; vertex += kStrandsPerBlock) {
        low = min4(low, four(*offsets[axis], vertex));
        high = max4(high, four(*offsets[axis], vertex));
      }
      const Float4 base =
          four(root.x, lane) * axes[0][axis] + four(root.y, lane) * axes[1][axis] + four(root.z, lane) * axes[2][axis];
      box.lower[axis] = least_lane(base + low);
      box.upper[axis] = greatest_lane(base + high);
    }
    block_bounds[lane / kStrandsPerBlock] = merged(block_bounds[lane / kStrandsPerBlock], box);
    for (std::uint32_t vertex = first; vertex < end; vertex += kStrandsPerBlock) {
      const std::array<Float4, 3> v{four(velocity.x, vertex), four(velocity.y, vertex), four(velocity.z, vertex)};
      const Float4 squared = v[0] * v[0] + v[1] * v[1] + v[2] * v[2];
      fastest = max4(fastest, squared);
      nan_check += squared * 0.0F;
    }
  }
  speed = std::sqrt(greatest_lane(fastest)) + (nan_check[0] + nan_check[1] + nan_check[2] + nan_check[3]);
  bounds = block_bounds[0];
  for (const Aabb& box : block_bounds) bounds = merged(bounds, box);
}

HairDef Hair::describe() const {
  HairDef all = def;
  for (std::uint32_t strand = 0; strand < strands(); ++strand) {
    all.points.emplace_back(0);
    all.velocities.emplace_back(0);
    for (std::uint32_t segment = 0; segment < segments(); ++segment) {
      all.points.push_back(offset[vertex_of(strand, segment)]);
      all.velocities.push_back(velocity[vertex_of(strand, segment)]);
    }
  }
  return all;
}

void Hair::add_to(Hasher& hasher) const {
  for (const VectorArray* array : {&offset, &velocity}) {
    for (const AlignedFloats* values : {&array->x, &array->y, &array->z}) hasher.add(*values);
  }
}

}  // namespace mulli
