// The methods of Runtime that run rules and hold variables.
#include <mulli/internal/rule_runner.hpp>

#include <cmath>

namespace mulli {

using internal::RuleRunner;

const RuleRunner* internal::runner_of(const Runtime& runtime) { return runtime.runner_.get(); }

RuleRunner internal::updated_runner(const Runtime& runtime, const Scene& scene) {
  RuleRunner runner = runner_of(runtime) != nullptr ? *runner_of(runtime) : RuleRunner(scene);
  runner.update(scene);
  return runner;
}

RuleRunner& Runtime::own_runner(const Scene& scene) {
  if (!runner_) runner_ = std::make_shared<RuleRunner>(scene);
  if (runner_.use_count() > 1) runner_ = std::make_shared<RuleRunner>(*runner_);
  return *runner_;
}

const RuleEvents& Runtime::run_rules(Scene& scene) {
  if (std::exchange(rules_have_run_, true)) return rule_events_;
  if (!runner_ && scene.info.rules.empty() && scene.info.variables.empty()) return rule_events_;
  // A rule may read a field that a key overrides, and must see the same whether or not the caller has called apply().
  const bool driven = apply(scene);
  const bool overriding = !own_drives_.empty() || !own_winch_speeds_.empty() || !own_thrusters_.empty() ||
                          !own_emitters_.empty() || own_gravity_;
  std::vector<internal::RuleWrite> writes;
  rule_events_ = own_runner(scene).run(scene, held_, overriding ? &writes : nullptr);
  for (const auto& [thing, key] : writes) adopt_own_value(scene.world, thing, key);
  if (!writes.empty()) apply(scene);
  rule_events_.moved = rule_events_.moved || driven;
  return rule_events_;
}

/// A rule sets the scene's own value of a field. If a control is overriding that field, this takes the new value as the
/// one to put back.
void Runtime::adopt_own_value(const World& world, const std::optional<Thing>& thing, std::string_view key) {
  if (!thing) {
    const int axis = key.back() - 'x';
    if (own_gravity_ && key.starts_with("gravity.")) (*own_gravity_)[axis] = world.settings().gravity[axis];
    return;
  }
  const auto adopt_drive = [&](JointId id) {
    if (!own_drives_.contains(id) || !world.contains(id)) return;
    JointDrive& own = own_drives_[id];
    const JointDef joint = world.get(id);
    if (key == "motor_speed") own.motor_speed = joint.motor_speed;
    if (key == "motor_force") own.motor_force = joint.motor_force;
    if (key == "rest") own.rest = joint.rest;
    if (key == "target") own.target = joint.target;
    if (key == "steer") own.steer = joint.steer;
    if (key == "brake") own.brake = joint.brake;
  };
  // Without its entry, a field is read again and overridden again.
  std::visit(internal::Overloaded{adopt_drive,
                                  [&](LinkId id) {
                                    if (key == "winch_speed") own_winch_speeds_.erase(id);
                                  },
                                  [&](ThrusterId id) {
                                    if (key == "enabled") own_thrusters_.erase(id);
                                  },
                                  [&](EmitterId id) {
                                    if (key == "enabled") own_emitters_.erase(id);
                                  },
                                  [](auto) {}},
             *thing);
}

Outcome Runtime::outcome(const Scene& scene) const {
  return runner_ ? runner_->state().outcome : RuleRunner(scene).state().outcome;
}

double Runtime::variable(const Scene& scene, std::string_view name) const {
  const std::size_t index = internal::variable_index(scene.info, name);
  if (runner_ && runner_->state().variables == scene.info.variables) return runner_->state().values[index];
  RuleState state = (runner_ ? *runner_ : RuleRunner(scene)).state();
  state.conform_to(scene.info);
  return state.values[index];
}

void Runtime::set_variable(const Scene& scene, std::string_view name, double value) {
  const std::size_t index = internal::variable_index(scene.info, name);
  if (!std::isfinite(value)) throw Error("value", "must be finite");
  own_runner(scene).set_variable(scene, index, value);
}

}  // namespace mulli
