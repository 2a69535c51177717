#include "ui/field_editor.hpp"

#include "document/things.hpp"
#include "ui/effect_editors.hpp"
#include "ui/slider.hpp"
#include "ui/widgets.hpp"

#include <imgui_stdlib.h>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace mulli::app {
namespace {

bool combo(std::uint8_t& index, std::span<const std::string_view> words, std::size_t offered) {
  bool changed = false;
  if (!ImGui::BeginCombo("##choice", title_case(words[index]).c_str())) return false;
  for (std::size_t i = 0; i < offered; ++i) {
    if (!ImGui::Selectable(title_case(words[i]).c_str(), i == index) || i == index) continue;
    index = static_cast<std::uint8_t>(i);
    changed = true;
  }
  ImGui::EndCombo();
  return changed;
}

/// Numbers side by side. One that rounds to zero shows no minus sign.
template <class T>
bool drag(T* values, int count, float speed, const char* format = "%.2f") {
  constexpr ImGuiDataType kType = std::is_integral_v<T> ? ImGuiDataType_S32
                                  : sizeof(T) == 4      ? ImGuiDataType_Float
                                                        : ImGuiDataType_Double;
  std::array<T, 3> shown{};
  for (int i = 0; i < count; ++i) shown.at(i) = values[i] <= 0 && values[i] > -speed / 2 ? 0 : values[i];
  const std::array<T, 3> before = shown;
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImVec2(1, ImGui::GetStyle().FramePadding.y));
  ImGui::DragScalarN("##numbers", kType, shown.data(), count, speed, nullptr, nullptr, format);
  ImGui::PopStyleVar();
  for (int i = 0; i < count; ++i) values[i] = shown.at(i) == before.at(i) ? values[i] : shown.at(i);
  return shown != before;
}

/// The widget for each type of field. The row's label is already drawn.
class Editor {
 public:
  Editor(const Field& field, const World& world) : field_(field), world_(world) {}

  bool operator()(Choice choice) const { return combo(*choice.value, choice.words, choice.words.size()); }
  bool operator()(bool* value) const { return ImGui::Checkbox("##flag", value); }
  bool operator()(double* value) const { return drag(value, 1, 0.01F); }
  bool operator()(glm::ivec2* value) const {
    if (!drag(glm::value_ptr(*value), 2, 0.1F, "%d")) return false;
    *value = glm::clamp(*value, static_cast<int>(field_.range.min), static_cast<int>(field_.range.max));
    return true;
  }
  bool operator()(glm::dvec3* value) const { return drag(glm::value_ptr(*value), 3, 0.01F); }
  bool operator()(Range* value) const {
    glm::vec2 ends(value->min, value->max);
    if (!drag(glm::value_ptr(ends), 2, 0.005F, "%.3f")) return false;
    *value = {ends.x, ends.y};
    return true;
  }
  bool operator()(std::string* value) const { return ImGui::InputText("##text", value); }

  bool operator()(float* value) const {
    if (field_.range.min == field_.range.max) return drag(value, 1, 0.01F);
    if (!slider("value", *value, field_.range, field_.unit)) return false;
    if (field_.is(Field::kLimit) && *value == field_.range.max) *value = kUnlimited;
    return true;
  }

  bool operator()(int* value) const { return count(*value); }

  bool operator()(std::uint32_t* value) const {
    if (field_.range.min != field_.range.max) return count(*value);
    const bool bits = field_.is(Field::kBits);
    return ImGui::InputScalar("##whole", ImGuiDataType_U32, value, nullptr, nullptr, bits ? "%08X" : "%u",
                              ImGuiInputTextFlags_EnterReturnsTrue |
                                  (bits ? ImGuiInputTextFlags_CharsHexadecimal : ImGuiInputTextFlags_CharsDecimal));
  }

  bool operator()(glm::vec3* value) const {
    if (field_.is(Field::kColor))
      return ImGui::ColorEdit3("##color", glm::value_ptr(*value), ImGuiColorEditFlags_DisplayHex);
    if (!drag(glm::value_ptr(*value), 3, 0.01F)) return false;
    if (field_.range.min > 0) *value = glm::max(*value, field_.range.min);
    return true;
  }

