#include "tools/support/chase_camera.hpp"

#include "document/edit/connections.hpp"
#include "draw/list/camera.hpp"

#include <glm/gtc/quaternion.hpp>

#include <cmath>
#include <numbers>

namespace mulli::app {
namespace {

/// Returns the body that a control moves about. A joint to something fixed is no vehicle, and gives null.
BodyId vehicle_of(const World& world, const ControlDef& control) {
  if (world.contains(control.character)) return control.character;
  if (world.contains(control.thruster)) return world.get(control.thruster).body;
  const BodyId chassis = world.contains(control.joint) ? world.get(control.joint).b : BodyId{};
  return is_fixed(world, chassis) ? BodyId{} : chassis;
}

/// Returns the angle of a vehicle's axles about the vertical, rad. A body with no wheel joint, or on its side, has
/// none.
std::optional<double> heading_of(const World& world, BodyId body) {
  for (const JointId id : world.all<JointId>()) {
    const JointDef joint = world.get(id);
    if (joint.type != JointType::Wheel || joint.b != body) continue;
    const glm::vec3 axle =
        frame_in_world(world, body, joint.frames.value_or(JointFrames{}).b).rotation * glm::vec3(1, 0, 0);
    return std::abs(axle.y) < 0.8F ? std::optional<double>(std::atan2(axle.x, axle.z)) : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace

void ChaseCamera::chase(CameraDef& camera, const Document& document, double seconds) {
  constexpr double kDeadZone = 0.08;   // as a fraction of the camera's distance
  constexpr double kFollowRate = 2.5;  // 1/s
  const World& world = document.world();
  for (const ControlDef& control : document.info().controls) {
    if (!document.timeline().simulation().runtime().is_active(control) || !vehicle_of(world, control)) continue;
    chased_ = vehicle_of(world, control);
    break;
  }
  if (world.grabbed_point()) stop();
  if (!world.contains(chased_)) return;
  if (!before_chase_) before_chase_ = camera;
  const double share = -std::expm1(-kFollowRate * seconds);
  const glm::dvec3 way = world.position(chased_) - camera.target;
  const double beyond = glm::length(way) - kDeadZone * glm::distance(camera.eye, camera.target);
  if (beyond > 0) camera = moved(camera, glm::normalize(way) * beyond * share);
  turn(camera, world, chased_, share, 0);
}

void ChaseCamera::turn_with(CameraDef& camera, const World& world, BodyId body, float lag) {
  turn(camera, world, body, 1, lag);
}

void ChaseCamera::stop() { chased_ = turned_with_ = {}; }

void ChaseCamera::go_back(CameraDef& camera) {
  if (!before_chase_) return;
  camera = *std::exchange(before_chase_, std::nullopt);
  stop();
}

void ChaseCamera::turn(CameraDef& camera, const World& world, BodyId body, double share, float lag) {
  const std::optional<double> now = heading_of(world, body);
  const bool goes_on = std::exchange(turned_with_, now ? body : BodyId{}) == body;
  if (!now) return;
  const double heading = *now - lag * world.angular_velocity(body).y;
  if (!goes_on) heading_ = heading;
  const double angle = share * std::remainder(heading - heading_, 2 * std::numbers::pi);
  if (std::abs(angle) < 1e-6) return;
  heading_ += angle;
  camera.eye = camera.target + glm::angleAxis(angle, glm::dvec3(0, 1, 0)) * (camera.eye - camera.target);
}

}  // namespace mulli::app
