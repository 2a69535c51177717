#pragma once

#include "document/edit/bounds.hpp"

#include <mulli/scene.hpp>

#include <optional>

namespace mulli::app {

/// A camera over a picture of some size. Pixels count from the top left corner.
class View {
 public:
  View(const CameraDef& camera, const glm::vec2& size);

  [[nodiscard]] const glm::dvec3& eye() const { return eye_; }
  [[nodiscard]] const glm::vec2& size() const { return size_; }
  [[nodiscard]] glm::vec3 right() const { return axes_[0]; }
  [[nodiscard]] glm::vec3 up() const { return axes_[1]; }
  [[nodiscard]] glm::vec3 forward() const { return -axes_[2]; }
  [[nodiscard]] float distance() const { return distance_; }  ///< to the target, m

  /// From the eye, where single precision is enough, m.
  [[nodiscard]] glm::vec3 relative(const glm::dvec3& point) const { return point - eye_; }
  /// From relative() to clip space.
  [[nodiscard]] glm::mat4 matrix() const;

  /// Along the line of sight, m.
  [[nodiscard]] float depth(const glm::dvec3& point) const;
  /// The width of a pixel at a depth, m.
  [[nodiscard]] float pixel_size(float depth) const { return depth * 2 * tangent_ / size_.y; }
  [[nodiscard]] glm::dvec3 unproject(const glm::vec2& pixel, float depth) const;
  /// Nothing for a point behind the eye.
  [[nodiscard]] std::optional<glm::vec2> project(const glm::dvec3& point) const;
  [[nodiscard]] Ray ray(const glm::vec2& pixel) const;

  /// Between the lines on a floor: a power of ten that suits the distance, m.
  [[nodiscard]] float grid_spacing() const;

 private:
  glm::dvec3 eye_;
  glm::vec2 size_;
  float distance_;
  float tangent_;  ///< of half the vertical field of view
  glm::mat3 axes_{1};
};

/// Turns the eye about the target, by pixels of pointer movement.
CameraDef orbited(const CameraDef& camera, const glm::vec2& pixels);
/// Slides both, so that what lies at the target follows the pointer.
CameraDef panned(const CameraDef& camera, const View& view, const glm::vec2& pixels);
CameraDef zoomed(const CameraDef& camera, float wheel_clicks);
/// Looks the same way at something else.
CameraDef framed(const CameraDef& camera, const Bounds& bounds);
/// The scene's own camera, or else one that frames it.
CameraDef first_camera(const Scene& scene);

}  // namespace mulli::app
