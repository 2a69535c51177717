#pragma once

#include <cstddef>

namespace mulli {

inline constexpr std::size_t kCacheLine = 64;

/// A loop prefetches the records that it will need this many iterations later.
inline constexpr unsigned kPrefetchDistance = 8;

/// Prefetches the first `kBytes` of a record. Stepping a large world is limited by memory, not by arithmetic.
template <std::size_t kBytes = kCacheLine>
inline void prefetch(const void* record) {
  for (std::size_t offset = 0; offset < kBytes; offset += kCacheLine)
    __builtin_prefetch(static_cast<const char*>(record) + offset);
  // Without this, GCC decides that a function that only prefetches has no effect, and drops the calls to it.
  asm volatile("");
}

}  // namespace mulli
