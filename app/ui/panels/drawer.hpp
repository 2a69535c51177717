#pragma once

// The drawer, which is the panel of measurements under the viewport, and the side tabs that go with it.

#include "ui/panels/panels.hpp"

namespace mulli::app {

void draw_drawer(EditorState& editor, const Rect& rect);

/// These draw the drawer's pages, and the controls that some pages add to its top row.
void draw_plot_controls(EditorState& editor);
void draw_plots(EditorState& editor);
void draw_energy(EditorState& editor);
void draw_contact_controls(EditorState& editor);
void draw_contact_inspector(EditorState& editor);
void draw_body_readout(EditorState& editor);
void draw_engine_readout(EditorState& editor);

using ChooseFormula = std::function<void(const std::string& formula)>;
/// Draws a menu item for each quantity of the selection and of the world.
void draw_quantity_menu(EditorState& editor, const ChooseFormula& choose);
/// Draws that menu, and a text field for any other formula.
void draw_formula_menu(EditorState& editor, const ChooseFormula& choose);
/// Draws a formula menu that plots what is chosen.
void draw_plot_menu(EditorState& editor);
void add_plot(EditorState& editor, const std::string& formula);

inline constexpr float kColumnGap = 1;  ///< em

/// Starts a page's next column. Pair it with ImGui::EndChild.
void begin_column(const char* title, float width, std::string_view note = {});
/// Draws a row with a name at the left and a value at the right.
void value_row(std::string_view name, std::string_view value, ImU32 color = tints().text);

/// Gives the last item a context menu that plots a field, makes a lesson's slider of it or gives it a formula. The
/// field belongs to `thing`, or else to the world.
void draw_field_menu(EditorState& editor, const std::optional<Thing>& thing, const Field& field);
/// Draws the form that writes the lesson.
void draw_lesson_editor(EditorState& editor);

Tab overlays_tab();
Tab lesson_tab();

}  // namespace mulli::app
