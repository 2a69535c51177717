#include "solver/iterative/colouring.hpp"

#include <bit>

namespace mulli {
namespace {

/// Bundles are handed to threads in blocks of about this many bytes.
constexpr std::size_t kBlockBytes = 16384;

}  // namespace

// Greedy colouring: each constraint takes the lowest colour that neither of its bodies has yet.
void Colouring::colour(std::uint32_t first, std::uint32_t count) {
  used_colours_.assign(count + 1, 0);  // the last entry stands for every body outside the range
  counts_.fill(0);
  each_entry([&](RowEntry& entry) {
    std::uint32_t& a = used_colours_[std::min(entry.a() - first, count)];
    std::uint32_t& b = used_colours_[std::min(entry.b() - first, count)];
    const std::uint32_t taken = a | b;
    const std::uint32_t lowest_free = ~taken & (taken + 1);
    a |= lowest_free;
    b |= lowest_free;
    used_colours_[count] = 0;
    entry.set_colour(std::countr_one(taken));
    ++counts_[entry.group()];
  });
}

// Divides the groups into blocks, and turns each group's count into the index at which its next constraint goes.
void Colouring::lay_out_blocks(const Kernels& kernels) {
  const std::uint32_t lanes = kernels.lanes;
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
  ends_.clear();
  resize(ends_, 2 * bundles * lanes);
  records_.clear();
  resize(records_, bundles * lanes);
  peak_bytes_ = std::max(peak_bytes_, bytes);
  if (storage_.size() * sizeof(CacheLine) < bytes) {
    // The old contents are not needed, so the storage is replaced instead of resized, which would copy them.
    storage_ = std::vector<CacheLine>(grown_capacity(bytes / sizeof(CacheLine)));
  }
  std::uint32_t next_ref = 0;
  auto* data = reinterpret_cast<std::byte*>(storage_.data());
  for (std::size_t group = 0; group < counts_.size(); ++group) {
    const RowKernel& kernel = kernels.rows[group % kRowKinds];
    const bool new_colour =
        group % kRowKinds == 0 && count_of(blocks_) > (colour_ends_.empty() ? 0 : colour_ends_.back());
    if (new_colour) colour_ends_.push_back(count_of(blocks_));
    if (counts_[group] == 0) continue;
    std::uint32_t left = bundles_in(group);
    counts_[group] = next_ref;
    while (left > 0) {
      const std::uint32_t count = std::min(left, static_cast<std::uint32_t>(kBlockBytes / kernel.bundle_bytes) + 1);
      blocks_.push_back({&kernel, {data, &ends_[2 * next_ref], &records_[next_ref], count}});
      data += count * kernel.bundle_bytes;
      next_ref += count * lanes;
      left -= count;
    }
  }
}

void Colouring::pack(std::uint32_t first, std::uint32_t count, const Kernels& kernels) {
  blocks_.clear();
  colour_ends_.clear();
  if (runs_.empty()) return;
  colour(first, count);
  lay_out_blocks(kernels);
  const std::uint32_t lanes = kernels.lanes;
  each_entry([&](const RowEntry& entry) {
    const std::uint32_t place = counts_[entry.group()];
    counts_[entry.group()] += is_overflow(entry.group()) ? lanes : 1;
    // Each bundle takes 2 × lanes entries of `ends_`: first the a of each lane, and then the b.
    const std::uint32_t a = place + (place & ~(lanes - 1));
    records_[place] = entry.record();
    ends_[a] = entry.a() * sizeof(SolverBody);
    ends_[a + lanes] = entry.b() * sizeof(SolverBody);
  });
  // Lanes that only pad a bundle point to the record of its first lane.
  for (std::size_t start = 0; start < records_.size(); start += lanes) {
    for (std::size_t lane = lanes - 1; records_[start + lane] == nullptr; --lane)
      records_[start + lane] = records_[start];
  }
}

void Colouring::trim() {
  // The storage is freed when it exceeds the peak use by a quarter plus this much.
  constexpr std::size_t kSlack = 65536;  // bytes
  if (storage_.size() * sizeof(CacheLine) > std::exchange(peak_bytes_, 0) * 5 / 4 + kSlack) *this = {};
}

void Colouring::run(Pass pass, const SolverContext& context) const {
  for (const Block& block : blocks_) block.run(pass, context);
}

void Colouring::run(Pass pass, const SolverContext& context, ThreadPool& pool) const {
  if (pass == Pass::Prepare || pass == Pass::Store) {  // these passes write to no body, so colours do not matter
    return pool.run(count_of(blocks_), [&](std::uint32_t index, int) { blocks_[index].run(pass, context); });
  }
  std::uint32_t begin = 0;
  for (const std::uint32_t end : colour_ends_) {
    pool.run(end - begin, [&, begin](std::uint32_t index, int) { blocks_[begin + index].run(pass, context); });
    begin = end;
  }
  for (; begin < blocks_.size(); ++begin) blocks_[begin].run(pass, context);
}

}  // namespace mulli
