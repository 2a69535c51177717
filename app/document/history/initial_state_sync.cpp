#include "document/history/initial_state_sync.hpp"

#include "document/edit/connections.hpp"
#include "document/edit/edits.hpp"
#include "document/edit/transform.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <array>

namespace mulli::app {
namespace {

constexpr std::array<std::string_view, 6> kPoseKeys{"position", "rotation", "origin", "pinned", "pins", "type"};
constexpr std::array<std::string_view, 4> kConnectionKeys{"a", "b", "frames", "clips"};

class InitialStateSync {
 public:
  InitialStateSync(const World& now, VersionedScene& start, InitialHandles& handles)
      : now_(now), start_(start), handles_(handles) {}

  void apply(const Edit& edit, const std::vector<Thing>& added) {
    const std::vector<FieldChange> changes = changes_of(now_, edit);
    const std::vector<Thing> made = edit_start(changes.empty() ? translated(edit, added) : translated(changes));
    for (std::size_t i = 0; i < added.size(); ++i) {
      const Thing initial_handle = i < made.size() ? made[i] : null_like(added[i]);
      if (initial_handle != added[i]) handles_[added[i]] = initial_handle;
    }
    if (now_.step_count() > 0) align(changes, changes.empty() ? added : std::vector<Thing>());
  }

 private:
  std::vector<Thing> edit_start(const Edit& edit) {
    Runtime no_keys_held;
    return start_.edit(edit, no_keys_held);
  }

  [[nodiscard]] Thing initial_handle(const Thing& thing) const {
    const auto other = handles_.find(thing);
    return other == handles_.end() ? thing : other->second;
  }

  /// Returns a thing's handle in the initial state. If an edit refers to a thing that an interaction spawned (a shot
  /// ball), this first copies that thing into the initial state. Spawned things hold no handles, so the copy needs no
  /// remapping.
  Thing adopt(const Thing& thing) {
    if (contains(now_, thing) && initial_handle(thing) == null_like(thing)) {
      handles_[thing] = edit_start(Create{"", {definition_of(now_, thing)}}).front();
    }
    return initial_handle(thing);
  }

  void translate(const std::vector<Field>& all) {
    map_references(all, [this](const Thing& thing) { return adopt(thing); });
  }

  Edit translated(std::vector<FieldChange> changes) {
    for (FieldChange& change : changes) {
      change.thing = initial_handle(change.thing);
      map_references(change.value, [this](const Thing& thing) { return adopt(thing); });
    }
    return SetFields{"", std::move(changes)};
  }

  Edit translated(Edit edit, const std::vector<Thing>& added) {
    if (auto* remove = std::get_if<Remove>(&edit)) {
      for (Thing& thing : remove->things) thing = initial_handle(thing);
    } else if (auto* set = std::get_if<SetControls>(&edit)) {
      for (ControlDef& control : set->controls) translate(fields(control));
    } else if (auto* grouping = std::get_if<SetGroups>(&edit)) {
      for (GroupDef& group : grouping->groups) {
        for (Thing& member : group.members) member = adopt(member);
      }
    } else if (auto* create = std::get_if<Create>(&edit)) {
      for (std::size_t i = 0; i < create->definitions.size(); ++i) {
        // A new joint or link copies its resolved frames and length, because its bodies may be elsewhere at time 0.
        if (is_one_of<JointId, LinkId>(added[i])) create->definitions[i] = definition_of(now_, added[i]);
        translate(fields_of(create->definitions[i]));
      }
    } else if (std::holds_alternative<SetPositions>(edit)) {
      return Remove{};  // every thing that the edit names is gone, so an empty edit will do
    }
    return edit;
  }

