#include "world/link_pairs.hpp"

#include "world/attachments.hpp"
#include "world/sleep.hpp"

#include <algorithm>

namespace mulli {
namespace {

/// A link as a rigid capsule that moves as its ends do, with the surface of its first end.
struct Bar {
  Body body;
  Part part;
  vec3 span{0};  ///< from the first end to the second, m

  Bar(const WorldState& state, const Link& link) : body(state.bodies[link.a]) {
    const auto [first, second] = mounts_of(state, link);
    const auto velocity = [](const Mount& end) { return end.body.velocity_at(end.body.rotation * vec3(end.arm)); };
    span = second.world_position() - first.world_position();
    const vec3 axis = normalize_or(span, vec3(0, 1, 0));
    const vec3 across = perpendicular(axis);
    part.convex = make_capsule(link.def.radius, glm::length(span) / 2);
    body.type = BodyType::Dynamic;
    body.position = first.world_position() + dvec3(span / 2.0F);
    body.rotation = glm::quat_cast(mat3(across, axis, glm::cross(across, axis)));
    body.velocity = (velocity(first) + velocity(second)) / 2.0F;
    body.angular_velocity =
        glm::cross(span, velocity(second) - velocity(first)) / std::max(length_squared(span), 1e-12F);
    body.reach = part.convex.outer_radius;
  }
};

/// What shares an end with the link, or is tied to one and let through it, lies against it by design.
bool may_hit(const WorldState& state, const Link& link, std::uint32_t other) {
  const Body& body = state.bodies[other];
  const bool moves = state.is_awake(other) || state.is_awake(link.a) || state.is_awake(link.b);
  const bool yields = body.dynamic() || state.bodies[link.a].dynamic() || state.bodies[link.b].dynamic();
  return moves && yields && body.collide && !body.sensor && may_collide(state, link.a, other) &&
         may_collide(state, link.b, other);
}

auto key_of(const LinkContact& found) { return std::tie(found.link, found.contact.body_b, found.contact.collider_b); }
bool in_order(const LinkContact& a, const LinkContact& b) { return key_of(a) < key_of(b); }

void meet(WorldState& state, std::uint32_t link, const Bar& bar, std::uint32_t body, std::uint32_t collider,
          std::vector<LinkContact>& all) {
  LinkContact found{.link = link};
  found.contact.body_a = state.links[link].a;
  found.contact.body_b = body;
  found.contact.collider_b = collider;
  const auto earlier = std::lower_bound(state.link_contacts.begin(), state.link_contacts.end(), found, in_order);
  if (earlier != state.link_contacts.end() && key_of(*earlier) == key_of(found)) found = *earlier;
  const int points_before = found.contact.count;
  const Body& other = state.bodies[body];
  const Part ball{make_sphere(other.size)};
  const Solid solid = collider == kNone ? Solid{other, ball}
                                        : Solid{other, state.colliders[collider].part, state.colliders[collider].lever};
  Contact& contact = found.contact;
  measure(contact, {bar.body, bar.part, bar.part.convex.half.y}, solid, state.contact_settings());
  if (contact.count == 0) return;
  if (contact.count != points_before) found.friction = {};
  for (int i = 0; i < contact.count; ++i) {
    const float along =
        glm::dot(contact.arm_a + contact.offset(i), bar.span) / std::max(length_squared(bar.span), 1e-12F);
    found.along[i] = std::clamp(0.5F + along, 0.0F, 1.0F);
  }
  all.push_back(found);
  for (const std::uint32_t slot : {body, state.links[link].a, state.links[link].b}) {
    if (state.bodies[slot].sleeping_island != kNone) wake(state, slot);
  }
}

}  // namespace

void LinkPairs::find_for(WorldState& state, const BroadPhase& broad_phase, std::uint32_t slot) {
  const Link& link = state.links[slot];
  const Bar bar(state, link);
  const float dt = state.dt();
  const float room = contact_margin(link.def.radius, state.contact_settings()) +
                     glm::length(bar.body.angular_velocity) * bar.body.reach * dt;
  const Aabb box =
      placed(swept(grown(bounds(bar.part.convex, {vec3(0), bar.body.rotation}), room), bar.body.velocity * dt),
             bar.body.position);
  colliders_.clear();
  broad_phase.query(box, colliders_);
  std::sort(colliders_.begin(), colliders_.end());
  for (const std::uint32_t collider : colliders_) {
    const std::uint32_t body = state.colliders[collider].owner.index;
    if (may_hit(state, link, body)) meet(state, slot, bar, body, collider, found_);
  }
  auto near =
      std::lower_bound(particles_.begin(), particles_.end(), std::pair{double{box.lower.x - widest_particle_}, 0U});
  for (; near != particles_.end() && near->first <= box.upper.x + widest_particle_; ++near) {
    const Body& particle = state.bodies[near->second];
    const Aabb path = placed(swept(grown({}, particle.size), particle.velocity * dt), particle.position);
    if (overlaps(box, path) && may_hit(state, link, near->second)) meet(state, slot, bar, near->second, kNone, found_);
  }
}

void LinkPairs::find(WorldState& state, const BroadPhase& broad_phase) {
  found_.clear();
  if (state.colliding_links == 0 || state.awake.empty()) return;
  particles_.clear();
  widest_particle_ = 0;
  state.bodies.each([&](std::uint32_t slot) {
    const Body& body = state.bodies[slot];
    if (!body.particle || !body.collide) return;
    particles_.emplace_back(body.position.x, slot);
    widest_particle_ = std::max(widest_particle_, body.size + std::abs(body.velocity.x) * state.dt());
  });
  std::sort(particles_.begin(), particles_.end());
  state.links.each([&](std::uint32_t slot) {
    if (state.links[slot].def.collide) find_for(state, broad_phase, slot);
  });
}

void LinkPairs::commit(WorldState& state) {
  std::sort(found_.begin(), found_.end(), in_order);
  state.link_contacts.swap(found_);
  edges_.clear();
  for (LinkContact& found : state.link_contacts) {
    const Link& link = state.links[found.link];
    const std::uint32_t end = state.bodies[link.a].dynamic() ? link.a : link.b;
    edges_.push_back({&found, end, found.contact.body_b, RowKind::LinkContact, true, found.contact.load() > 0});
  }
}

}  // namespace mulli
