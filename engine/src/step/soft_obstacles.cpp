#include "step/soft_obstacles.hpp"

#include "geometry/nearest.hpp"
#include "state/attachments.hpp"

namespace mulli {
namespace {

/// Drops are taken to be this much larger, which closes the gaps between them.
constexpr float kDropCover = 1.4F;

class SoftObstacleList {
 public:
  const WorldState& state;
  const Aabb& region;
  const dvec3& origin;
  std::vector<SoftObstacle>& found;

  void add_cloth(const Cloth& cloth) const {
    const vec3 shift(cloth.origin - origin);
    if (!overlaps(region, placed(grown(cloth.bounds, cloth.reach(cloth.speed, state.dt(), 0)), shift))) return;
    const bool moved = !cloth.start.x.empty() && cloth.sleeping_island == kNone;
    for (const glm::uvec4& quad : cloth.topology->quads) {
      each_triangle_in(quad, [&](const glm::uvec3& vertices) {
        const mat3 corners = corners_of(cloth.position, vertices);
        add({corners + mat3(shift, shift, shift), moved ? corners - corners_of(cloth.start, vertices) : mat3(0),
             cloth.thickness() / 2});
      });
    }
  }

  void add_skin(const Aggregate& aggregate) const {
    if (aggregate.mesh_size == 0) return;
    for (const glm::uvec3& corners : aggregate.skin) {
      SoftObstacle triangle;
      for (int i = 0; i < 3; ++i) set_corner(triangle, i, aggregate.def.particles[corners[i]].index, vec3(0));
      const Body& first = state.bodies[aggregate.def.particles[corners.x].index];
      triangle.radius = first.inner_radius;
      if (first.collide) add(triangle);
    }
  }

  void add_link(const Link& link) const {
    SoftObstacle segment{.radius = link.def.radius};
    for (int i = 0; i < 3; ++i)
      set_corner(segment, i, i == 0 ? link.a : link.b, i == 0 ? link.def.anchor_a : link.def.anchor_b);
    add(segment);
  }

  void add_particle(std::uint32_t slot) const {
    const Body& body = state.bodies[slot];
    if (!body.collide) return;
    SoftObstacle ball{.radius = body.inner_radius * (body.drop ? kDropCover : 1)};
    for (int i = 0; i < 3; ++i) set_corner(ball, i, slot, vec3(0));
    add(ball);
  }

 private:
  void set_corner(SoftObstacle& obstacle, int corner, std::uint32_t slot, const vec3& anchor) const {
    const Body& body = state.bodies[slot];
    const vec3 arm = body.particle ? vec3(0) : body.rotation * anchor;
    obstacle.corners[corner] = vec3(body.position - origin) + arm;
    obstacle.travel[corner] = body.travel + glm::cross(body.angular_velocity, arm) * state.dt();
  }

  void add(const SoftObstacle& obstacle) const {
    if (overlaps(region, obstacle.bounds())) found.push_back(obstacle);
  }
};

}  // namespace

void list_soft_obstacles(const WorldState& state, const Aabb& region, const dvec3& origin,
                         std::vector<SoftObstacle>& found) {
  const SoftObstacleList list{state, region, origin, found};
  state.cloths.each([&](std::uint32_t slot) { list.add_cloth(state.cloths[slot]); });
  state.aggregates.each([&](std::uint32_t slot) { list.add_skin(state.aggregates[slot]); });
  each_solid_link(state, kAllGroups, [&](const Obstacle& link, const Aabb&) { list.add_link(state.links[link.link]); });
  for (const std::uint32_t slot : state.particles) list.add_particle(slot);
}

}  // namespace mulli
