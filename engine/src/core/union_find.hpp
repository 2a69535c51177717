#pragma once

#include "core/pool.hpp"

#include <atomic>
#include <numeric>
#include <vector>

namespace mulli {

/// Disjoint sets that many threads may join at once. The lower node always becomes the root, so the roots do not
/// depend on the order of the joins, and a node's parent always comes before it.
class UnionFind {
 public:
  /// Each of the first nodes is a set by itself. The others are in no set until they are added.
  void reset(std::uint32_t first_nodes, std::uint32_t nodes) {
    parent_.resize(nodes);
    std::iota(parent_.begin(), parent_.begin() + first_nodes, 0);
    std::fill(parent_.begin() + first_nodes, parent_.end(), kNone);
  }
  void add(std::uint32_t node) { parent_[node] = node; }
  /// Before it is joined to any other.
  void remove(std::uint32_t node) { parent_[node] = kNone; }
  [[nodiscard]] std::uint32_t size() const { return count_of(parent_); }
  /// None for a node that is in no set. Not while others join.
  [[nodiscard]] std::uint32_t parent(std::uint32_t node) const { return parent_[node]; }

  /// Does nothing if either is none or in no set.
  void unite(std::uint32_t a, std::uint32_t b) {
    if (a == kNone || b == kNone) return;
    const std::uint32_t above_a = up(a);
    const std::uint32_t above_b = up(b);
    if (above_a == above_b || above_a == kNone || above_b == kNone) return;
    for (a = root(a), b = root(b); a != b; a = root(a), b = root(b)) {
      std::uint32_t high = std::max(a, b);
      if (std::atomic_ref(parent_[high]).compare_exchange_weak(high, std::min(a, b), std::memory_order_relaxed)) return;
    }
  }

 private:
  std::uint32_t up(std::uint32_t node) { return std::atomic_ref(parent_[node]).load(std::memory_order_relaxed); }

  /// Halves the path. Whichever write wins a race, it names an ancestor.
  std::uint32_t root(std::uint32_t node) {
    for (std::uint32_t above = up(node); above != node; above = up(node)) {
      const std::uint32_t next = up(above);
      if (next != above) std::atomic_ref(parent_[node]).store(next, std::memory_order_relaxed);
      node = next;
    }
    return node;
  }

  std::vector<std::uint32_t> parent_;
};

}  // namespace mulli
