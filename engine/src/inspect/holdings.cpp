#include "inspect/holdings.hpp"

#include "solver/soft/gas.hpp"
#include "world/attachments.hpp"

namespace mulli {

void Holdings::add_point(double mass, const dvec3& position, const dvec3& velocity, const dvec3& gravity) {
  moving += mass * glm::dot(velocity, velocity) / 2;
  gravitational -= mass * glm::dot(gravity, position);
  momentum += mass * velocity;
  angular_momentum += mass * glm::cross(position, velocity);
}

void Holdings::operator+=(const Holdings& other) {
  moving += other.moving;
  turning += other.turning;
  gravitational += other.gravitational;
  elastic += other.elastic;
  momentum += other.momentum;
  angular_momentum += other.angular_momentum;
}

Extension extension_of(const WorldState& state, const Link& link) {
  const auto [a, b] = mounts_of(state, link);
  const vec3 span(b.world_position() - a.world_position());
  const vec3 direction = normalize_or(span, vec3(0));
  return {direction, glm::length(span), glm::dot(b.velocity() - a.velocity(), direction)};
}

vec3 spin_momentum(const Body& body) {
  if (body.particle || !body.dynamic()) return vec3(0);
  const quat axes = body.rotation * body.principal_axes;
  return axes * ((glm::conjugate(axes) * body.angular_velocity) / body.inverse_moments);
}

Holdings body_holdings(const WorldState& state, std::uint32_t slot) {
  const Body& body = state.bodies[slot];
  Holdings held;
  if (!body.dynamic()) return held;
  held.add_point(1.0 / body.inverse_mass, body.position, body.velocity, state.gravity() * body.gravity_scale);
  const vec3 spin = spin_momentum(body);
  held.turning = glm::dot(spin, body.angular_velocity) / 2;
  held.angular_momentum += dvec3(spin);
  return held;
}

Holdings soft_holdings(const WorldState& state) {
  Holdings held;
  const dvec3 gravity = state.gravity();
  state.cloths.each([&](std::uint32_t slot) {
    const Cloth& cloth = state.cloths[slot];
    const double mass = cloth.point_mass();
    cloth.each_point([&](std::uint32_t place) {
      held.add_point(mass, cloth.origin + dvec3(cloth.position[place]), cloth.velocity[place], gravity);
    });
  });
  state.hairs.each([&](std::uint32_t slot) {
    const Hair& hair = state.hairs[slot];
    const Body& body = state.bodies[hair.def.body.index];
    const double mass = hair.point_mass();
    for (std::uint32_t strand = 0; strand < hair.strands(); ++strand) {
      const dvec3 root = body.position + rotate(body.rotation, hair.root[strand]);
      for (std::uint32_t segment = 0; segment < hair.segments(); ++segment) {
        const std::uint32_t place = hair.place_of(strand, segment);
        held.add_point(mass, root + dvec3(hair.offset[place]), hair.velocity[place], gravity);
      }
    }
  });
  return held;
}

double elastic_energy(const WorldState& state, const Link& link) {
  if (link.def.type != LinkType::Spring) return 0;
  return link.def.stiffness * square(extension_of(state, link).length - link.rest_length(0)) / 2;
}

double elastic_energy(const WorldState& state, const Joint& joint) {
  if (!joint.driven() || joint.def.stiffness == 0) return 0;
  const auto [first, second] = mounts_of(state, joint);
  return joint.def.stiffness * square(joint_coordinate(joint, first, second) - joint.def.rest) / 2;
}

// The integral of p = p₀(V₀/V)³ from V outward.
double elastic_energy(const WorldState& state, const Aggregate& blob) {
  if (blob.def.type != AggregateType::Blob) return 0;
  std::vector<vec3> points;
  points.reserve(blob.def.particles.size());
  const dvec3& origin = state.bodies[blob.def.particles[0].index].position;
  for (const ParticleId id : blob.def.particles) points.emplace_back(state.bodies[id.index].position - origin);
  std::vector<vec3> gradient;
  const float compression = blob.volume / std::max(blob_volume(blob, points, gradient), 0.4F * blob.volume);
  return blob.def.pressure * blob.volume * square(compression) / 2;
}

}  // namespace mulli
