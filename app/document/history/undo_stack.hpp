#pragma once

#include "document/history/timeline.hpp"

#include <cstddef>
#include <deque>
#include <string>
#include <vector>

namespace mulli::app {

/// The state that one undo or redo returns to.
struct UndoStep {
  std::string label;
  Timeline::State timeline;
  std::vector<Thing> selection;
  /// The plots, lesson, gauges and views. If they are set, the step restores only them, and leaves the timeline alone.
  std::optional<SceneInfo> display;
};

/// Undo steps, with the newest at the back.
using UndoStack = std::deque<UndoStep>;

inline constexpr std::size_t kMaxUndoSteps = 256;
inline constexpr std::size_t kMinUndoSteps = 8;
inline constexpr std::size_t kUndoBudget = std::size_t{1} << 30U;  ///< bytes

/// Drops the oldest steps until there are at most kMaxUndoSteps and their estimated memory is within `budget` bytes.
/// It keeps kMinUndoSteps whatever they take.
void trim_undo_stack(UndoStack& stack, std::size_t budget = kUndoBudget);

}  // namespace mulli::app
