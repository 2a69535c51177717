#include <mulli/internal/compiled_formula.hpp>

#include "inspect/access.hpp"
#include "runtime/formula_parser.hpp"
#include "runtime/functions.hpp"
#include "runtime/sensors.hpp"
#include "scene/io/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace mulli::internal {
namespace {

using Kind = Operation::Kind;

/// Resolves a reference to a thing. If the thing was removed, the stale handle is kept, because an undo makes it valid
/// again.
void find_thing(const ThingIndex& things, Reference& reference) {
  const World& world = things.world;
  const bool held = contains(world, reference.thing);
  if (held && name_of(world, reference.thing) == reference.name) return;
  if (reference.name.empty() && reference.thing == null_like(reference.thing)) {
    reference.thing = things.at(reference.thing, reference.place).value_or(reference.thing);
    if (contains(world, reference.thing)) reference.name = name_of(world, reference.thing);
    return;
  }
  if (const std::optional<Thing> named = things.named(reference.name)) {
    reference.thing = *named;
    return;
  }
  if (held) reference.name = name_of(world, reference.thing);
}

FormulaProblem no_such_variable(const Reference& reference, const ThingIndex& things) {
  const std::string& name = reference.name;
  if (things.info == nullptr || things.named(name))
    return {scene::quote(name) + " needs a thing and a quantity, as in ball.speed", reference.begin};
  return {"there is no variable " + scene::quote(name), reference.begin, false, [name](const ThingIndex& known) {
            std::vector<std::string> names = known.variable_names();
            names.insert(names.end(), {"time", "true", "false"});
            const std::string near = scene::suggest(name, names);
            return near.ends_with('?') ? near : ". Add it to the scene's variables";
          }};
}

FormulaProblem no_such_quantity(const Reference& reference, const std::string& subject) {
  const auto nearest = [reference](const ThingIndex& things) {
    std::vector<std::string> keys;
    for (Quantity& quantity : quantities_of(things.world, reference.scope, reference.thing))
      keys.push_back(std::move(quantity.key));
    return scene::suggest(reference.key, keys);
  };
  return {fmt::format("{} has no quantity {}", scene::quote(subject), scene::quote(reference.key)), reference.end + 1,
          false, nearest};
}

using Shortcut = Operation::Shortcut;

void find_shortcut(Operation& operation, const Reference& reference) {
  constexpr std::array<std::string_view, 10> kKeys{"x", "y", "z", "vx", "vy", "vz", "wx", "wy", "wz", "speed"};
  constexpr std::array kKinds{Shortcut::Position, Shortcut::Velocity, Shortcut::Spin, Shortcut::Speed};
  const std::size_t key = std::ranges::find(kKeys, reference.key) - kKeys.begin();
  operation.shortcut = Shortcut::None;
  if (!reference.quantity) return;
  if (reference.scope == Scope::World && reference.key == "time") operation.shortcut = Shortcut::Time;
  if (reference.scope == Scope::Variable) operation.shortcut = Shortcut::Variable;
  operation.index = static_cast<std::uint32_t>(reference.scope == Scope::Variable ? reference.place : key % 3);
  if (reference.scope != Scope::Thing || key == kKeys.size() || !as_solid(reference.thing)) return;
  operation.shortcut = kKinds.at(key / 3);
  operation.solid = std::visit([](auto id) { return BodyId{id.index, id.generation}; }, reference.thing);
}

double read_shortcut(const Operation& operation, const FormulaContext& now) {
  if (operation.shortcut == Shortcut::Variable)
    return operation.index < now.variables.size() ? now.variables[operation.index] : kUnknown;
  const WorldState& state = WorldAccess::state(now.world);
  if (operation.shortcut == Shortcut::Time) return state.time() + now.time_offset;
  if (!state.bodies.contains(operation.solid)) return kUnknown;
  const Body& body = state.bodies[operation.solid.index];
  const auto axis = static_cast<int>(operation.index);
  if (operation.shortcut == Shortcut::Position) return body.position[axis];
  if (operation.shortcut == Shortcut::Speed) return glm::length(dvec3(body.velocity));
  return (operation.shortcut == Shortcut::Spin ? body.angular_velocity : body.velocity)[axis];
}

std::size_t memory_of(const Operation& operation) {
  if (operation.kind == Kind::Sensor) return sensors()[operation.callee].memory;
  return operation.kind == Kind::Function ? functions()[operation.callee].memory : 0;
}

}  // namespace

CompiledFormula::CompiledFormula(std::string text) : text_(std::move(text)) {
  ParsedFormula parsed = parse_formula(text_);
  program_ = std::move(parsed.program);
  references_ = std::move(parsed.references);
  memory_size_ = parsed.memory_size;
  problem_ = std::move(parsed.problem);
}

CompiledFormula::CompiledFormula(std::string text, const ThingIndex& things) : CompiledFormula(std::move(text)) {
  rebind(things);
}

