#include "tools/support/workspace.hpp"

#include "document/edit/challenge.hpp"
#include "document/edit/connections.hpp"

#include <glm/geometric.hpp>

#include <cmath>

namespace mulli::app {
namespace {

Playback playback_for(const SavedRun& run) {
  Playback playback;
  playback.paused = run.moment.info.paused || run.start || is_locked(run.moment.info);
  playback.time_scale = run.moment.info.time_scale;
  return playback;
}

}  // namespace

Workspace::Workspace(SavedRun run, std::filesystem::path file)
    : camera(first_camera(run.moment)),
      display(run.moment),
      playback(playback_for(run)),
      document(std::move(run), std::move(file)) {
  document.select(display.first_selection(document.world()));
}

Workspace Workspace::replay_of(const Workspace& other) {
  Workspace copy{Scene()};
  copy.camera = other.camera;
  copy.display = other.display;
  copy.display.pause_on_impact = false;
  copy.document = Document(other.document.timeline().state());
  copy.document.select(other.document.selection());
  return copy;
}

Document::SaveHook Workspace::save_hook() const {
  return [this](Scene& scene) {
    display.write_to(scene.info, scene.world);
    scene.info.time_scale = playback.time_scale;
  };
}

SceneInfo Workspace::display_state() const {
  SceneInfo state;
  display.write_to(state, document.world());
  return state;
}

void Workspace::change_display(const std::string& label, const std::function<void(Display&)>& change) {
  document.note_display_change(label, display_state());
  change(display);
}

Document::SwapDisplay Workspace::swap_display() {
  return [this](const SceneInfo& wanted) {
    SceneInfo old = display_state();
    display.adopt(wanted, document.scene());
    return old;
  };
}

void Workspace::undo() { document.undo(swap_display()); }
void Workspace::redo() { document.redo(swap_display()); }

void Workspace::step() {
  recorder.step(document, display);
  playback.paused = playback.paused || document.rule_events().pause;
  const std::optional<Impact> impact = display.pause_on_impact ? impact_on_selection(document) : std::nullopt;
  if (!impact) return;
  display.pause_on_impact = false;
  display.panel = Panel::Contact;
  playback.paused = true;
  document.select({owner(impact->a), owner(impact->b)});
}

void Workspace::follow_driven(double seconds) {
  if (!is_following()) chase_.chase(camera, document, seconds);
}

bool Workspace::is_following() const { return display.follow && contains(document.world(), *display.follow); }

void Workspace::stop_following() {
  display.follow.reset();
  chase_.stop();
}

void Workspace::follow(float blend) {
  const World& world = document.world();
  if (world.step_count() == 0) chase_.go_back(camera);
  if (!display.follow || !is_following()) return;
  const std::optional<Target> solid = as_solid(*display.follow);
  const float lag = (1 - blend) / world.settings().rate;
  const glm::dvec3 centre = solid ? world.position(*solid) - glm::dvec3(lag * world.velocity(*solid))
                                  : bounds_of(world, *display.follow).centre();
  const glm::dvec3 shift = centre - camera.target;
  if (std::isfinite(glm::length(shift)) && glm::length(shift) > 1e-9) camera = moved(camera, shift);
  if (const BodyId* body = std::get_if<BodyId>(&*display.follow)) chase_.turn_with(camera, world, *body, lag);
}

}  // namespace mulli::app
