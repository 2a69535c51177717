#include "runtime/rules/compiled_rule.hpp"

#include "runtime/sensors.hpp"
#include "scene/io/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace mulli::internal {
namespace {

using Slot = RulePlace::Slot;

/// The parts that have been loaded, by name.
using Prototypes = std::map<std::string, std::shared_ptr<const Prototype>>;

/// Returns why an action cannot be done to a thing, or null if it can.
const char* unfit_target(const World& world, ActionType type, const Thing& thing) {
  switch (type) {
    case ActionType::Spawn: return Prototype::can_copy(thing) ? nullptr : "cannot be copied by itself. Make it a part";
    case ActionType::Clear: return is_zone(world, thing) ? nullptr : "is not a body of convex parts";
    case ActionType::Break: return is_one_of<JointId, LinkId, GearId>(thing) ? nullptr : "is no joint, link or gear";
    case ActionType::Push:
      return is_one_of<BodyId, ParticleId, AggregateId>(thing) ? nullptr : "is no body, particle or aggregate";
    default: return nullptr;
  }
}

/// Compiles one rule. At the first mistake it sets `problem`, and throws Error to unwind.
class RuleCompiler {
 public:
  /// With no `prototypes` it only checks, and loads no part.
  RuleCompiler(const ThingIndex& things, Prototypes* prototypes) : things_(things), prototypes_(prototypes) {}

  /// Returns nothing if the rule has a mistake.
  std::optional<CompiledRule> compile(const RuleDef& def) {
    try {
      CompiledRule rule{.condition = formula(def.condition), .trigger = def.trigger};
      for (; place_.action < def.actions.size(); ++place_.action)
        rule.actions.push_back(action(def.actions[place_.action]));
      rule.memory_size = memory_size_;
      return rule;
    } catch (const Error& error) {
      problem = {place_, error.what()};
      return std::nullopt;
    }
  }

  std::optional<RuleProblem> problem;
  std::map<std::string, Thing> named;

 private:
  void move_to(Slot slot, std::size_t component = 0) { place_ = {slot, place_.action, component}; }

  /// A rule cannot read what a snapshot does not hold, or what differs between machines. Nor can it name a thing by its
  /// place, which changes when another is removed.
  void check_references(const CompiledFormula& compiled, const std::string& text, std::string_view before) {
    for (const Reference& reference : compiled.references()) {
      const auto fail = [&](const std::string& cause) {
        throw Error(column_after(std::string(before) + text.substr(0, reference.begin)) + cause);
      };
      if (reference.by_place) fail("a rule cannot refer to a place in a list. Give the thing a name");
      if (reference.scope >= Scope::Energy && reference.scope <= Scope::Impact)
        fail(scene::quote(reference.name) + " is for plots, and a rule cannot read it. " +
             (things_.named(reference.name) ? "For the thing, write " + written_name(reference.name)
                                            : "Use the quantities of things"));
      if (reference.scope == Scope::Thing && contains(things_.world, reference.thing))
        named[reference.name] = reference.thing;
    }
  }

  RuleFormula formula(const std::string& text, std::string_view before = {}) {
    RuleFormula compiled{{text, things_}, memory_size_};
    check_references(compiled.formula, text, before);
    if (!compiled.formula.is_valid()) throw Error(compiled.formula.explain(things_, before));
    memory_size_ += compiled.formula.memory_size();
    return compiled;
  }

  [[noreturn]] void fail_to_set(const std::string& text, const Reference& reference,
                                const std::optional<Thing>& thing) const {
    std::vector<std::string> keys;
    for (const NumberField& field : NumberField::all_of(things_.world, thing, "", true)) keys.push_back(field.key());
    const std::string owner = scene::quote(thing ? reference.name : "world");
    throw Error(column_after(text.substr(0, reference.end > 0 ? reference.end + 1 : 0)) +
                (reference.quantity ? scene::quote(reference.key) + " is measured, and cannot be set"
                                    : owner + " has no field " + scene::quote(reference.key)) +
                scene::suggest(reference.key, keys));
  }

  void find_field_to_set(const std::string& text, CompiledAction& out) {
    const CompiledFormula target(text, things_);
    const Reference* reference = target.sole_reference();
    check_references(target, text, {});
    if (reference == nullptr && target.is_valid())
      throw Error("column 1: expected a variable, or a field such as ball.mass");
    const bool of_thing = reference != nullptr && reference->scope == Scope::Thing;
    if (of_thing ? contains(things_.world, reference->thing)
                 : reference != nullptr && reference->scope == Scope::World) {
      const std::optional<Thing> thing = of_thing ? std::optional(reference->thing) : std::nullopt;
      out.setter = FieldSetter::find(things_.world, thing, reference->key);
      if (!out.setter) fail_to_set(text, *reference, thing);
    } else if (!target.is_valid()) {
      throw Error(target.explain(things_));
    } else if (reference != nullptr && !of_thing) {
      out.variable = reference->place;
    }
  }

