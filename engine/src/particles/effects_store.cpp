#include "particles/effects_store.hpp"

#include "core/simd.hpp"

#include <algorithm>

namespace mulli {

void EffectStore::resize(std::uint32_t count) {
  const std::size_t lines = (count + kMaxLanes) / 16 + 1;
  if (lines > stride_) {
    EffectStore larger;
    // An odd stride puts the columns in different sets of the cache.
    larger.stride_ = (lines + lines / 4 + 4) | 7;
    larger.lines_.resize(kColumns * larger.stride_);
    for (int column = 0; column < kColumns; ++column) std::copy_n(data(column), count_, larger.data(column));
    *this = std::move(larger);
  }
  count_ = count;
}

void EffectStore::copy(std::uint32_t from, std::uint32_t to, std::uint32_t count) {
  for (int column = 0; column < kColumns; ++column) std::copy_n(data(column) + from, count, data(column) + to);
}

void EffectStore::pad() {
  for (int column = 0; column < kColumns; ++column)
    std::fill_n(data(column) + count_, kMaxLanes, data(column)[count_ - 1]);
}

}  // namespace mulli
