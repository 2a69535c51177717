#pragma once

#include "ui/shell/editor_state.hpp"

namespace mulli::app {

/// Reads a model and asks what to do with it: whether to open or add one that describes bodies, and otherwise for its
/// units and its use. Throws Error for a bad file.
void show_model_dialog(EditorState& editor, const std::filesystem::path& file);

/// Does the same, but opens one that describes bodies without asking.
void open_model(EditorState& editor, const std::filesystem::path& file);

/// Lists what has been left out of a model that was read or written, if anything has.
void show_model_warnings(EditorState& editor, const std::filesystem::path& file,
                         const std::vector<std::string>& warnings);

}  // namespace mulli::app
