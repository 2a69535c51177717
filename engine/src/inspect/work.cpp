// An impulse P that acts while a velocity goes from u₀ to u₁ does the work P·(u₀ + u₁)/2, and a constant force does the
// work F·Δx. Every term is computed in this way from the loads that the solver left, and none as a difference of
// energies. The account's remainder is therefore a real test of the solver.
#include "inspect/work.hpp"

#include "inspect/access.hpp"
#include "solver/mouse_joint.hpp"
#include "solver/springs.hpp"
#include "state/attachments.hpp"

namespace mulli {
namespace {

/// Returns the mean square over a step of a rate that goes from `first` to `last` with a given mean, taking it to be a
/// parabola in time. In Legendre polynomials that is mean + a·P₁ + b·P₂, with a = (last − first)/2 and b = (first +
/// last)/2 − mean, and its mean square is mean² + a²/3 + b²/5.
float mean_square(float first, float last, float mean) {
  return square(mean) + square(last - first) / 12 + square((first + last) / 2 - mean) / 5;
}

/// The energy in a spring counts as an impact loss when it breaks. A slot that was already empty adds zero.
void add_break(const ConstraintSample& start, WorkTerms& terms) {
  terms.rigid.energy_change -= start.elastic;
  terms.rigid.impacts += start.elastic;
}

/// The direct solver sums the work of machine rows and transmissions itself, from the impulses of each sub-step.
void add_summed(const ConstraintWork& work, WorkSums& sums) {
  sums.motors += work.motors;
  sums.friction += work.friction;
  sums.damping += work.damping;
  sums.impacts += work.impacts;
}

/// A body's mean motion over one step. Contacts read this instead of the Body, which is about six times as large.
struct MeanMotion {
  vec3 velocity{0};  ///< the mean of the velocities at the start and the end of the step, m/s
  vec3 spin{0};      ///< the same mean of the angular velocities, rad/s
  bool exists = false;
  bool awake = false;
  bool kinematic = false;
  bool soft = false;  ///< whether its island has cloth, hair or liquid
};

/// Adds up the work that each body, constraint and applied load did in the last step.
class WorkCalculator {
 public:
  WorkCalculator(const Simulation& simulation, const EnergySnapshot& before, const EnergySnapshot& after);

  [[nodiscard]] WorkTerms total(ThreadPool& pool) const;

 private:
  WorkSums& sums_for(WorkTerms& terms, std::uint32_t a, std::uint32_t b) const {
    return motions_[a].soft || (b != kNone && motions_[b].soft) ? terms.soft : terms.rigid;
  }

  /// Returns the mean velocity over the step of a point on a body, m/s.
  [[nodiscard]] vec3 mean_velocity(std::uint32_t slot, const vec3& arm) const {
    return motions_[slot].velocity + glm::cross(motions_[slot].spin, arm);
  }

  [[nodiscard]] const vec3& mean_spin(std::uint32_t slot) const { return motions_[slot].spin; }

  [[nodiscard]] bool was_simulated(std::uint32_t a, std::uint32_t b) const {
    return motions_[a].exists && motions_[b].exists && (motions_[a].awake || motions_[b].awake);
  }

  void mark_soft_bodies(const Islands& islands);
  void add_body(std::uint32_t slot, WorkTerms& terms) const;
  void add_kinematic(std::uint32_t slot, const vec3& arm, const vec3& impulse_on_other, WorkSums& sums) const;
  void add_contact(const Contact& contact, WorkTerms& terms) const;
  void add_grain_contact(const GrainContact& contact, WorkTerms& terms) const;
  void add_link_contact(const LinkContact& found, WorkTerms& terms) const;
  void add_link(std::uint32_t slot, WorkTerms& terms) const;
  void add_joint(std::uint32_t slot, WorkTerms& terms) const;
  void add_transmission(const Transmission& transmission, WorkTerms& terms) const;
  void add_step_log(WorkTerms& terms) const;

