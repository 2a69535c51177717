#include "solver/impacts.hpp"

#include <algorithm>

namespace mulli {
namespace {

constexpr std::uint32_t kMaxSweeps = 100;
constexpr int kMaxIterations = 64;

/// The points of a patch that meet at one instant. A manifold is one impact, not four.
struct Meeting {
  int count = 0;
  float time = 0;  ///< from the start of the sub-step, s
  std::array<vec3, 4> arm_a{};
  std::array<vec3, 4> arm_b{};
  std::array<float, 4> speed{};   ///< of parting, m/s
  std::array<float, 4> wanted{};  ///< change of the parting speed, m/s
};

/// When a gap closes under constant acceleration, from the speed at the middle of the sub-step.
float time_of_impact(float gap, float speed, float acceleration, float h) {
  if (gap <= 0) return 0;
  const float start = speed - acceleration * h / 2;
  const float end = std::sqrt(std::max(start * start - 2 * acceleration * gap, 0.0F));
  return std::clamp(2 * gap / (end - start), 0.0F, h);
}

/// Solves j ≥ 0, Kj ≥ wanted, by Gauss-Seidel. For one point this is the textbook's j = −(1 + e)·v / (n·K·n).
std::array<float, 4> normal_impulses(const Meeting& blow, const BatchBodies& bodies, std::uint32_t a, std::uint32_t b,
                                     const vec3& normal) {
  const mat3 inertia_a = bodies.rotations[a].inverse_inertia();
  const mat3 inertia_b = bodies.rotations[b].inverse_inertia();
  std::array<std::array<float, 4>, 4> response{};
  for (int i = 0; i < blow.count; ++i) {
    const vec3 turn_a = inertia_a * glm::cross(blow.arm_a[i], normal);
    const vec3 turn_b = inertia_b * glm::cross(blow.arm_b[i], normal);
    for (int k = 0; k < blow.count; ++k) {
      response[i][k] = bodies.states[a].inverse_mass + bodies.states[b].inverse_mass +
                       glm::dot(normal, glm::cross(turn_a, blow.arm_a[k]) + glm::cross(turn_b, blow.arm_b[k]));
    }
  }
  std::array<float, 4> impulses{};
  std::array<float, 4> missing = blow.wanted;
  for (int iteration = 0; iteration < (blow.count > 1 ? kMaxIterations : 1); ++iteration) {
    float changed = 0;
    for (int i = 0; i < blow.count; ++i) {
      const float change = std::max(missing[i] / response[i][i], -impulses[i]);
      impulses[i] += change;
      changed += std::abs(change);
      for (int k = 0; k < blow.count; ++k) missing[k] -= response[i][k] * change;
    }
    if (changed <= 1e-6F * (impulses[0] + impulses[1] + impulses[2] + impulses[3])) break;
  }
  return impulses;
}

/// Coulomb's impulse on b, at most `limit`. It comes after the normal impulse, so it can only take energy away.
vec3 friction_impulse(const mat3& response, const vec3& velocity, const ContactConstraint& patch, float limit) {
  const glm::mat2x3 plane(patch.tangent, glm::cross(patch.normal, patch.tangent));
  const glm::mat2 in_plane = glm::transpose(plane) * response * plane;
  const vec2 slip = glm::transpose(plane) * velocity;
  const vec2 stop = -(glm::inverse(in_plane) * slip);
  if (glm::length(stop) <= limit) return plane * stop;
  const vec2 against = -glm::normalize(slip);
  return plane * against * std::min(limit, glm::length(slip) / glm::dot(against, in_plane * against));
}

}  // namespace

// Slower than 2gh, a bounce would be over within a sub-step. Among resting bodies it has to outlast a whole step, or
// the give of their contacts would keep a stack rattling for ever.
void Impacts::add(const WorldState& state, const Schedule& schedule, const RowRef& ref) {
  auto* contact = static_cast<Contact*>(static_cast<ContactConstraint*>(ref.record));
  const float in_sub_step = glm::length(state.gravity()) / static_cast<float>(schedule.sub_steps);
  const float in_step = schedule.verlet ? 0 : std::abs(glm::dot(state.gravity(), contact->normal));
  const float threshold = std::max(2 * std::max(in_sub_step, in_step) * state.dt(), 1e-4F);
  pairs_.push_back({contact, ref.a, ref.b, state.bodies[contact->body_b].position,
                    state.bodies[contact->body_b].position - state.bodies[contact->body_a].position, threshold});
}

bool Impacts::resolve(Candidate& pair, BatchBodies& bodies, float h) {
  Contact& contact = *pair.contact;
  SolverBody& a = bodies.states[pair.a];
  SolverBody& b = bodies.states[pair.b];
  const vec3& n = contact.normal;
  const float acceleration = glm::dot(n, bodies.free_acceleration(pair.b) - bodies.free_acceleration(pair.a));
  // A point that bears a load is at rest, whatever the solver has left of its speed, unless a blow arrives.
  const bool disturbed = struck_[pair.a] + struck_[pair.b] > 0;
  std::array<float, 4> gaps{};
  std::array<float, 4> speeds{};
  Meeting blow{0, kHuge};
  for (int i = 0; i < contact.count; ++i) {
    const vec3 lever_a = glm::cross(contact.arm_a + contact.offset(i), n);
    const vec3 lever_b = glm::cross(contact.arm_b + contact.offset(i), n);
    gaps[i] = contact.separation[i] + glm::dot(n, b.travel - a.travel) + glm::dot(lever_b, b.turn) -
              glm::dot(lever_a, a.turn);
    speeds[i] = glm::dot(n, b.velocity - a.velocity) + glm::dot(lever_b, b.angular_velocity) -
                glm::dot(lever_a, a.angular_velocity);
    if (speeds[i] >= -pair.threshold || gaps[i] + speeds[i] * h > 0 || (contact.force[i] > 0 && !disturbed)) continue;
    blow.time = std::min(blow.time, time_of_impact(gaps[i], speeds[i], acceleration, h));
  }
  if (blow.time > h) return false;

  // Both bodies have to be pushed at one point in space, or angular momentum is lost. A ball's arm cannot move.
  const vec3 slid =
      pair.offset + b.travel - a.travel + (b.velocity - a.velocity) * blow.time + contact.arm_b - contact.arm_a;
  const vec3 shift_a = contact.round_a ? vec3(0) : slid;
  const vec3 shift_b = contact.round_a && !contact.round_b ? -slid : vec3(0);
  for (int i = 0; i < contact.count; ++i) {
    const float gap = gaps[i] + blow.time * (speeds[i] + acceleration * (blow.time - h) / 2);
    if (gap > 0.01F * (contact.slop + std::abs(speeds[i]) * h)) continue;

    blow.arm_a[blow.count] = contact.arm_a + contact.offset(i) + shift_a;
    blow.arm_b[blow.count] = contact.arm_b + contact.offset(i) + shift_b;
    const vec3 velocity =
        bodies.velocity_at(pair.b, blow.arm_b[blow.count]) - bodies.velocity_at(pair.a, blow.arm_a[blow.count]);
    const float speed = glm::dot(velocity, n) + acceleration * (blow.time - h / 2);
    blow.speed[blow.count] = speed;
    blow.wanted[blow.count++] = -speed - contact.restitution * std::min(speed, 0.0F);
    contact.approach = std::max(contact.approach, -speed);
  }
  const std::array<float, 4> impulses = normal_impulses(blow, bodies, pair.a, pair.b, n);
  const float total = impulses[0] + impulses[1] + impulses[2] + impulses[3];
  if (total <= 0) return false;
  std::array<vec3, 2> arms{};
  Impact impact{.normal = n, .restitution = contact.restitution, .impulse = total};
  for (int i = 0; i < blow.count; ++i) {
    arms[0] += blow.arm_a[i] * (impulses[i] / total);
    arms[1] += blow.arm_b[i] * (impulses[i] / total);
    impact.speed += blow.speed[i] * (impulses[i] / total);
  }
  strike(pair, impact, arms, blow.time, bodies);

  pair.impulse += total;
  return true;
}

void Impacts::strike(const Candidate& pair, const Impact& blow, const std::array<vec3, 2>& arms, float time,
                     BatchBodies& bodies) {
  const Contact& contact = *pair.contact;
  SolverBody& a = bodies.states[pair.a];
  SolverBody& b = bodies.states[pair.b];
  const vec3& n = blow.normal;
  const mat3 response_a = bodies.response(pair.a, arms[0]);
  const mat3 response_b = bodies.response(pair.b, arms[1]);
  const mat3 response = response_a + response_b;
  ImpactRecord& record = exchanges.emplace_back(ImpactRecord{contact.body_a, contact.body_b, blow, n * blow.impulse});
  record.impact.point = pair.origin + dvec3(b.travel + b.velocity * time + arms[1]);
  record.impact.inverse_mass_a = a.inverse_mass;
  record.impact.inverse_mass_b = b.inverse_mass;
  record.impact.turning_a = glm::dot(n, response_a * n) - a.inverse_mass;
  record.impact.turning_b = glm::dot(n, response_b * n) - b.inverse_mass;
  record.normal_loss = -blow.impulse * (blow.speed + glm::dot(n, response * n) * blow.impulse / 2);
  // The move that follows takes the new velocity for the whole sub-step, so the part before the blow is taken back.
  const auto push = [&](const vec3& impulse) {
    bodies.apply_impulse(pair.a, arms[0], -impulse);
    bodies.apply_impulse(pair.b, arms[1], impulse);
    a.travel += impulse * (a.inverse_mass * time);
    b.travel -= impulse * (b.inverse_mass * time);
  };
  push(record.impulse);
  if (contact.friction == 0) return;
  const vec3 velocity = bodies.velocity_at(pair.b, arms[1]) - bodies.velocity_at(pair.a, arms[0]);
  const vec3 friction = friction_impulse(response, velocity, contact, contact.friction * blow.impulse);
  push(friction);
  record.impulse += friction;
  record.friction_loss = -glm::dot(friction, velocity + response * friction / 2.0F);
}

void Impacts::resolve(BatchBodies& bodies, float h) {
  if (pairs_.empty()) return;
  struck_.assign(bodies.states.size(), 0);
  bool any = true;
  for (std::uint32_t sweep = 1; any && sweep <= kMaxSweeps; ++sweep) {
    any = false;
    // Back and forth, so that a blow runs down a row in one or two sweeps whichever way the row is listed.
    for (std::size_t turn = 0; turn < pairs_.size(); ++turn) {
      Candidate& pair = pairs_[sweep % 2 == 1 ? turn : pairs_.size() - 1 - turn];
      if (std::max(struck_[pair.a], struck_[pair.b]) + 1 < sweep || !resolve(pair, bodies, h)) continue;
      struck_[pair.a] = struck_[pair.b] = sweep;
      struck_[0] = 0;
      any = true;
    }
  }
}

void Impacts::store() const {
  for (const Candidate& pair : pairs_) pair.contact->impulse += pair.contact->struck = pair.impulse;
}

}  // namespace mulli
