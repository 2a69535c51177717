// Adding, reading, changing and removing aggregates.
#include "api/checks.hpp"
#include "api/retying.hpp"
#include "soft/aggregates/blueprint.hpp"
#include "solver/soft/gas.hpp"
#include "step/simulation.hpp"
#include "step/sleep.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace mulli {
namespace {

/// Returns a tuple of the fields that cannot be changed without rebuilding the aggregate.
auto structural_fields(const AggregateDef& d) {
  return std::tie(d.type, d.position, d.rotation, d.velocity, d.angular_velocity, d.size, d.mass, d.count, d.braced,
                  d.stiffness, d.damping, d.seed, d.weight, d.pinned, d.shape, d.cells, d.radius, d.path);
}

std::string member_name(const AggregateDef& def, std::size_t index) {
  return def.name.empty() ? "" : fmt::format("{}/{}", def.name, index);
}

struct Plan {
  Aggregate aggregate;
  Blueprint blueprint;  ///< with its particles in world space
};

/// A ball passes through a triangle of particles if it is smaller than their circumradius less their own radius. This
/// allows for a skin that has stretched by half.
float mesh_size_of(const Blueprint& blueprint) {
  float widest = 0;
  for (const glm::uvec3& at : blueprint.skin) {
    const float side =
        std::max({blueprint.distance(at.x, at.y), blueprint.distance(at.y, at.z), blueprint.distance(at.z, at.x)});
    widest = std::max(widest, 1.5F * side / 2 - blueprint.particles[at.x].radius);
  }
  return widest;
}

Plan make_plan(const AggregateDef& def, bool planar) {
  check(def);
  Plan plan{{def}, make_blueprint(def, planar)};
  const quat rotation = plan.aggregate.def.rotation = unit_rotation("rotation", def.rotation);
  plan.aggregate.skin = plan.blueprint.skin;
  std::vector<vec3> points;
  for (ParticleDef& particle : plan.blueprint.particles) {
    particle.name = member_name(def, points.size());
    const vec3 arm = rotation * points.emplace_back(particle.position);
    particle.position = def.position + dvec3(arm);
    particle.velocity = def.velocity + glm::cross(def.angular_velocity, arm);
    particle.friction = def.friction;
    particle.restitution = def.restitution;
    particle.color = def.color;
  }
  for (Blueprint::LinkSpec& planned : plan.blueprint.links) {
    planned.def.b = ParticleId{0, 1};  // a placeholder that differs from end a, so that the link passes its check
    planned.def.color = def.color;
  }
  std::vector<vec3> gradient;
  if (def.type == AggregateType::Blob) plan.aggregate.volume = blob_volume(plan.aggregate, points, gradient);
  if (!planar) plan.aggregate.mesh_size = mesh_size_of(plan.blueprint);
  return plan;
}

/// Validates the particles and links before any is added, so that building cannot fail half-way.
void check_parts(const Blueprint& blueprint) {
  try {
    for (const ParticleDef& particle : blueprint.particles) check(particle);
    for (const Blueprint::LinkSpec& planned : blueprint.links) check(planned.def);
  } catch (const Error& error) {
    throw Error(std::string("its particles or links would be out of range: ") + error.what());
  }
}

std::vector<ParticleId> build(World& world, const Blueprint& blueprint) {
  std::vector<ParticleId> ids;
  ids.reserve(blueprint.particles.size());
  for (const ParticleDef& particle : blueprint.particles) ids.push_back(world.add(particle));
  for (Blueprint::LinkSpec planned : blueprint.links) {
    planned.def.a = ids[planned.a];
    planned.def.b = ids[planned.b];
    world.add(planned.def);
  }
  return ids;
}

/// Copies the changed fields of an aggregate to its particles and links. Their other fields keep any edits.
void update_members(World& world, WorldState& state, const AggregateDef& old, const Plan& plan) {
  const AggregateDef& def = plan.aggregate.def;
  for (std::size_t index = 0; index < old.particles.size(); ++index) {
    ParticleDef particle = world.get(old.particles[index]);
    if (def.name != old.name) particle.name = member_name(def, index);
    if (def.friction != old.friction) particle.friction = def.friction;
    if (def.restitution != old.restitution) particle.restitution = def.restitution;
    if (def.color != old.color) particle.color = def.color;
    world.set(old.particles[index], particle);
  }
  if (def.color == old.color && def.dance == old.dance) return;
  for (const Blueprint::LinkSpec& planned : plan.blueprint.links) {
    for (const std::uint32_t slot : state.details[old.particles[planned.a].index].links) {
      LinkDef& link = state.links[slot].def;
      if (link.b != LinkEnd(old.particles[planned.b])) continue;
      if (def.color != old.color) link.color = def.color;
      if (def.dance != old.dance) link.muscle_amplitude = planned.def.muscle_amplitude;
    }
  }
}

void check_members(const WorldState& state, const AggregateDef& def, std::size_t wanted) {
  if (def.particles.size() != wanted) {
    throw Error("particles",
                fmt::format("has {} entries, but this aggregate is made of {}", def.particles.size(), wanted));
  }
  std::vector<std::uint32_t> slots;
  for (const ParticleId id : def.particles) {
    slots.push_back(slot_of(state, id, "particles"));
    if (state.details[id.index].aggregate != kNone) throw Error("particles", "one belongs to another aggregate");
  }
  std::sort(slots.begin(), slots.end());
  if (std::adjacent_find(slots.begin(), slots.end()) != slots.end()) throw Error("particles", "one is listed twice");
}

void set_owner(WorldState& state, std::uint32_t slot, std::uint32_t owner) {
  for (const ParticleId id : state.aggregates[slot].def.particles) {
    state.details[id.index].aggregate = owner;
    wake(state, id.index);
  }
}

}  // namespace

