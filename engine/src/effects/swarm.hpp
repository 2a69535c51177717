#pragma once

#include "core/simd.hpp"
#include "core/thread_pool.hpp"
#include "core/vector_array.hpp"
#include "effects/particle_store.hpp"
#include "geometry/aabb.hpp"

namespace mulli {

/// A particle, or a distant tree node that stands for its particles.
struct SwarmSource {
  vec3 position{0};  ///< m
  float mass = 0;    ///< kg
  vec3 velocity{0};  ///< m/s
};

/// Nearby particles that share one traversal of the tree, one in each SIMD lane.
struct SwarmGroup {
  static constexpr std::uint32_t kCapacity = 64;
  using Column = std::array<float, kCapacity>;
  using Vectors = std::array<Column, 3>;

  std::uint32_t count = 0;
  Vectors position{};

  // Sums over the sources.
  Vectors gravity{};   ///< Σ m·r/|r|³, kg/m²
  Column weight{};     ///< the neighbours' total weight; each falls linearly with distance
  Vectors toward{};    ///< the weighted offsets to the neighbours, m
  Vectors velocity{};  ///< the neighbours' weighted velocities, m/s
  Vectors away{};      ///< the separation direction, away from the nearest neighbours
};

/// Each kernel adds to a group's sums. `length` is the softening length or the flock's radius, m.
struct SwarmKernels {
  using Kernel = void (*)(SwarmGroup& group, std::span<const SwarmSource> sources, float length);
  Kernel attract;
  Kernel flock;
};

SwarmKernels choose_swarm_kernels(SimdTargets targets);

/// Forces between an emitter's particles: Barnes-Hut gravity, and Reynolds's flocking rules. It keeps no state between
/// steps, only scratch space.
class Swarm {
 public:
  explicit Swarm(SimdTargets targets) : kernels_(choose_swarm_kernels(targets)) {}

  static bool acts_in(const EmitterDef& def) { return def.attraction != 0 || def.flock_radius > 0; }

  /// Each particle's acceleration at its position `ahead` s from now, m/s². The store must not be empty.
  const VectorArray& accelerations(const EmitterDef& def, const EffectStore& store, float ahead, ThreadPool& pool);

 private:
  /// Nodes are stored depth first, so each is followed by its subtree.
  struct Node {
    Aabb box;
    vec3 centre{0};  ///< the centre of mass, m
    float mass = 0;
    std::uint32_t begin = 0, end = 0;  ///< its range in `sorted_`
    std::uint32_t after = 0;           ///< the next node outside its subtree
  };

  void sort(const EmitterDef& def, const EffectStore& store, float ahead);
  void build(std::uint32_t begin, std::uint32_t end, bool in_group);
  void attract(const Aabb& box, float softening, SwarmGroup& group) const;
  void flock(const Aabb& box, float radius, SwarmGroup& group) const;
  void solve_group(const Node& node, const EmitterDef& def, float ahead);

  SwarmKernels kernels_;
  std::vector<std::uint64_t> keys_;  ///< a Morton code in the high bits, the particle's index in the low
  std::vector<SwarmSource> sorted_;
  std::vector<Node> nodes_;
  std::vector<std::uint32_t> groups_;  ///< the node of each SwarmGroup
  VectorArray accelerations_;
};

}  // namespace mulli
