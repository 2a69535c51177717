#include "tools/machines/wheel_placing.hpp"

#include "document/edit/connections.hpp"
#include "document/edit/field_edit.hpp"
#include "tools/machines/axles.hpp"
#include "tools/support/pick_point.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>

namespace mulli::app {
namespace {

constexpr double kClearance = 0.02;  ///< between a wheel and what it is mounted on, m

/// A point in the air lies in the plane of the selected body, so that the parts of one machine line up.
glm::dvec3 working_point(const Workspace& workspace) {
  const std::vector<BodyId> bodies = only<BodyId>(workspace.document.selection());
  return bodies.empty() ? workspace.camera.target : workspace.document.world().position(bodies.front());
}

Seat seat_with_axis(BodyDef wheel, const glm::dvec3& centre, const glm::vec3& axis, BodyId carrier = {}) {
  wheel.position = centre;
  wheel.rotation = glm::quat(glm::vec3(0, 1, 0), axis);
  return {wheel, carrier};
}

/// A pulley goes over the centre of mass of a load, which then hangs level from it.
Seat seat_on(const World& world, const BodyDef& wheel, const PickPoint& picked, const glm::vec3& facing) {
  const auto [radius, thickness] = std::get<Cylinder>(wheel.shape);
  const BodyId* body = picked.on<BodyId>();
  if (body == nullptr || is_floor(world.get(*body))) {
    const glm::dvec3 reach(1.2 * radius + kClearance);
    const Bounds room{picked.point - reach + glm::dvec3(0, reach.y, 0),
                      picked.point + reach + glm::dvec3(0, reach.y, 0)};
    return seat_with_axis(wheel, room.centre() + above_floors(world, room, {0, -reach.y, 0}), facing);
  }
  if (wheel.teeth == 0 && !is_fixed(world, *body) && !mounting_of(world, *body)) {
    glm::dvec3 centre = world.position(*body);
    centre.y = bounds_of(world, *body).max.y + radius + 4 * kClearance;
    return seat_with_axis(wheel, centre, facing, *body);
  }
  const glm::vec3 normal = world.settings().planar ? facing : picked.normal;
  return seat_with_axis(wheel, picked.point + glm::dvec3(normal) * (thickness / 2 + kClearance), normal, *body);
}

}  // namespace

std::optional<BodyDef> hinged_wheel_of(const World& part) {
  const std::vector<BodyId> bodies = part.all<BodyId>();
  if (bodies.size() != 1 || all_things(part).size() != 2 || !is_on_axle(part, bodies.front())) return std::nullopt;
  const JointDef hinge = part.get(mounting_of(part, bodies.front()));
  const bool is_plain = hinge.motor_force == 0 && hinge.stiffness == 0 && hinge.friction == 0 && !hinge.limits &&
                        hinge.ratchet == Ratchet::None;
  return is_plain ? std::optional(part.get(bodies.front())) : std::nullopt;
}

Seat seat_at(const Workspace& workspace, const BodyDef& wheel, const glm::vec2& pixel) {
  const World& world = workspace.document.world();
  const View view = workspace.view();
  const PickPoint picked = pick_point(workspace.document, view, pixel, working_point(workspace));
  const BodyId* body = picked.on<BodyId>();
  const bool on_wheel =
      body != nullptr && is_on_axle(world, *body) && (wheel.teeth > 0 || is_toothed_gear(world, *body));
  const Seat seat = on_wheel ? seat_on_shaft(world, wheel, *body, -view.forward())
                             : seat_on(world, wheel, picked, facing_axis(world, view));
  const Seat unmounted{wheel, on_wheel ? BodyId{} : seat.carrier};
  const bool on_hub = on_wheel && glm::distance(picked.point, world.position(*body)) <
                                      0.5 * std::get<Cylinder>(world.get(*body).shape).radius;
  return wheel.teeth == 0 || on_hub ? seat : seat_in_mesh(world, unmounted, view.ray(pixel)).value_or(seat);
}

Scene scene_of(const Seat& seat) {
  Scene scene;
  scene.world.add(JointDef{.name = "axle",
                           .type = JointType::Hinge,
                           .a = scene.world.add(seat.body),
                           .anchor = seat.body.position,
                           .axis = seat.body.rotation * glm::vec3(0, 1, 0)});
  return scene;
}

BodyId add_wheel(Document& document, const Seat& seat) {
  const std::vector<Thing> added = document.edit(AddScene{{seat.body.name, write_scene(scene_of(seat))}});
  const BodyId wheel = only<BodyId>(added).front();
  if (seat.carrier) document.edit(field_edit(document.world(), {only<JointId>(added).front()}, "b", seat.carrier));
  engage(document, wheel, seat.neighbours);
  return wheel;
}

}  // namespace mulli::app
