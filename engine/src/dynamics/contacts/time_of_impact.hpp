#pragma once

#include "dynamics/contacts/contact.hpp"

namespace mulli {

/// Follows two convex shapes through a step at constant velocities, in a frame that moves with b's centre of mass.
///
/// This is the continuous collision test. The manifold is found where the shapes meet, not where they start, so its
/// normal and lever arms are those of the impact, and a near miss gives no contact.
class TimeOfImpact {
 public:
  TimeOfImpact(const ContactShape& a, const ContactShape& b, const ContactSettings& settings, AxisCache& axis);

  /// Conservative advancement: moves to the first touch, or as far as the shapes keep closing within the step.
  void advance();

  /// Whether the shapes only clip an edge by less than the slop, as at the seam between two floor tiles.
  [[nodiscard]] bool is_ghost_collision() const;

  /// How fast the gap at a point shrinks, m/s.
  [[nodiscard]] float closing_speed(const vec3& point, const vec3& normal) const;

  [[nodiscard]] const Manifold& manifold() const { return manifold_; }
  [[nodiscard]] const Pose& body_a() const { return body_a_; }
  [[nodiscard]] const Pose& body_b() const { return body_b_; }
  [[nodiscard]] float time() const { return time_; }      ///< from the start of the step, s
  [[nodiscard]] float size() const { return size_; }      ///< the smaller inner radius, m
  [[nodiscard]] float slop() const { return slop_; }      ///< a gap or overlap too small to matter, m
  [[nodiscard]] float margin() const { return margin_; }  ///< m

 private:
  [[nodiscard]] Manifold test(const vec3& shift_of_a, float margin, AxisCache& axis) const;
  void move_to(float time);
  void pass_seam();
  /// Returns the shape that is a triangle of a mesh, or null.
  [[nodiscard]] const ContactShape* triangle() const;

  const ContactShape& a_;
  const ContactShape& b_;
  const ContactSettings& settings_;
  AxisCache& axis_;
  vec3 start_;     ///< of a, m
  vec3 velocity_;  ///< of a, m/s
  float spin_;     ///< an upper bound on the speed at which rotation closes a gap, m/s
  float size_;
  float slop_;
  float margin_;
  float time_ = 0;
  Pose body_a_;
  Pose body_b_;
  Manifold manifold_;
};

}  // namespace mulli
