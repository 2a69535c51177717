#pragma once

#include "runtime/number_field.hpp"

#include <cstdint>

namespace mulli::internal {

/// Sets one number of a thing or of the world for a rule. It uses the cheap setters of World where they exist, which
/// keep contacts and warm starts.
class FieldSetter {
 public:
  struct Result {
    bool changed = false;
    bool redefined = false;  ///< as in RuleEvents
    double growth = 0;       ///< in the units of kSpawnCap
  };

  /// Returns nothing if the key cannot be set. Besides fields, it takes x, vx and wx of a body or a particle, and the
  /// like for y and z.
  static std::optional<FieldSetter> find(const World& world, const std::optional<Thing>& thing, const std::string& key);

  [[nodiscard]] const NumberField& field() const { return field_; }
  /// Prefetches the joint that set() will drive, if it drives one.
  void prefetch_joint(const World& world) const;
  /// The thing must exist. Throws as NumberField::write does.
  Result set(World& world, double value, double room) const;

 private:
  enum class Path : std::uint8_t { General, Origin, Centre, Velocity, Spin, MotorSpeed, MotorForce, Rest, Length };

  static Path path_for(const World& world, const std::optional<Thing>& thing, std::string_view key);
  [[nodiscard]] Result place(World& world, double value) const;
  [[nodiscard]] bool set_motion(World& world, float value) const;
  [[nodiscard]] bool drive(World& world, float value) const;

  Path path_ = Path::General;
  int axis_ = 0;
  NumberField field_;
};

}  // namespace mulli::internal
