#include "tools/machines/vehicle.hpp"

#include "document/edit/connections.hpp"
#include "document/edit/transform.hpp"
#include "draw/list/palette.hpp"
#include "tools/machines/axles.hpp"
#include "tools/support/pick_point.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

namespace mulli::app {
namespace {

constexpr glm::vec3 kUp{0, 1, 0};
constexpr float kSagPerRadius = 0.15F;  ///< how far a spring is compressed at rest
constexpr float kLock = 0.5F;           ///< the steering angle of a wheel in the middle of the front axle, rad

float wheel_radius(const World& world, BodyId wheel) {
  const Shape shape = world.get(wheel).shape;
  const auto* cylinder = std::get_if<Cylinder>(&shape);
  return cylinder != nullptr ? cylinder->radius : static_cast<float>(bounds_of(shape).size().x / 2);
}

/// Returns the wheel joints of the machine that a body belongs to.
std::vector<JointId> wheels_of(const World& world, BodyId body) {
  const std::set<Thing> machine = jointed_component(world, {body});
  std::vector<JointId> wheels = world.all<JointId>();
  std::erase_if(
      wheels, [&](JointId id) { return world.get(id).type != JointType::Wheel || !machine.contains(world.get(id).a); });
  return wheels;
}

/// Returns where a wheel's joint is on its chassis, which neither the steering nor the suspension changes.
JointFrame seat_of(const World& world, JointId id) {
  const JointDef joint = world.get(id);
  return frame_in_world(world, joint.b, joint.frames.value_or(JointFrames{}).b);
}

glm::vec3 axle_of(const World& world, JointId id) { return seat_of(world, id).rotation * glm::vec3(1, 0, 0); }

/// Returns the joint of a wheel, and then the others that are in line with it on the same body.
std::vector<JointId> axle_with(const World& world, BodyId wheel) {
  const JointId own = mounting_of(world, wheel);
  if (!own || world.get(own).type == JointType::Slider) throw Error("Click on a wheel");
  const auto line = [&](JointId id) {
    return JointDef{.anchor = seat_of(world, id).position, .axis = axle_of(world, id)};
  };
  std::vector<JointId> axle{own};
  for (const JointId id : world.all<JointId>()) {
    const JointDef joint = world.get(id);
    if (id != own && joint.b == world.get(own).b && joint.type == world.get(own).type &&
        are_coaxial(line(own), line(id)))
      axle.push_back(id);
  }
  return axle;
}

glm::dvec3 middle_of(const World& world, const std::vector<JointId>& wheels) {
  glm::dvec3 sum(0);
  for (const JointId id : wheels) sum += seat_of(world, id).position;
  return sum / static_cast<double>(wheels.size());
}

/// Stiffens the springs that are far too soft for a quarter of the machine, such as new ones. Each is preloaded to
/// carry that weight where it is, with half of critical damping.
void suit_suspension(Document& document, BodyId body) {
  const World& world = document.world();
  const double share = machine_mass(world, body) / 4;
  SetFields edit;
  for (const JointId id : wheels_of(world, body)) {
    const float radius = wheel_radius(world, world.get(id).a);
    const float sag = rounded(kSagPerRadius * radius);
    const float stiffness = rounded(share * kStandardGravity / sag);
    if (world.get(id).stiffness > stiffness / 2) continue;
    edit.changes.insert(edit.changes.end(), {{id, "stiffness", stiffness},
                                             {id, "damping", rounded(std::sqrt(stiffness * share))},
                                             {id, "rest", -sag},
                                             {id, "limits", std::optional(Range{-2 * sag, 3 * sag})},
                                             {id, "friction", rounded(0.05 * share * kStandardGravity * radius)}});
  }
  document.edit(edit);
}

/// Raises a body until a new wheel stands on the ground instead of sinking into it, and returns the offset, m.
glm::dvec3 lift_for_wheel(Document& document, BodyId body, const glm::dvec3& hub, float radius) {
  const World& world = document.world();
  const std::optional<CastHit> ground = world.cast_ray({hub, -kUp, radius});
  if (!ground || !is_fixed(world, owner(ground->target)) || radius - ground->distance < 1e-3F) return glm::dvec3(0);
  const glm::dvec3 rise(0, radius - ground->distance, 0);
  document.edit(transformed(world, jointed_component(world, {body}), {.translation = rise}, ""));
  return rise;
}

/// Returns the height from a new hub to those that the body has already, if they are about level, m.
std::optional<glm::dvec3> rise_to_other_hubs(const World& world, BodyId body, const glm::dvec3& hub, float radius) {
  for (const JointId id : wheels_of(world, body)) {
    const double rise = seat_of(world, id).position.y - hub.y;
    if (wheel_radius(world, world.get(id).a) == radius && std::abs(rise) < radius) return glm::dvec3(0, rise, 0);
  }
  return std::nullopt;
}

/// Knows which wheels of one machine steer, and so which way is forward.
class Steering {
 public:
  Steering(const World& world, const std::vector<ControlDef>& controls, BodyId wheel)
      : world_(world), wheels_(wheels_of(world, wheel)) {
    for (const ControlDef& control : controls) {
      const bool is_own = std::ranges::count(wheels_, control.joint) > 0;
      if (control.steer && is_own && std::ranges::count(steered_, control.joint) == 0)
        steered_.push_back(control.joint);
    }
  }

