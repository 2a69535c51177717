#include "document/edit/transfer.hpp"

#include "document/edit/bounds.hpp"
#include "document/edit/connections.hpp"
#include "document/edit/edits.hpp"
#include "document/edit/groups.hpp"
#include "document/edit/things.hpp"

#include <mulli/internal/rule_runner.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace mulli::app {
namespace {

constexpr double kTouch = 0.02;  ///< the gap or overlap within which a thing rests on a surface, m

/// Returns the height of the highest surface under the corners and the middle of a box, and whether they all rest on
/// it.
std::pair<double, bool> support_of(const World& world, const Bounds& box) {
  double highest = -std::numeric_limits<double>::infinity();
  bool rests = true;
  for (const glm::dvec2 share : {glm::dvec2(0.5), {0.1, 0.1}, {0.1, 0.9}, {0.9, 0.1}, {0.9, 0.9}}) {
    const glm::dvec3 foot = box.min + box.size() * glm::dvec3(share.x, 0, share.y) - glm::dvec3(0, kTouch, 0);
    // The ray starts below the box, because the original of a copy is still in it.
    const bool held = !world.overlap(Sphere{0.001F}, foot, kNoRotation).empty();
    highest = std::max(highest, held ? box.min.y : surface_below(world, foot).value_or(highest));
    rests = rests && held;
  }
  return {highest, rests};
}

/// Returns the horizontal offsets that put `wanted` on ever wider rings around `near`, left and right first.
std::vector<glm::dvec3> offsets_around(const Bounds& wanted, const glm::dvec3& near, double gap, bool planar) {
  constexpr int kRings = 64;
  constexpr std::array<double, 8> kEighths{0, 4, 1, 3, 2, 7, 5, 6};
  const glm::dvec3 to_near = (near - wanted.centre()) * glm::dvec3(1, 0, planar ? 0 : 1);
  std::vector<glm::dvec3> offsets{to_near};
  double radius = 0;
  for (int ring = 0; ring < kRings; ++ring) {
    radius = 1.15 * radius + 2 * gap;
    for (int turn = 0; turn < (planar ? 2 : 8); ++turn) {
      const double angle = kEighths.at(turn) * std::numbers::pi / 4;
      offsets.push_back(to_near + radius * glm::dvec3(std::cos(angle), 0, turn < 2 ? 0 : std::sin(angle)));
    }
  }
  return offsets;
}

/// Returns an offset that puts `wanted` in the free space nearest to `near`. With `resting`, it is also on a surface.
glm::dvec3 free_offset(const World& world, const Bounds& wanted, const glm::dvec3& near, bool resting) {
  std::vector<Bounds> taken;
  for (const Thing& thing : all_except_floors(world)) taken.push_back(bounds_of(world, thing));
  const double gap = 0.1 * std::max({wanted.size().x, wanted.size().z, 0.1});
  const glm::dvec3 margin(gap, -std::min(kTouch, wanted.size().y / 4), gap);
  const std::vector<glm::dvec3> offsets = offsets_around(wanted, near, gap, world.settings().planar);
  std::optional<glm::dvec3> lowered;
  for (const glm::dvec3& offset : offsets) {
    const Bounds spot{wanted.min + offset - margin, wanted.max + offset + margin};
    if (std::ranges::any_of(taken, [&](const Bounds& other) { return other.overlaps(spot); })) continue;
    if (!resting) return offset;
    const auto [height, rests] = support_of(world, {wanted.min + offset, wanted.max + offset});
    if (rests) return offset;
    if (!lowered && std::isfinite(height) && height < wanted.min.y)
      lowered = offset + glm::dvec3(0, height - wanted.min.y, 0);
  }
  return lowered.value_or(offsets.front());
}

/// Returns whether the engine removes this thing by itself when its bodies or particles are removed.
bool is_attached(const World& world, const Thing& thing) {
  return is_one_of<JointId, LinkId, GearId, AggregateId>(thing) || parent_body(world, thing);
}

double floor_height(const World& world) {
  double height = std::numeric_limits<double>::infinity();
  for (const Thing& floor : floors(world)) height = std::min(height, bounds_of(world, floor).max.y);
  return height;
}

/// Removes the floors of a scene that is about to be added to a world. Its rules then name the world's floor instead.
void drop_floors(Scene& added, const World& world) {
  const std::string kept = name_of(world, floors(world).front());
  std::set<std::string> dropped;
  for (const Thing& floor : floors(added.world)) dropped.insert(name_of(added.world, floor));
  apply_edit(added, Remove{floors(added.world)});
  if (kept.empty() || internal::ThingIndex(added.world).named(kept)) return;
  const auto rename = [&](internal::Scope scope, const std::string& name) {
    return scope == internal::Scope::Thing && dropped.contains(name) ? kept : name;
  };
  for (RuleDef& rule : added.info.rules) rule = internal::renamed(rule, rename, added.info.parts);
  // A rule that names a missing thing is written as not enabled, unless that thing counts as removed.
  auto state = std::make_shared<RuleState>(added.info.rule_state ? *added.info.rule_state : RuleState{});
  state->removed.insert(kept);
  added.info.rule_state = std::move(state);
}

enum class Placing : std::uint8_t { Nearby, OnSurface, Apart };

AddScene placed(const World& world, const SceneSource& source, const glm::dvec3& near, Placing placing) {
  Scene added = load_scene(source);
  const Bounds bounds = bounds_of(added.world, all_except_floors(added.world));
  glm::dvec3 offset(0);
  if (!bounds.empty()) {
    const bool loose = is_loose(added.world);
    if (const double rise = floor_height(world) - floor_height(added.world); std::isfinite(rise)) {
      offset.y = rise;
      drop_floors(added, world);
    }
    if (placing == Placing::OnSurface && loose) offset.y = near.y - bounds.min.y;
    const bool resting = loose && placing == Placing::Nearby && support_of(world, bounds).second;
    Bounds wanted{bounds.min + offset, bounds.max + offset};
    if (placing == Placing::Apart) wanted.min.y = std::min(wanted.min.y, floor_height(world));
    offset += free_offset(world, wanted, near, resting);
  }
  return {{.name = source.name, .text = write_scene(added)}, offset};
}

}  // namespace

