#pragma once

#include "collision/broad_phase/broad_phase.hpp"
#include "core/intrusive_list.hpp"

#include <array>

namespace mulli {

/// A uniform grid kept in a hash table, so it has no bounds. A box is stored in the cell of its lower corner.
///
/// The cell size follows the median box. Boxes larger than a cell go to coarser grids in the same table, each four
/// times the last, so a floor takes one entry.
class HashedGrid final : public BroadPhase {
 public:
  void insert(std::uint32_t proxy, const Aabb& box) override;
  void move(std::uint32_t proxy, const Aabb& box) override;
  void remove(std::uint32_t proxy) override;
  void commit() override;
  void query(const Aabb& box, std::vector<std::uint32_t>& found) const override;
  void cast(const Aabb& box, const vec3& travel, std::vector<std::uint32_t>& found) const override;
  void each_cell(const CellVisitor& visit) const override;

 private:
  static constexpr int kLevels = 15;
  static constexpr std::uint64_t kAbsent = ~std::uint64_t{0};

  struct Level {
    double inverse_cell = 1;                           ///< 1/m
    dvec3 largest{0};                                  ///< no box here is larger, m
    Aabb bounds{vec3(kUnlimited), vec3(-kUnlimited)};  ///< no box here is outside
    std::uint32_t first = kListEnd;
    std::uint32_t population = 0;
  };

  struct Entry {
    std::uint64_t key = kAbsent;  ///< its level and cell
    ListLink in_bucket;
    Aabb box;
    ListLink in_level;
  };

  /// Cells from `lower` to `upper`, both included.
  struct Block {
    glm::ivec3 lower;
    glm::ivec3 upper;

    [[nodiscard]] double cells() const;
  };

  std::uint64_t assign_level(const Aabb& box);
  [[nodiscard]] std::size_t bucket(std::uint64_t key) const;
  void link(std::uint32_t proxy, std::uint64_t key);
  void unlink(std::uint32_t proxy);
  void choose_cell_size();
  [[nodiscard]] Block block_for(int level, const Aabb& box) const;
  template <class Test>
  void search(int level, const Block& block, const Test& test, std::vector<std::uint32_t>& found) const;
  template <class Test>
  void scan(int level, const Test& test, std::vector<std::uint32_t>& found) const;

  std::array<Level, kLevels> levels_;
  std::vector<std::uint32_t> buckets_ = std::vector<std::uint32_t>(64, kListEnd);  ///< a power of two of them
  std::vector<Entry> entries_;                                                     ///< by proxy
  std::vector<float> sizes_;  ///< scratch space for finding the median, m
  std::size_t population_ = 0;
  std::size_t changes_ = 0;  ///< changes since the cell size was chosen, weighted
};

}  // namespace mulli