  void add(const std::vector<JointId>& axle) {
    for (const JointId id : axle) {
      if (std::ranges::count(steered_, id) == 0) steered_.push_back(id);
    }
  }

  /// Returns the direction in which a wheel rolls forward. With no steering, that is the way that its joint turns.
  [[nodiscard]] glm::vec3 forward(JointId wheel) const {
    const bool is_sprung = world_.get(wheel).type == JointType::Wheel;
    const glm::vec3 rolling = glm::cross(axle_of(world_, wheel), is_sprung ? up(wheel) : kUp);
    if (steered_.empty()) return rolling;
    return rolling * sense(rolling, seat_of(world_, steered_.front()).position - middle_of(world_, wheels_));
  }

  /// Returns the controls that turn each wheel's axle toward one point beside the wheels that do not steer, as
  /// Ackermann's linkage does. If all of them steer, that point is beside their middle.
  [[nodiscard]] std::vector<ControlDef> controls() const {
    std::vector<JointId> fixed = wheels_;
    std::erase_if(fixed, [&](JointId id) { return std::ranges::count(steered_, id) > 0; });
    const glm::dvec3 pivot = middle_of(world_, fixed.empty() ? wheels_ : fixed);
    const glm::vec3 ahead = forward(steered_.front());
    const auto offset = [&](JointId id) { return glm::vec3(seat_of(world_, id).position - pivot); };
    const float turning_radius = glm::dot(offset(steered_.front()), ahead) / std::tan(kLock);
    std::vector<ControlDef> all;
    for (const JointId id : steered_) {
      const float to_left = glm::dot(offset(id), glm::cross(up(id), ahead));
      for (const auto& [key, side] : {std::pair(ControlKey::Left, 1.0F), {ControlKey::Right, -1.0F}}) {
        const float inward = std::max(turning_radius - side * to_left, turning_radius / 2);
        const float angle = turning_radius > 0.01F ? std::atan2(glm::dot(offset(id), ahead), inward) : kLock;
        all.push_back({.key = key,
                       .joint = id,
                       .steer = static_cast<float>(snapped(side * angle * sense(kingpin(id), kUp), 0.001))});
      }
    }
    return all;
  }

  [[nodiscard]] const std::vector<JointId>& wheels() const { return wheels_; }

 private:
  /// The kingpin, about which a wheel steers, may point down.
  [[nodiscard]] glm::vec3 kingpin(JointId wheel) const { return seat_of(world_, wheel).rotation * kUp; }
  [[nodiscard]] glm::vec3 up(JointId wheel) const { return kingpin(wheel) * sense(kingpin(wheel), kUp); }

