#pragma once

#include "ui/shell/editor_state.hpp"

#include <SDL_keycode.h>

#include <span>
#include <string>
#include <string_view>

namespace mulli::app {

struct Shortcut {
  SDL_Keycode key = SDLK_UNKNOWN;
  bool control = false;
  bool shift = false;

  [[nodiscard]] std::string text() const;
  friend bool operator==(const Shortcut&, const Shortcut&) = default;
};

/// Something that a user can do. The menus, the tool bar, the keys and the help are all made from these.
struct Command {
  const char* menu;
  const char* name;
  Shortcut shortcut;
  void (*run)(EditorState&);
  bool (*enabled)(EditorState&) = nullptr;  ///< null for always
  bool (*checked)(EditorState&) = nullptr;  ///< null unless it is a switch
  bool starts_group = false;
  bool repeats = false;  ///< while its key is held

  [[nodiscard]] bool is_enabled(EditorState& editor) const { return enabled == nullptr || enabled(editor); }
  [[nodiscard]] bool is_checked(EditorState& editor) const { return checked != nullptr && checked(editor); }
  /// Shows what goes wrong.
  void execute(EditorState& editor) const;
};

/// In the order of the menus.
std::span<const Command> commands();
const Command& command(std::string_view name);
/// By a tool's place in the tool bar.
SDL_Keycode tool_key(std::size_t index);
/// Null when the keys mean nothing.
const Command* command_for(Shortcut keys);

/// Draws the table of mouse controls and shortcuts for the Help dialog.
void draw_help();

}  // namespace mulli::app
