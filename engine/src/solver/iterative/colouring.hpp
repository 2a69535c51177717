#pragma once

#include "core/pool.hpp"
#include "core/thread_pool.hpp"
#include "solver/iterative/kernels.hpp"

#include <span>
#include <vector>

namespace mulli {

/// A constraint that is to be coloured, packed into 16 bytes.
class RowEntry {
 public:
  RowEntry() = default;
  RowEntry(RowKind kind, const RowRef& ref)
      : record_(ref.record),
        bits_(ref.a | std::uint64_t{ref.b} << kBodyBits | static_cast<std::uint64_t>(kind) << 2 * kBodyBits) {}

  [[nodiscard]] void* record() const { return record_; }
  [[nodiscard]] std::uint32_t a() const { return bits_ & kBodyMask; }
  [[nodiscard]] std::uint32_t b() const { return bits_ >> kBodyBits & kBodyMask; }
  /// Returns colour × kRowKinds + kind. Only constraints of one group can share a SIMD bundle.
  [[nodiscard]] std::uint32_t group() const { return bits_ >> 2 * kBodyBits; }
  void set_colour(std::uint32_t colour) { bits_ += colour * kRowKinds << 2 * kBodyBits; }

 private:
  static constexpr int kBodyBits = 26;  // enough for every body that the byte offsets in Bundles::ends can reach
  static constexpr std::uint32_t kBodyMask = (1U << kBodyBits) - 1;

  void* record_ = nullptr;
  std::uint64_t bits_ = 0;
};

/// Colours the constraint graph so that no two constraints of a colour share a body, and packs them into SIMD lanes.
///
/// The colours depend only on the order in which the constraints are added, and the order within a colour makes no
/// difference, so the result is the same for any lane count and any number of threads.
class alignas(64) Colouring {
 public:
  void clear() { runs_.clear(); }
  /// Adds constraints without copying them. The entries must stay alive until `pack`, which modifies them.
  void add(std::span<RowEntry> entries) {
    if (!entries.empty()) runs_.push_back(entries);
  }

  /// Colours and packs the constraints. Only the `count` bodies from `first` on can cause conflicts: any other body
  /// must be used by one constraint only, or never be written.
  void pack(std::uint32_t first, std::uint32_t count, const Kernels& kernels);

  void run(Pass pass, const SolverContext& context) const;
  /// Runs a pass with the blocks of each colour in parallel.
  void run(Pass pass, const SolverContext& context, ThreadPool& pool) const;

  /// Frees the storage if no `pack` since the last call has needed most of it. The next call must be to `pack`.
  void trim();

 private:
  /// Constraints that fit none of these colours overflow, and are solved one at a time after the rest.
  static constexpr std::uint32_t kColours = 32;

  /// Consecutive bundles of one colour and kind, which one thread runs as a task.
  struct Block {
    const RowKernel* kernel = nullptr;
    Bundles bundles;

    void run(Pass pass, const SolverContext& context) const {
      kernel->passes[static_cast<std::size_t>(pass)](context, bundles);
    }
  };

  struct alignas(64) CacheLine {
    std::array<std::byte, 64> bytes;
  };

  static bool is_overflow(std::size_t group) { return group >= kColours * kRowKinds; }
  template <class Visit>
  void each_entry(const Visit& visit) const {
    for (const std::span<RowEntry>& run : runs_) {
      for (RowEntry& entry : run) visit(entry);
    }
  }
  void colour(std::uint32_t first, std::uint32_t count);
  void lay_out_blocks(const Kernels& kernels);

  std::vector<std::uint32_t> used_colours_;  ///< for each body, a bit for each colour that its constraints have
  std::vector<std::span<RowEntry>> runs_;
  std::array<std::uint32_t, (kColours + 1) * kRowKinds> counts_{};
  std::vector<std::uint32_t> ends_;  ///< the body offsets that Bundles::ends points into
  std::vector<void*> records_;
  std::vector<CacheLine> storage_;
  std::size_t peak_bytes_ = 0;  ///< the peak use of `storage_` since the last `trim`
  std::vector<Block> blocks_;
  std::vector<std::uint32_t> colour_ends_;  ///< for each colour, the index after its last block
};

}  // namespace mulli
