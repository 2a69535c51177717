#include "ui/shell/commands.hpp"
#include "ui/widgets/widgets.hpp"

#include <array>
#include <utility>

namespace mulli::app {
namespace {

constexpr auto kMouse = std::to_array<std::pair<const char*, const char*>>({
    {"Drag a thing", "Grab it; let go to throw it"},
    {"Drag it while paused", "Move it"},
    {"Wheel while dragging", "Nearer or farther"},
    {"Click", "Select"},
    {"Shift or Ctrl+click", "Add to the selection"},
    {"Double-click", "Select all that is connected"},
    {"Ctrl+drag", "Select with a box"},
    {"Right click", "Context menu"},
    {"Right drag", "Orbit"},
    {"Shift or middle drag", "Pan"},
    {"Wheel", "Zoom"},
    {"W, A, S, D, Q, E", "Fly; faster with Shift"},
    {"Double-click a slider", "Type a value: 1/4, 50 cm"},
    {"Right-click a field", "Plot it, or make a slider"},
    {"1 to 0, -, =, X, U, M", "Choose a tool"},
    {"The same key again", "Its next kind"},
    {"Esc", "Give up; back to Grab"},
    {"Arrows and other keys", "As the Keys tab says"},
});

void entry(std::string_view input, std::string_view effect, float input_width) {
  const float left = ImGui::GetCursorPosX();
  text(input, tints().accent);
  ImGui::SameLine();
  ImGui::SetCursorPosX(left + input_width);
  text(effect);
}

void keys(bool with_control) {
  ImGui::SameLine(0, em(1.5F));
  ImGui::BeginGroup();
  for (const Command& item : commands()) {
    if (item.shortcut.key == SDLK_UNKNOWN || item.shortcut.key == SDLK_ESCAPE || item.shortcut.control != with_control)
      continue;
    entry(item.shortcut.text(), item.name, em(with_control ? 6.0F : 3.5F));
  }
  ImGui::EndGroup();
}

}  // namespace

void draw_help() {
  ImGui::BeginGroup();
  for (const auto& [input, effect] : kMouse) entry(input, effect, em(10));
  ImGui::EndGroup();
  keys(false);
  keys(true);
}

}  // namespace mulli::app
