#include "scene/rules/rule_reader.hpp"

#include "scene/io/text.hpp"
#include "scene/names.hpp"

#include <mulli/internal/rule_runner.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace mulli::scene {
namespace {

using internal::kActionWords;
using internal::RulePlace;
using Kind = Json::Kind;

const std::vector<Json>& members_of(const ValueReader& reader, const Json& object) {
  reader.expect(object, Kind::Object, "an object in { }");
  return object.items;
}

template <class T>
T read_as(const ValueReader& reader, const Json& value) {
  T out{};
  reader.read_field(value, {.value = &out});
  return out;
}

/// A number or a switch may stand for a formula.
std::string read_formula(const ValueReader& reader, const Json& value) {
  if (value.kind == Kind::Number || value.kind == Kind::Boolean) return fmt::format("{}", value.number);
  reader.expect(value, Kind::Text, R"(a formula such as "ball.y + 1")");
  return value.text;
}

std::vector<std::string> read_formulas(const ValueReader& reader, const Json& value) {
  if (reader.list(value).size() != 3) reader.fail(value, "expected three formulas, for x, y and z");
  std::vector<std::string> components(3);
  for (std::size_t i = 0; i < 3; ++i) components[i] = read_formula(reader, value.items[i]);
  return components;
}

/// Reads one rule, and remembers where each of its actions is written.
class RuleEntry {
 public:
  RuleEntry(const ValueReader& reader, const Json& entry) : reader_(reader), entry_(entry) {
    constexpr std::array<std::string_view, 4> kOthers{"when", "while", "set", "do"};
    reader.read_object(entry, {{.key = "enabled", .value = &def.enabled}}, kOthers);
    if ((entry.find("when") == nullptr) == (entry.find("while") == nullptr))
      reader.fail(entry, R"(a rule has either "when" or "while")");
    def.trigger = entry.find("when") != nullptr ? RuleTrigger::When : RuleTrigger::While;
    def.condition = read_formula(reader, value_at({}));
    if (const Json* set = entry.find("set")) read_settings(*set);
    if (const Json* actions = entry.find("do")) {
      for (const Json& action : reader.list(*actions)) read_action(action);
    }
  }

  [[nodiscard]] const Json& value_at(const RulePlace& place) const {
    using enum RulePlace::Slot;
    if (place.slot == Condition) return *entry_.find(def.trigger == RuleTrigger::When ? "when" : "while");
    const Json& action = *sources_[place.action];
    const ActionType type = def.actions[place.action].type;
    if (type == ActionType::Set) return action;
    if (place.slot != Vector && place.slot != Velocity)
      return *action.find(kActionWords.at(static_cast<std::size_t>(type)));
    return action.find(place.slot == Vector ? internal::vector_key(type) : "velocity")->items[place.component];
  }

  RuleDef def;

 private:
  void read_settings(const Json& set) {
    for (const Json& member : members_of(reader_, set)) {
      def.actions.push_back({.target = member.key, .formula = read_formula(reader_, member)});
      sources_.push_back(&member);
    }
  }

  void read_action(const Json& entry) {
    const auto is_given = [&](std::string_view word) { return entry.find(word) != nullptr; };
    const auto* word = std::ranges::find_if(kActionWords, is_given);
    if (members_of(reader_, entry).empty()) reader_.fail(entry, R"(expected an action such as {"remove": "ball"})");
    if (word == kActionWords.end())
      reader_.fail(entry.items[0], "unknown action" + suggest(entry.items[0].key, kActionWords));
    if (std::any_of(word + 1, kActionWords.end(), is_given)) reader_.fail(entry, "give each action its own { }");
    ActionDef action{.type = static_cast<ActionType>(word - kActionWords.begin())};
    const std::string_view vector = internal::vector_key(action.type);
    const std::array<std::string_view, 3> keys{*word, vector, "velocity"};
    reader_.read_object(entry, {},
                        std::span(keys).first(action.type == ActionType::Spawn ? 3
                                              : vector.empty()                 ? 1
                                                                               : 2));
    const Json& value = *entry.find(*word);
    if (action.type == ActionType::Set) return read_settings(value);
    const bool bare = value.kind == Kind::Boolean && value.number != 0 && action.type > ActionType::Message;
    if (action.type == ActionType::Pause && !bare) reader_.fail(value, "expected true");
    if (!bare) (internal::has_text(action.type) ? action.text : action.target) = read_as<std::string>(reader_, value);
    if (!vector.empty() && !is_given(vector)) reader_.fail(entry, quote(vector) + " is missing");
    if (!vector.empty()) action.vector = read_formulas(reader_, *entry.find(vector));
    if (const Json* velocity = entry.find("velocity")) action.velocity = read_formulas(reader_, *velocity);
    def.actions.push_back(std::move(action));
    sources_.push_back(&entry);
  }

