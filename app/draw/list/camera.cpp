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
constexpr float kSetback = 20;           ///< of an orthographic view's eye, over the camera's distance

bool shows(const View& view, const Bounds& bounds) {
  for (int corner = 0; corner < 8; ++corner) {
    const glm::dvec3 share(corner & 1, corner >> 1 & 1, corner >> 2);
    const std::optional<glm::vec2> pixel = view.project(bounds.min + share * bounds.size());
    if (!pixel || glm::clamp(*pixel, glm::vec2(0), view.size()) != *pixel) return false;
  }
  return true;
}

}  // namespace

View::View(const CameraDef& camera, const glm::vec2& size)
    : eye_(camera.eye),
      size_(glm::max(size, 1.0F)),
      distance_(static_cast<float>(glm::distance(camera.eye, camera.target))),
      setback_(camera.orthographic ? kSetback * distance_ : 0),
      tangent_(kTangent * std::max(1.0F, kMinAspect * size_.y / size_.x)) {
  const glm::vec3 back(glm::normalize(camera.eye - camera.target));
  const glm::vec3 side(back.z, 0, -back.x);
  const glm::vec3 right = glm::length(side) > 1e-6F ? glm::normalize(side) : glm::vec3(1, 0, 0);
  axes_ = {right, glm::cross(back, right), back};
  eye_ += glm::dvec3(back) * double{setback_};
}

glm::vec2 View::depth_range() const {
  return setback_ > 0 ? glm::vec2(0, 3 * setback_) : glm::vec2(distance_ / 100, distance_ * 1000);
}

View View::moved_by(const glm::dvec3& shift) const {
  View view = *this;
  view.eye_ += shift;
  return view;
}

glm::mat4 View::matrix() const {
  const glm::vec2 depths = depth_range();
  const glm::vec2 half = pixel_size(depths.x) * size_ / 2.0F;
  const glm::mat4 projection = setback_ > 0 ? glm::ortho(-half.x, half.x, -half.y, half.y, depths.x, depths.y)
                                            : glm::frustum(-half.x, half.x, -half.y, half.y, depths.x, depths.y);
  return projection * glm::mat4(glm::transpose(axes_));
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
  const float length = std::max(10000.0F, 10 * target_depth());
  if (setback_ > 0) return {unproject(pixel, 0), forward(), length};
  return {eye_, glm::normalize(relative(unproject(pixel, 1))), length};
}

float View::grid_spacing() const { return std::pow(10.0F, std::floor(std::log10(distance_ / 4.0F))); }

CameraDef moved(const CameraDef& camera, const glm::dvec3& shift) {
  return {camera.eye + shift, camera.target + shift, camera.orthographic};
}

CameraDef seen_from(const CameraDef& camera, const glm::dvec3& direction) {
  return {camera.target + direction * glm::distance(camera.eye, camera.target), camera.target, camera.orthographic};
}

CameraDef orbited(const CameraDef& camera, const glm::vec2& pixels) {
  const glm::dvec3 arm = camera.eye - camera.target;
  const double yaw = std::atan2(arm.x, arm.z) - kTurnPerPixel * pixels.x;
  const double pitch =
      std::clamp(std::atan2(arm.y, std::hypot(arm.x, arm.z)) + kTurnPerPixel * pixels.y, -kMaxPitch, kMaxPitch);
  const glm::dvec3 back(std::cos(pitch) * std::sin(yaw), std::sin(pitch), std::cos(pitch) * std::cos(yaw));
  return seen_from(camera, back);
}

CameraDef panned(const CameraDef& camera, const View& view, const glm::vec2& pixels) {
  const glm::dvec3 shift((view.up() * pixels.y - view.right() * pixels.x) * view.pixel_size(view.distance()));
  return moved(camera, shift);
}

CameraDef zoomed(const CameraDef& camera, float wheel_clicks) {
  const glm::dvec3 arm = camera.eye - camera.target;
  const double distance = std::clamp(glm::length(arm) * std::pow(0.88, wheel_clicks), kNearest, kFarthest);
  return {camera.target + glm::normalize(arm) * distance, camera.target, camera.orthographic};
}

CameraDef framed(const CameraDef& camera, const Bounds& bounds) {
  if (bounds.empty() || !std::isfinite(glm::length(bounds.size()))) return camera;
  const double radius = glm::length(bounds.size()) / 2;
  const double distance = radius > 0 ? std::clamp(1.1 * radius / kTangent, 10 * kNearest, kFarthest) : 2;
  return {bounds.centre() + glm::normalize(camera.eye - camera.target) * distance, bounds.centre(),
          camera.orthographic};
}

CameraDef showing(CameraDef camera, const glm::vec2& size, const Bounds& bounds) {
  constexpr int kMaxTries = 200;
  if (bounds.empty() || shows({camera, size}, bounds)) return camera;
  const Bounds padded{bounds.min - 0.1 * bounds.size(), bounds.max + 0.1 * bounds.size()};
  for (int tries = 0; tries < kMaxTries && !shows({camera, size}, padded); ++tries)
    camera = zoomed(moved(camera, 0.05 * (bounds.centre() - camera.target)), -0.4F);
  return camera;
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
