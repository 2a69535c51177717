#include "collision/broad_phase/octree.hpp"

#include "geometry/box_sweep.hpp"

#include <array>
#include <bit>
#include <utility>

namespace mulli {
namespace {

constexpr std::uint32_t kSplitAbove = 16;  // the number of boxes above which a cell is subdivided
constexpr std::uint32_t kMergeAt = 6;      // the number at which its children are merged again
constexpr float kFinest = 0x1p-22F;        // the smallest cell over the root, so that every cell's centre is exact
constexpr float kWidest = 1e30F;           // m

vec3 centre_of(const Aabb& box) { return 0.5F * (box.lower + box.upper); }

/// The largest half extent of a box, rounded up. m
float reach_of(const Aabb& box) {
  return 1.000001F * max_component(glm::max(box.upper - centre_of(box), centre_of(box) - box.lower));
}

std::uint32_t octant(const vec3& point, const vec3& centre) {
  return (point.x >= centre.x ? 1 : 0) | (point.y >= centre.y ? 2 : 0) | (point.z >= centre.z ? 4 : 0);
}

}  // namespace

void Octree::insert(std::uint32_t proxy, const Aabb& box) {
  if (proxy >= entries_.size()) {
    entries_.resize(proxy + 1);
    cells_.reserve(entries_.capacity());  // several times what evenly spread boxes need
    spare_blocks_.reserve(entries_.capacity() / 8);
  }
  const float needed = max_component(glm::max(-box.lower, box.upper));
  float half = cells_[0].half;
  while (half <= needed && half < kWidest) half *= 4;
  if (half > cells_[0].half) grow_to(half);
  entries_[proxy].box = box;
  insert_below(proxy, 0);
}

void Octree::move(std::uint32_t proxy, const Aabb& box) {
  const std::uint32_t home = entries_[proxy].cell;
  const Cell& cell = cells_[home];
  const vec3 centre = centre_of(box);
  const float reach = reach_of(box);
  const bool inside = glm::all(glm::greaterThanEqual(centre, cell.centre - cell.half)) &&
                      glm::all(glm::lessThan(centre, cell.centre + cell.half));
  if (!inside || reach > cell.half || (cell.children != 0 && reach <= 0.5F * cell.half)) {
    remove(proxy);
    insert(proxy, box);
    return;
  }
  entries_[proxy].box = box;
  for (std::uint32_t at = home; at != 0 && cells_[cells_[at].parent].reach < reach; at = cells_[at].parent) {
    cells_[cells_[at].parent].reach = reach;
  }
}

void Octree::remove(std::uint32_t proxy) {
  std::uint32_t at = std::exchange(entries_[proxy].cell, kListEnd);
  list_remove(entries_, &Entry::link, cells_[at].first, proxy);
  for (;; at = cells_[at].parent) {
    Cell& cell = cells_[at];
    if (--cell.population <= kMergeAt) merge_children(at, at);
    if (at == 0) return;
    if (cell.population == 0) cells_[cell.parent].occupied &= ~(1U << (at - cells_[cell.parent].children));
  }
}

void Octree::grow_to(float half) {
  cells_.assign(1, {.half = half});
  spare_blocks_.clear();
  for (std::uint32_t proxy = 0; proxy < entries_.size(); ++proxy) {
    if (entries_[proxy].cell != kListEnd) insert_below(proxy, 0);
  }
}

/// Adds a proxy to a cell, or to one below it.
void Octree::insert_below(std::uint32_t proxy, std::uint32_t cell) {
  const vec3 centre = centre_of(entries_[proxy].box);
  const float reach = reach_of(entries_[proxy].box);
  for (;;) {
    Cell& here = cells_[cell];
    ++here.population;
    if (here.children == 0 || !(reach <= 0.5F * here.half)) break;
    const std::uint32_t child = octant(centre, here.centre);
    here.reach = glm::max(here.reach, reach);
    here.occupied |= 1U << child;
    cell = here.children + child;
  }
  entries_[proxy].cell = cell;
  list_push_front(entries_, &Entry::link, cells_[cell].first, proxy);
  const Cell& home = cells_[cell];
  if (home.children == 0 && home.population > kSplitAbove && home.half > kFinest * cells_[0].half) subdivide(cell);
}

void Octree::subdivide(std::uint32_t cell) {
  if (spare_blocks_.empty()) {
    spare_blocks_.push_back(static_cast<std::uint32_t>(cells_.size()));
    cells_.resize(cells_.size() + 8);
  }
  Cell& here = cells_[cell];
  here.children = spare_blocks_.back();
  spare_blocks_.pop_back();
  for (int i = 0; i < 8; ++i) {
    const vec3 side((i & 1) * 2 - 1, (i & 2) - 1, (i >> 2) * 2 - 1);
    cells_[here.children + i] = {.centre = here.centre + side * (here.half / 2), .half = here.half / 2, .parent = cell};
  }
  here.population = 0;
  for (std::uint32_t proxy = std::exchange(here.first, kListEnd); proxy != kListEnd;) {
    const std::uint32_t next = entries_[proxy].link.next;
    insert_below(proxy, cell);
    proxy = next;
  }
}

/// Moves everything below a cell into another, and frees the cells below.
void Octree::merge_children(std::uint32_t cell, std::uint32_t into) {
  const std::uint32_t children = std::exchange(cells_[cell].children, 0);
  if (children == 0) return;
  for (std::uint32_t child = children; child < children + 8; ++child) {
    merge_children(child, into);
    for (std::uint32_t proxy = cells_[child].first; proxy != kListEnd;) {
      const std::uint32_t next = entries_[proxy].link.next;
      entries_[proxy].cell = into;
      list_push_front(entries_, &Entry::link, cells_[into].first, proxy);
      proxy = next;
    }
  }
  spare_blocks_.push_back(children);
  cells_[cell].occupied = 0;
  cells_[cell].reach = 0;
}

void Octree::query(const Aabb& box, std::vector<std::uint32_t>& found) const { query_cell(cells_[0], box, found); }

void Octree::query_cell(const Cell& cell, const Aabb& box, std::vector<std::uint32_t>& found) const {
  for (std::uint32_t proxy = cell.first; proxy != kListEnd; proxy = entries_[proxy].link.next) {
    if (overlaps(entries_[proxy].box, box)) found.push_back(proxy);
  }
  // The children on the low side of x, y and z.
  constexpr std::array<std::uint32_t, 3> kLow{0x55, 0x33, 0x0F};
  std::uint32_t wanted = cell.occupied;
  for (int axis = 0; axis < 3 && wanted != 0; ++axis) {
    wanted &= (box.lower[axis] - cell.reach < cell.centre[axis] ? kLow[axis] : 0) |
              (box.upper[axis] + cell.reach >= cell.centre[axis] ? ~kLow[axis] : 0);
  }
  for (; wanted != 0; wanted &= wanted - 1) query_cell(cells_[cell.children + std::countr_zero(wanted)], box, found);
}

void Octree::cast(const Aabb& box, const vec3& travel, std::vector<std::uint32_t>& found) const {
  cast_cell(cells_[0], BoxSweep(box, travel), found);
}

void Octree::cast_cell(const Cell& cell, const BoxSweep& sweep, std::vector<std::uint32_t>& found) const {
  for (std::uint32_t proxy = cell.first; proxy != kListEnd; proxy = entries_[proxy].link.next) {
    if (sweep.meets(entries_[proxy].box)) found.push_back(proxy);
  }
  for (std::uint32_t left = cell.occupied; left != 0; left &= left - 1) {
    const Cell& child = cells_[cell.children + std::countr_zero(left)];
    if (sweep.meets(grown({child.centre, child.centre}, child.half + cell.reach))) cast_cell(child, sweep, found);
  }
}

void Octree::each_cell(const CellVisitor& visit) const {
  for (std::vector<std::pair<std::uint32_t, int>> open{{0, 0}}; !open.empty();) {
    const auto [index, depth] = open.back();
    open.pop_back();
    const Cell& cell = cells_[index];
    if (cell.population == 0) continue;
    visit({cell.centre - cell.half, cell.centre + cell.half}, depth);
    for (std::uint32_t child = 0; cell.children != 0 && child < 8; ++child)
      open.emplace_back(cell.children + child, depth + 1);
  }
}

}  // namespace mulli
