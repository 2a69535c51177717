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

/// A line that shows over the scene for a few seconds.
struct Toast {
  std::string message;
  bool warning = false;
  float seconds_left = 0;
};

/// A plot whose cursor is being dragged, and the steps that it showed when the drag began.
struct ChartDrag {
  const Plot* plot = nullptr;
  std::pair<std::uint64_t, std::uint64_t> steps;
};

/// All that commands and panels work on.
struct EditorState {
  EditorState(Scene scene, const std::filesystem::path& file);
  EditorState(const EditorState&) = delete;

  Document& document() { return workspace.document; }
  [[nodiscard]] const World& world() const { return workspace.document.world(); }

  void step();
  /// Makes an edit; when the world refuses it, says why.
  void edit(const Edit& edit);
  void notify(const std::string& message, bool warning = false);
  /// Each runs something that may throw Error, and shows that: in a dialog, or as a notice.
  void try_with_dialog(const std::function<void()>& action);
  void try_with_notice(const std::function<void()>& action);

  /// Choosing the tool that is in use steps through its first option.
  void choose_tool(Tool& tool);
  void choose_part(const SceneSource& part);

  /// These throw Error for a bad source, and then change nothing.
  void open(const SceneSource& source, const std::filesystem::path& file);
  void open_file(const std::filesystem::path& file);
  /// Near the camera's target, and in view. Returns the new things.
  std::vector<Thing> add(const SceneSource& source);
  /// A scene, or an OBJ file, about which it asks.
  void add_file(const std::filesystem::path& file);
  /// Asks what to do with a file that was dropped on the window.
  void handle_dropped_file(const std::filesystem::path& file);
  /// Asks about the edits that a crash has left behind, if there are any.
  void offer_to_recover();

  /// Each goes on with `then` only once the scene is saved, or the user has let its edits go.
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
  /// While it is set, it gets the next key that a control can have.
  std::function<void(ControlKey)> key_capture;
  std::uint64_t scenes_opened = 0;
  std::uint64_t files_saved = 0;
  std::string preset;              ///< that the scene came from, if any
  std::string wanted_tab;          ///< the name of a tab to bring to the front
  std::optional<Quality> quality;  ///< left out, it follows the renderer's speed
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
