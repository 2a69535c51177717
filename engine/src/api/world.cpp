// The world as a whole: settings, stepping and snapshots.
#include "api/characters.hpp"
#include "api/checks.hpp"
#include "api/shattering.hpp"
#include "api/sticking.hpp"
#include "core/hasher.hpp"
#include "step/simulation.hpp"
#include "step/sleep.hpp"

namespace mulli {
World::World(const WorldDef& def) : impl_(std::make_unique<Impl>()) {
  check(def);
  impl_->state.settings = def;
  impl_->rebuild_broad_phase();
}

World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

const WorldDef& World::settings() const { return impl_->state.settings; }

void World::set(const WorldDef& def) {
  check(def);
  WorldState& state = impl_->state;
  if (def.rate != state.settings.rate) {
    state.epoch_time = time();
    state.epoch_step = state.step_count;
  }
  const WorldDef old = std::exchange(state.settings, def);
  if (def.broad_phase != old.broad_phase) impl_->rebuild_broad_phase();
  const bool new_contacts = def.contacts != old.contacts || def.planar != old.planar;
  if (new_contacts || def.gravity != old.gravity || def.wind != old.wind || def.air_density != old.air_density ||
      def.sleep != old.sleep) {
    wake_all(state);
    state.bodies.each([&](std::uint32_t slot) { state.invalidate_manifolds(slot); });
  }
  if (def.contacts != old.contacts) {
    for (ContactTable::Bucket& bucket : state.contacts.buckets) {
      for (ContactConstraint& contact : bucket.contacts) contact = {};
    }
  }
  if (def.planar) state.bodies.each([&](std::uint32_t slot) { keep_in_plane(state.bodies[slot]); });
}

void World::set_threads(int count) {
  check_between("threads", count, 0, 1024);
  impl_->set_threads(count);
}

void World::step() {
  move_characters(*this, impl_->state);
  impl_->step();
  stick_touching(*this, impl_->state);
  shatter_overloaded(*this, impl_->state);
}

std::uint64_t World::step_count() const { return impl_->state.step_count; }
const Events& World::events() const { return impl_->state.events; }
const StepStats& World::stats() const { return impl_->stats; }

double World::time() const { return impl_->state.time(); }

std::uint64_t World::hash() const {
  const WorldState& state = impl_->state;
  Hasher hasher;
  state.bodies.each([&](std::uint32_t slot) {
    const Body& body = state.bodies[slot];
    hasher.add(body.position);
    hasher.add(std::span(&body.rotation.x, 4));
    hasher.add(dvec3(body.velocity));
    hasher.add(dvec3(body.angular_velocity));
  });
  hasher.add(std::uint64_t{state.joints.count()} << 32 | state.links.count());
  state.cloths.each([&](std::uint32_t slot) { state.cloths[slot].add_to(hasher); });
  state.hairs.each([&](std::uint32_t slot) { state.hairs[slot].add_to(hasher); });
  state.emitters.each([&](std::uint32_t slot) { state.emitters[slot].add_to(hasher); });
  return hasher.value();
}

Snapshot World::snapshot() const {
  Snapshot snapshot;
  snapshot.state_ = std::make_shared<const WorldState>(impl_->state);
  return snapshot;
}

void World::restore(const Snapshot& snapshot) {
  if (!snapshot.state_) throw Error("snapshot", "is empty: it was not taken from a world");
  impl_->state = *snapshot.state_;
  impl_->rebuild_broad_phase();
}

}  // namespace mulli
