#include "cli/shot.hpp"

#include "cli/terminal.hpp"
#include "platform/window.hpp"
#include "ui/export/pictures.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace mulli::app {
namespace {

void switch_on(Display& display, const std::string& key) {
  std::vector<Field> all = fields(display.overlays);
  all.push_back({"load", &display.load});
  std::string known;
  for (const Field& field : all) {
    bool* const* flag = std::get_if<bool*>(&field.value);
    if (flag == nullptr) continue;
    if (field.key == key) return void(**flag = true);
    known.append(known.empty() ? "" : ", ").append(field.key);
  }
  throw Error(fmt::format(R"(--show: there is no overlay "{}". There are {})", key, known));
}

/// Returns the file name of one frame: "fall.png" gives "fall-0000.png" and so on, padded to the same number of digits.
std::filesystem::path frame_path(const ShotOptions& options, std::int64_t frame) {
  std::filesystem::path path = options.output;
  if (options.frames == 0) return path;
  const std::size_t digits = std::max<std::size_t>(std::to_string(options.frames - 1).size(), 4);
  return path.replace_filename(
      fmt::format("{}-{:0{}}{}", path.stem().string(), frame, digits, path.extension().string()));
}

}  // namespace

Workspace prepare_shot(Scene scene, const ShotOptions& options) {
  Workspace workspace(std::move(scene));
  Display& display = workspace.display;
  display.panel.reset();
  display.lesson.reset();
  display.overlays.contacts |= options.contacts;
  for (const std::string& key : options.show) switch_on(display, key);
  std::set<Thing> selection;
  for (const std::string& name : options.select) {
    const std::optional<Thing> thing = thing_named(workspace.document.world(), name);
    if (!thing) throw Error(fmt::format(R"(--select: nothing in the scene is named "{}")", name));
    selection.insert(*thing);
  }
  if (!selection.empty()) workspace.document.select(selection);
  return workspace;
}

void render_shots(Workspace& workspace, const ShotOptions& options) {
  const Window window(Window::Kind::Offscreen);
  ScenePictures pictures({.size = options.size});
  for (std::int64_t frame = 0; frame < std::max<std::int64_t>(options.frames, 1); ++frame) {
    for (std::int64_t step = 0; step < (frame == 0 ? options.steps : options.every); ++step) {
      workspace.step();
      report_rules(workspace.document.world(), workspace.document.rule_events());
      report_runaways(workspace.document.world());
    }
    if (frame == 0) workspace.camera = first_camera(workspace.document.scene());
    write_png(frame_path(options, frame), options.size, pictures.draw(workspace, 1));
  }
}

}  // namespace mulli::app