AggregateId World::add(const AggregateDef& def) {
  WorldState& state = impl_->state;
  // A blob stays a ring or a shell whatever the world has become since it was built.
  const bool adopts = !def.particles.empty();
  Plan plan = make_plan(def, adopts ? def.particles.size() == kRingParticles : state.settings.planar);
  if (adopts) {
    check_members(state, def, plan.blueprint.particles.size());
  } else {
    check_parts(plan.blueprint);
    plan.aggregate.def.particles = build(*this, plan.blueprint);
  }
  const std::uint32_t slot = state.aggregates.insert(std::move(plan.aggregate));
  set_owner(state, slot, slot);
  return state.aggregates.id<AggregateId>(slot);
}

AggregateDef World::get(AggregateId id) const { return impl_->state.aggregates[slot_of(impl_->state, id)].def; }

void World::set(AggregateId id, const AggregateDef& def) {
  WorldState& state = impl_->state;
  const std::uint32_t slot = slot_of(state, id);
  const AggregateDef old = state.aggregates[slot].def;
  const bool same_structure = structural_fields(def) == structural_fields(old);
  Plan plan = make_plan(def, same_structure ? old.particles.size() == kRingParticles : state.settings.planar);
  if (same_structure) {
    update_members(*this, state, old, plan);
    plan.aggregate.def.particles = old.particles;
  } else {
    const Retying ties(state, slot, def, plan.blueprint);
    check_parts(plan.blueprint);
    set_owner(state, slot, kNone);
    plan.aggregate.def.particles = build(*this, plan.blueprint);
    ties.pass_to(*this, plan.aggregate.def.particles);
    for (const ParticleId particle : old.particles) remove(particle);
  }
  state.aggregates[slot] = std::move(plan.aggregate);
  set_owner(state, slot, slot);
}

void World::remove(AggregateId id) {
  for (const ParticleId particle : get(id).particles) remove(particle);
}

std::vector<glm::uvec3> World::triangles(AggregateId id) const {
  return impl_->state.aggregates[slot_of(impl_->state, id)].skin;
}

}  // namespace mulli
