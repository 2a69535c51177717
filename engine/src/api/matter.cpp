// Adding, reading, changing and removing grains and liquids.
#include "api/checks.hpp"
#include "step/emitters.hpp"
#include "step/pouring.hpp"
#include "step/simulation.hpp"

#include <fmt/core.h>

namespace mulli {
namespace {

void check_block(const MatterDef& def, bool planar) {
  const dvec3 counts = block_counts(def, planar);
  const double count = counts.x * counts.y * counts.z;
  if (count <= def.cap) return;
  throw Error("size", fmt::format("the block holds {:.0f} of this radius, more than the cap of {}", count, def.cap));
}

void populate(Simulation& simulation, std::uint32_t slot, const MatterDef& def, bool fresh) {
  WorldState& state = simulation.state;
  MatterDef& kept = state.matter[slot].def = def;
  kept.points = std::vector<vec3>();
  kept.velocities = std::vector<vec3>();
  if (fresh) return fill_block(state, *simulation.broad_phase, slot);
  for (std::size_t index = 0; index < def.points.size(); ++index) {
    const vec3 velocity = def.velocities.empty() ? vec3(0) : def.velocities[index];
    add_grain(state, slot, {def.position + dvec3(def.points[index]), velocity});
  }
}

void empty(WorldState& state, std::uint32_t slot) {
  drain(state, slot, [](const Body&) { return true; });
}

}  // namespace

MatterId World::add(const MatterDef& def) {
  WorldState& state = impl_->state;
  check(def);
  if (def.points.empty()) check_block(def, state.settings.planar);
  const std::uint32_t slot = state.matter.insert({});
  populate(*impl_, slot, def, def.points.empty());
  return state.matter.id<MatterId>(slot);
}

MatterDef World::get(MatterId id) const {
  const Matter& matter = impl_->state.matter[slot_of(impl_->state, id)];
  MatterDef def = matter.def;
  if (matter.members.empty()) def.size = vec3(0);
  bool moving = false;
  for (const std::uint32_t slot : matter.members) {
    const Body& body = impl_->state.bodies[slot];
    def.points.emplace_back(body.position - def.position);
    def.velocities.push_back(body.velocity);
    moving = moving || body.velocity != vec3(0);
  }
  if (!moving) def.velocities.clear();
  return def;
}

void World::set(MatterId id, const MatterDef& def) {
  WorldState& state = impl_->state;
  const std::uint32_t slot = slot_of(state, id);
  const MatterDef& old = state.matter[slot].def;
  const bool fresh = def.points.empty() || def.size != old.size || def.radius != old.radius;
  check(def);
  if (fresh) check_block(def, state.settings.planar);
  empty(state, slot);
  populate(*impl_, slot, def, fresh);
}

void World::remove(MatterId id) {
  empty(impl_->state, slot_of(impl_->state, id));
  stop_pouring(impl_->state, id);
  impl_->state.matter.erase(id.index);
}

std::vector<glm::dvec3> World::points(MatterId id) const {
  const Matter& matter = impl_->state.matter[slot_of(impl_->state, id)];
  std::vector<dvec3> all;
  all.reserve(matter.members.size());
  for (const std::uint32_t slot : matter.members) all.push_back(impl_->state.bodies[slot].position);
  return all;
}

}  // namespace mulli
