#include "tools/support/pick_point.hpp"

#include "document/edit/connections.hpp"
#include "tools/support/picking.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

namespace mulli::app {
namespace {

constexpr float kSnapReach = 9;  ///< pixels

/// Snaps a point to the grid, but only along the axes that lie in its surface.
glm::dvec3 on_grid(glm::dvec3 point, const glm::vec3& normal, double step) {
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(normal[axis]) < 1e-4F) point[axis] = snapped(point[axis], step);
  }
  return point;
}

PickPoint in_air(const World& world, const View& view, const glm::vec2& pixel, glm::dvec3 through) {
  const glm::vec3 normal = facing_axis(world, view);
  if (world.settings().planar) through.z = 0;
  const glm::dvec3 point = on_plane(view, pixel, through, normal).value_or(view.unproject(pixel, view.target_depth()));
  return {on_grid(point, normal, snap_step(view)), normal};
}

PickPoint on_body(const World& world, const View& view, BodyId body, PickPoint picked) {
  const float reach = kSnapReach * view.pixel_size(view.depth(picked.point));
  glm::vec3 arm = anchor_at(world, body, picked.point);
  const glm::vec3 normal = glm::conjugate(world.rotation(body)) * picked.normal;
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(arm[axis]) < reach && std::abs(normal[axis]) < 1e-3F) arm[axis] = 0;
  }
  picked.point = anchor_point(world, body, arm);
  return picked;
}

}  // namespace

double snap_step(const View& view) { return std::pow(10.0, std::round(std::log10(view.grid_spacing())) - 1); }

/// Steps below 1 are applied by division, because dividing by 10 gives the nearest double to a tenth and multiplying by
/// 0.1 may not.
double snapped(double value, double step) {
  return (step < 1 ? std::round(value / step) / std::round(1 / step) : std::round(value / step) * step) + 0.0;
}

float rounded(double value) {
  return value > 0 ? static_cast<float>(snapped(value, std::pow(10.0, std::floor(std::log10(value)) - 1))) : 0;
}

glm::vec3 facing_axis(const World& world, const View& view) {
  const glm::vec3 weight = glm::abs(view.forward()) * glm::vec3(1, 0.5F, 1);
  const int axis = world.settings().planar || weight.z >= std::max(weight.x, weight.y) ? 2
                   : weight.x > weight.y                                               ? 0
                                                                                       : 1;
  glm::vec3 normal(0);
  normal[axis] = view.forward()[axis] > 0 ? -1 : 1;
  return normal;
}

std::optional<glm::dvec3> on_plane(const View& view, const glm::vec2& pixel, const glm::dvec3& through,
                                   const glm::vec3& normal) {
  const Ray ray = view.ray(pixel);
  const glm::dvec3 across(normal);
  const double distance = glm::dot(through - ray.origin, across) / glm::dot(glm::dvec3(ray.direction), across);
  if (!(distance > 0 && distance < 50 * view.distance())) return std::nullopt;
  const glm::dvec3 point = ray.origin + glm::dvec3(ray.direction) * distance;
  return point - across * glm::dot(point - through, across);
}

PickPoint pick_surface(const Document& document, const View& view, const glm::vec2& pixel) {
  const World& world = document.world();
  const glm::dvec3 target = view.unproject(view.size() / 2.0F, view.target_depth());
  if (world.settings().planar) return in_air(world, view, pixel, target);
  if (const std::optional<CastHit> hit = surface_at(document, view, pixel)) {
    const PickPoint picked{hit->point, hit->normal, hit->target};
    const BodyId* body = picked.on<BodyId>();
    if (body == nullptr) return picked;
    if (!is_floor(world.get(*body))) return on_body(world, view, *body, picked);
    glm::dvec3 point = on_grid(picked.point, picked.normal, snap_step(view));
    if (picked.normal.y > 0.99F) point.y = bounds_of(world, *body).max.y;
    return {point, picked.normal, picked.target};
  }
  const std::optional<glm::dvec3> ground = on_plane(view, pixel, glm::dvec3(0), {0, 1, 0});
  if (ground && view.depth(*ground) < view.setback() + 3 * view.distance())
    return {on_grid(*ground, {0, 1, 0}, snap_step(view))};
  return {in_air(world, view, pixel, target).point};
}

