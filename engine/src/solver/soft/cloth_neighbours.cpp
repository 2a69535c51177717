#include "solver/soft/cloth_neighbours.hpp"

#include "state/waking.hpp"

namespace mulli {
namespace {

Aabb swept_bounds(const Cloth& cloth, const WorldState& state) {
  return grown(cloth.world_bounds(), cloth.reach(cloth.speed, state.dt(), state.contact_settings().fall));
}

}  // namespace

void ClothNeighbours::find_obstacles(const WorldState& state, const BroadPhase& broad_phase, std::uint32_t slot) {
  const Cloth& cloth = state.cloths[slot];
  std::vector<Obstacle>& obstacles = obstacles_[slot];
  obstacles.clear();
  const Aabb box = swept_bounds(cloth, state);
  found_.clear();
  broad_phase.query(box, found_);
  std::sort(found_.begin(), found_.end());
  for (const std::uint32_t collider : found_) {
    const std::uint32_t body = state.colliders[collider].owner.index;
    if (!state.bodies[body].stops(kClothGroups)) continue;
    each_part_in(state.colliders[collider], state.bodies[body], box, [&](std::uint32_t triangle) {
      obstacles.push_back({body, collider, triangle});
    });
  }
  for (const ClothClip& clip : cloth.def.clips) obstacles.push_back({clip.body.index});
  state.each_particle_in(box, [&](std::uint32_t particle) {
    if (state.bodies[particle].stops(kClothGroups)) obstacles.push_back({particle});
  });
}

void ClothNeighbours::find_pairs(WorldState& state) {
  pairs_.clear();
  for (const std::uint32_t first : awake_) {
    if (!state.cloths[first].def.self_collision) continue;
    const Aabb box = swept_bounds(state.cloths[first], state);
    state.cloths.each([&](std::uint32_t second) {
      const Cloth& other = state.cloths[second];
      if (second == first || !other.def.self_collision || !overlaps(box, swept_bounds(other, state))) return;
      if (other.sleeping_island != kNone) wake_cloth(state, second);
      pairs_.emplace_back(first, second);
    });
  }
}

void ClothNeighbours::find(WorldState& state, const BroadPhase& broad_phase) {
  awake_.clear();
  obstacles_.resize(state.cloths.slots());
  state.cloths.each([&](std::uint32_t slot) {
    const bool asleep = state.cloths[slot].sleeping_island != kNone;
    if (asleep && state.awake.empty()) return;
    find_obstacles(state, broad_phase, slot);
    if (!asleep) awake_.push_back(slot);
    for (const Obstacle& obstacle : obstacles_[slot]) {
      if (asleep && state.is_awake(obstacle.body)) wake_cloth(state, slot);
      if (!asleep && state.bodies[obstacle.body].sleeping_island != kNone) wake(state, obstacle.body);
    }
  });
  find_pairs(state);
}

}  // namespace mulli
