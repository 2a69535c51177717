#include "document/edit/field_edit.hpp"

#include "document/edit/connections.hpp"
#include "document/edit/edits.hpp"
#include "document/edit/transform.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>

namespace mulli::app {
namespace {

/// Returns the edit that changes a joint's body, anchor or axis. It recomputes both frames, so that the joint is not
/// strained.
SetFields with_new_frames(const World& world, const std::vector<Thing>& joints, const std::string& key,
                          const std::any& value) {
  SetFields edit{"set " + key};
  for (const Thing& thing : joints) {
    JointDef joint = world.get(std::get<JointId>(thing));
    JointFrame placed = frame_in_world(world, joint.a, joint.frames.value_or(JointFrames{}).a);
    // A wheel has spun about its axle, so only the frame on b still says which way its suspension lies.
    if (joint.type >= JointType::General) placed.rotation = frame_in_world(world, joint.b, joint.frames->b).rotation;
    if (key == "y_axis") {
      const glm::vec3 local = glm::conjugate(placed.rotation) * std::any_cast<glm::vec3>(value);
      placed.rotation *= glm::angleAxis(std::atan2(local.z, local.y), glm::vec3(1, 0, 0));
    }
    if (key == "a") joint.a = std::any_cast<BodyId>(value);
    if (key == "b") joint.b = std::any_cast<BodyId>(value);
    if (key == "anchor") placed.position = std::any_cast<glm::dvec3>(value);
    if (key == "axis") {
      const auto axis = std::any_cast<glm::vec3>(value);
      if (glm::length(axis) < 1e-6F) throw Error("axis", "has no length, and so no direction");
      placed.rotation = glm::quat(glm::normalize(joint.axis), glm::normalize(axis)) * placed.rotation;
    }
    const JointFrames frames{frame_on_body(world, joint.a, placed), frame_on_body(world, joint.b, placed)};
    edit.changes.insert(edit.changes.end(), {{thing, key, value}, {thing, "frames", std::optional(frames)}});
  }
  return edit;
}

/// Returns the edit that changes a link's end, anchor or type, together with the length that leaves it unstrained. A
/// new end is attached at its centre.
SetFields relinked(const World& world, const std::vector<Thing>& links, const std::string& key, const std::any& value) {
  SetFields edit{"set " + key};
  for (const Thing& thing : links) {
    LinkDef old = world.get(std::get<LinkId>(thing));
    LinkDef link = old;
    assign(fields(link), key, value);
    if (link.a != old.a) link.anchor_a = glm::vec3(0);
    if (link.b != old.b) link.anchor_b = glm::vec3(0);
    old.type = link.type;
    edit.changes.insert(edit.changes.end(), {{thing, key, value},
                                             {thing, "anchor_a", link.anchor_a},
                                             {thing, "anchor_b", link.anchor_b},
                                             {thing, "length", unstrained_length(world, old, span_of(world, link))}});
  }
  return edit;
}

/// Anchors are measured from the centre of mass. This adds the changes that keep them in place when it moves.
void keep_anchors(const World& world, BodyId id, const BodyDef& changed, std::vector<FieldChange>& changes) {
  World alone;
  const glm::vec3 shift = -anchor_at(world, id, alone.position(alone.add(changed)));
  if (glm::length(shift) < 1e-6F) return;
  const auto keep = [&]<class Id>(Id other) {
    if constexpr (std::is_same_v<Id, LinkId>) {
      LinkDef link = world.get(other);
      for (CableGuide& guide : link.via) guide.anchor += guide.body == id ? shift : glm::vec3(0);
      if (std::ranges::count(link.via, id, &CableGuide::body) > 0) changes.push_back({other, "via", link.via});
      if (link.a == LinkEnd(id)) changes.push_back({other, "anchor_a", link.anchor_a + shift});
      if (link.b == LinkEnd(id)) changes.push_back({other, "anchor_b", link.anchor_b + shift});
    } else if constexpr (std::is_same_v<Id, ClothId>) {
      std::vector<ClothClip> clips = world.get(other).clips;
      for (ClothClip& clip : clips) {
        if (clip.body == id && clip.anchor) *clip.anchor += shift;
      }
      if (std::ranges::count(clips, id, &ClothClip::body) > 0) changes.push_back({other, "clips", clips});
    } else if constexpr (requires { world.get(other).anchor + world.get(other).direction; }) {
      if (world.get(other).body == id) changes.push_back({other, "anchor", world.get(other).anchor + shift});
    }
  };
  for (const Thing& thing : all_things(world)) std::visit(keep, thing);
}

SetFields recentred(const World& world, const std::vector<Thing>& bodies, const std::string& key,
                    const std::any& value) {
  SetFields edit{describe(SetField{.key = key})};
  for (const BodyId id : only<BodyId>(bodies)) {
    BodyDef changed = world.get(id);
    assign(fields(changed), key, value);
    edit.changes.push_back({id, key, value});
    keep_anchors(world, id, changed, edit.changes);
  }
  return edit;
}

/// Returns the edit that sets the position or the rotation of a body or a particle, as a drag would.
SetFields posed(const World& world, const Thing& thing, const std::string& key, const std::any& value) {
  const BodyId* id = std::get_if<BodyId>(&thing);
  Transform transform{.pivot = id != nullptr ? world.get(*id).position : world.position(std::get<ParticleId>(thing))};
  if (key == "position") transform.translation = std::any_cast<glm::dvec3>(value) - transform.pivot;
  if (key == "rotation" && id != nullptr)
    transform.rotation = std::any_cast<glm::quat>(value) * glm::conjugate(world.rotation(*id));
  SetFields edit = transformed(world, {thing}, transform, "set " + key);
  edit.changes.push_back({thing, key, value});  // sets the typed value exactly, without the transform's rounding
  return edit;
}

}  // namespace

Edit field_edit(const World& world, const std::vector<Thing>& things, const std::string& key, const std::any& value) {
  const Thing& first = things.front();
  const auto is = [&](std::initializer_list<std::string_view> keys) { return std::ranges::count(keys, key) > 0; };
  if (is_one_of<JointId>(first) && is({"a", "b", "anchor", "axis", "y_axis"}))
    return with_new_frames(world, things, key, value);
  if (is_one_of<LinkId>(first) && is({"a", "b", "anchor_a", "anchor_b", "type"}))
    return relinked(world, things, key, value);
  if (is_one_of<BodyId>(first) && is({"shape", "centre_of_mass"})) return recentred(world, things, key, value);
  if (is_one_of<BodyId, ParticleId>(first) && things.size() == 1 && is({"position", "rotation"}))
    return posed(world, first, key, value);
  return SetField{things, key, value};
}

}  // namespace mulli::app
