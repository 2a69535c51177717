#include <mulli/internal/scalar_properties.hpp>

#include "runtime/portable_math.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace mulli::internal {
namespace {

/// A visitor that lists the scalars within the value of one field.
struct ScalarLister {
  std::string key;
  Field field;
  const Field& whole;
  bool fill;
  std::vector<ScalarProperty>& found;

  void add(const std::string& suffix, const FieldValue& value, int angle = 0) const {
    found.push_back({key + suffix, field, whole, angle});
    found.back().field.value = value;
  }

  void add_all(const std::string& prefix, const std::vector<Field>& parts) const {
    for (const Field& part : parts) {
      if (!part.is(Field::kState))
        std::visit(ScalarLister{prefix + std::string(part.key), part, whole, fill, found}, part.value);
    }
  }

  void operator()(Choice choice) const { add("", choice); }
  void operator()(std::optional<float>* value) const { add("", value); }
  void operator()(std::optional<bool>* value) const { add("", value); }

  template <class T>
  void operator()(T* value) const {
    if constexpr (std::is_arithmetic_v<T>) add("", value);
    if constexpr (std::is_same_v<T, Zone> || std::is_same_v<T, FreedomDef>) add_all(key + ".", fields(*value));
  }

  template <glm::length_t Size, class T>
  void operator()(glm::vec<Size, T>* vector) const {
    const std::string_view letters = field.is(Field::kColor) ? "rgb" : "xyz";
    for (int i = 0; i < Size; ++i) {
      add(std::string(".") + letters[i], &(*vector)[i]);
      if (field.is(Field::kColor)) found.back().field.range = {0, 1};
    }
  }

  void operator()(glm::quat* rotation) const {
    for (int i = 0; i < 3; ++i) {
      add(std::string(".") + "xyz"[i], rotation, i);
      found.back().field.unit = "rad";
    }
  }

  void operator()(Range* range) const {
    add(".min", &range->min);
    add(".max", &range->max);
  }

  void operator()(Shape* shape) const {
    std::visit([this](auto& kind) { this->add_all(key + ".", fields(kind)); }, *shape);
  }

  template <class T>
  void operator()(std::optional<T>* value) const {
    if (fill && !*value) value->emplace();
    if (*value) (*this)(&**value);
  }

  /// Only the short lists of a joint and a gear are listed, and not those of points.
  template <class T>
  void operator()(std::vector<T>* items) const {
    if constexpr (std::is_same_v<T, double> || std::is_same_v<T, FreedomDef> || std::is_same_v<T, Zone>) {
      for (std::size_t i = 0; i < items->size(); ++i)
        ScalarLister{key + "." + std::to_string(i), field, whole, fill, found}(&(*items)[i]);
    }
  }
};

/// Returns the angles about x, then y, then z that make up a rotation, with that about y within a quarter turn. rad
glm::dvec3 euler_angles(const glm::quat& rotation) {
  const glm::dmat3 m = glm::mat3_cast(glm::normalize(glm::dquat(rotation)));
  const double cos_y = std::sqrt(m[0][0] * m[0][0] + m[0][1] * m[0][1]);
  const double y = portable::atan2(-m[0][2], cos_y);
  // At a quarter turn about y the other two axes coincide, and the whole of their angle is given to x.
  if (cos_y < 1e-4) return {portable::atan2(-m[2][1], m[1][1]), y, 0};
  return {portable::atan2(m[1][2], m[2][2]), y, portable::atan2(m[0][1], m[0][0])};
}

/// Each rotation has a second set of angles, (x + π, π − y, z + π). Taking the set whose other two angles are smaller
/// lets the angle about y be driven through whole turns.
void set_euler_angle(glm::quat& rotation, int axis, double angle) {
  constexpr double kHalf = std::numbers::pi;
  glm::dvec3 angles = euler_angles(rotation);
  const glm::dvec3 other(angles.x - std::copysign(kHalf, angles.x), std::copysign(kHalf, angles.y) - angles.y,
                         angles.z - std::copysign(kHalf, angles.z));
  const auto size_of_rest = [axis](const glm::dvec3& set) {
    return std::abs(set[(axis + 1) % 3]) + std::abs(set[(axis + 2) % 3]);
  };
  if (size_of_rest(other) < size_of_rest(angles)) angles = other;
  angles[axis] = angle;
  glm::dquat turned(1, 0, 0, 0);
  for (int i = 0; i < 3; ++i) {
    glm::dvec3 vector(0);
    vector[i] = portable::sin(angles[i] / 2);
    turned = glm::dquat(portable::cos(angles[i] / 2), vector) * turned;
  }
  rotation = glm::quat(turned);
}

}  // namespace

std::vector<ScalarProperty> scalar_properties(const std::vector<Field>& fields, bool fill) {
  std::vector<ScalarProperty> properties;
  for (const Field& field : fields) {
    if (!field.is(Field::kState))
      std::visit(ScalarLister{std::string(field.key), field, field, fill, properties}, field.value);
  }
  return properties;
}

double number_at(const FieldValue& scalar, int angle) {
  const auto plain = []<class T>(T* value) {
    if constexpr (std::is_arithmetic_v<T>) return static_cast<double>(*value);
    return kUnknown;
  };
  return std::visit(Overloaded{[](Choice choice) { return static_cast<double>(*choice.value); },
                               [](std::optional<float>* value) { return *value ? **value : kUnknown; },
                               [](std::optional<bool>* value) { return *value ? (**value ? 1 : 0) : kUnknown; },
                               [&](glm::quat* rotation) { return euler_angles(*rotation)[angle]; }, plain},
                    scalar);
}

void set_number_at(const FieldValue& scalar, int angle, double value) {
  const auto plain = [&]<class T>(T* out) {
    if constexpr (std::is_same_v<T, bool>) {
      *out = value > 0;
    } else if constexpr (std::is_integral_v<T>) {
      using Limits = std::numeric_limits<T>;
      *out = static_cast<T>(std::clamp<double>(std::round(value), Limits::min(), Limits::max()));
    } else if constexpr (std::is_floating_point_v<T>) {
      *out = static_cast<T>(value);
    }
  };
  std::visit(Overloaded{[&](Choice choice) { plain(choice.value); },
                        [&](std::optional<float>* out) { *out = static_cast<float>(value); },
                        [&](std::optional<bool>* out) { *out = value > 0; },
                        [&](glm::quat* rotation) { set_euler_angle(*rotation, angle, value); }, plain},
             scalar);
}

double number_in(const ScalarProperty& property) { return number_at(property.field.value, property.angle); }

void set_number(const ScalarProperty& property, double value) {
  set_number_at(property.field.value, property.angle, value);
}

}  // namespace mulli::internal
