// Adding, reading, changing and removing bodies and particles.
#include "world/world_bodies.hpp"

#include "world/attachments.hpp"
#include "world/checks.hpp"
#include "world/emitters.hpp"
#include "world/hairs.hpp"
#include "world/simulation.hpp"
#include "world/sleep.hpp"

namespace mulli {
namespace {

struct Made {
  Body body;
  BodyDetails details;
};

template <class Def>
Made make_common(const Def& def) {
  Made made;
  made.body.position = def.position;
  made.body.velocity = def.velocity;
  made.body.friction = def.friction;
  made.body.restitution = def.restitution;
  made.body.collide = def.collide;
  made.body.groups = def.groups;
  made.body.collides_with = def.collides_with;
  made.details.name = def.name;
  made.details.origin = def.position;
  made.details.color = def.color;
  return made;
}

template <class Def>
Def describe_common(const Body& body, const BodyDetails& details) {
  Def def;
  def.name = details.name;
  def.position = body.position;
  def.velocity = body.velocity;
  def.friction = body.friction;
  def.restitution = body.restitution;
  def.collide = body.collide;
  def.groups = body.groups;
  def.collides_with = body.collides_with;
  def.color = details.color;
  return def;
}

/// Scenes list like bodies one after another or by turns, and these share their geometry.
std::shared_ptr<const Geometry> recent_geometry(const WorldState& state, const Shape& shape) {
  constexpr std::size_t kRecent = 8;
  for (const BodyDetails& details : std::span(state.details).last(std::min(state.details.size(), kRecent))) {
    if (details.geometry && details.geometry->shape == shape) return details.geometry;
  }
  return nullptr;
}

/// `known` is used again when it has the same shape.
Made make(const BodyDef& def, const std::shared_ptr<const Geometry>& known) {
  check(def);
  Made made = make_common(def);
  made.details.geometry = known && known->shape == def.shape ? known : build_geometry(def.shape);
  const Geometry& geometry = *made.details.geometry;
  made.details.given_mass = def.mass;
  made.details.density = def.density;
  made.details.glass = def.glass;
  made.details.mass = def.mass.value_or(def.density * geometry.volume);
  Body& body = made.body;
  body.type = def.type;
  body.rotation = unit_rotation("rotation", def.rotation);
  body.position += rotate(body.rotation, geometry.centre);
  body.angular_velocity = def.angular_velocity;
  body.size = geometry.inner_radius;
  body.reach = geometry.outer_radius;
  body.sensor = def.sensor;
  body.rolling_resistance = def.rolling_resistance;
  body.linear_damping = def.linear_damping;
  body.angular_damping = def.angular_damping;
  body.gravity_scale = def.gravity_scale;
  body.principal_axes = geometry.principal_axes;
  if (body.dynamic()) {
    body.inverse_mass = 1 / made.details.mass;
    body.inverse_moments = body.inverse_mass / geometry.gyration;
  }
  return made;
}

Made make(const ParticleDef& def) {
  check(def);
  Made made = make_common(def);
  made.details.mass = def.mass;
  made.details.drag = def.drag;
  Body& body = made.body;
  body.particle = true;
  body.type = def.pinned ? BodyType::Static : BodyType::Dynamic;
  body.size = body.reach = def.radius;
  body.inverse_mass = def.pinned ? 0 : 1 / def.mass;
  body.linear_damping = def.drag / def.mass;
  return made;
}

void add_colliders(Simulation& simulation, std::uint32_t slot) {
  WorldState& state = simulation.state;
  Body& body = state.bodies[slot];
  for (const Part& part : state.details[slot].geometry->parts) {
    Collider collider{.owner = state.bodies.id<BodyId>(slot), .next = body.first_collider, .part = part};
    const Convex& convex = part.convex;
    const bool round = convex.type == ConvexType::Sphere || convex.type == ConvexType::Capsule;
    collider.lever = glm::length(part.pose.position) + convex.outer_radius - (round ? convex.radius : 0);
    collider.fat = world_bounds(collider, body);
    body.first_collider = state.colliders.insert(collider);
    simulation.broad_phase->insert(body.first_collider, collider.fat);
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

/// Has the next step wake whatever is near a body, and look for its pairs.
void disturb(WorldState& state, std::uint32_t slot) {
  const Body& body = state.bodies[slot];
  if (state.sleeping.empty() && (body.particle || state.is_awake(slot) || state.step_count == 0)) return;
  Aabb place = placed(grown({}, body.particle ? 2 * body.reach : 0), body.position);
  for (std::uint32_t index = body.first_collider; index != kNone; index = state.colliders[index].next) {
    place = merged(place, state.colliders[index].fat);
  }
  state.disturbed.push_back(grown(place, state.contact_settings().fall));
}

/// Brings a body that has just been defined into the step.
void enter(WorldState& state, std::uint32_t slot) {
  Body& body = state.bodies[slot];
  if (body.type == BodyType::Static) body.velocity = body.angular_velocity = vec3(0);
  if (state.settings.planar) keep_in_plane(body);
  set_awake(state, slot, body.dynamic() || body.velocity != vec3(0) || body.angular_velocity != vec3(0));
  if (body.type != BodyType::Static) look_for_pairs(state, slot);
  disturb(state, slot);
}

/// Wakes everything that depends on a body that is about to change or go.
void leave(WorldState& state, std::uint32_t slot) {
  wake_with_ties(state, slot);
  disturb(state, slot);
  state.contacts_stale = true;
}

std::uint32_t insert(Simulation& simulation, Made made) {
  WorldState& state = simulation.state;
  const std::uint32_t slot = state.insert_body(made.body, std::move(made.details));
  if (!made.body.particle) add_colliders(simulation, slot);
  enter(state, slot);
  return slot;
}

void release_if_held(WorldState& state, std::uint32_t slot) {
  if (state.grab && state.grab->body() == slot) state.grab.reset();
}

// Colliders are kept where they can be, so that a change of surface or mass does not cost a stack its warm start.
void replace(Simulation& simulation, std::uint32_t slot, Made made) {
  WorldState& state = simulation.state;
  leave(state, slot);
  Body& body = state.bodies[slot];
  BodyDetails& details = state.details[slot];
  const bool same_parts = made.details.geometry == details.geometry && made.body.sensor == body.sensor &&
                          made.body.inverse_mass == body.inverse_mass;
  if (!same_parts) remove_colliders(simulation, slot);
  made.body.first_collider = body.first_collider;
  made.body.attachments = body.attachments;
  made.details.aggregate = details.aggregate;
  made.details.particle_index = details.particle_index;
  made.details.joints = std::move(details.joints);
  made.details.links = std::move(details.links);
  if (made.body.dynamic()) {
    made.body.force = body.force;
    made.body.torqued = body.torqued;
    made.details.torque = details.torque;
  }
  const quat old_rotation = std::exchange(body, made.body).rotation;
  const bool new_shape = made.details.geometry != details.geometry;
  details = std::move(made.details);
  if (!body.particle) same_parts ? move_colliders(simulation, slot) : add_colliders(simulation, slot);
  enter(state, slot);
  refit_hair(state, slot, old_rotation, new_shape);
  if (!body.dynamic()) release_if_held(state, slot);
}

void erase(Simulation& simulation, std::uint32_t slot) {
  WorldState& state = simulation.state;
  leave(state, slot);
  remove_ties(state, slot);
  remove_riders(state, slot);
  if (const std::uint32_t aggregate = state.details[slot].aggregate; aggregate != kNone) {
    for (const ParticleId member : state.aggregates[aggregate].def.particles)
      state.details[member.index].aggregate = kNone;
    state.aggregates.erase(aggregate);
  }
  release_if_held(state, slot);
  remove_colliders(simulation, slot);
  set_awake(state, slot, false);
  std::erase_if(state.journal.coming, [&](const AppliedLoad& load) { return load.body == slot; });
  std::erase_if(state.journal.loads, [&](const AppliedLoad& load) { return load.body == slot; });
  state.erase_body(slot);
}

}  // namespace

void freeze_body(Simulation& simulation, std::uint32_t slot) {
  WorldState& state = simulation.state;
  Made made{state.bodies[slot], state.details[slot]};
  made.body.type = BodyType::Static;
  made.body.inverse_mass = 0;
  made.body.inverse_moments = vec3(0);
  made.body.runaway = false;
  replace(simulation, slot, std::move(made));
  // The loads may not be numbers.
  for (const std::uint32_t joint : state.details[slot].joints) state.joints[joint].record.unload();
  for (const std::uint32_t link : state.details[slot].links) state.links[link].record.unload();
}

BodyId World::add(const BodyDef& def) {
  const WorldState& state = impl_->state;
  return state.bodies.id<BodyId>(insert(*impl_, make(def, recent_geometry(state, def.shape))));
}

ParticleId World::add(const ParticleDef& def) { return impl_->state.bodies.id<ParticleId>(insert(*impl_, make(def))); }

BodyDef World::get(BodyId id) const {
  const Body& body = impl_->state.bodies[slot_of(impl_->state, id)];
  const BodyDetails& details = impl_->state.details[id.index];
  auto def = describe_common<BodyDef>(body, details);
  def.type = body.type;
  def.shape = details.geometry->shape;
  def.position = origin_of(body, details);
  def.rotation = body.rotation;
  def.angular_velocity = body.angular_velocity;
  def.mass = details.given_mass;
  def.density = details.density;
  def.glass = details.glass;
  def.rolling_resistance = body.rolling_resistance;
  def.linear_damping = body.linear_damping;
  def.angular_damping = body.angular_damping;
  def.gravity_scale = body.gravity_scale;
  def.sensor = body.sensor;
  return def;
}

ParticleDef World::get(ParticleId id) const {
  const Body& body = impl_->state.bodies[slot_of(impl_->state, id)];
  const BodyDetails& details = impl_->state.details[id.index];
  auto def = describe_common<ParticleDef>(body, details);
  def.mass = details.mass;
  def.radius = body.size;
  def.pinned = !body.dynamic();
  def.drag = details.drag;
  return def;
}

void World::set(BodyId id, const BodyDef& def) {
  const std::uint32_t slot = slot_of(impl_->state, id);
  replace(*impl_, slot, make(def, impl_->state.details[slot].geometry));
}

void World::set(ParticleId id, const ParticleDef& def) { replace(*impl_, slot_of(impl_->state, id), make(def)); }
void World::remove(BodyId id) { erase(*impl_, slot_of(impl_->state, id)); }
void World::remove(ParticleId id) { erase(*impl_, slot_of(impl_->state, id)); }

}  // namespace mulli
