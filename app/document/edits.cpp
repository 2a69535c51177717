#include "document/edits.hpp"

#include "document/things.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <tuple>

namespace mulli::app {
namespace {

/// False when the definition has no such field.
template <class Def>
bool assign(Def& def, const std::string& key, const std::any& value) {
  const std::vector<Field> all = fields(def);
  const Field* field = find_field(all, key);
  const auto copy = [&]<class T>(T* out) {
    const T* given = std::any_cast<T>(&value);
    if (given != nullptr) *out = *given;
    return given != nullptr;
  };
  return field != nullptr &&
         std::visit(Overloaded{[&](Choice choice) { return copy(choice.value); }, copy}, field->value);
}

/// A sheet cut to a new size starts flat, with its pins at the same places along its edges.
void refit(ClothDef& cloth, const ClothDef& old) {
  if (cloth.resolution == old.resolution && cloth.u == old.u && cloth.v == old.v) return;
  cloth.points.clear();
  cloth.velocities.clear();
  cloth.torn.clear();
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

/// Hair with other roots or other strands grows anew.
void refit(HairDef& hair, const HairDef& old) {
  const auto growth = [](const HairDef& h) { return std::tie(h.strands, h.resolution, h.length, h.crown, h.spread); };
  if (growth(hair) == growth(old)) return;
  hair.points.clear();
  hair.velocities.clear();
}

void append_parts(std::vector<Thing>& made, const World& world, AggregateId id) {
  const std::vector<Thing> parts = parts_of(world, id);
  made.insert(made.end(), parts.begin(), parts.end());
}

void check_name_is_free(const World& world, const SetField& edit) {
  const auto* name = std::any_cast<std::string>(&edit.value);
  if (edit.key != "name" || name == nullptr || name->empty() || edit.things.empty()) return;
  const auto has_it = [&](const Thing& other) { return other != edit.things[0] && name_of(world, other) == *name; };
  if (edit.things.size() > 1 || std::ranges::any_of(all_things(world), has_it)) {
    throw Error("name", "only one thing can be named \"" + *name + "\"");
  }
}

std::vector<Thing> set_field(World& world, const SetField& edit) {
  check_name_is_free(world, edit);
  std::vector<Thing> made;
  const auto set = [&]<class IdType>(IdType id) {
    if (!world.contains(id)) return;
    auto def = world.get(id);
    if (!assign(def, edit.key, edit.value)) return;
    if constexpr (requires { refit(def, def); }) refit(def, world.get(id));
    world.set(id, def);
    if constexpr (std::is_same_v<IdType, AggregateId>) {
      if (world.get(id).particles != def.particles) append_parts(made, world, id);
    }
  };
  for (const Thing& thing : edit.things) std::visit(set, thing);
  return made;
}

void place_things(World& world, const Place& edit) {
  for (std::size_t i = 0; i < edit.things.size(); ++i) {
    const auto place = [&](auto id) {
      auto def = world.get(id);
      if (glm::dvec3* where = place_in(fields(def))) *where = edit.places[i];
      world.set(id, def);
    };
    if (contains(world, edit.things[i])) std::visit(place, edit.things[i]);
  }
}

std::vector<Thing> add_things(Scene& scene, const AddScene& edit) {
  const std::vector<Thing> listed = add_scene(scene, edit.source, edit.offset);
  std::vector<Thing> made = listed;
  for (const Thing& thing : listed) {
    if (const AggregateId* id = std::get_if<AggregateId>(&thing)) append_parts(made, scene.world, *id);
  }
  return made;
}

void set_scene_field(Scene& scene, const SetSceneField& edit) {
  if (assign(scene.info, edit.key, edit.value)) return;
  WorldDef settings = scene.world.settings();
  if (!assign(settings, edit.key, edit.value)) throw Error(edit.key, "the scene has no such field");
  scene.world.set(settings);
}

void remove_things(World& world, const Remove& edit) {
  for (const Thing& thing : edit.things) {
    if (contains(world, thing)) std::visit([&](auto id) { world.remove(id); }, thing);
  }
}

}  // namespace

std::vector<Thing> apply_edit(Scene& scene, const Edit& edit) {
  std::vector<Thing> added;
  std::visit(Overloaded{[&](const SetField& set) { added = set_field(scene.world, set); },
                        [&](const Place& place) { place_things(scene.world, place); },
                        [&](const SetSceneField& set) { set_scene_field(scene, set); },
                        [&](const AddScene& add) { added = add_things(scene, add); },
                        [&](const Remove& remove) { remove_things(scene.world, remove); }},
             edit);
  return added;
}

std::string describe(const Edit& edit) {
  const auto set_text = [](std::string key) {
    std::ranges::replace(key, '_', ' ');
    return "set " + key;
  };
  return std::visit(
      Overloaded{[](const AddScene& add) { return "add " + add.source.name; },
                 [](const Place&) { return std::string("move"); }, [](const Remove&) { return std::string("delete"); },
                 [&](const auto& set) { return set_text(set.key); }},
      edit);
}

}  // namespace mulli::app
