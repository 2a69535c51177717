#pragma once

#include "collision/broad_phase/broad_phase.hpp"
#include "core/intrusive_list.hpp"

namespace mulli {

struct BoxSweep;

/// A loose octree (Ulrich 2000). A box lives in the cell that holds its centre, no deeper than where it is as large
/// as the cell, so it is never split and a floor stays near the root. Cells divide only where they are crowded.
class Octree final : public BroadPhase {
 public:
  void insert(std::uint32_t proxy, const Aabb& box) override;
  void move(std::uint32_t proxy, const Aabb& box) override;
  void remove(std::uint32_t proxy) override;
  void commit() override {}
  void query(const Aabb& box, std::vector<std::uint32_t>& found) const override;
  void cast(const Aabb& box, const vec3& travel, std::vector<std::uint32_t>& found) const override;
  void each_cell(const CellVisitor& visit) const override;

 private:
  struct Cell {
    vec3 centre{0};  ///< m
    float half = 1;  ///< m
    /// No box in the cells below reaches farther than this from its own centre, m. It is at most half of `half`.
    float reach = 0;
    std::uint32_t parent = 0;
    std::uint32_t children = 0;  ///< the first of eight, or 0
    std::uint32_t first = kListEnd;
    std::uint32_t population = 0;  ///< here and below
    std::uint32_t occupied = 0;    ///< a bit for each child that has any
  };

  struct Entry {
    Aabb box;
    ListLink link;
    std::uint32_t cell = kListEnd;
  };

  void grow_to(float half);
  void insert_below(std::uint32_t proxy, std::uint32_t cell);
  void subdivide(std::uint32_t cell);
  void merge_children(std::uint32_t cell, std::uint32_t into);
  void query_cell(const Cell& cell, const Aabb& box, std::vector<std::uint32_t>& found) const;
  void cast_cell(const Cell& cell, const BoxSweep& sweep, std::vector<std::uint32_t>& found) const;

  std::vector<Cell> cells_{1};  ///< the root is cell 0, about the origin
  std::vector<std::uint32_t> spare_blocks_;
  std::vector<Entry> entries_;  ///< by proxy
};

}  // namespace mulli
