#include "scene/io/text.hpp"

#include <mulli/fields.hpp>
#include <mulli/internal/info_checks.hpp>
#include <mulli/internal/rule_runner.hpp>
#include <mulli/runtime.hpp>
#include "core/math.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <set>
#include <tuple>

namespace mulli {
namespace {

std::size_t index_of(ControlKey key) {
  if (key > ControlKey::PageDown) throw Error("key", "is not a ControlKey");
  return static_cast<std::size_t>(key);
}

/// Sets whether a thruster or an emitter is enabled, and returns whether that changed it.
template <class IdType>
bool set_enabled(World& world, IdType id, bool enabled) {
  if (!world.contains(id)) return false;
  auto def = world.get(id);
  if (def.enabled == enabled) return false;
  def.enabled = enabled;
  world.set(id, def);
  return true;
}

/// Enables the thrusters or emitters that the active controls name, and gives the others in `own` their own setting
/// back. One that stays enabled is left alone, because enabling an emitter again would repeat its burst.
template <class IdType>
bool enable_targets(World& world, const std::vector<const ControlDef*>& active, IdType ControlDef::*target,
                    std::map<IdType, bool>& own) {
  std::set<IdType> wanted;
  for (const ControlDef* control : active) {
    if (world.contains(control->*target)) wanted.insert(control->*target);
  }
  bool changed = false;
  for (const auto& [id, enabled] : own) {
    if (!wanted.contains(id)) changed |= set_enabled(world, id, enabled);
  }
  std::erase_if(own, [&](const auto& entry) { return !wanted.contains(entry.first); });
  for (const IdType id : wanted) {
    if (own.contains(id)) continue;
    own[id] = world.get(id).enabled;
    changed |= set_enabled(world, id, true);
  }
  return changed;
}

/// Two keys give a diagonal, which is no faster than either.
void walk_characters(World& world, const std::vector<const ControlDef*>& active) {
  struct Wish {
    glm::vec3 sum{0};  // m/s
    float speed = 0;   // m/s
    bool jump = false;
  };
  std::map<BodyId, Wish> wishes;
  for (const ControlDef* control : active) {
    if (!world.contains(control->character) || !world.get_shared(control->character).character.enabled) continue;
    Wish& wish = wishes[control->character];
    wish = {wish.sum + control->walk, std::max(wish.speed, glm::length(control->walk)), wish.jump || control->jump};
  }
  for (const auto& [id, wish] : wishes) {
    const float length = glm::length(wish.sum);
    world.walk(id, length > wish.speed ? wish.sum * (wish.speed / length) : wish.sum, wish.jump);
  }
}

}  // namespace

ControlKey control_key_named(std::string_view word) {
  ControlDef control;
  const std::span<const std::string_view> words = std::get<Choice>(fields(control).front().value).words;
  const auto found = std::ranges::find(words, word);
  if (found == words.end()) throw Error("there is no key " + scene::quote(word) + scene::suggest(word, words));
  return static_cast<ControlKey>(found - words.begin());
}

void Runtime::press(ControlKey key) { set_keys(KeySet(held_).set(index_of(key))); }

void Runtime::release(ControlKey key) { set_keys(KeySet(held_).reset(index_of(key))); }

void Runtime::set_keys(KeySet keys) {
  toggled_ ^= keys & ~held_;
  held_ = keys;
}

bool Runtime::is_active(const ControlDef& control) const {
  return (control.toggle ? toggled_ : held_)[index_of(control.key)];
}

void Runtime::step(Scene& scene) {
  run_rules(scene);
  rules_have_run_ = false;
  const Controls active = active_controls(scene);
  override_with(scene.world, active);
  walk_characters(scene.world, active);
  scene.world.step();
}

bool Runtime::apply(Scene& scene) { return override_with(scene.world, active_controls(scene)); }

Runtime::Controls Runtime::active_controls(const Scene& scene) const {
  Controls active;
  for (const ControlDef& control : scene.info.controls) {
    if (is_active(control)) active.push_back(&control);
  }
  return active;
}

void Runtime::suspend(Scene& scene) {
  override_with(scene.world, {});
  if (runner_) own_runner(scene).store(scene);
}

// Only values that differ are written, in the order of their handles. The result therefore depends on which keys are
// held, and not on the order in which they were pressed or on how often this is called.
bool Runtime::override_with(World& world, const Controls& active) {
  bool changed = drive_joints(world, active);
  changed |= enable_targets(world, active, &ControlDef::thruster, own_thrusters_);
  changed |= enable_targets(world, active, &ControlDef::emitter, own_emitters_);
  changed |= run_winches(world, active);
  changed |= tilt_gravity(world, active);
  return changed;
}

bool Runtime::drive_joints(World& world, const Controls& active) {
  std::map<JointId, JointDrive> wanted = own_drives_;
  std::set<JointId> driven;
  for (const ControlDef* control : active) {
    if (!world.contains(control->joint)) continue;
    const JointDef joint = world.get(control->joint);
    if (!internal::can_be_driven(joint.type)) continue;
    const JointDrive own{joint.motor_speed, joint.motor_force, joint.rest, joint.target, joint.steer, joint.brake};
    own_drives_.try_emplace(control->joint, own);
    JointDrive& drive = wanted.try_emplace(control->joint, own).first->second;
    drive = {control->motor_speed.value_or(drive.motor_speed),
             control->motor_force.value_or(drive.motor_force),
             control->rest.value_or(drive.rest),
             control->target ? control->target : drive.target,
             control->steer.value_or(drive.steer),
             control->brake.value_or(drive.brake)};
    driven.insert(control->joint);
  }
  bool changed = false;
  for (const auto& [id, drive] : wanted) {
    if (!world.contains(id)) continue;
    JointDef joint = world.get(id);
    if (std::tie(joint.target, joint.steer, joint.brake) != std::tie(drive.target, drive.steer, drive.brake)) {
      std::tie(joint.target, joint.steer, joint.brake) = std::tie(drive.target, drive.steer, drive.brake);
      world.set(id, joint);
      changed = true;
    }
    if (joint.motor_speed == drive.motor_speed && joint.motor_force == drive.motor_force && joint.rest == drive.rest)
      continue;
    world.set_motor(id, drive.motor_speed, drive.motor_force);
    world.set_spring_rest(id, drive.rest);
    changed = true;
  }
  std::erase_if(own_drives_, [&](const auto& entry) { return !driven.contains(entry.first); });
  return changed;
}

bool Runtime::run_winches(World& world, const Controls& active) {
  std::map<LinkId, float> wanted = own_winch_speeds_;
  std::set<LinkId> driven;
  for (const ControlDef* control : active) {
    if (!world.contains(control->link) || !internal::can_be_driven(world.get(control->link))) continue;
    own_winch_speeds_.try_emplace(control->link, world.get(control->link).winch_speed);
    wanted[control->link] = control->winch_speed;
    driven.insert(control->link);
  }
  bool changed = false;
  for (const auto& [id, speed] : wanted) {
    if (!world.contains(id) || world.get(id).winch_speed == speed) continue;
    LinkDef cable = world.get(id);
    cable.winch_speed = speed;
    world.set(id, cable);
    changed = true;
  }
  std::erase_if(own_winch_speeds_, [&](const auto& entry) { return !driven.contains(entry.first); });
  return changed;
}

bool Runtime::tilt_gravity(World& world, const Controls& active) {
  glm::vec3 tilt(0);
  for (const ControlDef* control : active) tilt += control->tilt;
  WorldDef settings = world.settings();
  const glm::vec3 own = own_gravity_.value_or(settings.gravity);
  settings.gravity = tilt != glm::vec3(0) ? rotation_by(tilt) * own : own;
  const bool changed = settings.gravity != world.settings().gravity;
  if (changed) world.set(settings);
  own_gravity_ = tilt != glm::vec3(0) ? std::optional(own) : std::nullopt;
  return changed;
}

}  // namespace mulli
