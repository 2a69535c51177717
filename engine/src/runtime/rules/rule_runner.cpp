#include <mulli/internal/rule_runner.hpp>

#include "core/prefetch.hpp"
#include "runtime/rules/compiled_rule.hpp"
#include "runtime/sensors.hpp"
#include "scene/io/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace mulli::internal {
namespace {

/// Each formula of each rule draws its own random numbers, so that one rule's draws do not depend on another's.
std::uint64_t stream_of(std::uint32_t seed, std::size_t rule, const RuleFormula& formula) {
  return (std::uint64_t{seed} << 32U) + ((rule + 1) << 16U) + formula.memory;
}

/// A step leaves little of the rules in the cache, and an action's operations are three pointers away from its rule. So
/// each link of that chain is fetched a few rules before the next.
void prefetch_ahead(const World& world, const std::vector<CompiledRule>& rules, std::size_t index) {
  constexpr std::size_t kStage = 3;
  if (index + 4 * kStage >= rules.size()) return;
  const auto fetch_program = [](const RuleFormula& each) { prefetch<4 * kCacheLine>(each.formula.program().data()); };
  prefetch<sizeof(CompiledRule)>(&rules[index + 4 * kStage]);
  const CompiledRule& far = rules[index + 3 * kStage];
  if (far.condition) fetch_program(*far.condition);
  prefetch<4 * kCacheLine>(far.actions.data());
  const std::vector<CompiledAction>& middle = rules[index + 2 * kStage].actions;
  if (!middle.empty()) prefetch<sizeof(RuleFormula)>(middle.front().formulas.data());
  if (!middle.empty() && middle.front().setter) middle.front().setter->prefetch_joint(world);
  const std::vector<CompiledAction>& near = rules[index + kStage].actions;
  if (!near.empty() && !near.front().formulas.empty()) fetch_program(near.front().formulas.front());
}

std::string number_in_text(double value) {
  if (!std::isfinite(value)) return "–";
  return std::abs(value) >= 1000 && std::abs(value) < 1e15 ? fmt::format("{:.0f}", value)
                                                           : fmt::format("{:.4g}", value == 0 ? 0 : value);
}

std::string rule_label(std::size_t index, const RuleDef& rule) {
  return fmt::format("rules[{}] ({} {})", index, kTriggerWords.at(rule.trigger == RuleTrigger::When ? 0 : 1),
                     scene::excerpt(rule.condition));
}

/// An aggregate's particles share the impulse by their masses, so that it starts to move as a whole.
void push(World& world, const Thing& thing, const glm::vec3& impulse) {
  if (const auto* body = std::get_if<BodyId>(&thing)) return world.apply_impulse(*body, impulse, world.position(*body));
  if (const auto* particle = std::get_if<ParticleId>(&thing)) return world.apply_impulse(*particle, impulse);
  const std::vector<ParticleId> particles = world.get(std::get<AggregateId>(thing)).particles;
  float mass = 0;
  for (const ParticleId particle : particles) mass += world.mass(particle);
  for (const ParticleId particle : particles) world.apply_impulse(particle, impulse * (world.mass(particle) / mass));
}

}  // namespace

/// One run through the rules, before one step.
class RuleRunner::Pass {
 public:
  Pass(RuleRunner& runner, Scene& scene, KeySet keys, std::vector<RuleWrite>* writes)
      : runner_(runner),
        state_(runner.state_),
        world_(scene.world),
        now_(runner.context(scene, keys)),
        time_(runner.time(scene.world)),
        writes_(writes) {
    now_.time_offset = runner.time_offset_;
    now_.resumed = runner.resumed_;
  }

  void run_rule(std::size_t index, const CompiledRule& rule) {
    status_ = &state_.statuses[index];
    if (!rule.condition || !status_->fault.empty()) return;
    index_ = index;
    const CompiledAction* acting = nullptr;
    try {
      const bool held = std::exchange(status_->held, value_of(*rule.condition).value_or(0) > 0);
      if (!status_->held || (held && rule.trigger == RuleTrigger::When)) return;
      status_->acted_at = time_;
      for (const CompiledAction& action : rule.actions) act(*(acting = &action));
      if (!said_.empty()) report_messages(!held);
    } catch (const Error& error) {
      switch_off(acting != nullptr ? std::optional(acting - rule.actions.data()) : std::nullopt, error.what());
    }
  }

