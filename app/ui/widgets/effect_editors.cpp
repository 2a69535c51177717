#include "ui/widgets/effect_editors.hpp"

#include "ui/widgets/field_editor.hpp"
#include "ui/widgets/widgets.hpp"

#include <fmt/core.h>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <cmath>

namespace mulli::app {
namespace {

constexpr float kGrip = 4;   ///< the radius of a control point, in pixels
constexpr float kReach = 9;  ///< pixels
constexpr const char* kHowTo = "Click to add a point, drag to move it, right-click to remove it";

/// A clickable graph area, whose coordinates run from 0 to 1 with y up.
class Graph {
 public:
  explicit Graph(float height) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const glm::vec2 size(std::max(ImGui::GetContentRegionAvail().x, 4 * kGrip), height);
    ImGui::InvisibleButton("graph", im(size));
    ImGui::GetWindowDrawList()->AddRectFilled(corner, {corner.x + size.x, corner.y + size.y},
                                              ImGui::GetColorU32(ImGuiCol_FrameBg), ImGui::GetStyle().FrameRounding);
    origin_ = {corner.x + kGrip, corner.y + size.y - kGrip};
    span_ = {size.x - 2 * kGrip, 2 * kGrip - size.y};
  }

  [[nodiscard]] glm::vec2 pixel(const glm::vec2& point) const { return origin_ + point * span_; }
  [[nodiscard]] glm::vec2 pointer() const { return (mouse() - origin_) / span_; }

  /// Adds, drags and removes control points, and returns whether any changed. `at` gives a point's position, `make`
  /// creates a point at an x, and `drag` moves a point to an x between its neighbours.
  template <class Point, class At, class Make, class Drag>
  bool edit(std::vector<Point>& points, const At& at, const Make& make, const Drag& drag) const {
    const auto off = [&](const Point& point) { return glm::distance(pixel(at(point)), mouse()); };
    auto nearest = std::ranges::min_element(points, {}, off);
    const bool on_point = nearest != points.end() && off(*nearest) < kReach;
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right) && on_point) {
      points.erase(nearest);
      return true;
    }
    if (ImGui::IsItemActivated()) {
      const float x = std::clamp(pointer().x, 0.0F, 1.0F);
      const auto is_after = [&](const Point& point) { return at(point).x > x; };
      if (!on_point) nearest = points.insert(std::ranges::find_if(points, is_after), make(x));
      chosen() = static_cast<int>(nearest - points.begin());
      return !on_point;
    }
    const auto held = static_cast<std::size_t>(chosen());
    if (!ImGui::IsItemActive() || !ImGui::IsMouseDragging(ImGuiMouseButton_Left, 2) || held >= points.size())
      return false;
    const Point before = points[held];
    drag(points[held], std::clamp(pointer().x, held > 0 ? at(points[held - 1]).x : 0.0F,
                                  held + 1 < points.size() ? at(points[held + 1]).x : 1.0F));
    return points[held] != before;
  }

  /// Returns the index of the point that was pressed last.
  static int& chosen() { return *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("chosen")); }

 private:
  static glm::vec2 mouse() { return {ImGui::GetMousePos().x, ImGui::GetMousePos().y}; }

  glm::vec2 origin_{0}, span_{1};
};

float rounded(float value) { return std::round(200 * value) / 200; }

/// Draws the full-width button that replaces an empty curve or gradient.
bool offer(const char* label) { return ImGui::Button(label, {-FLT_MIN, 0}); }

}  // namespace

bool edit_curve(Curve& curve, Range usual) {
  if (curve.empty()) {
    if (offer("Add a curve")) curve = {{0, 1}, {1, 1}};
    return !curve.empty();
  }
  const float top = std::max(usual.max, std::ranges::max(curve, {}, &glm::vec2::y).y);
  const Graph graph(em(3.75F));
  const auto at = [&](const glm::vec2& point) { return glm::vec2(point.x, point.y / top); };
  const auto under_pointer = [&](float x) {
    return glm::vec2(x, rounded(top * std::clamp(graph.pointer().y, 0.0F, 1.0F)));
  };
  const bool changed =
      graph.edit(curve, at, under_pointer, [&](glm::vec2& point, float x) { point = under_pointer(x); });
  const auto held = static_cast<std::size_t>(Graph::chosen());
  if (ImGui::IsItemActive() && held < curve.size()) {
    ImGui::SetTooltip("%s", fmt::format("{:.2f} at {:.0f}%", curve[held].y, 100 * curve[held].x).c_str());
  } else {
    tooltip(kHowTo);
  }

  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const auto on_screen = [&](const glm::vec2& point) { return im(graph.pixel(at(point))); };
  draw.AddLine(on_screen({0, 1}), on_screen({1, 1}), ImGui::GetColorU32(ImGuiCol_Separator));
  draw.PathLineTo(on_screen({0, value_at(curve, -1)}));
  for (const glm::vec2& point : curve) draw.PathLineTo(on_screen(point));
  draw.PathLineTo(on_screen({1, value_at(curve, 1)}));
  draw.PathStroke(tints().accent, 0, 1.5F);
  for (const glm::vec2& point : curve) draw.AddCircleFilled(on_screen(point), kGrip - 0.5F, tints().text);
  return changed;
}

