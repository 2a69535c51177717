#include "ui/shell/editor_state.hpp"

#include "assets/presets.hpp"
#include "document/edit/bounds.hpp"
#include "document/edit/things.hpp"
#include "document/edit/transfer.hpp"
#include "models/reading/model_file.hpp"
#include "tools/add_tool.hpp"
#include "ui/shell/model_dialog.hpp"

#include <algorithm>

namespace mulli::app {
namespace {

namespace fs = std::filesystem;

AddTool& add_tool(const Pointer& pointer) { return dynamic_cast<AddTool&>(pointer.named("Add")); }

}  // namespace

EditorState::EditorState(SavedRun run, const fs::path& file, std::string_view text) : workspace(std::move(run), file) {
  document().watch_file(text);
  add_tool(pointer).choose(part_source("box"));
  if (!file.empty()) add_recent_file(folders, file);
  show_lesson();
}

void EditorState::step() {
  workspace.step();
  const std::vector<std::string> warnings = runaway_warnings(world());
  if (warnings.empty()) return;
  notify(warnings.front() + (warnings.size() > 1 ? ", and " + std::to_string(warnings.size() - 1) + " more" : ""),
         true);
}

void EditorState::show_lesson() {
  if (workspace.display.lesson) wanted_tab = "Lesson";
}

void EditorState::edit(const Edit& edit) {
  try_with_toast([&] { document().edit(edit); });
}

void EditorState::notify(const std::string& message, bool warning) {
  toast = {message, warning, warning ? 6.0F : 3.0F};
}

void EditorState::try_with_dialog(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    pointer.cancel();
    dialogs.show_error(error.what());
  }
}

void EditorState::try_with_toast(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    pointer.cancel();
    notify(error.what(), true);
  }
}

void EditorState::choose_tool(Tool& tool) {
  const std::vector<Field> options = tool.options();
  const Choice* first = options.empty() ? nullptr : std::get_if<Choice>(&options.front().value);
  if (&tool == &pointer.tool() && first != nullptr) *first->value = (*first->value + 1) % first->words.size();
  pointer.choose(tool);
  if (&tool == &add_tool(pointer)) wanted_tab = "Add";
}

void EditorState::choose_part(const SceneSource& part) {
  const bool repeats = &pointer.tool() == &pointer.named("Repeat");
  pointer.choose(repeats ? pointer.tool() : add_tool(pointer));
  document().select({});  // the Repeat tool would take the selection before the part
  add_tool(pointer).choose(part);
}

void EditorState::open(const SceneSource& source, const fs::path& file) {
  Workspace opened(load_run(source), file);
  opened.document.watch_file(source.text);
  opened.view_size = workspace.view_size;
  pointer.choose(*pointer.tools().front());
  key_capture = {};
  hint.clear();
  edits_lesson = false;
  workspace = std::move(opened);
  painter = {};
  overlay_renderer = {};
  show_lesson();
  preset = file.empty() ? source.name : "";
  first_name_ = document().info().name;
  saved_camera_ = document().info().camera;
  ++scenes_opened;
}

void EditorState::open_file(const fs::path& file) {
  if (is_model_file(file)) return open_model(*this, file);
  open(read_scene_file(file), file);
  add_recent_file(folders, file);
}

std::vector<Thing> EditorState::add(const SceneSource& source) {
  CameraDef& camera = workspace.camera;
  std::vector<Thing> added = document().edit(add_apart(world(), source, camera.target));
  for (const Thing& floor : floors(world())) std::erase(added, floor);
  camera = showing(camera, workspace.view_size, bounds_of(world(), added));
  return added;
}

void EditorState::add_file(const fs::path& file) {
  if (is_model_file(file)) return show_model_dialog(*this, file);
  const std::vector<Thing> added = add(read_scene_file(file));
  document().select(top_level_things(world(), added));
}

void EditorState::handle_dropped_file(const fs::path& file) {
  pointer.cancel();
  if (is_model_file(file)) return add_file(file);
  dialogs.show(MessageBox{file.filename().string(),
                          "Open it, or add its things to " + document().name() + "?",
                          {{"Open", [this, file] { offer_to_save([this, file] { open_file(file); }); }},
                           {"Add", [this, file] { add_file(file); }},
                           {"Cancel"}}});
}

}  // namespace mulli::app
