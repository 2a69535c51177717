#include "step/contacts/link_pairs.hpp"

#include "geometry/segment.hpp"
#include "solver/contact_demand.hpp"
#include "state/attachments.hpp"
#include "step/sleep.hpp"

#include <algorithm>

namespace mulli {
namespace {

/// A link as a rigid capsule that moves with its ends. It has the friction and restitution of its first end.
struct LinkCapsule {
  Body body;
  Part part;
  vec3 span{0};  ///< from the first end to the second, m

  LinkCapsule(const WorldState& state, const Link& link) : body(state.bodies[link.a]) {
    const auto [first, second] = frames_of(state, link);

    span = second.world_position() - first.world_position();
    const Part placed = capsule_between(vec3(0), span, link.def.radius);
    part.convex = placed.convex;
    body.type = BodyType::Dynamic;
    body.position = first.world_position() + dvec3(span / 2.0F);
    body.rotation = placed.pose.rotation;
    body.velocity = (first.velocity() + second.velocity()) / 2.0F;
    body.angular_velocity =
        glm::cross(span, second.velocity() - first.velocity()) / std::max(length_squared(span), 1e-12F);
    body.outer_radius = part.convex.outer_radius;
  }

  [[nodiscard]] ContactShape shape() const { return {body, part, part.convex.half.y}; }