  const WorldState& state_;
  const EnergySnapshot& before_;
  const EnergySnapshot& after_;
  std::vector<MeanMotion> motions_;  ///< by body slot
};

WorkCalculator::WorkCalculator(const Simulation& simulation, const EnergySnapshot& before, const EnergySnapshot& after)
    : state_(simulation.state), before_(before), after_(after) {
  motions_.reserve(after.bodies.size());
  for (std::uint32_t slot = 0; slot < after.bodies.size(); ++slot) {
    const BodySample& start = before.bodies[slot];
    const BodySample& now = after.bodies[slot];
    motions_.push_back({(start.velocity + now.velocity) / 2.0F, (start.angular_velocity + now.angular_velocity) / 2.0F,
                        state_.bodies.used(slot), state_.is_awake(slot), now.kinematic});
  }
  mark_soft_bodies(simulation.islands());
}

void WorkCalculator::mark_soft_bodies(const Islands& islands) {
  bool any = false;
  for (std::uint32_t island = 0; island < islands.count(); ++island) any = any || islands.is_soft(island);
  if (!any) return;
  for (const Batch& batch : islands.batches()) {
    if (batch.schedule.verlet) continue;
    for (const std::uint32_t slot : batch.bodies) {
      // A grain that was poured into the slot of one that was drained has no island yet.
      const Body& body = state_.bodies[slot];
      motions_[slot].soft = body.dynamic() && body.island != kNone && islands.is_soft(body.island);
    }
  }
}

// A changed generation means that a grain was poured or drained in the step, and its energy counts as an edit.
void WorkCalculator::add_body(std::uint32_t slot, WorkTerms& terms) const {
  const BodySample& start = before_.bodies[slot];
  const BodySample& now = after_.bodies[slot];
  WorkSums& sums = sums_for(terms, slot, kNone);
  sums.energy_change += now.energy - start.energy;
  if (start.generation != now.generation) {
    sums.edits += now.energy - start.energy;
    return;
  }
  const Body& body = state_.bodies[slot];
  const bool grabbed = state_.grab && state_.grab->body() == slot;
  if (!(now.damped || grabbed) || !body.dynamic() || !motions_[slot].awake) return;
  const float dt = state_.dt();
  if (body.linear_damping > 0) {
    float speed_squared = 0;
    for (int axis = 0; axis < 3; ++axis)
      speed_squared += mean_square(start.velocity[axis], body.velocity[axis], body.travel[axis] / dt);
    sums.damping += body.linear_damping * speed_squared * dt / body.inverse_mass;
  }
  if (const float rate = body.angular_damping + (grabbed ? kGripDamping : 0); rate > 0) {
    Body midway = body;
    midway.angular_velocity = mean_spin(slot);
    sums.damping += rate * glm::dot(spin_momentum(midway), midway.angular_velocity) * dt;
  }
  if (grabbed)
    sums.hand += glm::dot(state_.grab->mean_force,
                          body.travel + glm::cross(mean_spin(slot), body.rotation * state_.grab->arm) * dt);
}

// The work that a kinematic body does on another body counts as motor work.
void WorkCalculator::add_kinematic(std::uint32_t slot, const vec3& arm, const vec3& impulse_on_other,
                                   WorkSums& sums) const {
  if (slot != kNone && motions_[slot].kinematic)
    sums.motors += glm::dot(impulse_on_other, state_.bodies[slot].velocity_at(arm));
}

// An impact has its own ImpactRecord. The rest of such a contact's impulse acted after the impact, so its work is taken
// at the final velocities instead of the mean ones.
[[gnu::flatten]] void WorkCalculator::add_contact(const Contact& contact, WorkTerms& terms) const {
  const std::uint32_t a = contact.body_a;
  const std::uint32_t b = contact.body_b;
  if (contact.count == 0 || contact.impulse == 0 || !was_simulated(a, b)) return;
  const float dt = state_.dt();
  const vec3 pressure_centre = centre_of_pressure(contact);
  const auto velocity = [&](std::uint32_t slot, const vec3& arm) {
    const BodySample& now = after_.bodies[slot];
    return contact.struck > 0 ? now.velocity + glm::cross(now.angular_velocity, arm) : mean_velocity(slot, arm);
  };
  const auto relative = [&](const vec3& offset) {
    return velocity(b, contact.arm_b + offset) - velocity(a, contact.arm_a + offset);
  };
  const vec3 normal_impulse = contact.normal * (contact.impulse - contact.struck);
  const vec3 couple = contact.normal * contact.twist_torque + contact.rolling_torque;
  WorkSums& sums = sums_for(terms, a, b);
  sums.impacts -= glm::dot(normal_impulse, relative(pressure_centre));
  sums.friction -=
      glm::dot(contact.friction_impulse, relative(vec3(0))) + glm::dot(couple, mean_spin(b) - mean_spin(a)) * dt;
  const float conveyor_work = -glm::dot(contact.friction_impulse, contact.surface_velocity);
  sums.motors += conveyor_work;
  sums.friction += conveyor_work;
  add_kinematic(a, contact.arm_a + pressure_centre, normal_impulse + contact.friction_impulse, sums);
  add_kinematic(b, contact.arm_b + pressure_centre, -normal_impulse - contact.friction_impulse, sums);
}

[[gnu::flatten]] void WorkCalculator::add_grain_contact(const GrainContact& contact, WorkTerms& terms) const {
  if (!was_simulated(contact.a, contact.b)) return;
  const vec3 displacement = (motions_[contact.b].velocity - motions_[contact.a].velocity) * state_.dt();
  WorkSums& sums = sums_for(terms, contact.a, contact.b);
  sums.impacts -= contact.force * glm::dot(contact.normal, displacement);
  sums.friction -= glm::dot(contact.friction_force, displacement);
}

void WorkCalculator::add_link_contact(const LinkContact& found, WorkTerms& terms) const {
  const Contact& contact = found.contact;
  const auto velocity_along = [&](std::uint32_t slot, float along) {
    const Link& link = state_.links[slot];
    return glm::mix(mean_velocity(link.a, state_.bodies[link.a].rotation * link.def.anchor_a),
                    mean_velocity(link.b, state_.bodies[link.b].rotation * link.def.anchor_b), along);
  };
  WorkSums& sums = sums_for(terms, contact.body_a, contact.body_b);
  for (int i = 0; i < contact.count; ++i) {
    const vec3 other = found.other_link != kNone ? velocity_along(found.other_link, found.along_other[i])
                                                 : mean_velocity(contact.body_b, contact.arm_b + contact.offset(i));
    const vec3 displacement = (other - velocity_along(found.link, found.along[i])) * state_.dt();
    sums.impacts -= contact.force[i] * glm::dot(contact.normal, displacement);
    const float conveyor_work = -glm::dot(found.friction[i], contact.surface_velocity) * state_.dt();
    sums.motors += conveyor_work;
    sums.friction += conveyor_work - glm::dot(found.friction[i], displacement);
  }
}

void WorkCalculator::add_link(std::uint32_t slot, WorkTerms& terms) const {
  const ConstraintSample& start = before_.links[slot];
  const ConstraintSample& now = after_.links[slot];
  if (!state_.links.used(slot)) return add_break(start, terms);
  const Link& link = state_.links[slot];
  WorkSums& sums = sums_for(terms, link.a, link.b);
  sums.energy_change += now.elastic - start.elastic;
  if (link.route != kNone) return add_transmission(state_.routes[link.route].record, terms);
  if (!was_simulated(link.a, link.b)) return;
  const float dt = state_.dt();
  const auto [a, b] = frames_of(state_, link);
  const vec3 impulse = extension_of(state_, link).direction * (link.mean_tension() * dt);
  add_kinematic(link.a, a.body.rotation * vec3(a.arm), -impulse, sums);
  add_kinematic(link.b, b.body.rotation * vec3(b.arm), impulse, sums);
  if (link.def.type == LinkType::Spring) {
    const float stretch = (start.coordinate - start.rest + now.coordinate - now.rest) / 2;
    sums.motors -= link.def.stiffness * stretch * (now.rest - start.rest);
    sums.damping += link.def.damping * mean_square(start.rate, now.rate, (now.coordinate - start.coordinate) / dt) * dt;
    return;
  }
  sums.motors -= link.mean_tension() * (now.rest - start.rest);
  // A cable that snaps taut is an inelastic impact. It loses ½·m·(u₀² − u₁²), where m is the effective mass.
  if (link.def.type == LinkType::Cable && start.rate > std::abs(now.rate) &&
      start.coordinate + start.rate * dt > now.rest) {
    const auto response = [](const BodyFrame& end) {
      return point_response(end.body.inverse_mass, end.body.inverse_moments, end.arm);
    };
    sums.impacts += (square(start.rate) - square(now.rate)) / (2 * (response(a) + response(b)));
  }
}

void WorkCalculator::add_joint(std::uint32_t slot, WorkTerms& terms) const {
  const ConstraintSample& start = before_.joints[slot];
  const ConstraintSample& now = after_.joints[slot];
  if (!state_.joints.used(slot)) return add_break(start, terms);
  const Joint& joint = state_.joints[slot];
  const std::uint32_t a = joint.def.a.index;
  const std::uint32_t b = joint.def.b ? joint.def.b.index : kNone;
  WorkSums& sums = sums_for(terms, a, b);
  sums.energy_change += now.elastic - start.elastic;
  if (!was_simulated(a, b != kNone ? b : a)) return;
  const float dt = state_.dt();
  for (const std::uint32_t end : {a, b}) {
    if (end == kNone || !motions_[end].kinematic) continue;
    const vec3 arm(frames_of(state_, joint).second.world_position() - state_.bodies[end].position);
    add_kinematic(end, arm, reaction_of(state_, joint, JointLoads::All).force * (end == b ? dt : -dt), sums);
  }
  if (joint.machine) return add_summed(joint.record.work, sums);
  const float mean_rate = (start.rate + now.rate) / 2;
  const vec3 relative = joint.layout().slides()
                            ? frames_of(state_, joint).first.world_rotation() * vec3(mean_rate, 0, 0)
                            : mean_spin(a) - (b != kNone ? mean_spin(b) : vec3(0));
  if (joint.def.limits || joint.def.cone) {
    const auto [first, second] = frames_of(state_, joint);
    const JointReaction impulse = limit_impulse(joint, first, second);
    sums.impacts -= glm::dot(joint.layout().slides() ? impulse.force : impulse.torque, relative);
  }
  if (!joint.layout().driven()) return;
  sums.damping += joint.def.damping * mean_square(start.rate, now.rate, mean_rate) * dt;
  // A motor whose target speed is zero is a brake, so its work counts as friction.
  const float work = joint.record.free[0].motor_impulse * mean_rate;
  joint.def.motor_speed != 0 ? sums.motors += work : sums.friction -= work;
}

void WorkCalculator::add_transmission(const Transmission& transmission, WorkTerms& terms) const {
  const bool soft = std::ranges::any_of(transmission.bodies,
                                        [&](std::uint32_t slot) { return slot != kNone && motions_[slot].soft; });
  add_summed(transmission.work, soft ? terms.soft : terms.rigid);
}

// The air takes the work of a body's motion through it, and the wind gives the rest.
void WorkCalculator::add_step_log(WorkTerms& terms) const {
  for (const AppliedLoad& load : state_.log.loads) {
    const double work = glm::dot(load.force, state_.bodies[load.body].travel) +
                        glm::dot(load.torque, mean_spin(load.body)) * state_.dt();
    WorkSums& sums = sums_for(terms, load.body, kNone);
    if (load.source == ForceSource::Drag) {
      const double wind = glm::dot(load.force, state_.settings.wind) * state_.dt();
      sums.fields += wind;
      sums.damping += wind - work;
      continue;
    }
    (load.source == ForceSource::Field  ? sums.fields
     : load.source == ForceSource::Hand ? sums.hand
                                        : sums.motors) += work;
  }
  for (const ImpactRecord& record : state_.log.impacts) {
    WorkSums& sums = sums_for(terms, record.a, record.b);
    sums.impacts += record.normal_loss;
    sums.friction += record.friction_loss;
    sums.motors += record.conveyor_work;
    add_kinematic(record.a, record.impact.point - state_.bodies[record.a].position, record.impulse, sums);
    add_kinematic(record.b, record.impact.point - state_.bodies[record.b].position, -record.impulse, sums);
  }
}

WorkTerms WorkCalculator::total(ThreadPool& pool) const {
  constexpr std::uint32_t kBucketsInATask = 4;
  WorkTerms terms;
  terms.soft.energy_change = after_.soft_energy - before_.soft_energy;
  const auto add_each = [&](const auto& records, auto add) {
    terms += parallel_sum<WorkTerms>(count_of(records), pool,
                                     [&](std::uint32_t index, WorkTerms& sum) { (this->*add)(records[index], sum); });
  };
  const auto add_slots = [&](std::uint32_t count, auto add) {
    terms += parallel_sum<WorkTerms>(count, pool, [&](std::uint32_t slot, WorkTerms& sum) { (this->*add)(slot, sum); });
  };
  add_slots(state_.bodies.slots(), &WorkCalculator::add_body);
  add_slots(state_.links.slots(), &WorkCalculator::add_link);
  add_slots(state_.joints.slots(), &WorkCalculator::add_joint);
  const auto& buckets = state_.contacts.buckets;
  terms += parallel_sum<WorkTerms>(
      count_of(buckets), pool,
      [&](std::uint32_t index, WorkTerms& sum) {
        for (const Contact& contact : buckets[index].contacts) add_contact(contact, sum);
      },
      kBucketsInATask);
  add_each(state_.particle_contacts.records, &WorkCalculator::add_contact);
  add_each(state_.grain_contacts.records, &WorkCalculator::add_grain_contact);
  add_each(state_.link_contacts, &WorkCalculator::add_link_contact);
  state_.gears.each([&](std::uint32_t slot) { add_transmission(state_.gears[slot].record, terms); });
  add_step_log(terms);
  state_.aggregates.each([&](std::uint32_t slot) {
    sums_for(terms, state_.aggregates[slot].def.particles[0].index, kNone).energy_change +=
        after_.aggregates[slot] - before_.aggregates[slot];
  });
  return terms;
}

}  // namespace

WorkTerms compute_work(const Simulation& simulation, const EnergySnapshot& before, const EnergySnapshot& after) {
  return WorkCalculator(simulation, before, after).total(simulation.pool());
}

}  // namespace mulli
