#pragma once

#include "core/growth.hpp"
#include "dynamics/contacts/contact.hpp"

#include <vector>

namespace mulli {

/// Removes an element by moving the last one into its place.
template <class T>
void remove_at(std::vector<T>& list, std::size_t index) {
  if (index + 1 < list.size()) list[index] = std::move(list.back());
  list.pop_back();
}

/// The pairs of convex parts whose boxes overlap, in buckets by the slot of their smaller body. One thread updates a
/// whole bucket, whose bodies are adjacent in memory.
struct ContactTable {
  static constexpr std::uint32_t kBodiesInBucket = 64;

  struct alignas(64) Bucket {
    std::vector<Contact> contacts;  ///< the pairs that have a point, or are touching
    std::vector<Pair> apart;
  };

  std::vector<Bucket> buckets;

  Bucket& bucket_of(const Pair& pair) {
    const std::size_t index = pair.body_b / kBodiesInBucket;
    if (index >= buckets.size()) buckets.resize(index + 1);
    return buckets[index];
  }

  /// Calls `visit(pair)` for each, whether it is a contact or apart.
  template <class Visit>
  void each_pair(const Visit& visit) const {
    for (const Bucket& bucket : buckets) {
      for (const Pair& pair : bucket.contacts) visit(pair);
      for (const Pair& pair : bucket.apart) visit(pair);
    }
  }
};

}  // namespace mulli
