#pragma once

#include <cstddef>

namespace mulli {

inline constexpr std::size_t kCacheLine = 64;

/// How many turns of a loop ahead its records are asked for.
inline constexpr unsigned kAhead = 8;

/// Asks for the first bytes of a record that will soon be needed. A large world is bound by memory, not arithmetic.
template <std::size_t kBytes = kCacheLine>
inline void prefetch(const void* record) {
  for (std::size_t offset = 0; offset < kBytes; offset += kCacheLine)
    __builtin_prefetch(static_cast<const char*>(record) + offset);
  // GCC takes a function that only prefetches for one with no effect, and drops the calls to it.
  asm volatile("");
}

}  // namespace mulli
