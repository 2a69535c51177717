#include "collision/broad_phase/broad_phase.hpp"

#include "collision/broad_phase/bvh.hpp"
#include "collision/broad_phase/hashed_grid.hpp"
#include "collision/broad_phase/octree.hpp"

namespace mulli {

std::unique_ptr<BroadPhase> make_broad_phase(BroadPhaseType type) {
  if (type == BroadPhaseType::Octree) return std::make_unique<Octree>();
  if (type == BroadPhaseType::Grid) return std::make_unique<HashedGrid>();
  return std::make_unique<Bvh>();
}

}  // namespace mulli
