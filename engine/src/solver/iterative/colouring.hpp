#pragma once

#include "core/pool.hpp"
#include "core/thread_pool.hpp"
#include "solver/iterative/kernels.hpp"

#include <span>
#include <vector>

namespace mulli {

/// A constraint that waits for its colour, in 16 bytes.
class RowEntry {
 public:
  RowEntry() = default;
  RowEntry(RowKind kind, const RowRef& ref)
      : record_(ref.record),
        bits_(ref.a | std::uint64_t{ref.b} << kBodyBits | static_cast<std::uint64_t>(kind) << 2 * kBodyBits) {}

  [[nodiscard]] void* record() const { return record_; }
  [[nodiscard]] std::uint32_t a() const { return bits_ & kBodyMask; }
  [[nodiscard]] std::uint32_t b() const { return bits_ >> kBodyBits & kBodyMask; }
  /// Colour × kinds + kind.
  [[nodiscard]] std::uint32_t group() const { return bits_ >> 2 * kBodyBits; }
  void set_colour(std::uint32_t colour) { bits_ += colour * kRowKinds << 2 * kBodyBits; }

 private:
  static constexpr int kBodyBits = 26;  // as many as Bundles::ends can reach
  static constexpr std::uint32_t kBodyMask = (1U << kBodyBits) - 1;

  void* record_ = nullptr;
  std::uint64_t bits_ = 0;
};

/// Constraints coloured so that no two of a colour share a body, and packed into SIMD lanes.
///
/// The colours depend only on the order in which the constraints come, and the order within a colour makes no
/// difference, so the result is the same for any lane count and any number of threads.
class alignas(64) Colouring {
 public:
  void clear() { runs_.clear(); }
  /// The entries have to last until `pack`, which changes them.
  void add(std::span<RowEntry> entries) {
    if (!entries.empty()) runs_.push_back(entries);
  }

  /// Constraints can share the `count` bodies from `first` on. Any others are never shared, or never written.
  void pack(std::uint32_t first, std::uint32_t count, const Kernels& kernels);

  void run(Pass pass, const SolverContext& context) const;
  /// Shares each colour among the threads.
  void run(Pass pass, const SolverContext& context, ThreadPool& pool) const;

  /// Gives back its room, if no `pack` since the last call has needed most of it. The next call must be to `pack`.
  void trim();

 private:
  /// Constraints that find no colour among these are solved one at a time, after the rest.
  static constexpr std::uint32_t kColours = 32;

  /// One task.
  struct Block {
    const RowKernel* kernel = nullptr;
    Bundles bundles;

    void run(Pass pass, const SolverContext& context) const {
      kernel->passes[static_cast<std::size_t>(pass)](context, bundles);
    }
  };

  struct alignas(64) Line {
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

  std::vector<std::uint32_t> taken_;  ///< by body: a bit for each colour
  std::vector<std::span<RowEntry>> runs_;
  std::array<std::uint32_t, (kColours + 1) * kRowKinds> counts_{};
  std::vector<std::uint32_t> ends_;  ///< as in Bundles
  std::vector<void*> records_;
  std::vector<Line> storage_;
  std::size_t most_bytes_ = 0;  ///< that were used of it since the last `trim`
  std::vector<Block> blocks_;
  std::vector<std::uint32_t> colour_ends_;  ///< in blocks
};

}  // namespace mulli
