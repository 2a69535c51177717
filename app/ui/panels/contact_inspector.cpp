#include "measure/number_format.hpp"
#include "overlay/engine_overlays.hpp"
#include "ui/panels/drawer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

namespace mulli::app {
namespace {

constexpr std::array<const char*, 4> kAxisNames{"Face", "Face", "Edges", "Nearest"};

std::string gap_text(float gap) { return format_number(1000 * gap, "mm", 3); }

std::string describe(const World& world, const Pair& pair, const AxisTest& axis) {
  const std::string face = "The normal of a face of ";
  const std::array sources{face + label_of(world, owner(pair.first)), face + label_of(world, owner(pair.second)),
                           std::string("Square to an edge of each"), std::string("Through the nearest points")};
  return fmt::format("{}: {:.2f}, {:.2f}, {:.2f}\nProjections: {:.3f} to {:.3f} m, and {:.3f} to {:.3f} m\n{} {}",
                     sources.at(static_cast<std::size_t>(axis.kind)), axis.axis.x, axis.axis.y, axis.axis.z, axis.a.min,
                     axis.a.max, axis.b.min, axis.b.max, axis.gap > 0 ? "It separates them by" : "They overlap by",
                     gap_text(std::abs(axis.gap)));
}

/// Draws a row for each separating axis, with both shapes' projections at a common scale. If the rows are too thin for
/// text, only their groups are labelled.
void draw_axes(EditorState& editor, const Pair& pair, const PairTest& test) {
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const float height = std::clamp(std::floor(room.y / static_cast<float>(test.axes.size())), 6.0F, em(1.3F));
  float reach = 1e-6F;
  for (const AxisTest& axis : test.axes) reach = std::max({reach, -shown_interval(axis).min, shown_interval(axis).max});
  const float left = em(3.5F);
  const float half = (room.x - left - em(4.5F)) / 2;
  float named_at = -FLT_MAX;
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(0, 0));
  for (std::size_t i = 0; i < test.axes.size(); ++i) {
    const AxisTest& axis = test.axes[i];
    const ImVec2 at = ImGui::GetCursorScreenPos();
    ImGui::Dummy({room.x, height});
    if (ImGui::IsItemHovered()) editor.workspace.display.axis = i;
    tooltip(describe(editor.world(), pair, axis));
    const bool won = i == test.winner;
    const float middle = at.y + std::floor(height / 2);
    if (won || ImGui::IsItemHovered())
      draw.AddRectFilled({at.x + left - 3, at.y}, {at.x + left + 2 * half + 3, at.y + height},
                         won ? tints().line : ImGui::GetColorU32(ImGuiCol_FrameBg), 2);
    const auto x_of = [&](float along) { return at.x + left + half * (1 + std::clamp(along / reach, -1.0F, 1.0F)); };
    const float thick = std::clamp(std::floor(height / 3), 2.0F, 5.0F);
    draw.AddRectFilled({x_of(axis.a.min), middle - thick}, {x_of(axis.a.max), middle}, im(kFirstOfPair));
    draw.AddRectFilled({x_of(axis.b.min), middle}, {x_of(axis.b.max), middle + thick}, im(kSecondOfPair));
    const float top = middle - em(0.5F);
    if ((i == 0 || axis.kind != test.axes[i - 1].kind) && top >= named_at + em(0.9F)) {
      const ImU32 color = axis.kind > AxisSource::FaceOfB
                              ? tints().faint
                              : im(axis.kind == AxisSource::FaceOfA ? kFirstOfPair : kSecondOfPair);
      draw_text({at.x, named_at = top}, color, kAxisNames.at(static_cast<std::size_t>(axis.kind)), at.x + left);
    }
    const std::string gap = gap_text(axis.gap);
    if (won || height >= em(1))
      draw_text({at.x + room.x - width_of(gap), top}, won ? tints().text : tints().faint, gap, at.x + room.x);
  }
  ImGui::PopStyleVar();
}

void draw_contacts(const World& world, const Pair& pair, float width) {
  std::vector<ContactPoint> points = world.contacts();
  std::erase_if(points, [&](const ContactPoint& p) { return Pair(p.a, p.b) != pair && Pair(p.b, p.a) != pair; });
  std::ranges::sort(points, {}, [](const ContactPoint& p) { return std::tuple(-p.age, p.position.x, p.position.z); });
  begin_column("Contacts", width, std::to_string(points.size()));
  const auto row = [&](const std::array<std::string, 3>& cells, ImU32 color) {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    ImGui::Dummy({width, em(1)});
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const float right = at.x + std::floor(width * std::array{0.2F, 0.62F, 1.0F}.at(i));
      draw_text({right - width_of(cells.at(i)), at.y}, color, cells.at(i), right);
    }
  };
  row({"Age", "Depth", "Force"}, tints().faint);
  tooltip("The steps since the point was found, how deep the overlap is there, and the push along the normal");
  for (const ContactPoint& point : points) {
    row({std::to_string(point.age), fmt::format("{:.2f} mm", 1000 * point.depth), format_number(point.force, "N", 3)},
        point.age == 0 ? tints().warning : tints().text);
  }
  ImGui::EndChild();
}

