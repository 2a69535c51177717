#include "document/edit/groups.hpp"

#include "document/edit/connections.hpp"

#include <algorithm>

namespace mulli::app {

std::set<Thing> members_of(const World& world, const GroupDef& group) {
  std::set<Thing> members(group.members.begin(), group.members.end());
  std::erase_if(members, [&](const Thing& member) { return !contains(world, member); });
  return members;
}

const GroupDef* group_of(const SceneInfo& info, const Thing& thing) {
  const auto found = std::ranges::find_if(
      info.groups, [&](const GroupDef& group) { return std::ranges::count(group.members, thing) > 0; });
  return found == info.groups.end() ? nullptr : &*found;
}

std::set<Thing> all_in_groups(const Scene& scene, bool GroupDef::*flag) {
  const World& world = scene.world;
  std::set<Thing> things;
  for (const GroupDef& group : scene.info.groups) {
    if (group.*flag) things.merge(members_of(world, group));
  }
  if (things.empty()) return things;
  for (const Thing& thing : with_particles(world, things)) things.insert(thing);
  for (const Thing& thing : all_things(world)) {
    if (!is_one_of<BodyId, ParticleId>(thing) && things.contains(parent_body(world, thing))) things.insert(thing);
  }
  for (const auto& [by, a, b] : all_connections(world)) {
    if (things.contains(a) && (b == kWorld || things.contains(b))) things.insert(by);
  }
  return things;
}

SetGroups grouped(const Scene& scene, const std::set<Thing>& things) {
  SetGroups edit{"group", ungrouped(scene, things).groups};
  std::string name;
  for (int number = 1; name.empty() || std::ranges::count(edit.groups, name, &GroupDef::name) > 0; ++number)
    name = "group " + std::to_string(number);
  edit.groups.push_back({name, {things.begin(), things.end()}});
  return edit;
}

SetGroups ungrouped(const Scene& scene, const std::set<Thing>& things) {
  SetGroups edit{"ungroup", scene.info.groups};
  for (GroupDef& group : edit.groups) {
    std::erase_if(group.members,
                  [&](const Thing& member) { return things.contains(member) || !contains(scene.world, member); });
  }
  std::erase_if(edit.groups, [](const GroupDef& group) { return group.members.empty(); });
  return edit;
}

}  // namespace mulli::app