  /// Where a point, given from the middle, lies along the link: 0 at the first end and 1 at the second.
  [[nodiscard]] float along(const vec3& arm) const { return share_along(-span / 2.0F, span / 2.0F, arm); }
};

/// A link collides only with what both its ends may collide with. A body that is one of its ends, or is connected to
/// one without `collide_connected`, overlaps it by design.
bool may_collide_with(const WorldState& state, const Link& link, std::uint32_t other) {
  return may_collide(state, link.a, other) && may_collide(state, link.b, other);
}

bool may_push(const WorldState& state, const Link& link, std::uint32_t other) {
  const bool moves = state.is_awake(other) || state.is_awake(link.a) || state.is_awake(link.b);
  return moves && (state.bodies[other].dynamic() || state.bodies[link.a].dynamic() || state.bodies[link.b].dynamic());
}

bool may_hit(const WorldState& state, const Link& link, std::uint32_t other) {
  const Body& body = state.bodies[other];
  return body.collide && !body.sensor && may_push(state, link, other) && may_collide_with(state, link, other);
}

auto key_of(const LinkContact& found) {
  return std::tie(found.link, found.contact.body_b, found.contact.collider_b, found.contact.triangle, found.other_link);
}
bool in_order(const LinkContact& a, const LinkContact& b) { return key_of(a) < key_of(b); }

void wake_sleepers(WorldState& state, std::initializer_list<std::uint32_t> bodies) {
  for (const std::uint32_t body : bodies) {
    if (state.bodies[body].sleeping_island != kNone) wake(state, body);
  }
}

/// Runs the narrow phase for the contact that `found` identifies, warm started from the last step. Returns whether it
/// has a point.
bool update_contact(WorldState& state, const LinkCapsule& capsule, const ContactShape& shape, LinkContact& found) {
  const auto earlier = std::lower_bound(state.link_contacts.begin(), state.link_contacts.end(), found, in_order);
  if (earlier != state.link_contacts.end() && key_of(*earlier) == key_of(found)) found = *earlier;
  const Link& link = state.links[found.link];
  Contact& contact = found.contact;
  const int points_before = contact.count;
  contact.body_a = link.a;
  const vec3 normal_before = contact.normal;
  measure(contact, capsule.shape(), shape, state.contact_settings());
  contact.curves = has_turned(contact, normal_before);
  if (contact.count == 0) return false;
  if (contact.count != points_before) found.friction = {};
  for (int i = 0; i < contact.count; ++i) found.along[i] = capsule.along(contact.arm_a + contact.offset(i));
  wake_sleepers(state, {contact.body_b, link.a, link.b});
  return true;
}

void collide_with_part(WorldState& state, std::uint32_t link, const LinkCapsule& capsule, std::uint32_t body,
                       std::uint32_t collider, std::uint32_t triangle, std::vector<LinkContact>& all) {
  LinkContact found{.link = link};
  found.contact.body_b = body;
  found.contact.collider_b = collider;
  found.contact.triangle = triangle;
  const Body& other = state.bodies[body];
  const Part part =
      collider == kNone ? Part{make_sphere(other.inner_radius)} : state.colliders[collider].part_at(triangle);
  const float lever = collider == kNone ? 0 : state.colliders[collider].lever;
  if (update_contact(state, capsule, {other, part, lever}, found)) all.push_back(found);
}

void collide_links(WorldState& state, std::uint32_t first, std::uint32_t second, std::vector<LinkContact>& all) {
  const Link& link = state.links[first];
  const Link& other = state.links[second];
  if (!may_collide_with(state, link, other.a) || !may_collide_with(state, link, other.b)) return;
  if (!may_push(state, link, other.a) && !may_push(state, link, other.b)) return;
  LinkContact found{.link = first, .other_link = second};
  found.contact.body_b = other.a;
  const LinkCapsule capsule(state, other);
  if (!update_contact(state, LinkCapsule(state, link), capsule.shape(), found)) return;
  for (int i = 0; i < found.contact.count; ++i)
    found.along_other[i] = capsule.along(found.contact.arm_b + found.contact.offset(i));
  wake_sleepers(state, {other.b});
  all.push_back(found);
}

std::uint32_t dynamic_end(const WorldState& state, const Link& link) {
  return state.bodies[link.a].dynamic() ? link.a : link.b;
}

}  // namespace

void LinkPairs::find_for(WorldState& state, const BroadPhase& broad_phase, std::uint32_t slot) {
  const Link& link = state.links[slot];
  const LinkCapsule capsule(state, link);
  const float dt = state.dt();
  const float margin = contact_margin(link.def.radius, state.contact_settings()) +
                       glm::length(capsule.body.angular_velocity) * capsule.body.outer_radius * dt;
  const Aabb box = placed(
      swept(grown(bounds(capsule.part.convex, {vec3(0), capsule.body.rotation}), margin), capsule.body.velocity * dt),
      capsule.body.position);
  boxes_.emplace_back(box, slot);
  colliders_.clear();
  broad_phase.query(box, colliders_);
  std::sort(colliders_.begin(), colliders_.end());
  for (const std::uint32_t collider : colliders_) {
    const std::uint32_t body = state.colliders[collider].owner.index;
    if (!may_hit(state, link, body)) continue;
    each_part_in(state.colliders[collider], state.bodies[body], box, [&](std::uint32_t triangle) {
      collide_with_part(state, slot, capsule, body, collider, triangle, found_);
    });
  }
  auto near =
      std::lower_bound(particles_.begin(), particles_.end(), std::pair{double{box.lower.x - widest_particle_}, 0U});
  for (; near != particles_.end() && near->first <= box.upper.x + widest_particle_; ++near) {
    if (overlaps(box, state.particle_path(near->second)) && may_hit(state, link, near->second))
      collide_with_part(state, slot, capsule, near->second, kNone, kNone, found_);
  }
}

// Finds the contacts between links, by sweep and prune along x.
void LinkPairs::find_crossings(WorldState& state) {
  std::sort(boxes_.begin(), boxes_.end(), [](const auto& a, const auto& b) {
    return std::pair(a.first.lower.x, a.second) < std::pair(b.first.lower.x, b.second);
  });
  for (auto one = boxes_.begin(); one != boxes_.end(); ++one) {
    for (auto two = one + 1; two != boxes_.end() && two->first.lower.x <= one->first.upper.x; ++two) {
      if (overlaps(one->first, two->first))
        collide_links(state, std::min(one->second, two->second), std::max(one->second, two->second), found_);
    }
  }
}

void LinkPairs::find(WorldState& state, const BroadPhase& broad_phase) {
  found_.clear();
  if (state.colliding_links == 0 || state.awake.empty()) return;
  boxes_.clear();
  particles_.clear();
  widest_particle_ = 0;
  for (const std::uint32_t slot : state.particles) {
    const Body& body = state.bodies[slot];
    if (!body.collide) continue;
    particles_.emplace_back(body.position.x, slot);
    widest_particle_ = std::max(widest_particle_, body.inner_radius + std::abs(body.velocity.x) * state.dt());
  }
  std::sort(particles_.begin(), particles_.end());
  state.links.each([&](std::uint32_t slot) {
    if (state.links[slot].def.collide) find_for(state, broad_phase, slot);
  });
  find_crossings(state);
}

void LinkPairs::commit(WorldState& state) {
  std::sort(found_.begin(), found_.end(), in_order);
  state.link_contacts.swap(found_);
  edges_.clear();
  for (LinkContact& found : state.link_contacts) {
    const std::uint32_t other =
        found.other_link == kNone ? found.contact.body_b : dynamic_end(state, state.links[found.other_link]);
    const std::uint32_t own = dynamic_end(state, state.links[found.link]);
    Edge flags;
    classify_edge(flags, found.contact, state.bodies[own], state.bodies[other], state.dt());
    edges_.push_back({.record = &found,
                      .a = own,
                      .b = other,
                      .kind = RowKind::LinkContact,
                      .impact = flags.impact,
                      .loaded = found.contact.load() > 0,
                      .overloaded = flags.overloaded,
                      .uneven = flags.uneven,
                      .turning = found.contact.curves,
                      .hit = flags.hit});
  }
}

}  // namespace mulli
