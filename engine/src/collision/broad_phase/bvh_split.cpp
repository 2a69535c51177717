// How the BVH divides a group of boxes as it builds a subtree.
#include "collision/broad_phase/bvh.hpp"

#include <algorithm>
#include <bit>

namespace mulli {
namespace {

constexpr std::size_t kFew = 16;

/// Sorts by counting, for each item, those that go before it: more comparisons than usual, but no branches.
template <class Key>
void sort_few(std::span<Bvh::Item> items, const Key& key) {
  std::array<Bvh::Item, kFew> copy;
  std::array<std::int32_t, kFew> keys;
  keys.fill(INT32_MAX);
  for (std::size_t i = 0; i < items.size(); ++i) {
    copy[i] = items[i];
    // The keys are integers in the order of the floats, with the index in the low bits so that no two are equal.
    const auto bits = std::bit_cast<std::int32_t>(key(items[i]));
    keys[i] = ((bits < 0 ? bits ^ INT32_MAX : bits) & ~15) | static_cast<std::int32_t>(i);
  }
  for (std::size_t i = 0; i < items.size(); ++i) {
    int rank = 0;
    for (const std::int32_t other : keys) rank += other < keys[i] ? 1 : 0;
    items[rank] = copy[i];
  }
}

}  // namespace

std::size_t Bvh::split(std::span<Item> items, bool at_median) {
  Float4 low = splat(kUnlimited);
  Float4 high = splat(-kUnlimited);
  Float4 largest = splat(0);
  for (const Bvh::Item& item : items) {
    const Float4 lower = to_lanes(item.box.lower);
    const Float4 upper = to_lanes(item.box.upper);
    low = min4(low, lower + upper);
    high = max4(high, lower + upper);
    largest = max4(largest, upper - lower);
  }
  const Float4 spread = 0.5F * (high - low);
  const int axis = spread[0] >= spread[1] && spread[0] >= spread[2] ? 0 : spread[1] >= spread[2] ? 1 : 2;
  const auto key = [axis](const Bvh::Item& item) {
    return (to_lanes(item.box.lower) + to_lanes(item.box.upper))[axis];
  };
  const auto partition = [&](auto goes_first) {  // always swaps, to save a branch
    std::size_t count = 0;
    for (Bvh::Item& item : items) {
      const bool first = goes_first(item);
      std::swap(item, items[count]);
      count += first ? 1 : 0;
    }
    return count;
  };
  if (!at_median && items.size() > kFew) {
    // Boxes about as large as the whole group, such as a floor, are split off first, or they would swell every node
    // above them.
    const float large = 0.5F * greatest_lane(largest);
    if (large > 0.25F * spread[axis]) {
      const std::size_t count =
          partition([&](const Bvh::Item& item) { return max_component(item.box.upper - item.box.lower) > large; });
      if (count < items.size() / 4) return count;
    }
    const float middle = 0.5F * (low[axis] + high[axis]);
    const std::size_t count = partition([&](const Bvh::Item& item) { return key(item) < middle; });
    if (count > 0 && count < items.size()) return count;
  }
  // The median is rounded to a multiple of four, which fills the lowest nodes.
  const std::size_t count = items.size() > 4 ? (items.size() + 4) / 8 * 4 : items.size() / 2;
  if (items.size() <= kFew) {
    sort_few(items, key);
  } else {
    std::nth_element(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(count), items.end(),
                     [&](const Bvh::Item& a, const Bvh::Item& b) { return key(a) < key(b); });
  }
  return count;
}

}  // namespace mulli
