// Sums over the sources that act on a group of particles. Each lane adds them up in the same order.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "effects/swarm_kernels.cpp"
#include <hwy/foreach_target.h>

#include "core/wide-inl.hpp"
#include "effects/swarm.hpp"

HWY_BEFORE_NAMESPACE();
namespace mulli::HWY_NAMESPACE {
namespace {

/// Separation acts within this fraction of the flock's radius.
constexpr float kSeparationRange = 0.5F;

HWY_INLINE Wide3 get(const SwarmGroup::Vectors& from, std::uint32_t i) {
  return {load(&from[0][i]), load(&from[1][i]), load(&from[2][i])};
}

HWY_INLINE void put(const Wide3& v, SwarmGroup::Vectors& to, std::uint32_t i) {
  store(v.x, &to[0][i]);
  store(v.y, &to[1][i]);
  store(v.z, &to[2][i]);
}

/// With Plummer softening a particle exerts no force on itself, so it need not be skipped.
void attract(SwarmGroup& group, std::span<const SwarmSource> sources, float softening) {
  for (std::uint32_t i = 0; i < group.count; i += kLanes) {
    const Wide3 position = get(group.position, i);
    Wide3 sum = get(group.gravity, i);
    for (const SwarmSource& source : sources) {
      const Wide3 to = splat(source.position) - position;
      const Wide squared = dot(to, to) + softening * softening;
      sum += to * (source.mass / (squared * sqrt(squared)));
    }
    put(sum, group.gravity, i);
  }
}

void flock(SwarmGroup& group, std::span<const SwarmSource> sources, float radius) {
  for (std::uint32_t i = 0; i < group.count; i += kLanes) {
    const Wide3 position = get(group.position, i);
    Wide total = 0.0F;
    Wide3 toward = zero3(), velocity = zero3(), away = zero3();
    for (const SwarmSource& source : sources) {
      const Wide3 to = splat(source.position) - position;
      const Wide distance = length(to);
      const Wide weight = select(distance > 0.0F, max(1.0F - distance * (1 / radius), 0.0F), 0.0F);
      total += weight;
      toward += to * weight;
      velocity += splat(source.velocity) * weight;
      away -= to * max(1.0F / max(distance, 1e-9F) - 1 / (kSeparationRange * radius), 0.0F);
    }
    store(total, &group.weight[i]);
    put(toward, group.toward, i);
    put(velocity, group.velocity, i);
    put(away, group.away, i);
  }
}

}  // namespace
}  // namespace mulli::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mulli {

HWY_EXPORT(attract);
HWY_EXPORT(flock);

SwarmKernels choose_swarm_kernels(SimdTargets targets) {
  return {MULLI_DISPATCH(attract, targets), MULLI_DISPATCH(flock, targets)};
}

}  // namespace mulli
#endif
