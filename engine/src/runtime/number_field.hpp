#pragma once

#include <mulli/internal/scalar_properties.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace mulli::internal {

/// One number, switch or choice of a thing or of the world's settings, which can be read and written in any world that
/// has the thing.
class NumberField {
 public:
  /// Lists those of a thing, or else of the settings. With a key, it lists at most the one that has it. `unset` adds
  /// the parts of an optional field that is not set, such as a colour.
  static std::vector<NumberField> all_of(const World& world, const std::optional<Thing>& thing, std::string_view key,
                                         bool unset = false);

  [[nodiscard]] const std::optional<Thing>& thing() const { return thing_; }
  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] std::string_view unit() const { return unit_; }

  /// Returns kUnknown if the field is not set, or an edit has taken it away.
  [[nodiscard]] double read(const World& world) const;
  /// Returns nothing if the field had that value, and otherwise how much the thing has grown, in the units of
  /// kSpawnCap. Throws Error if the value is out of range, or if the thing would grow by more than `room`.
  std::optional<double> write(World& world, double value, double room) const;

 private:
  template <class Def>
  [[nodiscard]] std::optional<FieldValue> locate(Def& def, bool fill) const;

  std::optional<Thing> thing_;
  std::string key_;
  std::string_view whole_;  ///< the key of the top-level field
  std::string_view unit_;
  int angle_ = 0;
  /// Where the scalar lies in its definition, in bytes, if that is the same in every definition. It saves listing the
  /// fields again, which takes ten times as long as the rest of a read.
  std::optional<std::ptrdiff_t> offset_;
  FieldValue type_;  ///< says of which type the scalar is; its pointer is null
};

}  // namespace mulli::internal
