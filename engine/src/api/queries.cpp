// Rays, shape casts, overlaps and the list of contacts.
#include "api/checks.hpp"
#include "collision/cast.hpp"
#include "step/simulation.hpp"

#include <algorithm>

namespace mulli {
namespace {

bool sees(const QueryFilter& filter, const Body& body) {
  return (body.groups & filter.groups) != 0 && (filter.intangible || (body.collide && !body.sensor));
}

vec3 travel_of(const Ray& ray) {
  check_position("origin", ray.origin);
  check_between("direction", glm::length(ray.direction), 1e-15, 1e15);
  check_between("max_distance", ray.max_distance, 0, 1e7);
  return glm::normalize(ray.direction) * ray.max_distance;
}

/// Calls `visit(body slot, convex, pose from the origin)` for each solid that a moving box may meet.
///
/// The broad phase has the boxes of awake bodies from before the last step, which they may have left. So those, like
/// particles, are tried one by one.
template <class Visit>
void each_solid(const Simulation& simulation, const Aabb& box, const dvec3& origin, const vec3& travel,
                const QueryFilter& filter, const Visit& visit) {
  const WorldState& state = simulation.state;
  const auto visit_collider = [&](const Collider& collider) {
    const Body& body = state.bodies[collider.owner.index];
    visit(collider.owner.index, collider.part.convex, Pose{body.position - origin, body.rotation} * collider.part.pose);
  };
  const float radius = glm::length(glm::max(-box.lower, box.upper));
  const auto near_path = [&](const Body& body) {
    const vec3 centre(body.position - origin);
    const float along = std::clamp(glm::dot(centre, travel) / std::max(length_squared(travel), 1e-30F), 0.0F, 1.0F);
    return sees(filter, body) && glm::length(centre - along * travel) <= 1.01F * (radius + body.outer_radius);
  };
  std::vector<std::uint32_t> found;
  simulation.broad_phase->commit();
  simulation.broad_phase->cast(placed(box, origin), travel, found);
  std::sort(found.begin(), found.end());
  for (const std::uint32_t slot : found) {
    const std::uint32_t owner = state.colliders[slot].owner.index;
    if (!state.is_awake(owner) && sees(filter, state.bodies[owner])) visit_collider(state.colliders[slot]);
  }
  for (const std::uint32_t slot : state.awake) {
    const Body& body = state.bodies[slot];
    if (body.particle || !near_path(body)) continue;
    for (std::uint32_t part = body.first_collider; part != kNone; part = state.colliders[part].next) {
      visit_collider(state.colliders[part]);
    }
  }
  for (const std::uint32_t slot : state.particles) {
    const Body& body = state.bodies[slot];
    if (body.matter == kNone && near_path(body))
      visit(slot, make_sphere(body.inner_radius), Pose{body.position - origin});
  }
}

void keep_nearer(std::optional<CastHit>& nearest, const std::optional<ConvexHit>& hit, const Target& target,
                 const Ray& ray) {
  if (!hit || (nearest && nearest->distance <= hit->fraction * ray.max_distance)) return;
  nearest = {target, ray.origin + dvec3(hit->point), hit->normal, hit->fraction * ray.max_distance};
}

/// A query's shape, turned, with its origin at the origin.
struct Probe {
  std::shared_ptr<const Geometry> geometry;
  Pose pose;

  Probe(const ConvexShape& shape, const quat& rotation)
      : geometry(build_geometry(std::visit([](const auto& convex) { return Shape(convex); }, shape))),
        pose(Pose{vec3(0), unit_rotation("rotation", rotation)} * Pose{geometry->centre} * geometry->parts[0].pose) {}

