#include <mulli/internal/info_checks.hpp>

#include <mulli/fields.hpp>
#include "api/checks.hpp"
#include "core/limits.hpp"

namespace mulli::internal {
namespace {

void check_camera(const CameraDef& camera) {
  constexpr double kFarthestView = 100 * kFarthest;
  check_vector("camera.eye", camera.eye, kFarthestView);
  check_vector("camera.target", camera.target, kFarthestView);
  if (camera.eye == camera.target) throw Error("camera", "the eye and the target are the same point");
}

void check_overlays(OverlayDef overlays) {
  for (const Field& field : fields(overlays)) {
    if (const auto* size = std::get_if<float*>(&field.value))
      check_between(("overlays." + std::string(field.key)).c_str(), **size, kOverlaySizes.min, kOverlaySizes.max);
  }
}

}  // namespace

bool can_be_driven(JointType type) { return layout_of(type).driven(); }

void check_info(const SceneInfo& info) {
  if (info.camera) check_camera(*info.camera);
  check_between("daylight", info.daylight, 0, 1);
  check_overlays(info.overlays);
}

void check_control(const ControlDef& control) {
  const bool drives = control.motor_speed || control.motor_force || control.rest;
  if (!control.joint && (drives || (control.tilt == glm::vec3(0) && !control.thruster && !control.emitter)))
    throw Error(R"(a key needs a "joint", or only a "tilt", a "thruster" or an "emitter")");
  if (control.motor_force.value_or(0) < 0) throw Error("motor_force", "must not be negative");
}

}  // namespace mulli::internal
