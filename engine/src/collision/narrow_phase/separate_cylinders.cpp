// Two cylinders meet at a cap, side against side, rim against side, or rim against rim. Each case has a closed form or
// a short Newton iteration. A case is right if its two nearest points are support points along its normal.
#include "collision/narrow_phase/convex_pair.hpp"

namespace mulli {
namespace {

constexpr int kNewtonIterations = 6;
/// Newton's method stops at a step under the first angle, and takes none over the second, rad.
constexpr float kConvergedAngle = 1e-3F;
constexpr float kLongestStep = 0.5F;
/// A direction has no part across an axis when the square of its sine is under this.
constexpr float kAlongAxis = 1e-6F;
/// A deeper overlap, over the scale, may have a shorter way out than at its nearest features.
constexpr float kDeepestOverlap = 0.05F;
/// Cylinders whose axes have a cosine over this can overlap at both ends at once, so their limit is lower.
constexpr float kParallelCosine = 0.9F;
constexpr float kDeepestParallelOverlap = 0.015F;

struct PlacedCylinder : Segment {
  float radius = 0;  ///< m

  [[nodiscard]] vec3 across(const vec3& vector) const { return vector - axis * glm::dot(vector, axis); }
  [[nodiscard]] float extent(const vec3& direction) const {
    return half * std::abs(glm::dot(direction, axis)) + radius * glm::length(across(direction));
  }
  [[nodiscard]] vec3 cap_toward(const vec3& direction) const {
    return at(std::copysign(half, glm::dot(direction, axis)));
  }
  [[nodiscard]] vec3 support(const vec3& direction) const {
    return cap_toward(direction) + radius * normalize_or(across(direction), vec3(0));
  }
};

/// A normal from the first cylinder to the second, and a point on each.
struct Candidate {
  vec3 normal;
  vec3 first;
  vec3 second;

  [[nodiscard]] Candidate swapped() const { return {-normal, second, first}; }
};

Candidate at_cap(const PlacedCylinder& cap, const PlacedCylinder& other) {
  const vec3 normal = cap.axis * std::copysign(1.0F, glm::dot(other.centre - cap.centre, cap.axis));
  const vec3 tip = other.support(-normal);
  const vec3 offset = cap.across(tip - cap.centre);
  return {normal, cap.cap_toward(normal) + offset * glm::min(cap.radius / glm::length(offset), 1.0F), tip};
}

// Seen along the side's axis, the rim is an ellipse and that axis is a point. Their gap along a normal has the slope of
// their offset across it, and its curvature is the gap plus the ellipse's radius of curvature.
Candidate rim_to_side(const PlacedCylinder& rim, const vec3& rim_centre, const PlacedCylinder& side) {
  const vec3 major = normalize_or(glm::cross(side.axis, rim.axis), perpendicular(side.axis));
  const vec3 minor = glm::cross(side.axis, major);
  const vec2 squares(square(rim.radius),
                     square(rim.radius * glm::dot(rim.axis, side.axis)) + 1e-12F * square(rim.radius));
  const vec2 point(glm::dot(side.centre - rim_centre, major), glm::dot(side.centre - rim_centre, minor));
  // The direction from the evolute's cusp is exact both for a circle and for a line.
  const float cusp = (squares.x - squares.y) / rim.radius;
  vec2 normal(point.x - glm::max(glm::min(point.x, cusp), -cusp), point.y);
  normal = length_squared(vec3(normal, 0)) > 0 ? glm::normalize(normal) : vec2(1, 0);
  for (int iteration = 0; iteration < kNewtonIterations; ++iteration) {
    const float inverse_extent = 1 / std::sqrt(glm::dot(squares, normal * normal));
    const vec2 offset = point - squares * normal * inverse_extent;
    const vec2 tangent(-normal.y, normal.x);
    const float curvature = glm::dot(offset, normal) + squares.x * squares.y * inverse_extent * square(inverse_extent);
    if (!(curvature > 0)) break;
    const float step = glm::clamp(glm::dot(offset, tangent) / curvature, -kLongestStep, kLongestStep);
    normal = glm::normalize(normal + tangent * step);
    if (std::abs(step) * rim.radius * inverse_extent < kConvergedAngle) break;
  }
  const vec3 direction = major * normal.x + minor * normal.y;
  const vec3 on_rim = rim_centre + rim.radius * normalize_or(rim.across(direction), vec3(0));
  return {direction, on_rim, side.at(side.nearest(on_rim)) - direction * side.radius};
}

// As the normal turns, each rim's support point runs along its tangent at the radius over the sine to its axis.
Candidate rim_to_rim(const PlacedCylinder& a, const PlacedCylinder& b, const vec3& centre_a, const vec3& centre_b,
                     vec3 normal) {
  for (int iteration = 0; iteration < kNewtonIterations; ++iteration) {
    const vec3 tangent_a = glm::cross(a.axis, normal);
    const vec3 tangent_b = glm::cross(b.axis, normal);
    const vec2 sines_squared(length_squared(tangent_a), length_squared(tangent_b));
    if (glm::min(sines_squared.x, sines_squared.y) < kAlongAxis) break;
    const vec2 inverse_sines = 1.0F / glm::sqrt(sines_squared);
    const vec2 rates = vec2(a.radius, b.radius) * inverse_sines;
    const vec3 offset = centre_b - centre_a - a.across(normal) * rates.x - b.across(normal) * rates.y;
    const vec3 u = tangent_a * inverse_sines.x;
    const vec3 v = glm::cross(normal, u);
    const vec2 other = vec2(glm::dot(tangent_b, u), glm::dot(tangent_b, v)) * inverse_sines.y;
    const float gap = glm::dot(offset, normal);
    const vec3 hessian =
        vec3(gap + rates.x, 0, gap) + rates.y * vec3(square(other.x), other.x * other.y, square(other.y));
    const float determinant = hessian.x * hessian.z - square(hessian.y);
    if (!(determinant > 0)) break;
    const vec2 slope(glm::dot(offset, u), glm::dot(offset, v));
    const vec2 step =
        vec2(hessian.z * slope.x - hessian.y * slope.y, hessian.x * slope.y - hessian.y * slope.x) / determinant;
    const float length = glm::length(step);
    normal = glm::normalize(normal + (u * step.x + v * step.y) * glm::min(kLongestStep / length, 1.0F));
    if (length * glm::max(inverse_sines.x, inverse_sines.y) < kConvergedAngle) break;
  }
  return {normal, a.support(normal), b.support(-normal)};
}

class CylinderPair {
 public:
  explicit CylinderPair(const ConvexPair& pair)
      : pair_(pair),
        a_{axis_segment(pair.a, pair.pose_a), pair.a.radius},
        b_{axis_segment(pair.b, pair.pose_b), pair.b.radius} {}

