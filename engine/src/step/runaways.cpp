#include "step/runaways.hpp"

#include "core/limits.hpp"
#include "step/body_edits.hpp"
#include "step/hairs.hpp"
#include "step/pouring.hpp"

namespace mulli {
namespace {

void freeze_cloth(WorldState& state, std::uint32_t slot) {
  Cloth& cloth = state.cloths[slot];
  cloth.runaway = false;
  std::fill(cloth.inverse_mass.begin(), cloth.inverse_mass.end(), 0.0F);
  if (state.grabbed_cloth_point(slot) != nullptr) state.grab.reset();
  state.events.frozen.emplace_back(state.cloths.id<ClothId>(slot));
}

}  // namespace

void freeze_runaways(Simulation& simulation, const std::vector<std::uint32_t>& bodies) {
  WorldState& state = simulation.state;
  bool grains = false;
  for (const std::uint32_t slot : bodies) {
    if (state.bodies[slot].matter != kNone) {
      grains = true;
      continue;
    }
    freeze_body(simulation, slot);
    const bool particle = state.bodies[slot].particle;
    state.events.frozen.push_back(particle ? Runaway(state.bodies.id<ParticleId>(slot))
                                           : state.bodies.id<BodyId>(slot));
  }
  state.matter.each([&](std::uint32_t slot) {
    const std::size_t before = state.matter[slot].members.size();
    if (grains) drain(state, slot, [](const Body& body) { return body.runaway; });
    if (state.matter[slot].members.size() < before) state.events.frozen.emplace_back(state.matter.id<MatterId>(slot));
  });
  state.cloths.each([&](std::uint32_t slot) {
    if (state.cloths[slot].runaway) freeze_cloth(state, slot);
  });
  state.hairs.each([&](std::uint32_t slot) {
    const Hair& hair = state.hairs[slot];
    if (is_sane_speed(square(hair.speed))) return;
    state.events.frozen.emplace_back(state.hairs.id<HairId>(slot));
    refit_hair(state, hair.def.body.index, kNoRotation, true);
  });
}

}  // namespace mulli
