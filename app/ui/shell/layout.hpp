#pragma once

#include "ui/shell/editor_state.hpp"
#include "ui/widgets/widgets.hpp"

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
  std::function<void(EditorState&)> draw;
  bool (*offered)(const EditorState&) = nullptr;  ///< null for always
};

void draw_tabs(EditorState& editor, const char* id, const Rect& rect, const std::vector<Tab>& tabs);

}  // namespace mulli::app
