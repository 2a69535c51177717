#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>
#include <vector>

namespace mulli {

using NodePair = std::pair<std::uint32_t, std::uint32_t>;

/// Finds an order in which to eliminate the nodes of a sparse symmetric matrix, by the minimum-degree rule (Tinney and
/// Walker). A tree is taken from its leaves inward, and so gets no fill-in.
class Ordering {
 public:
  /// Returns false, with the order unfinished, if factorising would take more block products than `max_work`.
  bool compute(std::uint32_t nodes, std::span<const NodePair> pairs,
               std::uint64_t max_work = std::numeric_limits<std::uint64_t>::max());

  [[nodiscard]] std::span<const std::uint32_t> order() const { return order_; }
  /// Returns the neighbours that a node still has when its turn comes, fill-in included.
  [[nodiscard]] std::span<const std::uint32_t> later_neighbours(std::uint32_t node) const { return neighbours_[node]; }

 private:
  void enqueue(std::uint32_t node);
  void eliminate(std::uint32_t node);

  std::vector<std::vector<std::uint32_t>> neighbours_;  ///< by node, sorted; may still list eliminated nodes
  std::vector<std::uint32_t> degrees_;                  ///< by node
  std::vector<bool> eliminated_;
  /// Each entry is a degree, a serial number and a node. One whose degree is out of date is skipped.
  std::vector<std::array<std::uint32_t, 3>> heap_;
  std::uint32_t serial_ = 0;
  std::vector<std::uint32_t> order_;
  std::vector<std::uint32_t> merged_;
};

}  // namespace mulli
