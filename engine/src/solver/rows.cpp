#include "solver/rows.hpp"

#include <bit>

namespace mulli {
namespace {

/// Bundles are handed to threads in blocks of about this many bytes.
constexpr std::size_t kBlockBytes = 16384;

}  // namespace

void Rows::clear(std::uint32_t dynamic_bodies) {
  taken_.assign(dynamic_bodies + 1, 0);
  entries_.clear();
  counts_.fill(0);
}

void Rows::add(RowKind kind, const RowRef& ref) {
  std::uint32_t unshared = 0;
  const auto taken = [&](std::uint32_t body) -> std::uint32_t& {
    return body != 0 && body < taken_.size() ? taken_[body] : unshared;
  };
  const auto colour = static_cast<std::uint32_t>(std::countr_one(taken(ref.a) | taken(ref.b)));
  if (colour < kColours) {
    taken(ref.a) |= 1U << colour;
    taken(ref.b) |= 1U << colour;
  }
  const auto group = static_cast<std::uint32_t>(colour * kRowKinds + static_cast<std::size_t>(kind));
  entries_.push_back({ref, group});
  ++counts_[group];
}

void Rows::pack(const Kernels& kernels) {
  const std::uint32_t lanes = kernels.lanes;
  const auto is_overflow = [](std::size_t group) { return group >= kColours * kRowKinds; };
  const auto bundles_in = [&](std::size_t group) {
    return is_overflow(group) ? counts_[group] : (counts_[group] + lanes - 1) / lanes;
  };
  std::size_t bundles = 0;
  std::size_t bytes = 0;
  for (std::size_t group = 0; group < counts_.size(); ++group) {
    if (counts_[group] == 0) continue;
    bundles += bundles_in(group);
    bytes += bundles_in(group) * kernels.rows[group % kRowKinds].bundle_bytes;
  }
  refs_.assign(bundles * lanes, RowRef{});
  if (storage_.size() * sizeof(Line) < bytes) storage_.resize(bytes * 5 / 4 / sizeof(Line) + 1);

  blocks_.clear();
  colour_ends_.clear();
  std::uint32_t next_ref = 0;
  auto* data = reinterpret_cast<std::byte*>(storage_.data());
  for (std::size_t group = 0; group < counts_.size(); ++group) {
    const RowKernel& kernel = kernels.rows[group % kRowKinds];
    const bool new_colour =
        group % kRowKinds == 0 && count_of(blocks_) > (colour_ends_.empty() ? 0 : colour_ends_.back());
    if (new_colour) colour_ends_.push_back(count_of(blocks_));
    if (counts_[group] == 0) continue;
    std::uint32_t left = bundles_in(group);
    counts_[group] = next_ref;  // from here on, where the group's next constraint goes
    while (left > 0) {
      const std::uint32_t count = std::min(left, static_cast<std::uint32_t>(kBlockBytes / kernel.bundle_bytes) + 1);
      blocks_.push_back({&kernel, {data, &refs_[next_ref], count}});
      data += count * kernel.bundle_bytes;
      next_ref += count * lanes;
      left -= count;
    }
  }
  for (const Entry& entry : entries_) {
    refs_[counts_[entry.group]] = entry.ref;
    counts_[entry.group] += is_overflow(entry.group) ? lanes : 1;
  }
  for (std::size_t first = 0; first < refs_.size(); first += lanes) {
    for (std::size_t lane = lanes - 1; refs_[first + lane].record == nullptr; --lane)
      refs_[first + lane].record = refs_[first].record;
  }
}

void Rows::run(Pass pass, const Sweep& sweep, ThreadPool& pool) const {
  const auto run_block = [&](std::uint32_t index) {
    blocks_[index].kernel->passes[static_cast<std::size_t>(pass)](sweep, blocks_[index].bundles);
  };
  std::uint32_t begin = 0;
  for (const std::uint32_t end : colour_ends_) {
    pool.run(end - begin, [&, begin](std::uint32_t index, int) { run_block(begin + index); });
    begin = end;
  }
  for (; begin < blocks_.size(); ++begin) run_block(begin);
}

}  // namespace mulli
