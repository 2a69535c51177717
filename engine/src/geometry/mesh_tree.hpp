#pragma once

#include "geometry/aabb4.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace mulli {

/// A static bounding volume hierarchy over the triangles of one mesh, with four children to a node.
///
/// Building sorts the triangles, and every subtree but the last of its level is full. So a subtree is a run of
/// consecutive triangles whose length follows from its depth, and a query reports triangles in ascending order.
class MeshTree {
 public:
  struct Item {
    Aabb box;
    std::uint32_t index = 0;  ///< the caller's, which breaks ties
  };

  MeshTree() = default;
  /// Reorders one or more items. Queries number them as they then stand.
  explicit MeshTree(std::span<Item> items);

  [[nodiscard]] Aabb bounds() const { return nodes_[0].boxes.bounds(); }

  /// Calls `visit(number)` for each item of the leaves that a region meets. It is an `Aabb4::repeat` or a BoxSweep.
  template <class Region, class Visit>
  void each_candidate(const Region& region, const Visit& visit) const {
    descend(nodes_[0], 0, root_stride_, region, visit);
  }

 private:
  static constexpr std::uint32_t kLeafSize = 4;

  struct Node {
    Aabb4 boxes;
    std::uint32_t first_child = 0;  ///< the children are consecutive nodes, unless they are leaves
    std::uint32_t used = 0;         ///< a bit for each lane that has a child
  };

  void build(std::uint32_t node, std::span<Item> items, std::uint32_t stride);

  /// The node's items start at `first`, and each of its children has `stride` of them.
  template <class Region, class Visit>
  void descend(const Node& node, std::uint32_t first, std::uint32_t stride, const Region& region,
               const Visit& visit) const {
    for (unsigned hits = node.boxes.test(region) & node.used; hits != 0; hits &= hits - 1) {
      const auto lane = static_cast<std::uint32_t>(std::countr_zero(hits));
      const std::uint32_t begin = first + lane * stride;
      if (stride > kLeafSize) {
        descend(nodes_[node.first_child + lane], begin, stride / 4, region, visit);
      } else {
        for (std::uint32_t item = begin; item < std::min(begin + kLeafSize, count_); ++item) visit(item);
      }
    }
  }

  std::vector<Node> nodes_;
  std::uint32_t count_ = 0;
  std::uint32_t root_stride_ = kLeafSize;
};

}  // namespace mulli
