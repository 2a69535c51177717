#include "document/history/undo_stack.hpp"

namespace mulli::app {

void trim_undo_stack(UndoStack& stack, std::size_t budget) {
  VersionMemory versions;
  std::size_t list_bytes = 0;
  std::size_t kept = 0;
  for (auto step = stack.rbegin(); step != stack.rend() && kept < kMaxUndoSteps; ++step, ++kept) {
    const Timeline::State& state = step->timeline;
    versions.add(*state.present.scene);
    versions.add(*state.present.context.initial_state);
    versions.add(*state.latest_initial_state);
    list_bytes += step->selection.size() * sizeof(Thing) + state.actions.size() * sizeof(Timeline::Actions::value_type);
    if (kept >= kMinUndoSteps && versions.bytes() + list_bytes > budget) break;
  }
  while (stack.size() > kept) stack.pop_front();
}

}  // namespace mulli::app