  RuleEvents events;

 private:
  void switch_off(std::optional<std::size_t> action, const std::string& cause) {
    const RuleDef& rule = (*state_.rules)[index_];
    std::string where = "its condition";
    if (action) {
      const ActionDef& def = rule.actions[*action];
      where = fmt::format("{} {}", kActionWords.at(static_cast<std::size_t>(def.type)), scene::excerpt(def.target));
    }
    status_->fault = where + ": " + cause;
    status_->held = false;
    status_->acted_at = kNever;
    report_messages(true);
    events.warnings.push_back(rule_label(index_, rule) + " is switched off: " + status_->fault);
  }

  [[nodiscard]] Evaluation evaluate(const RuleFormula& formula) const {
    return formula.formula.evaluate(now_, status_->memory.data() + formula.memory,
                                    stream_of(now_.seed, index_, formula));
  }

  /// Returns nothing while the formula waits for an input, and throws Error for any other value that is not finite.
  [[nodiscard]] std::optional<double> value_of(const RuleFormula& formula) const {
    const auto [value, lacks_input] = evaluate(formula);
    if (std::isfinite(value)) return value;
    if (lacks_input && std::isnan(value)) return std::nullopt;
    throw Error(std::isnan(value) ? "the value is not a number" : "the value is infinite");
  }

  [[nodiscard]] std::optional<glm::dvec3> vector_of(const CompiledAction& action, std::size_t first) const {
    glm::dvec3 vector(0);
    for (int i = 0; i < 3; ++i) vector[i] = value_of(action.formulas[first + i]).value_or(kUnknown);
    if (std::isnan(vector.x + vector.y + vector.z)) return std::nullopt;
    if (glm::any(glm::greaterThan(glm::abs(vector), glm::dvec3(FLT_MAX)))) throw Error("the value is too large");
    return vector;
  }

  void act(const CompiledAction& action) {
    switch (action.type) {
      case ActionType::Set: return set(action);
      case ActionType::Spawn: return spawn(action);
      case ActionType::Remove:
      case ActionType::Break: return remove(action.thing);
      case ActionType::Clear: return clear(action.thing);
      case ActionType::Push: return give_impulse(action);
      case ActionType::Pause: events.pause = true; return;
      case ActionType::Message: return say(action);
      case ActionType::Win:
      case ActionType::Lose: return settle(action);
    }
  }

  void set(const CompiledAction& action) {
    const std::optional<double> value = value_of(action.formulas.front());
    if (value && action.variable) state_.values[*action.variable] = *value;
    if (!value || !action.setter) return;
    const NumberField& field = action.setter->field();
    if (field.thing() && !contains(world_, *field.thing())) return;
    try {
      const FieldSetter::Result result = action.setter->set(world_, *value, room());
      state_.growth += result.growth;
      events.moved = events.moved || result.changed;
      events.redefined = events.redefined || result.redefined;
    } catch (const Error& error) {
      throw Error(fmt::format("{:g} is out of range: {}", *value, error.what()));
    }
    if (writes_ != nullptr) writes_->push_back({field.thing(), field.key()});
  }

  [[nodiscard]] double room() const { return kSpawnCap - runner_.spawned_total_ - std::max(state_.growth, 0.0); }

