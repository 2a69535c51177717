// Adding, reading, changing and removing emitters and force fields.
#include "world/checks.hpp"
#include "world/emitters.hpp"
#include "world/pouring.hpp"
#include "world/simulation.hpp"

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

void pour_and_drain(WorldState& state, BroadPhase& broad_phase, std::span<const PouredGrain> poured) {
  std::vector<NewGrain> grains;
  state.emitters.each([&](std::uint32_t slot) {
    Emitter& emitter = state.emitters[slot];
    const EmitterDef& def = emitter.def;
    if (!def.pours) return;
    grains.clear();
    for (const PouredGrain& grain : poured) {
      if (grain.emitter == slot) grains.push_back({grain.position, grain.velocity});
    }
    const Matter& matter = state.matter[def.pours.index];
    pour(state, broad_phase, def.pours.index, grains);
    if (!grains.empty() && matter.members.size() >= matter.def.cap) emitter.full_for = 1;
    const Seat seat = seat_of(def, state.bodies, state.details);
    for (const Zone& zone : def.kill_zones) {
      const Region region(zone, seat, seat.place);
      drain(state, def.pours.index, [&](const Body& grain) {
        const vec3 end(grain.position - seat.place);
        return region.catches(end - grain.velocity * state.dt(), end);
      });
    }
  });
}

void remove_emitter(WorldState& state, std::uint32_t slot) {
  const auto id = state.emitters.id<EmitterId>(slot);
  state.emitters.erase(slot);
  state.emitters.each([&](std::uint32_t other) {
    if (state.emitters[other].def.parent == id) state.emitters[other].def.parent = {};
  });
}

void remove_riders(WorldState& state, std::uint32_t body) {
  const auto id = state.bodies.id<BodyId>(body);
  state.emitters.each([&](std::uint32_t slot) {
    std::erase_if(state.emitters[slot].stains, [&](const Stain& stain) { return stain.body == id; });
    if (state.emitters[slot].def.body == id) remove_emitter(state, slot);
  });
  state.fields.each([&](std::uint32_t slot) {
    if (state.fields[slot].body == id) state.fields.erase(slot);
  });
}

void stop_pouring(WorldState& state, MatterId matter) {
  state.emitters.each([&](std::uint32_t slot) {
    EmitterDef& def = state.emitters[slot].def;
    if (def.pours != matter) return;
    def.pours = {};
    def.enabled = false;
  });
}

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
  const bool again = def.enabled && !field.enabled && def.type == ForceFieldType::Explosion;
  field = def;
  if (again) field.clock = 0;
}

void World::remove(ForceFieldId id) { impl_->state.fields.erase(slot_of(impl_->state, id)); }

}  // namespace mulli
