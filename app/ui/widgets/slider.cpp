#include "ui/widgets/slider.hpp"

#include "ui/widgets/widgets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace mulli::app {
namespace {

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
  draw.AddRectFilled(corner, end, ImGui::GetColorU32(tint::kAccentFill), style.FrameRounding);
  draw.PopClipRect();
  const float left = std::floor(std::max(corner.x, (corner.x + end.x - width_of(label)) / 2));
  draw_text({left, corner.y + style.FramePadding.y}, tint::kText, label, end.x);
}

bool asks_to_type(const ImVec2& corner, const ImVec2& end) {
  return ImGui::IsWindowHovered() && ImGui::IsMouseHoveringRect(corner, end) &&
         (ImGui::IsMouseDoubleClicked(0) || (ImGui::IsMouseClicked(0) && ImGui::GetIO().KeyCtrl));
}

}  // namespace

bool slider(const char* id, float& value, Range range, std::string_view unit) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size(std::max(ImGui::CalcItemWidth(), 1.0F), ImGui::GetFrameHeight());
  const ImVec2 end(corner.x + size.x, corner.y + size.y);
  const float before = value;
  ImGui::PushID(id);
  bool& typing = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID("typing"));
  if (typing || asks_to_type(corner, end)) {
    ImGui::InputFloat("##typed", &value, 0, 0, "%g", ImGuiInputTextFlags_EnterReturnsTrue);
    typing = ImGui::IsItemActive();
  } else {
    const Scale scale(range);
    ImGui::InvisibleButton("bar", size);
    if (ImGui::IsItemActive()) value = scale.value_at(std::min((ImGui::GetMousePos().x - corner.x) / size.x, 1.0F));
    const std::string number = std::abs(value) < 1e4F ? fmt::format("{:.4g}", value) : fmt::format("{:.0f}", value);
    draw_bar(corner, end, scale.share_of(value), std::isinf(value) ? "unlimited" : number + " " + std::string(unit));
  }
  ImGui::PopID();
  return value != before;
}

}  // namespace mulli::app
