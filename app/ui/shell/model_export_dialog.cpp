// The dialogs of File > Export a model: what to write, the file, and the progress.
#include "models/writing/glb_export.hpp"
#include "ui/shell/commands.hpp"
#include "ui/shell/model_dialog.hpp"
#include "ui/widgets/widgets.hpp"

#include <chrono>

namespace mulli::app {
namespace {

void finish_model(EditorState& editor, GlbExport& model, const std::filesystem::path& file) {
  model.save(file);
  editor.dialogs.close();
  editor.notify("Saved " + file.filename().string());
  show_model_warnings(editor, file, model.warnings());
}

/// The run is all that the timeline holds, or the next five seconds if that is under half a second.
void export_run(EditorState& editor, const std::filesystem::path& file) {
  constexpr std::chrono::milliseconds kWorkAtOnce(30);
  const auto replay = std::make_shared<Workspace>(Workspace::replay_of(editor.workspace));
  const Timeline& timeline = editor.document().timeline();
  const float rate = editor.world().settings().rate;
  const auto held = static_cast<float>(timeline.last_step() - timeline.first_step());
  const float steps = held > rate / 2 ? held : 5 * rate;
  replay->document.seek(0);
  const auto model = std::make_shared<GlbExport>(replay->document.scene());
  const auto done = std::make_shared<float>(0);
  const auto draw = [done, steps] { ImGui::ProgressBar(*done / steps, {-FLT_MIN, em(0.5F)}, ""); };
  const auto work = [=, &editor] {
    for (const auto end = std::chrono::steady_clock::now() + kWorkAtOnce; *done < steps; ++*done) {
      if (std::chrono::steady_clock::now() > end) return;
      replay->step();
      model->add_frame(replay->document.world());
    }
    finish_model(editor, *model, file);
  };
  editor.dialogs.show(ContentDialog{
      .title = "Exporting " + file.filename().string(), .draw = draw, .answers = {{"Cancel"}}, .work = work});
}

void export_moment(EditorState& editor, const std::filesystem::path& file) {
  GlbExport model(editor.document().scene());
  finish_model(editor, model, file);
}

}  // namespace

void show_model_export_dialog(EditorState& editor) {
  const auto browse = [&editor](void (*write)(EditorState&, const std::filesystem::path&)) {
    return [&editor, write] {
      const std::filesystem::path name =
          std::filesystem::path(file_name_for(editor.document().name())).replace_extension(".glb");
      editor.dialogs.show(FileBrowser(
          FileBrowser::Purpose::Write, "Save the model", editor.document().file().parent_path() / name,
          [&editor, write](const std::filesystem::path& file) { write(editor, file); }, ".glb"));
    };
  };
  editor.dialogs.show(
      MessageBox{"Export a model",
                 "A GLB file holds the rigid bodies and their joints, for Blender or a game engine. It can hold the "
                 "run as an animation too.",
                 {{"As it is now", browse(export_moment)}, {"With the run", browse(export_run)}, {"Cancel"}}});
}

}  // namespace mulli::app
