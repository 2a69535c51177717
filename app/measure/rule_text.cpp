#include "measure/rule_text.hpp"

#include "document/user_files.hpp"

#include <mulli/internal/rules.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace mulli::app {
namespace {

constexpr std::size_t kMostCompletions = 8;

std::string action_phrase(const ActionDef& action) {
  const auto vector = [](const std::vector<std::string>& parts) { return fmt::format("({})", fmt::join(parts, ", ")); };
  const std::string said = "“" + action.text + "”";
  switch (action.type) {
    case ActionType::Set: return "set " + action.target + " to " + action.formula;
    case ActionType::Spawn:
      return "spawn " + action.target + " at " + vector(action.vector) +
             (action.velocity.empty() ? "" : " moving at " + vector(action.velocity));
    case ActionType::Remove: return "remove " + action.target;
    case ActionType::Clear: return "remove what is in " + action.target;
    case ActionType::Break: return "break " + action.target;
    case ActionType::Push: return "push " + action.target + " by " + vector(action.vector) + " N·s";
    case ActionType::Message: return "say " + said;
    case ActionType::Pause: return "pause";
    case ActionType::Win: return action.text.empty() ? "win" : "win with " + said;
    case ActionType::Lose: break;
  }
  return action.text.empty() ? "lose" : "lose with " + said;
}

/// Where a formula that is being typed ends.
struct TypedEnd {
  std::string_view token;                    ///< the name that it ends with, with any quotes and keys
  std::size_t dot = std::string_view::npos;  ///< where in that name the first key begins
  std::string_view function;                 ///< whose brackets it is in
  int argument = 0;

  [[nodiscard]] bool wants_thing() const {
    constexpr std::array<std::string_view, 4> kOfThings{"touching", "gap", "count", "exists"};
    return std::ranges::count(kOfThings, function) > 0 || (function == "ray" && argument == 0);
  }
};

TypedEnd end_of(std::string_view typed) {
  std::vector<TypedEnd> calls(1);
  std::size_t begin = 0;
  std::size_t dot = std::string_view::npos;
  bool quoted = false;
  for (std::size_t at = 0; at < typed.size(); ++at) {
    const char c = typed[at];
    quoted = quoted != (c == '\'');
    if (c == '.' && !quoted) dot = std::min(dot, at - begin);
    if (quoted || c == '\'' || c == '.' || internal::is_in_word(c)) continue;
    if (c == '(') calls.push_back({.function = typed.substr(begin, at - begin)});
    if (c == ',') ++calls.back().argument;
    if (c == ')' && calls.size() > 1) calls.pop_back();
    begin = at + 1;
    dot = std::string_view::npos;
  }
  return {typed.substr(begin), dot, calls.back().function, calls.back().argument};
}

/// Collects the candidates that begin with what has been typed, in any letter case.
class Candidates {
 public:
  Candidates(std::string_view typed, std::string_view start) : typed_(typed), start_(fold_case(std::string(start))) {}

  void offer(const std::string& name, const std::string& text, std::string_view note) {
    if (fold_case(name).starts_with(start_) && text != typed_)
      found_.push_back({typed_.size(), text, std::string(note)});
  }

  /// What has been typed may be whole already, and then the short names are the likely ones.
  std::vector<Completion> take() && {
    if (!start_.empty()) std::ranges::stable_sort(found_, {}, [](const Completion& one) { return one.text.size(); });
    found_.resize(std::min(found_.size(), kMostCompletions));
    return std::move(found_);
  }

 private:
  std::string_view typed_;
  std::string start_;
  std::vector<Completion> found_;
};

bool can_be_set(const Quantity& quantity) {
  constexpr std::array<std::string_view, 10> kMeasuredToo{"x", "y", "z", "vx", "vy", "vz", "wx", "wy", "wz", "mass"};
  return quantity.group == "Fields" || std::ranges::count(kMeasuredToo, quantity.key) > 0;
}

std::vector<Completion> complete_key(const Scene& scene, TextKind kind, const TypedEnd& end) {
  const CompiledFormula probe(std::string(end.token.substr(0, end.dot)) + ".x", scene);
  const Reference* subject = probe.sole_reference();
  if (subject == nullptr || (subject->scope != Scope::World && !contains(scene.world, subject->thing))) return {};
  const std::string_view key = end.token.substr(end.dot + 1);
  Candidates candidates(key, key);
  for (const Quantity& quantity : quantities_of(scene.world, subject->scope, subject->thing)) {
    if (kind == TextKind::Formula || can_be_set(quantity)) candidates.offer(quantity.key, quantity.key, quantity.unit);
  }
  return std::move(candidates).take();
}

void offer_words(const Scene& scene, TextKind kind, Candidates& candidates) {
  for (const VariableDef& variable : scene.info.variables) candidates.offer(variable.name, variable.name, "variable");
  candidates.offer("world", "world.", "");
  if (kind != TextKind::Formula) return;
  for (const char* word : {"time", "and", "or", "not"}) candidates.offer(word, word, "");
  for (const std::string& signature : internal::function_signatures()) {
    const std::string name = signature.substr(0, signature.find('(') + 1);
    candidates.offer(name, name, signature.substr(name.size()));
  }
}

}  // namespace

std::string rule_sentence(const RuleDef& rule) {
  const bool always = rule.trigger == RuleTrigger::While && (rule.condition == "1" || rule.condition == "true");
  std::string sentence =
      always ? "Always " : (rule.trigger == RuleTrigger::When ? "When " : "While ") + rule.condition + ", ";
  for (std::size_t i = 0; i < rule.actions.size(); ++i)
    sentence += (i == 0 ? "" : i + 1 == rule.actions.size() ? ", then " : ", ") + action_phrase(rule.actions[i]);
  return sentence + (rule.actions.empty() ? "do nothing." : ".");
}

std::vector<Completion> completions(const Scene& scene, TextKind kind, std::string_view typed) {
  const TypedEnd end = kind == TextKind::Name ? TypedEnd{typed} : end_of(typed);
  if (end.dot != std::string_view::npos) return complete_key(scene, kind, end);
  if (end.token.empty() && kind != TextKind::Name && !end.wants_thing() && end.function != "key") return {};
  const bool quoted = kind != TextKind::Name && end.token.starts_with('\'');
  Candidates candidates(end.token, end.token.substr(quoted ? 1 : 0));
  if (end.function == "key") {
    ControlDef control;
    const Choice keys = std::get<Choice>(fields(control).front().value);
    for (const std::string_view word : keys.words) candidates.offer(std::string(word), std::string(word), "key");
    return std::move(candidates).take();
  }
  for (const Thing& thing : all_things(scene.world)) {
    if (const std::string name = name_of(scene.world, thing); !name.empty())
      candidates.offer(name, name_insertion(name, kind, typed).text, noun_of(thing));
  }
  if (kind == TextKind::Name) {
    for (const PartDef& part : scene.info.parts) candidates.offer(part.name, part.name, "part");
  } else if (!end.wants_thing() && !quoted) {
    offer_words(scene, kind, candidates);
  }
  return std::move(candidates).take();
}

Completion name_insertion(const std::string& name, TextKind kind, std::string_view typed) {
  if (kind == TextKind::Name) return {typed.size(), name};
  const TypedEnd end = end_of(typed);
  return {end.token.size(), internal::written_name(name) + (end.wants_thing() ? "" : ".")};
}

}  // namespace mulli::app
