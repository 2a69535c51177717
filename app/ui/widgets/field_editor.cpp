#include "ui/widgets/field_editor.hpp"

#include "document/edit/connections.hpp"
#include "document/edit/shape_edits.hpp"
#include "ui/widgets/effect_editors.hpp"
#include "ui/widgets/slider.hpp"
#include "ui/widgets/widgets.hpp"

#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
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

/// Draws a row of up to three numbers of any type.
template <class T>
bool drag(T* values, std::size_t count, std::string_view unit, double speed = 0.01, int decimals = 2) {
  constexpr bool kWhole = std::is_integral_v<T>;
  std::array<double, 3> shown{};
  std::copy_n(values, count, shown.begin());
  if (!drag_numbers(std::span(shown).first(count), kWhole ? 0.1 : speed, kWhole ? 0 : decimals, {unit, kWhole}))
    return false;
  using Limits = std::numeric_limits<T>;
  for (std::size_t i = 0; i < count; ++i)
    values[i] = static_cast<T>(kWhole ? std::clamp<double>(shown.at(i), Limits::lowest(), Limits::max()) : shown.at(i));
  return true;
}

template <class T>
T next_item(const std::vector<T>& items, const World& /*world*/) {
  return items.empty() ? T{} : items.back();
}

/// Returns the first point along a cloth's edge that no item uses.
template <class T, class PointOf>
glm::ivec2 free_point(const std::vector<T>& items, const PointOf& point_of) {
  glm::ivec2 point(0);
  while (std::ranges::count(items, point, point_of) > 0) ++point.x;
  return point;
}

glm::ivec2 next_item(const std::vector<glm::ivec2>& pins, const World& /*world*/) {
  return free_point(pins, std::identity());
}

/// A new clip needs a body, so it takes the previous clip's body or else the world's first.
ClothClip next_item(const std::vector<ClothClip>& clips, const World& world) {
  const std::vector<BodyId> bodies = world.all<BodyId>();
  return {free_point(clips, &ClothClip::point), !clips.empty()   ? clips.back().body
                                                : bodies.empty() ? BodyId{}
                                                                 : bodies.front()};
}

/// A joint lists each freedom once, so a new item takes the first that is left.
FreedomDef next_item(const std::vector<FreedomDef>& freedoms, const World& /*world*/) {
  FreedomDef next;
  while (next.axis < Freedom::TurnZ && std::ranges::count(freedoms, next.axis, &FreedomDef::axis) > 0)
    next.axis = static_cast<Freedom>(static_cast<int>(next.axis) + 1);
  return next;
}

/// A visitor that draws the widget for each type of field, after the row's label has been drawn.
class Editor {
 public:
  Editor(const Field& field, const World& world) : field_(field), world_(world) {}

  bool operator()(Choice choice) const { return combo(*choice.value, choice.words, choice.words.size()); }
  bool operator()(bool* value) const { return ImGui::Checkbox("##flag", value); }
  bool operator()(double* value) const { return drag(value, 1, field_.unit); }
  bool operator()(glm::ivec2* value) const {
    if (!drag(glm::value_ptr(*value), 2, field_.unit)) return false;
    if (field_.range.max > 0)
      *value = glm::clamp(*value, static_cast<int>(field_.range.min), static_cast<int>(field_.range.max));
    return true;
  }
  bool operator()(glm::dvec3* value) const { return drag(glm::value_ptr(*value), 3, field_.unit); }
  bool operator()(Range* value) const {
    glm::vec2 ends(value->min, value->max);
    if (!drag(glm::value_ptr(ends), 2, field_.unit, 0.005, 3)) return false;
    *value = {ends.x, ends.y};
    return true;
  }
  bool operator()(std::string* value) const { return text_field("##text", *value); }

  bool operator()(float* value) const {
    if (field_.range.min == field_.range.max) return drag(value, 1, field_.unit);
    if (!slider("value", *value, field_.range, {field_.unit})) return false;
    if (field_.is(Field::kLimit) && *value == field_.range.max) *value = kUnlimited;
    return true;
  }

  bool operator()(int* value) const { return count(*value); }

