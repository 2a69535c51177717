#pragma once

#include "ui/shell/editor_state.hpp"
#include "ui/shell/layout.hpp"
#include "ui/widgets/scene_canvas.hpp"
#include "ui/widgets/widgets.hpp"

#include <functional>
#include <vector>

namespace mulli::app {

class Pictures;

Tab presets_tab(Pictures& pictures);
Tab parts_tab(Pictures& pictures);
Tab outline_tab();
Tab inspector_tab();
Tab keys_tab();

void draw_menu_bar(Studio& studio);
/// Returns whether it is open.
bool draw_context_menu(Studio& studio);
void draw_tool_bar(Studio& studio, const Rect& rect);
void draw_tool_options(Studio& studio, const Rect& rect);
void draw_timeline(Studio& studio, const Rect& rect);
void draw_status_bar(Studio& studio, const Rect& rect);

/// A button for the command of a name, after the item before it.
void command_button(Studio& studio, const char* icon, const char* name, const char* label = nullptr);
/// Nothing unless bodies are selected.
void draw_material_menu(Studio& studio);
/// The keys that drive some things, and a button that binds another. Nothing for things that no key can drive.
void draw_keys_of(Studio& studio, const std::vector<Thing>& things);

/// The description or the tool's hint, and the notice. They keep clear of the legends.
void draw_captions(const Studio& studio, const Rect& scene, const std::vector<Rect>& legends);

}  // namespace mulli::app
