#pragma once

#include "core/prefetch.hpp"

#include <algorithm>
#include <cstdint>
#include <vector>

namespace mulli {

/// Returns the key of an unordered pair of different slots. It is never 0, which marks an empty entry.
inline std::uint64_t pair_key(std::uint32_t a, std::uint32_t b) {
  return std::uint64_t{std::min(a, b)} << 32 | std::max(a, b);
}

inline std::uint64_t key_bits(std::uint64_t key) { return key; }

/// An open-addressing hash table with linear probing. It allocates only to grow, and is copied as one block. An entry
/// is empty while its `key` is zero. A key that is not an integer needs an overload of `key_bits`.
template <class Entry>
class PairTable {
 public:
  using Key = decltype(Entry::key);

  [[nodiscard]] bool contains(const Key& key) const { return entries_[find(key)].key != Key{}; }

  /// Prefetches the bucket of a key that will soon be used.
  void prefetch_entry(const Key& key) const { prefetch(&entries_[bucket_of(key)]); }

  /// Returns the entry of a key, and inserts one if there is none. The table doubles at a load factor of 5/8.
  Entry& find_or_insert(const Key& key) {
    if (8 * used_ >= 5 * entries_.size()) grow();
    Entry& entry = entries_[find(key)];
    used_ += entry.key == Key{} ? 1 : 0;
    entry.key = key;
    return entry;
  }

  /// Removes a key, which must be present.
  void erase(const Key& key) {
    std::size_t hole = find(key);
    --used_;
    // Backward-shift deletion: later entries of the probe sequence move back, so that no search stops early at the
    // hole.
    for (std::size_t at = wrap(hole + 1); entries_[at].key != Key{}; at = wrap(at + 1)) {
      if (wrap(at - bucket_of(entries_[at].key)) < wrap(at - hole)) continue;
      entries_[hole] = entries_[at];
      hole = at;
    }
    entries_[hole] = {};
  }

 private:
  [[nodiscard]] std::size_t wrap(std::size_t index) const { return index & (entries_.size() - 1); }
  [[nodiscard]] std::size_t bucket_of(const Key& key) const {
    const std::uint64_t bits = key_bits(key);
    return wrap((bits ^ bits >> 29) * 0x9E3779B97F4A7C15 >> 32);
  }

  [[nodiscard]] std::size_t find(const Key& key) const {
    std::size_t at = bucket_of(key);
    while (entries_[at].key != Key{} && entries_[at].key != key) at = wrap(at + 1);
    return at;
  }

  void grow() {
    std::vector<Entry> old(2 * entries_.size());
    old.swap(entries_);
    for (const Entry& entry : old) {
      if (entry.key != Key{}) entries_[find(entry.key)] = entry;
    }
  }

  std::vector<Entry> entries_ = std::vector<Entry>(64);
  std::size_t used_ = 0;
};

struct PairSetEntry {
  std::uint64_t key = 0;
};

struct PairCount {
  std::uint64_t key = 0;
  std::uint32_t count = 0;
};

}  // namespace mulli
