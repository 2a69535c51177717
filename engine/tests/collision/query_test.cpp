// Tests World's queries against brute force over every part, particle and triangle of cloth.
#include "collision/cast.hpp"
#include "collision/narrow_phase/collide.hpp"
#include "geometry/geometry.hpp"
#include "support/worlds.hpp"

#include <algorithm>
#include <map>

namespace mulli::test {
namespace {

/// Calls `visit(target, convex, pose)` for each part and particle that passes a filter. Poses are relative to `origin`.
template <class Visit>
void each_part(const World& world, const dvec3& origin, const QueryFilter& filter, const Visit& visit) {
  for (const BodyId id : world.all<BodyId>()) {
    const BodyDef def = world.get_shared(id);
    if (std::ranges::count(filter.ignore, id) > 0 || (!def.collide && !filter.intangible)) continue;
    const Geometry& geometry = *SharedShapeAccess::geometry(def.shared_shape);
    for (std::size_t i = 0; i < geometry.part_count(); ++i) {
      const Part part = geometry.part(i);
      visit(id, part.convex, Pose{world.position(id) - origin, world.rotation(id)} * part.pose);
    }
  }
  for (const ParticleId id : world.all<ParticleId>())
    visit(id, make_sphere(world.get(id).radius), Pose{world.position(id) - origin});
}

/// Checks hits against `cast(convex, pose)` on every part. Returns how many there are.
template <class Cast>
std::size_t expect_hits(const World& world, const Ray& ray, const QueryFilter& filter, const std::vector<CastHit>& hits,
                        const std::optional<CastHit>& nearest, const Cast& cast) {
  std::map<Target, float> expected;
  each_part(world, ray.origin, filter, [&](const Target& target, const Convex& convex, const Pose& pose) {
    const std::optional<ConvexHit> hit = cast(convex, pose);
    if (!hit) return;
    float& distance = expected.try_emplace(target, kUnlimited).first->second;
    distance = std::min(distance, hit->fraction * ray.max_distance);
  });
  std::map<Target, float> found;
  for (const CastHit& hit : hits) found[hit.target] = hit.distance;
  EXPECT_TRUE(found == expected) << found.size() << " of " << expected.size();
  EXPECT_EQ(found.size(), hits.size());
  EXPECT_TRUE(std::ranges::is_sorted(hits, {}, &CastHit::distance));
  EXPECT_EQ(nearest.has_value(), !hits.empty());
  EXPECT_TRUE(!nearest || hits.empty() || (nearest->target == hits[0].target && nearest->point == hits[0].point));
  return hits.size();
}

std::size_t expect_queries_match(const World& world, TestRng& rng) {
  const Ray ray{rng.within(-4, 4), rng.direction(), 10};
  const vec3 travel = glm::normalize(ray.direction) * ray.max_distance;
  QueryFilter filter{.intangible = rng.integer(0, 1) == 0};
  for (const BodyId id : world.all<BodyId>()) {
    if (rng.integer(0, 4) == 0) filter.ignore.push_back(id);
  }
  const Sphere ball{rng.between(0.1F, 0.6F)};
  const Convex probe = make_sphere(ball.radius);
  std::vector<Target> overlapping;
  each_part(world, ray.origin, filter, [&](const Target& target, const Convex& convex, const Pose& pose) {
    AxisCache axis;
    if (collide(probe, {}, convex, pose, 0, axis).distance <= 0 && std::ranges::count(overlapping, target) == 0)
      overlapping.push_back(target);
  });
  EXPECT_TRUE(world.overlap(ball, ray.origin, kNoRotation, filter) == overlapping);
  // A cast shape is first parted from what it only touches.
  Pose start;
  each_part(world, ray.origin, filter, [&](const Target&, const Convex& convex, const Pose& pose) {
    start.position += shift_out_of_touch(probe, start, travel, convex, pose);
  });
  return expect_hits(world, ray, filter, world.cast_ray_all(ray, filter), world.cast_ray(ray, filter),
                     [&](const Convex& convex, const Pose& pose) { return cast_ray(vec3(0), travel, convex, pose); }) +
         expect_hits(world, ray, filter, world.cast_shape_all(ball, kNoRotation, ray, filter),
                     world.cast_shape(ball, kNoRotation, ray, filter), [&](const Convex& convex, const Pose& pose) {
                       return cast_convex(probe, start, travel, convex, pose);
                     });
}

void edit_at_random(World& world, TestRng& rng) {
  const auto pick = [&](const auto& ids) { return ids[rng.integer(1, static_cast<int>(ids.size()) - 1)]; };
  world.remove(pick(world.all<ParticleId>()));
  world.add(BodyDef{.shape = Box{vec3(0.5F)}, .position = rng.within(-4, 4)});
  world.remove(pick(world.all<BodyId>()));
  world.add(ParticleDef{.position = rng.within(-4, 4), .radius = 0.4F});
  world.set(pick(world.all<ParticleId>()), ParticleDef{.position = rng.within(-4, 4), .radius = 0.4F});
  world.set(pick(world.all<BodyId>()), BodyDef{.shape = Sphere{}, .position = rng.within(-4, 4)});
}

// The bodies are fast and bounce, so many of them end a step outside their boxes in the broad phase.
TEST(Queries, MatchBruteForceAfterStepsEditsAndRestores) {
  for (const BroadPhaseType type : {BroadPhaseType::Bvh, BroadPhaseType::Octree, BroadPhaseType::Grid}) {
    TestRng rng(static_cast<unsigned>(type));
    World world = make_world(vec3(0), {.broad_phase = type});
    world.add(BodyDef{
        .type = BodyType::Static, .shape = flat_mesh(6, 1.5F), .position = {0, -1, 0}, .rotation = rng.rotation()});
    for (int i = 0; i < 120; ++i) {
      const vec3 position = rng.within(-4, 4);
      world.add(BodyDef{.shape = all_shapes(0.7F)[i % 6],
                        .position = position,
                        .rotation = rng.rotation(),
                        .velocity = -8.0F * position,
                        .restitution = 1,
                        .collide = i % 7 != 0});
      world.add(ParticleDef{.position = rng.within(-4, 4), .velocity = rng.within(-20, 20), .radius = 0.2F});
    }
    const Snapshot start = world.snapshot();
    std::size_t hits = 0;
    for (int round = 0; round < 12 && !HasFailure(); ++round) {
      round == 9 ? world.restore(start) : world.step();
      for (int query = 0; query < 8; ++query) {
        hits += expect_queries_match(world, rng);
        edit_at_random(world, rng);
      }
    }
    EXPECT_GT(hits, 200U);
  }
}

TEST(Queries, FindABodyThatDoesNotCollideWhereItFellAsleep) {
  World world = make_world(vec3(0), {});
  const BodyId body =
      world.add(BodyDef{.shape = Sphere{}, .velocity = {50, 0, 0}, .linear_damping = 5, .collide = false});
  world.add(LinkDef{.a = body,
                    .b = world.add(ParticleDef{.position = {10, 0, 1}, .pinned = true}),
                    .length = 1.0F,
                    .stiffness = 5000});
  run(world, 30);
  ASSERT_TRUE(world.asleep(body));
  ASSERT_GT(world.position(body).x, 5);
  EXPECT_EQ(world.overlap(Sphere{0.1F}, world.position(body), kNoRotation, {.intangible = true}).size(), 1U);
}

TEST(Queries, ARayHitsEveryTriangleOfAClothAsItMovesAndChanges) {
  World world = make_world();
  ClothDef def{.resolution = {14, 11}, .pins = {{0, 0}, {13, 0}, {0, 10}, {13, 10}}};
  const ClothId cloth = world.add(def);
  for (int round = 0; round < 3; ++round) {
    const std::vector<dvec3> points = world.points(cloth);
    for (const glm::uvec3& corners : world.triangles(cloth)) {
      const dvec3 centre = (points[corners.x] + points[corners.y] + points[corners.z]) / 3.0;
      const std::vector<CastHit> hits = world.cast_ray_all({.origin = centre + dvec3(0, 2, 0)});
      ASSERT_EQ(hits.size(), 1U);
      EXPECT_NEAR(hits[0].distance, 2, 1e-4);
    }
    def.origin = {5, 0, 0};
    round == 0 ? run(world, 0.3F) : world.set(cloth, def);
  }
  world.remove(cloth);
  EXPECT_FALSE(world.cast_ray({.origin = {5.5, 2, 0.5}}));
}

}  // namespace
}  // namespace mulli::test