  const World& world_;
  std::vector<JointId> wheels_;
  std::vector<JointId> steered_;
};

}  // namespace

std::set<Thing> fit_wheels(Document& document, BodyId body, const std::vector<glm::dvec3>& hubs, const glm::vec3& axis,
                           float radius) {
  const World& world = document.world();
  const bool rolls = !is_fixed(world, body) && std::abs(axis.y) < 0.5F;
  const std::optional<glm::dvec3> level = rolls ? rise_to_other_hubs(world, body, hubs.front(), radius) : glm::dvec3(0);
  const glm::dvec3 rise = level ? *level : lift_for_wheel(document, body, hubs.front(), radius);
  const float mass = is_fixed(world, body) ? 10 : rounded(machine_mass(world, body) / 16);
  const auto add = [&](const Definition& def) { return document.edit(Create{"", {def}}).front(); };
  std::set<Thing> joints;
  for (const glm::dvec3& hub : hubs) {
    const Thing wheel = add(BodyDef{.shape = Cylinder{radius, radius / 2},
                                    .position = hub + rise,
                                    .rotation = glm::quat(kUp, axis),
                                    .mass = mass,
                                    .friction = 1.2F,
                                    .color = palette::rgb(0x4D535E),
                                    .material = BodyMaterial::Rubber});
    joints.insert(add(JointDef{.type = rolls ? JointType::Wheel : JointType::Hinge,
                               .a = std::get<BodyId>(wheel),
                               .b = body,
                               .anchor = hub + rise,
                               .axis = axis}));
  }
  if (rolls) suit_suspension(document, body);
  return joints;
}

std::set<Thing> make_steer(Document& document, BodyId wheel) {
  const World& world = document.world();
  const std::vector<JointId> axle = axle_with(world, wheel);
  if (world.get(axle.front()).type != JointType::Wheel) throw Error("Only a wheel with suspension can steer");
  Steering steering(world, document.info().controls, wheel);
  const glm::vec3 old_forward = steering.forward(axle.front());
  steering.add(axle);
  if (sense(old_forward, steering.forward(axle.front())) < 0) {
    SetControls reversed{document.info().controls};
    for (ControlDef& control : reversed.controls) {
      if (control.motor_speed && std::ranges::count(steering.wheels(), control.joint) > 0) *control.motor_speed *= -1;
    }
    document.edit(reversed);
  }
  bind_keys(document, steering.controls());
  suit_suspension(document, wheel);
  return {axle.begin(), axle.end()};
}

std::set<Thing> make_drive(Document& document, BodyId wheel) {
  constexpr double kSpeed = 5;       // m/s
  constexpr double kTraction = 0.4;  // the push of one axle, over the machine's weight
  const World& world = document.world();
  const std::vector<JointId> axle = axle_with(world, wheel);
  const Steering steering(world, document.info().controls, wheel);
  const double push = kTraction * kStandardGravity * machine_mass(world, wheel) / static_cast<double>(axle.size());
  const bool planar = world.settings().planar;
  std::vector<ControlDef> controls;
  for (const JointId id : axle) {
    const float radius = wheel_radius(world, world.get(id).a);
    const float way = sense(glm::cross(axle_of(world, id), kUp), steering.forward(id));
    const float speed = way * rounded(kSpeed / radius);
    const float torque = rounded(push * radius);
    controls.push_back({planar ? ControlKey::Right : ControlKey::Up, id, speed, torque});
    controls.push_back({planar ? ControlKey::Left : ControlKey::Down, id, -speed, torque});
    if (world.get(id).type == JointType::Wheel)
      controls.push_back({.key = ControlKey::Enter, .joint = id, .brake = 2 * torque});
  }
  bind_keys(document, controls);
  suit_suspension(document, wheel);
  return {axle.begin(), axle.end()};
}

}  // namespace mulli::app
