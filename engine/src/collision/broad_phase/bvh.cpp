#include "collision/broad_phase/bvh.hpp"

#include "core/growth.hpp"

#include <algorithm>
#include <bit>

namespace mulli {
namespace {

constexpr float kRebuildGrowth = 1.3F;  // growth in a subtree's cost that calls for a rebuild
constexpr std::uint32_t kMostChanges = 1U << 30;

/// The slots that a mask of four bits names, in order.
struct Slots {
  std::array<std::uint8_t, 4> order{};
  std::uint32_t count = 0;
};

constexpr std::array<Slots, 16> kSlots = [] {
  std::array<Slots, 16> table;
  for (unsigned bits = 0; bits < 16; ++bits) {
    for (std::uint8_t slot = 0; slot < 4; ++slot) {
      if ((bits >> slot & 1) != 0) table[bits].order[table[bits].count++] = slot;
    }
  }
  return table;
}();

/// Half the surface area, m². The chance that a query hits a box is about proportional to it.
float area(const Aabb& box) {
  const vec3 size = box.upper - box.lower;
  return size.x * size.y + size.y * size.z + size.z * size.x;
}

}  // namespace

Float4 Bvh::Node::areas() const {
  const Float4 x = upper[0] - lower[0];
  const Float4 y = upper[1] - lower[1];
  const Float4 z = upper[2] - lower[2];
  return x * y + y * z + z * x;
}

void Bvh::Node::clear(int slot) {
  set_box(slot, kEmptyAabb);
  leaves &= ~(1U << slot);
  branches &= ~(1U << slot);
}

void Bvh::insert(std::uint32_t proxy, const Aabb& box) {
  if (proxy >= places_.size()) places_.resize(proxy + 1, kNone);
  places_[proxy] = kPending | static_cast<std::uint32_t>(items_.size());
  append(items_, {box, proxy});
}

void Bvh::move(std::uint32_t proxy, const Aabb& box) {
  const std::uint32_t place = places_[proxy];
  const int slot = static_cast<int>(place % 4);
  if ((place & kPending) == 0 && overlaps(nodes_[place / 4].box(slot), box)) {
    nodes_[place / 4].set_box(slot, box);
    mark_changed(place / 4);
  } else {  // a box that has left its old one is inserted again, near its new neighbours
    remove(proxy);
    insert(proxy, box);
  }
}

void Bvh::remove(std::uint32_t proxy) {
  const std::uint32_t place = places_[proxy];
  if ((place & kPending) != 0) {
    items_[place & ~kPending] = items_.back();
    places_[items_.back().proxy] = place;
    items_.pop_back();
  } else {
    nodes_[place / 4].clear(static_cast<int>(place % 4));
    mark_changed(place / 4);
  }
  places_[proxy] = kNone;
}

void Bvh::commit() {
  if (items_.size() > stats_[0].proxies / 4) return build_all();
  for (; !items_.empty(); items_.pop_back()) {
    if (!insert_leaf(items_.back())) return build_all();
  }
  if (stats_[0].changes == 0) return;
  refit(0);
  rebuild_degraded(0, 0);
}

std::uint32_t Bvh::allocate() {
  if (spare_nodes_.empty()) {
    append(nodes_, {});
    append(stats_, {});
    return static_cast<std::uint32_t>(nodes_.size() - 1);
  }
  const std::uint32_t node = spare_nodes_.back();
  spare_nodes_.pop_back();
  nodes_[node] = {};
  stats_[node] = {};
  return node;
}

void Bvh::set_leaf(std::uint32_t node, int slot, const Item& item) {
  nodes_[node].set_box(slot, item.box);
  nodes_[node].child[slot] = item.proxy;
  nodes_[node].leaves |= 1U << slot;
  nodes_[node].branches &= ~(1U << slot);
  places_[item.proxy] = 4 * node + slot;
}

void Bvh::set_branch(std::uint32_t node, int slot, std::uint32_t child) {
  nodes_[node].set_box(slot, nodes_[child].bounds());
  nodes_[node].child[slot] = child;
  nodes_[node].branches |= 1U << slot;
  nodes_[node].leaves &= ~(1U << slot);
  stats_[child].place = 4 * node + slot;
}

/// Counts a change in a node, and marks its ancestors for a refit.
void Bvh::mark_changed(std::uint32_t node) {
  while (stats_[node].changes++ == 0 && node != 0) node = stats_[node].place / 4;
}

/// Inserts an item along the path that adds the least surface area. Returns false if that leads too deep.
bool Bvh::insert_leaf(const Item& item) {
  std::uint32_t node = 0;
  for (int depth = 0; depth < kMostDepth; ++depth) {
    const Node& here = nodes_[node];
    if (const int vacant = std::countr_one(static_cast<unsigned>(here.leaves | here.branches)); vacant < 4) {
      set_leaf(node, vacant, item);
      mark_changed(node);
      return true;
    }
    int best = 0;
    float least = kUnlimited;
    for (int slot = 0; slot < 4; ++slot) {
      const bool branch = (here.branches >> slot & 1) != 0;
      const float added = area(merged(here.box(slot), item.box)) - (branch ? area(here.box(slot)) : 0);
      if (added < least) best = slot, least = added;
    }
    const Aabb old_box = here.box(best);
    std::uint32_t child = here.child[best];
    if ((here.leaves >> best & 1) != 0) {
      const Item leaf{old_box, child};
      child = allocate();
      set_leaf(child, 0, leaf);
      set_branch(node, best, child);
    }
    nodes_[node].set_box(best, merged(old_box, item.box));
    node = child;
  }
  return false;
}

void Bvh::refit(std::uint32_t node) {
  for (unsigned bits = nodes_[node].branches; bits != 0; bits &= bits - 1) {
    const int slot = std::countr_zero(bits);
    const std::uint32_t child = nodes_[node].child[slot];
    if (stats_[child].changes == 0) continue;
    refit(child);
    stats_[node].changes += stats_[child].changes - 1;  // `mark_changed` counted one
    shrink(node, slot);
  }
  update_stats(node);
  NodeStats& stats = stats_[node];
  stats.least_cost = std::min(stats.least_cost, stats.cost);
  stats.total_changes = std::min(stats.total_changes + stats.changes, kMostChanges);
}

/// Fits a slot to its node, and drops that node if fewer than two children are left in it.
void Bvh::shrink(std::uint32_t node, int slot) {
  const std::uint32_t child = nodes_[node].child[slot];
  const Node& below = nodes_[child];
  const unsigned used = below.leaves | below.branches;
  if ((used & (used - 1)) != 0) return nodes_[node].set_box(slot, below.bounds());
  const int only = std::countr_zero(used);
  if (used == 0) {
    nodes_[node].clear(slot);
  } else if (below.leaves != 0) {
    set_leaf(node, slot, {below.box(only), below.child[only]});
  } else {
    set_branch(node, slot, below.child[only]);
  }
  spare_nodes_.push_back(child);
}

void Bvh::update_stats(std::uint32_t node) {
  const Node& here = nodes_[node];
  NodeStats& stats = stats_[node];
  stats.proxies = kSlots[here.leaves].count;
  stats.cost = 0;
  const Float4 areas = here.areas();
  for (unsigned bits = here.branches; bits != 0; bits &= bits - 1) {
    const int slot = std::countr_zero(bits);
    stats.proxies += stats_[here.child[slot]].proxies;
    stats.cost += stats_[here.child[slot]].cost + areas[slot];
  }
}

/// Rebuilds the highest degraded subtrees among those that changed, and clears their marks.
void Bvh::rebuild_degraded(std::uint32_t node, int depth) {
  NodeStats& stats = stats_[node];
  stats.changes = 0;
  if (stats.cost > kRebuildGrowth * stats.least_cost && stats.total_changes >= stats.proxies) {
    if (node == 0) return build_all();
    collect_subtree(node);
    build(node, items_, depth);
    items_.clear();
    return;
  }
  for (unsigned bits = nodes_[node].branches; bits != 0; bits &= bits - 1) {
    const std::uint32_t child = nodes_[node].child[std::countr_zero(bits)];
    if (stats_[child].changes != 0) rebuild_degraded(child, depth + 1);
  }
}

/// Empties a subtree into `items_`, and frees all its nodes but the top one.
void Bvh::collect_subtree(std::uint32_t node) {
  Node& here = nodes_[node];
  for (int slot = 0; slot < 4; ++slot) {
    if ((here.leaves >> slot & 1) != 0) items_.push_back({here.box(slot), here.child[slot]});
    if ((here.branches >> slot & 1) != 0) {
      collect_subtree(here.child[slot]);
      spare_nodes_.push_back(here.child[slot]);
    }
  }
  here = {};
}

void Bvh::build(std::uint32_t node, std::span<Item> items, int depth) {
  std::array<std::span<Item>, 4> groups{items};
  if (items.size() <= 4) {
    for (std::size_t slot = 0; slot < items.size(); ++slot) groups[slot] = items.subspan(slot, 1);
  } else {
    for (int next = 1; next < 4; ++next) {
      std::span<Item>& most = *std::max_element(groups.begin(), groups.begin() + next,
                                                [](const auto& a, const auto& b) { return a.size() < b.size(); });
      if (most.size() <= 4 && items.size() > 6) break;
      const std::size_t count = split(most, depth >= kMostDepth);
      groups[next] = most.subspan(count);
      most = most.first(count);
    }
  }
  for (int slot = 0; slot < 4; ++slot) {
    if (groups[slot].size() == 1) set_leaf(node, slot, groups[slot][0]);
    if (groups[slot].size() <= 1) continue;
    const std::uint32_t child = allocate();
    build(child, groups[slot], depth + 1);
    set_branch(node, slot, child);
  }
  update_stats(node);
  stats_[node].least_cost = stats_[node].cost;
  stats_[node].total_changes = 0;
}

void Bvh::build_all() {
  collect_subtree(0);
  nodes_.assign(1, {});
  stats_.assign(1, {});
  spare_nodes_.clear();
  // This reserves enough for nodes with 2.7 children on average. A sparser tree grows past it.
  ensure_capacity(nodes_, items_.size() * 3 / 5);
  ensure_capacity(stats_, items_.size() * 3 / 5);
  spare_nodes_.reserve(nodes_.capacity());
  build(0, items_, 0);
  items_.clear();
}

// The traversal is breadth first, so that the next node's test does not wait for this one's. Every child is written to
// the queue and only those that were hit are kept, which leaves few branches to mispredict.
template <class Region>
void Bvh::traverse(std::uint32_t top, const Region& region, std::vector<std::uint32_t>& found) const {
  constexpr std::size_t kBatch = 96;
  std::array<std::uint32_t, 4 * kBatch + 4> queue;
  std::array<std::uint32_t, kBatch> with_leaves;  // 16 × node + a bit for each leaf that was hit
  queue[0] = top;
  std::size_t size = 1;
  std::size_t next = 0;
  std::size_t ends = 0;
  const auto keep = [](const Node& node, unsigned bits, std::uint32_t* list, std::size_t& count) {
    const Slots& slots = kSlots[bits % 16];
    const std::array<std::uint32_t, 4> children{node.child[slots.order[0]], node.child[slots.order[1]],
                                                node.child[slots.order[2]], node.child[3]};
    std::copy(children.begin(), children.end(), list + count);
    count += slots.count;
  };
  for (; next < std::min(size, kBatch); ++next) {
    const Node& node = nodes_[queue[next]];
    const unsigned hits = node.test(region);
    with_leaves[ends] = 16 * queue[next] + (hits & node.leaves);
    ends += (hits & node.leaves) != 0 ? 1 : 0;
    keep(node, hits & node.branches, queue.data(), size);
  }
  for (; next < size; ++next) traverse(queue[next], region, found);
  size = 0;
  for (std::size_t i = 0; i < ends; ++i) keep(nodes_[with_leaves[i] / 16], with_leaves[i], queue.data(), size);
  found.insert(found.end(), queue.begin(), queue.begin() + static_cast<std::ptrdiff_t>(size));
}

void Bvh::query(const Aabb& box, std::vector<std::uint32_t>& found) const { traverse(0, Aabb4::repeat(box), found); }

void Bvh::cast(const Aabb& box, const vec3& travel, std::vector<std::uint32_t>& found) const {
  traverse(0, BoxSweep(box, travel), found);
}

void Bvh::each_cell(const CellVisitor& visit) const {
  if (stats_[0].proxies == 0) return;
  for (std::vector<std::pair<std::uint32_t, int>> open{{0, 0}}; !open.empty();) {
    const auto [node, depth] = open.back();
    open.pop_back();
    visit(nodes_[node].bounds(), depth);
    for (unsigned bits = nodes_[node].branches; bits != 0; bits &= bits - 1)
      open.emplace_back(nodes_[node].child[std::countr_zero(bits)], depth + 1);
  }
}

}  // namespace mulli
