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
  enum Column : std::uint8_t { kX, kY, kZ, kVx, kVy, kVz, kAge, kLife, kSize, kPlainColumns };
  static constexpr int kTrailColumns = 3 * kTrailPoints;
  static constexpr int kMostColumns = kPlainColumns + 3 + kTrailColumns;

  /// Where the columns are that only some emitters need; 0 for one that is left out.
  struct Layout {
    int mass = 0;
    int spin = 0;
    int shade = 0;
    int trail = 0;  ///< x, y and z of each point in turn
    int columns = kPlainColumns;

    friend bool operator==(const Layout&, const Layout&) = default;
  };

  [[nodiscard]] const Layout& layout() const { return layout_; }
  /// Keeps the columns that a definition needs. Particles in flight get its middle values in the new ones.
  void fit(const EmitterDef& def);

  [[nodiscard]] std::uint32_t count() const { return count_; }
  /// Added particles have no values yet. Allocates only past the most that there have been, with some to spare.
  void resize(std::uint32_t count);

  float* data(int column) { return reinterpret_cast<float*>(lines_.data() + column * stride_); }
  [[nodiscard]] std::span<const float> values(int column) const {
    return {reinterpret_cast<const float*>(lines_.data() + column * stride_), count_};
  }

  /// The two runs must not overlap.
  void copy(std::uint32_t from, std::uint32_t to, std::uint32_t count);
  /// Fills the spare lanes with the last particle, so that they find nothing that it does not.
  void pad();

 private:
  struct alignas(64) Line {
    std::array<float, 16> values;
  };

  Layout layout_;
  std::vector<Line> lines_;
  std::size_t stride_ = 0;  ///< lines in a column
  std::uint32_t count_ = 0;
};

}  // namespace mulli