  void spawn(const CompiledAction& action) {
    const std::optional<glm::dvec3> position = vector_of(action, 0);
    const std::optional<glm::dvec3> velocity = action.formulas.size() > 3 ? vector_of(action, 3) : std::nullopt;
    if (!position || (action.formulas.size() > 3 && !velocity) || (!action.part && !contains(world_, action.thing)))
      return;
    // Only the first spawn of a step gets back the room of what is gone, which bounds the work of one step.
    if (!std::exchange(pruned_, true)) runner_.forget_removed_copies(world_);
    std::optional<Prototype> copy;
    const Prototype& prototype = action.part ? *action.part : copy.emplace(world_, action.thing);
    if (prototype.size() > room()) {
      if (std::exchange(runner_.cap_reported_, true)) return;
      return events.warnings.push_back(
          fmt::format("{} spawns nothing while the cap of {} spawned things leaves no room",
                      rule_label(index_, (*state_.rules)[index_]), kSpawnCap));
    }
    const std::optional<glm::vec3> launched = velocity ? std::optional(glm::vec3(*velocity)) : std::nullopt;
    for (const Thing& thing : prototype.spawn(world_, *position, launched)) {
      runner_.count_copy(world_, thing);
      events.spawned.push_back(thing);
    }
    events.moved = events.redefined = true;
  }

  void remove(const Thing& thing) {
    if (remove_if_present(world_, thing)) events.moved = events.redefined = true;
  }

  void clear(const Thing& zone) {
    if (!contains(world_, zone)) return;
    for (const Thing& thing : things_inside(world_, std::get<BodyId>(zone))) remove(thing);
  }

  void give_impulse(const CompiledAction& action) {
    const std::optional<glm::dvec3> impulse = vector_of(action, 0);
    if (!impulse || *impulse == glm::dvec3(0) || !contains(world_, action.thing)) return;
    push(world_, action.thing, *impulse);
    events.moved = true;
  }

  /// The text that came with the outcome stays as the scene's message.
  void say(const CompiledAction& action) {
    std::string text = action.literals.front();
    for (std::size_t i = 0; i < action.formulas.size(); ++i)
      text += number_in_text(evaluate(action.formulas[i]).value) + action.literals[i + 1];
    if (state_.outcome == Outcome::None) std::tie(state_.message, state_.message_at) = std::pair(text, time_);
    if (!text.empty()) said_.push_back(std::move(text));
  }

  void settle(const CompiledAction& action) {
    if (state_.outcome != Outcome::None) return;
    say(action);
    now_.outcome = state_.outcome = action.type == ActionType::Win ? Outcome::Won : Outcome::Lost;
  }

  void report_messages(bool afresh) {
    if (afresh || status_->said != said_) events.messages.insert(events.messages.end(), said_.begin(), said_.end());
    status_->said = std::exchange(said_, {});
  }

  RuleRunner& runner_;
  RuleState& state_;
  World& world_;
  FormulaContext now_;
  double time_;  ///< s
  std::vector<RuleWrite>* writes_;
  std::size_t index_ = 0;          ///< of the rule that is running
  RuleStatus* status_ = nullptr;   ///< of that rule
  std::vector<std::string> said_;  ///< by that rule
  bool pruned_ = false;
};

RuleRunner::RuleRunner(const Scene& scene) {
  resumed_ = scene.info.rule_state && scene.info.rule_state->step == scene.world.step_count();
  if (resumed_) {
    state_ = *scene.info.rule_state;
    time_offset_ = state_.time - scene.world.time();
    for (const Thing& thing : std::exchange(state_.spawned, {})) {
      if (contains(scene.world, thing)) count_copy(scene.world, thing);
    }
  }
  state_.conform_to(scene.info);
}

void RuleRunner::count_copy(const World& world, const Thing& thing) {
  state_.spawned.push_back(thing);
  spawned_total_ += spawned_sizes_.emplace_back(spawned_size(world, thing));
}

void RuleRunner::forget_removed_copies(const World& world) {
  std::size_t kept = 0;
  spawned_total_ = 0;
  for (std::size_t i = 0; i < state_.spawned.size(); ++i) {
    if (!contains(world, state_.spawned[i])) continue;
    state_.spawned[kept] = state_.spawned[i];
    spawned_total_ += spawned_sizes_[kept++] = spawned_sizes_[i];
  }
  state_.spawned.resize(kept);
  spawned_sizes_.resize(kept);
}

/// Once the names are stale an editor may have removed things too, and a rule that names one of those has a mistake.
void RuleRunner::note_removed(const World& world) {
  if (!is_current()) return;
  for (const auto& [name, thing] : compiled_->named) {
    if (!contains(world, thing)) state_.removed.insert(name);
  }
}

