#pragma once

#include <mulli/internal/things.hpp>

#include <limits>
#include <string>
#include <vector>

namespace mulli::internal {

inline constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

/// One number, flag or choice within a definition, addressed by a key path such as "shape.size.x".
struct ScalarProperty {
  std::string key;
  Field field;    ///< points to the scalar itself, and has its unit and range
  Field whole;    ///< the top-level field that contains the scalar
  int angle = 0;  ///< if `field` is a rotation, the axis of the Euler angle that is meant
};

/// Lists the scalars within some fields. Those of an optional vector, range or zone are listed only if it is set, or
/// with `fill`, which then sets it.
std::vector<ScalarProperty> scalar_properties(const std::vector<Field>& fields, bool fill = false);
double number_in(const ScalarProperty& property);
void set_number(const ScalarProperty& property, double value);
/// These do the same, given only the `field.value` and the `angle` of a property.
double number_at(const FieldValue& scalar, int angle);
void set_number_at(const FieldValue& scalar, int angle, double value);

}  // namespace mulli::internal
