#include "collision/broad_phase.hpp"

#include "collision/bvh.hpp"

namespace mulli {

std::unique_ptr<BroadPhase> make_broad_phase(BroadPhaseType) { return std::make_unique<Bvh>(); }

}  // namespace mulli