  void align(const std::vector<FieldChange>& changes, const std::vector<Thing>& added) {
    std::set<Thing> moved;
    std::set<Thing> connecting(added.begin(), added.end());
    for (const FieldChange& change : changes) {
      if (!contains(now_, change.thing)) continue;
      if (is_solid(change.thing) && std::ranges::count(kPoseKeys, change.key) > 0) moved.insert(change.thing);
      if (std::ranges::count(kConnectionKeys, change.key) > 0) connecting.insert(change.thing);
    }
    if (moved.empty() && connecting.empty()) return;
    const std::vector<Connection> connections = all_connections(now_);
    if (!moved.empty()) return copy_relative_poses(connections, moved);
    for (const Connection& connection : connections) {
      if (connecting.contains(connection.by)) moved.insert({connection.a, connection.b});
    }
    const bool all_new = std::ranges::all_of(
        moved, [&](const Thing& end) { return end == kWorld || (changes.empty() && connecting.contains(end)); });
    if (all_new) return;
    std::erase_if(moved, [&](const Thing& end) { return is_fixed(now_, end); });
    const auto anchors = [&](const Connection& connection) {
      return connecting.contains(connection.by) && (is_fixed(now_, connection.a) || is_fixed(now_, connection.b));
    };
    if (std::ranges::none_of(connections, anchors)) moved.erase(heaviest(moved));
    copy_relative_poses(connections, moved);
  }

  [[nodiscard]] Thing heaviest(const std::set<Thing>& solids) const {
    return *std::ranges::max_element(solids, {}, [&](const Thing& solid) {
      if (const auto* body = std::get_if<BodyId>(&solid)) return now_.mass(*body);
      const auto* particle = std::get_if<ParticleId>(&solid);
      return particle != nullptr ? now_.mass(*particle) : 0;
    });
  }

  /// Returns the solids that are directly connected to the given ones. All fixed solids count as kWorld.
  [[nodiscard]] std::set<Thing> neighbours(const std::vector<Connection>& connections,
                                           const std::set<Thing>& solids) const {
    std::set<Thing> found;
    for (const Connection& connection : connections) {
      if (!solids.contains(connection.a) && !solids.contains(connection.b)) continue;
      for (const Thing& end : {connection.a, connection.b}) {
        if (is_fixed(now_, end)) {
          found.insert(kWorld);
        } else if (!solids.contains(end)) {
          found.insert(end);
        }
      }
    }
    return found;
  }

  /// Gives the moved solids the same pose relative to their neighbour in the initial state as they have now. Two
  /// neighbours may have moved relative to each other since time 0; in that case the whole connected component takes
  /// its current poses.
  void copy_relative_poses(const std::vector<Connection>& connections, std::set<Thing> moved) {
    const std::set<Thing> held_by = neighbours(connections, moved);
    Thing base = held_by.empty() ? kWorld : heaviest_or_world(held_by);
    if (held_by.size() > 1 || std::holds_alternative<ClothId>(base)) {
      moved = connected_component(now_, connections, moved);
      if (neighbours(connections, moved).contains(kWorld) || std::holds_alternative<ClothId>(base)) base = kWorld;
    }
    const Transform back = to_initial_pose(base);
    std::vector<FieldChange> changes;
    for (const Thing& solid : moved)
      std::ranges::move(transform_changes(now_, solid, back), std::back_inserter(changes));
    edit_start(translated(std::move(changes)));
  }

  [[nodiscard]] Thing heaviest_or_world(const std::set<Thing>& solids) const {
    return solids.contains(kWorld) ? kWorld : heaviest(solids);
  }

  /// Returns the transform from a body's or particle's current pose to its pose at time 0.
  [[nodiscard]] Transform to_initial_pose(const Thing& solid) const {
    const Thing then = initial_handle(solid);
    if (!contains(start_.scene().world, then)) return {};
    if (const auto* particle = std::get_if<ParticleId>(&solid)) {
      return {.translation = start_.scene().world.position(std::get<ParticleId>(then)) - now_.position(*particle)};
    }
    const BodyId body = std::get<BodyId>(solid);
    return {.pivot = now_.position(body),
            .translation = start_.scene().world.position(std::get<BodyId>(then)) - now_.position(body),
            .rotation = start_.scene().world.rotation(std::get<BodyId>(then)) * glm::conjugate(now_.rotation(body))};
  }

  const World& now_;
  VersionedScene& start_;
  InitialHandles& handles_;
};

}  // namespace

void sync_initial_state(const World& now, const Edit& edit, const std::vector<Thing>& added, VersionedScene& start,
                        InitialHandles& handles) {
  InitialStateSync(now, start, handles).apply(edit, added);
}

}  // namespace mulli::app
