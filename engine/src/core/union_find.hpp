#pragma once

#include "core/pool.hpp"

#include <atomic>
#include <numeric>
#include <vector>

namespace mulli {

/// A lock-free union-find, whose sets many threads may unite at once. The lower node always becomes the root, so the
/// roots do not depend on the order of the unions, and a node's parent always comes before it.
class UnionFind {
 public:
  /// Makes each of the first `first_nodes` nodes a set by itself. The others are in no set until they are added.
  void reset(std::uint32_t first_nodes, std::uint32_t nodes) {
    parent_.resize(nodes);
    std::iota(parent_.begin(), parent_.begin() + first_nodes, 0);
    std::fill(parent_.begin() + first_nodes, parent_.end(), kNone);
  }
  void add(std::uint32_t node) { parent_[node] = node; }
  /// Takes a node out of its set. The node must not have been united with any other.
  void remove(std::uint32_t node) { parent_[node] = kNone; }
  [[nodiscard]] std::uint32_t size() const { return count_of(parent_); }
  /// Returns a node's parent, or kNone if it is in no set. It must not be called while another thread is in `unite`.
  [[nodiscard]] std::uint32_t parent(std::uint32_t node) const { return parent_[node]; }

  /// Merges the sets of two nodes. It does nothing if either node is kNone or is in no set.
  void unite(std::uint32_t a, std::uint32_t b) {
    if (a == kNone || b == kNone) return;
    const std::uint32_t parent_a = load_parent(a);
    const std::uint32_t parent_b = load_parent(b);
    if (parent_a == parent_b || parent_a == kNone || parent_b == kNone) return;
    for (a = root(a), b = root(b); a != b; a = root(a), b = root(b)) {
      std::uint32_t high = std::max(a, b);
      if (std::atomic_ref(parent_[high]).compare_exchange_weak(high, std::min(a, b), std::memory_order_relaxed)) return;
    }
  }

 private:
  std::uint32_t load_parent(std::uint32_t node) {
    return std::atomic_ref(parent_[node]).load(std::memory_order_relaxed);
  }

  /// Finds the root, with path halving. Races are harmless, because every value that is written is an ancestor.
  std::uint32_t root(std::uint32_t node) {
    for (std::uint32_t ancestor = load_parent(node); ancestor != node; ancestor = load_parent(node)) {
      const std::uint32_t next = load_parent(ancestor);
      if (next != ancestor) std::atomic_ref(parent_[node]).store(next, std::memory_order_relaxed);
      node = next;
    }
    return node;
  }

  std::vector<std::uint32_t> parent_;
};

}  // namespace mulli
