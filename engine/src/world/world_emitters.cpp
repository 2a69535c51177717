// Adding, reading, changing and removing emitters.
#include "world/checks.hpp"
#include "world/simulation.hpp"

namespace mulli {

EmitterId World::add(const EmitterDef& def) {
  check(def);
  return impl_->state.emitters.id<EmitterId>(impl_->state.emitters.insert({def}));
}

EmitterDef World::get(EmitterId id) const { return impl_->state.emitters[slot_of(impl_->state, id)].def; }

void World::set(EmitterId id, const EmitterDef& def) {
  check(def);
  impl_->state.emitters[slot_of(impl_->state, id)].redefine(def);
}

void World::remove(EmitterId id) { impl_->state.emitters.erase(slot_of(impl_->state, id)); }

EffectView World::effects(EmitterId id) const { return impl_->state.emitters[slot_of(impl_->state, id)].view(); }

}  // namespace mulli
