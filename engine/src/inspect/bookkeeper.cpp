// An impulse P that acts while a velocity goes from u₀ to u₁ does the work P·(u₀ + u₁)/2, and a steady force does
// its work along the way gone. Each entry is found so, from the loads that the solver left, and none by difference;
// the remainder is therefore a real test of the solver.
#include <mulli/energy.hpp>

#include "inspect/access.hpp"
#include "inspect/holdings.hpp"
#include "solver/hand.hpp"
#include "solver/springs.hpp"
#include "world/attachments.hpp"

namespace mulli {
namespace {

/// A body as the step began.
struct Start {
  vec3 velocity{0};
  vec3 angular_velocity{0};
  double energy = 0;
  std::uint32_t generation = 0;  ///< 0 for an empty slot
  bool soft = false;             ///< whether the step then solved it together with cloth, hair or liquid
};

/// A link or a joint as the step began.
struct TieStart {
  float coordinate = 0;  ///< or length
  float rate = 0;
  float rest = 0;
  float elastic = 0;  ///< J
};

/// The entries of one step.
struct Entries {
  double motors = 0, fields = 0, hand = 0, edits = 0, friction = 0, impacts = 0, damping = 0;
  double gain = 0;  ///< of what is held

  [[nodiscard]] double unexplained_loss() const {
    return motors + fields + hand + edits - friction - impacts - damping - gain;
  }

  void operator+=(const Entries& other) {
    for (double Entries::*entry : {&Entries::motors, &Entries::fields, &Entries::hand, &Entries::edits,
                                   &Entries::friction, &Entries::impacts, &Entries::damping, &Entries::gain})
      this->*entry += other.*entry;
  }
};

struct Page {
  Holdings held;
  Entries rigid;
  Entries soft;

  void operator+=(const Page& other) {
    held += other.held;
    rigid += other.rigid;
    soft += other.soft;
  }
};

void set_held(EnergyAccount& account, const Holdings& held) {
  account.moving = held.moving;
  account.turning = held.turning;
  account.gravitational = held.gravitational;
  account.elastic = held.elastic;
  account.momentum = held.momentum;
  account.angular_momentum = held.angular_momentum;
}

/// The mean square of a rate that goes from `first` to `last` with a given mean, taken as a parabola in time.
float mean_square(float first, float last, float mean) {
  return square(mean) + square(last - first) / 12 + square((first + last) / 2 - mean) / 5;
}

TieStart measure(const WorldState& state, const Joint& joint) {
  if (!joint.driven()) return {};
  const auto [first, second] = mounts_of(state, joint);
  const vec3 relative = joint.def.type == JointType::Slider
                            ? second.velocity() - first.velocity()
                            : second.body.angular_velocity - first.body.angular_velocity;
  return {joint_coordinate(joint, first, second), glm::dot(relative, first.world_rotation() * vec3(1, 0, 0)), 0,
          static_cast<float>(elastic_energy(state, joint))};
}

TieStart measure(const WorldState& state, const Link& link) {
  const Extension extension = extension_of(state, link);
  return {extension.length, extension.rate, link.rest_length(0), static_cast<float>(elastic_energy(state, link))};
}

}  // namespace

struct Bookkeeper::Impl {
  Holdings note_start(const World& world);
  Page book_step(const World& world);

  std::uint64_t step = 0;
  bool started = false;

 private:
  Entries& entries(Page& page, std::uint32_t a, std::uint32_t b) const {
    return starts_[a].soft || (b != kNone && starts_[b].soft) ? page.soft : page.rigid;
  }

  /// Of a point of a body through the step. `early` is the weight of its velocity at the start.
  [[nodiscard]] vec3 mean_velocity(std::uint32_t slot, const vec3& arm, float early = 0.5F) const {
    const vec3 first = starts_[slot].velocity + glm::cross(starts_[slot].angular_velocity, arm);
    return glm::mix(state_->bodies[slot].velocity_at(arm), first, early);
  }

  [[nodiscard]] vec3 mean_spin(std::uint32_t slot) const {
    return (starts_[slot].angular_velocity + state_->bodies[slot].angular_velocity) / 2.0F;
  }

  [[nodiscard]] bool took_part(std::uint32_t a, std::uint32_t b) const {
    return state_->bodies.used(a) && state_->bodies.used(b) && (state_->is_awake(a) || state_->is_awake(b));
  }

