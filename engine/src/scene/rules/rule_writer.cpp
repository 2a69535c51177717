#include "scene/rules/rule_writer.hpp"

#include <mulli/internal/rule_runner.hpp>

#include <algorithm>
#include <cmath>

namespace mulli::scene {
namespace {

using Kind = Json::Kind;

Json json_text(std::string_view text) { return {.kind = Kind::Text, .text = valid_utf8(std::string(text))}; }
Json json_number(double number, bool single = false) {
  return {.kind = Kind::Number, .single = single, .number = number};
}
Json json_flag(bool flag) { return {.kind = Kind::Boolean, .number = flag ? 1.0 : 0.0}; }

template <class Items, class Write>
Json json_list(const Items& items, const Write& write) {
  Json list{.kind = Kind::List};
  for (const auto& item : items) list.items.push_back(write(item));
  return list;
}

void add_filled(Json& object, std::string_view key, Json value) {
  if (!value.items.empty() || !value.text.empty()) object.add(key, std::move(value));
}

const RuleState* present_state(const Scene& scene) {
  const RuleState* state = scene.info.rule_state.get();
  return state != nullptr && state->step == scene.world.step_count() ? state : nullptr;
}

/// A variable that has nothing but a value is written as that number.
Json write_variable(VariableDef variable) {
  if (variable == VariableDef{variable.name, variable.value}) return json_number(variable.value);
  Json out{.kind = Kind::Object};
  out.add("value", json_number(variable.value));
  const Choice show = std::get<Choice>(internal::find_field(internal::variable_fields(variable), "show")->value);
  if (variable.show != VariableWidget::None) out.add("show", json_text(show.words[*show.value]));
  if (variable.range != VariableDef{}.range) {
    out.add("range", json_list(std::array{variable.range.min, variable.range.max},
                               [](float end) { return json_number(end, true); }));
  }
  add_filled(out, "unit", json_text(variable.unit));
  return out;
}

/// A vector of the wrong length is a mistake, which the reader refuses even in a rule that is not enabled.
Json write_formulas(std::vector<std::string> components) {
  components.resize(3);
  return json_list(components, json_text);
}

Json write_action(const ActionDef& action) {
  Json out{.kind = Kind::Object};
  Json value = internal::names_thing(action.type) ? json_text(action.target) : json_text(action.text);
  if (action.type == ActionType::Pause || (action.type > ActionType::Pause && action.text.empty()))
    value = json_flag(true);
  if (action.type == ActionType::Set) {
    value = {.kind = Kind::Object};
    value.add(valid_utf8(action.target), json_text(action.formula));
  }
  out.add(internal::kActionWords.at(static_cast<std::size_t>(action.type)), std::move(value));
  if (const std::string_view key = internal::vector_key(action.type); !key.empty())
    out.add(key, write_formulas(action.vector));
  if (action.type == ActionType::Spawn && !action.velocity.empty())
    out.add("velocity", write_formulas(action.velocity));
  return out;
}

/// The settings that a rule begins with go under "set", up to one that repeats a target. The rest go under "do".
Json write_rule(const RuleDef& rule, bool runs) {
  Json out{.kind = Kind::Object};
  out.add(internal::kTriggerWords.at(static_cast<std::size_t>(rule.trigger)), json_text(rule.condition));
  Json set{.kind = Kind::Object};
  std::set<std::string> targets;
  auto action = rule.actions.begin();
  for (; action != rule.actions.end() && action->type == ActionType::Set && targets.insert(action->target).second;
       ++action)
    set.add(valid_utf8(action->target), json_text(action->formula));
  add_filled(out, "set", std::move(set));
  add_filled(out, "do", json_list(std::span(action, rule.actions.end()), write_action));
  if (!runs) out.add("enabled", json_flag(false));
  return out;
}

Json write_part(const PartDef& part) {
  Json scene = parse_json(write_scene(internal::load_part({part.name, part.text})), part.name);
  scene.items.front() = json_text(part.name);  // in place of the format's version
  scene.items.front().key = "name";
  return scene;
}

Json write_challenge(const ChallengeDef& challenge, const WriteThings& write_things) {
  Json out{.kind = Kind::Object};
  out.add("goal", json_text(challenge.goal));
  Json box{.kind = Kind::Object};
  for (const AllowanceDef& entry : challenge.box) box.add(valid_utf8(entry.part), json_number(entry.count));
  add_filled(out, "box", std::move(box));
  if (!challenge.locked) out.add("locked", json_flag(false));
  Json placed{.kind = Kind::List};
  for (const GroupDef& group : challenge.placed) {
    Json entry{.kind = Kind::Object};
    entry.add("name", json_text(group.name));
    entry.add("members", write_things(group.members));
    if (!entry.items.back().items.empty()) placed.items.push_back(std::move(entry));
  }
  add_filled(out, "placed", std::move(placed));
  return out;
}

Json write_statuses(const std::vector<internal::RuleStatus>& statuses) {
  Json list{.kind = Kind::List};
  for (std::size_t i = 0; i < statuses.size(); ++i) {
    Json out{.kind = Kind::Object};
    out.add("rule", json_number(static_cast<double>(i)));
    if (statuses[i].held) out.add("held", json_flag(true));
    add_filled(out, "memory",
               json_list(statuses[i].memory, [](double x) { return std::isfinite(x) ? json_number(x) : Json{}; }));
    add_filled(out, "fault", json_text(statuses[i].fault));
    if (out.items.size() > 1) list.items.push_back(std::move(out));
  }
  return list;
}

}  // namespace

// The file lists the things of both moments, so a rule opens if it is right at either.
void write_rules(Json& root, const Scene& scene, const Scene& moment, const WriteThings& write_things) {
  const SceneInfo& info = scene.info;
  if (info.seed != 0) root.add("seed", json_number(info.seed));
  Json variables{.kind = Kind::Object};
  for (const VariableDef& variable : moment.info.variables)
    variables.add(valid_utf8(variable.name), write_variable(variable));
  add_filled(root, "variables", std::move(variables));
  const std::set<std::string> none;
  const RuleState* state = present_state(scene);
  const internal::ThingIndex things(scene.world, moment.info, state != nullptr ? state->removed : none);
  const internal::ThingIndex later(moment);
  const auto write_checked = [&](const RuleDef& rule) {
    const bool right = !internal::check_rule(rule, things) || (&moment != &scene && !internal::check_rule(rule, later));
    return write_rule(rule, rule.enabled && right);
  };
  add_filled(root, "rules", json_list(moment.info.rules, write_checked));
  add_filled(root, "parts", json_list(moment.info.parts, write_part));
  if (info.challenge) root.add("challenge", write_challenge(*info.challenge, write_things));
}

Json write_rule_state(const Scene& scene, const WriteThings& write_things) {
  if (present_state(scene) == nullptr || (scene.info.rules.empty() && scene.info.variables.empty())) return {};
  RuleState state = *scene.info.rule_state;
  state.conform_to(scene.info);
  Json out{.kind = Kind::Object};
  out.add("time", json_number(state.time));
  Json values{.kind = Kind::Object};
  for (std::size_t i = 0; i < state.values.size(); ++i) {
    if (state.values[i] != state.variables[i].value)
      values.add(valid_utf8(state.variables[i].name), json_number(state.values[i]));
  }
  add_filled(out, "variables", std::move(values));
  add_filled(out, "rules", write_statuses(state.statuses));
  add_filled(out, "spawned", write_things(state.spawned));
  if (state.growth > 0) out.add("growth", json_number(state.growth));
  add_filled(out, "removed", json_list(state.removed, json_text));
  if (state.outcome == Outcome::None) return out;
  out.add("outcome", json_text(internal::kOutcomeWords.at(static_cast<std::size_t>(state.outcome))));
  add_filled(out, "message", json_text(state.message));
  return out;
}

}  // namespace mulli::scene