  /// As turns about x, y and z.
  bool operator()(glm::quat* value) const {
    glm::vec3 degrees = glm::degrees(glm::eulerAngles(*value));
    if (!drag(glm::value_ptr(degrees), 3, 1, "%.0f°")) return false;
    *value = glm::quat(glm::radians(degrees));
    return true;
  }

  bool operator()(std::optional<bool>* value) const {
    constexpr std::array<std::string_view, 3> kWords{"automatic", "no", "yes"};
    std::uint8_t index = *value ? 1 + static_cast<int>(**value) : 0;
    if (!combo(index, kWords, kWords.size())) return false;
    *value = index == 0 ? std::nullopt : std::optional(index == 2);
    return true;
  }
  bool operator()(std::optional<float>* value) const {
    return optional(*value, std::clamp(1.0F, field_.range.min, field_.range.max));
  }
  bool operator()(std::optional<Range>* value) const { return optional(*value, Range{-1, 1}); }
  bool operator()(std::optional<Color>* value) const { return optional(*value, Color(0.8F)); }

  template <class... Shapes>
  bool operator()(std::variant<Box, Shapes...>* shape) const {
    const std::array<std::variant<Box, Shapes...>, 4> simple{Box{}, Sphere{}, Capsule{}, Cylinder{}};
    auto index = static_cast<std::uint8_t>(shape->index());
    bool changed = combo(index, kShapeWords, simple.size());
    if (changed) *shape = simple.at(index);
    for (const Field& part : std::visit([](auto& kind) { return fields(kind); }, *shape))
      changed |= edit_field(part, world_);
    return changed;
  }

  template <class Tag>
  bool operator()(Id<Tag>* id) const {
    return show(*id ? label_of(world_, *id) : "the world");
  }
  bool operator()(LinkEnd* end) const {
    return std::visit([&](auto id) { return (*this)(&id); }, *end);
  }
  bool operator()(Curve* curve) const { return edit_curve(*curve, field_.range); }
  bool operator()(Gradient* gradient) const { return edit_gradient(*gradient); }
  bool operator()(Zone* zone) const { return edit_zone(*zone, field_.unit, world_); }
  bool operator()(std::optional<Zone>* zone) const { return edit_zone(*zone, field_.unit, world_); }
  bool operator()(std::vector<Zone>* zones) const { return edit_zone(*zones, field_.unit, world_); }
  template <class T>
  bool operator()(std::vector<T>* items) const {
    return show(std::to_string(items->size()));
  }
  /// Frames and cameras are state, which no form shows.
  bool operator()(void* /*other*/) const { return show(""); }

 private:
  static bool show(const std::string& words) {
    ImGui::AlignTextToFramePadding();
    text(words, tint::kFaint);
    return false;
  }

  template <class T>
  bool count(T& value) const {
    auto number = static_cast<float>(value);
    if (!slider("count", number, field_.range, field_.unit)) return false;
    const auto whole = static_cast<T>(std::lround(std::clamp(number, 0.0F, 1e9F)));
    return std::exchange(value, whole) != whole;
  }

  template <class T>
  bool optional(std::optional<T>& value, const T& first) const {
    bool given = value.has_value();
    const bool toggled = ImGui::Checkbox("##given", &given);
    if (toggled) value = given ? std::optional(first) : std::nullopt;
    ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
    ImGui::SetNextItemWidth(-FLT_MIN);
    return (value ? (*this)(&*value) : show("not set")) || toggled;
  }

  const Field& field_;
  const World& world_;
};

bool is_vector(const Field& field) {
  return !field.is(Field::kColor) &&
         (std::holds_alternative<glm::vec3*>(field.value) || std::holds_alternative<glm::dvec3*>(field.value) ||
          std::holds_alternative<Range*>(field.value) || std::holds_alternative<std::optional<Range>*>(field.value));
}

}  // namespace

bool edit_value(const Field& field, const World& world) { return std::visit(Editor(field, world), field.value); }

bool edit_field(const Field& field, const World& world) {
  if (field.is(Field::kState | Field::kUnread)) return false;
  ImGui::PushID(field.key.data(), field.key.data() + field.key.size());
  // A slider shows its own unit; several numbers share one beside the label.
  form_row(title_case(field.key), field.help, is_vector(field) ? field.unit : "");
  const bool changed = edit_value(field, world);
  ImGui::PopID();
  return changed;
}

}  // namespace mulli::app
