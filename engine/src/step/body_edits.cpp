#include "step/body_edits.hpp"

#include "state/attachments.hpp"
#include "state/waking.hpp"
#include "step/emitters.hpp"
#include "step/hairs.hpp"

namespace mulli {
namespace {

void add_colliders(Simulation& simulation, std::uint32_t slot) {
  WorldState& state = simulation.state;
  Body& body = state.bodies[slot];
  const auto add = [&](Collider collider) {
    collider.owner = state.bodies.id<BodyId>(slot);
    collider.next = body.first_collider;
    collider.fat = world_bounds(collider, body);
    body.first_collider = state.colliders.insert(collider);
    simulation.broad_phase->insert(body.first_collider, collider.fat);
  };
  const Geometry& geometry = *state.details[slot].geometry;
  if (geometry.mesh) add({.lever = geometry.outer_radius, .mesh = geometry.mesh.get()});
  for (const Part& part : geometry.parts) {
    // A sphere's surface does not move when it turns about its centre, so only the core of a rounded part adds to the
    // lever arm.
    add({.lever = glm::length(part.pose.position) + part.convex.outer_radius - core_radius(part.convex), .part = part});
  }
}

void remove_colliders(Simulation& simulation, std::uint32_t slot) {
  WorldState& state = simulation.state;
  for (std::uint32_t index = std::exchange(state.bodies[slot].first_collider, kNone); index != kNone;
       index = state.colliders[index].next) {
    simulation.broad_phase->remove(index);
    state.colliders[index].removed = true;
    state.removed_colliders.push_back(index);
  }
}

void move_colliders(Simulation& simulation, std::uint32_t slot) {
  WorldState& state = simulation.state;
  for (std::uint32_t index = state.bodies[slot].first_collider; index != kNone; index = state.colliders[index].next) {
    Collider& collider = state.colliders[index];
    const Aabb box = world_bounds(collider, state.bodies[slot]);
    if (encloses(collider.fat, box)) continue;
    collider.fat = box;
    simulation.broad_phase->move(index, box);
  }
}

/// Returns an AABB that contains a body and overlaps everything that touches it.
Aabb surroundings(const WorldState& state, std::uint32_t slot) {
  const Body& body = state.bodies[slot];
  Aabb region = placed(grown({}, body.particle ? 2 * body.outer_radius : 0), body.position);
  for (std::uint32_t index = body.first_collider; index != kNone; index = state.colliders[index].next) {
    region = merged(region, state.colliders[index].fat);
  }
  return grown(region, state.contact_settings().fall);
}

/// Makes the next step wake whatever is near a body, and search for their pairs.
void disturb(WorldState& state, std::uint32_t slot) {
  if (state.sleeping.empty() && (state.bodies[slot].particle || state.is_awake(slot) || state.step_count == 0)) return;
  state.disturbed.push_back(surroundings(state, slot));
}

/// Makes, moves or removes a body's AxisLock, so that it holds the body where it is now.
void update_lock(WorldState& state, std::uint32_t slot) {
  Body& body = state.bodies[slot];
  BodyDetails& details = state.details[slot];
  const bool wanted = body.dynamic() && glm::any(details.lock_position);
  if (details.lock != kNone) state.locks.erase(std::exchange(details.lock, kNone));
  if (wanted) {
    AxisLock lock{.position = body.position};
    for (int axis = 0; axis < 3; ++axis) {
      if (details.lock_position[axis]) lock.record.free[axis].lower = lock.record.free[axis].upper = 0;
    }
    details.lock = state.locks.insert(lock);
  }
  body.attachments = details.attachment_count();
}

/// Removes a body's forbidden velocity, and updates the awake list. A kinematic body is listed only while it moves.
void update_motion(WorldState& state, std::uint32_t slot) {
  state.remove_forbidden_motion(slot);
  const Body& body = state.bodies[slot];
  set_awake(state, slot, body.dynamic() || body.velocity != vec3(0) || body.angular_velocity != vec3(0));
}

/// Prepares a body that has just been added, redefined or moved for the next step.
void activate(WorldState& state, std::uint32_t slot) {
  const Body& body = state.bodies[slot];
  update_lock(state, slot);
  update_motion(state, slot);
  if (body.type != BodyType::Static) mark_moved(state, slot);
  disturb(state, slot);
}

/// Wakes everything that depends on a body that is about to be changed or removed.
void wake_dependents(WorldState& state, std::uint32_t slot) {
  wake_attached(state, slot);
  disturb(state, slot);
}

void release_if_grabbed(WorldState& state, std::uint32_t slot) {
  if (state.grab && state.grab->body() == slot) state.grab.reset();
}

}  // namespace

std::uint32_t insert_body(Simulation& simulation, NewBody built) {
  WorldState& state = simulation.state;
  const std::uint32_t slot = state.insert_body(built.body, std::move(built.details));
  built.body.particle ? simulation.query_index.note_edit(slot) : add_colliders(simulation, slot);
  activate(state, slot);
  return slot;
}

// The colliders are kept where possible, so that a change of material does not cost a stack its warm start. A new
// geometry, sensor flag or mass replaces them.
void replace_body(Simulation& simulation, std::uint32_t slot, NewBody built) {
  WorldState& state = simulation.state;
  wake_dependents(state, slot);
  state.invalidate_pairs(slot);
  Body& body = state.bodies[slot];
  BodyDetails& details = state.details[slot];
  state.topology_changed = state.topology_changed || (body.attachments > 0 && built.body.type != body.type);
  const bool same_parts = built.details.geometry == details.geometry && built.body.sensor == body.sensor &&
                          built.body.inverse_mass == body.inverse_mass;
  if (!same_parts) remove_colliders(simulation, slot);
  built.body.first_collider = body.first_collider;
  built.body.edited = body.edited;
  built.details.lock = details.lock;
  built.details.aggregate = details.aggregate;
  built.details.particle_index = details.particle_index;
  built.details.joints = std::move(details.joints);
  built.details.links = std::move(details.links);
  built.details.guided_links = std::move(details.guided_links);
  if (built.body.dynamic()) {
    built.body.force = body.force;
    built.body.torqued = body.torqued;
    built.details.torque = details.torque;
  }
  const quat old_rotation = std::exchange(body, built.body).rotation;
  const bool new_shape = built.details.geometry != details.geometry;
  details = std::move(built.details);
  if (body.particle) simulation.query_index.note_edit(slot);
  if (!body.particle) same_parts ? move_colliders(simulation, slot) : add_colliders(simulation, slot);
  activate(state, slot);
  refit_hair(state, slot, old_rotation, new_shape);
  if (!body.dynamic()) release_if_grabbed(state, slot);
}

void move_body(Simulation& simulation, std::uint32_t slot, const dvec3& origin, const quat& rotation) {
  WorldState& state = simulation.state;
  wake_dependents(state, slot);
  state.invalidate_manifolds(slot);
  Body& body = state.bodies[slot];
  BodyDetails& details = state.details[slot];
  const quat old_rotation = std::exchange(body.rotation, rotation);
  details.origin = origin;
  body.position = body.particle ? origin : origin + rotate(rotation, details.geometry->centre);
  body.moved = false;
  body.particle ? simulation.query_index.note_edit(slot) : move_colliders(simulation, slot);
  activate(state, slot);
  refit_hair(state, slot, old_rotation, false);
}

// The pairs of a kinematic body that was at rest may have been dropped, or have gone to sleep with an island.
void set_body_velocity(WorldState& state, std::uint32_t slot, const vec3& velocity, const vec3& angular_velocity) {
  Body& body = state.bodies[slot];
  const bool was_awake = state.is_awake(slot);
  wake(state, slot);
  body.velocity = velocity;
  body.angular_velocity = angular_velocity;
  update_motion(state, slot);
  if (body.dynamic() || was_awake == state.is_awake(slot)) return;
  wake_attached(state, slot);
  mark_moved(state, slot);
  state.disturbed.push_back(surroundings(state, slot));
}

void erase_body(Simulation& simulation, std::uint32_t slot) {
  WorldState& state = simulation.state;
  wake_dependents(state, slot);
  state.invalidate_pairs(slot);
  remove_attached(state, slot);
  remove_attached_effects(state, slot);
  if (const std::uint32_t aggregate = state.details[slot].aggregate; aggregate != kNone) {
    for (const ParticleId member : state.aggregates[aggregate].def.particles)
      state.details[member.index].aggregate = kNone;
    state.aggregates.erase(aggregate);
  }
  release_if_grabbed(state, slot);
  remove_colliders(simulation, slot);
  set_awake(state, slot, false);
  if (state.details[slot].lock != kNone) state.locks.erase(state.details[slot].lock);
  std::erase_if(state.log.pending_loads, [&](const AppliedLoad& load) { return load.body == slot; });
  std::erase_if(state.log.loads, [&](const AppliedLoad& load) { return load.body == slot; });
  state.erase_body(slot);
}

void freeze_body(Simulation& simulation, std::uint32_t slot) {
  WorldState& state = simulation.state;
  NewBody built{state.bodies[slot], state.details[slot]};
  built.body.type = BodyType::Static;
  built.body.inverse_mass = 0;
  built.body.inverse_moments = vec3(0);
  built.body.runaway = false;
  replace_body(simulation, slot, std::move(built));
  // The warm-start loads may be NaN or infinite.
  for (const std::uint32_t joint : state.details[slot].joints) state.joints[joint].record.clear_loads();
  for (const std::uint32_t link : state.details[slot].links) state.links[link].record.clear_loads();
}

}  // namespace mulli
