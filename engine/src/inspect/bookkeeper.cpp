#include <mulli/energy.hpp>

#include "inspect/access.hpp"
#include "inspect/work.hpp"

namespace mulli {
namespace {

void set_held(EnergyAccount& account, const EnergyTotals& held) {
  account.moving = held.moving;
  account.turning = held.turning;
  account.gravitational = held.gravitational;
  account.elastic = held.elastic;
  account.momentum = held.momentum;
  account.angular_momentum = held.angular_momentum;
}

}  // namespace

struct Bookkeeper::Impl {
  void capture(const World& world, EnergyAccount& account) {
    latest.capture(WorldAccess::state(world), WorldAccess::simulation(world).pool());
    set_held(account, latest.totals);
    step = world.step_count();
  }

  EnergySnapshot latest;
  EnergySnapshot earlier;
  std::optional<std::uint64_t> step;  ///< the world's step count when `latest` was captured
};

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
  impl_->capture(world, account);
  account.edits += account.held() - before;
}

void Bookkeeper::after_step(const World& world, EnergyAccount& account) {
  if (!impl_->step || world.step_count() != *impl_->step + 1)
    throw Error("world", "must take exactly one step between before_step and after_step");
  std::swap(impl_->earlier, impl_->latest);
  const double held_before = account.held();
  impl_->capture(world, account);
  // The pieces of a shattered body have no earlier sample, so all that this step has changed counts as the impact's.
  if (!world.events().shattered.empty()) {
    account.impacts += held_before - account.held();
    return;
  }
  // The step may have poured grains into new slots, and sticky bodies may have added joints and links.
  impl_->earlier.bodies.resize(impl_->latest.bodies.size());
  impl_->earlier.joints.resize(impl_->latest.joints.size());
  impl_->earlier.links.resize(impl_->latest.links.size());
  WorkTerms terms = compute_work(WorldAccess::simulation(world), impl_->earlier, impl_->latest);
  account.soft += terms.soft.unexplained_loss();
  terms.rigid += terms.soft;
  account.motors += terms.rigid.motors;
  account.fields += terms.rigid.fields;
  account.hand += terms.rigid.hand;
  account.edits += terms.rigid.edits;
  account.friction += terms.rigid.friction;
  account.impacts += terms.rigid.impacts;
  account.damping += terms.rigid.damping;
}

}  // namespace mulli