  bool operator()(std::uint32_t* value) const {
    if (field_.range.min != field_.range.max) return count(*value);
    if (!field_.is(Field::kBits)) return drag(value, 1, field_.unit);
    return ImGui::InputScalar("##bits", ImGuiDataType_U32, value, nullptr, nullptr, "%08X",
                              ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_CharsHexadecimal);
  }

  bool operator()(glm::vec3* value) const {
    if (field_.is(Field::kColor))
      return ImGui::ColorEdit3("##color", glm::value_ptr(*value), ImGuiColorEditFlags_DisplayHex);
    if (!drag(glm::value_ptr(*value), 3, field_.unit)) return false;
    if (field_.range.min > 0) *value = glm::max(*value, field_.range.min);
    return true;
  }

  /// A rotation is edited as Euler angles in degrees.
  bool operator()(glm::quat* value) const {
    glm::vec3 degrees = glm::degrees(glm::eulerAngles(*value));
    if (!drag(glm::value_ptr(degrees), 3, "°", 1, 0)) return false;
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
  bool operator()(std::optional<glm::vec3>* value) const {
    return optional(*value, field_.is(Field::kColor) ? Color(0.8F) : glm::vec3(field_.range.min > 0 ? 1 : 0));
  }

  template <class... Shapes>
  bool operator()(std::variant<Box, Shapes...>* shape) const {
    auto index = static_cast<std::uint8_t>(shape->index());
    bool changed = combo(index, kShapeWords, 1 + sizeof...(Shapes));
    const auto take = [&]<class Kind>(const Kind& kind) {
      if constexpr (std::is_assignable_v<decltype(*shape), Kind>) *shape = kind;
    };
    if (changed)
      std::visit(take, convert_shape(std::visit([](const auto& kind) { return Shape(kind); }, *shape), index));
    for (const Field& part : std::visit([](auto& kind) { return fields(kind); }, *shape))
      changed |= edit_field(part, world_);
    return changed;
  }

  template <class Tag>
  bool operator()(Id<Tag>* id) const {
    std::optional<Thing> chosen = choose_thing(*id, {*id});
    if (chosen) *id = std::get<Id<Tag>>(*chosen);
    return chosen.has_value();
  }
  bool operator()(LinkEnd* end) const {
    const auto chosen = choose_thing(thing_of(*end), {BodyId{}, ParticleId{}});
    if (chosen) *end = is_one_of<BodyId>(*chosen) ? LinkEnd(std::get<BodyId>(*chosen)) : std::get<ParticleId>(*chosen);
    return chosen.has_value();
  }
  bool operator()(Model* model) const {
    if (!ImGui::Button("Remove")) return false;
    *model = {};
    return true;
  }

  bool operator()(Curve* curve) const { return edit_curve(*curve, field_.range); }
  bool operator()(Gradient* gradient) const { return edit_gradient(*gradient); }
  bool operator()(Zone* zone) const { return edit_zone(*zone, field_.unit, world_); }
  bool operator()(std::optional<Zone>* zone) const { return edit_zone(*zone, field_.unit, world_); }
  bool operator()(std::vector<Zone>* zones) const { return edit_zone(*zones, field_.unit, world_); }

  /// A list is shown as its length, and expands to show its items.
  template <class T>
  bool operator()(std::vector<T>* items) const {
    constexpr std::size_t kMaxShown = 200;
    if (!ImGui::TreeNodeEx("items", ImGuiTreeNodeFlags_NoTreePushOnOpen | ImGuiTreeNodeFlags_FramePadding, "%zu",
                           items->size())) {
      return false;
    }
    bool changed = false;
    for (std::size_t i = 0; i < std::min(items->size(), kMaxShown); ++i) {
      ImGui::PushID(static_cast<int>(i));
      const bool removed = icon_button(icon::kClose, "x");
      ImGui::SameLine();
      ImGui::SetNextItemWidth(-FLT_MIN);
      changed |= item((*items)[i], i) || removed;
      if (removed) items->erase(items->begin() + static_cast<std::ptrdiff_t>(i));
      ImGui::PopID();
    }
    if (items->size() > kMaxShown) text("and " + std::to_string(items->size() - kMaxShown) + " more", tints().faint);
    if (!ImGui::Button("Add one")) return changed;
    items->push_back(next_item(*items, world_));
    return true;
  }

  /// Joint frames and cameras are state that no form edits.
  bool operator()(void* /*other*/) const { return show(""); }

 private:
  static bool show(const std::string& words) {
    ImGui::AlignTextToFramePadding();
    text(words, tints().faint);
    return false;
  }

  /// Draws a combo box of the things whose kind is in `kinds`, with a null entry if the field is optional. Returns the
  /// user's choice.
  [[nodiscard]] std::optional<Thing> choose_thing(const Thing& present, const std::vector<Thing>& kinds) const {
    const char* none = field_.key == "b" ? "the world" : "none";
    const auto label = [&](const Thing& thing) { return contains(world_, thing) ? label_of(world_, thing) : none; };
    if (!begin_combo("##thing", label(present), ImGuiComboFlags_HeightLarge)) return std::nullopt;
    std::vector<Thing> offered = all_things(world_);
    std::erase_if(offered,
                  [&](const Thing& thing) { return std::ranges::count(kinds, thing.index(), &Thing::index) == 0; });
    if (!field_.is(Field::kRequired)) offered.insert(offered.begin(), null_like(present));
    std::optional<Thing> chosen;
    ImGuiListClipper visible;
    visible.Begin(static_cast<int>(offered.size()));
    while (visible.Step()) {
      for (int row = visible.DisplayStart; row < visible.DisplayEnd; ++row) {
        ImGui::PushID(row);
        if (list_row(label(offered[row]), "", offered[row] == present)) chosen = offered[row];
        ImGui::PopID();
      }
    }
    if (chosen) ImGui::CloseCurrentPopup();
    ImGui::EndCombo();
    return chosen;
  }

  template <class T>
  bool fields_of_item(T& value, std::size_t index) const {
    show("number " + std::to_string(index));
    bool changed = false;
    for (const Field& part : fields(value)) changed |= edit_field(part, world_);
    return changed;
  }

  /// Changing a clip's point or body resets its anchor, so that the cloth is held where it is now.
  bool item(ClothClip& clip, std::size_t index) const {
    const ClothClip before = clip;
    const bool changed = fields_of_item(clip, index);
    if (clip.point != before.point || clip.body != before.body) clip.anchor.reset();
    return changed;
  }

  /// Another wheel is threaded afresh.
  bool item(CableGuide& guide, std::size_t index) const {
    const BodyId before = guide.wheel;
    const bool changed = fields_of_item(guide, index);
    if (guide.wheel != before) guide = {.position = guide.position, .wheel = guide.wheel};
    return changed;
  }

  bool item(JointId& joint, std::size_t /*index*/) const { return (*this)(&joint); }
  bool item(double& factor, std::size_t /*index*/) const { return (*this)(&factor); }

  template <class T>
  bool item(T& value, std::size_t index) const {
    if constexpr (requires { fields(value); }) {
      return fields_of_item(value, index);
    } else if constexpr (requires { value.x; }) {
      return drag(&value.x, T::length(), field_.unit, 0.01, 3);
    } else {
      return show("");
    }
  }

  template <class T>
  bool count(T& value) const {
    auto number = static_cast<float>(value);
    if (!slider("count", number, field_.range, {field_.unit, true})) return false;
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
          std::holds_alternative<std::optional<glm::vec3>*>(field.value) ||
          std::holds_alternative<Range*>(field.value) || std::holds_alternative<std::optional<Range>*>(field.value));
}

}  // namespace

bool edit_value(const Field& field, const World& world) { return std::visit(Editor(field, world), field.value); }

bool edit_field(const Field& field, const World& world, bool mixed) {
  if (field.is(Field::kState | Field::kUnread)) return false;
  ImGui::PushID(field.key.data(), field.key.data() + field.key.size());
  // A slider shows its own unit, while the components of a vector share one beside the label.
  form_row(title_case(field.key), field.help, mixed ? "mixed" : is_vector(field) ? field.unit : "");
  const bool changed = edit_value(field, world);
  ImGui::PopID();
  return changed;
}

}  // namespace mulli::app
