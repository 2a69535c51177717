#pragma once

#include "ui/shell/editor_state.hpp"

namespace mulli::app {

/// Asks for the units, the up axis and the kind of body of a model file, and then adds it. Throws Error for a bad file.
void show_model_dialog(EditorState& editor, const std::filesystem::path& file);

}  // namespace mulli::app
