#include "document/edit/challenge.hpp"

#include "document/edit/edits.hpp"

#include <mulli/internal/rules.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace mulli::app {
namespace {

/// The fields that change when a thing is moved or turned.
constexpr std::array<std::string_view, 14> kPlacementKeys{"position",  "rotation", "origin", "u",      "v",
                                                          "points",    "anchor",   "axis",   "y_axis", "frames",
                                                          "direction", "zone",     "body",   "via"};

bool is_placement(std::string_view key) { return std::ranges::count(kPlacementKeys, key) > 0; }

bool is_near(double a, double b) {
  return a == b || (std::isnan(a) && std::isnan(b)) || std::abs(a - b) <= 1e-4 * std::max(std::abs(a), 1e-2);
}

/// Returns the numbers that describe a thing wherever it is put.
std::vector<double> traits_of(const World& world, const Thing& thing) {
  std::vector<double> traits{static_cast<double>(thing.index())};
  if (const auto* body = std::get_if<BodyId>(&thing))
    traits.insert(traits.end(), {world.mass(*body), static_cast<double>(world.get(*body).shape.index())});
  with_fields(world, thing, [&](const std::vector<Field>& all) {
    for (const internal::ScalarProperty& property : internal::scalar_properties(all)) {
      if (!is_placement(property.whole.key)) traits.push_back(internal::number_in(property));
    }
  });
  return traits;
}

bool is_same_part(const World& a, const World& b) {
  return std::ranges::equal(all_things(a), all_things(b), [&](const Thing& first, const Thing& second) {
    return std::ranges::equal(traits_of(a, first), traits_of(b, second), is_near);
  });
}

/// Returns the name of the part of the box that a scene is, wherever it came from, or else an empty string.
std::string part_in_box(const SceneInfo& info, const SceneSource& source) {
  const Scene added = load_scene(source);
  if (!added.info.rules.empty() || !added.info.variables.empty()) return "";
  for (const PartDef& part : info.parts) {
    if (std::ranges::count(info.challenge->box, part.name, &AllowanceDef::part) > 0 &&
        is_same_part(internal::load_part({part.name, part.text}).world, added.world))
      return part.name;
  }
  return "";
}

/// Returns the word for a plain link, or for a plain joint between two bodies, and otherwise an empty string.
std::string connector_word(Definition definition) {
  const auto* joint = std::get_if<JointDef>(&definition);
  const auto* link = std::get_if<LinkDef>(&definition);
  if (joint != nullptr ? !joint->b || joint->motor_force != 0 : link == nullptr || link->winch_speed != 0) return "";
  const Choice type = std::get<Choice>(find_field(fields_of(definition), "type")->value);
  const std::string_view word = type.words[*type.value];
  return std::string(std::ranges::count(internal::kConnectorWords, word) > 0 ? word : "");
}

/// Returns the entry of the box for each item that an edit adds.
std::vector<std::string> entries_taken(const SceneInfo& info, const Edit& edit) {
  if (const auto* add = std::get_if<AddScene>(&edit)) return {part_in_box(info, add->source)};
  std::vector<std::string> entries;
  if (const auto* create = std::get_if<Create>(&edit))
    std::ranges::transform(create->definitions, std::back_inserter(entries), connector_word);
  return entries;
}

void check_in_box(const Scene& scene, const std::vector<std::string>& entries) {
  const std::vector<AllowanceDef>& box = scene.info.challenge->box;
  for (const std::string& name : entries) {
    const auto entry = std::ranges::find(box, name, &AllowanceDef::part);
    if (entry == box.end())
      throw Error("This challenge allows only what is in its box, as it comes, joined to what is there");
    if (left_in_box(scene, *entry) < std::ranges::count(entries, name)) throw Error("The box has no " + name + " left");
  }
}

void check_is_placed(const Scene& scene, const Thing& thing) {
  const auto holds_it = [&](const GroupDef& group) { return std::ranges::count(group.members, thing) > 0; };
  if (contains(scene.world, thing) && std::ranges::none_of(scene.info.challenge->placed, holds_it))
    throw Error('"' + label_of(scene.world, thing) + "\" is locked by the challenge");
}

/// The length of a link follows when one of its ends is moved, but cannot be set by itself.
void check_changes(const Scene& scene, const std::vector<FieldChange>& changes) {
  const bool moves = std::ranges::count(changes, "position", &FieldChange::key) > 0;
  for (const FieldChange& change : changes) {
    check_is_placed(scene, change.thing);
    const bool follows = moves && is_one_of<LinkId>(change.thing);
    if (!is_placement(change.key) && !follows)
      throw Error("In a challenge a part can be moved and turned, but not changed");
  }
}

void check_slider(const SceneInfo& info, const SetVariable& edit) {
  const VariableDef& variable = info.variables[internal::variable_index(info, edit.name)];
  if (variable.show != VariableWidget::Slider) throw Error('"' + edit.name + "\" is locked by the challenge");
  if (!(edit.value >= variable.range.min && edit.value <= variable.range.max))
    throw Error("In a challenge a slider stays within its range");
}

}  // namespace

int left_in_box(const Scene& scene, const AllowanceDef& entry) {
  const auto is_there = [&](const Thing& thing) { return contains(scene.world, thing); };
  const auto uses_it = [&](const GroupDef& group) {
    return group.name == entry.part && std::ranges::any_of(group.members, is_there);
  };
  return entry.count - static_cast<int>(std::ranges::count_if(scene.info.challenge.value().placed, uses_it));
}

void check_allowed(const Scene& scene, const Edit& edit) {
  if (!is_locked(scene.info)) return;
  if (const auto* slider = std::get_if<SetVariable>(&edit)) return check_slider(scene.info, *slider);
  if (const auto* field = std::get_if<SetSceneField>(&edit); field != nullptr && field->key == "name") return;
  if (const auto* rules = std::get_if<SetRules>(&edit);
      rules != nullptr && rules->challenge && !rules->challenge->locked)
    return;
  if (is_one_of<SetSceneField, SetControls, SetGroups, SetRules>(edit)) throw Error("That is locked by the challenge");
  check_changes(scene, changes_of(scene.world, edit));
  if (const auto* remove = std::get_if<Remove>(&edit)) {
    for (const Thing& thing : remove->things) check_is_placed(scene, thing);
  }
  if (scene.world.step_count() > 0) throw Error("Parts are placed before the run. R starts again");
  check_in_box(scene, entries_taken(scene.info, edit));
}

void check_allowed(const Scene& scene, const Interaction& interaction) {
  if (is_locked(scene.info) && !is_one_of<KeySet, HoldButton, Release>(interaction))
    throw Error("In a challenge the scene runs untouched. R starts again");
}

void note_placed(Scene& scene, const Edit& edit, const std::vector<Thing>& added) {
  if (!is_locked(scene.info) || added.empty()) return;
  std::vector<GroupDef>& placed = scene.info.challenge->placed;
  const std::vector<std::string> entries = entries_taken(scene.info, edit);
  for (std::size_t i = 0; i < entries.size(); ++i)
    placed.push_back({entries[i], is_one_of<Create>(edit) ? std::vector{added[i]} : added});
}

std::string challenge_key(const std::string& scene_name, const ChallengeDef& challenge) {
  return scene_name + "\n" + challenge.goal;
}

}  // namespace mulli::app
