// Adding, reading, changing and removing joints and links.
#include "api/checks.hpp"
#include "state/attachments.hpp"
#include "step/simulation.hpp"

namespace mulli {
namespace {

JointFrame frame_on(const WorldState& state, BodyId id, const JointFrame& in_world) {
  if (!id) return in_world;
  const Body& body = state.bodies[id.index];
  const quat inverse = glm::conjugate(body.rotation);
  return {rotate(inverse, in_world.position - origin_of(body, state.details[id.index])), inverse * in_world.rotation};
}

Joint make(const WorldState& state, const JointDef& def) {
  slot_of(state, def.a, "a");
  if (def.b) slot_of(state, def.b, "b");
  check(def);
  Joint joint{.def = def};
  JointFrames frames;
  if (def.frames) {
    frames = *def.frames;
  } else {
    const vec3 x = glm::normalize(def.axis);
    const vec3 y = perpendicular(x);
    const JointFrame in_world{def.anchor, glm::quat_cast(mat3(x, y, glm::cross(x, y)))};
    frames = {frame_on(state, def.a, in_world), frame_on(state, def.b, in_world)};
  }
  frames.a.rotation = unit_rotation("frames", frames.a.rotation);
  frames.b.rotation = unit_rotation("frames", frames.b.rotation);
  joint.def.frames = frames;
  set_drive(joint.record, def);
  joint.brief = {def.a.index, def.b ? def.b.index : kNone, joint.kind(), def.break_force != kUnlimited};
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
  // A cable is a free row with an upper limit where it is taut.
  link.record.lower = -kHuge;
  link.record.upper = def.type == LinkType::Cable ? 0 : kHuge;
  link.record.stiffness = def.stiffness;
  link.record.damping = def.damping;
  return link;
}

/// Keeps the warm start through a change, when the rows still mean the same.
template <class Tie>
Tie with_loads(Tie changed, const Tie& old) {
  if (changed.kind() != old.kind() || changed.def.a != old.def.a || changed.def.b != old.def.b) return changed;
  changed.record.loads_low = old.record.loads_low;
  changed.record.loads_middle = old.record.loads_middle;
  changed.record.load_last = old.record.load_last;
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
  return def;
}

LinkDef World::get(LinkId id) const { return impl_->state.links[slot_of(impl_->state, id)].def; }

void World::set(JointId id, const JointDef& def) {
  WorldState& state = impl_->state;
  const std::uint32_t slot = slot_of(state, id);
  reattach(state, slot, with_loads(make(state, def), state.joints[slot]));
}

void World::set(LinkId id, const LinkDef& def) {
  WorldState& state = impl_->state;
  const std::uint32_t slot = slot_of(state, id);
  reattach(state, slot, with_loads(make(state, def), state.links[slot]));
}

void World::remove(JointId id) { remove_joint(impl_->state, slot_of(impl_->state, id)); }
void World::remove(LinkId id) { remove_link(impl_->state, slot_of(impl_->state, id)); }

float World::coordinate(JointId id) const {
  const Joint& joint = impl_->state.joints[slot_of(impl_->state, id)];
  const auto [first, second] = frames_of(impl_->state, joint);
  return joint_coordinate(joint, first, second);
}

float World::force(JointId id) const { return impl_->state.joints[slot_of(impl_->state, id)].force(); }
float World::tension(LinkId id) const { return impl_->state.links[slot_of(impl_->state, id)].mean_tension(); }

}  // namespace mulli
