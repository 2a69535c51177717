// Ray casts, shape casts and overlap queries.
#include "api/checks.hpp"
#include "collision/cast.hpp"
#include "step/simulation.hpp"

#include <algorithm>
#include <set>

namespace mulli {
namespace {

bool passes(const QueryFilter& filter, const WorldState& state, std::uint32_t slot) {
  const Body& body = state.bodies[slot];
  if ((body.groups & filter.groups) == 0 || (!filter.intangible && (!body.collide || body.sensor))) return false;
  return body.particle || std::ranges::find(filter.ignore, state.bodies.id<BodyId>(slot)) == filter.ignore.end();
}

vec3 checked_travel(const Ray& ray) {
  check_position("origin", ray.origin);
  check_between("direction", glm::length(ray.direction), 1e-15, 1e15);
  check_between("max_distance", ray.max_distance, 0, 1e7);
  return glm::normalize(ray.direction) * ray.max_distance;
}

/// The region that a query covers: a box about an origin, swept along a straight line.
struct SweptBox {
  Aabb box;
  dvec3 origin{0};  ///< m
  vec3 travel{0};   ///< m
};

/// Calls `visit(part)` for at least those convex parts of a collider that a swept box meets.
template <class Visit>
void each_part_along(const Collider& collider, const Body& body, const SweptBox& path, const Visit& visit) {
  if (collider.mesh == nullptr) return visit(collider.part);
  const quat to_local = glm::conjugate(body.rotation);
  const dvec3 offset = path.origin - body.position;
  const BoxSweep sweep(rotated_bounds(offset + dvec3(path.box.lower), offset + dvec3(path.box.upper), to_local),
                       vec3(rotate(to_local, path.travel)));
  collider.mesh->tree().each_candidate(sweep,
                                       [&](std::uint32_t index) { visit(collider.mesh->triangles()[index].part()); });
}

/// Calls `visit(target, convex, pose)` for each convex part or particle that a swept box may meet, with the pose
/// relative to the box's origin. The order depends on the world's state alone, so that hits at equal distances are
/// ranked the same with every broad phase.
template <class Visit>
void each_candidate(Simulation& simulation, const SweptBox& path, const QueryFilter& filter, const Visit& visit) {
  const WorldState& state = simulation.state;
  const Aabb start = placed(path.box, path.origin);
  std::vector<std::uint32_t> colliders;
  simulation.broad_phase->commit();
  simulation.broad_phase->cast(start, path.travel, colliders);
  for (const std::uint32_t slot : simulation.query_index.cast_at_bodies(state, start, path.travel)) {
    const Body& body = state.bodies[slot];
    if (body.particle && passes(filter, state, slot))
      visit(state.target(slot), make_sphere(body.inner_radius), Pose{body.position - path.origin});
    for (std::uint32_t index = body.first_collider; index != kNone; index = state.colliders[index].next)
      colliders.push_back(index);
  }
  std::ranges::sort(colliders);
  colliders.erase(std::unique(colliders.begin(), colliders.end()), colliders.end());
  for (const std::uint32_t slot : colliders) {
    const Collider& collider = state.colliders[slot];
    if (!passes(filter, state, collider.owner.index)) continue;
    const Body& body = state.bodies[collider.owner.index];
    const Pose frame{body.position - path.origin, body.rotation};
    each_part_along(collider, body, path,
                    [&](const Part& part) { visit(collider.owner, part.convex, frame * part.pose); });
  }
}

/// The shape of a query, with the pose that rotates it and puts the origin of its definition at the query's origin.
struct QueryShape {
  std::shared_ptr<const Geometry> geometry;
  Pose pose;

  QueryShape(const ConvexShape& shape, const quat& rotation)
      : geometry(build_geometry(std::visit([](const auto& convex) { return Shape(convex); }, shape))),
        pose(Pose{vec3(0), unit_rotation("rotation", rotation)} * Pose{geometry->centre} * geometry->parts[0].pose) {}

  [[nodiscard]] const Convex& convex() const { return geometry->parts[0].convex; }
};

/// Collects the hits of one cast.
class CastHits {
 public:
  explicit CastHits(const Ray& ray) : ray_(ray) {}

  void add(const Target& target, const std::optional<ConvexHit>& hit) {
    if (hit) hits_.push_back({target, ray_.origin + dvec3(hit->point), hit->normal, hit->fraction * ray_.max_distance});
  }