void CompiledFormula::rebind(const ThingIndex& things) {
  if (program_.empty()) return;
  problem_ = {};
  // The first fault in the text is found last, so that it is the one that is kept.
  std::for_each(references_.rbegin(), references_.rend(), [&](Reference& reference) { bind(reference, things); });
  check_sensors(things.world);
  for (Operation& operation : program_) {
    if (operation.kind == Kind::Reference) find_shortcut(operation, references_[operation.subject]);
  }
  if (is_valid()) find_unit();
}

void CompiledFormula::bind(Reference& reference, const ThingIndex& things) {
  if (reference.scope == Scope::Variable) {
    const std::optional<std::size_t> index = things.variable(reference.name);
    reference.quantity.reset();
    if (!index) return void(problem_ = no_such_variable(reference, things));
    reference.place = *index;
    reference.unit = things.info->variables[*index].unit;
    reference.quantity.emplace();  // a variable is always read by its shortcut
    return;
  }
  if (reference.scope == Scope::Thing) find_thing(things, reference);
  const std::string subject = reference.name.empty() && reference.by_place
                                  ? text_.substr(reference.begin, reference.end - reference.begin)
                                  : reference.name;
  if (reference.scope == Scope::Thing && !contains(things.world, reference.thing)) {
    if (things.was_removed(reference.name)) return;
    problem_ = {"there is no " + scene::quote(subject), reference.begin, false,
                [subject](const ThingIndex& known) { return scene::suggest(subject, known.names()); }};
  } else if (!reference.key.empty()) {
    reference.quantity = find_quantity(things.world, reference.scope, reference.thing, reference.key);
    if (!reference.quantity) return void(problem_ = no_such_quantity(reference, subject));
    reference.unit = reference.quantity->unit;
  }
}

void CompiledFormula::check_sensors(const World& world) {
  for (const Operation& operation : program_) {
    for (std::size_t index = 0; index < operation.things; ++index) {
      const Sensor& sensor = sensors()[operation.callee];
      Reference& reference = references_[operation.subject + index];
      const bool fits =
          reference.scope == Scope::Thing &&
          (sensor.takes == nullptr || !contains(world, reference.thing) || sensor.takes(world, reference.thing, index));
      if (fits) continue;
      reference.thing = null_like(reference.thing);  // a sensor may rely on the kinds of the things that exist
      if (!is_valid()) continue;
      problem_ = {fmt::format("{}() takes {}", sensor.name, sensor.needs.empty() ? "a thing" : sensor.needs),
                  reference.begin};
    }
  }
}

void CompiledFormula::find_unit() {
  std::vector<std::string> units;
  for (const Operation& operation : program_) {
    if (operation.kind == Kind::Sensor) {
      units.resize(units.size() - sensors()[operation.callee].numbers);
      units.emplace_back(sensors()[operation.callee].unit);
      continue;
    }
    if (operation.kind != Kind::Function) {
      units.push_back(operation.kind == Kind::Reference ? references_[operation.subject].unit : "");
      continue;
    }
    const Function& function = functions()[operation.callee];
    std::string unit = units.back();
    if (unit.empty() && function.unit == Function::Unit::Branch) unit = units[units.size() - 2];
    units.resize(units.size() - function.arguments + 1);
    // A plain number takes the other operand's unit, as in "ball.y - 1".
    if (unit.empty() && function.name != "first" && function.name != "if") unit = units.back();
    switch (function.unit) {
      case Function::Unit::None: unit.clear(); break;
      case Function::Unit::Same:
      case Function::Unit::Branch: break;
      case Function::Unit::PerSecond: unit += unit.empty() ? "" : unit.ends_with("/s") ? "²" : "/s"; break;
      case Function::Unit::Seconds: unit = "s"; break;
    }
    units.back() = unit;
  }
  unit_ = units.back();
}

std::string CompiledFormula::problem() const {
  if (!problem_.syntax) return problem_.cause;
  return problem_.offset < text_.size() ? fmt::format("{} at character {}", problem_.cause, problem_.offset + 1)
                                        : problem_.cause + " at the end";
}

std::string CompiledFormula::explain(const ThingIndex& things, std::string_view before) const {
  if (is_valid()) return "";
  return column_after(std::string(before) + text_.substr(0, problem_.offset)) + problem_.cause +
         (problem_.suggest ? problem_.suggest(things) : "");
}

std::string CompiledFormula::text(const ThingIndex& things) const {
  std::string text;
  std::size_t at = 0;
  for (const Reference& reference : references_) {
    if (reference.scope != Scope::Thing) continue;
    text += text_.substr(at, reference.begin - at);
    at = reference.end;
    if (!reference.name.empty()) {
      text += written_name(reference.name);
    } else if (contains(things.world, reference.thing)) {
      text += reference_to(things, reference.thing);
    } else {
      text += "'deleted " + std::string(noun_of(reference.thing)) + "'";  // its index now belongs to another thing
    }
  }
  return text + text_.substr(at);
}

