#pragma once

#include <cstdint>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

namespace mulli {

/// A scope guard that makes the calling thread round to nearest and treat subnormal numbers as zero. Velocities decay
/// into the subnormal range as bodies settle, and arithmetic there is many times slower.
class FloatMode {
 public:
#ifdef __SSE__
  FloatMode() { _mm_setcsr(_MM_MASK_MASK | _MM_FLUSH_ZERO_ON | kSubnormalsAreZero); }
  ~FloatMode() { _mm_setcsr(saved_); }

 private:
  static constexpr unsigned kSubnormalsAreZero = 0x40;  ///< the DAZ bit of MXCSR
  unsigned saved_ = _mm_getcsr();
#elif defined(__aarch64__)
  FloatMode() {
    asm volatile("mrs %0, fpcr" : "=r"(saved_));
    set(kFlushToZero);
  }
  ~FloatMode() { set(saved_); }

 private:
  static void set(std::uint64_t control) { asm volatile("msr fpcr, %0" : : "r"(control) : "memory"); }

  static constexpr std::uint64_t kFlushToZero = 1U << 24U;  ///< the FZ bit of FPCR, for operands and results
  std::uint64_t saved_ = 0;
#endif
};

}  // namespace mulli
