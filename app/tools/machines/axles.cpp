#include "tools/machines/axles.hpp"

#include "document/edit/connections.hpp"

#include <mulli/internal/info_checks.hpp>
#include <mulli/internal/quantities.hpp>

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

namespace mulli::app {
namespace {

bool lies_on(const JointDef& joint, const glm::dvec3& point, const glm::vec3& direction) {
  constexpr float kTolerance = 0.01F;  // m, and rad
  return glm::length(glm::cross(joint.axis, direction)) < kTolerance &&
         glm::length(glm::cross(joint.axis, glm::vec3(point - joint.anchor))) < kTolerance;
}

}  // namespace

JointId mounting_of(const World& world, BodyId body) {
  for (const JointId id : world.all<JointId>()) {
    const JointDef joint = world.get(id);
    if (joint.a == body && internal::can_be_driven(joint.type)) return id;
  }
  return {};
}

bool is_on_axle(const World& world, BodyId body) {
  const BodyDef def = world.get(body);
  const JointId axle = std::holds_alternative<Cylinder>(def.shape) ? mounting_of(world, body) : JointId{};
  return axle && world.get(axle).type != JointType::Slider &&
         lies_on(world.get(axle), def.position, def.rotation * glm::vec3(0, 1, 0));
}

bool are_coaxial(const JointDef& first, const JointDef& second) { return lies_on(first, second.anchor, second.axis); }

float sense(const glm::vec3& first, const glm::vec3& second) { return glm::dot(first, second) < 0 ? -1 : 1; }

double machine_mass(const World& world, const Thing& solid) {
  double mass = 0;
  for (const Thing& member : connected_component(world, all_connections(world), {solid})) {
    if (const std::optional<Target> target = internal::as_solid(member)) mass += world.mass(*target);
  }
  return mass;
}

void bind_keys(Document& document, const std::vector<ControlDef>& controls) {
  SetControls edit{document.info().controls};
  std::erase_if(edit.controls, [&](const ControlDef& old) {
    return std::ranges::any_of(
        controls, [&](const ControlDef& added) { return added.key == old.key && driven_by(added) == driven_by(old); });
  });
  edit.controls.insert(edit.controls.end(), controls.begin(), controls.end());
  document.edit(edit);
}

}  // namespace mulli::app
