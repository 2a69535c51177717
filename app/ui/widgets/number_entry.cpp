#include "ui/widgets/number_entry.hpp"

#include "measure/number_format.hpp"
#include "measure/number_input.hpp"
#include "ui/widgets/gui.hpp"
#include "ui/widgets/widgets.hpp"

#include <fmt/core.h>
#include <imgui_stdlib.h>
#include <mulli/error.hpp>

#include <cmath>

namespace mulli::app {
namespace {

constexpr const char* kField = "##typed";

struct Reading {
  std::optional<double> value;
  std::string note;  ///< the value in the field's unit, or the reason why there is none
};

Reading reading_of(const std::string& text, NumberKind kind) {
  try {
    const double value = read_number(text, kind.unit);
    if (kind.whole && (value != std::round(value) || std::isinf(value))) return {{}, "This needs a whole number"};
    return {value, "= " + format_number(value, kind.unit, 7)};
  } catch (const Error& error) {
    return {{}, error.what()};
  }
}

void show_note(const Reading& reading) {
  const float right = std::min(ImGui::GetItemRectMax().x, ImGui::GetIO().DisplaySize.x);
  ImGui::SetNextWindowPos({right, ImGui::GetItemRectMax().y + 2}, ImGuiCond_Always, {1, 0});
  ImGui::BeginTooltip();
  request_glyphs(reading.note);
  ImGui::PushTextWrapPos(em(17));
  text(reading.note, reading.value ? tints().faint : tints().warning);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

}  // namespace

bool is_entering_number(double value) {
  GuiState& state = gui_state();
  if (state.entry.passed_on_in == ImGui::GetFrameCount()) begin_number_entry(value);
  return state.has_entry() && state.entry.id == ImGui::GetID(kField);
}

void begin_number_entry(double value) {
  const std::string shown = fmt::format("{:.7g}", value + 0.0);  // adding 0 turns -0 into 0
  gui_state().entry = {ImGui::GetID(kField), ImGui::GetFrameCount(), shown, shown, true};
}

std::optional<double> number_entry(float width, NumberKind kind) {
  NumberEntry& entry = gui_state().entry;
  entry.frame = ImGui::GetFrameCount();
  const bool starts = std::exchange(entry.wants_focus, false);
  if (starts) activate_text_field(entry.id);
  const auto on_tab = [](ImGuiInputTextCallbackData* data) {
    *static_cast<bool*>(data->UserData) = true;
    return 0;
  };
  bool tab = false;
  request_glyphs(entry.text);
  ImGui::SetNextItemWidth(width);
  const bool enter = ImGui::InputText(
      kField, &entry.text,
      ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll | ImGuiInputTextFlags_CallbackCompletion,
      on_tab, &tab);
  tab = tab && !starts;
  const bool changed = entry.text != entry.first_text;  // Esc puts the first text back
  const Reading reading = reading_of(entry.text, kind);
  if (changed) show_note(reading);
  if ((enter || tab) && !reading.value) {
    entry.wants_focus = enter;
    return std::nullopt;
  }
  if (ImGui::IsItemActive() && !tab) return std::nullopt;
  entry = {.passed_on_in = tab ? ImGui::GetFrameCount() : -2};
  return changed ? reading.value : std::nullopt;
}

}  // namespace mulli::app
