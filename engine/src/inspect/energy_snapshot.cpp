#include "inspect/energy_snapshot.hpp"

#include "solver/direct/rope_bending.hpp"
#include "solver/soft/gas.hpp"
#include "state/attachments.hpp"

namespace mulli {
namespace {

/// Adds a body's energy and momentum to the totals, and returns its energy, J.
[[gnu::flatten]] double add_body(const Body& body, const vec3& gravity, EnergyTotals& totals) {
  if (!body.dynamic()) return 0;
  const double energy =
      totals.add_point(1.0 / body.inverse_mass, body.position, body.velocity, gravity * body.gravity_scale);
  if (body.particle) return energy;
  const vec3 spin = spin_momentum(body);
  const double turning = glm::dot(spin, body.angular_velocity) / 2;
  totals.turning += turning;
  totals.angular_momentum += dvec3(spin);
  return energy + turning;
}

EnergyTotals cloth_and_hair_totals(const WorldState& state) {
  EnergyTotals totals;
  const dvec3 gravity = state.gravity();
  state.cloths.each([&](std::uint32_t slot) {
    const Cloth& cloth = state.cloths[slot];
    const double mass = cloth.point_mass();
    cloth.each_point([&](std::uint32_t place) {
      totals.add_point(mass, cloth.origin + dvec3(cloth.position[place]), cloth.velocity[place], gravity);
    });
  });
  state.hairs.each([&](std::uint32_t slot) {
    const Hair& hair = state.hairs[slot];
    const Body& body = state.bodies[hair.def.body.index];
    for (std::uint32_t strand = 0; strand < hair.strands(); ++strand) {
      const dvec3 root = body.position + rotate(body.rotation, hair.root[strand]);
      for (std::uint32_t segment = 0; segment < hair.segments(); ++segment) {
        const std::uint32_t place = hair.vertex_of(strand, segment);
        totals.add_point(hair.point_mass(strand), root + dvec3(hair.offset[place]), hair.velocity[place], gravity);
      }
    }
  });
  return totals;
}

ConstraintSample sample_of(const WorldState& state, const Link& link) {
  const Extension extension = extension_of(state, link);
  const float rest = link.rest_length(0);
  const float stiffness = link.def.type == LinkType::Spring ? link.def.stiffness : 0;
  return {extension.length, extension.rate, rest, stiffness * square(extension.length - rest) / 2};
}

ConstraintSample sample_of(const WorldState& state, const Joint& joint) {
  if (!joint.layout().driven()) return {};
  const auto [first, second] = frames_of(state, joint);
  if (joint.machine) return {.elastic = machine_spring_energy(joint, first, second)};
  const vec3 relative = joint.layout().slides() ? second.velocity() - first.velocity()
                                                : second.body.angular_velocity - first.body.angular_velocity;
  const float coordinate = joint_coordinate(joint, first, second);
  return {coordinate, glm::dot(relative, first.world_rotation() * vec3(1, 0, 0)), joint.def.rest,
          joint.def.stiffness * square(coordinate - joint.def.rest) / 2};
}

// Returns the energy of a blob's gas, J: the integral of p = p₀(V₀/V)³ from V to infinity, which is p₀V₀(V₀/V)²/2. The
// volume is clamped to at least 0.4·V₀, as it is in the gas solver.
double gas_energy(const WorldState& state, const Aggregate& blob) {
  if (blob.def.type != AggregateType::Blob) return 0;
  std::vector<vec3> points;
  points.reserve(blob.def.particles.size());
  const dvec3& origin = state.bodies[blob.def.particles[0].index].position;
  for (const ParticleId id : blob.def.particles) points.emplace_back(state.bodies[id.index].position - origin);
  std::vector<vec3> gradient;
  const float compression = blob.volume / std::max(blob_volume(blob, points, gradient), 0.4F * blob.volume);
  return blob.def.pressure * blob.volume * square(compression) / 2;
}

double bending_energy(const WorldState& state, const Aggregate& rope) {
  double energy = 0;
  for (const ParticleId id : rope.def.particles) {
    if (const std::optional<RopeBend> bend = rope_bend_at(state, id.index))
      energy += bend->stiffness * length_squared(bend->curve) / 2;
  }
  return energy;
}

}  // namespace

void EnergyTotals::operator+=(const EnergyTotals& other) {
  moving += other.moving;
  turning += other.turning;
  gravitational += other.gravitational;
  elastic += other.elastic;
  momentum += other.momentum;
  angular_momentum += other.angular_momentum;
}

Extension extension_of(const WorldState& state, const Link& link) {
  const auto [a, b] = frames_of(state, link);
  const vec3 span(b.world_position() - a.world_position());
  const vec3 direction = normalize_or(span, vec3(0));
  return {direction, glm::length(span), glm::dot(b.velocity() - a.velocity(), direction)};
}

vec3 spin_momentum(const Body& body) {
  if (body.particle || !body.dynamic()) return vec3(0);
  if (!body.tumbles()) return body.angular_velocity / body.inverse_moments.x;
  const quat axes = body.rotation * body.principal_axes;
  return axes * ((glm::conjugate(axes) * body.angular_velocity) / body.inverse_moments);
}

void EnergySnapshot::capture(const WorldState& state, ThreadPool& pool) {
  totals = cloth_and_hair_totals(state);
  soft_energy = totals.energy();
  bodies.resize(state.bodies.slots());
  const vec3 gravity = state.gravity();
  totals += parallel_sum<EnergyTotals>(state.bodies.slots(), pool, [&](std::uint32_t slot, EnergyTotals& sum) {
    const Body& body = state.bodies[slot];
    bodies[slot] = {.velocity = body.velocity,
                    .angular_velocity = body.angular_velocity,
                    .energy = add_body(body, gravity, sum),
                    .generation = state.bodies.id<BodyId>(slot).generation,
                    .kinematic = body.type == BodyType::Kinematic,
                    .damped = body.dynamic() && (body.linear_damping > 0 || body.angular_damping > 0)};
  });
  const auto sample_constraints = [&](const auto& constraints, std::vector<ConstraintSample>& samples) {
    samples.resize(constraints.slots());
    totals.elastic += parallel_sum<double>(constraints.slots(), pool, [&](std::uint32_t slot, double& sum) {
      samples[slot] = constraints.used(slot) ? sample_of(state, constraints[slot]) : ConstraintSample{};
      sum += samples[slot].elastic;
    });
  };
  sample_constraints(state.links, links);
  sample_constraints(state.joints, joints);
  aggregates.assign(state.aggregates.slots(), 0);
  state.aggregates.each([&](std::uint32_t slot) {
    const Aggregate& aggregate = state.aggregates[slot];
    totals.elastic += aggregates[slot] = gas_energy(state, aggregate) + bending_energy(state, aggregate);
  });
}

}  // namespace mulli