PickPoint pick_point(const Document& document, const View& view, const glm::vec2& pixel, const glm::dvec3& through) {
  const World& world = document.world();
  if (const std::optional<CastHit> hit = pick(document, view, pixel)) {
    const PickPoint picked{hit->point, hit->normal, hit->target};
    const BodyId* body = picked.on<BodyId>();
    if (body == nullptr) return {world.position(hit->target), facing_axis(world, view), hit->target};
    return on_body(world, view, *body, picked);
  }
  return pick_point_over_ground(document, view, pixel, through);
}

PickPoint pick_point_over_ground(const Document& document, const View& view, const glm::vec2& pixel,
                                 const glm::dvec3& through) {
  const World& world = document.world();
  const PickPoint air = in_air(world, view, pixel, through);
  const std::optional<CastHit> floor = surface_at(document, view, pixel);
  if (!floor || view.depth(floor->point) >= view.depth(air.point)) return air;
  // Snapping would move the point off a slope.
  if (floor->normal.y < 0.9999F) return {floor->point, floor->normal, floor->target};
  // A pixel just below the line where the plane meets the floor snaps to that line.
  glm::dvec3 foot = air.point;
  foot.y = floor->point.y;
  const bool near_foot = glm::distance(view.project(foot).value_or(glm::vec2(0)), pixel) < 2 * kSnapReach;
  const bool in_plane = near_foot || world.settings().planar;
  return {in_plane ? foot : on_grid(floor->point, floor->normal, snap_step(view)), floor->normal, floor->target};
}

// Rays from above the middle and then sideways measure it. A tank may have the floor as its bottom.
std::optional<Bounds> cavity_of(const World& world, const PickPoint& picked) {
  if (picked.on<BodyId>() == nullptr) return std::nullopt;
  const Bounds outside = bounds_of(world, owner(*picked.target));
  const auto reach = [&](const glm::dvec3& from, const glm::dvec3& way) -> std::optional<double> {
    for (const CastHit& hit : world.cast_ray_all({from, way})) {
      if (hit.target == picked.target) return hit.distance;
    }
    return std::nullopt;
  };
  const glm::dvec3 top(outside.centre().x, outside.max.y + 0.01, outside.centre().z);
  const double depth = reach(top, {0, -1, 0}).value_or(top.y - outside.min.y);
  if (depth < 0.25 * outside.size().y + 0.01) return std::nullopt;
  const glm::dvec3 middle = top - glm::dvec3(0, depth / 2, 0);
  Bounds cavity{top - glm::dvec3(0, depth, 0), top};
  for (const int axis : {0, 2}) {
    glm::dvec3 way(0);
    way[axis] = 1;
    const std::optional<double> ahead = reach(middle, way);
    const std::optional<double> behind = reach(middle, -way);
    if (!ahead || !behind) return std::nullopt;
    cavity.max[axis] += *ahead;
    cavity.min[axis] -= *behind;
  }
  return cavity;
}

glm::dvec3 placed_within(const Bounds& room, const glm::dvec3& point, const glm::dvec3& size) {
  const glm::dvec3 play = glm::max(room.size() - size, 0.0) / 2.0;
  const glm::dvec3 middle = room.centre() + glm::clamp(point - room.centre(), -play, play);
  return {middle.x, room.min.y, middle.z};
}

glm::dvec3 above_floors(const World& world, const Bounds& things, glm::dvec3 shift) {
  for (const Thing& floor : floors(world)) {
    const Bounds slab = bounds_of(world, floor);
    const bool over = slab.overlaps({{things.min.x + shift.x, slab.min.y, things.min.z + shift.z},
                                     {things.max.x + shift.x, slab.max.y, things.max.z + shift.z}});
    if (over && things.centre().y > slab.max.y) shift.y = std::max(shift.y, std::min(slab.max.y - things.min.y, 0.0));
  }
  return shift;
}

}  // namespace mulli::app
