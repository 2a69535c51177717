#include "document/history/simulation.hpp"

#include "document/edit/edits.hpp"

#include <algorithm>
#include <utility>

namespace mulli::app {

Simulation::Simulation(Scene scene) : scene_(std::move(scene)) {
  context_.start = std::make_shared<InitialState>(InitialState{scene_.world.snapshot(), scene_.info});
}

Simulation::Simulation(const Checkpoint& checkpoint) { restore(checkpoint); }

void Simulation::step() {
  context_.runtime.step(scene_);
  const auto* field = context_.tool_effector ? std::get_if<ForceFieldId>(&*context_.tool_effector) : nullptr;
  if (field == nullptr || !scene_.world.contains(*field)) return;
  if (scene_.world.get(*field).type == ForceFieldType::Explosion) remove_tool_effector();
}

std::vector<Thing> Simulation::apply(const Action& action) {
  if (const Edit* change = std::get_if<Edit>(&action)) return edit(*change);
  return interact(std::get<Interaction>(action));
}

void Simulation::restart(const std::shared_ptr<const InitialState>& start) {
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
  context_.runtime.suspend(scene_);
  remove_tool_effector();
  return std::move(scene_);
}

std::vector<Thing> Simulation::edit(const Edit& edit) {
  const Checkpoint before = checkpoint();
  try {
    context_.runtime.suspend(scene_);  // so that the edit meets each joint's own motor, not the key's
    std::vector<Thing> added = apply_edit(scene_, edit);
    Scene start = copy_scene(context_.start->world, context_.start->info);
    sync_initial_state(scene_.world, edit, added, start, context_.initial_handles);
    context_.start = std::make_shared<InitialState>(InitialState{start.world.snapshot(), start.info});
    context_.runtime.apply(scene_);
    ++revision_;
    return added;
  } catch (const Error&) {
    restore(before);
    throw;
  }
}

std::vector<Thing> Simulation::interact(const Interaction& interaction) {
  World& world = scene_.world;
  std::vector<Thing> added;
  const auto release = [&](Release) {
    world.release_grab();
    remove_tool_effector();
  };
  std::visit(
      Overloaded{[&](const Grab& grab) { world.grab(grab.target, grab.point); },
                 [&](const MoveGrab& move) { world.move_grab(move.goal); }, release, [&](KeySet keys) { press(keys); },
                 [&](const Spawn& thing) { added.push_back(spawn(thing.definition)); },
                 [&](const SetToolEffector& thing) { set_tool_effector(thing.definition); },
                 [&](const Cut& stroke) { cut(stroke); }},
      interaction);
  context_.interacted = true;
  return added;
}

Thing Simulation::spawn(const Definition& definition) {
  const Thing thing = create(scene_.world, definition);
  context_.initial_handles[thing] = null_like(thing);
  ++revision_;
  return thing;
}

/// Moving an emitter updates it in place, so that it keeps its particles and its emission rate.
void Simulation::set_tool_effector(const Definition& definition) {
  World& world = scene_.world;
  const auto* held = context_.tool_effector ? std::get_if<EmitterId>(&*context_.tool_effector) : nullptr;
  if (held != nullptr && world.contains(*held) && std::holds_alternative<EmitterDef>(definition)) {
    EmitterDef moved = std::get<EmitterDef>(definition);
    moved.clock = world.get(*held).clock;
    world.set(*held, moved);
    ++revision_;
    return;
  }
  const Thing thing = spawn(definition);
  remove_tool_effector();
  context_.tool_effector = thing;
}

void Simulation::remove_tool_effector() {
  const std::optional<Thing> thing = std::exchange(context_.tool_effector, std::nullopt);
  if (!thing) return;
  apply_edit(scene_, Remove{{*thing}});
  context_.initial_handles.erase(*thing);
  ++revision_;
}

void Simulation::cut(const Cut& cut) {
  World& world = scene_.world;
  for (const LinkId link : cut.links) {
    if (world.contains(link)) world.remove(link);
  }
  for (const Cut::Tear& tear : cut.tears) {
    if (!world.contains(tear.cloth)) continue;
    ClothDef cloth = world.get(tear.cloth);
    for (const glm::ivec2& cell : tear.cells) {
      if (std::ranges::find(cloth.torn, cell) == cloth.torn.end()) cloth.torn.push_back(cell);
    }
    world.set(tear.cloth, cloth);
  }
  ++revision_;
}

void Simulation::press(KeySet keys) {
  context_.runtime.set_keys(keys);
  context_.runtime.apply(scene_);
  ++revision_;
}

}  // namespace mulli::app
