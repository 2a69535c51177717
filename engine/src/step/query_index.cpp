#include "step/query_index.hpp"

#include <algorithm>

namespace mulli {
namespace {

/// Every query tests each edited particle, so past this many it is cheaper to build the tree again.
constexpr std::size_t kMostEdited = 256;
constexpr std::uint32_t kTileQuads = 8;

}  // namespace

void QueryIndex::note_edit(std::uint32_t particle) {
  if (edited_.size() == kMostEdited) bodies_valid_ = false;
  if (bodies_valid_) edited_.push_back(particle);
}

void QueryIndex::index_bodies(const WorldState& state) {
  bodies_ = {};
  edited_.clear();
  for (const std::uint32_t slot : state.awake) {
    const Body& body = state.bodies[slot];
    Aabb escaped = kEmptyAabb;
    for (std::uint32_t index = body.first_collider; index != kNone; index = state.colliders[index].next) {
      const Aabb box = world_bounds(state.colliders[index], body);
      if (!encloses(state.colliders[index].fat, box)) escaped = merged(escaped, box);
    }
    if (escaped.lower.x <= escaped.upper.x) bodies_.insert(slot, escaped);
  }
  for (const std::uint32_t slot : state.particles) {
    const Body& body = state.bodies[slot];
    if (body.matter == kNone) bodies_.insert(slot, placed(grown({}, body.inner_radius), body.position));
  }
  bodies_.commit();
  bodies_valid_ = true;
}

void QueryIndex::index_cloths(const WorldState& state) {
  cloths_ = {};
  tiles_.clear();
  state.cloths.each([&](std::uint32_t slot) {
    const Cloth& cloth = state.cloths[slot];
    const std::uint32_t quads = count_of(cloth.topology->quads);
    for (std::uint32_t first = 0; first < quads; first += kTileQuads) {
      tiles_.push_back({slot, first, std::min(kTileQuads, quads - first)});
      const Aabb box = cloth.bounds_of(tiles_.back().quads(state));
      // A ray may hit a ten-thousandth of a triangle outside its edge; see Cloth::cast_ray.
      const float margin = 1e-3F * max_component(box.upper - box.lower);
      cloths_.insert(count_of(tiles_) - 1, placed(grown(box, margin), cloth.origin));
    }
  });
  cloths_.commit();
  cloths_valid_ = true;
}

std::vector<std::uint32_t> QueryIndex::cast_at_bodies(const WorldState& state, const Aabb& box, const vec3& travel) {
  if (!bodies_valid_) index_bodies(state);
  std::vector<std::uint32_t> found = edited_;
  bodies_.cast(box, travel, found);
  // A slot may have been freed since the tree was built, and may even have been used again.
  std::erase_if(found,
                [&](std::uint32_t slot) { return !state.bodies.used(slot) || state.bodies[slot].matter != kNone; });
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

std::vector<QueryIndex::ClothTile> QueryIndex::cast_at_cloths(const WorldState& state, const Aabb& box,
                                                              const vec3& travel) {
  if (state.cloths.empty()) return {};
  if (!cloths_valid_) index_cloths(state);
  std::vector<std::uint32_t> found;
  cloths_.cast(box, travel, found);
  std::ranges::sort(found);
  std::vector<ClothTile> tiles;
  tiles.reserve(found.size());
  for (const std::uint32_t index : found) tiles.push_back(tiles_[index]);
  return tiles;
}

}  // namespace mulli
