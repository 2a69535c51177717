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
  Field field;  ///< points to the scalar itself, and has its unit and range
  Field whole;  ///< the top-level field that contains the scalar
};

std::vector<ScalarProperty> scalar_properties(const std::vector<Field>& fields);
double number_in(const ScalarProperty& property);
void set_number(const ScalarProperty& property, double value);

}  // namespace mulli::internal
