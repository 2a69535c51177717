#pragma once

#include "core/pair_tables.hpp"
#include "dynamics/contacts/contact.hpp"

namespace mulli {

/// Identifies a Pair.
struct PairKey {
  std::uint64_t colliders = 0;  ///< from `pair_key`
  std::uint32_t triangle = 0;   ///< as in Pair

  friend bool operator==(const PairKey&, const PairKey&) = default;
};

inline PairKey key_of(const Pair& pair) { return {pair_key(pair.collider_a, pair.collider_b), pair.triangle}; }

/// The odd multiplier spreads the triangle over all the bits, so that it does not cancel against a collider's slot.
inline std::uint64_t key_bits(const PairKey& key) { return key.colliders + key.triangle * 0xD6E8FEB86659FD93; }

/// The pairs that exist, so that the pair search makes none twice. Most pairs have no triangle, and they are kept apart
/// in a table whose entries are half the size.
class PairSet {
 public:
  [[nodiscard]] bool contains(const PairKey& key) const {
    return key.triangle == kNone ? convex_.contains(key.colliders) : triangles_.contains(key);
  }
  /// Prefetches the entry of a key that will soon be inserted or erased.
  void prefetch_entry(const PairKey& key) const {
    key.triangle == kNone ? convex_.prefetch_entry(key.colliders) : triangles_.prefetch_entry(key);
  }
  void insert(const PairKey& key) {
    if (key.triangle == kNone) {
      convex_.find_or_insert(key.colliders);
    } else {
      triangles_.find_or_insert(key);
    }
  }
  /// The key must be present.
  void erase(const PairKey& key) { key.triangle == kNone ? convex_.erase(key.colliders) : triangles_.erase(key); }

 private:
  struct TriangleMark {
    PairKey key;
  };

  PairTable<PairSetEntry> convex_;
  PairTable<TriangleMark> triangles_;
};

}  // namespace mulli
