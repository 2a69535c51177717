#include "solver/direct/ordering.hpp"

#include <algorithm>
#include <functional>

namespace mulli {

// Among equal degrees the oldest entry goes first. Branches then take turns, and the processor can overlap their work.
void Ordering::enqueue(std::uint32_t node) {
  heap_.push_back({degrees_[node], serial_++, node});
  std::push_heap(heap_.begin(), heap_.end(), std::greater{});
}

// Eliminating a node joins all its neighbours to each other. A leaf joins none, so its neighbour's list is left as it
// is, which keeps a hub with thousands of leaves linear in cost.
void Ordering::eliminate(std::uint32_t node) {
  const auto is_eliminated = [&](std::uint32_t other) { return eliminated_[other]; };
  eliminated_[node] = true;
  order_.push_back(node);
  const std::vector<std::uint32_t>& own = neighbours_[node];
  for (const std::uint32_t other : own) {
    if (own.size() == 1) {
      --degrees_[other];
    } else {
      merged_.clear();
      std::set_union(own.begin(), own.end(), neighbours_[other].begin(), neighbours_[other].end(),
                     std::back_inserter(merged_));
      std::erase_if(merged_, [&](std::uint32_t third) { return third == other || is_eliminated(third); });
      neighbours_[other] = merged_;
      degrees_[other] = static_cast<std::uint32_t>(merged_.size());
    }
    enqueue(other);
  }
}

bool Ordering::compute(std::uint32_t nodes, std::span<const NodePair> pairs, std::uint64_t max_work) {
  if (neighbours_.size() < nodes) neighbours_.resize(nodes);
  for (std::uint32_t node = 0; node < nodes; ++node) neighbours_[node].clear();
  for (const auto& [a, b] : pairs) {
    neighbours_[a].push_back(b);
    neighbours_[b].push_back(a);
  }
  degrees_.resize(nodes);
  eliminated_.assign(nodes, false);
  heap_.clear();
  serial_ = 0;
  order_.clear();
  for (std::uint32_t node = 0; node < nodes; ++node) {
    std::vector<std::uint32_t>& list = neighbours_[node];
    std::sort(list.begin(), list.end());
    list.erase(std::unique(list.begin(), list.end()), list.end());
    degrees_[node] = static_cast<std::uint32_t>(list.size());
    enqueue(node);
  }
  for (std::uint64_t work = 0; order_.size() < nodes;) {
    std::pop_heap(heap_.begin(), heap_.end(), std::greater{});
    const auto [degree, serial, node] = heap_.back();
    heap_.pop_back();
    if (eliminated_[node] || degree != degrees_[node]) continue;
    work += std::uint64_t{degree} * (degree + 1) / 2;
    if (work > max_work) return false;
    std::erase_if(neighbours_[node], [&](std::uint32_t other) { return eliminated_[other]; });
    eliminate(node);
  }
  return true;
}

}  // namespace mulli
