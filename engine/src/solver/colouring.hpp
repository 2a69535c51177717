#pragma once

#include "core/pool.hpp"
#include "core/thread_pool.hpp"
#include "solver/kernels.hpp"

#include <vector>

namespace mulli {

/// Constraints coloured so that no two of a colour share a body, and packed into SIMD lanes.
///
/// The colours depend only on the order in which the constraints come, and the order within a colour makes no
/// difference, so the result is the same for any lane count and any number of threads.
class alignas(64) Colouring {
 public:
  void clear() { entries_.clear(); }
  void add(RowKind kind, const RowRef& ref) { entries_.emplace_back() = {ref, static_cast<std::uint32_t>(kind)}; }

  /// Constraints can share the `count` bodies from `first` on. Any others are never shared, or never written.
  void pack(std::uint32_t first, std::uint32_t count, const Kernels& kernels);

  void run(Pass pass, const Sweep& sweep) const;
  /// Shares each colour among the threads.
  void run(Pass pass, const Sweep& sweep, ThreadPool& pool) const;

 private:
  /// Constraints that find no colour among these are solved one at a time, after the rest.
  static constexpr std::uint32_t kColours = 32;

  struct Entry {
    RowRef ref;
    std::uint32_t group = 0;  ///< colour × kinds + kind
  };

  /// One task.
  struct Block {
    const RowKernel* kernel = nullptr;
    Bundles bundles;

    void run(Pass pass, const Sweep& sweep) const { kernel->passes[static_cast<std::size_t>(pass)](sweep, bundles); }
  };

  struct alignas(64) Line {
    std::array<std::byte, 64> bytes;
  };

  static bool is_overflow(std::size_t group) { return group >= kColours * kRowKinds; }
  void colour(std::uint32_t first, std::uint32_t count);
  void lay_out_blocks(const Kernels& kernels);

  std::vector<std::uint32_t> taken_;  ///< by body: a bit for each colour
  std::vector<Entry> entries_;
  std::array<std::uint32_t, (kColours + 1) * kRowKinds> counts_{};
  std::vector<std::uint32_t> ends_;  ///< as in Bundles
  std::vector<void*> records_;
  std::vector<Line> storage_;
  std::vector<Block> blocks_;
  std::vector<std::uint32_t> colour_ends_;  ///< in blocks
};

}  // namespace mulli
