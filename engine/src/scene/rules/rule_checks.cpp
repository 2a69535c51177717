// What the variables, parts and challenge of a scene may hold.
#include <mulli/internal/rules.hpp>

#include "scene/fields/field_parts.hpp"
#include "scene/io/text.hpp"
#include "scene/load.hpp"

#include <algorithm>
#include <cmath>

namespace mulli::internal {

std::vector<Field> variable_fields(VariableDef& def) {
  static constexpr scene::Words<4> kWidgets{"none", "readout", "slider", "button"};
  return {
      {"value", &def.value, "", {}, "At the start of a run"},
      {"show", scene::choice(def.show, kWidgets), "", {}, "How it is shown over the scene"},
      {"range", &def.range, "", {}, "Of its slider", scene::only_if(def.show == VariableWidget::Slider)},
      {"unit", &def.unit, "", {}, "Is shown after its value"},
  };
}

void check_variable(const VariableDef& variable) {
  constexpr std::array<std::string_view, 8> kReserved{"time", "g", "pi", "true", "false", "and", "or", "not"};
  const std::string& name = variable.name;
  if (name.empty() || !std::ranges::all_of(name, is_in_word) || (name[0] >= '0' && name[0] <= '9'))
    throw Error("a variable's name is one word of letters, digits and _, and does not begin with a digit");
  if (std::ranges::count(kReserved, name) > 0)
    throw Error(scene::quote(name) + " has a meaning in formulas, so a variable needs another name");
  if (!std::isfinite(variable.value)) throw Error("value", "must be finite");
  if (variable.show > VariableWidget::Button) throw Error("show", "is not a VariableWidget");
  if (!(variable.range.min < variable.range.max) || !std::isfinite(variable.range.max - variable.range.min))
    throw Error("range", "must go from less to more");
}

void check_variables(const std::vector<VariableDef>& variables) {
  if (variables.size() > kMostRules) throw Error(scene::past_limit(kMostRules, "variables"));
  std::set<std::string_view> names;
  for (const VariableDef& variable : variables) {
    check_variable(variable);
    if (!names.insert(variable.name).second)
      throw Error("only one variable can be named " + scene::quote(variable.name));
  }
}

void check_parts(const std::vector<PartDef>& parts) {
  if (parts.size() > kMostParts) throw Error(scene::past_limit(kMostParts, "parts"));
  for (const PartDef& part : parts) {
    if (part.name.empty()) throw Error("a part needs a name");
    if (std::ranges::count(parts, part.name, &PartDef::name) > 1)
      throw Error("only one part can be named " + scene::quote(part.name));
  }
}

void check_challenge(const ChallengeDef& challenge, const std::vector<PartDef>& parts) {
  constexpr int kMostOfOne = 1000;
  std::vector<std::string> known(kConnectorWords.begin(), kConnectorWords.end());
  std::ranges::transform(parts, std::back_inserter(known), &PartDef::name);
  for (const AllowanceDef& entry : challenge.box) {
    const std::string field = "box." + scene::excerpt(entry.part);
    if (std::ranges::count(known, entry.part) == 0)
      throw Error(field, "there is no such part or connector" + scene::suggest(entry.part, known));
    if (entry.count < 1 || entry.count > kMostOfOne) throw Error(field, "must be from 1 to 1000");
    if (std::ranges::count(challenge.box, entry.part, &AllowanceDef::part) > 1) throw Error(field, "is listed twice");
  }
}

// A scene may hold kMostParts of these, which together stay within about the limits of one scene.
Scene load_part(const SceneSource& source) {
  constexpr scene::Limits kPartLimits{.things = 5'000,
                                      .systems = 20,
                                      .obj_elements = 200'000,
                                      .cloth_points = 40'000,
                                      .hair_points = 80'000,
                                      .root_searches = 20'000'000,
                                      .grains = 40'000,
                                      .effect_particles = 500'000,
                                      .named_shape_uses = 100'000,
                                      .may_have_parts = false};
  Scene part = scene::load_within(source, kPartLimits);
  part.info = {.controls = std::move(part.info.controls)};
  return part;
}

std::size_t variable_index(const SceneInfo& info, std::string_view name) {
  const auto found = std::ranges::find(info.variables, name, &VariableDef::name);
  if (found != info.variables.end()) return found - info.variables.begin();
  std::vector<std::string> names;
  std::ranges::transform(info.variables, std::back_inserter(names), &VariableDef::name);
  throw Error("there is no variable " + scene::quote(name) + scene::suggest(name, names));
}

}  // namespace mulli::internal
