#include "effects/particle_store.hpp"

#include "core/simd.hpp"

#include <algorithm>
#include <utility>

namespace mulli {

void EffectStore::fit(const EmitterDef& def) {
  EffectStore next;
  Layout& wanted = next.layout_;
  const auto take = [&](bool needed, int columns) {
    return needed ? std::exchange(wanted.columns, wanted.columns + columns) : 0;
  };
  wanted.mass = take(def.mass.min != def.mass.max, 1);
  wanted.spin = take(def.spin != Range{}, 1);
  wanted.shade = take(!def.palette.empty(), 1);
  wanted.trail = take(def.style == EffectStyle::Trail, kTrailColumns);
  if (wanted == layout_) return;

  next.resize(count_);
  const auto keep = [&](int from, int to) { std::copy_n(data(from), count_, next.data(to)); };
  const auto keep_or_fill = [&](int from, int to, const Range& range) {
    if (to != 0 && from != 0) keep(from, to);
    if (to != 0 && from == 0) std::fill_n(next.data(to), count_, (range.min + range.max) / 2);
  };
  for (int column = 0; column < kBaseColumns; ++column) keep(column, column);
  keep_or_fill(layout_.mass, wanted.mass, def.mass);
  keep_or_fill(layout_.spin, wanted.spin, def.spin);
  keep_or_fill(layout_.shade, wanted.shade, {0, 1});
  for (int k = 0; wanted.trail != 0 && k < kTrailColumns; ++k)
    keep(layout_.trail != 0 ? layout_.trail + k : kX + k % 3, wanted.trail + k);
  *this = std::move(next);
}

void EffectStore::resize(std::uint32_t count) {
  const std::size_t lines = (count + kMaxLanes) / 16 + 1;
  if (lines > stride_) {
    EffectStore larger;
    larger.layout_ = layout_;
    // An odd stride maps the columns to different cache sets.
    larger.stride_ = (lines + lines / 4 + 4) | 7;
    larger.lines_.resize(layout_.columns * larger.stride_);
    for (int column = 0; column < layout_.columns; ++column) std::copy_n(data(column), count_, larger.data(column));
    *this = std::move(larger);
  }
  count_ = count;
}

void EffectStore::copy(std::uint32_t from, std::uint32_t to, std::uint32_t count) {
  for (int column = 0; column < layout_.columns; ++column) std::copy_n(data(column) + from, count, data(column) + to);
}

void EffectStore::pad() {
  for (int column = 0; column < layout_.columns; ++column)
    std::fill_n(data(column) + count_, kMaxLanes, data(column)[count_ - 1]);
}

}  // namespace mulli
