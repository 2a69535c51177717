// Adding, reading, changing and removing joints and links.
#include "api/checks.hpp"
#include "state/attachments.hpp"
#include "step/simulation.hpp"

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

/// Returns the local frames of a joint that is defined by an anchor and an axis in world space.
JointFrames frames_at(const WorldState& state, const JointDef& def) {
  const vec3 x = glm::normalize(def.axis);
  const vec3 y = perpendicular(x);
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
  if (def.type == JointType::Hinge) {
    const auto [first, second] = frames_of(state, joint);
    joint.angle = joint_coordinate(joint, first, second);
  }
  return joint;
}

Link make(const WorldState& state, const LinkDef& def) {
  Link link{.def = def};
  link.a = std::visit([&](auto id) { return slot_of(state, id, "a"); }, def.a);
  link.b = std::visit([&](auto id) { return slot_of(state, id, "b"); }, def.b);
  check(def);
  if (state.bodies[link.a].particle) link.def.anchor_a = vec3(0);
  if (state.bodies[link.b].particle) link.def.anchor_b = vec3(0);
  if (!def.length) {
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
  const BodyFrame on_a = frames_of(impl_->state, joint).second;
  JointDef def = joint.def;
  def.anchor = on_a.world_position();
  def.axis = on_a.world_rotation() * vec3(1, 0, 0);
  def.found = {def.anchor, def.axis, *def.frames};
  if (def.type == JointType::Hinge) def.turns = count_turns(joint, coordinate(id), 0);
  return def;
}

LinkDef World::get(LinkId id) const { return impl_->state.links[slot_of(impl_->state, id)].def; }

void World::set(JointId id, const JointDef& def) {
  WorldState& state = impl_->state;
  const std::uint32_t slot = slot_of(state, id);
  reattach(state, slot, with_warm_start(make(state, def), state.joints[slot]));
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
  return angle + (joint.def.type == JointType::Hinge ? 2 * std::numbers::pi * count_turns(joint, angle, 0) : 0);
}

JointReaction World::reaction(JointId id) const {
  return reaction_of(impl_->state, impl_->state.joints[slot_of(impl_->state, id)], JointLoads::Holding);
}

float World::force(JointId id) const { return glm::length(reaction(id).force); }
float World::tension(LinkId id) const { return impl_->state.links[slot_of(impl_->state, id)].mean_tension(); }

}  // namespace mulli
