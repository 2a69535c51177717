#pragma once

#include "document/edit/bounds.hpp"

#include <mulli/scene.hpp>

#include <optional>

namespace mulli::app {

/// A camera with a viewport size. Pixels are counted from the top left corner. An orthographic view moves its eye far
/// back, so that it cuts nothing off, and keeps the scale that the perspective view has at the target.
class View {
 public:
  View(const CameraDef& camera, const glm::vec2& size);

  [[nodiscard]] const glm::dvec3& eye() const { return eye_; }
  [[nodiscard]] const glm::vec2& size() const { return size_; }
  [[nodiscard]] glm::vec3 right() const { return axes_[0]; }
  [[nodiscard]] glm::vec3 up() const { return axes_[1]; }
  [[nodiscard]] glm::vec3 forward() const { return -axes_[2]; }
  [[nodiscard]] float distance() const { return distance_; }  ///< from the camera to its target, m
  /// Returns how far the eye is behind the camera, m. It is 0 unless the view is orthographic.
  [[nodiscard]] float setback() const { return setback_; }
  [[nodiscard]] float target_depth() const { return distance_ + setback_; }  ///< m
  /// Returns the depths of the near and the far clipping plane, m.
  [[nodiscard]] glm::vec2 depth_range() const;
  [[nodiscard]] View moved_by(const glm::dvec3& shift) const;

  /// Returns a point relative to the eye, m. Single precision is enough in this space, however large the world is.
  [[nodiscard]] glm::vec3 relative(const glm::dvec3& point) const { return point - eye_; }
  /// Returns the view-projection matrix, from eye-relative space to clip space.
  [[nodiscard]] glm::mat4 matrix() const;

  /// Returns a point's distance along the view direction, m.
  [[nodiscard]] float depth(const glm::dvec3& point) const;
  /// Returns the width of one pixel at a given depth, m.
  [[nodiscard]] float pixel_size(float depth) const {
    return (setback_ > 0 ? distance_ : depth) * 2 * tangent_ / size_.y;
  }
  [[nodiscard]] glm::dvec3 unproject(const glm::vec2& pixel, float depth) const;
  /// Returns a point's position on screen, or nothing if it is behind the eye.
  [[nodiscard]] std::optional<glm::vec2> project(const glm::dvec3& point) const;
  [[nodiscard]] Ray ray(const glm::vec2& pixel) const;

  /// Returns the spacing of the floor grid, m: a power of ten that suits the camera's distance.
  [[nodiscard]] float grid_spacing() const;

 private:
  glm::dvec3 eye_;
  glm::vec2 size_;
  float distance_;
  float setback_;
  float tangent_;  ///< the tangent of half the vertical field of view
  glm::mat3 axes_{1};
};

CameraDef moved(const CameraDef& camera, const glm::dvec3& shift);
/// Puts the eye in a direction from the target, at the same distance.
CameraDef seen_from(const CameraDef& camera, const glm::dvec3& direction);
/// Orbits the eye about the target by a pointer movement.
CameraDef orbited(const CameraDef& camera, const glm::vec2& pixels);
/// Moves the eye and the target together, so that the point at the target follows the pointer.
CameraDef panned(const CameraDef& camera, const View& view, const glm::vec2& pixels);
CameraDef zoomed(const CameraDef& camera, float wheel_clicks);
/// Fits the bounds into the view, keeping the view direction.
CameraDef framed(const CameraDef& camera, const Bounds& bounds);
/// Draws back and turns toward the bounds until a viewport of this size shows all of them. It is the same camera if
/// they are in view already.
CameraDef showing(CameraDef camera, const glm::vec2& size, const Bounds& bounds);
/// Returns the scene's own camera, or else one that frames the scene.
CameraDef first_camera(const Scene& scene);

}  // namespace mulli::app
