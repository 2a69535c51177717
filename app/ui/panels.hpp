#pragma once

#include "ui/studio.hpp"
#include "ui/widgets.hpp"

#include <functional>
#include <vector>

namespace mulli::app {

/// Where each part of the window lies, below the menu bar.
struct Layout {
  Layout(const glm::vec2& window, bool panels, bool drawer_open);

  Rect tool_bar, options, left, scene, right, drawer, timeline, status_bar;
};

/// A page of a side panel. It keeps whatever state it needs in its function.
struct Tab {
  const char* name;
  std::function<void(Studio&)> draw;
  bool (*offered)(const Studio&) = nullptr;  ///< null for always
};

class Pictures;

Tab presets_tab(Pictures& pictures);
Tab parts_tab(Pictures& pictures);
Tab outline_tab();
Tab inspector_tab();
Tab keys_tab();

void draw_tabs(Studio& studio, const char* id, const Rect& rect, const std::vector<Tab>& tabs);
void draw_menu_bar(Studio& studio);
/// Returns whether it is open.
bool draw_context_menu(Studio& studio);
void draw_tool_bar(Studio& studio, const Rect& rect);
void draw_tool_options(Studio& studio, const Rect& rect);
void draw_timeline(Studio& studio, const Rect& rect);
void draw_status_bar(Studio& studio, const Rect& rect);
void draw_help();

/// A button for the command of a name, after the item before it.
void command_button(Studio& studio, const char* icon, const char* name, const char* label = nullptr);
/// Nothing unless bodies are selected.
void draw_material_menu(Studio& studio);
/// The keys that drive some things, and a button that binds another. Nothing for things that no key can drive.
void draw_keys_of(Studio& studio, const std::vector<Thing>& things);

/// These lie over the scene, and take no input.
void draw_marks(const Marks& marks, const Rect& scene);
/// Returns where they are.
std::vector<Rect> draw_legends(const std::vector<Legend>& legends, const Rect& scene);
/// The description or the tool's hint, and the notice. They keep clear of the legends.
void draw_captions(const Studio& studio, const Rect& scene, const std::vector<Rect>& legends);

}  // namespace mulli::app
