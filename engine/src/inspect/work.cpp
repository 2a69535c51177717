// An impulse P that acts while a velocity goes from u₀ to u₁ does the work P·(u₀ + u₁)/2, and a steady force does
// its work along the way gone. Each entry is found so, from the loads that the solver left, and none by difference;
// the remainder is therefore a real test of the solver.
#include "inspect/work.hpp"

#include "inspect/access.hpp"
#include "solver/mouse_joint.hpp"
#include "solver/springs.hpp"
#include "state/attachments.hpp"

namespace mulli {
namespace {

/// The mean square of a rate that goes from `first` to `last` with a given mean, taken as a parabola in time.
float mean_square(float first, float last, float mean) {
  return square(mean) + square(last - first) / 12 + square((first + last) / 2 - mean) / 5;
}

/// What a spring held is lost when it breaks. A slot that was empty held nothing.
void book_break(const TieNote& start, WorkTerms& page) {
  page.rigid.gain -= start.elastic;
  page.rigid.impacts += start.elastic;
}

/// A body through one step. Each of its contacts reads this, which is a sixth of its size.
struct Passage {
  vec3 velocity{0};  ///< the mean of that at the start and that at the end, m/s
  vec3 spin{0};      ///< likewise, rad/s
  bool exists = false;
  bool awake = false;
  bool kinematic = false;
  bool soft = false;  ///< solved together with cloth, hair or liquid
};

class Ledger {
 public:
  Ledger(const Simulation& simulation, const Inventory& before, const Inventory& after);

  [[nodiscard]] WorkTerms sum_up(ThreadPool& pool) const;

 private:
  Entries& entries(WorkTerms& page, std::uint32_t a, std::uint32_t b) const {
    return passages_[a].soft || (b != kNone && passages_[b].soft) ? page.soft : page.rigid;
  }

  /// Of a point of a body through the step.
  [[nodiscard]] vec3 mean_velocity(std::uint32_t slot, const vec3& arm) const {
    return passages_[slot].velocity + glm::cross(passages_[slot].spin, arm);
  }

  [[nodiscard]] const vec3& mean_spin(std::uint32_t slot) const { return passages_[slot].spin; }

  [[nodiscard]] bool took_part(std::uint32_t a, std::uint32_t b) const {
    return passages_[a].exists && passages_[b].exists && (passages_[a].awake || passages_[b].awake);
  }

  void find_soft(const Islands& islands);
  void book_body(std::uint32_t slot, WorkTerms& page) const;
  void book_kinematic(std::uint32_t slot, const vec3& arm, const vec3& impulse_on_other, Entries& entries) const;
  void book_contact(const Contact& contact, WorkTerms& page) const;
  void book_grains(const GrainContact& contact, WorkTerms& page) const;
  void book_link_contact(const LinkContact& found, WorkTerms& page) const;
  void book_link(std::uint32_t slot, WorkTerms& page) const;
  void book_joint(std::uint32_t slot, WorkTerms& page) const;
  void book_journal(WorkTerms& page) const;