  [[nodiscard]] const Convex& convex() const { return geometry->parts[0].convex; }
};

void list_points(const WorldState& state, const Contact& contact, std::vector<ContactPoint>& points) {
  const Body& b = state.bodies[contact.body_b];
  // The arm is that of the start of the step. A ball's stays where it is; any other turns with its body.
  const quat turned = contact.round_b ? kNoRotation : b.rotation * glm::conjugate(contact.measured_b);
  for (int i = 0; i < contact.count; ++i) {
    if (contact.separation[i] > contact.slop && contact.force[i] == 0) continue;
    points.push_back({state.target(contact.body_a), state.target(contact.body_b),
                      b.position + dvec3(turned * (contact.arm_b + contact.offset(i))), contact.normal,
                      -contact.separation[i], contact.force[i],
                      static_cast<int>(static_cast<std::uint32_t>(state.step_count - 1) - contact.found[i])});
  }
}

}  // namespace

std::optional<CastHit> World::cast_ray(const Ray& ray, const QueryFilter& filter) const {
  const WorldState& state = impl_->state;
  const vec3 travel = travel_of(ray);
  std::optional<CastHit> nearest;
  each_solid(*impl_, {}, ray.origin, travel, filter, [&](std::uint32_t body, const Convex& convex, const Pose& pose) {
    keep_nearer(nearest, mulli::cast_ray(vec3(0), travel, convex, pose), state.target(body), ray);
  });
  if ((filter.groups & kClothGroups) == 0) return nearest;
  state.cloths.each([&](std::uint32_t slot) {
    const std::optional<ClothHit> hit = state.cloths[slot].cast_ray(ray.origin, travel);
    if (hit) keep_nearer(nearest, hit->hit, ClothPoint{state.cloths.id<ClothId>(slot), hit->point}, ray);
  });
  return nearest;
}

std::optional<CastHit> World::cast_shape(const ConvexShape& shape, const glm::quat& rotation, const Ray& ray,
                                         const QueryFilter& filter) const {
  const Probe probe(shape, rotation);
  const vec3 travel = travel_of(ray);
  std::optional<CastHit> nearest;
  each_solid(*impl_, bounds(probe.convex(), probe.pose), ray.origin, travel, filter,
             [&](std::uint32_t body, const Convex& convex, const Pose& pose) {
               keep_nearer(nearest, cast_convex(probe.convex(), probe.pose, travel, convex, pose),
                           impl_->state.target(body), ray);
             });
  return nearest;
}

std::vector<Target> World::overlap(const ConvexShape& shape, const glm::dvec3& position, const glm::quat& rotation,
                                   const QueryFilter& filter) const {
  check_position("position", position);
  const Probe probe(shape, rotation);
  std::vector<Target> found;
  each_solid(*impl_, bounds(probe.convex(), probe.pose), position, vec3(0), filter,
             [&](std::uint32_t body, const Convex& convex, const Pose& pose) {
               AxisCache axis;
               if (collide_once(probe.convex(), probe.pose, convex, pose, 0, axis).distance > 0) return;
               found.push_back(impl_->state.target(body));
             });
  std::sort(found.begin(), found.end());
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

std::vector<ContactPoint> World::contacts() const {
  const WorldState& state = impl_->state;
  std::vector<ContactPoint> points;
  const auto listed = [&](std::uint32_t body) { return state.bodies.used(body) && state.bodies[body].matter == kNone; };
  const auto list_all = [&](const std::vector<Contact>& contacts) {
    for (const Contact& contact : contacts) {
      if (state.holds(contact) && listed(contact.body_a) && listed(contact.body_b)) list_points(state, contact, points);
    }
  };
  for (const ContactTable::Bucket& bucket : state.contacts.buckets) list_all(bucket.contacts);
  list_all(state.particle_contacts.records);
  for (const LinkContact& found : state.link_contacts) {
    if (found.other_link == kNone && listed(found.contact.body_b)) list_points(state, found.contact, points);
  }
  state.sleeping.each([&](std::uint32_t island) { list_all(state.sleeping[island].contacts); });
  for (const GrainContact& contact : state.grain_contacts.records) {
    if (contact.force == 0 || !listed(contact.a) || !listed(contact.b)) continue;
    const Body& a = state.bodies[contact.a];
    const Body& b = state.bodies[contact.b];
    const float depth = a.inner_radius + b.inner_radius - static_cast<float>(glm::distance(a.position, b.position));
    points.push_back({state.target(contact.a), state.target(contact.b),
                      a.position + dvec3(contact.normal * (a.inner_radius - depth / 2)), contact.normal, depth,
                      contact.force});
  }
  state.cloths.each([&](std::uint32_t slot) {
    const Cloth& cloth = state.cloths[slot];
    for (const ClothTouch& touch : cloth.touches) {
      if (!listed(touch.body)) continue;
      const ClothPoint point{state.cloths.id<ClothId>(slot), touch.point};
      points.push_back({state.target(touch.body), point, position(point), touch.normal, 0, touch.force});
    }
  });
  return points;
}

}  // namespace mulli