  [[nodiscard]] std::optional<CastHit> nearest() const {
    if (hits_.empty()) return std::nullopt;
    return *std::ranges::min_element(hits_, {}, &CastHit::distance);
  }

  /// Returns the nearest hit on each body, particle or cloth, nearest first. The first is the one that `nearest` gives.
  [[nodiscard]] std::vector<CastHit> all() {
    std::ranges::stable_sort(hits_, {}, &CastHit::distance);
    std::set<Target> seen;
    std::vector<CastHit> firsts;
    for (const CastHit& hit : hits_) {
      const auto* point = std::get_if<ClothPoint>(&hit.target);
      if (seen.insert(point != nullptr ? Target(ClothPoint{point->cloth}) : hit.target).second) firsts.push_back(hit);
    }
    return firsts;
  }

 private:
  Ray ray_;
  std::vector<CastHit> hits_;
};

CastHits ray_hits(Simulation& simulation, const Ray& ray, const QueryFilter& filter) {
  const WorldState& state = simulation.state;
  const vec3 travel = checked_travel(ray);
  CastHits hits(ray);
  each_candidate(simulation, {{}, ray.origin, travel}, filter,
                 [&](const Target& target, const Convex& convex, const Pose& pose) {
                   hits.add(target, cast_ray(vec3(0), travel, convex, pose));
                 });
  if ((filter.groups & kClothGroups) == 0) return hits;
  for (const auto& tile : simulation.query_index.cast_at_cloths(state, placed({}, ray.origin), travel)) {
    const std::optional<ClothHit> hit = state.cloths[tile.cloth].cast_ray(ray.origin, travel, tile.quads(state));
    if (hit) hits.add(ClothPoint{state.cloths.id<ClothId>(tile.cloth), hit->point}, hit->hit);
  }
  return hits;
}

/// The shape is first parted from what it touches and does not move into. So it slides along a floor, and also over the
/// seam to the next tile or triangle.
CastHits shape_hits(Simulation& simulation, QueryShape shape, const Ray& ray, const QueryFilter& filter) {
  const vec3 travel = checked_travel(ray);
  if (travel != vec3(0)) {
    each_candidate(simulation,
                   {grown(bounds(shape.convex(), shape.pose), 0.01F * shape.convex().inner_radius), ray.origin}, filter,
                   [&](const Target&, const Convex& convex, const Pose& pose) {
                     shape.pose.position += shift_out_of_touch(shape.convex(), shape.pose, travel, convex, pose);
                   });
  }
  CastHits hits(ray);
  each_candidate(simulation, {bounds(shape.convex(), shape.pose), ray.origin, travel}, filter,
                 [&](const Target& target, const Convex& convex, const Pose& pose) {
                   hits.add(target, cast_convex(shape.convex(), shape.pose, travel, convex, pose));
                 });
  return hits;
}

}  // namespace

std::optional<CastHit> World::cast_ray(const Ray& ray, const QueryFilter& filter) const {
  return ray_hits(*impl_, ray, filter).nearest();
}

std::vector<CastHit> World::cast_ray_all(const Ray& ray, const QueryFilter& filter) const {
  return ray_hits(*impl_, ray, filter).all();
}

std::optional<CastHit> World::cast_shape(const ConvexShape& shape, const glm::quat& rotation, const Ray& ray,
                                         const QueryFilter& filter) const {
  return shape_hits(*impl_, QueryShape(shape, rotation), ray, filter).nearest();
}

std::vector<CastHit> World::cast_shape_all(const ConvexShape& shape, const glm::quat& rotation, const Ray& ray,
                                           const QueryFilter& filter) const {
  return shape_hits(*impl_, QueryShape(shape, rotation), ray, filter).all();
}

std::vector<Target> World::overlap(const ConvexShape& shape, const glm::dvec3& position, const glm::quat& rotation,
                                   const QueryFilter& filter) const {
  check_position("position", position);
  const QueryShape query(shape, rotation);
  std::vector<Target> found;
  each_candidate(*impl_, {bounds(query.convex(), query.pose), position}, filter,
                 [&](const Target& target, const Convex& convex, const Pose& pose) {
                   if (!found.empty() && found.back() == target) return;
                   AxisCache axis;
                   if (collide(query.convex(), query.pose, convex, pose, 0, axis).distance <= 0)
                     found.push_back(target);
                 });
  std::sort(found.begin(), found.end());
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

}  // namespace mulli
