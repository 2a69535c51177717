#include "solver/soft/gas.hpp"

#include "soft/aggregates/blueprint.hpp"

namespace mulli {
namespace {

/// The torque that resists a blob's rolling, over its load times its radius. A real skin loses energy as it is
/// flattened and let go. Without that, a blob would rock on its particles for a minute.
constexpr float kBlobRollingResistance = 0.03F;

/// A blob's wobble is damped at this multiple of √(pR/M), which is about half its frequency.
constexpr float kWobbleDamping = 2.8F;

}  // namespace

float blob_volume(const Aggregate& blob, const std::vector<vec3>& points, std::vector<vec3>& gradient) {
  gradient.assign(points.size(), vec3(0));
  const bool ring = points.size() == kRingParticles;
  float volume = 0;
  for (const glm::uvec3& corners : blob.skin) {
    const vec3 area = glm::cross(points[corners.y] - points[corners.x], points[corners.z] - points[corners.x]) / 2.0F;
    volume += ring ? area.z * blob.def.size : glm::dot(area, points[corners.x] - points[0]) / 3;
    for (int corner = 0; corner < 3; ++corner) {
      const vec3 opposite = points[corners[(corner + 2) % 3]] - points[corners[(corner + 1) % 3]];
      gradient[corners[corner]] += ring ? glm::cross(vec3(0, 0, blob.def.size / 2), opposite) : area / 3.0F;
    }
  }
  return volume;
}

Gas::Blob Gas::supported(const WorldState& state, const Aggregate& aggregate, BatchBodies& bodies) {
  const ContactsByParticle<Contact>& contacts = state.particle_contacts;
  const Contact* heaviest = nullptr;
  float load = 0;
  for (const ParticleId id : aggregate.def.particles) {
    if (!state.is_awake(id.index)) continue;
    for (std::size_t at = contacts.first[id.index];
         at < contacts.records.size() && contacts.records[at].body_b == id.index; ++at) {
      const Contact& contact = contacts.records[at];
      if (contact.collider_a == kNone) continue;
      load += contact.load();
      if (heaviest == nullptr || contact.load() > heaviest->load()) heaviest = &contact;
    }
  }
  if (heaviest == nullptr || load == 0) return {&aggregate};
  return {&aggregate, bodies.index_of(state, heaviest->body_a), kBlobRollingResistance * load * aggregate.def.size / 2};
}

// Each particle's velocity is drawn toward that of the blob's rigid motion, which keeps both momenta. The rolling
// torque is spread over them as a rigid turn, and the support gets the opposite. `points_` must be the blob's.
void Gas::damp(const Blob& blob, const Member* members, BatchBodies& bodies, float time) const {
  const auto body_of = [&](std::size_t i) -> SolverBody& { return bodies.states[members[i].index]; };
  float mass = 0;
  vec3 centre(0);
  vec3 velocity(0);
  for (std::size_t i = 0; i < points_.size(); ++i) {
    if (body_of(i).inverse_mass == 0) return;
    const float own = 1 / body_of(i).inverse_mass;
    mass += own;
    centre += points_[i] * own;
    velocity += body_of(i).velocity * own;
  }
  centre /= mass;
  velocity /= mass;
  mat3 inertia(0);
  vec3 momentum(0);
  for (std::size_t i = 0; i < points_.size(); ++i) {
    const vec3 arm = points_[i] - centre;
    const vec3 weighted = arm / body_of(i).inverse_mass;
    inertia += mat3(glm::dot(arm, weighted)) - glm::outerProduct(arm, weighted);
    momentum += glm::cross(weighted, body_of(i).velocity - velocity);
  }
  if (!(glm::determinant(glm::dmat3(inertia)) > 0)) return;
  const glm::dmat3 own = glm::inverse(glm::dmat3(inertia));
  const mat3 other = bodies.rotations[blob.support].inverse_inertia();
  const vec3 spin = own * dvec3(momentum);
  vec3 impulse = glm::inverse(own + glm::dmat3(other)) * dvec3(bodies.states[blob.support].angular_velocity - spin);
  impulse *= std::min(1.0F, blob.rolling_torque * time / std::max(glm::length(impulse), 1e-20F));
  bodies.states[blob.support].angular_velocity -= other * impulse;
  const vec3 turn = own * dvec3(impulse);
  const AggregateDef& def = blob.aggregate->def;
  const float lost = kWobbleDamping * std::sqrt(def.pressure * def.size / (2 * mass)) * time;
  for (std::size_t i = 0; i < points_.size(); ++i) {
    const vec3 arm = points_[i] - centre;
    const vec3 wobble = body_of(i).velocity - velocity - glm::cross(spin, arm);
    body_of(i).velocity += glm::cross(turn, arm) - wobble * (lost / (1 + lost));
  }
}

void Gas::prepare(const WorldState& state, const Batch& batch, BatchBodies& bodies) {
  blobs_.clear();
  members_.clear();
  state.aggregates.each([&](std::uint32_t slot) {
    const Aggregate& blob = state.aggregates[slot];
    if (blob.def.type != AggregateType::Blob) return;
    // A blob that has been cut into separate islands holds no gas.
    if (!bodies.holds_all(state, batch, blob.def.particles)) return;
    blobs_.push_back(supported(state, blob, bodies));
    const dvec3& origin = state.bodies[blob.def.particles[0].index].position;
    for (const ParticleId id : blob.def.particles)
      members_.push_back({bodies.index_of(state, id.index), state.bodies[id.index].position - origin});
  });
}

// The law p ∝ V⁻³ is far stiffer than a real gas. It lets a blob deform easily and still keep its volume.
void Gas::kick(BatchBodies& bodies, float time) {
  const Member* members = members_.data();
  for (const Blob& one : blobs_) {
    const Aggregate* blob = one.aggregate;
    points_.resize(blob->def.particles.size());
    for (std::size_t i = 0; i < points_.size(); ++i)
      points_[i] = members[i].start + bodies.states[members[i].index].travel;
    // The volume is clamped to 40% of the initial one, which bounds the pressure in a crushed or inverted blob.
    const float compression = blob->volume / std::max(blob_volume(*blob, points_, gradient_), 0.4F * blob->volume);
    const float pressure = blob->def.pressure * compression * compression * compression;
    for (std::size_t i = 0; i < points_.size(); ++i)
      bodies.apply_impulse(members[i].index, vec3(0), gradient_[i] * (pressure * time));
    damp(one, members, bodies, time);
    members += points_.size();
  }
}

}  // namespace mulli
