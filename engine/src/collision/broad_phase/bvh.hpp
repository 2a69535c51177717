#pragma once

#include "collision/broad_phase/broad_phase.hpp"
#include "core/float4.hpp"

#include <array>
#include <span>

namespace mulli {

/// A bounding volume hierarchy with four children to a node, tested at once.
///
/// A proxy that moves stays in its leaf, and `commit` refits the nodes above it. A subtree is built anew once its
/// nodes have grown and its proxies have changed often enough to pay for the work.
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
  static constexpr std::uint32_t kWaiting = 0x80000000;
  /// Below this depth nothing is inserted, and building splits at the median, which adds at most 16 levels.
  static constexpr int kDeep = 40;

  /// An empty slot has a box that is inside out, and so meets nothing.
  struct alignas(64) Node {
    std::array<Float4, 3> lower{splat(kUnlimited), splat(kUnlimited), splat(kUnlimited)};
    std::array<Float4, 3> upper{splat(-kUnlimited), splat(-kUnlimited), splat(-kUnlimited)};
    std::array<std::uint32_t, 4> child{};
    std::uint8_t leaves = 0;    ///< a bit for each slot that holds a proxy
    std::uint8_t branches = 0;  ///< a bit for each slot that holds a node

    [[nodiscard]] Aabb box(int slot) const;
    [[nodiscard]] Aabb bounds() const;
    [[nodiscard]] Float4 areas() const;
    void set_box(int slot, const Aabb& box);
    void clear(int slot);
  };

  /// What only changes need, kept apart from what queries read. A place is 4 × node + slot.
  struct Upkeep {
    std::uint32_t place = kNone;
    std::uint32_t proxies = 0;  ///< in the subtree
    float cost = 0;             ///< the summed area of the nodes below, m²
    float least_cost = 0;       ///< since the subtree was built, m²
    std::uint32_t credit = 0;   ///< changes in the subtree since it was built
    std::uint32_t changes = 0;  ///< in the subtree since the last commit; 0 in a node that needs no refit
  };

  /// Reorders two or more items into two groups, and gives the size of the first.
  static std::size_t split(std::span<Item> items, bool at_median);
  std::uint32_t allocate();
  void set_leaf(std::uint32_t node, int slot, const Item& item);
  void set_branch(std::uint32_t node, int slot, std::uint32_t child);
  void touch(std::uint32_t node);
  bool sink(const Item& item);
  void refit(std::uint32_t node);
  void shrink(std::uint32_t node, int slot);
  void measure(std::uint32_t node);
  void renew(std::uint32_t node, int depth);
  void dismantle(std::uint32_t node);
  void build(std::uint32_t node, std::span<Item> items, int depth);
  void build_all();
  template <class Test>
  void walk(std::uint32_t top, const Test& test, std::vector<std::uint32_t>& found) const;

  std::vector<Node> nodes_{1};  ///< the root is node 0
  std::vector<Upkeep> upkeep_{1};
  std::vector<std::uint32_t> spare_nodes_;
  std::vector<std::uint32_t> places_;  ///< by proxy: its place, or kWaiting with its index in `items_`
  std::vector<Item> items_;            ///< proxies that are waiting for a place
};

}  // namespace mulli
