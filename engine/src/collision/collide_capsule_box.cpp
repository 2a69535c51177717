// A capsule against a box, worked out in the box's axes.
#include "collision/pairs.hpp"

namespace mulli {
namespace {

vec3 outside(const vec3& point, const vec3& half) { return point - glm::clamp(point, -half, half); }

/// Where a segment is nearest to the box. The slope of the squared distance rises with t, and is linear between
/// the places where the segment crosses the box's planes; so narrow it down to one piece, and solve that.
float nearest_to_box(const Segment& core, const vec3& half) {
  const auto slope = [&](float t) { return glm::dot(core.axis, outside(core.at(t), half)); };
  vec2 low(-core.half, slope(-core.half));
  if (low.y >= 0) return low.x;
  vec2 high(core.half, slope(core.half));
  if (high.y <= 0) return high.x;
  for (int i = 0; i < 3; ++i) {
    if (std::abs(core.axis[i]) < 1e-12F) continue;
    for (const float plane : {-half[i], half[i]}) {
      const float t = (plane - core.centre[i]) / core.axis[i];
      if (t <= low.x || t >= high.x) continue;
      const float value = slope(t);
      (value < 0 ? low : high) = {t, value};
    }
  }
  return low.x + (high.x - low.x) * (low.y / (low.y - high.y));
}

struct Approach {
  vec3 normal{0};  ///< out of the box
  float gap = 0;   ///< between the box and the core, m
  float t = 0;     ///< of the core's deepest point
};

/// The separating axis test, for a core that reaches the box.
Approach least_penetration(const Segment& core, const vec3& half, float slack) {
  Approach best{.gap = -kUnlimited};
  for (int i = 0; i < 3; ++i) {
    const float gap = std::abs(core.centre[i]) - std::abs(core.axis[i]) * core.half - half[i];
    if (gap <= best.gap) continue;
    best = {.gap = gap};
    best.normal[i] = core.centre[i] < 0 ? -1 : 1;
    best.t = best.normal[i] * core.axis[i] > 0 ? -core.half : core.half;
  }
  float to_beat = best.gap + slack;
  for (int i = 0; i < 3; ++i) {
    vec3 edge(0);
    edge[i] = 1;
    vec3 normal = glm::cross(edge, core.axis);
    if (length_squared(normal) < 1e-12F) continue;
    normal = glm::normalize(glm::dot(normal, core.centre) < 0 ? -normal : normal);
    const float gap = glm::dot(normal, core.centre) - glm::dot(glm::abs(normal), half);
    if (gap <= to_beat) continue;
    to_beat = gap;
    best = {normal, gap, nearest_between(core, {glm::sign(normal) * half, edge, half[i]}).x};
  }
  return best;
}

/// The ends of the stretch of the core that lies over the face or edge that the normal points from.
std::array<std::optional<ManifoldPoint>, 2> facing_ends(const Segment& core, const vec3& half, const vec3& normal,
                                                        float radius) {
  vec2 stretch(-core.half, core.half);
  vec3 lower = -half;
  vec3 upper = half;
  for (int i = 0; i < 3; ++i) {
    if (std::abs(normal[i]) > 0.3F) {
      lower[i] = upper[i] = std::copysign(half[i], normal[i]);
    } else if (std::abs(core.axis[i]) > 0.05F) {
      const float middle = -core.centre[i] / core.axis[i];
      const float span = half[i] / std::abs(core.axis[i]);
      stretch = {glm::max(stretch.x, middle - span), glm::min(stretch.y, middle + span)};
    }
  }
  if (stretch.x > stretch.y) return {};
  const auto contact = [&](float t) {
    return ball_contact(core.at(t), glm::clamp(core.at(t), lower, upper), -normal, radius, radius);
  };
  return {contact(stretch.x), contact(stretch.y)};
}

}  // namespace

Manifold collide_capsule_box(const Pair& pair) {
  const mat3 axes = glm::mat3_cast(pair.pose_b.rotation);
  const Segment placed_core = core_of(pair.a, pair.pose_a);
  const Segment core{(placed_core.centre - pair.pose_b.position) * axes, placed_core.axis * axes, placed_core.half};
  const vec3& half = pair.b.half;
  const float radius = pair.a.radius;

  Approach approach{.t = nearest_to_box(core, half)};
  vec3 offset = outside(core.at(approach.t), half);
  // Beside the core the offset is at right angles to it; only rounding says otherwise.
  if (std::abs(approach.t) < core.half) offset -= core.axis * glm::dot(offset, core.axis);
  approach.gap = glm::length(offset);
  if (approach.gap > 0.02F * radius) {
    approach.normal = offset / approach.gap;
  } else {
    approach = least_penetration(core, half, pair.slack());
  }

  Manifold manifold{.normal = axes * -approach.normal, .distance = approach.gap - radius};
  if (manifold.distance >= pair.margin) return manifold;
  const ManifoldPoint deepest{core.at(approach.t) - approach.normal * (radius + 0.5F * manifold.distance),
                              manifold.distance};
  add_line_contact(manifold, deepest, facing_ends(core, half, approach.normal, radius), pair);
  for (int i = 0; i < manifold.count; ++i) {
    manifold.points[i].position = placed_core.centre + axes * (manifold.points[i].position - core.centre);
  }
  smooth_seams(manifold, glm::abs(core.centre) - glm::abs(core.axis) * core.half - half - radius, -approach.normal,
               pair.pose_b.rotation, pair.scale());
  return manifold;
}

}  // namespace mulli