Scene extract_things(const Scene& scene, const std::set<Thing>& selection) {
  Scene copy = copy_scene(scene.world.snapshot(), {.controls = scene.info.controls});
  for (const GroupDef& group : scene.info.groups) {
    if (std::ranges::includes(selection, members_of(scene.world, group))) copy.info.groups.push_back(group);
  }
  const std::vector<Thing> kept = with_particles(copy.world, selection);
  std::vector<Thing> others = all_things(copy.world);
  std::erase_if(others, [&](const Thing& thing) {
    return std::ranges::binary_search(kept, thing) || is_attached(copy.world, thing);
  });
  apply_edit(copy, Remove{others});
  return copy;
}

std::string copy_things(const Scene& scene, const std::set<Thing>& selection) {
  return write_scene(extract_things(scene, selection));
}

Scene part_from(const Scene& scene, const std::set<Thing>& selection) {
  std::set<Thing> wanted = selection;
  for (const JointId id : only<JointId>(selection)) wanted.insert(scene.world.get(id).a);
  Scene part = extract_things(scene, jointed_component(scene.world, wanted));
  std::vector<Thing> solids = all_things(part.world);
  if (solids.empty()) throw Error("the selection holds nothing that can stand alone");
  std::erase_if(solids, [](const Thing& thing) { return !is_one_of<BodyId, ParticleId>(thing); });
  for (const char* key : {"velocity", "angular_velocity"}) apply_edit(part, SetField{solids, key, glm::vec3(0)});
  return part;
}

AddScene add_nearby(const World& world, const SceneSource& source, const glm::dvec3& near) {
  return placed(world, source, near, Placing::Nearby);
}

AddScene add_at(const World& world, const SceneSource& source, const glm::dvec3& point) {
  return placed(world, source, point, Placing::OnSurface);
}

AddScene add_apart(const World& world, const SceneSource& source, const glm::dvec3& near) {
  return placed(world, source, near, Placing::Apart);
}

std::optional<double> surface_below(const World& world, const glm::dvec3& point) {
  const std::optional<CastHit> hit = world.cast_ray({point, {0, -1, 0}, 1000});
  return hit ? std::optional(hit->point.y) : std::nullopt;
}

}  // namespace mulli::app
