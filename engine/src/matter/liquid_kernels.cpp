#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "matter/liquid_kernels.cpp"
#include <hwy/foreach_target.h>

#include "core/transpose-inl.hpp"
#include "matter/liquid_kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace mulli::HWY_NAMESPACE {
namespace {

HWY_INLINE Wide4 values_at(const DropValue* values, const std::uint32_t* offsets) {
  return gather(RecordsAt<const DropValue>{values, offsets}, &DropValue::vector);
}

HWY_INLINE Wide4 values_from(const DropValue* first) { return gather(consecutive(first), &DropValue::vector); }

/// 1 − q, or 0 beyond the support radius.
HWY_INLINE Wide nearness(const Wide3& apart) { return max(1.0F - length(apart), 0.0F); }

HWY_FLATTEN void density(const DropBlock& block, const DropValue* positions, DropValue* sums) {
  for (std::uint32_t lane = 0; lane < kMaxLanes; lane += kLanes) {
    const Wide3 own = values_from(positions + block.first + lane).xyz;
    Wide sum = 0.0F;
    for (std::size_t at = lane; at < block.neighbours.size(); at += kMaxLanes) {
      const Wide near = nearness(own - values_at(positions, &block.neighbours[at]).xyz);
      sum += (near * near) * (near * near) * (5.0F - 4.0F * near);
    }
    scatter({zero3(), sum}, consecutive(sums + lane), &DropValue::vector);
  }
}

HWY_FLATTEN void pressure(const DropBlock& block, const DropValue* positions, DropValue* sums) {
  for (std::uint32_t lane = 0; lane < kMaxLanes; lane += kLanes) {
    const Wide4 own = values_from(positions + block.first + lane);
    Wide3 sum = zero3();
    for (std::size_t at = lane; at < block.neighbours.size(); at += kMaxLanes) {
      const Wide4 other = values_at(positions, &block.neighbours[at]);
      const Wide3 apart = own.xyz - other.xyz;
      const Wide near = nearness(apart);
      sum += apart * ((near * near) * (near * (own.w + other.w)));
    }
    scatter({sum, 0.0F}, consecutive(sums + lane), &DropValue::vector);
  }
}

HWY_FLATTEN void viscosity(const DropBlock& block, const DropValue* positions, const DropValue* velocities,
                           DropValue* sums) {
  for (std::uint32_t lane = 0; lane < kMaxLanes; lane += kLanes) {
    const Wide3 own = values_from(positions + block.first + lane).xyz;
    const Wide3 velocity = values_from(velocities + block.first + lane).xyz;
    Wide3 sum = zero3();
    for (std::size_t at = lane; at < block.neighbours.size(); at += kMaxLanes) {
      const Wide near = nearness(own - values_at(positions, &block.neighbours[at]).xyz);
      sum += (values_at(velocities, &block.neighbours[at]).xyz - velocity) * (near * near * near);
    }
    scatter({sum, 0.0F}, consecutive(sums + lane), &DropValue::vector);
  }
}

}  // namespace

LiquidKernels liquid_kernels() { return {&density, &pressure, &viscosity}; }

}  // namespace mulli::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mulli {

HWY_EXPORT(liquid_kernels);

LiquidKernels choose_liquid_kernels(SimdTargets targets) { return MULLI_DISPATCH(liquid_kernels, targets)(); }

}  // namespace mulli
#endif
