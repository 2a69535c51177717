#include <mulli/internal/scalar_properties.hpp>

#include <algorithm>
#include <cmath>

namespace mulli::internal {
namespace {

void add_properties(const std::string& prefix, const Field& field, const Field& whole,
                    std::vector<ScalarProperty>& properties) {
  const std::string key = prefix + std::string(field.key);
  const auto add = [&](const std::string& suffix, FieldValue value) {
    properties.push_back({key + suffix, field, whole});
    properties.back().field.value = value;
  };
  const auto components = [&](auto* vector) {
    for (int i = 0; i < 3; ++i) add(std::string(".") + "xyz"[i], &(*vector)[i]);
  };
  const auto shape = [&](auto& kind) {
    for (const Field& part : fields(kind)) add_properties(key + ".", part, whole, properties);
  };
  if (field.is(Field::kState | Field::kColor)) return;
  if (is_one_of<Choice, bool*, int*, float*, double*, std::optional<float>*>(field.value)) return add("", field.value);
  if (auto* const* vector = std::get_if<glm::vec3*>(&field.value)) components(*vector);
  if (auto* const* place = std::get_if<glm::dvec3*>(&field.value)) components(*place);
  if (auto* const* held = std::get_if<Shape*>(&field.value)) std::visit(shape, **held);
}

}  // namespace

std::vector<ScalarProperty> scalar_properties(const std::vector<Field>& fields) {
  std::vector<ScalarProperty> properties;
  for (const Field& field : fields) add_properties("", field, field, properties);
  return properties;
}

double number_in(const ScalarProperty& property) {
  const auto plain = []<class T>(T* value) {
    if constexpr (std::is_arithmetic_v<T>) return static_cast<double>(*value);
    return kUnknown;
  };
  return std::visit(Overloaded{[](Choice choice) { return static_cast<double>(*choice.value); },
                               [](std::optional<float>* value) { return *value ? **value : kUnknown; }, plain},
                    property.field.value);
}

void set_number(const ScalarProperty& property, double value) {
  const auto plain = [&]<class T>(T* out) {
    if constexpr (std::is_floating_point_v<T>) *out = static_cast<T>(value);
    if constexpr (std::is_integral_v<T>) *out = static_cast<T>(std::lround(std::clamp(value, -1e9, 1e9)));
  };
  std::visit(Overloaded{[&](Choice choice) { plain(choice.value); },
                        [&](std::optional<float>* out) { *out = static_cast<float>(value); }, plain},
             property.field.value);
}

}  // namespace mulli::internal
