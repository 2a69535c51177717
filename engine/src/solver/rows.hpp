#pragma once

#include "core/pool.hpp"
#include "core/thread_pool.hpp"
#include "solver/kernels.hpp"

#include <vector>

namespace mulli {

/// A batch's constraints, coloured so that no two of a colour share a body, and packed into SIMD lanes.
///
/// The colours depend only on the order in which the constraints come, and the order within a colour makes no
/// difference, so the result is the same for any lane count and any number of threads.
class Rows {
 public:
  /// Bodies from 1 to `dynamic_bodies` can be shared by constraints; the others never are, or are never written.
  void clear(std::uint32_t dynamic_bodies);
  void add(RowKind kind, const RowRef& ref);
  void pack(const Kernels& kernels);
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
  };

  struct alignas(64) Line {
    std::array<std::byte, 64> bytes;
  };

  std::vector<std::uint32_t> taken_;  ///< by body: a bit for each colour
  std::vector<Entry> entries_;
  std::array<std::uint32_t, (kColours + 1) * kRowKinds> counts_{};
  std::vector<RowRef> refs_;
  std::vector<Line> storage_;
  std::vector<Block> blocks_;
  std::vector<std::uint32_t> colour_ends_;  ///< in blocks
};

}  // namespace mulli