bool edit_gradient(Gradient& gradient) {
  if (gradient.empty()) {
    if (offer("Add a gradient")) gradient = {{0, Color(1)}, {1, Color(1, 0.4F, 0.1F)}};
    return !gradient.empty();
  }
  const float left = ImGui::GetCursorPosX();
  const Graph graph(ImGui::GetFrameHeight());
  const auto at = [](const ColorStop& stop) { return glm::vec2(stop.at, 0.5F); };
  bool changed = graph.edit(
      gradient, at,
      [&](float x) {
        return ColorStop{x, value_at(gradient, x)};
      },
      [](ColorStop& stop, float x) { stop.at = x; });
  tooltip(kHowTo);
  if (gradient.empty()) return changed;

  ImDrawList& draw = *ImGui::GetWindowDrawList();
  ColorStop last{0, gradient.front().color};
  const auto band_to = [&](const ColorStop& stop) {
    draw.AddRectFilledMultiColor(im(graph.pixel({last.at, 1})), im(graph.pixel({stop.at, 0})), im(last.color),
                                 im(stop.color), im(stop.color), im(last.color));
    last = stop;
  };
  std::ranges::for_each(gradient, band_to);
  band_to({1, last.color});
  ColorStop& chosen = gradient[std::min<std::size_t>(Graph::chosen(), gradient.size() - 1)];
  for (const ColorStop& stop : gradient) {
    const ImVec2 centre = im(graph.pixel(at(stop)));
    draw.AddCircleFilled(centre, kGrip + 2.5F, tints().bar);
    draw.AddCircleFilled(centre, kGrip + 1.5F, &stop == &chosen ? tints().accent : tints().text);
    draw.AddCircleFilled(centre, kGrip - 0.5F, im(stop.color));
  }
  ImGui::SetCursorPosX(left);
  ImGui::SetNextItemWidth(-FLT_MIN);
  changed |= ImGui::ColorEdit3("##stop", glm::value_ptr(chosen.color), ImGuiColorEditFlags_DisplayHex);
  return changed;
}

bool edit_zone(Zone& zone, std::string_view unit, const World& world) {
  bool changed = edit_value(fields(zone).front(), world);
  ImGui::Indent(em(0.6F));
  for (Field& field : fields(zone)) {
    if (field.unit == "m") field.unit = unit;
    if (field.key != "type") changed |= edit_field(field, world);
  }
  ImGui::Unindent(em(0.6F));
  return changed;
}

bool edit_zone(std::optional<Zone>& zone, std::string_view unit, const World& world) {
  bool given = zone.has_value();
  const bool toggled = ImGui::Checkbox("##given", &given);
  if (toggled) zone = given ? std::optional(Zone{.type = ZoneType::Sphere, .radius = 1}) : std::nullopt;
  if (!zone) return toggled;
  ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
  ImGui::SetNextItemWidth(-FLT_MIN);
  return edit_zone(*zone, unit, world) || toggled;
}

bool edit_zone(std::vector<Zone>& zones, std::string_view unit, const World& world) {
  bool changed = offer("Add a zone");
  if (changed) zones.push_back({.type = ZoneType::Disc, .position = {0, 1, 0}});
  for (std::size_t i = 0; i < zones.size(); ++i) {
    ImGui::PushID(static_cast<int>(i));
    form_row(fmt::format("Zone {}", i + 1), "Clear the box to remove it");
    std::optional<Zone> zone = zones[i];
    changed |= edit_zone(zone, unit, world);
    ImGui::PopID();
    if (!zone) {
      zones.erase(zones.begin() + static_cast<std::ptrdiff_t>(i));
      return true;
    }
    zones[i] = *zone;
  }
  return changed;
}

}  // namespace mulli::app
