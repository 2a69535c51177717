#include "document/edits.hpp"

#include "document/things.hpp"

#include <glm/common.hpp>

#include <algorithm>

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
void recut(ClothDef& cloth, const ClothDef& old) {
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

void check_name_is_free(const World& world, const SetField& edit) {
  const auto* name = std::any_cast<std::string>(&edit.value);
  if (edit.key != "name" || name == nullptr || name->empty() || edit.things.empty()) return;
  const auto has_it = [&](const Thing& other) { return other != edit.things[0] && name_of(world, other) == *name; };
  if (edit.things.size() > 1 || std::ranges::any_of(all_things(world), has_it)) {
    throw Error("name", "only one thing can be named \"" + *name + "\"");
  }
}

void set_field(World& world, const SetField& edit) {
  check_name_is_free(world, edit);
  const auto set = [&]<class IdType>(IdType id) {
    if (!world.contains(id)) return;
    auto def = world.get(id);
    if (!assign(def, edit.key, edit.value)) return;
    if constexpr (std::is_same_v<IdType, ClothId>) recut(def, world.get(id));
    world.set(id, def);
  };
  for (const Thing& thing : edit.things) std::visit(set, thing);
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
  std::visit(Overloaded{[&](const SetField& set) { set_field(scene.world, set); },
                        [&](const SetSceneField& set) { set_scene_field(scene, set); },
                        [&](const AddScene& add) { added = add_scene(scene, add.source, add.offset); },
                        [&](const Remove& remove) { remove_things(scene.world, remove); }},
             edit);
  return added;
}

std::string describe(const Edit& edit) {
  const auto set_text = [](std::string key) {
    std::ranges::replace(key, '_', ' ');
    return "set " + key;
  };
  return std::visit(Overloaded{[](const AddScene& add) { return "add " + add.source.name; },
                               [](const Remove&) { return std::string("delete"); },
                               [&](const auto& set) { return set_text(set.key); }},
                    edit);
}

}  // namespace mulli::app
