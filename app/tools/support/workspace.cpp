#include "tools/support/workspace.hpp"

#include "document/edit/connections.hpp"

#include <glm/geometric.hpp>

#include <cmath>

namespace mulli::app {
namespace {

/// Returns the body that a control moves about. A joint to something fixed is no vehicle, and gives null.
BodyId vehicle_of(const World& world, const ControlDef& control) {
  if (world.contains(control.character)) return control.character;
  if (world.contains(control.joint))
    return is_fixed(world, world.get(control.joint).b) ? BodyId{} : world.get(control.joint).a;
  return world.contains(control.thruster) ? world.get(control.thruster).body : BodyId{};
}

Playback playback_for(const SavedRun& run) {
  Playback playback;
  playback.paused = run.moment.info.paused || run.start;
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
    display.adopt(wanted, document.world());
    return old;
  };
}

void Workspace::undo() { document.undo(swap_display()); }
void Workspace::redo() { document.redo(swap_display()); }

void Workspace::step() {
  recorder.step(document, display);
  const std::optional<Impact> impact = display.pause_on_impact ? impact_on_selection(document) : std::nullopt;
  if (!impact) return;
  display.pause_on_impact = false;
  display.panel = Panel::Contact;
  playback.paused = true;
  document.select({owner(impact->a), owner(impact->b)});
}

void Workspace::follow_driven(double seconds) {
  constexpr double kDeadZone = 0.08;   // as a fraction of the camera's distance
  constexpr double kFollowRate = 2.5;  // 1/s
  const World& world = document.world();
  for (const ControlDef& control : document.info().controls) {
    const BodyId body = vehicle_of(world, control);
    if (!body || !document.timeline().simulation().runtime().is_active(control)) continue;
    const glm::dvec3 way = world.position(body) - camera.target;
    const double beyond = glm::length(way) - kDeadZone * glm::distance(camera.eye, camera.target);
    const glm::dvec3 shift =
        beyond > 0 ? glm::normalize(way) * beyond * -std::expm1(-kFollowRate * seconds) : glm::dvec3(0);
    camera = moved(camera, shift);
    return;
  }
}

void Workspace::follow(float blend) {
  const World& world = document.world();
  if (!display.follow || !contains(world, *display.follow)) return;
  const std::optional<Target> solid = as_solid(*display.follow);
  const float lag = (1 - blend) / world.settings().rate;
  const glm::dvec3 centre = solid ? world.position(*solid) - glm::dvec3(lag * world.velocity(*solid))
                                  : bounds_of(world, *display.follow).centre();
  const glm::dvec3 shift = centre - camera.target;
  if (std::isfinite(glm::length(shift)) && glm::length(shift) > 1e-9) camera = moved(camera, shift);
}

}  // namespace mulli::app
