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
  void take_stock(const World& world, EnergyAccount& account) {
    latest.take(WorldAccess::state(world), WorldAccess::simulation(world).pool());
    set_held(account, latest.held);
    step = world.step_count();
  }

  Inventory latest;
  Inventory earlier;
  std::optional<std::uint64_t> step;  ///< of the latest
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
  impl_->take_stock(world, account);
  account.edits += account.held() - before;
}

void Bookkeeper::after_step(const World& world, EnergyAccount& account) {
  if (!impl_->step || world.step_count() != *impl_->step + 1)
    throw Error("world", "must take exactly one step between before_step and after_step");
  std::swap(impl_->earlier, impl_->latest);
  impl_->take_stock(world, account);
  impl_->earlier.bodies.resize(impl_->latest.bodies.size());  // for what the step poured
  WorkTerms page = book_work(WorldAccess::simulation(world), impl_->earlier, impl_->latest);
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
