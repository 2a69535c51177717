// Saving, and the prompts that keep unsaved edits from being lost.
#include "ui/shell/editor_state.hpp"

#include "document/edit/transfer.hpp"

namespace mulli::app {
namespace {

namespace fs = std::filesystem;

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw Error(folder.string() + ": cannot make the folder: " + error.message());
}

}  // namespace

void EditorState::offer_to_recover() {
  const std::optional<Autosave::RecoveryFile> found = autosave.find_recovery_file();
  if (!found) return;
  const auto recover = [this, recovery = *found] {
    open(read_scene_file(recovery.copy), recovery.original);
    document().overrule_file();
    workspace.playback.paused = true;
    autosave.update(document(), workspace.camera, 0, workspace.save_hook());
    autosave.finish();
    recovery.discard();
  };
  const auto discard = [this, recovery = *found] {
    recovery.discard();
    offer_to_recover();
  };
  const std::string what = found->original.empty() ? "a scene" : found->original.filename().string();
  dialogs.show(MessageBox{"Recover your edits?",
                          "Mulli stopped while " + what + " had edits that were not saved. A copy of them was kept.",
                          {{"Recover", recover}, {"Discard", discard}, {"Ask later"}}});
}

/// The view stays as it is, unless the file's camera has changed.
void EditorState::reload() {
  const fs::path file = document().file();
  const std::optional<CameraDef> saved_camera = saved_camera_;
  const CameraDef camera = workspace.camera;
  const bool paused = workspace.playback.paused;
  open(read_scene_file(file), file);
  if (document().info().camera == saved_camera) workspace.camera = camera;
  workspace.playback.paused |= paused;
  notify("Reloaded " + file.filename().string());
}

void EditorState::ask_about_changed_file(const MessageBox::Answer& keep) {
  const fs::path file = document().file();
  const auto save_copy = [this, file] {
    browse_to_save("Save a copy", file.parent_path() / (file.stem().string() + " copy.json"), Document::SaveTime::Now,
                   {});
  };
  pointer.cancel();
  dialogs.show(MessageBox{file.filename().string() + " has changed on disk",
                          "Another window or program has saved it. Reloading drops your edits. If you keep yours, "
                          "saving replaces that version and leaves it as a .bak file.",
                          {{"Save a copy…", save_copy}, {"Reload", [this] { reload(); }}, keep}});
}

void EditorState::check_file() {
  const FileWatch::Change change = document().file_watch().poll();
  if (change == FileWatch::Change::Removed) {
    document().mark_modified();
    notify(document().file().filename().string() + " is gone from the disk. Saving writes it again", true);
  }
  if (change != FileWatch::Change::Edited) return;
  if (document().modified()) return ask_about_changed_file({"Keep mine", [this] { document().overrule_file(); }});
  try_with_toast([this] { reload(); });
}

void EditorState::write_file(const fs::path& file, Document::SaveTime moment) {
  // A scene is named after its file if it becomes a preset, or if it still has the name of the preset that it came
  // from.
  std::error_code ignored;
  const bool as_preset = fs::equivalent(file.parent_path(), folders.presets, ignored);
  const bool borrowed = document().file().empty() && !preset.empty() && document().info().name == first_name_;
  const bool renamed = (as_preset || borrowed) && file.filename() != file_name_for(document().name());
  if (renamed && moment == Document::SaveTime::Now) edit(SetSceneField{"name", file.stem().string()});
  document().save(file, moment, workspace.camera, [&](Scene& scene) {
    workspace.save_hook()(scene);
    if (renamed) scene.info.name = file.stem().string();
  });
  if (file == document().file()) saved_camera_ = workspace.camera;
  add_recent_file(folders, file);
  ++files_saved;
  notify("Saved " + file.filename().string());
}

void EditorState::browse_to_save(const char* title, const fs::path& suggestion, Document::SaveTime moment,
                                 const std::function<void()>& then) {
  dialogs.show(FileBrowser(FileBrowser::Purpose::Write, title, suggestion, [this, moment, then](const fs::path& file) {
    write_file(file, moment);
    if (then) try_with_dialog(then);  // an error here must not reopen the browser as if the save had failed
  }));
}

void EditorState::save(const std::function<void()>& then) {
  if (document().file().empty()) return save_as(Document::SaveTime::Now, then);
  if (!document().file_watch().is_edited()) return save_over_file(then);
  const auto replace = [this, then] {
    document().overrule_file();
    save_over_file(then);
  };
  ask_about_changed_file({"Keep mine", replace});
}

void EditorState::save_over_file(const std::function<void()>& then) {
  try {
    write_file(fs::path(document().file()), Document::SaveTime::Now);
  } catch (const Error& error) {
    const auto elsewhere = [this, then] { save_as(Document::SaveTime::Now, then); };
    return dialogs.show(
        MessageBox{"The scene is not saved",
                   std::string(error.what()) + "\n\nThe file is as it was, and your edits are still here.",
                   {{"Save elsewhere…", elsewhere}, {"Cancel"}}});
  }
  if (then) then();
}

void EditorState::save_as(Document::SaveTime moment, const std::function<void()>& then) {
  const fs::path suggestion =
      document().file().empty() ? fs::path(file_name_for(document().name())) : document().file();
  browse_to_save(moment == Document::SaveTime::Now ? "Save the scene" : "Save the starting state", suggestion, moment,
                 then);
}

void EditorState::save_as_preset() {
  make_folder(folders.presets);
  const bool built_in = !preset.empty() && !fs::path(preset).has_parent_path() && document().name() == first_name_;
  const std::string name = built_in ? "My " + fold_case(document().name()) + ".json" : file_name_for(document().name());
  browse_to_save("Save as a preset", folders.presets / name, Document::SaveTime::Start,
                 [this] { wanted_tab = "Presets"; });
}

void EditorState::save_as_part() {
  make_folder(folders.parts);
  const auto write = [this](const fs::path& file) {
    Scene part = part_from(document().scene(), document().selection());
    part.info.name = file.stem().string();
    save_scene(part, file);
    ++files_saved;
    wanted_tab = "Add";
    notify("Saved " + file.filename().string());
  };
  dialogs.show(FileBrowser(FileBrowser::Purpose::Write, "Save as a part", folders.parts / "My part.json", write));
}

void EditorState::offer_to_save(const std::function<void()>& then) {
  if (!document().modified()) return then();
  const auto save_all = [this, then] {
    if (document().timeline().has_edits_ahead()) document().seek(document().timeline().last_step());
    save(then);
  };
  dialogs.show(MessageBox{"Save your edits?",
                          document().name() + " has edits that are not saved.",
                          {{"Save", save_all}, {"Discard", then}, {"Cancel"}}});
}

}  // namespace mulli::app
