// A capsule against a box, worked out in the box's axes.
#include "collision/narrow_phase/convex_pair.hpp"
#include "core/float4.hpp"

namespace mulli {
namespace {

vec3 outside(const vec3& point, const vec3& half) {
  return from_lanes(to_lanes(point) - clamp4(to_lanes(point), to_lanes(half)));
}

/// Where a segment is nearest to the box. The slope of the squared distance rises with t, and is linear between
/// the places where the segment crosses the box's planes; so find the piece where it changes sign, and solve that.
float nearest_to_box(const Segment& core, const vec3& half) {
  const auto slope = [&](Float4 t) {
    const auto term = [&](float centre, float axis, float limit) {
      const Float4 x = centre + t * axis;
      return axis * (x - clamp4(x, splat(limit)));
    };
    return term(core.centre.x, core.axis.x, half.x) + term(core.centre.y, core.axis.y, half.y) +
           term(core.centre.z, core.axis.z, half.z);
  };
  // The six crossings, and the two ends in the fourth lanes.
  const Float4 inverse = 1 / copysign4(max4(abs4(to_lanes(core.axis)), splat(1e-12F)), to_lanes(core.axis));
  const Float4 planes{half.x, half.y, half.z, 1};
  const Float4 first = clamp4((-planes - to_lanes(core.centre)) * inverse, splat(core.half));
  const Float4 second = clamp4((planes - to_lanes(core.centre)) * inverse, splat(core.half));
  const Float4 at_first = slope(first);
  const Float4 at_second = slope(second);
  const auto last_falling = [&](Float4 a, Float4 b, float none) {
    return greatest_lane(max4(at_first < 0 ? a : splat(none), at_second < 0 ? b : splat(none)));
  };
  const auto first_rising = [&](Float4 a, Float4 b, float none) {
    return least_lane(min4(at_first < 0 ? splat(none) : a, at_second < 0 ? splat(none) : b));
  };
  const float low = last_falling(first, second, -core.half);
  const float high = first_rising(first, second, core.half);
  const float falling = last_falling(at_first, at_second, -1e30F);
  return low + (high - low) * (falling / (falling - first_rising(at_first, at_second, 1e30F)));
}

struct CoreSeparation {
  vec3 normal{0};  ///< out of the box
  float gap = 0;   ///< between the box and the core, m
  float t = 0;     ///< of the core's deepest point
};

/// The separating axis test, for a core that reaches the box.
CoreSeparation least_penetration(const Segment& core, const vec3& half, float slack) {
  CoreSeparation best{.gap = -kUnlimited};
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

/// The contacts at the ends of the interval of the core that lies over the box's face or edge with this normal. That
/// feature is on the axes where the normal has a component over 0.3.
std::array<std::optional<ManifoldPoint>, 2> facing_ends(const Segment& core, const vec3& half, const vec3& normal,
                                                        float radius) {
  const Float4 size = to_lanes(half);
  const Float4 axis = to_lanes(core.axis);
  const Mask4 outer = abs4(to_lanes(normal)) > 0.3F;
  const Float4 surface = copysign4(size, to_lanes(normal));
  const Mask4 bounded = ~outer & (abs4(axis) > 0.05F);
  const Float4 inverse = 1 / (bounded ? axis : splat(1));
  const Float4 middle = -to_lanes(core.centre) * inverse;
  const Float4 span = size * abs4(inverse);
  const vec2 interval(greatest_lane(bounded ? middle - span : splat(-core.half)),
                      least_lane(bounded ? middle + span : splat(core.half)));
  if (interval.x > interval.y) return {};
  const auto contact = [&](float t) {
    return ball_contact(core.at(t), from_lanes(outer ? surface : clamp4(to_lanes(core.at(t)), size)), -normal, radius,
                        radius);
  };
  return {contact(interval.x), contact(interval.y)};
}

}  // namespace

Manifold collide_capsule_box(const ConvexPair& pair) {
  const mat3 axes = glm::mat3_cast(pair.pose_b.rotation);
  const Segment placed_core = axis_segment(pair.a, pair.pose_a);
  const Segment core{(placed_core.centre - pair.pose_b.position) * axes, placed_core.axis * axes, placed_core.half};
  const vec3& half = pair.b.half;
  const float radius = pair.a.radius;

  CoreSeparation nearest{.t = nearest_to_box(core, half)};
  vec3 offset = outside(core.at(nearest.t), half);
  // Between the core's ends the offset is perpendicular to it, but for rounding.
  if (std::abs(nearest.t) < core.half) offset -= core.axis * glm::dot(offset, core.axis);
  nearest.gap = glm::length(offset);
  // A core that nearly touches the box gives no reliable direction, so the separating axis test takes over.
  if (nearest.gap > 0.02F * radius) {
    nearest.normal = offset / nearest.gap;
  } else {
    nearest = least_penetration(core, half, pair.slack());
  }

  Manifold manifold{.normal = axes * -nearest.normal, .distance = nearest.gap - radius};
  if (manifold.distance >= pair.margin) return manifold;
  const ManifoldPoint deepest{core.at(nearest.t) - nearest.normal * (radius + 0.5F * manifold.distance),
                              manifold.distance};
  add_line_contact(manifold, deepest, facing_ends(core, half, nearest.normal, radius), pair);
  for (int i = 0; i < manifold.count; ++i) {
    manifold.points[i].position = placed_core.centre + axes * (manifold.points[i].position - core.centre);
  }
  smooth_seams(pair, glm::abs(core.centre) - glm::abs(core.axis) * core.half - half - radius, -nearest.normal,
               manifold);
  return manifold;
}

}  // namespace mulli
