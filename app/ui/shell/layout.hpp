#pragma once

#include "ui/shell/editor_state.hpp"
#include "ui/widgets/widgets.hpp"

#include <functional>
#include <vector>

namespace mulli::app {

/// The rectangles of the window's panels, below the menu bar.
struct Layout {
  Layout(const glm::vec2& window, bool panels, bool drawer_open);

  Rect tool_bar, options, left, spawn, scene, right, drawer, timeline, status_bar;
};

/// A tab of a side panel. Any state that it needs lives in its `draw` function object.
struct Tab {
  const char* name;
  std::function<void(EditorState&)> draw;
};

void draw_tabs(EditorState& editor, const char* id, const Rect& rect, const std::vector<Tab>& tabs);

}  // namespace mulli::app