/// Draws `start` followed by a fraction.
void fraction(std::string_view start, const std::string& over, const std::string& under, ImU32 color) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const float left = at.x + em(1.4F);
  const float width = std::max(width_of(over), width_of(under));
  ImGui::Dummy({left - at.x + width, em(2) + 1});
  draw_text({left - width_of(start) - 4, at.y + em(0.5F)}, color, start, left);
  draw_text({left + std::floor((width - width_of(over)) / 2), at.y - 1}, color, over, left + width);
  draw_text({left + std::floor((width - width_of(under)) / 2), at.y + em(1) + 2}, color, under, left + width);
  ImGui::GetWindowDrawList()->AddRectFilled({left, at.y + em(1)}, {left + width, at.y + em(1) + 1}, color);
}

void draw_impact(EditorState& editor, const Pair& pair) {
  const World& world = editor.world();
  const std::optional<TimedImpact> last = editor.workspace.recorder.last_impact(world.step_count(), pair);
  const double ago = last ? world.time() - last->time : 0;
  begin_column("Last impact", 0, !last ? "none yet" : ago == 0 ? "in this step" : fmt::format("{:.2f} s ago", ago));
  fraction("j =", "(1 + e) · v", "1/Ma + 1/Mb + Ka + Kb", tints().faint);
  tooltip(
      "v is the speed of approach along the normal n, and e the restitution. K = n·(I⁻¹(r×n)×r) is how readily a body "
      "turns away from an impact at r from its centre of mass");
  if (last) {
    const Impact& impact = last->impact;
    const float sum = impact.inverse_mass_a + impact.inverse_mass_b + impact.turning_a + impact.turning_b;
    const auto term = [&](float value) { return format_number(value < 1e-4F * sum ? 0 : value, {}, 3); };
    fraction(
        "=",
        fmt::format("(1 + {}) · {}", format_number(impact.restitution, {}, 3), format_number(-impact.speed, "m/s")),
        fmt::format("{} + {} + {} + {}", term(impact.inverse_mass_a), term(impact.inverse_mass_b),
                    term(impact.turning_a), term(impact.turning_b)),
        tints().text);
    tooltip("Each term under the bar is in 1/kg");
    value_row("The formula gives", format_number(impact.predicted_impulse(), "N·s"));
    value_row("The solver applied", format_number(impact.impulse, "N·s"), tints().accent);
    if (!impact.isolated) wrapped_text("Solved among other contacts, so the two may differ.", tints().faint);
  }
  ImGui::EndChild();
}

}  // namespace

void draw_contact_controls(EditorState& editor) {
  Display& display = editor.workspace.display;
  if (ImGui::Checkbox("Pause on next impact", &display.pause_on_impact) && display.pause_on_impact)
    editor.workspace.playback.paused = false;
  tooltip("Of the selection, or of anything when nothing is selected  (I)");
  const std::optional<Pair> pair = inspected_pair(editor.document(), editor.workspace.recorder);
  if (!pair) return;
  ImGui::SameLine(0, em(1));
  const ImVec2 at(ImGui::GetCursorScreenPos().x, ImGui::GetCursorScreenPos().y + ImGui::GetStyle().FramePadding.y);
  const float room = ImGui::GetContentRegionAvail().x - em(2);
  const std::string first = label_of(editor.world(), owner(pair->first));
  const float split = at.x + std::min(width_of(first), std::floor(room / 2));
  draw_text(at, im(kFirstOfPair), first, split);
  draw_text({split + em(0.6F), at.y}, im(kSecondOfPair), label_of(editor.world(), owner(pair->second)), at.x + room);
}

void draw_contact_inspector(EditorState& editor) {
  const std::optional<Pair> pair = inspected_pair(editor.document(), editor.workspace.recorder);
  if (!pair) return wrapped_text("Click one body, and Shift+click another. Or wait for two to touch.", tints().faint);
  const PairTest test = test_pair(editor.world(), pair->first, pair->second);
  const float width = std::clamp(ImGui::GetContentRegionAvail().x - em(27.5F), em(12), em(30));
  begin_column("Axes", width,
               fmt::format("{}; {}", test.axes.size(),
                           test.axes[test.winner].gap > 0 ? "widest gap wins" : "least overlap wins"));
  draw_axes(editor, *pair, test);
  ImGui::EndChild();
  draw_contacts(editor.world(), *pair, em(10.5F));
  ImGui::SameLine(0, em(1));
  ImGui::BeginChild("impact", {std::min(ImGui::GetContentRegionAvail().x, em(17)), 0});
  draw_impact(editor, *pair);
  ImGui::EndChild();
}

}  // namespace mulli::app
