// Saving, and the prompts that keep unsaved edits from being lost.
#include "ui/shell/editor_state.hpp"

namespace mulli::app {

namespace fs = std::filesystem;

void EditorState::offer_to_recover() {
  const std::optional<Autosave::RecoveryFile> found = autosave.find_recovery_file();
  if (!found) return;
  const auto recover = [this, recovery = *found] {
    open(read_scene_file(recovery.copy), recovery.original);
    document().mark_modified();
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

void EditorState::write_file(const fs::path& file, Document::SaveTime moment) {
  document().save(file, moment, workspace.camera, workspace.save_hook());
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
  const fs::path file = document().file();
  if (file.empty()) return save_as(Document::SaveTime::Now, then);
  try {
    write_file(file, Document::SaveTime::Now);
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
  std::error_code error;
  fs::create_directories(folders.presets, error);
  if (error) throw Error(folders.presets.string() + ": cannot make the folder: " + error.message());
  browse_to_save("Save as a preset", folders.presets / file_name_for(document().name()), Document::SaveTime::Start,
                 [this] { wanted_tab = "Presets"; });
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
