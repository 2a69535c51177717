// Saving, and the questions that keep edits from being lost.
#include "ui/shell/editor_state.hpp"

namespace mulli::app {

namespace fs = std::filesystem;

void Studio::offer_to_recover() {
  const std::optional<SpareCopy::Orphan> found = spare.find_orphan();
  if (!found) return;
  const auto recover = [this, orphan = *found] {
    open(read_scene_file(orphan.copy), orphan.original);
    document().mark_modified();
    workspace.playback.paused = true;
    spare.update(document(), workspace.camera, 0, workspace.dress());
    spare.finish();
    orphan.discard();
  };
  const auto discard = [this, orphan = *found] {
    orphan.discard();
    offer_to_recover();
  };
  const std::string what = found->original.empty() ? "a scene" : found->original.filename().string();
  dialogs.show(Question{"Recover your edits?",
                        "Mulli stopped while " + what + " had edits that were not saved. A copy of them was kept.",
                        {{"Recover", recover}, {"Discard", discard}, {"Ask later"}}});
}

void Studio::write(const fs::path& file, Document::Moment moment) {
  document().save(file, moment, workspace.camera, workspace.dress());
  note_recent_file(folders, file);
  ++files_saved;
  notify("Saved " + file.filename().string());
}

void Studio::browse_to_save(const char* title, const fs::path& suggestion, Document::Moment moment,
                            const std::function<void()>& then) {
  dialogs.show(FileBrowser(FileBrowser::Purpose::Write, title, suggestion, [this, moment, then](const fs::path& file) {
    write(file, moment);
    if (then) attempt(then);  // or the browser would stay, as if the save had failed
  }));
}

void Studio::save(const std::function<void()>& then) {
  const fs::path file = document().file();
  if (file.empty()) return save_as(Document::Moment::Now, then);
  try {
    write(file, Document::Moment::Now);
  } catch (const Error& error) {
    const auto elsewhere = [this, then] { save_as(Document::Moment::Now, then); };
    return dialogs.show(
        Question{"The scene is not saved",
                 std::string(error.what()) + "\n\nThe file is as it was, and your edits are still here.",
                 {{"Save elsewhere…", elsewhere}, {"Cancel"}}});
  }
  if (then) then();
}

void Studio::save_as(Document::Moment moment, const std::function<void()>& then) {
  const fs::path suggestion =
      document().file().empty() ? fs::path(file_name_for(document().name())) : document().file();
  browse_to_save(moment == Document::Moment::Now ? "Save the scene" : "Save the starting state", suggestion, moment,
                 then);
}

void Studio::save_as_preset() {
  std::error_code error;
  fs::create_directories(folders.presets, error);
  if (error) throw Error(folders.presets.string() + ": cannot make the folder: " + error.message());
  browse_to_save("Save as a preset", folders.presets / file_name_for(document().name()), Document::Moment::Start,
                 [this] { wanted_tab = "Presets"; });
}

void Studio::offer_to_save(const std::function<void()>& then) {
  if (!document().modified()) return then();
  const auto save_all = [this, then] {
    if (document().timeline().has_edits_ahead()) document().seek(document().timeline().last_step());
    save(then);
  };
  dialogs.show(Question{"Save your edits?",
                        document().name() + " has edits that are not saved.",
                        {{"Save", save_all}, {"Discard", then}, {"Cancel"}}});
}

}  // namespace mulli::app
