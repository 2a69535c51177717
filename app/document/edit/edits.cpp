#include "document/edit/edits.hpp"

#include "document/edit/bounds.hpp"
#include "document/edit/challenge.hpp"

#include <mulli/internal/add_scene.hpp>
#include <mulli/internal/info_checks.hpp>
#include <mulli/internal/rules.hpp>

#include <glm/common.hpp>

#include <algorithm>
#include <map>
#include <span>
#include <tuple>

namespace mulli::app {
namespace {

/// Adapts a cloth whose shape or resolution has changed: it starts at rest again, and its pins and clips move to the
/// nearest points of the new grid.
void refit(ClothDef& cloth, const ClothDef& old) {
  const auto shape = [](const ClothDef& c) {
    return std::tie(c.resolution, c.u, c.v, c.outline, c.vertices, c.triangles);
  };
  if (shape(cloth) == shape(old)) return;
  cloth.points.clear();
  cloth.velocities.clear();
  cloth.torn.clear();
  if (!old.vertices.empty()) return;
  cloth.pins.clear();
  const auto move = [&](const glm::ivec2& point) {
    return glm::ivec2(glm::round(glm::vec2(point * (cloth.resolution - 1)) / glm::vec2(old.resolution - 1)));
  };
  for (ClothClip& clip : cloth.clips) clip.point = move(clip.point);
  for (const glm::ivec2& pin : old.pins) {
    const glm::ivec2 moved = move(pin);
    if (std::ranges::find(cloth.pins, moved) == cloth.pins.end()) cloth.pins.push_back(moved);
  }
}

/// Drops the simulated points of hair whose roots or strands have changed, so that the engine generates them again.
void refit(HairDef& hair, const HairDef& old) {
  const auto growth = [](const HairDef& h) {
    return std::tie(h.body, h.strands, h.resolution, h.length, h.crown, h.spread);
  };
  if (growth(hair) == growth(old)) return;
  hair.points.clear();
  hair.velocities.clear();
  hair.remaining.clear();
}

/// Returns the first particle's position for a rope, and the bottom centre of the bounds for any other aggregate, m.
glm::dvec3 base_point(const World& world, AggregateId id) {
  const AggregateDef def = world.get(id);
  if (def.type == AggregateType::Rope) return world.position(def.particles.front());
  const Bounds bounds = bounds_of(world, id);
  return {bounds.centre().x, bounds.min.y, bounds.centre().z};
}

/// Redefines an aggregate and returns its new parts, if the engine rebuilt it. A rebuilt aggregate is moved back to
/// where the old one was, unless the edit sets its position.
std::vector<Thing> set_aggregate(World& world, AggregateId id, const AggregateDef& def) {
  const bool stays = def.position == world.get(id).position;
  const glm::dvec3 base = base_point(world, id);
  world.set(id, def);
  const std::vector<ParticleId> particles = world.get(id).particles;
  if (particles == def.particles) return {};
  const glm::dvec3 shift = stays ? base - base_point(world, id) : glm::dvec3(0);
  for (const ParticleId particle : particles) {
    ParticleDef moved = world.get(particle);
    moved.position += shift;
    world.set(particle, moved);
  }
  return parts_of(world, id);
}

void check_name_is_free(const World& world, const FieldChange& change) {
  const auto* name = std::any_cast<std::string>(&change.value);
  if (change.key != "name" || name == nullptr || *name == name_of(world, change.thing)) return;
  if (thing_named(world, *name)) throw Error("name", "only one thing can be named \"" + *name + "\"");
}

/// Applies changes that all belong to one thing, and returns any things that this created.
std::vector<Thing> change_thing(World& world, std::span<const FieldChange> changes) {
  const Thing& thing = changes.front().thing;
  if (!contains(world, thing)) return {};
  Definition def = definition_of(world, thing);
  const std::vector<Field> all = fields_of(def);
  bool changed = false;
  bool state_given = false;
  for (const FieldChange& change : changes) {
    check_name_is_free(world, change);
    changed |= assign(all, change.key, change.value);
    state_given |= change.key == "points";
  }
  if (!changed) return {};
  if (const auto* id = std::get_if<AggregateId>(&thing)) return set_aggregate(world, *id, std::get<AggregateDef>(def));
  if (const auto* id = std::get_if<HairId>(&thing)) refit(std::get<HairDef>(def), world.get(*id));
  if (const auto* id = std::get_if<ClothId>(&thing); id != nullptr && !state_given) {
    refit(std::get<ClothDef>(def), world.get(*id));
  }
  redefine(world, thing, def);
  return {};
}

std::vector<Thing> with_parts(const World& world, const std::vector<Thing>& listed) {
  std::vector<Thing> made = listed;
  for (const Thing& thing : listed) {
    const AggregateId* id = std::get_if<AggregateId>(&thing);
    if (id != nullptr) std::ranges::copy(parts_of(world, *id), std::back_inserter(made));
  }
  return made;
}

std::vector<Thing> create_things(World& world, const Create& edit) {
  std::vector<Thing> made;
  made.reserve(edit.definitions.size());
  for (const Definition& def : edit.definitions) made.push_back(create(world, def));
  return with_parts(world, made);
}

void set_scene_field(Scene& scene, const SetSceneField& edit) {
  if (assign(fields(scene.info), edit.key, edit.value)) return internal::check_info(scene.info);
  WorldDef settings = scene.world.settings();
  if (!assign(fields(settings), edit.key, edit.value)) throw Error(edit.key, "the scene has no such field");
  scene.world.set(settings);
}

void set_controls(Scene& scene, const SetControls& edit) {
  for (const ControlDef& control : edit.controls) internal::check_control(control);
  scene.info.controls = edit.controls;
}

void remove_things(World& world, const Remove& edit) {
  for (const Thing& thing : edit.things) internal::remove_if_present(world, thing);
}

void set_rules(SceneInfo& info, const SetRules& edit) {
  internal::check_variables(edit.variables);
  internal::check_parts(edit.parts);
  if (edit.challenge) internal::check_challenge(*edit.challenge, edit.parts);
  if (edit.rules.size() > internal::kMostRules) throw Error("A scene holds at most 10,000 rules");
  std::tie(info.variables, info.rules, info.parts, info.challenge) =
      std::tie(edit.variables, edit.rules, edit.parts, edit.challenge);
}

void set_variable(SceneInfo& info, const SetVariable& edit) {
  VariableDef& variable = info.variables[internal::variable_index(info, edit.name)];
  variable.value = edit.value;
  internal::check_variable(variable);
  internal::forget_saved_value(info, edit.name);
}

/// Applies changes, and makes the rules follow the names that they give. An aggregate passes its name on to its
/// particles, so every name that a rule uses is looked at again.
std::vector<Thing> change_things(Scene& scene, const std::vector<FieldChange>& changes) {
  std::vector<RuleDef>& rules = scene.info.rules;
  if (rules.empty() || std::ranges::count(changes, "name", &FieldChange::key) == 0)
    return apply_changes(scene.world, changes);
  std::map<std::string, std::optional<Thing>> used;
  const internal::ThingIndex before(scene.world);
  const auto note = [&](internal::Scope scope, const std::string& name) {
    if (scope == internal::Scope::Thing) used[name] = before.named(name);
    return name;
  };
  for (const RuleDef& rule : rules) internal::renamed(rule, note, scene.info.parts);
  std::vector<Thing> made = apply_changes(scene.world, changes);
  const auto rename = [&](internal::Scope scope, const std::string& name) {
    if (scope != internal::Scope::Thing || !used[name] || !contains(scene.world, *used[name])) return name;
    std::string now = name_of(scene.world, *used[name]);
    if (now.empty()) throw Error("name", "a rule uses this thing, so it needs one");
    return now;
  };
  for (RuleDef& rule : rules) rule = internal::renamed(rule, rename, scene.info.parts);
  return made;
}

}  // namespace

SetRules rules_edit(const SceneInfo& info, std::string label) {
  return {std::move(label), info.variables, info.rules, info.parts, info.challenge};
}

std::vector<FieldChange> changes_of(const World& world, const Edit& edit) {
  if (const auto* many = std::get_if<SetFields>(&edit)) return many->changes;
  std::vector<FieldChange> changes;
  if (const auto* set = std::get_if<SetField>(&edit)) {
    for (const Thing& thing : set->things) changes.push_back({thing, set->key, set->value});
  }
  const auto* place = std::get_if<SetPositions>(&edit);
  for (std::size_t i = 0; place != nullptr && i < place->things.size(); ++i) {
    if (!contains(world, place->things[i])) continue;
    with_fields(world, place->things[i], [&](const std::vector<Field>& all) {
      const Field* where = position_field(all);
      if (where != nullptr) changes.push_back({place->things[i], std::string(where->key), place->positions[i]});
    });
  }
  return changes;
}

std::vector<Thing> apply_changes(World& world, const std::vector<FieldChange>& changes) {
  std::vector<Thing> made;
  for (auto first = changes.begin(); first != changes.end();) {
    const auto last = std::find_if(first, changes.end(), [&](const FieldChange& c) { return c.thing != first->thing; });
    std::ranges::copy(change_thing(world, {first, last}), std::back_inserter(made));
    first = last;
  }
  return made;
}

std::vector<Thing> apply_edit(Scene& scene, const Edit& edit) {
  World& world = scene.world;
  std::vector<Thing> added;
  std::visit(Overloaded{[&](const SetSceneField& set) { set_scene_field(scene, set); },
                        [&](const SetControls& set) { set_controls(scene, set); },
                        [&](const SetGroups& set) { scene.info.groups = set.groups; },
                        [&](const AddScene& add) {
                          added = with_parts(world, internal::add_scene_in_place(scene, add.source, add.offset));
                        },
                        [&](const Create& add) { added = create_things(world, add); },
                        [&](const Remove& remove) { remove_things(world, remove); },
                        [&](const SetRules& set) { set_rules(scene.info, set); },
                        [&](const SetVariable& set) { set_variable(scene.info, set); },
                        [&](const auto&) { added = change_things(scene, changes_of(world, edit)); }},
             edit);
  note_placed(scene, edit, added);
  return added;
}

bool overwrites(const Edit& later, const Edit& earlier) {
  const auto same_field = [](const FieldChange& a, const FieldChange& b) {
    return a.thing == b.thing && a.key == b.key;
  };
  const auto same_targets = Overloaded{
      [](const SetField& a, const SetField& b) { return a.key == b.key && a.things == b.things; },
      [&](const SetFields& a, const SetFields& b) { return std::ranges::equal(a.changes, b.changes, same_field); },
      [](const SetSceneField& a, const SetSceneField& b) { return a.key == b.key; },
      [](const SetControls&, const SetControls&) { return true; },
      [](const SetGroups&, const SetGroups&) { return true; },
      [](const SetRules&, const SetRules&) { return true; },
      [](const SetVariable& a, const SetVariable& b) { return a.name == b.name; },
      [](const SetPositions& a, const SetPositions& b) { return a.things == b.things; },
      [](const auto&, const auto&) { return false; }};
  return std::visit(same_targets, later, earlier);
}

std::size_t edit_bytes(const Edit& edit) {
  const auto changes_bytes = [](const SetFields& set) {
    std::size_t bytes = set.changes.size() * sizeof(FieldChange);
    for (const FieldChange& change : set.changes) {
      if (const auto* points = std::any_cast<std::vector<glm::vec3>>(&change.value))
        bytes += points->size() * sizeof(glm::vec3);
    }
    return bytes;
  };
  const auto groups_bytes = [](const SetGroups& set) {
    std::size_t bytes = 0;
    for (const GroupDef& group : set.groups) bytes += sizeof(GroupDef) + group.members.size() * sizeof(Thing);
    return bytes;
  };
  const auto rules_bytes = [](const SetRules& set) {
    std::size_t bytes = set.variables.size() * sizeof(VariableDef);
    for (const RuleDef& rule : set.rules) bytes += sizeof(RuleDef) + rule.actions.size() * sizeof(ActionDef);
    for (const PartDef& part : set.parts) bytes += part.text.size();
    return bytes;
  };
  const auto content_bytes = Overloaded{changes_bytes,
                                        rules_bytes,
                                        [](const SetVariable&) { return sizeof(FieldChange); },
                                        groups_bytes,
                                        [](const SetSceneField&) { return sizeof(FieldChange); },
                                        [](const SetControls& set) { return set.controls.size() * sizeof(ControlDef); },
                                        [](const AddScene& add) { return add.source.text.size(); },
                                        [](const Create& add) { return add.definitions.size() * sizeof(Definition); },
                                        [](const auto& listed) { return listed.things.size() * sizeof(FieldChange); }};
  return sizeof(Edit) + std::visit(content_bytes, edit);
}

std::string describe(const Edit& edit) {
  const auto set_text = [](std::string key) {
    std::ranges::replace(key, '_', ' ');
    return "set " + key;
  };
  return std::visit(Overloaded{[](const AddScene& add) { return "add " + add.source.name; },
                               [](const SetPositions&) { return std::string("move"); },
                               [](const Remove&) { return std::string("delete"); },
                               [](const SetControls&) { return std::string("set keys"); },
                               [&](const SetField& set) { return set_text(set.key); },
                               [&](const SetVariable& set) { return set_text(set.name); },
                               [&](const SetSceneField& set) { return set_text(set.key); },
                               [](const auto& labelled) { return labelled.label; }},
                    edit);
}

}  // namespace mulli::app
