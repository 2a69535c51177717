#include "solver/direct/block_matrix.hpp"

#include "core/pool.hpp"

#include <algorithm>
#include <cstring>

namespace mulli {

std::uint32_t BlockMatrix::block_of(std::uint32_t first, std::uint32_t second) const {
  for (std::uint32_t block = storage_.starts[ranks_[first]]; block < storage_.starts[ranks_[first] + 1]; ++block) {
    if (storage_.columns[block] == second) return block;
  }
  return kNone;
}

bool BlockMatrix::couples(std::uint32_t a, std::uint32_t b) const {
  return (ranks_[a] < ranks_[b] ? block_of(a, b) : block_of(b, a)) != kNone;
}

void BlockMatrix::analyse(std::uint32_t bodies, std::span<const NodePair> pairs, bool turns, SimdTargets targets) {
  if (kernels_.solve == nullptr || turns != turns_) kernels_ = choose_block_kernels(targets, turns);
  turns_ = turns;
  if (bodies == ranks_.size() && std::ranges::equal(pairs, pairs_)) return;
  pairs_.assign(pairs.begin(), pairs.end());
  ordering_.compute(bodies, pairs);
  storage_.order = ordering_.order();
  ranks_.resize(bodies);
  for (std::uint32_t rank = 0; rank < bodies; ++rank) ranks_[ordering_.order()[rank]] = rank;
  storage_.starts.assign(1, 0);
  storage_.columns.clear();
  for (const std::uint32_t body : ordering_.order()) {
    const std::span<const std::uint32_t> later = ordering_.later_neighbours(body);
    storage_.columns.insert(storage_.columns.end(), later.begin(), later.end());
    std::sort(storage_.columns.begin() + storage_.starts.back(), storage_.columns.end(),
              [&](std::uint32_t a, std::uint32_t b) { return ranks_[a] < ranks_[b]; });
    storage_.starts.push_back(count_of(storage_.columns));
  }
  storage_.updates.clear();
  for (std::uint32_t rank = 0; rank < bodies; ++rank) {
    for (std::uint32_t j = storage_.starts[rank]; j < storage_.starts[rank + 1]; ++j) {
      for (std::uint32_t i = storage_.starts[rank]; i < j; ++i)
        storage_.updates.push_back(block_of(storage_.columns[i], storage_.columns[j]));
    }
  }
  storage_.diagonal.resize(bodies);
  storage_.blocks.resize(storage_.columns.size());
}

Coupling BlockMatrix::coupling(std::span<const std::uint32_t> bodies) const {
  Coupling result{count_of(bodies)};
  for (const std::uint32_t body : bodies)
    result.bodies[std::ranges::count_if(bodies, [&](std::uint32_t other) { return ranks_[other] < ranks_[body]; })] =
        body;
  std::uint32_t pair = 0;
  for (std::uint32_t j = 1; j < result.count; ++j) {
    for (std::uint32_t i = 0; i < j; ++i) result.blocks[pair++] = block_of(result.bodies[i], result.bodies[j]);
  }
  return result;
}

Coupling BlockMatrix::wide_coupling(std::vector<std::uint32_t>& storage) const {
  const std::uint32_t count = count_of(storage);
  if (count <= kMaxRowBodies) return coupling(storage);
  std::ranges::sort(storage, {}, [&](std::uint32_t body) { return ranks_[body]; });
  for (std::uint32_t j = 1; j < count; ++j) {
    for (std::uint32_t i = 0; i < j; ++i) storage.push_back(block_of(storage[i], storage[j]));
  }
  return {.count = count, .overflow = storage.data()};
}

void BlockMatrix::set_identity() {
  if (!storage_.blocks.empty()) std::memset(storage_.blocks.data(), 0, storage_.blocks.size() * sizeof(Mat6));
  std::memset(storage_.diagonal.data(), 0, storage_.diagonal.size() * sizeof(Mat6));
  for (Mat6& block : storage_.diagonal) {
    MULLI_UNROLL_SIX
    for (int i = 0; i < 6; ++i) block[i][i] = 1;
  }
}

}  // namespace mulli
