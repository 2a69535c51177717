#include "ui/widgets/slider.hpp"

#include "ui/widgets/gui_state.hpp"
#include "ui/widgets/widgets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace mulli::app {
namespace {

constexpr float kDragThreshold = 2;  ///< pixels

/// Maps between a value and a fraction of the slider's width.
class Scale {
 public:
  explicit Scale(Range range)
      : range_(range),
        logarithmic_(range.min > 0 ? range.max >= 50 * range.min : range.max >= 1000),
        least_(logarithmic_ && range.min <= 0 ? 1 : range.min) {}

  [[nodiscard]] float share_of(float value) const {
    const double held = std::clamp<double>(value, least_, range_.max);
    return static_cast<float>(logarithmic_ ? std::log(held / least_) / std::log(range_.max / least_)
                                           : (held - least_) / (range_.max - least_));
  }

  /// Returns the value at a fraction of the width, rounded to about two significant figures.
  [[nodiscard]] float value_at(float share) const {
    if (share <= 0.01F) return range_.min;
    if (share >= 0.99F) return range_.max;
    const double span = range_.max - least_;
    const double exact = logarithmic_ ? least_ * std::pow(range_.max / least_, share) : least_ + share * span;
    const double step = std::pow(10.0, std::floor(std::log10(logarithmic_ ? exact / 10 : span / 99)));
    return std::min(static_cast<float>(std::round(exact / step) * step), range_.max);
  }

 private:
  Range range_;
  bool logarithmic_;
  double least_;
};

void draw_bar(const ImVec2& corner, const ImVec2& end, float share, const std::string& label) {
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const ImGuiStyle& style = ImGui::GetStyle();
  const ImU32 trough = ImGui::GetColorU32(ImGui::IsItemHovered() ? ImGuiCol_FrameBgHovered : ImGuiCol_FrameBg);
  draw.AddRectFilled(corner, end, trough, style.FrameRounding);
  draw.PushClipRect(corner, {corner.x + share * (end.x - corner.x), end.y}, true);
  draw.AddRectFilled(corner, end, ImGui::GetColorU32(tints().accent_fill), style.FrameRounding);
  draw.PopClipRect();
  const float left = std::floor(std::max(corner.x, (corner.x + end.x - width_of(label)) / 2));
  draw_text({left, corner.y + style.FramePadding.y}, tints().text, label, end.x);
}

bool was_dragged() { return ImGui::GetIO().MouseDragMaxDistanceSqr[0] > kDragThreshold * kDragThreshold; }

/// Returns the value of this slider's pending click once it is due. Slow frames hold a second click back in the queue
/// of events, so it waits for some frames as well as for some time.
std::optional<float> due_click(ImGuiID id) {
  constexpr double kWait = 0.3;  // s
  constexpr int kFramesToWait = 3;
  PendingClick& click = gui_state().click;
  if (!gui_state().has_click() || click.id != id) return std::nullopt;
  click.seen_in = ImGui::GetFrameCount();
  const bool waited = ImGui::GetTime() > click.time + kWait && click.seen_in >= click.frame + kFramesToWait;
  if (!waited && !click.urgent && !ImGui::IsAnyMouseDown()) return std::nullopt;
  return std::exchange(click, {}).value;
}

/// Handles the mouse on the bar that was just added. Returns whether the user asks to type.
bool handle_bar(const Scale& scale, float& value) {
  GuiState& state = gui_state();
  const ImGuiID id = ImGui::GetID("bar");
  if (ImGui::IsItemActivated() && (ImGui::GetIO().KeyCtrl || (state.has_click() && state.click.id == id))) {
    state.click = {};
    return true;
  }
  const float pointed =
      scale.value_at(std::min((ImGui::GetMousePos().x - ImGui::GetItemRectMin().x) / ImGui::GetItemRectSize().x, 1.0F));
  if (ImGui::IsItemActive() && was_dragged()) value = pointed;
  if (ImGui::IsItemDeactivated() && !was_dragged())
    state.click = {id, pointed, ImGui::GetTime(), ImGui::GetFrameCount(), ImGui::GetFrameCount()};
  value = due_click(id).value_or(value);
  return false;
}

std::string label_of(float value, std::string_view unit) {
  if (std::isinf(value)) return "unlimited";
  return (std::abs(value) < 1e4F ? fmt::format("{:.4g} ", value) : fmt::format("{:.0f} ", value)) + std::string(unit);
}

/// Begins typing over the item that was just added.
void type_over_item(double value) {
  ImGui::SetCursorScreenPos(ImGui::GetItemRectMin());
  begin_number_entry(value);
}

void drag_number(double& value, float width, double speed, int decimals, NumberKind kind) {
  if (!is_entering_number(value)) {
    const bool clicked = ImGui::InvisibleButton("number", {width, ImGui::GetFrameHeight()}) && !was_dragged();
    if (ImGui::IsItemActive() && was_dragged()) {
      // The part of the drag that rounding would lose is kept for the next frame.
      float& remainder = *ImGui::GetStateStorage()->GetFloatRef(ImGui::GetID("remainder"));
      const double step = std::pow(10.0, -decimals);
      const double way = remainder + ImGui::GetIO().MouseDelta.x * speed;
      const double taken = std::trunc(way / step) * step;
      remainder = static_cast<float>(way - taken);
      if (taken != 0) value = std::round((value + taken) / step) * step;
    }
    const double shown = std::abs(value) < 0.5 * std::pow(10.0, -decimals) ? 0 : value;  // it never shows "-0"
    draw_bar(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), 0,
             fmt::format("{:.{}f}{}", shown, decimals, kind.unit == "°" ? "°" : ""));
    if (!clicked) return;
    type_over_item(value);
  }
  value = number_entry(width, kind).value_or(value);
}

}  // namespace

bool slider(const char* id, float& value, Range range, NumberKind kind, std::string_view note) {
  const float width = std::max(ImGui::CalcItemWidth(), 1.0F);
  const float before = value;
  ImGui::PushID(id);
  if (!is_entering_number(value)) {
    const Scale scale(range);
    ImGui::InvisibleButton("bar", {width, ImGui::GetFrameHeight()});
    const bool types = handle_bar(scale, value);
    const PendingClick& click = gui_state().click;
    const float shown = gui_state().has_click() && click.id == ImGui::GetID("bar") ? click.value : value;
    draw_bar(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), scale.share_of(shown),
             label_of(kind.whole ? std::round(shown) : shown, note.empty() ? kind.unit : note));
    if (types) type_over_item(value);
  }
  if (is_entering_number(value)) value = static_cast<float>(number_entry(width, kind).value_or(value));
  ImGui::PopID();
  return value != before;
}

bool drag_numbers(std::span<double> values, double speed, int decimals, NumberKind kind) {
  const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
  const float width =
      std::max(std::floor((ImGui::CalcItemWidth() + gap) / static_cast<float>(values.size()) - gap), 1.0F);
  bool changed = false;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double before = values[i];
    if (i > 0) ImGui::SameLine(0, gap);
    ImGui::PushID(static_cast<int>(i));
    drag_number(values[i], width, speed, decimals, kind);
    ImGui::PopID();
    changed = changed || values[i] != before;
  }
  return changed;
}

}  // namespace mulli::app
