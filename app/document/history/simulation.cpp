#include "document/history/simulation.hpp"

#include "document/edit/edits.hpp"

#include <algorithm>
#include <utility>

namespace mulli::app {

Simulation::Simulation(SavedRun run) : current_(std::move(run.moment)) {
  if (run.start) {
    initial_ = VersionedScene(std::move(run.start->scene));
    context_ = {.initial_handles = std::move(run.start->handles), .interacted = true};
  }
  context_.initial_state = (run.start ? initial_ : current_).version();
}

Simulation::Simulation(const Checkpoint& checkpoint) { restore(checkpoint); }

const internal::RuleRunner& Simulation::rules() const {
  const internal::RuleRunner* running = internal::runner_of(context_.runtime);
  if (running != nullptr && running->is_current()) return *running;
  if (!viewed_rules_ || viewed_rules_->first != revision_)
    viewed_rules_.emplace(revision_, internal::updated_runner(context_.runtime, scene()));
  return viewed_rules_->second;
}

void Simulation::step(const std::function<void()>& prepared) {
  const RuleEvents& ruled = context_.runtime.run_rules(current_.modify());
  for (const Thing& thing : ruled.spawned) context_.initial_handles[thing] = null_like(thing);
  if (!ruled.spawned.empty()) forget_removed_handles();
  if (ruled.redefined) ++revision_;
  if (prepared) prepared();
  context_.runtime.step(current_.modify());
  for (const ShatterEvent& event : scene().world.events().shattered) {
    for (const BodyId piece : event.pieces) context_.initial_handles[piece] = BodyId{};
    ++revision_;
  }
  const auto* field = context_.tool_effector ? std::get_if<ForceFieldId>(&*context_.tool_effector) : nullptr;
  if (field == nullptr || !scene().world.contains(*field)) return;
  if (scene().world.get(*field).type == ForceFieldType::Explosion) remove_tool_effector();
}

/// Rules may spawn and remove things for as long as a scene runs, and every keyframe has a copy of this map.
void Simulation::forget_removed_handles() {
  std::erase_if(context_.initial_handles, [&](const auto& entry) {
    return entry.second == null_like(entry.second) && !contains(scene().world, entry.first);
  });
}

std::vector<Thing> Simulation::apply(const Action& action) {
  if (const Edit* change = std::get_if<Edit>(&action)) return edit(*change);
  return interact(std::get<Interaction>(action));
}

void Simulation::restart(const VersionHandle& initial_state) {
  restore({.scene = initial_state, .context = {.initial_state = initial_state}});
}

Simulation::Checkpoint Simulation::checkpoint() const {
  return {scene().world.step_count(), current_.version(), context_};
}

void Simulation::restore(const Checkpoint& checkpoint) {
  current_.restore(checkpoint.scene);
  context_ = checkpoint.context;
  ++revision_;
}

SavedRun Simulation::take_run() && {
  const bool at_start = current_.version() == context_.initial_state;
  hold_button("");
  context_.runtime.suspend(current_.modify());
  remove_tool_effector();
  SavedRun run{std::move(current_.modify())};
  if (!at_start) run.start = {build_scene(*context_.initial_state), std::move(context_.initial_handles)};
  return run;
}

std::vector<Thing> Simulation::edit(const Edit& edit) {
  const Checkpoint before = checkpoint();
  try {
    std::vector<Thing> added = current_.edit(edit, context_.runtime);
    if (const auto* set = std::get_if<SetVariable>(&edit);
        set != nullptr && internal::runner_of(context_.runtime) != nullptr)
      context_.runtime.set_variable(scene(), set->name, set->value);
    if (before.scene == context_.initial_state) {
      // Until the first step or interaction the scene is its own initial state, so the two share their versions.
      context_.initial_state = current_.version();
    } else {
      initial_.restore(context_.initial_state);
      sync_initial_state(scene().world, edit, added, initial_, context_.initial_handles);
      context_.initial_state = initial_.version();
    }
    ++revision_;
    return added;
  } catch (const Error&) {
    restore(before);
    throw;
  }
}

std::vector<Thing> Simulation::interact(const Interaction& interaction) {
  World& world = current_.modify().world;
  std::vector<Thing> added;
  const auto release = [&](Release) {
    world.release_grab();
    remove_tool_effector();
  };
  std::visit(
      Overloaded{[&](const Grab& grab) { world.grab(grab.target, grab.point); },
                 [&](const GrabHair& grab) { world.grab(grab.hair, grab.point, grab.radius); },
                 [&](const MoveGrab& move) { world.move_grab(move.goal); }, release, [&](KeySet keys) { press(keys); },
                 [&](const Spawn& thing) { added.push_back(spawn(thing.definition)); },
                 [&](const SetToolEffector& thing) { set_tool_effector(thing.definition); },
                 [&](const Cut& stroke) { cut(stroke); },
                 [&](const HoldButton& button) { hold_button(button.variable); }},
      interaction);
  context_.interacted = true;
  return added;
}

Thing Simulation::spawn(const Definition& definition) {
  const Thing thing = create(current_.modify().world, definition);
  context_.initial_handles[thing] = null_like(thing);
  ++revision_;
  return thing;
}

/// Moving an emitter updates it in place, so that it keeps its particles and its emission rate.
void Simulation::set_tool_effector(const Definition& definition) {
  World& world = current_.modify().world;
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
  apply_edit(current_.modify(), Remove{{*thing}});
  context_.initial_handles.erase(*thing);
  ++revision_;
}

void Simulation::cut(const Cut& cut) {
  World& world = current_.modify().world;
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
  for (const Cut::Trim& trim : cut.trims) {
    if (!world.contains(trim.hair)) continue;
    HairDef hair = world.get(trim.hair);
    hair.remaining = trim.remaining;
    world.set(trim.hair, hair);
  }
  ++revision_;
}

/// An edit may have renamed or removed the variable of the button that was held.
void Simulation::hold_button(const std::string& variable) {
  const std::vector<VariableDef>& variables = scene().info.variables;
  if (!variable.empty()) context_.runtime.set_variable(scene(), variable, 1);
  const std::string released = std::exchange(context_.held_button, variable);
  if (released != variable && std::ranges::count(variables, released, &VariableDef::name) > 0)
    context_.runtime.set_variable(scene(), released, 0);
  ++revision_;
}

void Simulation::press(KeySet keys) {
  context_.runtime.set_keys(keys);
  context_.runtime.apply(current_.modify());
  ++revision_;
}

}  // namespace mulli::app
