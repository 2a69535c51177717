// Adding, reading, changing and removing bodies and particles.
#include "api/checks.hpp"
#include "dynamics/bodies/given_mass.hpp"
#include "step/body_edits.hpp"

namespace mulli {
namespace {

template <class Def>
NewBody make_common(const Def& def) {
  NewBody built;
  built.body.position = def.position;
  built.body.velocity = def.velocity;
  built.body.friction = def.friction;
  built.body.restitution = def.restitution;
  built.body.collide = def.collide;
  built.body.groups = def.groups;
  built.body.collides_with = def.collides_with;
  built.details.name = def.name;
  built.details.origin = def.position;
  built.details.color = def.color;
  built.details.user_data = def.user_data;
  return built;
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
  def.user_data = details.user_data;
  return def;
}

/// Returns the geometry of a body's shape, without any centre of mass or inertia that its definition overrides.
const std::shared_ptr<const Geometry>& shape_geometry(const BodyDetails& details) {
  return details.given ? details.given->original : details.geometry;
}

/// Returns the geometry for a definition. A body whose shape is unchanged keeps its `current` geometry, and so keeps
/// its contacts.
std::shared_ptr<const Geometry> geometry_for(const BodyDef& def, GeometryCache& cache,
                                             const std::shared_ptr<const Geometry>& current) {
  const std::shared_ptr<const Geometry>& given = SharedShapeAccess::geometry(def.shared_shape);
  const Shape& shape = given ? given->shape : def.shape;
  if (current && current->suits(def.density) && (current == given || current->shape == shape)) return current;
  return given && given->suits(def.density) ? given : cache.get(shape, def.density);
}

/// Gives a body a geometry of its own when its definition has a centre of mass or an inertia. It keeps that of
/// `current` if nothing that the geometry depends on has changed.
void apply_given_mass(const BodyDef& def, const BodyDetails& current, BodyDetails& details) {
  if (!def.centre_of_mass && !def.inertia && def.inertia_axes == kNoRotation) return;
  const quat axes = unit_rotation("inertia_axes", def.inertia_axes);
  details.given = std::make_shared<GivenMass>(GivenMass{def.centre_of_mass, def.inertia, axes, details.geometry});
  if (details.geometry->mesh) return;
  if (current.given && *current.given == *details.given && current.mass == details.mass) {
    details.geometry = current.geometry;
    return;
  }
  auto geometry = std::make_shared<Geometry>(*details.geometry);
  if (def.centre_of_mass) move_centre(*geometry, *def.centre_of_mass);
  if (def.inertia) set_gyration(*geometry, *def.inertia / details.mass, axes);
  details.geometry = std::move(geometry);
}

/// A character slides along walls and never turns. Its controller gives it its grip on the ground.
void apply_character(const BodyDef& def, NewBody& built) {
  if (def.character == CharacterDef{}) return;
  built.details.character =
      std::make_shared<CharacterSettings>(CharacterSettings{def.character, def.friction, def.lock_rotation});
  if (!def.character.enabled) return;
  if (built.details.geometry->shape.index() >= std::variant_size_v<ConvexShape>)
    throw Error("character", "needs a body of one convex shape: a box, sphere, capsule, cylinder or hull");
  if (!built.body.dynamic()) return;
  built.body.friction = 0;
  built.body.lock_rotation = glm::bvec3(true);
}

/// Notes a body that World::step has to act on, besides simulating it.
void enlist(WorldState& state, BodyId id, const BodyDef& def) {
  state.any_sticky = state.any_sticky || def.sticky;
  state.any_breakable = state.any_breakable || def.strength != kUnlimited;
  state.any_conveyor = state.any_conveyor || def.surface_velocity != vec3(0);
  if (def.air_drag > 0) state.airborne.try_emplace(id);
  if (def.character.enabled) state.characters.try_emplace(id);
}

NewBody make(const BodyDef& def, GeometryCache& cache, const BodyDetails& current = {}) {
  check(def);
  NewBody built = make_common(def);
  built.details.geometry =
      geometry_for_body(geometry_for(def, cache, shape_geometry(current)), def.type != BodyType::Static);
  // The pieces of a static mesh that breaks will move, and a step must neither wait for them nor be refused them.
  if (def.strength != kUnlimited) geometry_for_body(built.details.geometry, true);
  built.details.mass = def.mass.value_or(built.details.geometry->mass(def.density));
  apply_given_mass(def, current, built.details);
  const Geometry& geometry = *built.details.geometry;
  built.details.given_mass = def.mass;
  built.details.density = def.density;
  built.details.glass = def.glass;
  built.details.material = def.material;
  built.details.teeth = static_cast<std::uint16_t>(def.teeth);
  built.details.strength = def.strength;
  built.details.stick_force = def.stick_force;
  built.details.surface_velocity = def.surface_velocity;
  built.details.air_drag = def.air_drag;
  built.details.model = def.model;
  built.details.model_scale = def.model_scale;
  Body& body = built.body;
  body.friction_combine = def.friction_combine;
  body.restitution_combine = def.restitution_combine;
  body.one_way = def.one_way;
  body.sticky = def.sticky;
  body.type = def.type;
  body.rotation = unit_rotation("rotation", def.rotation);
  body.position += rotate(body.rotation, geometry.centre);
  body.angular_velocity = def.angular_velocity;
  body.inner_radius = geometry.inner_radius;
  body.outer_radius = geometry.outer_radius;
  body.sensor = def.sensor;
  body.compound = geometry.parts.size() > 1;
  body.rolling_resistance = def.rolling_resistance;
  body.linear_damping = def.linear_damping;
  body.angular_damping = def.angular_damping;
  body.gravity_scale = def.gravity_scale;
  body.principal_axes = geometry.principal_axes;
  body.lock_rotation = def.lock_rotation;
  built.details.lock_position = def.lock_position;
  if (body.dynamic()) {
    body.inverse_mass = 1 / built.details.mass;
    body.inverse_moments = body.inverse_mass / geometry.gyration;
  }
  apply_character(def, built);
  return built;
}

NewBody make(const ParticleDef& def) {
  check(def);
  NewBody built = make_common(def);
  built.details.mass = def.mass;
  built.details.drag = def.drag;
  Body& body = built.body;
  body.particle = true;
  body.type = def.pinned ? BodyType::Static : BodyType::Dynamic;
  body.inner_radius = body.outer_radius = def.radius;
  body.inverse_mass = def.pinned ? 0 : 1 / def.mass;
  body.linear_damping = def.drag / def.mass;
  return built;
}

}  // namespace

BodyId World::add(const BodyDef& def) {
  const auto id = impl_->state.bodies.id<BodyId>(insert_body(*impl_, make(def, impl_->geometry_cache)));
  enlist(impl_->state, id, def);
  return id;
}

ParticleId World::add(const ParticleDef& def) {
  return impl_->state.bodies.id<ParticleId>(insert_body(*impl_, make(def)));
}

BodyDef World::get(BodyId id) const {
  BodyDef def = get_shared(id);
  def.shape = *def.shared_shape;
  def.shared_shape = {};
  return def;
}

BodyDef World::get_shared(BodyId id) const {
  const Body& body = impl_->state.bodies[slot_of(impl_->state, id)];
  const BodyDetails& details = impl_->state.details[id.index];
  auto def = describe_common<BodyDef>(body, details);
  def.type = body.type;
  def.shared_shape = SharedShapeAccess::wrap(shape_geometry(details));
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
  def.lock_position = details.lock_position;
  def.lock_rotation = body.lock_rotation;
  def.material = details.material;
  def.one_way = body.one_way;
  def.sticky = body.sticky;
  def.strength = details.strength;
  def.stick_force = details.stick_force;
  def.surface_velocity = details.surface_velocity;
  def.air_drag = details.air_drag;
  def.teeth = details.teeth;
  def.friction_combine = body.friction_combine;
  def.restitution_combine = body.restitution_combine;
  def.model = details.model;
  def.model_scale = details.model_scale;
  if (details.character) {
    def.character = details.character->def;
    def.friction = details.character->friction;
    def.lock_rotation = details.character->lock_rotation;
  }
  if (details.given) {
    def.centre_of_mass = details.given->centre;
    def.inertia = details.given->inertia;
    def.inertia_axes = details.given->inertia_axes;
  }
  return def;
}

ParticleDef World::get(ParticleId id) const {
  const Body& body = impl_->state.bodies[slot_of(impl_->state, id)];
  const BodyDetails& details = impl_->state.details[id.index];
  auto def = describe_common<ParticleDef>(body, details);
  def.mass = details.mass;
  def.radius = body.inner_radius;
  def.pinned = !body.dynamic();
  def.drag = details.drag;
  return def;
}

void World::set(BodyId id, const BodyDef& def) {
  const std::uint32_t slot = slot_of(impl_->state, id);
  NewBody built = make(def, impl_->geometry_cache, impl_->state.details[slot]);
  check_still_a_wheel(impl_->state, slot, built.details.geometry->shape);
  replace_body(*impl_, slot, std::move(built));
  enlist(impl_->state, id, def);
}

void World::set(ParticleId id, const ParticleDef& def) { replace_body(*impl_, slot_of(impl_->state, id), make(def)); }
void World::remove(BodyId id) { erase_body(*impl_, slot_of(impl_->state, id)); }
void World::remove(ParticleId id) { erase_body(*impl_, slot_of(impl_->state, id)); }

}  // namespace mulli
