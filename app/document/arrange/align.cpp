#include "document/arrange/align.hpp"

#include "document/edit/connections.hpp"
#include "document/edit/groups.hpp"
#include "document/edit/transform.hpp"

#include <algorithm>
#include <map>

namespace mulli::app {
namespace {

/// Things that move as one.
struct Unit {
  std::set<Thing> things;
  Bounds bounds;
};

std::multimap<Thing, Thing> neighbours_among(const Scene& scene, const std::set<Thing>& things, bool by_group) {
  std::multimap<Thing, Thing> neighbours;
  const auto join = [&](const Thing& a, const Thing& b) {
    if (things.contains(a) && things.contains(b)) neighbours.insert({{a, b}, {b, a}});
  };
  for (const Connection& connection : all_connections(scene.world)) join(connection.a, connection.b);
  for (const GroupDef& group : by_group ? scene.info.groups : std::vector<GroupDef>()) {
    const std::vector<Thing> members = with_particles(scene.world, members_of(scene.world, group));
    for (const Thing& member : members) join(members.front(), member);
  }
  return neighbours;
}

/// Splits a selection into units. If it lies within one group, its members are the units.
std::vector<Unit> units_of(const Scene& scene, const std::set<Thing>& selection) {
  const World& world = scene.world;
  const std::vector<Thing> listed = with_particles(world, selection);
  std::set<Thing> left(listed.begin(), listed.end());
  std::erase_if(
      left, [&](const Thing& thing) { return is_one_of<JointId, LinkId, GearId>(thing) || parent_body(world, thing); });
  const GroupDef* group = selection.empty() ? nullptr : group_of(scene.info, *selection.begin());
  const bool one_group = group != nullptr && std::ranges::includes(members_of(world, *group), selection);
  const std::multimap<Thing, Thing> neighbours = neighbours_among(scene, left, !one_group);
  std::vector<Unit> units;
  while (!left.empty()) {
    std::vector<Thing> found{left.extract(left.begin()).value()};
    for (std::size_t i = 0; i < found.size(); ++i) {
      const auto [first, last] = neighbours.equal_range(found[i]);
      for (auto next = first; next != last; ++next) {
        if (left.erase(next->second) > 0) found.push_back(next->second);
      }
    }
    units.push_back({{found.begin(), found.end()}, bounds_of(world, found)});
  }
  return units;
}

void shift(const World& world, const Unit& unit, int axis, double distance, SetFields& edit) {
  Transform transform;
  transform.translation[axis] = distance;
  std::ranges::move(transformed(world, unit.things, transform, "").changes, std::back_inserter(edit.changes));
}

}  // namespace

SetFields aligned(const Scene& scene, const std::set<Thing>& things, int axis, Side side) {
  const std::vector<Unit> units = units_of(scene, things);
  if (units.size() < 2) throw Error("Select two or more things that are not connected");
  const auto edge = [&](const Bounds& bounds) {
    return (side == Side::Low ? bounds.min : side == Side::High ? bounds.max : bounds.centre())[axis];
  };
  Bounds all;
  for (const Unit& unit : units) all.add(unit.bounds);
  SetFields edit{"align"};
  for (const Unit& unit : units) shift(scene.world, unit, axis, edge(all) - edge(unit.bounds), edit);
  return edit;
}

SetFields distributed(const Scene& scene, const std::set<Thing>& things, int axis) {
  std::vector<Unit> units = units_of(scene, things);
  if (units.size() < 3) throw Error("Select three or more things that are not connected");
  std::ranges::stable_sort(units, {}, [&](const Unit& unit) { return unit.bounds.centre()[axis]; });
  double next = units.front().bounds.min[axis];
  double free = units.back().bounds.max[axis] - next;
  for (const Unit& unit : units) free -= unit.bounds.size()[axis];
  SetFields edit{"distribute"};
  for (const Unit& unit : units) {
    shift(scene.world, unit, axis, next - unit.bounds.min[axis], edit);
    next += unit.bounds.size()[axis] + free / static_cast<double>(units.size() - 1);
  }
  return edit;
}

}  // namespace mulli::app
