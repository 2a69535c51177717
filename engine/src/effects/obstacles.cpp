#include "effects/obstacles.hpp"

#include "geometry/nearest.hpp"

#include <algorithm>

namespace mulli {
namespace {

/// Sweeps a sphere by conservative advancement. The distance to a convex solid is a convex function, so Newton's method
/// approaches the first contact without passing it. The tolerance is 1% of the radius.
template <class DistanceTo>
std::optional<SweepHit> cast_sphere(const DistanceTo& distance_of, const vec3& start, const vec3& travel,
                                    float radius) {
  constexpr int kMaxIterations = 12;
  float fraction = 0;
  for (int step = 0;; ++step) {
    const SurfaceDistance surface = distance_of(start + fraction * travel);
    const float gap = surface.distance - radius;
    const float rise = glm::dot(travel, surface.normal);
    const float end_height = gap + (1 - fraction) * rise;
    if (end_height > -0.01F * radius || (step == 0 && surface.distance < -0.5F * radius)) return std::nullopt;
    if (gap < 0.01F * radius || step == kMaxIterations)
      return SweepHit{fraction,   surface.normal, end_height - rise,
                      end_height, vec3(0),        start + fraction * travel - surface.distance * surface.normal};
    fraction -= gap / rise;
  }
}

}  // namespace

const Body& Obstacles::owner(std::uint32_t collider) const {
  return scene_.bodies[scene_.colliders[collider].owner.index];
}

Pose Obstacles::pose(std::uint32_t collider, const Part& part) const {
  const Body& body = owner(collider);
  return Pose{body.position - origin_, body.rotation} * part.pose;
}

void Obstacles::find(const Aabb& region, std::vector<std::uint32_t>& colliders) const {
  colliders.clear();
  scene_.broad_phase.query(placed(region, origin_), colliders);
  std::erase_if(colliders, [&](std::uint32_t slot) { return !owner(slot).collide || owner(slot).sensor; });
}

void Obstacles::gather_soft(const Aabb& region) {
  soft_.all.clear();
  scene_.list_soft(region, origin_, soft_.all);
  soft_.balls.clear();
  for (const SoftObstacle& obstacle : soft_.all) {
    const vec3 centre = (obstacle.corners - obstacle.travel / 2.0F) * vec3(1.0F / 3);
    float reach = 0;
    for (int i = 0; i < 3; ++i)
      reach = std::max({reach, glm::distance(obstacle.corners[i], centre),
                        glm::distance(obstacle.corners[i] - obstacle.travel[i], centre)});
    soft_.balls.push_back({centre, reach + obstacle.radius, count_of(soft_.balls)});
  }
  soft_.grid.build(soft_.balls);
}

void Obstacles::gather(const Aabb& region, Scratch& scratch) {
  gather_soft(region);
  std::vector<std::uint32_t>& found = scratch.colliders;
  find(region, found);
  const auto convex = [&](std::uint32_t slot) -> const Convex& { return scene_.colliders[slot].part.convex; };
  const auto boxes_end = std::partition(found.begin(), found.end(), [&](std::uint32_t slot) {
    return scene_.colliders[slot].mesh == nullptr && convex(slot).type == ConvexType::Box &&
           owner(slot).velocity == vec3(0) && owner(slot).angular_velocity == vec3(0);
  });
  const auto slabs_end = found.begin() + std::min(boxes_end - found.begin(), std::ssize(slabs_));
  std::partial_sort(found.begin(), slabs_end, boxes_end, [&](std::uint32_t a, std::uint32_t b) {
    return std::pair(-convex(a).outer_radius, a) < std::pair(-convex(b).outer_radius, b);
  });
  std::for_each(found.begin(), slabs_end, [&](std::uint32_t slot) { add_slab(slot); });
  add_clusters({slabs_end, found.end()}, placed(region, origin_));
}

void Obstacles::add_slab(std::uint32_t collider) {
  const Pose where = pose(collider, scene_.colliders[collider].part);
  const mat3 axes = glm::mat3_cast(where.rotation);
  const vec3& half = scene_.colliders[collider].part.convex.half;
  const vec3 emitter = -where.position * axes;
  const vec3 beyond = glm::abs(emitter) - half;
  const int y = beyond.y >= beyond.x && beyond.y >= beyond.z ? 1 : beyond.x >= beyond.z ? 0 : 2;
  const int z = (y + 1) % 3;
  const int x = (y + 2) % 3;
  const mat3 turned(axes[x], emitter[y] < 0 ? -axes[y] : axes[y], axes[z]);
  slabs_[slab_count_++] = {turned, where.position * turned, {half[x], half[y], half[z]}};
}

/// Groups the soft obstacles, and the colliders' parts that overlap a world-space region, by octant about their middle,
/// and bounds each group.
void Obstacles::add_clusters(std::span<const std::uint32_t> colliders, const Aabb& region) {
  const auto each_box = [&](const auto& visit) {
    for (const std::uint32_t slot : colliders) {
      const Collider& collider = scene_.colliders[slot];
      each_part_in(collider, owner(slot), region,
                   [&](std::uint32_t triangle) { visit(step_bounds(collider, owner(slot), triangle)); });
    }
    for (const SoftObstacle& obstacle : soft_.all) visit(placed(obstacle.bounds(), origin_));
  };
  Aabb centres = kEmptyAabb;  // the bounds of the centres, times two
  each_box([&](const Aabb& box) { centres = merged(centres, {box.lower + box.upper, box.lower + box.upper}); });
  std::array<Aabb, 8> octants;
  octants.fill(kEmptyAabb);
  each_box([&](const Aabb& box) {
    const glm::ivec3 high(glm::greaterThan(2.0F * (box.lower + box.upper), centres.lower + centres.upper));
    Aabb& octant = octants[high.x + 2 * high.y + 4 * high.z];
    octant = merged(octant, box);
  });
  for (const Aabb& octant : octants) {
    if (octant.lower.x <= octant.upper.x) clusters_[cluster_count_++] = placed(octant, -origin_);
  }
}

std::optional<SweepHit> Obstacles::sweep(const vec3& start, const vec3& end, float radius, float time,
                                         Scratch& scratch) const {
  const Aabb path = grown({glm::min(start, end), glm::max(start, end)}, radius);
  find(path, scratch.colliders);
  std::sort(scratch.colliders.begin(), scratch.colliders.end());  // so that every broad phase breaks ties the same way
  std::optional<SweepHit> first;
  for (const std::uint32_t slot : scratch.colliders) {
    // The sweep is relative to the body: the start point moves with the body to its pose at the end of the step.
    const Body& body = owner(slot);
    const vec3 centre(body.position - origin_);
    const quat turn = rotation_by(body.angular_velocity * time);
    const vec3 shifted = start + body.velocity * time;
    const vec3 carried = body.angular_velocity == vec3(0) ? shifted : centre + turn * (shifted - centre);
    const Collider& collider = scene_.colliders[slot];
    each_part_in(collider, body, placed(path, origin_), [&](std::uint32_t triangle) {
      const Part part = collider.part_at(triangle);
      const Pose where = pose(slot, part);
      const auto distance_of = [&](const vec3& point) { return distance_to(part.convex, point); };
      std::optional<SweepHit> hit =
          cast_sphere(distance_of, where.to_local(carried), glm::conjugate(where.rotation) * (end - carried), radius);
      if (!hit || (first && first->fraction <= hit->fraction)) return;
      hit->normal = where.rotation * hit->normal;
      hit->point = where.apply(hit->point);
      hit->velocity = body.velocity_at(hit->point - centre);
      hit->body = collider.owner;
      first = hit;
    });
  }
  if (!soft_.all.empty()) sweep_soft(start, end, radius, time, first);
  return first;
}

// The start of the path keeps its height over the nearest point as that moves to where it ends the step.
void Obstacles::sweep_soft(const vec3& start, const vec3& end, float radius, float time,
                           std::optional<SweepHit>& first) const {
  const GridBall path{(start + end) / 2.0F, glm::distance(start, end) / 2 + radius};
  soft_.grid.each_overlap({&path, 1}, [&](std::uint32_t, std::uint32_t index) {
    const SoftObstacle& obstacle = soft_.all[index];
    const mat3 travel = obstacle.travel * (time / dt_);
    const vec3 carried = start + travel * nearest_on_triangle(obstacle.corners - travel, start);
    // A thin surface has no inside, so a particle that has sunk into it still comes out the way that it came.
    const bool thin = obstacle.corners[0] != obstacle.corners[2];
    const auto distance_of = [&](const vec3& point) {
      const vec3 apart = point - obstacle.corners * nearest_on_triangle(obstacle.corners, point);
      return SurfaceDistance{glm::length(apart) - (thin ? 0 : obstacle.radius), normalize_or(apart, vec3(0, 1, 0))};
    };
    std::optional<SweepHit> hit =
        cast_sphere(distance_of, carried, end - carried, radius + (thin ? obstacle.radius : 0));
    if (!hit || (first && std::pair(first->fraction, first->end_height) <= std::pair(hit->fraction, hit->end_height)))
      return;
    hit->velocity = obstacle.travel * nearest_on_triangle(obstacle.corners, hit->point) / dt_;
    if (thin) hit->point += hit->normal * obstacle.radius;
    first = hit;
  });
}

}  // namespace mulli