bool CompiledFormula::uses(Scope scope) const { return std::ranges::count(references_, scope, &Reference::scope) > 0; }

const Reference* CompiledFormula::sole_reference() const {
  return program_.size() == 1 && program_[0].kind == Kind::Reference ? references_.data() : nullptr;
}

bool CompiledFormula::is_time() const {
  const Reference* sole = sole_reference();
  return sole != nullptr && sole->scope == Scope::World && sole->key == "time";
}

std::bitset<64> CompiledFormula::keys() const {
  std::bitset<64> keys;
  for (const Operation& operation : program_) {
    if (operation.kind == Kind::Key) keys.set(operation.callee);
  }
  return keys;
}

bool CompiledFormula::casts_rays() const {
  return std::ranges::any_of(program_, [](const Operation& operation) {
    return operation.kind == Kind::Sensor && sensors()[operation.callee].name == "ray";
  });
}

double CompiledFormula::sense(const Operation& operation, const FormulaContext& now, const double* numbers) const {
  std::array<Thing, 2> things;
  for (std::size_t i = 0; i < operation.things; ++i) things.at(i) = references_[operation.subject + i].thing;
  return sensors()[operation.callee].read({now, std::span(things).first(operation.things), numbers});
}

Evaluation CompiledFormula::evaluate(const FormulaContext& now, double* memory, std::uint64_t stream) const {
  std::array<double, kStackSize> stack;
  double* top = stack.data();  // one past the last number
  bool lacks_input = false;
  for (const Operation& operation : program_) {
    double value = operation.number;
    bool is_input = true;
    if (operation.shortcut != Shortcut::None) {
      value = read_shortcut(operation, now);
    } else if (operation.kind == Kind::Reference) {
      const Reference& reference = references_[operation.subject];
      const bool there = reference.scope != Scope::Thing || contains(now.world, reference.thing);
      value = there && reference.quantity ? reference.quantity->read(now) : kUnknown;
    } else if (operation.kind == Kind::Function) {
      const Function& function = functions()[operation.callee];
      const double last = top[-1];
      top -= function.arguments;
      is_input = function.memory > 0;
      const double time = is_input ? now.world.time() + now.time_offset : 0;
      value = function.apply({*top, last, time, memory, top[function.arguments / 2], stream});
      memory += function.memory;
      stream += function.memory;
    } else if (operation.kind == Kind::Sensor) {
      const Sensor& sensor = sensors()[operation.callee];
      top -= sensor.numbers;
      value = sensor.memory > 0 && now.resumed && !std::isnan(*memory) ? *memory : sense(operation, now, top);
      memory += sensor.memory;
    } else if (operation.kind == Kind::Key) {
      value = now.keys[operation.callee] ? 1 : 0;
    }
    lacks_input = lacks_input || (is_input && std::isnan(value));
    *top++ = value;
  }
  return {program_.empty() ? kUnknown : stack[0], lacks_input};
}

FormulaValue CompiledFormula::read(const FormulaContext& now, const FormulaValue* before) const {
  FormulaValue reading;
  if (before != nullptr) reading.memory = before->memory;
  reading.memory.resize(memory_size_, kUnknown);
  const double value = evaluate(now, reading.memory.data(), std::uint64_t{now.seed} << 32U).value;
  if (std::isfinite(value)) reading.value = value;
  return reading;
}

void CompiledFormula::remember_touches(const FormulaContext& now, double* memory) const {
  for (const Operation& operation : program_) {
    if (operation.kind == Kind::Sensor && memory_of(operation) > 0) *memory = sense(operation, now, nullptr);
    memory += memory_of(operation);
  }
}

std::string reference_to(const ThingIndex& things, const Thing& thing) {
  if (const std::string name = name_of(things.world, thing); !name.empty()) return written_name(name);
  return fmt::format("{}[{}]", noun_of(thing), things.place_of(thing));
}

std::string column_after(std::string_view text) {
  const auto begins_character = [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80; };
  return fmt::format("column {}: ", std::ranges::count_if(text, begins_character) + 1);
}

std::string renamed(const std::string& formula, const Rename& rename) {
  std::string text;
  std::size_t at = 0;
  for (const Reference& reference : parse_formula(formula).references) {
    if (reference.by_place || (reference.scope != Scope::Thing && reference.scope != Scope::Variable)) continue;
    const std::string name = rename(reference.scope, reference.name);
    if (name == reference.name) continue;
    text += formula.substr(at, reference.begin - at) + (reference.scope == Scope::Thing ? written_name(name) : name);
    at = reference.end;
  }
  return text + formula.substr(at);
}

}  // namespace mulli::internal
