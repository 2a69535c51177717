#include "solver/springs.hpp"

namespace mulli {

std::uint32_t Springs::prepare(const BatchBodies& bodies, float h, Rows& rows) {
  any_damping_ = false;
  if (springs_.empty()) return 0;
  stiffness_.assign(bodies.states.size(), 0);
  for (const Spring& spring : springs_) {
    stiffness_[spring.a] += spring.record->free[0].stiffness;
    stiffness_[spring.b] += spring.record->free[0].stiffness;
  }
  std::size_t kept = 0;
  for (Spring& spring : springs_) {
    const JointRecord& record = *spring.record;
    const float a =
        point_response(bodies.states[spring.a].inverse_mass, bodies.rotations[spring.a].inverse_moments, record.arm_a);
    const float b =
        point_response(bodies.states[spring.b].inverse_mass, bodies.rotations[spring.b].inverse_moments, record.arm_b);
    if ((stiffness_[spring.a] * a + stiffness_[spring.b] * b) * h * h > square(kMaxSpringTurn)) {
      rows.add(kKindOf<SpringLink>, {spring.record, spring.a, spring.b});
      continue;
    }
    // Damping leaves e⁻ˣ of the speed. This factor gives that to second order, and never more than stops the ends.
    const float x = record.free[0].damping * (a + b) * h / 2;
    spring.drag = record.free[0].damping * h / 2 * (1 + x / 2) / (1 + x + x * x / 2);
    spring.off_centre = record.arm_a != vec3(0) || record.arm_b != vec3(0);
    any_damping_ = any_damping_ || spring.drag > 0;
    springs_[kept++] = spring;
  }
  const std::size_t implicit = springs_.size() - kept;
  springs_.resize(kept);
  measure(bodies, 0);
  return static_cast<std::uint32_t>(implicit);
}

void Springs::measure(const BatchBodies& bodies, float time) {
  for (Spring& spring : springs_) {
    const JointRecord& record = *spring.record;
    vec3 span = record.offset + (bodies.states[spring.b].travel - bodies.states[spring.a].travel);
    if (spring.off_centre) {
      spring.arm_a = bodies.rotations[spring.a].rotation * record.arm_a;
      spring.arm_b = bodies.rotations[spring.b].rotation * record.arm_b;
      span += spring.arm_b - spring.arm_a;
    }
    const float length = glm::length(span);
    spring.direction = length > 1e-9F ? span * (1 / length) : vec3(0, 1, 0);
    spring.tension = record.free[0].stiffness * (length - record.length - record.length_rate * time);
  }
}

void Springs::pull(BatchBodies& bodies, const Spring& spring, float impulse) {
  const vec3 on_a = spring.direction * impulse;
  if (spring.off_centre) {
    bodies.apply_impulse(spring.a, spring.arm_a, on_a);
    bodies.apply_impulse(spring.b, spring.arm_b, -on_a);
    return;
  }
  bodies.states[spring.a].velocity += on_a * bodies.states[spring.a].inverse_mass;
  bodies.states[spring.b].velocity -= on_a * bodies.states[spring.b].inverse_mass;
}

void Springs::kick(BatchBodies& bodies, float time) const {
  for (const Spring& spring : springs_) pull(bodies, spring, spring.tension * time);
}

void Springs::damp(BatchBodies& bodies) {
  if (!any_damping_) return;
  for (Spring& spring : springs_) {
    const vec3 velocity = spring.off_centre
                              ? bodies.velocity_at(spring.b, spring.arm_b) - bodies.velocity_at(spring.a, spring.arm_a)
                              : bodies.states[spring.b].velocity - bodies.states[spring.a].velocity;
    spring.damped = spring.drag * glm::dot(velocity, spring.direction);
    pull(bodies, spring, spring.damped);
  }
}

void Springs::store(float h) const {
  for (const Spring& spring : springs_)
    spring.record->free[0].spring_load = -(spring.tension + spring.damped / (h / 2));
}

}  // namespace mulli
