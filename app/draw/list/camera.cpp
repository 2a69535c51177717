#include "draw/list/camera.hpp"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <cmath>

namespace mulli::app {
namespace {

constexpr float kTangent = 0.364F;       ///< gives a vertical field of view of 40°
constexpr float kMinAspect = 1.25F;      ///< a narrower viewport keeps this horizontal field of view
constexpr double kTurnPerPixel = 0.006;  ///< rad
constexpr double kMaxPitch = 1.55;       ///< rad
constexpr double kNearest = 0.02;        ///< m
constexpr double kFarthest = 1e5;        ///< m

}  // namespace

View::View(const CameraDef& camera, const glm::vec2& size)
    : eye_(camera.eye),
      size_(glm::max(size, 1.0F)),
      distance_(static_cast<float>(glm::distance(camera.eye, camera.target))),
      tangent_(kTangent * std::max(1.0F, kMinAspect * size_.y / size_.x)) {
  const glm::vec3 back(glm::normalize(camera.eye - camera.target));
  const glm::vec3 side(back.z, 0, -back.x);
  const glm::vec3 right = glm::length(side) > 1e-6F ? glm::normalize(side) : glm::vec3(1, 0, 0);
  axes_ = {right, glm::cross(back, right), back};
}

glm::mat4 View::matrix() const {
  const float near = distance_ / 100;
  const glm::vec2 half = near * tangent_ * size_ / size_.y;
  return glm::frustum(-half.x, half.x, -half.y, half.y, near, distance_ * 1000) * glm::mat4(glm::transpose(axes_));
}

float View::depth(const glm::dvec3& point) const { return glm::dot(relative(point), forward()); }

glm::dvec3 View::unproject(const glm::vec2& pixel, float depth) const {
  const glm::vec2 across = (pixel - size_ / 2.0F) * pixel_size(depth);
  return eye_ + glm::dvec3(axes_ * glm::vec3(across.x, -across.y, -depth));
}

std::optional<glm::vec2> View::project(const glm::dvec3& point) const {
  const glm::vec3 seen = relative(point) * axes_;
  if (seen.z >= 0) return std::nullopt;
  return size_ / 2.0F + glm::vec2(seen.x, -seen.y) / pixel_size(-seen.z);
}

Ray View::ray(const glm::vec2& pixel) const {
  return {eye_, glm::normalize(relative(unproject(pixel, 1))), std::max(10000.0F, 10 * distance_)};
}

float View::grid_spacing() const { return std::pow(10.0F, std::floor(std::log10(distance_ / 4.0F))); }

CameraDef orbited(const CameraDef& camera, const glm::vec2& pixels) {
  const glm::dvec3 arm = camera.eye - camera.target;
  const double yaw = std::atan2(arm.x, arm.z) - kTurnPerPixel * pixels.x;
  const double pitch =
      std::clamp(std::atan2(arm.y, std::hypot(arm.x, arm.z)) + kTurnPerPixel * pixels.y, -kMaxPitch, kMaxPitch);
  const glm::dvec3 back(std::cos(pitch) * std::sin(yaw), std::sin(pitch), std::cos(pitch) * std::cos(yaw));
  return {camera.target + back * glm::length(arm), camera.target};
}

CameraDef panned(const CameraDef& camera, const View& view, const glm::vec2& pixels) {
  const glm::dvec3 shift((view.up() * pixels.y - view.right() * pixels.x) * view.pixel_size(view.distance()));
  return {camera.eye + shift, camera.target + shift};
}

CameraDef zoomed(const CameraDef& camera, float wheel_clicks) {
  const glm::dvec3 arm = camera.eye - camera.target;
  const double distance = std::clamp(glm::length(arm) * std::pow(0.88, wheel_clicks), kNearest, kFarthest);
  return {camera.target + glm::normalize(arm) * distance, camera.target};
}

CameraDef framed(const CameraDef& camera, const Bounds& bounds) {
  if (bounds.empty() || !std::isfinite(glm::length(bounds.size()))) return camera;
  const double radius = glm::length(bounds.size()) / 2;
  const double distance = radius > 0 ? std::clamp(1.1 * radius / kTangent, 10 * kNearest, kFarthest) : 2;
  return {bounds.centre() + glm::normalize(camera.eye - camera.target) * distance, bounds.centre()};
}

CameraDef first_camera(const Scene& scene) {
  if (scene.info.camera) return *scene.info.camera;
  const CameraDef oblique{{3, 3, 8}, {0, 0, 0}};
  Bounds bounds = bounds_of(scene.world, all_except_floors(scene.world));
  if (bounds.empty()) return oblique;
  // Things will fall, so the view includes the floor below them.
  const Bounds below = bounds_of(scene.world, floors(scene.world));
  if (!below.empty()) bounds.min.y = std::min(bounds.min.y, below.max.y);
  return framed(oblique, bounds);
}

}  // namespace mulli::app
