#pragma once

#include "document/autosave.hpp"
#include "document/preferences.hpp"
#include "draw/scene_painter.hpp"
#include "measure/figure.hpp"
#include "overlay/overlay_renderer.hpp"
#include "tools/pointer.hpp"
#include "tools/support/workspace.hpp"
#include "ui/shell/rule_editing.hpp"
#include "ui/shell/screen_recorder.hpp"
#include "ui/widgets/dialogs.hpp"
#include "ui/widgets/widgets.hpp"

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
  StepRange steps;
};

/// The state of the editor, on which commands and panels operate.
struct EditorState {
  /// `text` is that of the file, as it was read.
  explicit EditorState(SavedRun run, const std::filesystem::path& file = {}, std::string_view text = {});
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

  /// Opens the form of the Rules tab with a new rule, and gives the keyboard to one of its fields.
  void write_rule(RuleDef rule, const internal::RulePlace& focus);
  /// Opens the rule that sets a field at every step, or else a new one with the field's present value.
  void give_formula(const std::optional<Thing>& thing, const std::string& key, double value);
  /// Puts the name of the thing under a pixel of the viewport into the formula that is being typed. Returns whether
  /// there was such a formula and such a thing.
  bool insert_name_at(const glm::vec2& pixel);

  /// These replace the open scene. For a bad source they throw Error and change nothing.
  void open(const SceneSource& source, const std::filesystem::path& file);
  void open_file(const std::filesystem::path& file);
  /// Adds a scene near the camera's target, brings it into view, and returns the new things.
  std::vector<Thing> add(const SceneSource& source);
  /// Adds a scene file or a model. For a model, it first asks how to read it.
  void add_file(const std::filesystem::path& file);
  /// Asks whether to open or add a file that was dropped on the window.
  void handle_dropped_file(const std::filesystem::path& file);
  /// Offers to recover the edits of a sandbox that crashed, if there are any.
  void offer_to_recover();
  /// Looks whether another program has changed the file. It reloads the file, or asks first if there are unsaved edits.
  void check_file();

  /// These call `then` only after the scene is saved, or after the user has chosen to discard the edits.
  void save(const std::function<void()>& then = {});
  void save_as(Document::SaveTime moment, const std::function<void()>& then = {});
  void offer_to_save(const std::function<void()>& then);
  void save_as_preset();
  /// Saves the selection in the folder whose files are listed under Add.
  void save_as_part();

  Workspace workspace;
  Pointer pointer{workspace};
  ScenePainter painter;
  OverlayRenderer overlay_renderer;
  Dialogs dialogs;
  Toast toast;
  UserFolders folders;
  Autosave autosave{folders};
  Preferences preferences;
  ScreenRecorder screen_recorder;
  std::string typed_formula;
  std::optional<glm::vec2> pointed;  ///< the pointer's place in the viewport, before any menu opened
  std::string hint;                  ///< a caption that is no part of the scene
  std::optional<ChartDrag> chart_drag;
  std::optional<RuleDraft> rule_draft;
  FormulaEntry formula_entry;
  Rect dashboard;                       ///< the card of variables and parts; it has no size if there is none
  std::uint64_t button_pressed_at = 0;  ///< the step at which a variable's button last changed
  bool unlocked_challenge = false;      ///< whether the scene's challenge has been open to editing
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
  bool edits_lesson = false;
  bool quitting = false;
  bool terminated = false;  ///< set by a signal, which leaves no time to ask about unsaved edits

 private:
  void show_lesson();
  [[nodiscard]] std::string name_for_rules(const Thing& thing);
  void reload();
  void ask_about_changed_file(const MessageBox::Answer& keep);
  void save_over_file(const std::function<void()>& then);
  void write_file(const std::filesystem::path& file, Document::SaveTime moment);
  void browse_to_save(const char* title, const std::filesystem::path& suggestion, Document::SaveTime moment,
                      const std::function<void()>& then);

  std::string first_name_ = document().info().name;                   ///< the scene's name when it was opened
  std::optional<CameraDef> saved_camera_ = document().info().camera;  ///< the one in the file
};

}  // namespace mulli::app
