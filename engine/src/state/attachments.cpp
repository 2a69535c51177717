#include "state/attachments.hpp"

#include "state/transmissions.hpp"
#include "state/waking.hpp"

#include <algorithm>

namespace mulli {
namespace {

constexpr Body kWorldBody;

BodyFrame frame_on(const WorldState& state, BodyId id, const JointFrame& frame) {
  if (!id) return {kWorldBody, frame.position, frame.rotation};
  return {state.bodies[id.index], frame.position - dvec3(state.details[id.index].geometry->centre), frame.rotation,
          state.is_awake(id.index)};
}

struct Ends {
  std::uint32_t a = kNone;
  std::uint32_t b = kNone;
  bool collide = false;

  [[nodiscard]] std::uint32_t other(std::uint32_t body) const { return body == a ? b : a; }
  friend bool operator==(const Ends&, const Ends&) = default;
};

Ends ends_of(const Joint& joint) { return {joint.a, joint.b, joint.def.collide_connected}; }

Ends ends_of(const Link& link) { return {link.a, link.b, link.collide_connected}; }

template <class Visit>
void each_constraint(const WorldState& state, std::uint32_t body, const Visit& visit) {
  for (const std::uint32_t joint : state.details[body].joints) visit(ends_of(state.joints[joint]));
  for (const std::uint32_t link : state.details[body].links) visit(ends_of(state.links[link]));
}

using List = std::vector<std::uint32_t> BodyDetails::*;

void set_attached(WorldState& state, const Ends& ends, List list, std::uint32_t slot, bool attached) {
  for (const std::uint32_t body : {ends.a, ends.b}) {
    if (body == kNone) continue;
    std::vector<std::uint32_t>& slots = state.details[body].*list;
    if (attached) {
      slots.push_back(slot);
    } else {
      std::erase(slots, slot);
    }
    state.bodies[body].attachments = state.details[body].attachment_count();
    wake(state, body);
    // Before the first step every collider that can move is already marked as moved.
    const bool already_marked = attached && state.step_count == 0;
    if (state.bodies[body].type != BodyType::Static && !already_marked) mark_moved(state, body);
  }
  state.topology_changed = true;
  // A joint or link can only filter out the pairs between its own two ends, so invalidating one end is enough.
  if (ends.b != kNone && !ends.collide) state.invalidate_pairs(ends.a);
}

template <class Constraint>
void replace(WorldState& state, Constraint& current, const Constraint& changed, List list, std::uint32_t slot) {
  const Ends ends = ends_of(changed);
  if (ends != ends_of(current)) {
    set_attached(state, ends_of(current), list, slot, false);
    set_attached(state, ends, list, slot, true);
  }
  const bool lattice = current.lattice;
  current = changed;
  current.lattice = lattice;
  wake(state, ends.a);
  if (ends.b != kNone) wake(state, ends.b);
}

}  // namespace

std::pair<BodyFrame, BodyFrame> frames_of(const WorldState& state, const Joint& joint) {
  const JointFrames frames = joint.def.frames.value_or(JointFrames{});
  return {frame_on(state, joint.def.b, frames.b), frame_on(state, joint.def.a, frames.a)};
}

std::pair<BodyFrame, BodyFrame> frames_of(const WorldState& state, const Link& link) {
  return {{state.bodies[link.a], link.def.anchor_a, kNoRotation, state.is_awake(link.a)},
          {state.bodies[link.b], link.def.anchor_b, kNoRotation, state.is_awake(link.b)}};
}

JointReaction reaction_of(const WorldState& state, const Joint& joint, JointLoads loads) {
  const auto [first, second] = frames_of(state, joint);
  return joint_reaction(joint, first, second, loads);
}

bool may_collide(const WorldState& state, std::uint32_t a, std::uint32_t b) {
  const Body& first = state.bodies[a];
  const Body& second = state.bodies[b];
  if (a == b || (first.groups & second.collides_with) == 0 || (second.groups & first.collides_with) == 0) return false;
  if (first.attachments == 0 || second.attachments == 0) return true;
  if (first.attachments > second.attachments) std::swap(a, b);
  bool allowed = true;
  each_constraint(state, a, [&](const Ends& ends) { allowed = allowed && (ends.collide || ends.other(a) != b); });
  return allowed;
}

float connected_mass(const WorldState& state, std::uint32_t body) {
  std::vector<bool> seen(state.bodies.slots());
  std::vector<std::uint32_t> open{body};
  seen[body] = true;
  float mass = 0;
  while (!open.empty()) {
    const std::uint32_t here = open.back();
    open.pop_back();
    mass += state.details[here].mass;
    each_constraint(state, here, [&](const Ends& ends) {
      const std::uint32_t other = ends.other(here);
      if (other == kNone || seen[other] || !state.bodies[other].dynamic()) return;
      seen[other] = true;
      open.push_back(other);
    });
  }
  return mass;
}

std::uint32_t attach(WorldState& state, const Joint& joint) {
  const std::uint32_t slot = state.joints.insert(joint);
  set_attached(state, ends_of(joint), &BodyDetails::joints, slot, true);
  return slot;
}

std::uint32_t attach(WorldState& state, const Link& link) {
  const std::uint32_t slot = state.links.insert(link);
  state.colliding_links += link.def.collide ? 1 : 0;
  set_attached(state, ends_of(link), &BodyDetails::links, slot, true);
  attach_route(state, slot);
  return slot;
}

void reattach(WorldState& state, std::uint32_t slot, const Joint& joint) {
  const std::vector<std::uint32_t> gears = state.joints[slot].gears;
  replace(state, state.joints[slot], joint, &BodyDetails::joints, slot);
  state.joints[slot].gears = gears;
  for (const std::uint32_t gear : gears) wake_gear(state, gear);
  state.joints[slot].frames_cached = false;
}

void reattach(WorldState& state, std::uint32_t slot, const Link& link) {
  state.colliding_links += (link.def.collide ? 1 : 0) - (state.links[slot].def.collide ? 1 : 0);
  const Link& old = state.links[slot];
  state.topology_changed = state.topology_changed || link.def.type != old.def.type || link.routed() != old.routed();
  // The route keeps its dampers, so that a rule may set the winch in every step.
  std::optional<CableRoute> route;
  if (old.route != kNone && link.routed() && link.def.via.size() == old.def.via.size()) route = state.routes[old.route];
  detach_route(state, slot);
  replace(state, state.links[slot], link, &BodyDetails::links, slot);
  attach_route(state, slot);
  if (route) state.routes[state.links[slot].route] = *std::move(route);
}

void remove_joint(WorldState& state, std::uint32_t slot) {
  while (!state.joints[slot].gears.empty()) remove_gear(state, state.joints[slot].gears.back());
  set_attached(state, ends_of(state.joints[slot]), &BodyDetails::joints, slot, false);
  state.joints.erase(slot);
}

void remove_link(WorldState& state, std::uint32_t slot) {
  detach_route(state, slot);
  set_attached(state, ends_of(state.links[slot]), &BodyDetails::links, slot, false);
  if (state.links[slot].def.collide) {
    --state.colliding_links;
    std::erase_if(state.link_contacts,
                  [&](const LinkContact& contact) { return contact.link == slot || contact.other_link == slot; });
  }
  state.links.erase(slot);
}

void wake_attached(WorldState& state, std::uint32_t body) {
  for (const std::uint32_t joint : state.details[body].joints) {
    state.joints[joint].frames_cached = false;
    for (const std::uint32_t gear : state.joints[joint].gears) wake_gear(state, gear);
  }
  for (const std::uint32_t link : state.details[body].links) {
    if (state.links[link].route != kNone) wake_link(state, link);
  }
  for (const std::uint32_t link : state.details[body].guided_links) wake_link(state, link);
  wake(state, body);
  each_constraint(state, body, [&](const Ends& ends) {
    if (ends.other(body) != kNone) wake(state, ends.other(body));
  });
  state.cloths.each([&](std::uint32_t cloth) {
    for (const ClothClip& clip : state.cloths[cloth].def.clips) {
      if (clip.body.index == body) wake_cloth(state, cloth);
    }
  });
  state.hairs.each([&](std::uint32_t hair) {
    if (state.hairs[hair].def.body.index == body) wake_hair(state, hair);
  });
}

void remove_attached(WorldState& state, std::uint32_t body) {
  const BodyDetails& details = state.details[body];
  while (!details.joints.empty()) remove_joint(state, details.joints.back());
  while (!details.links.empty()) remove_link(state, details.links.back());
  while (!details.guided_links.empty()) remove_link(state, details.guided_links.back());
  state.hairs.each([&](std::uint32_t hair) {
    if (state.hairs[hair].def.body.index == body) state.hairs.erase(hair);
  });
  if (state.hair_grab && !state.hairs.used(state.hair_grab->hair.index)) state.hair_grab.reset();
  state.thrusters.each([&](std::uint32_t thruster) {
    if (state.thrusters[thruster].body.index == body) state.thrusters.erase(thruster);
  });
  state.cloths.each([&](std::uint32_t slot) {
    Cloth& cloth = state.cloths[slot];
    if (std::erase_if(cloth.def.clips, [&](const ClothClip& clip) { return clip.body.index == body; }) > 0)
      cloth.build_topology();
  });
}

}  // namespace mulli