  void find_target(const ActionDef& def, CompiledAction& out) {
    const std::vector<PartDef>& parts = things_.info->parts;
    const auto part = std::ranges::find(parts, def.target, &PartDef::name);
    if (def.type == ActionType::Spawn && part != parts.end()) {
      if (prototypes_ == nullptr) return;
      std::shared_ptr<const Prototype>& loaded = (*prototypes_)[part->name];
      if (!loaded) loaded = std::make_shared<Prototype>(load_part({part->name, part->text}).world);
      out.part = loaded;
    } else if (const std::optional<Thing> thing = things_.named(def.target)) {
      if (const char* cause = unfit_target(things_.world, def.type, *thing))
        throw Error("column 1: " + scene::quote(def.target) + " " + cause);
      out.thing = named[def.target] = *thing;
    } else if (!things_.was_removed(def.target)) {
      std::vector<std::string> names = things_.names();
      if (def.type == ActionType::Spawn) std::ranges::transform(parts, std::back_inserter(names), &PartDef::name);
      throw Error(def.target.empty()
                      ? "column 1: expected the name of a thing"
                      : "column 1: there is no " + scene::quote(def.target) + scene::suggest(def.target, names));
    }
  }

  void add_vector(Slot slot, const std::vector<std::string>& components, CompiledAction& out) {
    move_to(slot);
    if (components.size() != 3) throw Error("expected three formulas, for x, y and z");
    for (std::size_t i = 0; i < 3; ++i) {
      move_to(slot, i);
      out.formulas.push_back(formula(components[i]));
    }
  }

  CompiledAction action(const ActionDef& def) {
    CompiledAction out{.type = def.type};
    move_to(Slot::Target);
    if (def.type > ActionType::Lose) throw Error("its type is not an ActionType");
    if (names_thing(def.type)) find_target(def, out);
    if (def.type == ActionType::Set) {
      find_field_to_set(def.target, out);
      move_to(Slot::Formula);
      out.formulas.push_back(formula(def.formula));
    }
    if (!vector_key(def.type).empty()) add_vector(Slot::Vector, def.vector, out);
    if (def.type == ActionType::Spawn && !def.velocity.empty()) add_vector(Slot::Velocity, def.velocity, out);
    if (!has_text(def.type)) return out;
    move_to(Slot::Text);
    MessageText text(def.text);
    for (const auto& [offset, length] : text.formulas)
      out.formulas.push_back(formula(def.text.substr(offset, length), std::string_view(def.text).substr(0, offset)));
    out.literals = std::move(text.literals);
    return out;
  }

  const ThingIndex& things_;
  Prototypes* prototypes_;
  RulePlace place_;
  std::size_t memory_size_ = 0;
};

}  // namespace

MessageText::MessageText(const std::string& text) {
  const std::size_t last_close = text.rfind('}');
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool doubled = (text[at] == '{' || text[at] == '}') && text[at + 1] == text[at];
    if (text[at] != '{' || doubled || last_close == std::string::npos || last_close < at) {
      literals.back() += text[at];
      at += doubled ? 1 : 0;
      continue;
    }
    const std::size_t close = text.find('}', at);
    formulas.emplace_back(at + 1, close - at - 1);
    literals.emplace_back();
    at = close;
  }
}

CompiledRules::CompiledRules(const std::vector<RuleDef>& defs, const ThingIndex& things) : parts(things.info->parts) {
  Prototypes prototypes;
  rules.reserve(defs.size());
  for (const RuleDef& def : defs) {
    RuleCompiler compiler(things, &prototypes);
    std::optional<CompiledRule> compiled = compiler.compile(def);
    CompiledRule& rule = rules.emplace_back(compiled && def.enabled ? std::move(*compiled) : CompiledRule{});
    if (compiler.problem) rule.problem = compiler.problem->message;
    named.merge(compiler.named);
    rule.each_formula([&](const RuleFormula& each) { keys |= each.formula.keys(); });
  }
}

std::optional<RuleProblem> check_rule(const RuleDef& rule, const ThingIndex& things) {
  RuleCompiler compiler(things, nullptr);
  compiler.compile(rule);
  return compiler.problem;
}

RuleDef renamed(RuleDef rule, const Rename& rename, const std::vector<PartDef>& parts) {
  rule.condition = renamed(rule.condition, rename);
  for (ActionDef& action : rule.actions) {
    const bool of_part =
        action.type == ActionType::Spawn && std::ranges::count(parts, action.target, &PartDef::name) > 0;
    if (names_thing(action.type) && !of_part) action.target = rename(Scope::Thing, action.target);
    if (action.type == ActionType::Set) action.target = renamed(action.target, rename);
    action.formula = renamed(action.formula, rename);
    for (std::vector<std::string>* vector : {&action.vector, &action.velocity}) {
      for (std::string& component : *vector) component = renamed(component, rename);
    }
    std::string text;
    std::size_t at = 0;
    for (const auto& [offset, length] : MessageText(action.text).formulas) {
      text += action.text.substr(at, offset - at) + renamed(action.text.substr(offset, length), rename);
      at = offset + length;
    }
    action.text = text + action.text.substr(at);
  }
  return rule;
}

}  // namespace mulli::internal
