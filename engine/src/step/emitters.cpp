#include "step/emitters.hpp"

#include "effects/effects.hpp"
#include "effects/fields/zones.hpp"
#include "step/pouring.hpp"

namespace mulli {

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
    if (!grains.empty() && matter.members.size() >= matter.def.cap) emitter.full_timer = 1;
    const EffectFrame frame = effect_frame(def, state.bodies, state.details);
    for (const Zone& zone : def.kill_zones) {
      const Region region(zone, frame, frame.position);
      drain(state, def.pours.index, [&](const Body& grain) {
        const vec3 end(grain.position - frame.position);
        return region.hit_by_segment(end - grain.velocity * state.dt(), end);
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

void remove_attached_effects(WorldState& state, std::uint32_t body) {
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

}  // namespace mulli
