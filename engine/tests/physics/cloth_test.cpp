#include "soft/cloth/cloth.hpp"
#include "support/worlds.hpp"

#include <algorithm>
#include <numeric>

namespace mulli::test {
namespace {

/// A level sheet of 2 m × 2 m, centred on the y axis.
ClothDef sheet(int n, double height = 0) {
  return {.origin = {-1, height, -1}, .u = {2, 0, 0}, .v = {0, 0, 2}, .resolution = {n, n}, .self_collision = false};
}

ClothDef hammock(int n) {
  ClothDef def = sheet(n);
  def.pins = {{0, 0}, {n - 1, 0}, {0, n - 1}, {n - 1, n - 1}};
  return def;
}

/// The strain of each thread, sorted; 0 for one that is compressed.
std::vector<double> strains(const World& world, ClothId id, std::size_t n) {
  const std::vector<dvec3> points = world.points(id);
  std::vector<double> all;
  for (std::size_t at = 0; at < points.size(); ++at) {
    for (const std::size_t next : {at % n + 1 < n ? at + 1 : points.size(), at + n}) {
      if (next < points.size())
        all.push_back(std::max(glm::distance(points[at], points[next]) * static_cast<double>(n - 1) / 2 - 1, 0.0));
    }
  }
  std::sort(all.begin(), all.end());
  return all;
}

/// The fraction of threads that pass through a triangle, sampled by the edge opposite each triangle's first corner.
double share_piercing(const World& world, ClothId id) {
  const std::vector<dvec3> points = world.points(id);
  const std::vector<glm::uvec3> triangles = world.triangles(id);
  const auto pierces = [&](std::uint32_t from, std::uint32_t to, const glm::uvec3& face) {
    if (glm::any(glm::equal(face, glm::uvec3(from))) || glm::any(glm::equal(face, glm::uvec3(to)))) return false;
    const dvec3& corner = points[face.x];
    const glm::dmat3 axes(points[face.y] - corner, points[face.z] - corner, points[from] - points[to]);
    const dvec3 at = glm::inverse(axes) * (points[from] - corner);
    return at.x > 0 && at.y > 0 && at.x + at.y < 1 && at.z > 0 && at.z < 1;
  };
  const auto count = std::ranges::count_if(triangles, [&](const glm::uvec3& own) {
    return std::ranges::any_of(triangles, [&](const glm::uvec3& face) { return pierces(own.y, own.z, face); });
  });
  return static_cast<double>(count) / static_cast<double>(triangles.size());
}

double height_at(const World& world, const dvec3& position) {
  const std::optional<CastHit> hit = world.cast_ray({.origin = {position.x, -50, position.z}, .direction = kUp});
  return hit ? hit->point.y : -50;
}

TEST(Cloth, HangsWithoutStretching) {
  for (const int n : {12, 40, 90}) {
    World world = make_world();
    ClothDef def = sheet(n);
    def.origin += dvec3(700, 0, -700);
    def.pins = {{0, 0}, {n - 1, 0}};
    const ClothId cloth = world.add(def);
    for (int half_seconds = 0; half_seconds < 5; ++half_seconds) {
      run(world, 0.5F);
      const std::vector<double> all = strains(world, cloth, n);
      EXPECT_LT(std::accumulate(all.begin(), all.end(), 0.0) / static_cast<double>(all.size()), 0.01) << n;
      EXPECT_LT(all[all.size() * 99 / 100], 0.05) << n;
    }
  }
}

TEST(Cloth, EachPointIsTetheredToItsNearestPins) {
  for_seeds(6, [](TestRng& rng) {
    ClothDef def{.v = {rng.between(-0.5F, 0.5F), 0, rng.log_between(0.2F, 5)}, .resolution = {rng.integer(9, 60), 45}};
    for (int row = 0; row < 45; row += rng.integer(1, 3))
      def.pins.emplace_back(rng.integer(0, def.resolution.x - 1), row);
    const Cloth cloth(def);
    cloth.each_point([&](std::uint32_t vertex) {
      std::vector<float> distances(def.pins.size());
      std::ranges::transform(def.pins, distances.begin(),
                             [&](const glm::ivec2& pin) { return cloth.rest_length(pin - cloth.point_at(vertex)); });
      std::sort(distances.begin(), distances.end());
      for (std::size_t rank = 0; rank < 4 && distances[0] > 0; ++rank) {
        const glm::ivec2 anchor = cloth.point_at(cloth.topology->tethers[3 - rank].anchor[vertex]);
        ASSERT_EQ(cloth.rest_length(anchor - cloth.point_at(vertex)), distances[rank]);
      }
    });
  });
}

// A free sheet takes only the sub-steps that it needs, and this checks that they are enough.
TEST(Cloth, ALooseSheetOfAnySizeDrapesOverABallWithLittleStretch) {
  for (const int n : {15, 24, 33, 64}) {
    World world = make_world();
    world.add(floor_def());
    world.add(BodyDef{.type = BodyType::Static, .shape = Sphere{0.5F}, .position = {0, 1, 0}});
    const ClothId cloth = world.add(sheet(n, 1.6));
    const auto mean_strain = [&] {
      const std::vector<double> all = strains(world, cloth, n);
      return std::accumulate(all.begin(), all.end(), 0.0) / static_cast<double>(all.size());
    };
    EXPECT_LT(worst(world, 2, mean_strain), 0.01) << n;
    for (const dvec3& point : world.points(cloth)) ASSERT_GT(glm::distance(point, dvec3(0, 1, 0)), 0.5) << n;
    EXPECT_TRUE(world.cast_ray({.origin = {0, 3, 0}, .direction = -kUp})->point.y > 1.5) << n;
  }
}

TEST(Cloth, CatchesEveryShapeAndComesToRest) {
  for (const Shape& shape : all_shapes(0.4F)) {
    SCOPED_TRACE(shape.index());
    World world = sleepy_world();
    world.add(hammock(20));
    const BodyId body = world.add(BodyDef{.shape = shape,
                                          .position = {0.05, 0.7, 0},
                                          .rotation = rotation_by({0.2F, 0.3F, 0.1F}),
                                          .mass = 5,
                                          .linear_damping = 0.3F,
                                          .angular_damping = 1});
    run(world, 10);
    EXPECT_GT(world.position(body).y, -0.3);
    EXPECT_LT(glm::length(world.velocity(body)), 0.1);
  }
}

TEST(Cloth, ASmallOrSharpBodyDoesNotSlipBetweenItsPoints) {
  for_seeds(18, [](TestRng& rng) {
    World world = make_world();
    world.add(hammock(8));
    const BodyId body = world.add(BodyDef{.shape = all_shapes(rng.log_between(0.015F, 0.1F))[rng.integer(0, 5)],
                                          .position = {rng.between(-0.3F, 0.3F), 0.5, rng.between(-0.3F, 0.3F)},
                                          .rotation = rng.rotation(),
                                          .velocity = {0, -rng.log_between(0.5F, 8), 0},
                                          .mass = rng.log_between(0.01F, 0.5F)});
    EXPECT_LT(worst(world, 1.5F,
                    [&] {
                      const dvec3 at = world.position(body);
                      return std::max(std::abs(at.x), std::abs(at.z)) < 0.7 ? height_at(world, at) - at.y : -1;
                    }),
              0);
    // Only when nothing was under it would the ray have met the body itself.
    EXPECT_TRUE(world.position(body).y > -0.4 || glm::length(dvec3(1, 0, 1) * world.position(body)) > 0.8);
  });
}

TEST(Cloth, DrapesOverAPointWithoutBeingPierced) {
  World world = make_world();
  world.add(floor_def({0, -0.6, 0}));
  world.add(BodyDef{.type = BodyType::Static,
                    .shape = Hull{{{0.03F, 0, 0.02F}, {0.2F, -0.6F, 0}, {-0.1F, -0.6F, 0.2F}, {-0.1F, -0.6F, -0.2F}}}});
  const ClothId cloth = world.add(sheet(14, 0.3));
  run(world, 3);
  const std::optional<CastHit> hit = world.cast_ray({.origin = {0.03, 1, 0.02}});
  ASSERT_TRUE(hit && std::holds_alternative<ClothPoint>(hit->target));
  EXPECT_EQ(std::get<ClothPoint>(hit.value_or(CastHit{}).target).cloth, cloth);
}

TEST(Cloth, FrictionDecidesWhetherItSlides) {
  for (const float friction : {0.1F, 0.9F}) {
    World world = make_world({3, -kG, 0});
    world.add(floor_def());
    ClothDef def = sheet(10, 0.01);
    def.friction = friction;
    def.air_drag = 0;
    const ClothId cloth = world.add(def);
    run(world, 1);
    EXPECT_NEAR(world.velocity(ClothPoint{cloth, 44}).x, std::max(3 - std::sqrt(0.5 * friction) * kG, 0.0),
                0.07);  // 3% of the friction
  }
}

TEST(Cloth, StaysOnOtherCloth) {
  for (const int n : {20, 48}) {
    World world = make_world();
    ClothDef lower = hammock(n);
    lower.self_collision = true;
    world.add(lower);
    const ClothId upper = world.add(ClothDef{.origin = {-0.5, 0.5, -0.5}, .resolution = {n - 7, n - 7}, .mass = 0.3F});
    run(world, 4);
    const std::vector<dvec3> points = world.points(upper);
    world.remove(upper);
    EXPECT_EQ(std::ranges::count_if(points, [&](const dvec3& at) { return at.y <= height_at(world, at); }), 0) << n;
  }
}

TEST(Cloth, FoldsOnItselfInLayers) {
  for (const bool self_collision : {false, true}) {
    World world = make_world();
    world.add(floor_def());
    const ClothId cloth = world.add(ClothDef{.origin = {0, 0.05, 0},
                                             .u = {0.5F, 0, 0},
                                             .v = {0, 2, 0.05F},
                                             .resolution = {11, 41},
                                             .self_collision = self_collision,
                                             .bending = 0.02F});
    run(world, 5);
    const double share = share_piercing(world, cloth);
    EXPECT_TRUE(self_collision ? share < 0.01 : share > 0.2) << share;
  }
}

TEST(Cloth, SlimCellsDoNotPushOnTheirNeighbours) {
  World world = make_world(vec3(0));
  const ClothId cloth = world.add(ClothDef{.u = {2, 0, 0}, .v = {0.05F, 0, 0.2F}, .resolution = {5, 30}});
  const std::vector<dvec3> before = world.points(cloth);
  run(world, 0.5F);
  const std::vector<dvec3> after = world.points(cloth);
  for (std::size_t at = 0; at < before.size(); ++at) EXPECT_LT(glm::distance(before[at], after[at]), 1e-3);
}

TEST(Cloth, KeepsMomentumInAVacuum) {
  World world = make_world(vec3(0));
  ClothDef def = sheet(16);
  def.air_drag = 0;
  def.self_collision = true;
  world.add(def);
  const BodyId ball =
      world.add(BodyDef{.shape = Sphere{0.2F}, .position = {0.1, 0.5, 0}, .velocity = {0, -4, 0}, .mass = 1});
  world.add(ParticleDef{.position = {-0.6, 0.3, 0.5}, .velocity = {0, -5, 0}, .mass = 0.2F});
  run(world, 2);
  EXPECT_LT(glm::distance(totals(world).momentum, dvec3(0, -5, 0)), 0.01);
  EXPECT_GT(world.velocity(ball).y, -3.2);
}

TEST(Cloth, AFlagFliesAndFlapsInTheWind) {
  World world = make_world(-kG * kUp, {.wind = {10, 0, 0}});
  ClothDef def{.u = {1.5F, 0, 0}, .v = {0, -1, 0}, .resolution = {18, 12}, .mass = 0.15F, .air_drag = 1};
  for (int j = 0; j < 12; ++j) def.pins.emplace_back(0, j);
  const ClothPoint tip{world.add(def), 17};
  run(world, 3);
  EXPECT_LT(worst(world, 3, [&] { return -world.position(tip).x; }), -0.8);
  EXPECT_GT(worst(world, 2, [&] { return std::abs(world.velocity(tip).z); }), 0.5);
}

TEST(Cloth, ClipsFollowAMovingBodyAndPullOnALooseOne) {
  World world = make_world();
  const BodyId rail = world.add(BodyDef{
      .type = BodyType::Kinematic, .shape = Box{{2, 0.05F, 0.05F}}, .position = {0, 0.1, 0}, .velocity = {0.5F, 0, 0}});
  const BodyId hem = world.add(BodyDef{.shape = Box{{2, 0.05F, 0.05F}}, .position = {0, -1.1, 0}, .mass = 3});
  const ClothId cloth = world.add(ClothDef{.origin = {-1, 0, 0},
                                           .u = {2, 0, 0},
                                           .v = {0, -1, 0},
                                           .resolution = {12, 8},
                                           .clips = {{{0, 0}, rail}, {{11, 0}, rail}, {{0, 7}, hem}, {{11, 7}, hem}}});
  run(world, 4);
  EXPECT_LT(glm::distance(world.position(ClothPoint{cloth, 0}), dvec3(1, 0, 0)), 0.002);
  EXPECT_NEAR(world.position(hem).y, -1.1, 0.05);
  EXPECT_NEAR(world.position(hem).x, 2, 0.15);
  world.remove(rail);
  EXPECT_EQ(world.get(cloth).clips.size(), 2U);
}

TEST(Cloth, TearsUnderTooMuchAndKeepsItsTears) {
  for (const float mass : {0.3F, 40.0F}) {
    World world = make_world();
    ClothDef def = sheet(20);
    for (int i = 0; i < 20; ++i) def.pins.insert(def.pins.end(), {{i, 0}, {i, 19}});
    def.tear_force = 300;
    const ClothId cloth = world.add(def);
    const BodyId ball = world.add(BodyDef{.shape = Sphere{0.2F}, .position = {0, 0.7, 0}, .mass = mass});
    run(world, 2);
    const ClothDef after = world.get(cloth);
    EXPECT_EQ(world.position(ball).y<-2, mass> 1);
    EXPECT_EQ(after.torn.empty(), mass < 1);
    EXPECT_EQ(world.triangles(cloth).size(), 2 * (361 - after.torn.size()));
    EXPECT_EQ(world.triangles(world.add(after)), world.triangles(cloth));
  }
}

TEST(Cloth, AnOverloadedStripPartsAtOnePlace) {
  World world = make_world();
  ClothDef def{.u = {0.1F, 0, 0}, .v = {0, -2, 0}, .resolution = {2, 21}, .pins = {{0, 0}, {1, 0}}, .tear_force = 1};
  const ClothId cloth = world.add(def);
  run(world, 1);
  EXPECT_LT(world.position(ClothPoint{cloth, 41}).y, -4);
  EXPECT_LE(world.get(cloth).torn.size(), 3U);
}

TEST(Cloth, AHeapGoesToSleep) {
  for (const float tilt : {0.02F, 0.1F, 0.13F, 0.2F}) {
    World world = sleepy_world();
    world.add(floor_def());
    const ClothDef def{.origin = {0, 0.1, 0}, .u = {1, tilt, 0}, .v = {0, 1.5F, 0.1F}, .resolution = {16, 24}};
    const ClothPoint corner{world.add(def), 0};
    run(world, 10);
    EXPECT_TRUE(world.asleep(corner)) << tilt;
  }
}

TEST(Cloth, SleepsOnTheFloorAndWakesWhenItGoes) {
  World world = sleepy_world();
  const BodyId floor = world.add(floor_def());
  world.add(BodyDef{.type = BodyType::Static, .shape = Sphere{0.4F}});
  ClothDef def = sheet(20, 0.6);
  def.self_collision = true;
  const ClothPoint corner{world.add(def), 0};
  run(world, 10);
  EXPECT_TRUE(world.asleep(corner));
  world.remove(floor);
  run(world, 0.6F);
  EXPECT_LT(world.position(corner).y, -0.3);
}

}  // namespace
}  // namespace mulli::test