  const WorldState& state_;
  const Inventory& before_;
  const Inventory& after_;
  std::vector<Passage> passages_;  ///< by body slot
};

Ledger::Ledger(const Simulation& simulation, const Inventory& before, const Inventory& after)
    : state_(simulation.state), before_(before), after_(after) {
  passages_.reserve(after.bodies.size());
  for (std::uint32_t slot = 0; slot < after.bodies.size(); ++slot) {
    const BodyNote& start = before.bodies[slot];
    const BodyNote& now = after.bodies[slot];
    passages_.push_back({(start.velocity + now.velocity) / 2.0F, (start.angular_velocity + now.angular_velocity) / 2.0F,
                         state_.bodies.used(slot), state_.is_awake(slot), now.kinematic});
  }
  find_soft(simulation.islands());
}

void Ledger::find_soft(const Islands& islands) {
  bool any = false;
  for (std::uint32_t island = 0; island < islands.count(); ++island) any = any || islands.is_soft(island);
  if (!any) return;
  for (const Batch& batch : islands.batches()) {
    if (batch.schedule.verlet) continue;
    for (const std::uint32_t slot : batch.bodies) {
      // A grain that was poured into the slot of one that was drained has no island yet.
      const Body& body = state_.bodies[slot];
      passages_[slot].soft = body.dynamic() && body.island != kNone && islands.is_soft(body.island);
    }
  }
}

// Grains that were poured or drained in the step are edits.
void Ledger::book_body(std::uint32_t slot, WorkTerms& page) const {
  const BodyNote& start = before_.bodies[slot];
  const BodyNote& now = after_.bodies[slot];
  Entries& own = entries(page, slot, kNone);
  own.gain += now.energy - start.energy;
  if (start.generation != now.generation) {
    own.edits += now.energy - start.energy;
    return;
  }
  const Body& body = state_.bodies[slot];
  const bool gripped = state_.grab && state_.grab->body() == slot;
  if (!(now.damped || gripped) || !body.dynamic() || !passages_[slot].awake) return;
  const float dt = state_.dt();
  if (body.linear_damping > 0) {
    float speed_squared = 0;
    for (int axis = 0; axis < 3; ++axis)
      speed_squared += mean_square(start.velocity[axis], body.velocity[axis], body.travel[axis] / dt);
    own.damping += body.linear_damping * speed_squared * dt / body.inverse_mass;
  }
  if (const float rate = body.angular_damping + (gripped ? kGripDamping : 0); rate > 0) {
    Body midway = body;
    midway.angular_velocity = mean_spin(slot);
    own.damping += rate * glm::dot(spin_momentum(midway), midway.angular_velocity) * dt;
  }
  if (gripped)
    own.hand += glm::dot(state_.grab->mean_force,
                         body.travel + glm::cross(mean_spin(slot), body.rotation * state_.grab->arm) * dt);
}

void Ledger::book_kinematic(std::uint32_t slot, const vec3& arm, const vec3& impulse_on_other, Entries& entries) const {
  if (slot != kNone && passages_[slot].kinematic)
    entries.motors += glm::dot(impulse_on_other, state_.bodies[slot].velocity_at(arm));
}

// After a strike, which has booked itself, the rows only hold what it left.
[[gnu::flatten]] void Ledger::book_contact(const Contact& contact, WorkTerms& page) const {
  const std::uint32_t a = contact.body_a;
  const std::uint32_t b = contact.body_b;
  if (contact.count == 0 || contact.impulse == 0 || !took_part(a, b)) return;
  const float dt = state_.dt();
  const vec3 loaded = centre_of_pressure(contact);
  const auto velocity = [&](std::uint32_t slot, const vec3& arm) {
    const BodyNote& now = after_.bodies[slot];
    return contact.struck > 0 ? now.velocity + glm::cross(now.angular_velocity, arm) : mean_velocity(slot, arm);
  };
  const auto relative = [&](const vec3& offset) {
    return velocity(b, contact.arm_b + offset) - velocity(a, contact.arm_a + offset);
  };
  const vec3 push = contact.normal * (contact.impulse - contact.struck);
  const vec3 couple = contact.normal * contact.twist_torque + contact.rolling_torque;
  Entries& own = entries(page, a, b);
  own.impacts -= glm::dot(push, relative(loaded));
  own.friction -=
      glm::dot(contact.friction_impulse, relative(vec3(0))) + glm::dot(couple, mean_spin(b) - mean_spin(a)) * dt;
  book_kinematic(a, contact.arm_a + loaded, push + contact.friction_impulse, own);
  book_kinematic(b, contact.arm_b + loaded, -push - contact.friction_impulse, own);
}

[[gnu::flatten]] void Ledger::book_grains(const GrainContact& contact, WorkTerms& page) const {
  if (!took_part(contact.a, contact.b)) return;
  const vec3 way = (passages_[contact.b].velocity - passages_[contact.a].velocity) * state_.dt();
  Entries& own = entries(page, contact.a, contact.b);
  own.impacts -= contact.force * glm::dot(contact.normal, way);
  own.friction -= glm::dot(contact.friction_force, way);
}

void Ledger::book_link_contact(const LinkContact& found, WorkTerms& page) const {
  const Contact& contact = found.contact;
  const auto velocity_along = [&](std::uint32_t slot, float along) {
    const Link& link = state_.links[slot];
    return glm::mix(mean_velocity(link.a, state_.bodies[link.a].rotation * link.def.anchor_a),
                    mean_velocity(link.b, state_.bodies[link.b].rotation * link.def.anchor_b), along);
  };
  Entries& own = entries(page, contact.body_a, contact.body_b);
  for (int i = 0; i < contact.count; ++i) {
    const vec3 other = found.other_link != kNone ? velocity_along(found.other_link, found.along_other[i])
                                                 : mean_velocity(contact.body_b, contact.arm_b + contact.offset(i));
    const vec3 way = (other - velocity_along(found.link, found.along[i])) * state_.dt();
    own.impacts -= contact.force[i] * glm::dot(contact.normal, way);
    own.friction -= glm::dot(found.friction[i], way);
  }
}

void Ledger::book_link(std::uint32_t slot, WorkTerms& page) const {
  const TieNote& start = before_.links[slot];
  const TieNote& now = after_.links[slot];
  if (!state_.links.used(slot)) return book_break(start, page);
  const Link& link = state_.links[slot];
  Entries& own = entries(page, link.a, link.b);
  own.gain += now.elastic - start.elastic;
  if (!took_part(link.a, link.b)) return;
  const float dt = state_.dt();
  const auto [a, b] = frames_of(state_, link);
  const vec3 pull = extension_of(state_, link).direction * (link.mean_tension() * dt);
  book_kinematic(link.a, a.body.rotation * vec3(a.arm), -pull, own);
  book_kinematic(link.b, b.body.rotation * vec3(b.arm), pull, own);
  if (link.def.type == LinkType::Spring) {
    const float stretch = (start.coordinate - start.rest + now.coordinate - now.rest) / 2;
    own.motors -= link.def.stiffness * stretch * (now.rest - start.rest);
    own.damping += link.def.damping * mean_square(start.rate, now.rate, (now.coordinate - start.coordinate) / dt) * dt;
    return;
  }
  own.motors -= link.mean_tension() * (now.rest - start.rest);
  // A cable that snaps taut is an impact with no bounce.
  if (link.def.type == LinkType::Cable && start.rate > std::abs(now.rate) &&
      start.coordinate + start.rate * dt > now.rest) {
    const auto response = [](const BodyFrame& end) {
      return point_response(end.body.inverse_mass, end.body.inverse_moments, end.arm);
    };
    own.impacts += (square(start.rate) - square(now.rate)) / (2 * (response(a) + response(b)));
  }
}

void Ledger::book_joint(std::uint32_t slot, WorkTerms& page) const {
  const TieNote& start = before_.joints[slot];
  const TieNote& now = after_.joints[slot];
  if (!state_.joints.used(slot)) return book_break(start, page);
  const Joint& joint = state_.joints[slot];
  const std::uint32_t a = joint.def.a.index;
  const std::uint32_t b = joint.def.b ? joint.def.b.index : kNone;
  Entries& own = entries(page, a, b);
  own.gain += now.elastic - start.elastic;
  if (!took_part(a, b != kNone ? b : a)) return;
  const float dt = state_.dt();
  for (const std::uint32_t end : {a, b}) {
    if (end == kNone || !passages_[end].kinematic) continue;
    const vec3 arm(frames_of(state_, joint).second.world_position() - state_.bodies[end].position);
    book_kinematic(end, arm, reaction_of(state_, joint, JointLoads::All).force * (end == b ? dt : -dt), own);
  }
  const float mean_rate = (start.rate + now.rate) / 2;
  const vec3 relative = joint.layout().slides()
                            ? frames_of(state_, joint).first.world_rotation() * vec3(mean_rate, 0, 0)
                            : mean_spin(a) - (b != kNone ? mean_spin(b) : vec3(0));
  if (joint.def.limits || joint.def.cone) {
    const auto [first, second] = frames_of(state_, joint);
    const JointReaction impulse = limit_impulse(joint, first, second);
    own.impacts -= glm::dot(joint.layout().slides() ? impulse.force : impulse.torque, relative);
  }
  if (!joint.layout().driven()) return;
  own.damping += joint.def.damping * mean_square(start.rate, now.rate, mean_rate) * dt;
  // A motor with no speed is a brake.
  const float work = joint.record.free[0].motor_impulse * mean_rate;
  joint.def.motor_speed != 0 ? own.motors += work : own.friction -= work;
}

void Ledger::book_journal(WorkTerms& page) const {
  for (const AppliedLoad& load : state_.log.loads) {
    const double work = glm::dot(load.force, state_.bodies[load.body].travel) +
                        glm::dot(load.torque, mean_spin(load.body)) * state_.dt();
    Entries& own = entries(page, load.body, kNone);
    (load.source == ForceSource::Field ? own.fields : load.source == ForceSource::Hand ? own.hand : own.motors) += work;
  }
  for (const ImpactRecord& blow : state_.log.exchanges) {
    Entries& own = entries(page, blow.a, blow.b);
    own.impacts += blow.normal_loss;
    own.friction += blow.friction_loss;
    book_kinematic(blow.a, blow.impact.point - state_.bodies[blow.a].position, blow.impulse, own);
    book_kinematic(blow.b, blow.impact.point - state_.bodies[blow.b].position, -blow.impulse, own);
  }
}

WorkTerms Ledger::sum_up(ThreadPool& pool) const {
  constexpr std::uint32_t kBucketsInATask = 4;
  WorkTerms page;
  page.soft.gain = after_.soft_energy - before_.soft_energy;
  const auto book_each = [&](const auto& records, auto book) {
    page += sum_over<WorkTerms>(count_of(records), pool,
                                [&](std::uint32_t index, WorkTerms& sum) { (this->*book)(records[index], sum); });
  };
  const auto book_slots = [&](std::uint32_t count, auto book) {
    page += sum_over<WorkTerms>(count, pool, [&](std::uint32_t slot, WorkTerms& sum) { (this->*book)(slot, sum); });
  };
  book_slots(state_.bodies.slots(), &Ledger::book_body);
  book_slots(state_.links.slots(), &Ledger::book_link);
  book_slots(state_.joints.slots(), &Ledger::book_joint);
  const auto& buckets = state_.contacts.buckets;
  page += sum_over<WorkTerms>(
      count_of(buckets), pool,
      [&](std::uint32_t index, WorkTerms& sum) {
        for (const Contact& contact : buckets[index].contacts) book_contact(contact, sum);
      },
      kBucketsInATask);
  book_each(state_.particle_contacts.records, &Ledger::book_contact);
  book_each(state_.grain_contacts.records, &Ledger::book_grains);
  book_each(state_.link_contacts, &Ledger::book_link_contact);
  book_journal(page);
  state_.aggregates.each([&](std::uint32_t slot) {
    entries(page, state_.aggregates[slot].def.particles[0].index, kNone).gain += after_.gas[slot] - before_.gas[slot];
  });
  return page;
}

}  // namespace

WorkTerms book_work(const Simulation& simulation, const Inventory& before, const Inventory& after) {
  return Ledger(simulation, before, after).sum_up(simulation.pool());
}

}  // namespace mulli