  Separation run() {
    if (settles(at_cap(a_, b_)) || settles(at_cap(b_, a_).swapped())) return best_;
    const Separation cap = best_;
    if (!settles_between_curves()) return best_;
    // A cap wins a tie, so that what lies on one gets its exact normal.
    if (best_.deepest && best_.distance < cap.distance + pair_.slack() && glm::dot(cap.normal, best_.normal) > 0.995F)
      return {cap.normal, cap.distance, best_.deepest};
    return best_;
  }

 private:
  bool settles_between_curves() {
    const vec2 t = nearest_between(a_, b_);
    const vec3 between = normalize_or(b_.at(t.y) - a_.at(t.x), best_.normal);
    if (settles({between, a_.at(t.x) + between * a_.radius, b_.at(t.y) - between * b_.radius})) return true;
    const vec3 end_a = a_.at(std::copysign(a_.half, t.x));
    const vec3 end_b = b_.at(std::copysign(b_.half, t.y));
    if (std::abs(t.x) > a_.half - a_.radius && settles(rim_to_side(a_, end_a, b_))) return true;
    if (std::abs(t.y) > b_.half - b_.radius && settles(rim_to_side(b_, end_b, a_).swapped())) return true;
    return settles(rim_to_rim(a_, b_, end_a, end_b, glm::normalize(best_.normal + 0.5F * between)));
  }

  /// Keeps the widest gap. Returns whether that is over the margin, or is known to be the widest of all.
  bool settles(const Candidate& candidate) {
    const vec3& normal = candidate.normal;
    const float gap = glm::dot(b_.centre - a_.centre, normal) - a_.extent(normal) - b_.extent(normal);
    const bool is_widest = gap > best_.distance - 0.1F * pair_.slack();
    const bool supports =
        is_widest && gap > -deepest_overlap() &&
        length_squared(candidate.second - candidate.first - gap * normal) < square(0.1F * pair_.slack()) &&
        contains(a_, candidate.first) && contains(b_, candidate.second);
    if (gap > best_.distance || supports) best_ = {normal, gap};
    if (gap >= pair_.margin) return true;
    if (supports) best_.deepest = {0.5F * (candidate.first + candidate.second), gap};
    return supports;
  }

  [[nodiscard]] float deepest_overlap() const {
    const bool parallel = std::abs(glm::dot(a_.axis, b_.axis)) > kParallelCosine;
    return (parallel ? kDeepestParallelOverlap : kDeepestOverlap) * pair_.scale();
  }

  [[nodiscard]] bool contains(const PlacedCylinder& cylinder, const vec3& point) const {
    return std::abs(glm::dot(point - cylinder.centre, cylinder.axis)) < cylinder.half + 0.1F * pair_.slack();
  }

  const ConvexPair& pair_;
  PlacedCylinder a_;
  PlacedCylinder b_;
  Separation best_{.distance = -kUnlimited};
};

}  // namespace

Separation separate_cylinders(const ConvexPair& pair) { return CylinderPair(pair).run(); }

}  // namespace mulli