  const ValueReader& reader_;
  const Json& entry_;
  std::vector<const Json*> sources_;
};

std::vector<VariableDef> read_variables(const ValueReader& reader, const Json& object) {
  std::vector<VariableDef> variables;
  for (const Json& member : members_of(reader, object)) {
    VariableDef& variable = variables.emplace_back();
    variable.name = member.key;
    if (member.kind == Kind::Object) {
      reader.read_object(member, internal::variable_fields(variable));
    } else {
      variable.value = member.kind == Kind::Boolean ? member.number : read_as<double>(reader, member);
    }
    reader.with_location(member, [&] { internal::check_variable(variable); });
  }
  reader.with_location(object, [&] { internal::check_variables(variables); });
  return variables;
}

/// A part is read as a scene of its own, and kept as the text that saving that scene gives, which names no file.
PartDef read_part(const ValueReader& reader, const Json& entry) {
  Json scene{.kind = Kind::Object, .items = members_of(reader, entry)};
  if (entry.find("name") == nullptr) reader.fail(entry, R"("name" is missing)");
  if (entry.find("mulli") == nullptr) scene.add("mulli", {.kind = Kind::Number, .number = kFormatVersion});
  const auto name = read_as<std::string>(reader, *entry.find("name"));
  try {
    const SceneSource source{"", print_json(scene), reader.source().read_file};
    return {name, write_scene(internal::load_part(source))};
  } catch (const Error& error) {
    const std::string message = error.what();  // as ":LINE: PATH: cause"
    const std::string rest = message.substr(message.find(' ') + 1);
    const std::size_t colon = rest.find(": ");
    if (colon == std::string::npos || rest.find(' ') < colon) reader.fail(entry, rest);
    reader.fail(entry, Error(rest.substr(0, colon), rest.substr(colon + 2)));
  }
}

ChallengeDef read_challenge(const ValueReader& reader, const Json& entry, const std::vector<PartDef>& parts) {
  constexpr std::array<std::string_view, 2> kOthers{"box", "placed"};
  ChallengeDef challenge;
  reader.read_object(entry, {{.key = "goal", .value = &challenge.goal}, {.key = "locked", .value = &challenge.locked}},
                     kOthers);
  if (const Json* box = entry.find("box")) {
    for (const Json& member : members_of(reader, *box))
      challenge.box.push_back({member.key, read_as<int>(reader, member)});
  }
  reader.with_location(entry, [&] { internal::check_challenge(challenge, parts); });
  return challenge;
}

/// The state of a rule that the file no longer has is passed over, so that one can be deleted by hand.
void read_status(const ValueReader& reader, const Json& entry, std::vector<internal::RuleStatus>& statuses) {
  constexpr std::array<std::string_view, 1> kOthers{"memory"};
  std::uint32_t index = 0;
  internal::RuleStatus status;
  reader.read_object(entry,
                     {{.key = "rule", .value = &index, .flags = Field::kRequired},
                      {.key = "held", .value = &status.held},
                      {.key = "fault", .value = &status.fault}},
                     kOthers);
  if (const Json* memory = entry.find("memory")) {
    for (const Json& item : reader.list(*memory))
      status.memory.push_back(item.kind == Kind::Null ? internal::kUnknown : read_as<double>(reader, item));
  }
  if (index < statuses.size()) statuses[index] = std::move(status);
}

std::shared_ptr<RuleState> read_state(const ValueReader& reader, const Json& entry, const Scene& scene) {
  constexpr std::array<std::string_view, 2> kOthers{"variables", "rules"};
  auto state = std::make_shared<RuleState>();
  state->conform_to(scene.info);
  std::vector<std::string> removed;
  const Choice outcome{reinterpret_cast<std::uint8_t*>(&state->outcome), internal::kOutcomeWords};
  reader.read_object(entry,
                     {{.key = "time", .value = &state->time},
                      {.key = "spawned", .value = &state->spawned},
                      {.key = "growth", .value = &state->growth},
                      {.key = "removed", .value = &removed},
                      {.key = "outcome", .value = outcome},
                      {.key = "message", .value = &state->message}},
                     kOthers);
  state->removed.insert(removed.begin(), removed.end());
  state->growth = std::max(state->growth, 0.0);
  const internal::ThingIndex known(scene);
  if (const Json* values = entry.find("variables")) {
    for (const Json& member : members_of(reader, *values)) {
      if (const std::optional<std::size_t> index = known.variable(member.key))
        state->values[*index] = read_as<double>(reader, member);
    }
  }
  if (const Json* statuses = entry.find("rules")) {
    for (const Json& status : reader.list(*statuses)) read_status(reader, status, state->statuses);
  }
  return state;
}

/// `rules` are those of the file, in its order.
void check_rules(const ValueReader& reader, std::span<const RuleDef> rules, const internal::ThingIndex& things) {
  for (std::size_t i = 0; i < rules.size(); ++i) {
    if (!rules[i].enabled) continue;
    if (const std::optional<internal::RuleProblem> problem = internal::check_rule(rules[i], things))
      reader.fail(RuleEntry(reader, reader.entries("rules")[i]).value_at(problem->place), problem->message);
  }
}

std::string free_name(const std::string& name, const std::function<bool(const std::string&)>& is_taken) {
  std::string numbered = name;
  for (int number = 2; is_taken(numbered); ++number) numbered = fmt::format("{}_{}", name, number);
  return numbered;
}

/// Adds the parts that the scene lacks, and makes the rules spawn them by the names that they get.
void append_parts(const std::vector<PartDef>& added, std::vector<PartDef>& parts, std::vector<RuleDef>& rules) {
  std::map<std::string, std::string> names;
  for (const PartDef& part : added) {
    if (std::ranges::count(parts, part) > 0) continue;
    names[part.name] = free_name(
        part.name, [&](const std::string& name) { return std::ranges::count(parts, name, &PartDef::name) > 0; });
    parts.push_back({names[part.name], part.text});
  }
  for (RuleDef& rule : rules) {
    for (ActionDef& action : rule.actions) {
      if (action.type == ActionType::Spawn && names.contains(action.target)) action.target = names[action.target];
    }
  }
}

}  // namespace

