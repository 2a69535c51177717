#include "solver/direct/contact_tracker.hpp"

#include "dynamics/contacts/surface_velocity.hpp"
#include "solver/direct/link_tracking.hpp"
#include "state/attachments.hpp"

namespace mulli {
namespace {

/// A body strays once it is this share of its inner radius off its path, which is the margin of its box in the broad
/// phase.
constexpr float kStrayShare = 0.2F;

}  // namespace

void ContactTracker::reset(const WorldState& state, const BroadPhase& broad_phase) {
  state_ = &state;
  broad_phase_ = &broad_phase;
  settings_ = state.contact_settings();
  known_.clear();
}

// Compares where the body will be after this sub-step with where the narrow phase took it to be.
bool ContactTracker::strays(const MechanismBodies& bodies, std::uint32_t node, const SubStep& step) const {
  const Body& start = state_->bodies[bodies.slot(node)];
  if (!start.collide || start.sensor || start.particle) return false;
  const Motion& velocity = bodies.last_velocity(node);
  const float time = step.time + step.h;
  const vec3 shift = bodies.motion(node).travel + velocity.linear * step.h - start.velocity * time;
  const vec3 turn = bodies.motion(node).turn + velocity.angular * step.h - start.angular_velocity * time;
  // A turn of over half a radian is beyond the narrow phase's linear prediction, even if it was foreseen.
  const float unforeseen = glm::length(turn) + std::max(glm::length(start.angular_velocity) * time - 0.5F, 0.0F);
  const Collider& collider = state_->colliders[start.first_collider];
  const float lever = collider.next == kNone ? collider.lever : start.outer_radius;
  return glm::length(shift) + unforeseen * lever > kStrayShare * start.inner_radius + settings_.fall;
}

void ContactTracker::add_pair(std::uint32_t own, std::uint32_t other, std::uint32_t triangle,
                              MechanismContacts& contacts, MechanismBodies& bodies, const BlockMatrix& matrix) {
  const auto body_of = [&](std::uint32_t collider) { return state_->colliders[collider].owner.index; };
  if (known_.empty()) {
    for (const DirectContact& known : contacts.all) {
      if (known.link == nullptr) known_.emplace_back(key_of(known.contact).colliders, known.contact.triangle);
    }
    std::ranges::sort(known_);
  }
  const std::pair key(pair_key(own, other), triangle);
  const auto place = std::ranges::lower_bound(known_, key);
  if (place != known_.end() && *place == key) return;
  known_.insert(place, key);
  if (state_->bodies[body_of(other)].outer_radius < state_->bodies[body_of(own)].outer_radius) std::swap(own, other);
  DirectContact& direct = contacts.all.emplace_back();
  static_cast<Pair&>(direct.contact) = {
      .body_a = body_of(other), .body_b = body_of(own), .collider_a = other, .collider_b = own, .triangle = triangle};
  direct.apart = true;
  direct.set_ends(bodies.node_of(body_of(other)), bodies.node_of(body_of(own)));
  direct.coupling = bodies.coupling(matrix, std::array{direct.ends[0].body, direct.ends[1].body});
}

void ContactTracker::search(std::uint32_t node, MechanismContacts& contacts, MechanismBodies& bodies,
                            const BlockMatrix& matrix) {
  const std::uint32_t slot = bodies.slot(node);
  const Body body = bodies.current_body(slot, node);
  const float angle = std::min(glm::length(body.angular_velocity) * settings_.dt, 2.0F);
  for (std::uint32_t own = body.first_collider; own != kNone; own = state_->colliders[own].next) {
    const Collider& collider = state_->colliders[own];
    const float margin = contact_margin(collider.part.convex.inner_radius, settings_) + collider.lever * angle;
    const Aabb box = swept(grown(world_bounds(collider, body), margin), body.velocity * settings_.dt);
    found_.clear();
    broad_phase_->query(box, found_);
    std::sort(found_.begin(), found_.end());
    for (const std::uint32_t other : found_) {
      const std::uint32_t owner = state_->colliders[other].owner.index;
      const Body& obstacle = state_->bodies[owner];
      if (owner == slot || !obstacle.collide || obstacle.sensor) continue;
      const std::uint32_t other_node = bodies.node_of(owner);
      if (other_node == kNone || (obstacle.dynamic() && !matrix.couples(node - 1, other_node - 1))) continue;
      if (!may_collide(*state_, slot, owner) ||
          !parts_may_collide(collider.part, body, state_->colliders[other].part, obstacle))
        continue;
      each_part_in(state_->colliders[other], obstacle, box,
                   [&](std::uint32_t triangle) { add_pair(own, other, triangle, contacts, bodies, matrix); });
    }
  }
}

void ContactTracker::measure_again(DirectContact& direct, const MechanismBodies& bodies) const {
  const Contact& old = direct.contact;
  const Body a = bodies.current_body(old.body_a, direct.ends[1].body);
  const Body b = bodies.current_body(old.body_b, direct.ends[0].body);
  if ((direct.apart && stays_apart(old, a, b, settings_)) || can_recycle(old, a, b, settings_)) return;
  const auto part_of = [&](const Body& body, std::uint32_t collider) {
    return collider == kNone ? Part{make_sphere(body.inner_radius)} : state_->colliders[collider].part_at(old.triangle);
  };
  const auto lever_of = [&](std::uint32_t collider) {
    return collider == kNone ? 0 : state_->colliders[collider].lever;
  };
  Contact fresh = old;
  measure(fresh, {a, part_of(a, old.collider_a), lever_of(old.collider_a)},
          {b, part_of(b, old.collider_b), lever_of(old.collider_b)}, settings_);
  direct.apart = fresh.count == 0;
  if (direct.apart) {
    static_cast<Pair&>(direct.contact) = fresh;
    direct.contact.force = {};
    return;
  }
  if (state_->any_conveyor) {
    fresh.surface_velocity = surface_velocity_of(b, state_->details[old.body_b], fresh.normal) -
                             surface_velocity_of(a, state_->details[old.body_a], fresh.normal);
  }
  fresh.approach = std::max(fresh.approach, old.approach);
  direct.contact = std::move(fresh);
  direct.set_ends(direct.ends[1].body, direct.ends[0].body);
}

// Two compounds that are hooked have dozens of parts within reach of each other. Beyond those that touch, the nearest
// few are enough to stop the bodies within one sub-step.
void ContactTracker::mark_spare(MechanismContacts& contacts) {
  constexpr std::size_t kNearest = 8;
  gaps_.clear();
  for (std::uint32_t index = 0; index < contacts.all.size(); ++index) {
    DirectContact& direct = contacts.all[index];
    const Contact& contact = direct.contact;
    direct.spare = false;
    if (direct.apart || direct.link != nullptr || !state_->bodies[contact.body_a].compound ||
        !state_->bodies[contact.body_b].compound)
      continue;
    const float gap = *std::min_element(contact.separation.begin(), contact.separation.begin() + contact.count);
    gaps_.emplace_back(pair_key(contact.body_a, contact.body_b), gap, index);
  }
  std::ranges::sort(gaps_);
  for (std::size_t rank = kNearest; rank < gaps_.size(); ++rank) {
    const auto [pair, gap, index] = gaps_[rank];
    DirectContact& direct = contacts.all[index];
    direct.spare =
        std::get<0>(gaps_[rank - kNearest]) == pair && gap > direct.contact.slop && direct.contact.restitution == 0;
  }
}

void ContactTracker::update(MechanismContacts& contacts, MechanismBodies& bodies, const BlockMatrix& matrix,
                            const SubStep& step) {
  settings_.dt = step.h;
  on_concave_.assign(bodies.count() + 1, false);
  for (const DirectContact& direct : contacts.all) {
    for (const ContactEnd& end : direct.ends) {
      if (direct.concave && bodies.is_dynamic(end.body)) on_concave_[end.body] = true;
    }
  }
  for (std::uint32_t node = 1; step.drifts && node <= bodies.count(); ++node) {
    if (on_concave_[node] || strays(bodies, node, step)) search(node, contacts, bodies, matrix);
  }
  for (DirectContact& direct : contacts.all) {
    // The narrow phase has just measured a loaded contact at the start of the step, and any other where it will touch.
    const bool fresh = step.time == 0 && direct.contact.load() > 0;
    if (direct.link == nullptr && !fresh) measure_again(direct, bodies);
    if (direct.link != nullptr) {
      track_link_contact(*state_, bodies, step.h, direct);
    } else if (state_->bodies[direct.contact.body_b].particle && direct.contact.collider_a != kNone) {
      track_particle_contact(*state_, bodies, step.h, direct);
    }
  }
  mark_spare(contacts);
}

}  // namespace mulli
