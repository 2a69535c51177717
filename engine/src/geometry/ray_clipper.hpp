#pragma once

#include "geometry/aabb.hpp"

namespace mulli {

/// The interval of a ray origin + t·travel that lies inside every convex region that has clipped it.
class RayClipper {
 public:
  RayClipper(const dvec3& origin, const dvec3& travel) : origin_(origin), travel_(travel) {}

  /// Whether the ray enters the intersection of the regions from outside, with t from 0 to 1.
  [[nodiscard]] bool hits() const { return enter_ >= 0 && enter_ <= glm::min(leave_, 1.0); }
  [[nodiscard]] double enter() const { return enter_; }
  /// The outward normal where the ray enters.
  [[nodiscard]] const dvec3& normal() const { return normal_; }
  [[nodiscard]] const dvec3& origin() const { return origin_; }

  /// Keeps the half-space normal·x ≤ offset.
  void clip_to_plane(const dvec3& normal, double offset) {
    const double height = glm::dot(normal, origin_) - offset;
    const double rate = glm::dot(normal, travel_);
    if (rate < 0) {
      enter_later(-height / rate, normal);
    } else if (rate > 0 || height > 0) {
      leave_ = glm::min(leave_, rate > 0 ? -height / rate : -1);
    }
  }

  void clip_to_ball(const dvec3& centre, double radius) { clip_to_quadric(centre, radius, dvec3(1)); }

  /// The cylinder is about the y axis.
  void clip_to_cylinder(double radius, double half_length) {
    clip_to_quadric(dvec3(0), radius, {1, 0, 1});
    clip_to_plane({0, 1, 0}, half_length);
    clip_to_plane({0, -1, 0}, half_length);
  }

 private:
  /// Keeps |(x − centre)·mask| ≤ radius. The roots are found from the closest approach, which does not cancel as the
  /// quadratic formula does for a distant origin.
  void clip_to_quadric(const dvec3& centre, double radius, const dvec3& mask) {
    const dvec3 start = (origin_ - centre) * mask;
    const dvec3 step = travel_ * mask;
    const double speed_squared = glm::dot(step, step);
    const double middle = speed_squared > 0 ? -glm::dot(start, step) / speed_squared : 0;
    const dvec3 nearest = start + middle * step;
    const double half_chord_squared = radius * radius - glm::dot(nearest, nearest);
    if (half_chord_squared < 0) {
      leave_ = -1;
    } else if (speed_squared > 0) {
      const double half = std::sqrt(half_chord_squared / speed_squared);
      enter_later(middle - half, (nearest - half * step) / radius);
      leave_ = glm::min(leave_, middle + half);
    }
  }

  void enter_later(double enter, const dvec3& normal) {
    if (enter > enter_) enter_ = enter, normal_ = normal;
  }

  dvec3 origin_;
  dvec3 travel_;
  double enter_ = -kEndless;
  double leave_ = kEndless;
  dvec3 normal_{0};
};

}  // namespace mulli
