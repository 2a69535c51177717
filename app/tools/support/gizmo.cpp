#include "tools/support/gizmo.hpp"

#include "document/edit/connections.hpp"
#include "tools/support/pick_point.hpp"
#include "tools/support/picking.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

namespace mulli::app {
namespace {

constexpr float kReach = 72;       ///< pixels
constexpr float kHandleReach = 9;  ///< pixels
constexpr double kTurnStep = 15;   ///< degrees

glm::vec3 unit(int axis) { return glm::mat3(1)[axis]; }

/// Returns the anchor of a body's only hinge or ball joint, so that the gizmo rotates a lever about its pivot.
std::optional<glm::dvec3> only_pivot(const World& world, BodyId body) {
  std::vector<glm::dvec3> pivots;
  for (const JointId id : world.all<JointId>()) {
    const JointDef joint = world.get(id);
    if (joint.a == body && (joint.type == JointType::Hinge || joint.type == JointType::Ball))
      pivots.push_back(joint.anchor);
  }
  return pivots.size() == 1 ? std::optional(pivots.front()) : std::nullopt;
}

}  // namespace

Gizmo::Gizmo(const World& world, const std::set<Thing>& things, const View& view, Mode mode)
    : view_(view), mode_(mode) {
  const Thing* single = things.size() == 1 ? &*things.begin() : nullptr;
  if (things.empty() || (single != nullptr && is_one_of<LinkId, GearId, HairId>(*single))) return;
  const Bounds bounds = bounds_of(world, std::vector(things.begin(), things.end()));
  centre_ = bounds.centre();
  size_ = bounds.size();
  if (const BodyId* body = std::get_if<BodyId>(single); body != nullptr && mode != Mode::Move) {
    const BodyDef def = world.get(*body);
    shape_ = def.shape;
    if (mode == Mode::Size) axes_ = def.rotation;
    size_ = bounds_of(def.shape).size();
    centre_ = joint_point(world, *body, {bounds_of(def.shape).centre()});
    if (mode == Mode::Turn) centre_ = only_pivot(world, *body).value_or(centre_);
  }
  if (view.depth(centre_) <= 0) return;
  reach_ = kReach * view.pixel_size(view.depth(centre_));
  if (mode == Mode::Size) {
    if (single == nullptr || !is_one_of<JointId, ThrusterId>(*single))
      add_size_handles(single != nullptr && is_one_of<BodyId, ClothId, MatterId>(*single));
    return;
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (world.settings().planar && (axis == 2) != (mode == Mode::Turn)) continue;
    const glm::dvec3 tip = glm::dvec3(unit(axis)) * reach_;
    handles_.push_back({axis, unit(axis),
                        mode == Mode::Move ? std::vector{centre_ + 0.15 * tip, centre_ + 1.1 * tip}
                                           : circle(centre_, unit(axis), reach_)});
  }
}

void Gizmo::add_size_handles(bool by_axis) {
  for (int face = 0; by_axis && face < 6; ++face) {
    const int axis = face / 2;
    const glm::vec3 out = axes_ * unit(axis) * (face % 2 == 0 ? 1.0F : -1.0F);
    const double offset = std::max(size_[axis] / 2, reach_ / 4);
    if (size_[axis] > 1e-3) handles_.push_back({axis, out, {centre_ + glm::dvec3(out) * offset}});
  }
  // The uniform scale handle is at the corner that is farthest up and to the right on screen.
  const glm::vec3 corner = glm::sign(glm::conjugate(axes_) * (view_.right() + view_.up()));
  const glm::vec3 arm = axes_ * (corner * glm::vec3(glm::max(size_ / 2.0, reach_ / 3)));
  handles_.push_back({-1, glm::normalize(arm), {centre_ + glm::dvec3(arm)}});
}

std::optional<std::size_t> Gizmo::handle_at(const glm::vec2& pixel) const {
  std::optional<std::size_t> nearest;
  float least = kHandleReach;
  for (std::size_t index = 0; index < handles_.size(); ++index) {
    const std::vector<glm::dvec3>& line = handles_[index].line;
    for (std::size_t i = 0; i < line.size(); ++i) {
      const auto from = view_.project(line[i]);
      const auto to = view_.project(line[std::min(i + 1, line.size() - 1)]);
      const float pixels = from && to ? distance_to_segment(pixel, *from, *to) : least;
      if (pixels < least) std::tie(nearest, least) = std::pair(index, pixels);
    }
  }
  return nearest;
}

double Gizmo::travel(const glm::dvec3& through, const glm::vec3& along, const glm::vec2& from,
                     const glm::vec2& to) const {
  // The pointer is projected onto the plane that contains the line and faces the eye most directly.
  const glm::vec3 sight = view_.relative(through);
  const glm::vec3 facing = sight - along * glm::dot(sight, along);
  if (glm::length(facing) < 1e-3F * glm::length(sight)) return 0;
  const auto start = on_plane(view_, from, through, glm::normalize(facing));
  const auto end = on_plane(view_, to, through, glm::normalize(facing));
  return start && end ? glm::dot(*end - *start, glm::dvec3(along)) : 0;
}

Gizmo::Drag Gizmo::drag(std::size_t index, const glm::vec2& from, const glm::vec2& to, bool snap) const {
  const Handle& handle = handles_.at(index);
  if (mode_ == Mode::Turn) return turn(handle, from, to, snap);
  if (mode_ == Mode::Size) return size(handle, from, to, snap);
  double way = travel(centre_, handle.direction, from, to);
  if (snap) way = snapped(way, snap_step(view_));
  return {{.translation = glm::dvec3(handle.direction) * way}, with_unit(way, " m")};
}

/// Computes a rotation drag. A ring that is seen nearly edge-on is dragged along its tangent instead of around its
/// centre.
Gizmo::Drag Gizmo::turn(const Handle& handle, const glm::vec2& from, const glm::vec2& to, bool snap) const {
  const glm::vec3 sight = glm::normalize(view_.relative(centre_));
  const auto start = on_plane(view_, from, centre_, handle.direction);
  const auto end = on_plane(view_, to, centre_, handle.direction);
  double angle = 0;
  if (std::abs(glm::dot(sight, handle.direction)) < 0.4F) {
    angle = travel(centre_, glm::normalize(glm::cross(sight, handle.direction)), from, to) / reach_;
  } else if (start && end) {
    const glm::dvec3 a = *start - centre_;
    const glm::dvec3 b = *end - centre_;
    angle = std::atan2(glm::dot(glm::cross(a, b), glm::dvec3(handle.direction)), glm::dot(a, b));
  }
  const double degrees = snapped(glm::degrees(angle), snap ? kTurnStep : 0.1);
  const glm::quat turn =
      degrees == 0 ? kNoRotation : glm::angleAxis(static_cast<float>(glm::radians(degrees)), handle.direction);
  return {{.pivot = centre_, .rotation = turn}, with_unit(degrees, "°")};
}

/// Computes a scale drag. A face handle moves that face and keeps the opposite one fixed. The corner handle scales
/// uniformly about the bottom centre.
Gizmo::Drag Gizmo::size(const Handle& handle, const glm::vec2& from, const glm::vec2& to, bool snap) const {
  const double way = travel(handle.line.front(), handle.direction, from, to);
  const double step = snap_step(view_) / 2;
  const bool whole = handle.axis < 0;
  const double old = whole ? std::max({size_.x, size_.y, size_.z, step}) : size_[handle.axis];
  const double wanted = whole ? old * (1 + way / glm::distance(handle.line.front(), centre_)) : old + way;
  const double length = snap ? std::max(snapped(wanted, step), step) : std::max(wanted, step / 5);
  const auto factor = static_cast<float>(length / old);
  Transform transform{.scale = glm::vec3(factor), .axes = axes_};
  const glm::dvec3 up = glm::abs(glm::dvec3(glm::conjugate(axes_) * glm::vec3(0, 1, 0)));
  transform.pivot =
      centre_ - (whole ? glm::dvec3(0, glm::dot(up, size_), 0) : glm::dvec3(handle.direction) * old) / 2.0;
  if (!whole) transform.scale = allowed_scale(shape_.value_or(Box{}), handle.axis, factor);
  return {transform, with_unit(length, " m")};
}

void Gizmo::draw(std::optional<std::size_t> hot, bool alone, Annotations& annotations) const {
  for (std::size_t index = 0; index < handles_.size(); ++index) {
    const Handle& handle = handles_[index];
    if (alone && hot != index) continue;
    const Color color = hot == index      ? kHighlightColor
                        : handle.axis < 0 ? palette::kPointer
                                          : kAxisColors.at(handle.axis);
    if (mode_ == Mode::Move) annotations.arrow(handle.line.front(), handle.line.back(), color, 3);
    if (mode_ == Mode::Turn) annotations.line(handle.line, color, 3);
    if (mode_ == Mode::Size) annotations.dot(handle.line.front(), color, 7.5F, 4);
  }
  if (!handles_.empty() && mode_ != Mode::Size) annotations.dot(centre_, palette::kPointer, 3);
}

}  // namespace mulli::app
