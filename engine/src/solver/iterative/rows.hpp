#pragma once

#include "solver/batch_bodies.hpp"
#include "solver/iterative/colouring.hpp"
#include "solver/iterative/tiling.hpp"

namespace mulli {

/// A batch's constraints, by their partitions in its Tiling.
///
/// One thread colours and sweeps the constraints of a tile or seam, in its own cache and with no barrier between
/// colours. The rest, which in a small batch are all, are shared out colour by colour.
class Rows {
 public:
  /// Replaces the rows with the batch's edges. It leaves out those of the direct solver, and sets aside the special
  /// ones: springs, impacts, contacts on links, and edges with a kinematic end.
  void take(const WorldState& state, const Batch& batch, const BatchBodies& bodies, ThreadPool& pool);

  /// Calls `visit(const Edge*)` for the special edges in the batch's order. The caller adds those that need a row.
  template <class Visit>
  void each_special(const Visit& visit) const {
    for (const Share& share : std::span(shares_).first(share_count_)) std::ranges::for_each(share.special, visit);
  }

  void add(RowKind kind, const RowRef& ref) { added_.entries.emplace_back(kind, ref); }

  /// Colours and packs all but the tiles. Nothing may be added after this.
  void pack_outer(const Kernels& kernels, ThreadPool& pool);
  /// Sweeps all but the tiles.
  void run_outer(Pass pass, const SolverContext& context, ThreadPool& pool) const;

  /// Gives back spare memory between steps. A growing island is cut into ever more tiles, and each would otherwise keep
  /// the memory of its largest size.
  void trim() { std::ranges::for_each(partitions_, &Colouring::trim); }

  [[nodiscard]] const Tiling& tiling() const { return tiling_; }
  void pack_tile(std::uint32_t tile, const Kernels& kernels) { pack(2 * tile, kernels); }
  void run_tile(std::uint32_t tile, Pass pass, const SolverContext& context) const {
    partitions_[2 * tile].run(pass, context);
  }

 private:
  /// One task's part of the edges, sorted by partition.
  struct alignas(64) Share {
    std::span<const IslandRun> runs;
    std::vector<RowEntry> entries;      ///< by partition
    std::vector<std::uint32_t> starts;  ///< of each partition's entries, and their end
    std::vector<const Edge*> special;
  };

  struct alignas(64) Unsorted {
    std::vector<RowEntry> entries;
    std::vector<std::uint32_t> partitions;
  };

  void share_out(const Batch& batch);
  void sort(Unsorted& unsorted, Share& share) const;
  void pack(std::uint32_t partition, const Kernels& kernels);

  Tiling tiling_;
  std::vector<Share> shares_;  ///< The last in use holds the rows from `add`.
  std::uint32_t share_count_ = 0;
  std::vector<Unsorted> unsorted_;  ///< by worker
  Unsorted added_;
  std::vector<Colouring> partitions_;
};

}  // namespace mulli
