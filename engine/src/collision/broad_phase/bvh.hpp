#pragma once

#include "collision/broad_phase/broad_phase.hpp"
#include "geometry/aabb4.hpp"

#include <array>
#include <span>

namespace mulli {

/// A bounding volume hierarchy with four children to a node, tested at once.
///
/// A proxy that moves stays in its leaf, and `commit` refits the nodes above it. A subtree is rebuilt once its surface
/// area has grown and its proxies have changed often enough to amortise the work.
class Bvh final : public BroadPhase {
 public:
  void insert(std::uint32_t proxy, const Aabb& box) override;
  void move(std::uint32_t proxy, const Aabb& box) override;
  void remove(std::uint32_t proxy) override;
  void commit() override;
  void query(const Aabb& box, std::vector<std::uint32_t>& found) const override;
  void cast(const Aabb& box, const vec3& travel, std::vector<std::uint32_t>& found) const override;
  void each_cell(const CellVisitor& visit) const override;

  struct Item {
    Aabb box;
    std::uint32_t proxy = 0;
  };

 private:
  static constexpr std::uint32_t kNone = 0xFFFFFFFF;
  static constexpr std::uint32_t kPending = 0x80000000;
  /// Below this depth nothing is inserted, and building splits at the median, which adds at most 16 levels.
  static constexpr int kMostDepth = 40;

  struct alignas(64) Node : Aabb4 {
    std::array<std::uint32_t, 4> child{};
    std::uint8_t leaves = 0;    ///< a bit for each slot that holds a proxy
    std::uint8_t branches = 0;  ///< a bit for each slot that holds a node

    [[nodiscard]] Float4 areas() const;
    void clear(int slot);
  };

  /// The data of a node that only updates need, kept apart from what queries read. A place is 4 × node + slot.
  struct NodeStats {
    std::uint32_t place = kNone;
    std::uint32_t proxies = 0;        ///< in the subtree
    float cost = 0;                   ///< the summed area of the nodes below, m²
    float least_cost = 0;             ///< since the subtree was built, m²
    std::uint32_t total_changes = 0;  ///< changes in the subtree since it was built
    std::uint32_t changes = 0;        ///< in the subtree since the last commit; 0 in a node that needs no refit
  };

  /// Reorders two or more items into two groups, and gives the size of the first.
  static std::size_t split(std::span<Item> items, bool at_median);
  std::uint32_t allocate();
  void set_leaf(std::uint32_t node, int slot, const Item& item);
  void set_branch(std::uint32_t node, int slot, std::uint32_t child);
  void mark_changed(std::uint32_t node);
  bool insert_leaf(const Item& item);
  void refit(std::uint32_t node);
  void shrink(std::uint32_t node, int slot);
  void update_stats(std::uint32_t node);
  void rebuild_degraded(std::uint32_t node, int depth);
  void collect_subtree(std::uint32_t node);
  void build(std::uint32_t node, std::span<Item> items, int depth);
  void build_all();
  template <class Region>
  void traverse(std::uint32_t top, const Region& region, std::vector<std::uint32_t>& found) const;

  std::vector<Node> nodes_{1};  ///< the root is node 0
  std::vector<NodeStats> stats_{1};
  std::vector<std::uint32_t> spare_nodes_;
  std::vector<std::uint32_t> places_;  ///< by proxy: its place, or kPending with its index in `items_`
  std::vector<Item> items_;            ///< the proxies that the next commit has to insert
};

}  // namespace mulli
