#include <mulli/internal/info_checks.hpp>

#include <mulli/internal/things.hpp>
#include "api/checks.hpp"
#include "core/limits.hpp"

namespace mulli::internal {
namespace {

void check_camera(const std::string& path, const CameraDef& camera) {
  constexpr double kFarthestView = 100 * kFarthest;
  check_vector((path + ".eye").c_str(), camera.eye, kFarthestView);
  check_vector((path + ".target").c_str(), camera.target, kFarthestView);
  if (camera.eye == camera.target) throw Error(path, "the eye and the target are the same point");
}

void check_gauge(const std::string& path, const GaugeDef& gauge) {
  if (gauge.points.size() != 2 && gauge.points.size() != 3)
    throw Error(path, "a ruler has two points, and a protractor three");
  for (const GaugePointDef& point : gauge.points) {
    check_position(path.c_str(), point.position);
    if (point.on && !is_one_of<BodyId, ParticleId, ClothId>(*point.on))
      throw Error(path, "a point can be on a body, a particle or a cloth");
  }
}

void check_overlays(OverlayDef overlays) {
  for (const Field& field : fields(overlays)) {
    if (const auto* size = std::get_if<float*>(&field.value))
      check_between(("overlays." + std::string(field.key)).c_str(), **size, kOverlaySizes.min, kOverlaySizes.max);
  }
}

}  // namespace

bool can_be_driven(JointType type) { return has_motor(type); }

bool can_be_driven(const LinkDef& link) { return link.type == LinkType::Cable && link.muscle_amplitude == 0; }

void check_info(const SceneInfo& info) {
  if (info.camera) check_camera("camera", *info.camera);
  for (std::size_t i = 0; i < info.views.size(); ++i)
    check_camera("views[" + std::to_string(i) + "]", info.views[i].camera);
  for (std::size_t i = 0; i < info.gauges.size(); ++i)
    check_gauge("gauges[" + std::to_string(i) + "].points", info.gauges[i]);
  check_between("time_scale", info.time_scale, kTimeScales.min, kTimeScales.max);
  check_between("daylight", info.daylight, 0, 1);
  check_overlays(info.overlays);
}

void check_control(const ControlDef& control) {
  const bool drives =
      control.motor_speed || control.motor_force || control.rest || control.target || control.steer || control.brake;
  const bool acts =
      control.tilt != glm::vec3(0) || control.thruster || control.emitter || control.character || control.link;
  if (!control.joint && (drives || !acts))
    throw Error(R"(a key needs a "joint", or only a "tilt", a "thruster", an "emitter", a "link" or a "character")");
  if (!control.link && control.winch_speed != 0) throw Error(R"(a key needs a "link" to run a winch)");
  check_between("winch_speed", control.winch_speed, -kFastest, kFastest);
  if (!control.character && (control.jump || control.walk != glm::vec3(0)))
    throw Error(R"(a key needs a "character" to walk or jump)");
  check_vector("walk", control.walk, kFastest);
  if (control.motor_force.value_or(0) < 0) throw Error("motor_force", "must not be negative");
  check_machine_fields(
      {.target = control.target, .steer = control.steer.value_or(0), .brake = control.brake.value_or(0)});
}

}  // namespace mulli::internal