void read_rules(const ValueReader& reader, SceneInfo& info) {
  const Json& root = reader.root();
  if (const Json* seed = root.find("seed")) info.seed = read_as<std::uint32_t>(reader, *seed);
  if (const Json* variables = root.find("variables")) info.variables = read_variables(reader, *variables);
  if (reader.entries("rules").size() > internal::kMostRules)
    reader.fail(*root.find("rules"), past_limit(internal::kMostRules, "entries in this list"));
  for (const Json& entry : reader.entries("rules")) info.rules.push_back(RuleEntry(reader, entry).def);
  for (const Json& entry : reader.entries("parts")) {
    if (!reader.limits().may_have_parts) reader.fail(entry, "a part cannot have parts of its own");
    info.parts.push_back(read_part(reader, entry));
    reader.with_location(entry, [&] { internal::check_parts(info.parts); });
  }
  if (const Json* challenge = root.find("challenge")) info.challenge = read_challenge(reader, *challenge, info.parts);
}

void finish_rules(const ValueReader& reader, Scene& scene) {
  SceneInfo& info = scene.info;
  if (const Json* placed = info.challenge ? reader.root().find("challenge")->find("placed") : nullptr)
    reader.read_field(*placed, {.value = &info.challenge->placed});
  const Json* entry = reader.root().find("rule_state");
  const std::shared_ptr<RuleState> state =
      entry != nullptr ? read_state(reader, *entry, scene) : std::make_shared<RuleState>();
  if (entry != nullptr && !reader.marks().absent.contains(entry)) info.rule_state = state;
  check_rules(reader, info.rules, {scene.world, info, state->removed});
}

void append_rules(const ValueReader& reader, const SceneInfo& added, Scene& scene) {
  if (added.rules.empty() && added.variables.empty()) return;
  SceneInfo merged{.variables = scene.info.variables, .parts = scene.info.parts};
  std::set<std::string> taken;
  for (const VariableDef& variable : merged.variables) taken.insert(variable.name);
  std::map<std::string, std::string> variable_names;
  for (const VariableDef& variable : added.variables) {
    const std::string name = free_name(variable.name, [&](const std::string& other) { return taken.contains(other); });
    taken.insert(merged.variables.emplace_back(variable).name = variable_names[variable.name] = name);
  }
  const auto rename = [&](internal::Scope scope, const std::string& name) {
    if (scope == internal::Scope::Variable) return variable_names.contains(name) ? variable_names[name] : name;
    const std::optional<Thing> thing = reader.thing_named(name);
    return thing ? internal::name_of(scene.world, *thing) : name;
  };
  for (const RuleDef& rule : added.rules) merged.rules.push_back(internal::renamed(rule, rename, added.parts));
  append_parts(added.parts, merged.parts, merged.rules);
  const Json* entry = reader.root().find("rule_state");
  const Json* gone = entry != nullptr ? entry->find("removed") : nullptr;
  const auto names = gone != nullptr ? read_as<std::vector<std::string>>(reader, *gone) : std::vector<std::string>();
  const std::set<std::string> removed(names.begin(), names.end());
  check_rules(reader, merged.rules, {scene.world, merged, removed});
  reader.with_location(reader.root(), [&] {
    internal::check_variables(merged.variables);
    internal::check_parts(merged.parts);
    if (scene.info.rules.size() + merged.rules.size() > internal::kMostRules)
      throw Error(past_limit(internal::kMostRules, "rules"));
  });
  scene.info.variables = std::move(merged.variables);
  scene.info.parts = std::move(merged.parts);
  scene.info.rules.insert(scene.info.rules.end(), merged.rules.begin(), merged.rules.end());
}

}  // namespace mulli::scene
