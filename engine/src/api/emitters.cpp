// Adding, reading, changing and removing emitters and force fields.
#include "step/emitters.hpp"
#include "api/checks.hpp"
#include "step/simulation.hpp"

namespace mulli {
namespace {

void check_in(const WorldState& state, const EmitterDef& def) {
  check(def);
  if (def.body) slot_of(state, def.body);
  if (def.pours) slot_of(state, def.pours, "pours");
  if (def.parent) slot_of(state, def.parent, "parent");
}

void check_in(const WorldState& state, const ForceFieldDef& def) {
  check(def);
  if (def.body) slot_of(state, def.body);
}

}  // namespace

EmitterId World::add(const EmitterDef& def) {
  check_in(impl_->state, def);
  Emitter emitter{def, def.position};
  emitter.particles.fit(def);
  return impl_->state.emitters.id<EmitterId>(impl_->state.emitters.insert(std::move(emitter)));
}

EmitterDef World::get(EmitterId id) const { return impl_->state.emitters[slot_of(impl_->state, id)].def; }

void World::set(EmitterId id, const EmitterDef& def) {
  check_in(impl_->state, def);
  impl_->state.emitters[slot_of(impl_->state, id)].redefine(def);
}

void World::remove(EmitterId id) { remove_emitter(impl_->state, slot_of(impl_->state, id)); }

EffectView World::effects(EmitterId id) const { return impl_->state.emitters[slot_of(impl_->state, id)].view(); }

ForceFieldId World::add(const ForceFieldDef& def) {
  check_in(impl_->state, def);
  return impl_->state.fields.id<ForceFieldId>(impl_->state.fields.insert(def));
}

ForceFieldDef World::get(ForceFieldId id) const { return impl_->state.fields[slot_of(impl_->state, id)]; }

void World::set(ForceFieldId id, const ForceFieldDef& def) {
  check_in(impl_->state, def);
  ForceFieldDef& field = impl_->state.fields[slot_of(impl_->state, id)];
  const bool restart = def.enabled && !field.enabled && def.type == ForceFieldType::Explosion;
  field = def;
  if (restart) field.clock = 0;
}

void World::remove(ForceFieldId id) { impl_->state.fields.erase(slot_of(impl_->state, id)); }

}  // namespace mulli
