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

/// A user command. The menus, the tool bar, the shortcuts and the help page are all generated from these.
struct Command {
  const char* menu;
  const char* name;
  Shortcut shortcut;
  void (*run)(EditorState&);
  bool (*enabled)(EditorState&) = nullptr;  ///< null if the command is always enabled
  bool (*checked)(EditorState&) = nullptr;  ///< null unless the command is a toggle
  bool starts_group = false;
  bool repeats = false;  ///< whether key repeat triggers it again
  const char* submenu = nullptr;

  [[nodiscard]] bool is_enabled(EditorState& editor) const { return enabled == nullptr || enabled(editor); }
  [[nodiscard]] bool is_checked(EditorState& editor) const { return checked != nullptr && checked(editor); }
  /// Runs the command if it is enabled, and shows any Error in a dialog.
  void execute(EditorState& editor) const;
};

constexpr Shortcut control(SDL_Keycode key) { return {key, true}; }
constexpr Shortcut control_shift(SDL_Keycode key) { return {key, true, true}; }

/// These return a command that has a separator above it, that key repeat triggers, and that is in a submenu.
constexpr Command separated(Command command) {
  command.starts_group = true;
  return command;
}
constexpr Command repeating(Command command) {
  command.repeats = true;
  return command;
}
constexpr Command under(const char* submenu, Command command) {
  command.submenu = submenu;
  return command;
}

bool has_selection(EditorState& editor);
std::vector<Thing> selected(EditorState& editor);

/// These return the commands of the Arrange menu, and of the Camera and Settings menus.
std::span<const Command> arrange_commands();
std::span<const Command> view_commands();

/// Returns all commands, in menu order.
std::span<const Command> commands();
const Command& command(std::string_view name);
/// Returns the key of the tool at an index in the tool bar.
SDL_Keycode tool_key(std::size_t index);
/// Returns the command for a shortcut, or null if there is none.
const Command* command_for(Shortcut keys);

/// These open the dialogs that export a video and a model.
void show_video_dialog(EditorState& editor);
void show_model_export_dialog(EditorState& editor);

/// Draws the table of mouse controls and shortcuts for the Help dialog.
void draw_help();

}  // namespace mulli::app
