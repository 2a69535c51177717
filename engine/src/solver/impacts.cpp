#include "solver/impacts.hpp"

#include <algorithm>

namespace mulli {
namespace {

/// What still approaches after this many sweeps is an inelastic collapse, which the contact rows finish.
constexpr std::uint32_t kMaxSweeps = 100;
constexpr int kMaxIterations = 64;

/// A point is resolved in a sub-step if it would close within this many.
constexpr float kReach = 1.02F;

/// The points of a manifold that meet at one instant. A manifold is one impact, not four.
struct Meeting {
  int count = 0;
  float time = 0;  ///< from the start of the sub-step, s
  std::array<vec3, 4> arm_a{};
  std::array<vec3, 4> arm_b{};
  std::array<float, 4> speed{};   ///< of parting, m/s
  std::array<float, 4> wanted{};  ///< change of the parting speed, m/s
};

/// Solves j ≥ 0, Kj ≥ wanted, by Gauss-Seidel. For one point this is the textbook's j = −(1 + e)·v / (n·K·n).
std::array<float, 4> normal_impulses(const Meeting& meeting, const BatchBodies& bodies, std::uint32_t a,
                                     std::uint32_t b, const vec3& normal) {
  const mat3 inertia_a = bodies.rotations[a].inverse_inertia();
  const mat3 inertia_b = bodies.rotations[b].inverse_inertia();
  std::array<std::array<float, 4>, 4> response{};
  for (int i = 0; i < meeting.count; ++i) {
    const vec3 turn_a = inertia_a * glm::cross(meeting.arm_a[i], normal);
    const vec3 turn_b = inertia_b * glm::cross(meeting.arm_b[i], normal);
    for (int k = 0; k < meeting.count; ++k) {
      response[i][k] = bodies.states[a].inverse_mass + bodies.states[b].inverse_mass +
                       glm::dot(normal, glm::cross(turn_a, meeting.arm_a[k]) + glm::cross(turn_b, meeting.arm_b[k]));
    }
  }
  std::array<float, 4> impulses{};
  std::array<float, 4> missing = meeting.wanted;
  for (int iteration = 0; iteration < (meeting.count > 1 ? kMaxIterations : 1); ++iteration) {
    float changed = 0;
    for (int i = 0; i < meeting.count; ++i) {
      const float change = std::max(missing[i] / response[i][i], -impulses[i]);
      impulses[i] += change;
      changed += std::abs(change);
      for (int k = 0; k < meeting.count; ++k) missing[k] -= response[i][k] * change;
    }
    if (changed <= 1e-6F * (impulses[0] + impulses[1] + impulses[2] + impulses[3])) break;
  }
  return impulses;
}

/// Coulomb's impulse on b, at most `limit`. It comes after the normal impulse, so it can only take energy away.
vec3 friction_impulse(const mat3& response, const vec3& velocity, const ContactConstraint& contact, float limit) {
  const glm::mat2x3 plane(contact.tangent, glm::cross(contact.normal, contact.tangent));
  const glm::mat2 in_plane = glm::transpose(plane) * response * plane;
  const vec2 slip = glm::transpose(plane) * velocity;
  const vec2 stop = -(glm::inverse(in_plane) * slip);
  if (glm::length(stop) <= limit) return plane * stop;
  const vec2 against = -glm::normalize(slip);
  return plane * against * std::min(limit, glm::length(slip) / glm::dot(against, in_plane * against));
}

}  // namespace

float time_of_impact(float gap, float speed, float acceleration, float h) {
  if (gap <= 0) return 0;
  const float start = speed - acceleration * h / 2;
  const float end = std::sqrt(std::max(start * start - 2 * acceleration * gap, 0.0F));
  return std::clamp(2 * gap / (end - start), 0.0F, h);
}

void Impacts::clear() {
  pairs_.clear();
  records_.clear();
}

// Among resting bodies a bounce has to outlast a whole step, or the give of their contacts would keep a stack rattling
// for ever.
void Impacts::add(const WorldState& state, const Schedule& schedule, const Edge& edge, const RowRef& ref,
                  const BatchBodies& bodies) {
  Contact& contact = edge.contact();
  fall_speed_ = glm::length(state.gravity()) * state.dt() / static_cast<float>(schedule.sub_steps);
  const bool rests = edge.a_rests || edge.b_rests;
  const float in_step = rests ? std::abs(glm::dot(state.gravity(), contact.normal)) * state.dt() : 0;
  const vec3 acceleration = (edge.b_rests ? vec3(0) : bodies.free_acceleration(ref.b)) -
                            (edge.a_rests ? vec3(0) : bodies.free_acceleration(ref.a));
  pairs_.push_back({&contact, ref.a, ref.b, state.bodies[contact.body_b].position,
                    state.bodies[contact.body_b].position - state.bodies[contact.body_a].position,
                    bounce_threshold(std::max(fall_speed_, in_step)), glm::dot(contact.normal, acceleration)});
}

bool Impacts::resolve(Candidate& pair, BatchBodies& bodies, float h, float weight) {
  Contact& contact = *pair.contact;
  SolverBody& a = bodies.states[pair.a];
  SolverBody& b = bodies.states[pair.b];
  const vec3& n = contact.normal;
  const float acceleration = pair.acceleration;
  const float kick = acceleration * weight * h;
  // A point that bears a load is at rest, whatever the solver has left of its speed, unless an impact arrives.
  const bool disturbed = last_hits_[pair.a] + last_hits_[pair.b] > 0;
  std::array<float, 4> gaps{};
  std::array<float, 4> speeds{};
  Meeting meeting{0, kHuge};
  for (int i = 0; i < contact.count; ++i) {
    const vec3 lever_a = glm::cross(contact.arm_a + contact.offset(i), n);
    const vec3 lever_b = glm::cross(contact.arm_b + contact.offset(i), n);
    gaps[i] = contact.separation[i] + glm::dot(n, b.travel - a.travel) + glm::dot(lever_b, b.turn) -
              glm::dot(lever_a, a.turn);
    speeds[i] = glm::dot(n, b.velocity - a.velocity) + glm::dot(lever_b, b.angular_velocity) -
                glm::dot(lever_a, a.angular_velocity) + kick;
    // The kick is only estimated. A near miss is taken too, since the contact rows would stop it with no bounce.
    const float reach = (kReach * -speeds[i] + fall_speed_) * h;
    if (speeds[i] >= -pair.threshold || gaps[i] > reach || (contact.force[i] > 0 && !disturbed)) continue;
    meeting.time = std::min(meeting.time, time_of_impact(gaps[i], speeds[i], acceleration, h));
  }
  if (meeting.time > h) return false;

  // Both bodies have to be pushed at one point in space, or angular momentum is lost. A ball's arm cannot move.
  const vec3 slid =
      pair.offset + b.travel - a.travel + (b.velocity - a.velocity) * meeting.time + contact.arm_b - contact.arm_a;
  const vec3 shift_a = contact.round_a ? vec3(0) : slid;
  const vec3 shift_b = contact.round_a && !contact.round_b ? -slid : vec3(0);
  float nearest = kHuge;
  for (int i = 0; i < contact.count; ++i) {
    gaps[i] += meeting.time * (speeds[i] + acceleration * (meeting.time - h) / 2);
    if (speeds[i] < -pair.threshold) nearest = std::min(nearest, std::max(gaps[i], 0.0F));
  }
  for (int i = 0; i < contact.count; ++i) {
    if (gaps[i] > nearest + meeting_gap(contact.slop, speeds[i], h)) continue;

    meeting.arm_a[meeting.count] = contact.arm_a + contact.offset(i) + shift_a;
    meeting.arm_b[meeting.count] = contact.arm_b + contact.offset(i) + shift_b;
    const vec3 velocity = bodies.velocity_at(pair.b, meeting.arm_b[meeting.count]) -
                          bodies.velocity_at(pair.a, meeting.arm_a[meeting.count]);
    const float speed = glm::dot(velocity, n) + kick + acceleration * (meeting.time - h / 2);
    meeting.speed[meeting.count] = speed;
    meeting.wanted[meeting.count++] = -speed - contact.restitution * std::min(speed, 0.0F);
    contact.approach = std::max(contact.approach, -speed);
  }
  const std::array<float, 4> impulses = normal_impulses(meeting, bodies, pair.a, pair.b, n);
  const float total = impulses[0] + impulses[1] + impulses[2] + impulses[3];
  if (total <= 0) return false;
  std::array<vec3, 2> arms{};
  Impact impact{.normal = n, .restitution = contact.restitution, .impulse = total};
  for (int i = 0; i < meeting.count; ++i) {
    arms[0] += meeting.arm_a[i] * (impulses[i] / total);
    arms[1] += meeting.arm_b[i] * (impulses[i] / total);
    impact.speed += meeting.speed[i] * (impulses[i] / total);
  }
  apply(pair, impact, arms, meeting.time, bodies);

  pair.impulse += total;
  return true;
}

void Impacts::apply(const Candidate& pair, const Impact& impact, const std::array<vec3, 2>& arms, float time,
                    BatchBodies& bodies) {
  const Contact& contact = *pair.contact;
  SolverBody& a = bodies.states[pair.a];
  SolverBody& b = bodies.states[pair.b];
  const vec3& n = impact.normal;
  const mat3 response_a = bodies.response(pair.a, arms[0]);
  const mat3 response_b = bodies.response(pair.b, arms[1]);
  const mat3 response = response_a + response_b;
  ImpactRecord& record =
      records_.emplace_back(ImpactRecord{contact.body_a, contact.body_b, impact, n * impact.impulse});
  record.impact.point = pair.origin + dvec3(b.travel + b.velocity * time + arms[1]);
  record.impact.inverse_mass_a = a.inverse_mass;
  record.impact.inverse_mass_b = b.inverse_mass;
  record.impact.turning_a = glm::dot(n, response_a * n) - a.inverse_mass;
  record.impact.turning_b = glm::dot(n, response_b * n) - b.inverse_mass;
  record.normal_loss = -impact.impulse * (impact.speed + glm::dot(n, response * n) * impact.impulse / 2);
  // The drift that follows takes the new velocity for the whole sub-step, so the part before the impact is taken back.
  const auto push = [&](const vec3& impulse) {
    bodies.apply_impulse(pair.a, arms[0], -impulse);
    bodies.apply_impulse(pair.b, arms[1], impulse);
    a.travel += impulse * (a.inverse_mass * time);
    b.travel -= impulse * (b.inverse_mass * time);
  };
  push(record.impulse);
  if (contact.friction == 0) return;
  const vec3 velocity =
      bodies.velocity_at(pair.b, arms[1]) - bodies.velocity_at(pair.a, arms[0]) + contact.surface_velocity;
  const vec3 friction = friction_impulse(response, velocity, contact, contact.friction * impact.impulse);
  push(friction);
  record.impulse += friction;
  record.conveyor_work = -glm::dot(friction, contact.surface_velocity);
  record.friction_loss = -glm::dot(friction, velocity + response * friction / 2.0F);
}

void Impacts::resolve(BatchBodies& bodies, float h, float weight) {
  if (pairs_.empty()) return;
  last_hits_.assign(bodies.states.size(), 0);
  bool any = true;
  for (std::uint32_t sweep = 1; any && sweep <= kMaxSweeps; ++sweep) {
    any = false;
    // The sweeps go back and forth, so that an impact runs down a row in one or two sweeps whichever way the row is
    // listed.
    for (std::size_t turn = 0; turn < pairs_.size(); ++turn) {
      Candidate& pair = pairs_[sweep % 2 == 1 ? turn : pairs_.size() - 1 - turn];
      if (std::max(last_hits_[pair.a], last_hits_[pair.b]) + 1 < sweep || !resolve(pair, bodies, h, weight)) continue;
      last_hits_[pair.a] = last_hits_[pair.b] = sweep;
      last_hits_[0] = 0;
      any = true;
    }
  }
}

void Impacts::store(std::vector<ImpactRecord>& records) const {
  records.insert(records.end(), records_.begin(), records_.end());
  for (const Candidate& pair : pairs_) pair.contact->impulse += pair.contact->struck = pair.impulse;
}

}  // namespace mulli
