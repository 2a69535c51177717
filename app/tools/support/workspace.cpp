#include "tools/support/workspace.hpp"

#include "document/edit/connections.hpp"

#include <glm/geometric.hpp>

#include <cmath>

namespace mulli::app {

void Workspace::step() {
  recorder.step(document, display);
  const std::optional<Impact> impact = display.pause_on_impact ? impact_on_selection(document) : std::nullopt;
  if (!impact) return;
  display.pause_on_impact = false;
  display.panel = Panel::Contact;
  playback.paused = true;
  document.select({owner(impact->a), owner(impact->b)});
}

void Workspace::follow_driven(double seconds) {
  constexpr double kDeadZone = 0.08;   // as a fraction of the camera's distance
  constexpr double kFollowRate = 2.5;  // 1/s
  const World& world = document.world();
  for (const ControlDef& control : document.info().controls) {
    const BodyId body = world.contains(control.joint)      ? world.get(control.joint).a
                        : world.contains(control.thruster) ? world.get(control.thruster).body
                                                           : BodyId{};
    if (!body || !document.timeline().simulation().runtime().is_active(control)) continue;
    // A joint to something fixed is no vehicle.
    if (world.contains(control.joint) && is_fixed(world, world.get(control.joint).b)) continue;
    const glm::dvec3 way = world.position(body) - camera.target;
    const double beyond = glm::length(way) - kDeadZone * glm::distance(camera.eye, camera.target);
    const glm::dvec3 shift =
        beyond > 0 ? glm::normalize(way) * beyond * -std::expm1(-kFollowRate * seconds) : glm::dvec3(0);
    camera = {camera.eye + shift, camera.target + shift};
    return;
  }
}

}  // namespace mulli::app
