#pragma once

#include "core/pool.hpp"
#include "dynamics/records.hpp"

#include <vector>

namespace mulli {

/// Particle contacts, which are rebuilt in each step and grouped by `b`. That body is always a particle.
template <class Record>
struct ContactsByParticle {
  std::vector<Record> records;
  std::vector<std::uint32_t> first;  ///< each body slot's first record; stale for a particle that has none
};

struct GrainContacts : ContactsByParticle<GrainContact> {
  /// Keys are compared this many at a time, so this many kNoKey entries pad the end of `keys`.
  static constexpr std::uint32_t kKeysAtOnce = 8;
  static constexpr std::uint64_t kNoKey = ~std::uint64_t{0};

  static std::uint64_t key_of(std::uint32_t a, std::uint32_t b) { return std::uint64_t{b} << 32 | a; }

  std::vector<std::uint64_t> keys = std::vector<std::uint64_t>(kKeysAtOnce, kNoKey);  ///< one for each record
};

}  // namespace mulli
