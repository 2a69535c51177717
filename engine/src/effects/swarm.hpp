#pragma once

#include "core/simd.hpp"
#include "core/thread_pool.hpp"
#include "core/vector_array.hpp"
#include "effects/particle_store.hpp"
#include "geometry/aabb.hpp"

namespace mulli {

/// A particle, or a far clump of them.
struct SwarmSource {
  vec3 position{0};  ///< m
  float mass = 0;    ///< kg
  vec3 velocity{0};  ///< m/s
};

/// Particles near each other, which share one walk of the tree and take a SIMD lane each.
struct SwarmGroup {
  static constexpr std::uint32_t kMost = 64;
  using Column = std::array<float, kMost>;
  using Vectors = std::array<Column, 3>;

  std::uint32_t count = 0;
  Vectors position{};

  // Sums over the sources.
  Vectors gravity{};   ///< m·r/|r|³, kg/m²
  Column weight{};     ///< of the neighbours, each less as it is farther
  Vectors toward{};    ///< them, by weight, m
  Vectors velocity{};  ///< theirs, by weight, m/s
  Vectors away{};      ///< from the nearest of them
};

/// Each adds to a group's sums. `length` is the softening, or how far one of a flock sees, m.
struct SwarmKernels {
  using Kernel = void (*)(SwarmGroup& group, std::span<const SwarmSource> sources, float length);
  Kernel attract;
  Kernel flock;
};

SwarmKernels choose_swarm_kernels(SimdTargets targets);

/// Forces between an emitter's particles: gravity by the tree of Barnes and Hut, and Reynolds's rules for a flock. It
/// keeps only scratch space.
class Swarm {
 public:
  explicit Swarm(SimdTargets targets) : kernels_(choose_swarm_kernels(targets)) {}

  static bool acts_in(const EmitterDef& def) { return def.attraction != 0 || def.flock_radius > 0; }

  /// Of each particle as it will be `ahead` s along its way, m/s². There is at least one.
  const VectorArray& accelerations(const EmitterDef& def, const EffectStore& store, float ahead, ThreadPool& pool);

 private:
  /// A node is followed by its subtree.
  struct Node {
    Aabb box;
    vec3 centre{0};  ///< of mass
    float mass = 0;
    std::uint32_t begin = 0, end = 0;  ///< in `sorted_`
    std::uint32_t after = 0;           ///< the next node outside its subtree
  };

  void sort(const EmitterDef& def, const EffectStore& store, float ahead);
  void build(std::uint32_t begin, std::uint32_t end, bool in_group);
  void attract(const Aabb& box, float softening, SwarmGroup& group) const;
  void flock(const Aabb& box, float radius, SwarmGroup& group) const;
  void solve_group(const Node& node, const EmitterDef& def, float ahead);

  SwarmKernels kernels_;
  std::vector<std::uint64_t> keys_;  ///< a Morton code over the particle's index
  std::vector<SwarmSource> sorted_;
  std::vector<Node> nodes_;
  std::vector<std::uint32_t> groups_;  ///< nodes
  VectorArray accelerations_;
};

}  // namespace mulli
