#include "solver/iterative/rows.hpp"

#include "core/growth.hpp"

#include <numeric>

namespace mulli {
namespace {

/// A share has about this many edges, so that it is sorted within the first-level cache.
constexpr std::size_t kShare = 1500;
constexpr std::size_t kMostShares = 64;

}  // namespace

void Rows::share_out(const Batch& batch) {
  std::size_t total = 0;
  for (const IslandRun& run : batch.runs) total += run.edges.size();
  share_count_ = static_cast<std::uint32_t>(std::bit_floor(std::clamp<std::size_t>(total / kShare, 1, kMostShares)));
  if (shares_.size() <= share_count_) shares_.resize(share_count_ + 1);
  std::size_t next = 0;
  std::size_t given = 0;
  for (std::uint32_t index = 0; index < share_count_; ++index) {
    const std::size_t first = next;
    while (given < total * (index + 1) / share_count_) given += batch.runs[next++].edges.size();
    shares_[index].runs = batch.runs.subspan(first, next - first);
  }
}

// This is a counting sort, so a partition's entries keep their order however the edges were shared out.
void Rows::sort(Unsorted& unsorted, Share& share) const {
  const std::span<const RowEntry> entries = unsorted.entries;
  resize(share.entries, entries.size());
  share.starts.assign(tiling_.rest() + 3, 0);
  if (tiling_.tiles() == 0) {
    share.starts[1] = count_of(entries);
    std::ranges::copy(entries, share.entries.begin());
    return;
  }
  const Tiling tiling = tiling_;  // a copy, which the counts cannot alias
  resize(unsorted.partitions, entries.size());
  std::uint32_t* partitions = unsorted.partitions.data();
  std::uint32_t* starts = share.starts.data();
  for (std::size_t at = 0; at < entries.size(); ++at)
    partitions[at] = tiling.partition_of(entries[at].a(), entries[at].b());
  for (std::size_t at = 0; at < entries.size(); ++at) ++starts[partitions[at] + 2];
  std::partial_sum(share.starts.begin(), share.starts.end(), starts);
  for (std::size_t at = 0; at < entries.size(); ++at) share.entries[starts[partitions[at] + 1]++] = entries[at];
}

void Rows::take(const WorldState& state, const Batch& batch, const BatchBodies& bodies, ThreadPool& pool) {
  tiling_ = Tiling(count_of(batch.bodies));
  if (partitions_.size() <= tiling_.rest()) partitions_.resize(tiling_.rest() + 1);
  added_.entries.clear();
  share_out(batch);
  unsorted_.resize(pool.size());
  // Any worker may get any share, and none should have to allocate for it later.
  std::size_t most = 0;
  for (const Unsorted& unsorted : unsorted_) most = std::max(most, unsorted.entries.capacity());
  for (Unsorted& unsorted : unsorted_) {
    unsorted.entries.reserve(most);
    unsorted.partitions.reserve(most);
  }
  pool.run(share_count_, [&](std::uint32_t index, int worker) {
    Share& share = shares_[index];
    std::vector<RowEntry>& entries = unsorted_[worker].entries;
    entries.clear();
    share.special.clear();
    for (const IslandRun& run : share.runs) {
      for (const Edge& edge : run.edges) {
        if (edge.direct) continue;
        const RowRef ref{edge.record, bodies.own_index_of(state, edge.a), bodies.own_index_of(state, edge.b)};
        const bool row = edge.kind != kKindOf<SpringLink> && edge.kind < RowKind::LinkContact;
        if (row && edge.impact == ImpactClass::None && std::max(ref.a, ref.b) != kNone) {
          entries.emplace_back(edge.kind, ref);
        } else if (edge.kind != RowKind::LiquidBoundary) {
          share.special.push_back(&edge);
        }
      }
    }
    sort(unsorted_[worker], share);
  });
}

void Rows::pack(std::uint32_t partition, const Kernels& kernels) {
  partitions_[partition].clear();
  for (Share& share : std::span(shares_).first(share_count_ + 1))
    partitions_[partition].add(
        std::span(share.entries)
            .subspan(share.starts[partition], share.starts[partition + 1] - share.starts[partition]));
  const bool rest = partition == tiling_.rest();
  const std::uint32_t first = rest ? 1 : std::max(tiling_.first_body_of(partition), 1U);
  const std::uint32_t end = std::min(rest ? kNone : tiling_.first_body_of(partition + 2), tiling_.bodies() + 1);
  partitions_[partition].pack(first, end - first, kernels);
}

void Rows::pack_outer(const Kernels& kernels, ThreadPool& pool) {
  sort(added_, shares_[share_count_]);
  pool.run(std::max(tiling_.tiles(), 1U),
           [&](std::uint32_t task, int) { pack(task == 0 ? tiling_.rest() : 2 * task - 1, kernels); });
}

void Rows::run_outer(Pass pass, const SolverContext& context, ThreadPool& pool) const {
  pool.run(tiling_.rest() / 2, [&](std::uint32_t seam, int) { partitions_[2 * seam + 1].run(pass, context); });
  partitions_[tiling_.rest()].run(pass, context, pool);
}

}  // namespace mulli
