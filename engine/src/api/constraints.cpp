// Adding, reading, changing and removing joints and links.
#include "api/checks.hpp"
#include "state/attachments.hpp"
#include "state/transmissions.hpp"
#include "step/simulation.hpp"

#include <fmt/core.h>

#include <numbers>

namespace mulli {
namespace {

JointFrame frame_on(const WorldState& state, BodyId id, const JointFrame& in_world) {
  if (!id) return in_world;
  const Body& body = state.bodies[id.index];
  const quat inverse = glm::conjugate(body.rotation);
  return {rotate(inverse, in_world.position - origin_of(body, state.details[id.index])), inverse * in_world.rotation};
}

JointFrame frame_in_world(const WorldState& state, BodyId id, const JointFrame& frame) {
  if (!id) return frame;
  const Body& body = state.bodies[id.index];
  return {origin_of(body, state.details[id.index]) + rotate(body.rotation, frame.position),
          body.rotation * frame.rotation};
}

/// Returns the y axis of a joint's frames in the world, from their x axis.
vec3 y_axis_of(const JointDef& def, const vec3& x) {
  if (!is_general(def.type)) return perpendicular(x);
  const vec3 z = glm::cross(x, glm::normalize(def.y_axis));
  if (glm::length(z) > 1e-3F) return glm::normalize(glm::cross(z, x));
  if (def.type == JointType::Wheel) throw Error("y_axis", "is along the axle, so the suspension has no direction");
  return perpendicular(x);
}

/// Returns the local frames of a joint that is defined by an anchor and an axis in world space.
JointFrames frames_at(const WorldState& state, const JointDef& def) {
  const vec3 x = glm::normalize(def.axis);
  const vec3 y = y_axis_of(def, x);
  const JointFrame in_world{def.anchor, glm::quat_cast(mat3(x, y, glm::cross(x, y)))};
  return {frame_on(state, def.a, in_world), frame_on(state, def.b, in_world)};
}

/// Moves the frames of a definition from World::get to its edited anchor, and turns them to its edited axis. Both
/// frames move alike, so the joint keeps its coordinate.
JointFrames follow_edits(const WorldState& state, const JointDef& def, const JointFrames& frames) {
  check_position("anchor", def.anchor);
  check_direction("axis", def.axis);
  const JointFrame a = frame_in_world(state, def.a, frames.a);
  const dvec3 anchor = def.anchor != def.found->anchor ? def.anchor : a.position;
  const quat turn =
      def.axis != def.found->axis ? quat(a.rotation * vec3(1, 0, 0), glm::normalize(def.axis)) : kNoRotation;
  const auto moved = [&](BodyId id, const JointFrame& frame) {
    const JointFrame old = frame_in_world(state, id, frame);
    return frame_on(state, id, {anchor + rotate(turn, old.position - a.position), turn * old.rotation});
  };
  return {moved(def.a, frames.a), moved(def.b, frames.b)};
}

Joint make(const WorldState& state, const JointDef& def) {
  slot_of(state, def.a, "a");
  if (def.b) slot_of(state, def.b, "b");
  check(def);
  JointFrames frames = def.frames ? *def.frames : frames_at(state, def);
  const bool edited =
      def.found && def.frames == def.found->frames && (def.anchor != def.found->anchor || def.axis != def.found->axis);
  if (edited) frames = follow_edits(state, def, frames);
  frames.a.rotation = unit_rotation("frames", frames.a.rotation);
  frames.b.rotation = unit_rotation("frames", frames.b.rotation);
  Joint joint{.a = def.a.index,
              .b = def.b ? def.b.index : kNone,
              .kind = kind_of(def),
              .breakable = def.break_force != kUnlimited || def.break_torque != kUnlimited,
              .def = def};
  joint.def.frames = frames;
  joint.def.found.reset();
  set_free_rows(joint);
  if (counts_turns(def.type)) {
    const auto [first, second] = frames_of(state, joint);
    joint.angle = joint_coordinate(joint, first, second);
  }
  return joint;
}

/// Gives each wheel of a cable its `side` and its `wrap`, and the cable its length, where the definition leaves them
/// out.
void thread_cable(const WorldState& state, Link& link) {
  const LinkPath unthreaded(state, link);
  const std::vector<Waypoint>& path = unthreaded.transmission.path;
  const auto centre = [&](std::size_t index) { return position_of(path[index].mount, unthreaded.poses); };
  for (std::size_t index = 0; index < link.def.via.size(); ++index) {
    CableGuide& guide = link.def.via[index];
    if (!guide.wheel || guide.side != 0) continue;
    const dvec3 in = centre(index + 1) - centre(index);
    const dvec3 out = centre(index + 2) - centre(index + 1);
    const double turn = glm::dot(glm::cross(in, out), axes_of(path[index + 1].mount, unthreaded.poses)[1]);
    if (std::abs(turn) <= 1e-6 * glm::length(in) * glm::length(out))
      throw Error(fmt::format("via[{}].wheel", index),
                  R"(the path does not turn about its axis; give a "side", 1 or -1)");
    guide.side = turn > 0 ? 1 : -1;
  }
  const Measurement measured = LinkPath(state, link).measured;
  double length = measured.total();
  for (std::size_t index = 0; index < link.def.via.size(); ++index) {
    CableGuide& guide = link.def.via[index];
    if (guide.wheel && !guide.wrap) guide.wrap = static_cast<float>(measured.wrap(index + 1));
    if (guide.wheel) length += guide.slack;
  }
  if (link.def.length) return;
  link.def.length = static_cast<float>(std::max(length, 0.0));
  check_length(*link.def.length);
}

Link make(const WorldState& state, const LinkDef& def) {
  Link link{.def = def};
  link.a = std::visit([&](auto id) { return slot_of(state, id, "a"); }, def.a);
  link.b = std::visit([&](auto id) { return slot_of(state, id, "b"); }, def.b);
  check(def);
  check_route(state, def);
  if (state.bodies[link.a].particle) link.def.anchor_a = vec3(0);
  if (state.bodies[link.b].particle) link.def.anchor_b = vec3(0);
  if (!def.via.empty()) {
    thread_cable(state, link);
  } else if (!def.length) {
    const auto [first, second] = frames_of(state, link);
    link.def.length = static_cast<float>(glm::distance(first.world_position(), second.world_position()));
  }
  link.collide_connected =
      def.collide_connected.value_or(!state.bodies[link.a].particle || !state.bodies[link.b].particle);
  link.record.free[0] = {
      .upper = def.type == LinkType::Cable ? 0 : kHuge, .stiffness = def.stiffness, .damping = def.damping};
  return link;
}

RowKind kind_of(const Joint& joint) { return joint.kind; }
RowKind kind_of(const Link& link) { return link.kind(); }

/// Copies the warm start from `old` to `changed` if they have the same kind and bodies, and so the same rows.
template <class Constraint>
Constraint with_warm_start(Constraint changed, const Constraint& old) {
  if (kind_of(changed) == kind_of(old) && changed.def.a == old.def.a && changed.def.b == old.def.b)
    changed.record.copy_loads(old.record);
  return changed;
}

}  // namespace

JointId World::add(const JointDef& def) {
  WorldState& state = impl_->state;
  return state.joints.id<JointId>(attach(state, make(state, def)));
}

LinkId World::add(const LinkDef& def) {
  WorldState& state = impl_->state;
  return state.links.id<LinkId>(attach(state, make(state, def)));
}

JointDef World::get(JointId id) const {
  const Joint& joint = impl_->state.joints[slot_of(impl_->state, id)];
  const auto [on_b, on_a] = frames_of(impl_->state, joint);
  JointDef def = joint.def;
  def.anchor = on_a.world_position();
  def.axis = on_a.world_rotation() * vec3(1, 0, 0);
  def.y_axis = on_b.world_rotation() * vec3(0, 1, 0);
  def.found = {def.anchor, def.axis, *def.frames};
  if (counts_turns(def.type)) def.turns = count_turns(joint, coordinate(id), 0);
  return def;
}

LinkDef World::get(LinkId id) const { return impl_->state.links[slot_of(impl_->state, id)].def; }

void World::set(JointId id, const JointDef& def) {
  WorldState& state = impl_->state;
  const std::uint32_t slot = slot_of(state, id);
  const Joint joint = with_warm_start(make(state, def), state.joints[slot]);
  check_still_geared(state, slot, def);
  reattach(state, slot, joint);
}

void World::set(LinkId id, const LinkDef& def) {
  WorldState& state = impl_->state;
  const std::uint32_t slot = slot_of(state, id);
  reattach(state, slot, with_warm_start(make(state, def), state.links[slot]));
}

void World::remove(JointId id) { remove_joint(impl_->state, slot_of(impl_->state, id)); }
void World::remove(LinkId id) { remove_link(impl_->state, slot_of(impl_->state, id)); }

float World::coordinate(JointId id) const {
  const Joint& joint = impl_->state.joints[slot_of(impl_->state, id)];
  const auto [first, second] = frames_of(impl_->state, joint);
  return joint_coordinate(joint, first, second);
}

double World::total_angle(JointId id) const {
  const float angle = coordinate(id);
  const Joint& joint = impl_->state.joints[id.index];
  return angle + (counts_turns(joint.def.type) ? 2 * std::numbers::pi * count_turns(joint, angle, 0) : 0);
}

FreedomState World::freedom(JointId id, Freedom axis) const {
  const Joint& joint = impl_->state.joints[slot_of(impl_->state, id)];
  check_choice("axis", axis, Freedom::TurnZ);
  const auto [first, second] = frames_of(impl_->state, joint);
  return freedom_state(joint, first, second, axis);
}

JointReaction World::reaction(JointId id) const {
  return reaction_of(impl_->state, impl_->state.joints[slot_of(impl_->state, id)], JointLoads::Holding);
}

float World::force(JointId id) const { return glm::length(reaction(id).force); }
float World::tension(LinkId id) const { return impl_->state.links[slot_of(impl_->state, id)].mean_tension(); }

std::vector<glm::dvec3> World::points(LinkId id) const {
  const LinkPath found(impl_->state, impl_->state.links[slot_of(impl_->state, id)]);
  return cable_points(found.transmission.path, found.poses, found.measured);
}

}  // namespace mulli
