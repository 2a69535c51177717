// Carrying the state of rules and variables across an edit of their definitions.
#include <mulli/internal/rule_runner.hpp>

#include <algorithm>
#include <unordered_map>

namespace mulli {
namespace {

using internal::RuleStatus;

RuleDef without_names(const RuleDef& rule) {
  return internal::renamed(rule, [](internal::Scope, const std::string&) { return std::string("x"); }, {});
}

/// A rule keeps its status if it is unchanged, wherever it now stands in the list. It also keeps it, but for a fault,
/// if it stands where it stood and only names have changed. So a `when` rule does not act again after a renaming.
std::vector<RuleStatus> carried_statuses(const std::vector<RuleDef>& old, const std::vector<RuleStatus>& statuses,
                                         const std::vector<RuleDef>& now) {
  const auto stays = [&](std::size_t i) { return i < old.size() && i < now.size() && old[i] == now[i]; };
  std::unordered_multimap<std::string_view, std::size_t> unmatched;
  for (std::size_t i = 0; i < old.size(); ++i) {
    if (!stays(i)) unmatched.emplace(old[i].condition, i);
  }
  std::vector<RuleStatus> carried(now.size());
  for (std::size_t i = 0; i < now.size(); ++i) {
    std::size_t from = stays(i) ? i : old.size();
    const auto [first, last] = unmatched.equal_range(now[i].condition);
    for (auto other = first; other != last && !stays(i); ++other) {
      if (old[other->second] == now[i]) from = std::min(from, other->second);
    }
    if (from < old.size()) {
      carried[i] = statuses[from];
    } else if (old.size() == now.size() && without_names(old[i]) == without_names(now[i])) {
      carried[i] = statuses[i];
      carried[i].fault.clear();
    }
  }
  return carried;
}

/// A variable keeps its value unless its starting value has changed. One whose name is new takes the value of the one
/// in its place, if the list is as long as it was.
std::vector<double> carried_values(const std::vector<VariableDef>& old, const std::vector<double>& values,
                                   const std::vector<VariableDef>& now) {
  std::unordered_map<std::string_view, std::size_t> places;
  for (std::size_t i = 0; i < old.size(); ++i) places.emplace(old[i].name, i);
  std::vector<double> carried;
  for (std::size_t i = 0; i < now.size(); ++i) {
    const auto found = places.find(now[i].name);
    const std::size_t from = found != places.end() ? found->second : old.size() == now.size() ? i : old.size();
    carried.push_back(from < old.size() && old[from].value == now[i].value ? values[from] : now[i].value);
  }
  return carried;
}

}  // namespace

bool RuleState::conform_to(const SceneInfo& info) {
  bool compile = false;
  if (variables != info.variables) {
    compile = !std::ranges::equal(variables, info.variables, {}, &VariableDef::name, &VariableDef::name);
    values = carried_values(variables, values, info.variables);
    variables = info.variables;
  }
  if (*rules == info.rules) return compile;
  statuses = carried_statuses(*rules, statuses, info.rules);
  rules = std::make_shared<std::vector<RuleDef>>(info.rules);
  return true;
}

void internal::forget_saved_value(SceneInfo& info, std::string_view variable) {
  if (!info.rule_state) return;
  const std::size_t index = variable_index(info, variable);
  auto state = std::make_shared<RuleState>(*info.rule_state);
  state->conform_to(info);
  state->values[index] = info.variables[index].value;
  info.rule_state = std::move(state);
}

}  // namespace mulli
