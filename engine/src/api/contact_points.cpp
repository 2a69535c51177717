// The lists of contact points.
#include "api/checks.hpp"
#include "step/simulation.hpp"

namespace mulli {
namespace {

void list_points(const WorldState& state, const Contact& contact, std::vector<ContactPoint>& points) {
  const Body& b = state.bodies[contact.body_b];
  // The lever arm was measured at the start of the step, so it is rotated with the body. A sphere is the exception,
  // because its contact point does not turn with it.
  const quat turned = contact.round_b ? kNoRotation : b.rotation * glm::conjugate(contact.measured_b);
  for (int i = 0; i < contact.count; ++i) {
    if (contact.separation[i] > contact.slop && contact.force[i] == 0) continue;
    points.push_back({state.target(contact.body_a), state.target(contact.body_b),
                      b.position + dvec3(turned * (contact.arm_b + contact.offset(i))), contact.normal,
                      -contact.separation[i], contact.force[i],
                      static_cast<int>(static_cast<std::uint32_t>(state.step_count - 1) - contact.found[i])});
  }
}

/// Lists the points of the pairs for which `wanted(a, b)` holds. It is given their slots, or kNone for a cloth.
template <class Wanted>
std::vector<ContactPoint> list_contacts(const World& world, const WorldState& state, const Wanted& wanted) {
  std::vector<ContactPoint> points;
  const auto listed = [&](std::uint32_t body) { return state.bodies.used(body) && state.bodies[body].matter == kNone; };
  const auto list_all = [&](const std::vector<Contact>& contacts) {
    for (const Contact& contact : contacts) {
      if (wanted(contact.body_a, contact.body_b) && state.pair_exists(contact) && listed(contact.body_a) &&
          listed(contact.body_b))
        list_points(state, contact, points);
    }
  };
  for (const ContactTable::Bucket& bucket : state.contacts.buckets) list_all(bucket.contacts);
  list_all(state.particle_contacts.records);
  for (const LinkContact& found : state.link_contacts) {
    if (found.other_link == kNone && wanted(found.contact.body_a, found.contact.body_b) && listed(found.contact.body_b))
      list_points(state, found.contact, points);
  }
  state.sleeping.each([&](std::uint32_t island) { list_all(state.sleeping[island].contacts); });
  for (const GrainContact& contact : state.grain_contacts.records) {
    if (contact.force == 0 || !wanted(contact.a, contact.b) || !listed(contact.a) || !listed(contact.b)) continue;
    const Body& a = state.bodies[contact.a];
    const Body& b = state.bodies[contact.b];
    const float depth = a.inner_radius + b.inner_radius - static_cast<float>(glm::distance(a.position, b.position));
    points.push_back({state.target(contact.a), state.target(contact.b),
                      a.position + dvec3(contact.normal * (a.inner_radius - depth / 2)), contact.normal, depth,
                      contact.force});
  }
  state.cloths.each([&](std::uint32_t slot) {
    const Cloth& cloth = state.cloths[slot];
    for (const ClothContactForce& touch : cloth.touches) {
      if (!wanted(touch.body, kNone) || !listed(touch.body)) continue;
      const ClothPoint point{state.cloths.id<ClothId>(slot), touch.point};
      points.push_back({state.target(touch.body), point, world.position(point), touch.normal, 0, touch.force});
    }
  });
  return points;
}

}  // namespace

std::vector<ContactPoint> World::contacts() const {
  return list_contacts(*this, impl_->state, [](std::uint32_t, std::uint32_t) { return true; });
}

std::vector<ContactPoint> World::contacts(BodyId id) const {
  const std::uint32_t slot = slot_of(impl_->state, id);
  std::vector<ContactPoint> points =
      list_contacts(*this, impl_->state, [slot](std::uint32_t a, std::uint32_t b) { return a == slot || b == slot; });
  for (ContactPoint& point : points) {
    if (point.a == Target(id)) continue;
    std::swap(point.a, point.b);
    point.normal = -point.normal;
  }
  return points;
}

}  // namespace mulli