  void mark_soft(const Simulation& simulation);
  void book_body(std::uint32_t slot, Page& page) const;
  void book_kinematic(std::uint32_t slot, const vec3& arm, const vec3& impulse_on_other, Entries& entries) const;
  void book_contact(const Contact& contact, Page& page) const;
  void book_grains(const GrainContact& contact, Page& page) const;
  void book_link_contact(const LinkContact& found, Page& page) const;
  void book_link(std::uint32_t slot, Page& page) const;
  void book_joint(std::uint32_t slot, Page& page) const;
  void book_journal(Page& page) const;

  const WorldState* state_ = nullptr;
  std::vector<Start> starts_;
  std::vector<TieStart> links_;
  std::vector<TieStart> joints_;
  std::vector<double> gas_;
  double soft_energy_ = 0;
};

Holdings Bookkeeper::Impl::note_start(const World& world) {
  const WorldState& state = WorldAccess::state(world);
  ThreadPool& pool = WorldAccess::simulation(world).pool();
  Holdings held = soft_holdings(state);
  soft_energy_ = held.energy();
  starts_.resize(state.bodies.slots());
  held += sum_over<Holdings>(state.bodies.slots(), pool, [&](std::uint32_t slot, Holdings& sum) {
    const Body& body = state.bodies[slot];
    const Holdings own = body_holdings(state, slot);
    starts_[slot] = {body.velocity, body.angular_velocity, own.energy(), state.bodies.id<BodyId>(slot).generation};
    sum += own;
  });
  const auto note_ties = [&](const auto& ties, std::vector<TieStart>& starts) {
    starts.resize(ties.slots());
    held.elastic += sum_over<double>(ties.slots(), pool, [&](std::uint32_t slot, double& sum) {
      starts[slot] = ties.used(slot) ? measure(state, ties[slot]) : TieStart{};
      sum += starts[slot].elastic;
    });
  };
  note_ties(state.links, links_);
  note_ties(state.joints, joints_);
  gas_.assign(state.aggregates.slots(), 0);
  state.aggregates.each(
      [&](std::uint32_t slot) { held.elastic += gas_[slot] = elastic_energy(state, state.aggregates[slot]); });
  return held;
}

void Bookkeeper::Impl::mark_soft(const Simulation& simulation) {
  for (const Batch& batch : simulation.islands().batches()) {
    if (batch.schedule.verlet) continue;
    for (const std::uint32_t slot : batch.bodies)
      starts_[slot].soft = state_->bodies[slot].dynamic() && simulation.islands().is_soft(state_->bodies[slot].island);
  }
}

// Grains that were poured or drained in the step are edits.
void Bookkeeper::Impl::book_body(std::uint32_t slot, Page& page) const {
  const Body& body = state_->bodies[slot];
  const Start& start = starts_[slot];
  const Holdings held = body_holdings(*state_, slot);
  Entries& own = entries(page, slot, kNone);
  page.held += held;
  own.gain += held.energy() - start.energy;
  if (start.generation != state_->bodies.id<BodyId>(slot).generation) {
    own.edits += held.energy() - start.energy;
    return;
  }
  if (!body.dynamic() || !state_->is_awake(slot)) return;
  const float dt = state_->dt();
  if (body.linear_damping > 0) {
    float speed_squared = 0;
    for (int axis = 0; axis < 3; ++axis)
      speed_squared += mean_square(start.velocity[axis], body.velocity[axis], body.travel[axis] / dt);
    own.damping += body.linear_damping * speed_squared * dt / body.inverse_mass;
  }
  const bool gripped = state_->grab && state_->grab->body() == slot;
  if (const float rate = body.angular_damping + (gripped ? kGripDamping : 0); rate > 0) {
    Body midway = body;
    midway.angular_velocity = mean_spin(slot);
    own.damping += rate * glm::dot(spin_momentum(midway), midway.angular_velocity) * dt;
  }
  if (gripped)
    own.hand += glm::dot(state_->grab->mean_force,
                         body.travel + glm::cross(mean_spin(slot), body.rotation * state_->grab->arm) * dt);
}

void Bookkeeper::Impl::book_kinematic(std::uint32_t slot, const vec3& arm, const vec3& impulse_on_other,
                                      Entries& entries) const {
  if (slot != kNone && state_->bodies[slot].type == BodyType::Kinematic)
    entries.motors += glm::dot(impulse_on_other, state_->bodies[slot].velocity_at(arm));
}

// After a strike, which has booked itself, the rows only hold what it left.
void Bookkeeper::Impl::book_contact(const Contact& contact, Page& page) const {
  const std::uint32_t a = contact.body_a;
  const std::uint32_t b = contact.body_b;
  if (contact.count == 0 || contact.impulse == 0 || !took_part(a, b)) return;
  const float dt = state_->dt();
  const float early = contact.struck > 0 ? 0 : 0.5F;
  const vec3 loaded = centre_of_pressure(contact);
  const auto relative = [&](const vec3& offset) {
    return mean_velocity(b, contact.arm_b + offset, early) - mean_velocity(a, contact.arm_a + offset, early);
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

void Bookkeeper::Impl::book_grains(const GrainContact& contact, Page& page) const {
  if (!took_part(contact.a, contact.b)) return;
  const vec3 way = (mean_velocity(contact.b, vec3(0)) - mean_velocity(contact.a, vec3(0))) * state_->dt();
  Entries& own = entries(page, contact.a, contact.b);
  own.impacts -= contact.force * glm::dot(contact.normal, way);
  own.friction -= glm::dot(contact.friction_force, way);
}

void Bookkeeper::Impl::book_link_contact(const LinkContact& found, Page& page) const {
  const Contact& contact = found.contact;
  const auto velocity_along = [&](std::uint32_t slot, float along) {
    const Link& link = state_->links[slot];
    return glm::mix(mean_velocity(link.a, state_->bodies[link.a].rotation * link.def.anchor_a),
                    mean_velocity(link.b, state_->bodies[link.b].rotation * link.def.anchor_b), along);
  };
  Entries& own = entries(page, contact.body_a, contact.body_b);
  for (int i = 0; i < contact.count; ++i) {
    const vec3 other = found.other_link != kNone ? velocity_along(found.other_link, found.along_other[i])
                                                 : mean_velocity(contact.body_b, contact.arm_b + contact.offset(i));
    const vec3 way = (other - velocity_along(found.link, found.along[i])) * state_->dt();
    own.impacts -= contact.force[i] * glm::dot(contact.normal, way);
    own.friction -= glm::dot(found.friction[i], way);
  }
}

void Bookkeeper::Impl::book_link(std::uint32_t slot, Page& page) const {
  const TieStart& start = links_[slot];
  if (!state_->links.used(slot)) {
    page.rigid.gain -= start.elastic;
    page.rigid.impacts += start.elastic;
    return;
  }
  const Link& link = state_->links[slot];
  const TieStart now = measure(*state_, link);
  Entries& own = entries(page, link.a, link.b);
  page.held.elastic += now.elastic;
  own.gain += now.elastic - start.elastic;
  if (!took_part(link.a, link.b)) return;
  const float dt = state_->dt();
  const auto [a, b] = mounts_of(*state_, link);
  const vec3 pull = extension_of(*state_, link).direction * (link.mean_tension() * dt);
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
    const auto response = [](const Mount& end) {
      return point_response(end.body.inverse_mass, end.body.inverse_moments, end.arm);
    };
    own.impacts += (square(start.rate) - square(now.rate)) / (2 * (response(a) + response(b)));
  }
}

void Bookkeeper::Impl::book_joint(std::uint32_t slot, Page& page) const {
  const TieStart& start = joints_[slot];
  if (!state_->joints.used(slot)) {
    page.rigid.gain -= start.elastic;
    page.rigid.impacts += start.elastic;
    return;
  }
  const Joint& joint = state_->joints[slot];
  const TieStart now = measure(*state_, joint);
  const std::uint32_t a = joint.def.a.index;
  const std::uint32_t b = joint.def.b ? joint.def.b.index : kNone;
  Entries& own = entries(page, a, b);
  page.held.elastic += now.elastic;
  own.gain += now.elastic - start.elastic;
  if (!took_part(a, b != kNone ? b : a)) return;
  const float dt = state_->dt();
  for (const std::uint32_t end : {a, b}) {
    if (end == kNone || state_->bodies[end].type != BodyType::Kinematic) continue;
    const vec3 arm(mounts_of(*state_, joint).second.world_position() - state_->bodies[end].position);
    book_kinematic(end, arm, joint_force(*state_, joint) * (end == b ? dt : -dt), own);
  }
  const float mean_rate = (start.rate + now.rate) / 2;
  const vec3 relative = joint.def.type == JointType::Slider
                            ? mounts_of(*state_, joint).first.world_rotation() * vec3(mean_rate, 0, 0)
                            : mean_spin(a) - (b != kNone ? mean_spin(b) : vec3(0));
  if (joint.def.limits || joint.def.cone) own.impacts -= glm::dot(joint.record.limit_impulse, relative);
  if (!joint.driven()) return;
  own.damping += joint.def.damping * mean_square(start.rate, now.rate, mean_rate) * dt;
  // A motor with no speed is a brake.
  const float work = joint.record.motor_impulse * mean_rate;
  joint.def.motor_speed != 0 ? own.motors += work : own.friction -= work;
}

void Bookkeeper::Impl::book_journal(Page& page) const {
  for (const AppliedLoad& load : state_->journal.loads) {
    const double work = glm::dot(load.force, state_->bodies[load.body].travel) +
                        glm::dot(load.torque, mean_spin(load.body)) * state_->dt();
    Entries& own = entries(page, load.body, kNone);
    (load.source == ForceSource::Field ? own.fields : load.source == ForceSource::Hand ? own.hand : own.motors) += work;
  }
  for (const Exchange& blow : state_->journal.exchanges) {
    Entries& own = entries(page, blow.a, blow.b);
    own.impacts += blow.normal_loss;
    own.friction += blow.friction_loss;
    book_kinematic(blow.a, blow.impact.point - state_->bodies[blow.a].position, blow.impulse, own);
    book_kinematic(blow.b, blow.impact.point - state_->bodies[blow.b].position, -blow.impulse, own);
  }
}

Page Bookkeeper::Impl::book_step(const World& world) {
  const WorldState& state = *(state_ = &WorldAccess::state(world));
  ThreadPool& pool = WorldAccess::simulation(world).pool();
  starts_.resize(state.bodies.slots());
  mark_soft(WorldAccess::simulation(world));
  Page page{soft_holdings(state)};
  page.soft.gain = page.held.energy() - soft_energy_;
  const auto book_each = [&](const auto& records, auto book) {
    page += sum_over<Page>(count_of(records), pool,
                           [&](std::uint32_t index, Page& sum) { (this->*book)(records[index], sum); });
  };
  const auto book_slots = [&](std::uint32_t count, auto book) {
    page += sum_over<Page>(count, pool, [&](std::uint32_t slot, Page& sum) { (this->*book)(slot, sum); });
  };
  book_slots(state.bodies.slots(), &Impl::book_body);
  book_slots(state.links.slots(), &Impl::book_link);
  book_slots(state.joints.slots(), &Impl::book_joint);
  book_each(state.contacts, &Impl::book_contact);
  book_each(state.particle_contacts.records, &Impl::book_contact);
  book_each(state.grain_contacts.records, &Impl::book_grains);
  book_each(state.link_contacts, &Impl::book_link_contact);
  book_journal(page);
  state.aggregates.each([&](std::uint32_t slot) {
    const Aggregate& blob = state.aggregates[slot];
    const double energy = elastic_energy(state, blob);
    page.held.elastic += energy;
    entries(page, blob.def.particles[0].index, kNone).gain += energy - gas_[slot];
  });
  return page;
}

EnergyAccount open_account(const World& world) {
  EnergyAccount account;
  Bookkeeper().before_step(world, account);
  account.opening = std::exchange(account.edits, 0);
  return account;
}

Bookkeeper::Bookkeeper() : impl_(std::make_unique<Impl>()) {}
Bookkeeper::Bookkeeper(Bookkeeper&& other) noexcept = default;
Bookkeeper& Bookkeeper::operator=(Bookkeeper&& other) noexcept = default;
Bookkeeper::~Bookkeeper() = default;

void Bookkeeper::before_step(const World& world, EnergyAccount& account) {
  const double before = account.held();
  set_held(account, impl_->note_start(world));
  // The two sums of the same state differ by their rounding.
  const double change = account.held() - before;
  const double scale = account.moving + account.turning + std::abs(account.gravitational) + account.elastic;
  if (std::abs(change) > 1e-12 * scale) account.edits += change;
  impl_->step = world.step_count();
  impl_->started = true;
}

void Bookkeeper::after_step(const World& world, EnergyAccount& account) {
  if (!std::exchange(impl_->started, false) || world.step_count() != impl_->step + 1)
    throw Error("world", "must take exactly one step between before_step and after_step");
  Page page = impl_->book_step(world);
  set_held(account, page.held);
  account.soft += page.soft.unexplained_loss();
  page.rigid += page.soft;
  account.motors += page.rigid.motors;
  account.fields += page.rigid.fields;
  account.hand += page.rigid.hand;
  account.edits += page.rigid.edits;
  account.friction += page.rigid.friction;
  account.impacts += page.rigid.impacts;
  account.damping += page.rigid.damping;
}

}  // namespace mulli