void RuleRunner::update(const Scene& scene) {
  const bool edited = state_.conform_to(scene.info);
  if (is_current() && !edited && compiled_->parts == scene.info.parts) return;
  note_removed(scene.world);
  const ThingIndex things(scene.world, scene.info, state_.removed);
  std::erase_if(state_.removed, [&](const std::string& name) { return things.named(name).has_value(); });
  compiled_ = std::make_shared<CompiledRules>(*state_.rules, things);
  names_stale_ = false;
  problems_new_ = true;
  for (std::size_t i = 0; i < state_.statuses.size(); ++i) {
    const CompiledRule& rule = compiled_->rules[i];
    RuleStatus& status = state_.statuses[i];
    if (status.memory.size() != rule.memory_size) status.memory.assign(rule.memory_size, kUnknown);
    status.held = status.held && rule.condition;
  }
}

RuleEvents RuleRunner::run(Scene& scene, KeySet keys, std::vector<RuleWrite>* writes) {
  // Comparing every definition before every step would take as long as running the rules does.
  const bool resized =
      scene.info.rules.size() != state_.statuses.size() || scene.info.variables.size() != state_.values.size();
  if (resized || !is_current()) update(scene);
  Pass pass(*this, scene, keys, writes);
  const std::vector<CompiledRule>& rules = compiled_->rules;
  for (std::size_t i = 0; problems_new_ && i < rules.size(); ++i) {
    const RuleDef& def = (*state_.rules)[i];
    const bool is_news = std::exchange(state_.statuses[i].reported, rules[i].problem) != rules[i].problem;
    if (is_news && def.enabled && !rules[i].problem.empty())
      pass.events.warnings.push_back(rule_label(i, def) + " cannot run: " + rules[i].problem);
  }
  for (std::size_t i = 0; i < rules.size(); ++i) {
    prefetch_ahead(scene.world, rules, i);
    pass.run_rule(i, rules[i]);
  }
  problems_new_ = resumed_ = false;
  return std::move(pass.events);
}

void RuleRunner::store(Scene& scene) {
  note_removed(scene.world);
  const FormulaContext now = context(scene, {});
  for (std::size_t i = 0; is_current() && !resumed_ && i < compiled_->rules.size(); ++i) {
    compiled_->rules[i].each_formula([&](const RuleFormula& each) {
      each.formula.remember_touches(now, state_.statuses[i].memory.data() + each.memory);
    });
  }
  names_stale_ = true;
  state_.step = scene.world.step_count();
  state_.time = time(scene.world);
  scene.info.rule_state = std::make_shared<RuleState>(state_);
}

void RuleRunner::set_variable(const Scene& scene, std::size_t index, double value) {
  if (state_.variables != scene.info.variables) update(scene);
  state_.values[index] = value;
}

const std::string& RuleRunner::problem(std::size_t rule) const { return compiled_->rules.at(rule).problem; }

KeySet RuleRunner::keys_used() const { return compiled_->keys; }

FormulaContext RuleRunner::context(const Scene& scene, KeySet keys) const {
  return {.world = scene.world,
          .variables = state_.values,
          .keys = keys,
          .outcome = state_.outcome,
          .seed = scene.info.seed};
}

std::vector<SensorRay> RuleRunner::rays(const Scene& scene, KeySet keys) const {
  std::vector<SensorRay> cast;
  FormulaContext now = context(scene, keys);
  now.time_offset = time_offset_;
  now.rays = &cast;
  for (std::size_t i = 0; i < compiled_->rules.size(); ++i) {
    compiled_->rules[i].each_formula([&](const RuleFormula& each) {
      if (!each.formula.casts_rays() || !state_.statuses[i].fault.empty()) return;
      std::vector<double> memory = state_.statuses[i].memory;
      std::ignore = each.formula.evaluate(now, memory.data() + each.memory, stream_of(now.seed, i, each));
    });
  }
  return cast;
}

}  // namespace mulli::internal
