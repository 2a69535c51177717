#include "document/simulation.hpp"

#include "document/edits.hpp"
#include "document/things.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <utility>

namespace mulli::app {

Scene copy_scene(const Snapshot& world, const SceneInfo& info) {
  Scene scene{info};
  scene.world.restore(world);
  return scene;
}

Simulation::Simulation(Scene scene) : scene_(std::move(scene)) {
  context_.start = std::make_shared<Start>(Start{scene_.world.snapshot(), scene_.info});
}

Simulation::Simulation(const Checkpoint& checkpoint) { restore(checkpoint); }

std::vector<Thing> Simulation::apply(const Action& action) {
  if (const Edit* change = std::get_if<Edit>(&action)) return edit(*change);
  play(std::get<Play>(action));
  return {};
}

void Simulation::restart() {
  const std::shared_ptr<const Start> start = context_.start;
  restore({.world = start->world, .info = start->info, .context = {.start = start}});
}

Simulation::Checkpoint Simulation::checkpoint() const {
  return {scene_.world.step_count(), scene_.world.snapshot(), scene_.info, context_};
}

void Simulation::restore(const Checkpoint& checkpoint) {
  scene_.world.restore(checkpoint.world);
  scene_.info = checkpoint.info;
  context_ = checkpoint.context;
  ++revision_;
}

Scene Simulation::take_scene() && {
  hold({});
  return std::move(scene_);
}

std::vector<Thing> Simulation::edit(const Edit& edit) {
  const Checkpoint before = checkpoint();
  try {
    hold({});  // so that the edit meets each joint's own motor, not the key's
    std::vector<Thing> added = apply_edit(scene_, edit);
    hold(before.context.keys);
    edit_start(edit, added);
    ++revision_;
    return added;
  } catch (const Error&) {
    restore(before);
    throw;
  }
}

void Simulation::edit_start(Edit edit, const std::vector<Thing>& added) {
  std::map<Thing, Thing>& handles = context_.start_handles;
  std::visit(
      [&](auto& change) {
        if constexpr (requires { change.things; }) {
          for (Thing& thing : change.things) {
            if (const auto other = handles.find(thing); other != handles.end()) thing = other->second;
          }
        }
      },
      edit);
  Scene start = copy_scene(context_.start->world, context_.start->info);
  const std::vector<Thing> added_at_start = apply_edit(start, edit);
  for (std::size_t i = 0; i < std::min(added.size(), added_at_start.size()); ++i) {
    if (added[i] != added_at_start[i]) handles[added[i]] = added_at_start[i];
  }
  context_.start = std::make_shared<Start>(Start{start.world.snapshot(), start.info});
}

void Simulation::play(const Play& play) {
  World& world = scene_.world;
  std::visit(Overloaded{[&](const Grab& grab) { world.grab(grab.target, grab.point); },
                        [&](const MoveGrab& move) { world.move_grab(move.goal); },
                        [&](ReleaseGrab) { world.release_grab(); }, [&](HeldKeys keys) { hold(keys); }},
             play);
}

void Simulation::hold(HeldKeys keys) {
  World& world = scene_.world;
  for (const auto& [id, own] : std::exchange(context_.undriven, {})) {
    if (world.contains(id)) world.set(id, own);
  }
  context_.keys = keys;
  glm::vec3 turn(0);
  for (const ControlDef& control : scene_.info.controls) {
    if (!keys[static_cast<std::size_t>(control.key)]) continue;
    if (world.contains(control.joint)) drive(control);
    turn += control.tilt;
  }
  tilt(turn);
}

void Simulation::drive(const ControlDef& control) {
  JointDef joint = scene_.world.get(control.joint);
  context_.undriven.try_emplace(control.joint, joint);
  joint.motor_speed = control.motor_speed.value_or(joint.motor_speed);
  joint.motor_force = control.motor_force.value_or(joint.motor_force);
  joint.rest = control.rest.value_or(joint.rest);
  scene_.world.set(control.joint, joint);
}

void Simulation::tilt(const glm::vec3& turn) {
  const float angle = glm::length(turn);
  if (angle == 0 && !context_.untilted) return;
  WorldDef settings = scene_.world.settings();
  settings.gravity = std::exchange(context_.untilted, std::nullopt).value_or(settings.gravity);
  if (angle > 0) {
    context_.untilted = settings.gravity;
    settings.gravity = glm::angleAxis(angle, turn / angle) * settings.gravity;
  }
  scene_.world.set(settings);
}

}  // namespace mulli::app
