#pragma once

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
#endif
};

}  // namespace mulli
