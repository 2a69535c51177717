#include "ui/studio.hpp"

#include "document/bounds.hpp"
#include "document/things.hpp"
#include "document/transfer.hpp"

#include <algorithm>
#include <cctype>

namespace mulli::app {
namespace {

namespace fs = std::filesystem;

/// "Spring web" gives "spring-web.json".
std::string file_name_for(std::string name) {
  for (char& c : name) c = c == ' ' || c == '/' ? '-' : static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return name + ".json";
}

}  // namespace

void Studio::edit(const Edit& edit) {
  try {
    document().edit(edit);
  } catch (const Error& error) {
    notify(error.what(), true);
  }
}

void Studio::notify(const std::string& message, bool warning) { notice = {message, warning, warning ? 6.0F : 3.0F}; }

void Studio::attempt(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    pointer.cancel();
    dialogs.show_error(error.what());
  }
}

void Studio::open(const SceneSource& source, const fs::path& file) {
  Workspace opened(load_scene(source), file);
  opened.view_size = workspace.view_size;
  pointer.cancel();
  workspace = std::move(opened);
  painter = {};
  preset = file.empty() ? source.name : "";
  ++scenes_opened;
}

std::vector<Thing> Studio::add(const SceneSource& source) {
  CameraDef& camera = workspace.camera;
  std::vector<Thing> added = document().edit(add_nearby(world(), source, camera.target));
  // Back away until the new things are in the picture, together with what was being looked at.
  for (const Thing& floor : floors(world())) std::erase(added, floor);
  Bounds bounds = bounds_of(world(), added);
  if (bounds.empty()) return added;
  bounds.add(camera.target);
  const CameraDef wider = framed(camera, bounds);
  const double distance = std::max(glm::distance(wider.eye, wider.target), glm::distance(camera.eye, camera.target));
  camera = {wider.target + glm::normalize(camera.eye - camera.target) * distance, wider.target};
  return added;
}

void Studio::select_wholes(const std::vector<Thing>& things) {
  std::set<Thing> wholes;
  for (const Thing& thing : things) {
    if (!std::holds_alternative<LinkId>(thing) && !std::holds_alternative<JointId>(thing))
      wholes.insert(whole_of(world(), thing));
  }
  document().select(std::move(wholes));
}

void Studio::save(const std::function<void()>& then) {
  const fs::path file = document().file();
  if (file.empty()) return save_as(Document::Moment::Now, then);
  document().save(file, Document::Moment::Now, workspace.camera);
  notify("Saved " + file.filename().string());
  if (then) then();
}

void Studio::save_as(Document::Moment moment, const std::function<void()>& then) {
  const fs::path suggestion =
      document().file().empty() ? fs::path(file_name_for(document().name())) : document().file();
  const char* title = moment == Document::Moment::Now ? "Save the scene" : "Save the starting state";
  dialogs.show(FileBrowser(FileBrowser::Purpose::Write, title, suggestion, [this, moment, then](const fs::path& file) {
    document().save(file, moment, workspace.camera);
    notify("Saved " + file.filename().string());
    if (then) then();
  }));
}

void Studio::offer_to_save(const std::function<void()>& then) {
  if (!document().modified()) return then();
  dialogs.show(Question{"Save your edits?",
                        document().name() + " has edits that are not saved.",
                        {{"Save", [this, then] { save(then); }}, {"Discard", then}, {"Cancel"}}});
}

}  // namespace mulli::app
