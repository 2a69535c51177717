#include "dynamics/contacts/time_of_impact.hpp"

#include "geometry/triangle.hpp"

#include <algorithm>

namespace mulli {
namespace {

constexpr int kMaxAdvances = 24;

/// The further margin of two shapes whose bodies may be hooked, over the smaller inner radius.
constexpr float kHookMargin = 2;

float thickness(const Convex& convex) { return convex.type == ConvexType::Triangle ? kHuge : convex.inner_radius; }

/// Most parts are a whole body, and need no product of poses.
Pose pose_of(const Part& part, const Pose& body) {
  return part.pose.position == vec3(0) && part.pose.rotation == kNoRotation ? body : body * part.pose;
}

}  // namespace

TimeOfImpact::TimeOfImpact(const ContactShape& a, const ContactShape& b, const ContactSettings& settings,
                           AxisCache& axis)
    : a_(a),
      b_(b),
      settings_(settings),
      axis_(axis),
      start_(a.body.position - b.body.position),
      velocity_(a.body.velocity - b.body.velocity),
      spin_(glm::length(a.body.angular_velocity) * std::min(a.lever, glm::length(start_) + b.body.outer_radius) +
            glm::length(b.body.angular_velocity) * b.lever),
      size_(std::min(thickness(a.part.convex), thickness(b.part.convex))),
      // The slop is a quarter of a step's fall, which is what gravity alone can press in, kept in scale with the
      // shapes.
      slop_(std::clamp(0.25F * settings.fall, 0.01F * size_, 0.2F * size_)),
      margin_(contact_margin(size_, settings)) {
  move_to(0);
  // The links of a slack chain move alike until one is jerked, and then have to be in one island already.
  if (!are_hooked(a.body, b.body, manifold_.normal) || manifold_.distance <= 0) return;
  margin_ += kHookMargin * size_;
  move_to(0);
}

Manifold TimeOfImpact::test(const vec3& shift_of_a, float margin, AxisCache& axis) const {
  Pose a = pose_of(a_.part, body_a_);
  a.position += shift_of_a;
  const auto find = settings_.mode == ContactMode::Coherent ? collide_once : collide;
  return find(a_.part.convex, a, b_.part.convex, pose_of(b_.part, body_b_), margin, axis);
}

void TimeOfImpact::move_to(float time) {
  const auto turned = [time](const Body& body) {
    return time > 0 ? rotation_by(body.angular_velocity * time) * body.rotation : body.rotation;
  };
  time_ = time;
  body_a_ = {start_ + velocity_ * time, turned(a_.body)};
  body_b_ = {vec3(0), turned(b_.body)};
  manifold_ = test(vec3(0), margin_ + (glm::length(velocity_) + spin_) * std::max(settings_.dt - time, 0.0F), axis_);
}

float TimeOfImpact::closing_speed(const vec3& point, const vec3& normal) const {
  return glm::dot(velocity_ + glm::cross(a_.body.angular_velocity, point - body_a_.position) -
                      glm::cross(b_.body.angular_velocity, point),
                  normal);
}

// Under translation the distance is convex in time, so Newton's method from the left never steps past the touch.
// Rotation is bounded instead, so that no advance can carry a shape more than a quarter through the other. Within a
// tenth of the slop the shapes count as touching.
void TimeOfImpact::advance() {
  for (int advances = 0; advances < kMaxAdvances && manifold_.distance > 0.1F * slop_; ++advances) {
    const float left = settings_.dt - time_;
    const float straight = glm::dot(velocity_, manifold_.normal);
    if ((straight + spin_) * left < manifold_.distance) return;
    float wait = (manifold_.distance + 0.5F * size_) / (straight + spin_);
    if (manifold_.count == 0 && straight > 0) wait = std::min(wait, manifold_.distance / straight);
    for (int i = 0; i < manifold_.count; ++i) {
      const ManifoldPoint& point = manifold_.points[i];
      const float closing = closing_speed(point.position, manifold_.normal);
      if (closing > 0) wait = std::min(wait, std::max(point.separation, manifold_.distance) / closing);
    }
    if (wait >= left) return;
    move_to(time_ + wait);
  }
  pass_seam();
}

// A shape that slides along a mesh first touches the next triangle at its edge, where the mesh gives no contact. A ball
// comes within a tenth of the slop at most a fifth of its radius before that edge, so a little further on it has the
// contact with the face.
void TimeOfImpact::pass_seam() {
  const float speed = glm::length(velocity_);
  if (manifold_.count > 0 || manifold_.distance < -slop_ || triangle() == nullptr) return;
  if (speed * settings_.dt > 0.1F * size_) move_to(time_ + 0.25F * size_ / speed);
}

const ContactShape* TimeOfImpact::triangle() const {
  return a_.part.convex.type == ConvexType::Triangle   ? &a_
         : b_.part.convex.type == ConvexType::Triangle ? &b_
                                                       : nullptr;
}

// A true contact gets deeper when a is moved on, and a ghost collision with an edge does not. Shapes with flat faces
// are tested by moving a along the normal. A rounded one is tested only against a static or kinematic body that it
// approaches at under 30°, by moving a along its path and seeing whether the normal turns out of the way. A contact
// with the face of a triangle is always true, because the mesh has already ruled on its edges.
bool TimeOfImpact::is_ghost_collision() const {
  if (manifold_.count == 0 || std::abs(manifold_.distance) > slop_) return false;
  if (const ContactShape* mesh = triangle()) {
    const vec3 face = mesh->body.rotation * mesh->part.convex.triangle->normal;
    if (length_squared(glm::cross(face, manifold_.normal)) < 1e-8F) return false;
  }
  const bool one_is_immovable = !a_.body.dynamic() || !b_.body.dynamic();
  const bool flat = !kind_of(a_.part.convex).rounded && !kind_of(b_.part.convex).rounded;
  const float depth = manifold_.distance + 2 * slop_;
  AxisCache axis;
  if (flat) return test(manifold_.normal * depth, margin_, axis).distance > -slop_;
  const float closing = glm::dot(velocity_, manifold_.normal);
  const float speed = glm::length(velocity_);
  if (!one_is_immovable || closing <= 1e-3F * speed || closing > 0.5F * speed) return false;
  const Manifold ahead = test(velocity_ * std::min(depth / closing, size_ / speed), size_, axis);
  return ahead.distance > -slop_ && glm::dot(velocity_, ahead.normal) < 0.25F * closing;
}

}  // namespace mulli
