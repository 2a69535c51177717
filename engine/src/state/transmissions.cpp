#include "state/transmissions.hpp"

#include "state/attachments.hpp"
#include "state/waking.hpp"

namespace mulli {
namespace {

/// Returns the body that a guide is on, which is null for the world.
BodyId body_of(const CableGuide& guide) { return guide.wheel ? guide.wheel : guide.body; }

Waypoint waypoint_of(const WorldState& state, const CableGuide& guide, Transmission& transmission) {
  if (!body_of(guide)) return {{transmission.index_of(kNone), guide.position}};
  if (!guide.wheel) return {{transmission.index_of(guide.body.index), guide.anchor}};
  const Geometry& geometry = *state.details[guide.wheel.index].geometry;
  return {{transmission.index_of(guide.wheel.index), -geometry.centre},
          std::get<Cylinder>(geometry.shape).radius,
          guide.side < 0 ? -1.0 : 1.0,
          guide.wrap.value_or(kPi)};
}

void list_guides(WorldState& state, std::uint32_t link, bool listed) {
  for (const CableGuide& guide : state.links[link].def.via) {
    if (!body_of(guide)) continue;
    BodyDetails& details = state.details[body_of(guide).index];
    if (listed) {
      details.guided_links.push_back(link);
    } else {
      std::erase(details.guided_links, link);
    }
    state.bodies[body_of(guide).index].attachments = details.attachment_count();
  }
  wake_link(state, link);
}

void list_gear(WorldState& state, std::uint32_t slot, bool listed) {
  for (const JointId joint : state.gears[slot].def.joints) {
    if (listed) {
      state.joints[joint.index].gears.push_back(slot);
    } else {
      std::erase(state.joints[joint.index].gears, slot);
    }
  }
  wake_gear(state, slot);
}

}  // namespace

void describe(const WorldState& state, const GearDef& def, Transmission& transmission) {
  transmission.bodies.clear();
  transmission.joints.clear();
  double largest = 0;
  for (const double factor : def.factors) largest = std::max(largest, std::abs(factor));
  for (std::size_t index = 0; index < def.joints.size(); ++index) {
    const Joint& joint = state.joints[def.joints[index].index];
    const auto [first, second] = frames_of(state, joint);
    transmission.joints.push_back({{transmission.index_of(joint.b), first.arm, first.rotation},
                                   {transmission.index_of(joint.a), second.arm, second.rotation},
                                   joint.def.type == JointType::Slider,
                                   def.factors[index] / largest});
  }
}

void describe(const WorldState& state, const Link& link, Transmission& transmission) {
  transmission.bodies.clear();
  transmission.path.assign(1, {{transmission.index_of(link.a), link.def.anchor_a}});
  for (const CableGuide& guide : link.def.via) transmission.path.push_back(waypoint_of(state, guide, transmission));
  transmission.path.push_back({{transmission.index_of(link.b), link.def.anchor_b}});
  transmission.winch_speed = link.def.winch_speed;
  transmission.winch_force = link.def.winch_force;
}

std::vector<BodyPose> poses_of(const WorldState& state, const Transmission& transmission) {
  std::vector<BodyPose> poses;
  poses.reserve(transmission.bodies.size());
  for (const std::uint32_t slot : transmission.bodies)
    poses.push_back(slot == kNone ? BodyPose{} : BodyPose{state.bodies[slot].position, state.bodies[slot].rotation});
  return poses;
}

LinkPath::LinkPath(const WorldState& state, const Link& link) {
  describe(state, link, transmission);
  poses = poses_of(state, transmission);
  transmission.measure(poses, {}, measured);
}

std::uint32_t attach(WorldState& state, const GearDef& def) {
  const std::uint32_t slot = state.gears.insert({def, {.rows = {{}}}});
  list_gear(state, slot, true);
  return slot;
}

// A gear that only gets another name keeps its error, so that it does not drift however often it is set.
void reattach(WorldState& state, std::uint32_t slot, const GearDef& def) {
  list_gear(state, slot, false);
  Gear& gear = state.gears[slot];
  if (def.joints != gear.def.joints || def.factors != gear.def.factors) gear.record.clear_loads();
  gear.def = def;
  list_gear(state, slot, true);
}

void remove_gear(WorldState& state, std::uint32_t slot) {
  list_gear(state, slot, false);
  state.gears.erase(slot);
}

void attach_route(WorldState& state, std::uint32_t link) {
  if (!state.links[link].routed()) return;
  state.links[link].route = state.routes.insert({link});
  list_guides(state, link, true);
}

void detach_route(WorldState& state, std::uint32_t link) {
  if (state.links[link].route == kNone) return;
  list_guides(state, link, false);
  state.routes.erase(std::exchange(state.links[link].route, kNone));
}

void wake_gear(WorldState& state, std::uint32_t slot) {
  for (const JointId id : state.gears[slot].def.joints) {
    const Joint& joint = state.joints[id.index];
    wake(state, joint.a);
    if (joint.b != kNone) wake(state, joint.b);
  }
}

void wake_link(WorldState& state, std::uint32_t slot) {
  const Link& link = state.links[slot];
  wake(state, link.a);
  wake(state, link.b);
  for (const CableGuide& guide : link.def.via) {
    if (body_of(guide)) wake(state, body_of(guide).index);
  }
}

}  // namespace mulli
