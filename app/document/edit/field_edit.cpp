#include "document/edit/field_edit.hpp"

#include "document/edit/connections.hpp"
#include "document/edit/transform.hpp"

#include <glm/gtc/quaternion.hpp>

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

/// Returns the edit that attaches one end of a link to the centre of another thing. A rod or a cable also takes the new
/// distance as its length.
SetFields relinked(const World& world, const std::vector<Thing>& links, const std::string& key, const LinkEnd& end) {
  SetFields edit{"set " + key};
  for (const Thing& thing : links) {
    const LinkDef link = world.get(std::get<LinkId>(thing));
    if (end == (key == "a" ? link.a : link.b)) continue;
    const glm::dvec3 other =
        key == "a" ? anchor_point(world, link.b, link.anchor_b) : anchor_point(world, link.a, link.anchor_a);
    const auto span = static_cast<float>(glm::distance(other, anchor_point(world, end, glm::vec3(0))));
    edit.changes.insert(edit.changes.end(), {{thing, key, end}, {thing, "anchor_" + key, glm::vec3(0)}});
    if (link.type != LinkType::Spring) edit.changes.push_back({thing, "length", std::optional(span)});
  }
  return edit;
}

}  // namespace

Edit field_edit(const World& world, const std::vector<Thing>& things, const std::string& key, const std::any& value) {
  const Thing& first = things.front();
  if (std::holds_alternative<JointId>(first) && (key == "a" || key == "b" || key == "anchor" || key == "axis")) {
    return with_new_frames(world, things, key, value);
  }
  if (std::holds_alternative<LinkId>(first) && (key == "a" || key == "b"))
    return relinked(world, things, key, std::any_cast<LinkEnd>(value));
  const BodyId* id = std::get_if<BodyId>(&first);
  if (id == nullptr || things.size() > 1 || (key != "position" && key != "rotation"))
    return SetField{things, key, value};
  const BodyDef body = world.get(*id);
  Transform transform{.pivot = body.position};
  if (key == "position") transform.translation = std::any_cast<glm::dvec3>(value) - body.position;
  if (key == "rotation") transform.rotation = std::any_cast<glm::quat>(value) * glm::conjugate(body.rotation);
  SetFields edit = transformed(world, {first}, transform, "set " + key);
  edit.changes.push_back({first, key, value});  // sets the typed value exactly, without the transform's rounding
  return edit;
}

}  // namespace mulli::app
