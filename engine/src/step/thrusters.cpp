#include "step/thrusters.hpp"

#include "state/waking.hpp"

namespace mulli {

// A force keeps its direction through a step, so it uses the body's orientation half-way through the step.
void fire_thrusters(WorldState& state) {
  state.thrusters.each([&](std::uint32_t slot) {
    const ThrusterDef& thruster = state.thrusters[slot];
    Body& body = state.bodies[thruster.body.index];
    if (!thruster.enabled || thruster.force == 0 || !body.dynamic()) return;
    wake(state, thruster.body.index);
    const quat midway = glm::normalize(rotation_by(body.angular_velocity * (state.dt() / 2)) * body.rotation);
    const vec3 force = glm::normalize(thruster.direction) * thruster.force;
    state.apply(
        {thruster.body.index, ForceSource::Thruster, midway * force, midway * glm::cross(thruster.anchor, force)});
  });
}

}  // namespace mulli
