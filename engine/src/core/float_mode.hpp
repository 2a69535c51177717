#pragma once

#ifdef __SSE__
#include <xmmintrin.h>
#endif

namespace mulli {

/// While it lives, this thread rounds to nearest and treats subnormal numbers as zero. Velocities decay into that
/// range as things settle, where arithmetic is many times slower.
class FloatMode {
 public:
#ifdef __SSE__
  FloatMode() { _mm_setcsr(_MM_MASK_MASK | _MM_FLUSH_ZERO_ON | kSubnormalsAreZero); }
  ~FloatMode() { _mm_setcsr(saved_); }

 private:
  static constexpr unsigned kSubnormalsAreZero = 0x40;
  unsigned saved_ = _mm_getcsr();
#endif
};

}  // namespace mulli
