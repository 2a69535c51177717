#pragma once

#include <mulli/emitter.hpp>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace mulli {

/// Effect particles as a structure of arrays, with room past the last one for a kernel's spare lanes.
class EffectStore {
 public:
  /// Positions from the effect's origin in m, velocities in m/s, age and life in s, and the radius in m.
  enum Column : std::uint8_t { kX, kY, kZ, kVx, kVy, kVz, kAge, kLife, kSize, kBaseColumns };
  static constexpr int kTrailColumns = 3 * kTrailPoints;
  static constexpr int kMaxColumns = kBaseColumns + 3 + kTrailColumns;

  /// The indices of the optional columns; 0 for one that is absent.
  struct Layout {
    int mass = 0;
    int spin = 0;
    int shade = 0;
    int trail = 0;  ///< x, y and z of each point in turn
    int columns = kBaseColumns;

    friend bool operator==(const Layout&, const Layout&) = default;
  };

  [[nodiscard]] const Layout& layout() const { return layout_; }
  /// Changes the layout to the columns that `def` needs. In a new column, live particles get the middle of its range.
  void fit(const EmitterDef& def);

  [[nodiscard]] std::uint32_t count() const { return count_; }
  /// Added particles are uninitialised. It allocates only when the count exceeds the capacity, and then adds a reserve.
  void resize(std::uint32_t count);

  float* data(int column) { return reinterpret_cast<float*>(lines_.data() + column * stride_); }
  [[nodiscard]] std::span<const float> values(int column) const {
    return {reinterpret_cast<const float*>(lines_.data() + column * stride_), count_};
  }

  /// Copies a range of particles. The two ranges must not overlap.
  void copy(std::uint32_t from, std::uint32_t to, std::uint32_t count);
  /// Fills the spare lanes with copies of the last particle, so that they hit nothing that it does not.
  void pad();

 private:
  struct alignas(64) Line {
    std::array<float, 16> values;
  };

  Layout layout_;
  std::vector<Line> lines_;
  std::size_t stride_ = 0;  ///< the cache lines in a column
  std::uint32_t count_ = 0;
};

}  // namespace mulli
