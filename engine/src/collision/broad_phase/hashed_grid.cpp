#include "collision/broad_phase/hashed_grid.hpp"

#include "geometry/box_sweep.hpp"

#include <algorithm>
#include <bit>
#include <unordered_set>

namespace mulli {
namespace {

/// The cell size is chosen again after this many moves for each box, or half as many additions and removals as boxes.
constexpr std::size_t kMovesToResize = 32;
constexpr int kCoordinateBits = 20;

glm::ivec3 cell_of(const dvec3& point, double inverse_cell) {
  // The index is shifted to be positive, so that truncation rounds down.
  constexpr double kHuge = 1 << 29;
  const auto index = [&](double x) {
    return static_cast<int>(std::min(2 * kHuge, std::max(0.0, x * inverse_cell + kHuge)));
  };
  return {index(point.x), index(point.y), index(point.z)};
}

/// Coordinates wrap round. Cells that share a key are too far apart for one search to visit both.
std::uint64_t key_of(int level, const glm::ivec3& cell) {
  std::uint64_t key = level;
  for (int axis = 2; axis >= 0; --axis) key = key << kCoordinateBits | (cell[axis] & ((1 << kCoordinateBits) - 1));
  return key;
}

int level_of(std::uint64_t key) { return static_cast<int>(key >> 3 * kCoordinateBits); }

}  // namespace

double HashedGrid::Block::cells() const {
  const dvec3 size = dvec3(upper - lower) + 1.0;
  return std::max({size.x, size.y, size.z}) < 1 << kCoordinateBits ? size.x * size.y * size.z : kEndless;
}

void HashedGrid::insert(std::uint32_t proxy, const Aabb& box) {
  if (proxy >= entries_.size()) entries_.resize(proxy + 1);
  entries_[proxy].box = box;
  link(proxy, assign_level(box));
  ++population_;
  changes_ += 2 * kMovesToResize;
}

void HashedGrid::move(std::uint32_t proxy, const Aabb& box) {
  entries_[proxy].box = box;
  ++changes_;
  if (const std::uint64_t key = assign_level(box); key != entries_[proxy].key) {
    unlink(proxy);
    link(proxy, key);
  }
}

void HashedGrid::remove(std::uint32_t proxy) {
  unlink(proxy);
  --population_;
  changes_ += 2 * kMovesToResize;
}

void HashedGrid::commit() {
  if (population_ > 0 && changes_ > kMovesToResize * population_) choose_cell_size();
}

/// Widens the limits of the level that a box belongs to, and gives its key.
std::uint64_t HashedGrid::assign_level(const Aabb& box) {
  const dvec3 size = dvec3(box.upper) - dvec3(box.lower);
  const double longest = std::max({size.x, size.y, size.z});
  int index = 0;
  while (index < kLevels - 1 && longest * levels_[index].inverse_cell > 1) ++index;
  Level& level = levels_[index];
  level.largest = glm::max(level.largest, size * (1 + 1e-9));
  level.bounds = merged(level.bounds, box);
  return key_of(index, cell_of(box.lower, level.inverse_cell));
}

/// Neighbours along x get neighbouring buckets, so a row of cells is read from one cache line.
std::size_t HashedGrid::bucket(std::uint64_t key) const {
  return (((key >> kCoordinateBits) * 0x9E3779B97F4A7C15ULL >> 36) + key) & (buckets_.size() - 1);
}

void HashedGrid::link(std::uint32_t proxy, std::uint64_t key) {
  Level& level = levels_[level_of(key)];
  entries_[proxy].key = key;
  list_push_front(entries_, &Entry::in_bucket, buckets_[bucket(key)], proxy);
  list_push_front(entries_, &Entry::in_level, level.first, proxy);
  ++level.population;
}

void HashedGrid::unlink(std::uint32_t proxy) {
  const std::uint64_t key = entries_[proxy].key;
  Level& level = levels_[level_of(key)];
  list_remove(entries_, &Entry::in_bucket, buckets_[bucket(key)], proxy);
  list_remove(entries_, &Entry::in_level, level.first, proxy);
  --level.population;
  entries_[proxy].key = kAbsent;
}

void HashedGrid::choose_cell_size() {
  sizes_.clear();
  for (const Entry& entry : entries_) {
    if (entry.key != kAbsent) sizes_.push_back(max_component(entry.box.upper - entry.box.lower));
  }
  const auto median = sizes_.begin() + static_cast<std::ptrdiff_t>(sizes_.size() / 2);
  std::nth_element(sizes_.begin(), median, sizes_.end());
  // With cells somewhat larger than the median, most boxes of a scene of mixed sizes are on the finest level.
  double cell = std::max(1.6 * *median, 1e-3);
  for (Level& level : levels_) {
    level = {.inverse_cell = 1 / cell};
    cell *= 4;
  }
  buckets_.assign(std::bit_ceil(4 * population_), kListEnd);
  for (std::uint32_t proxy = 0; proxy < entries_.size(); ++proxy) {
    if (entries_[proxy].key != kAbsent) link(proxy, assign_level(entries_[proxy].box));
  }
  changes_ = 0;
}

/// The cells in which a box that overlaps this one could be stored.
HashedGrid::Block HashedGrid::block_for(int level, const Aabb& box) const {
  const Level& grid = levels_[level];
  return {cell_of(glm::max(dvec3(box.lower) - grid.largest, dvec3(grid.bounds.lower)), grid.inverse_cell),
          cell_of(glm::min(box.upper, grid.bounds.upper), grid.inverse_cell)};
}

template <class Test>
void HashedGrid::search(int level, const Block& block, const Test& test, std::vector<std::uint32_t>& found) const {
  for (int z = block.lower.z; z <= block.upper.z; ++z) {
    for (int y = block.lower.y; y <= block.upper.y; ++y) {
      for (int x = block.lower.x; x <= block.upper.x; ++x) {
        const std::uint64_t key = key_of(level, {x, y, z});
        for (std::uint32_t proxy = buckets_[bucket(key)]; proxy != kListEnd; proxy = entries_[proxy].in_bucket.next) {
          if (entries_[proxy].key == key && test(entries_[proxy].box)) found.push_back(proxy);
        }
      }
    }
  }
}

template <class Test>
void HashedGrid::scan(int level, const Test& test, std::vector<std::uint32_t>& found) const {
  for (std::uint32_t proxy = levels_[level].first; proxy != kListEnd; proxy = entries_[proxy].in_level.next) {
    if (test(entries_[proxy].box)) found.push_back(proxy);
  }
}

void HashedGrid::query(const Aabb& box, std::vector<std::uint32_t>& found) const {
  const auto test = [&](const Aabb& other) { return overlaps(other, box); };
  for (int level = 0; level < kLevels; ++level) {
    if (levels_[level].population == 0 || !overlaps(levels_[level].bounds, box)) continue;
    const Block block = block_for(level, box);
    if (block.cells() < levels_[level].population) {
      search(level, block, test, found);
    } else {
      scan(level, test, found);
    }
  }
}

void HashedGrid::cast(const Aabb& box, const vec3& travel, std::vector<std::uint32_t>& found) const {
  const BoxSweep sweep(box, travel);
  const auto test = [&](const Aabb& other) { return sweep.meets(other); };
  const auto first = static_cast<std::ptrdiff_t>(found.size());
  for (int level = 0; level < kLevels; ++level) {
    const Level& grid = levels_[level];
    const vec2 span = sweep.span_in(grid.bounds);
    if (grid.population == 0 || span.x > span.y) continue;
    // The path through the level is cut into pieces about a cell long.
    const double pieces = std::floor(max_component(glm::abs(travel)) * (span.y - span.x) * grid.inverse_cell) + 1;
    const dvec3 size = (dvec3(box.upper - box.lower) + grid.largest) * grid.inverse_cell + 2.0;
    if (!(pieces * size.x * size.y * size.z < std::min<double>(grid.population, 1 << kCoordinateBits))) {
      scan(level, test, found);
      continue;
    }
    const float stride = (span.y - span.x) / static_cast<float>(pieces);
    for (int piece = 0; piece < static_cast<int>(pieces); ++piece) {
      const vec3 start = travel * (span.x + stride * static_cast<float>(piece));
      search(level, block_for(level, swept({sweep.box.lower + start, sweep.box.upper + start}, travel * stride)), test,
             found);
    }
  }
  std::sort(found.begin() + first, found.end());
  found.erase(std::unique(found.begin() + first, found.end()), found.end());
}

void HashedGrid::each_cell(const CellVisitor& visit) const {
  std::unordered_set<std::uint64_t> seen;
  for (const Entry& entry : entries_) {
    if (entry.key == kAbsent || !seen.insert(entry.key).second) continue;
    const double cell = 1 / levels_[level_of(entry.key)].inverse_cell;
    const dvec3 lower = glm::floor(dvec3(entry.box.lower) / cell) * cell;
    visit({lower, lower + cell}, level_of(entry.key));
  }
}

}  // namespace mulli
