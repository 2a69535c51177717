#pragma once

#include "document/autosave.hpp"
#include "draw/scene_painter.hpp"
#include "overlay/overlay_renderer.hpp"
#include "tools/pointer.hpp"
#include "tools/support/workspace.hpp"
#include "ui/shell/screen_recorder.hpp"
#include "ui/widgets/dialogs.hpp"

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace mulli::app {

/// A message that is shown over the scene for a few seconds.
struct Toast {
  std::string message;
  bool warning = false;
  float seconds_left = 0;
};

/// The plot whose cursor is being dragged, and the range of steps that it showed when the drag began.
struct ChartDrag {
  const Plot* plot = nullptr;
  std::pair<std::uint64_t, std::uint64_t> steps;
};

/// The state of the editor, on which commands and panels operate.
struct EditorState {
  EditorState(Scene scene, const std::filesystem::path& file);
  EditorState(const EditorState&) = delete;

  Document& document() { return workspace.document; }
  [[nodiscard]] const World& world() const { return workspace.document.world(); }

  void step();
  /// Applies an edit. If the engine refuses it, a toast shows the cause.
  void edit(const Edit& edit);
  void notify(const std::string& message, bool warning = false);
  /// These run an action and show any Error that it throws, in a dialog or as a toast.
  void try_with_dialog(const std::function<void()>& action);
  void try_with_toast(const std::function<void()>& action);

  /// Makes a tool current. Choosing the current tool again cycles through its first option.
  void choose_tool(Tool& tool);
  void choose_part(const SceneSource& part);

  /// These replace the open scene. For a bad source they throw Error and change nothing.
  void open(const SceneSource& source, const std::filesystem::path& file);
  void open_file(const std::filesystem::path& file);
  /// Adds a scene near the camera's target, brings it into view, and returns the new things.
  std::vector<Thing> add(const SceneSource& source);
  /// Adds a scene file or an OBJ file. For an OBJ file, it first asks whether the body should move.
  void add_file(const std::filesystem::path& file);
  /// Asks whether to open or add a file that was dropped on the window.
  void handle_dropped_file(const std::filesystem::path& file);
  /// Offers to recover the edits of a sandbox that crashed, if there are any.
  void offer_to_recover();

  /// These call `then` only after the scene is saved, or after the user has chosen to discard the edits.
  void save(const std::function<void()>& then = {});
  void save_as(Document::SaveTime moment, const std::function<void()>& then = {});
  void offer_to_save(const std::function<void()>& then);
  void save_as_preset();

  Workspace workspace;
  Pointer pointer{workspace};
  ScenePainter painter;
  OverlayRenderer overlay_renderer;
  Dialogs dialogs;
  Toast toast;
  UserFolders folders;
  Autosave autosave{folders};
  ScreenRecorder screen_recorder;
  std::string typed_formula;
  std::optional<ChartDrag> chart_drag;
  /// While this is set, it receives the next key that can be bound to a control.
  std::function<void(ControlKey)> key_capture;
  std::uint64_t scenes_opened = 0;
  std::uint64_t files_saved = 0;
  std::string preset;              ///< the preset that the scene came from, if any
  std::string wanted_tab;          ///< the name of a tab to bring to the front
  std::optional<Quality> quality;  ///< if unset, the quality adapts to the renderer's speed
  bool wants_context_menu = false;
  bool show_panels = true;
  bool show_description = true;
  bool quitting = false;

 private:
  void show_lesson();
  void write_file(const std::filesystem::path& file, Document::SaveTime moment);
  void browse_to_save(const char* title, const std::filesystem::path& suggestion, Document::SaveTime moment,
                      const std::function<void()>& then);
};

}  // namespace mulli::app
