#include "effects/emitter.hpp"

#include <algorithm>

namespace mulli {
namespace {

using Store = EffectStore;

}  // namespace

void Emitter::redefine(const EmitterDef& next) {
  const bool again = next.enabled && !def.enabled && next.when == EmitterTrigger::Burst;
  if (next.body != def.body) last_position.reset();
  if (particles.count() > next.cap) particles.resize(next.cap);
  particles.fit(next);
  if (next.position != def.position) move_origin(next.position);
  def = next;
  if (again) def.clock = 0;
  age_stains(0);
}

void Emitter::move_origin(const dvec3& to) {
  const vec3 shift(origin - to);
  const auto move = [&](int column, float by) {
    for (float& x : std::span(particles.data(column), particles.count())) x += by;
  };
  const int trail = particles.layout().trail;
  for (int axis = 0; axis < 3; ++axis) move(EffectStore::kX + axis, shift[axis]);
  for (int k = 0; trail != 0 && k < EffectStore::kTrailColumns; ++k) move(trail + k, shift[k % 3]);
  extent.box = {extent.box.lower + shift, extent.box.upper + shift};
  origin = to;
}

// The points of a trail are a whole number of steps apart.
void Emitter::update_trails(float dt) {
  const int trail = particles.layout().trail;
  if (trail == 0) return;
  const float stride = 1 / std::max(std::round(def.trail / (dt * (kTrailPoints - 1))), 1.0F);
  if (trail_phase > 1 - stride / 2) {
    trail_phase = 0;
    trail_head = (trail_head + static_cast<int>(kTrailPoints) - 1) % static_cast<int>(kTrailPoints);
    for (int axis = 0; axis < 3; ++axis)
      std::ranges::copy(particles.values(EffectStore::kX + axis), particles.data(trail + 3 * trail_head + axis));
  }
  trail_phase += stride;
}

void Emitter::age_stains(float dt) {
  for (Stain& stain : stains) stain.age += dt;
  const auto within_cap = stains.end() - std::min<std::ptrdiff_t>(std::ssize(stains), def.cap);
  stains.erase(stains.begin(),
               std::find_if(within_cap, stains.end(), [&](const Stain& stain) { return stain.age < def.stain_life; }));
}

EffectView Emitter::view() const {
  const Store::Layout& layout = particles.layout();
  const auto all = [&](int column) { return particles.values(column); };
  const auto any = [&](int column) { return column != 0 ? all(column) : std::span<const float>(); };
  EffectView view{origin,           all(Store::kX),   all(Store::kY),   all(Store::kZ),    all(Store::kVx),
                  all(Store::kVy),  all(Store::kVz),  all(Store::kAge), all(Store::kLife), all(Store::kSize),
                  any(layout.mass), any(layout.spin), any(layout.shade)};
  for (int k = 0; layout.trail != 0 && k < Store::kTrailColumns; ++k)
    view.trail[k / 3][k % 3] = all(layout.trail + (3 * trail_head + k) % Store::kTrailColumns);
  view.trail_phase = trail_phase;
  view.stains = stains;
  view.full = full_timer > 0;
  return view;
}

void Emitter::add_to(Hasher& hasher) const {
  hasher.add(def.clock);
  for (int column = 0; column < particles.layout().columns; ++column) hasher.add(particles.values(column));
  for (const Stain& stain : stains) hasher.add(dvec3(stain.position));
}

}  // namespace mulli
