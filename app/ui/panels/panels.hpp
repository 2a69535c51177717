#pragma once

#include "ui/canvas/scene_canvas.hpp"
#include "ui/shell/editor_state.hpp"
#include "ui/shell/layout.hpp"
#include "ui/widgets/widgets.hpp"

#include <functional>
#include <vector>

namespace mulli::app {

class Thumbnails;

Tab presets_tab(Thumbnails& thumbnails);
Tab parts_tab(Thumbnails& thumbnails);
Tab outline_tab();
Tab inspector_tab();
Tab keys_tab();

void draw_menu_bar(EditorState& editor);
/// Draws the context menu, and returns whether it is open.
bool draw_context_menu(EditorState& editor);
void draw_tool_bar(EditorState& editor, const Rect& rect);
void draw_tool_options(EditorState& editor, const Rect& rect);
/// Draws the buttons that add a cloth, a ragdoll or a spring web in one click.
void draw_spawn_buttons(EditorState& editor, const Rect& rect);
void draw_timeline(EditorState& editor, const Rect& rect);
void draw_status_bar(EditorState& editor, const Rect& rect);

/// Draws an icon button for the named command, on the same line as the previous item.
void command_button(EditorState& editor, const char* icon, const char* name, const char* label = nullptr);
/// Draws a button for each material if any bodies are selected.
void draw_materials(EditorState& editor);
/// Draws the Material submenu if any bodies are selected.
void draw_material_menu(EditorState& editor);
/// Draws the speed, the load and the power of a machine part. It draws nothing for any other thing.
void draw_readings(EditorState& editor, const Thing& thing);
/// Draws the controls that drive some things, and a button that binds another key. It draws nothing if a key cannot
/// drive them.
void draw_keys_of(EditorState& editor, const std::vector<Thing>& things);

/// Draws the scene's description or the tool's hint, and the toast, avoiding the legends. Returns the rectangles of
/// the legends and of the cards that it drew.
std::vector<Rect> draw_captions(const EditorState& editor, const Rect& scene, const std::vector<Rect>& legends);

}  // namespace mulli::app
