#pragma once

#include "document/edit/things.hpp"

#include <limits>
#include <string>
#include <vector>

namespace mulli::app {

inline constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

/// One number or choice within a definition, such as "shape.size.x".
struct ScalarProperty {
  std::string key;
  Field field;  ///< with the leaf's own value, unit and range
  Field whole;  ///< the definition's field that holds it
};

std::vector<ScalarProperty> scalar_properties(const std::vector<Field>& fields);
double number_in(const ScalarProperty& property);
void set_number(const ScalarProperty& property, double value);

}  // namespace mulli::app
