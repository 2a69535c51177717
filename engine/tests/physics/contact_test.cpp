// Friction, stacks and seams.
#include "support/worlds.hpp"

namespace mulli::test {
namespace {

/// Returns gravity in the frame of a floor that is tilted by `angle` (rad), m/s².
vec3 on_slope(float g, float angle, float heading) {
  return rotation_by(kUp * heading) * vec3(std::sin(angle), -std::cos(angle), 0) * g;
}

/// Runs for a second, and returns the body's mean acceleration over the second half of it, m/s².
vec3 acceleration(World& world, BodyId body) {
  run(world, 0.5F);
  const vec3 before = world.velocity(body);
  run(world, 0.5F);
  return (world.velocity(body) - before) * 2.0F;
}

BodyId add_slab(World& world, TestRng& rng, float friction) {
  const vec3 size = vec3(rng.between(1, 3), 0.4F, rng.between(1, 3)) * rng.log_between(0.025F, 30);
  BodyDef floor = floor_def(rng.position(), 500);
  floor.friction = friction;
  world.add(floor);
  return world.add(BodyDef{.shape = Box{size},
                           .position = floor.position + dvec3(0, 1 + size.y / 2, 0),
                           .rotation = rotation_by(kUp * rng.between(0, 3)),
                           .mass = rng.log_between(1e-3F, 1e6F),
                           .friction = friction});
}

TEST(Friction, HoldsBelowTheAngleOfRepose) {
  for_seeds(20, [](TestRng& rng) {
    const float mu = rng.between(0.1F, 1.2F);
    World world = make_world(on_slope(rng.log_between(1, 200), std::atan(0.95F * mu), rng.between(0, 6)));
    const BodyId slab = add_slab(world, rng, mu);
    run(world, 1);
    const dvec3 start = world.position(slab);
    run(world, 5);
    EXPECT_LT(glm::distance(world.position(slab), start), 5e-4);
  });
}

TEST(Friction, SlidingIsTheSameInEveryDirection) {
  for_seeds(30, [](TestRng& rng) {
    const float mu = rng.between(0.05F, 0.8F);
    const vec3 gravity = on_slope(rng.log_between(1, 200), std::atan(mu) + rng.between(0.1F, 0.4F), rng.between(0, 6));
    World world = make_world(gravity);
    const vec3 down(gravity.x, 0, gravity.z);
    const vec3 expected = down * (1 + mu * gravity.y / glm::length(down));
    EXPECT_LT(glm::distance(acceleration(world, add_slab(world, rng, mu)), expected), 0.01F * glm::length(expected));
  });
}

TEST(Friction, BallsAndCylindersRollAsTheirInertiaSays) {
  for_seeds(24, [](TestRng& rng) {
    const float radius = rng.log_between(0.005F, 20);
    const bool ball = rng.integer(0, 1) == 0;
    const vec3 gravity = on_slope(rng.log_between(1, 50), rng.between(0.05F, 0.6F), 0);
    World world = make_world(gravity);
    const dvec3 ground = rng.position();
    world.add(floor_def(ground));
    const BodyId body = world.add(BodyDef{.shape = ball ? Shape(Sphere{radius}) : Shape(Cylinder{radius, 3 * radius}),
                                          .position = ground + dvec3(0, radius, 0),
                                          .rotation = rotation_by({kPi / 2, 0, 0})});
    EXPECT_NEAR(acceleration(world, body).x / gravity.x, ball ? 5.0 / 7 : 2.0 / 3, 0.007);
  });
}

TEST(Friction, RollingResistanceSlowsABallAndThenHoldsIt) {
  World world = make_world();
  world.add(floor_def());
  const BodyId ball = world.add(BodyDef{.shape = Sphere{0.2F},
                                        .position = {0, 0.2, 0},
                                        .velocity = {2, 0, 0},
                                        .angular_velocity = {0, 0, -10},
                                        .rolling_resistance = 0.1F});
  EXPECT_NEAR(acceleration(world, ball).x, -0.1 * kG * 5 / 7, 0.007);
  run(world, 3);
  EXPECT_LT(glm::length(world.velocity(ball)), 1e-4);
}

TEST(Friction, AConveyorCarriesItsLoad) {
  World world = sleepy_world();
  world.add(BodyDef{
      .type = BodyType::Kinematic, .shape = Box{{20, 1, 4}}, .position = {0, -0.5, 0}, .velocity = {0.005F, 0, 0}});
  const BodyId box = world.add(BodyDef{.position = {0, 0.5, 0}});
  run(world, 4);
  EXPECT_NEAR(world.position(box).x, 0.02, 0.001);
}

BodyId add_tower(World& world, TestRng& rng, int count, float size, const dvec3& ground) {
  world.add(floor_def(ground, 400));
  BodyId top;
  for (int level = 0; level < count; ++level) {
    const vec3 at(rng.between(-0.02F, 0.02F), static_cast<float>(level) + 0.5F, rng.between(-0.02F, 0.02F));
    top = world.add(BodyDef{.shape = Box{vec3(size)}, .position = ground + dvec3(at) * double{size}});
  }
  return top;
}

TEST(Stack, ATowerStandsAtAnySizeAndPlace) {
  for_seeds(10, [](TestRng& rng) {
    const float size = rng.log_between(0.01F, 100);
    World world = make_world(-rng.log_between(2, 200) * kUp);
    const BodyId top = add_tower(world, rng, rng.integer(8, 25), size, rng.position());
    const dvec3 start = world.position(top);
    EXPECT_LT(worst(world, 6, [&] { return glm::distance(world.position(top), start); }), 0.1 * size);
  });
}

TEST(Stack, HeavyRestsOnLight) {
  for_seeds(14, [](TestRng& rng) {
    const float size = rng.log_between(0.05F, 20);
    const float mass = rng.log_between(1e-3F, 10);
    World world = make_world();
    world.add(floor_def());
    world.add(BodyDef{.shape = Box{vec3(size)}, .position = dvec3(0, 0.5, 0) * double{size}, .mass = mass});
    const BodyDef def{.shape = Box{vec3(size)},
                      .position = dvec3(0.1, 1.5, 0.05) * double{size},
                      .mass = mass * rng.log_between(10, 1e5F)};
    const BodyId heavy = world.add(def);
    run(world, 3);
    EXPECT_LT(glm::distance(world.position(heavy), def.position), 0.02 * size);
  });
}

TEST(Stack, AWallThatIsHitComesToRest) {
  for (const float restitution : {0.0F, 0.5F, 0.9F}) {
    World world = sleepy_world();
    world.add(floor_def());
    BodyDef box{.shape = Box{vec3(0.5F)}, .mass = 1, .restitution = restitution};
    for (int row = 0; row < 6; ++row) {
      for (int i = 0; i < 6 - row; ++i) {
        box.position = {0.52 * (i + row / 2.0), 0.25 + 0.5 * row, 0};
        world.add(box);
      }
    }
    box.position = {1.2, 5, 0.1};
    box.angular_velocity = {1, 2, 3};
    world.add(box);
    run(world, 30);
    EXPECT_EQ(world.stats().awake, 0U) << restitution;
  }
}

TEST(Stack, TheFloorBearsTheWeight) {
  World world = make_world();
  TestRng rng(1);
  add_tower(world, rng, 3, 1, dvec3(0));
  run(world, 2);
  float force = 0;
  for (const ContactPoint& point : world.contacts())
    force += point.position.y < 0.1 ? point.force * std::abs(point.normal.y) : 0;
  EXPECT_NEAR(force, 3000 * kG, 30);
}

TEST(Stack, OverlapEasesApart) {
  for_seeds(6, [](TestRng& rng) {
    World world = make_world();
    world.add(floor_def());
    std::vector<BodyId> boxes;
    for (int i = rng.integer(2, 8); i > 0; --i)
      boxes.push_back(world.add(BodyDef{.position = rng.within(0, 0.4F) + 0.5F * kUp}));
    EXPECT_LT(worst(world, 8, [&] { return world.velocity(boxes.back()).y; }), 5);
    for (const ContactPoint& point : world.contacts()) EXPECT_LT(point.depth, 0.03);
  });
}

TEST(Stack, AHeapOfEveryShapeComesToRest) {
  for (const bool on_mesh : {false, true}) {
    World world = sleepy_world();
    world.add(on_mesh ? BodyDef{.type = BodyType::Static, .shape = flat_mesh(160, 1)} : floor_def());
    TestRng rng(3);
    const std::vector<Shape> shapes = all_shapes(0.6F);
    for (int i = 0; i < 60; ++i) {
      world.add(BodyDef{.shape = shapes[i % 6],
                        .position = vec3(glm::ivec3(i % 2, i / 4 + 1, i / 2 % 2)) * 1.1F,
                        .rotation = rng.rotation(),
                        .restitution = 0.3F,
                        .rolling_resistance = 0.1F});
    }
    run(world, 15);
    EXPECT_EQ(world.stats().awake, 0U);
    for (const ContactPoint& point : world.contacts()) EXPECT_LT(point.depth, 0.01);
  }
}

TEST(Seams, NothingCatchesOnTilesOrTriangles) {
  for_seeds(36, [](TestRng& rng) {
    const float size = rng.log_between(0.05F, 5);
    const vec3 velocity = rotation_by(kUp * rng.between(-0.7F, 0.7F)) * vec3(size * rng.log_between(0.3F, 40), 0, 0);
    World world = make_world();
    if (rng.integer(0, 1) == 0) {
      world.add(BodyDef{.type = BodyType::Static, .shape = flat_mesh(20, size), .friction = 0});
    } else {
      for (int i = 0; i < 200; ++i) {
        world.add(BodyDef{.type = BodyType::Static,
                          .shape = Box{vec3(size)},
                          .position = (vec3(glm::ivec3(i % 10, 0, i / 10 - 10)) - 0.5F * kUp) * size,
                          .friction = 0});
      }
    }
    const float r = 0.3F * size;
    const std::vector<Shape> shapes{Box{vec3(2 * r)}, Sphere{r}, Cylinder{r, 2 * r}};
    const BodyId body = world.add(BodyDef{
        .shape = shapes[rng.integer(0, 2)], .position = {0, r, 0.1 * size}, .velocity = velocity, .friction = 0});
    const float speed = glm::length(velocity);
    run(world, 0.05F);
    EXPECT_LT(
        worst(world, std::min(6 * size / speed, 8.0F), [&] { return glm::distance(world.velocity(body), velocity); }),
        0.01F * speed + 0.005F);
  });
}

TEST(Coherence, ADroppedBoxGainsItsContactsOneByOne) {
  World world = make_world(-kG * kUp, {.contacts = ContactMode::Coherent});
  world.add(floor_def());
  const BodyId box = world.add(BodyDef{.position = {0, 1.2, 0}, .rotation = rotation_by({0.3F, 0, 0.15F})});
  std::vector<std::size_t> records{0};
  worst(world, 4, [&] {
    if (world.contacts().size() > records.back()) records.push_back(world.contacts().size());
    return 0;
  });
  ASSERT_GE(records.size(), 4U);
  EXPECT_EQ(std::vector(records.begin(), records.begin() + 4), (std::vector<std::size_t>{0, 1, 2, 3}));
  EXPECT_TRUE(world.asleep(box));
  EXPECT_NEAR(world.position(box).y, 0.5, 0.005);
}

TEST(Coherence, AStackOfFourStands) {
  for_seeds(10, [](TestRng& rng) {
    World world = make_world(-kG * kUp, {.sleep = false, .contacts = ContactMode::Coherent});
    const float size = rng.log_between(0.3F, 3);
    const BodyId top = add_tower(world, rng, 4, size, dvec3(0));
    const dvec3 start = world.position(top);
    EXPECT_LT(worst(world, 10, [&] { return glm::distance(world.position(top), start); }), 0.05 * size);
    EXPECT_LT(glm::length(world.velocity(top)), 0.01);
  });
}

TEST(Planar, EverythingStaysInThePlane) {
  World world = make_world({0, -kG, 3}, {.planar = true});
  world.add(floor_def());
  TestRng rng(5);
  std::vector<BodyDef> defs;
  std::vector<BodyId> bodies;
  for (const Shape& shape : all_shapes(0.8F)) {
    defs.push_back({.shape = shape,
                    .position = rng.within(-0.2F, 0.2F) + kUp * (1.3F * static_cast<float>(bodies.size() + 1)),
                    .velocity = rng.within(-1, 1),
                    .angular_velocity = rng.within(-3, 3)});
    bodies.push_back(world.add(defs.back()));
  }
  run(world, 4);
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    EXPECT_NEAR(world.get(bodies[i]).position.z, defs[i].position.z, 1e-4);
    EXPECT_NEAR((world.rotation(bodies[i]) * vec3(0, 0, 1)).z, 1, 1e-5);
    EXPECT_GT(world.position(bodies[i]).y, 0.1);
    EXPECT_LT(world.position(bodies[i]).y, 3);
  }
}

TEST(Contact, ACrowdOnOneSpotLosesNoPairAndSpreadsOut) {
  constexpr std::uint32_t kCount = 150;
  for (const bool particles : {false, true}) {
    World world = make_world();
    world.add(floor_def());
    TestRng rng(1);
    std::vector<Target> crowd;
    for (std::uint32_t i = 0; i < kCount; ++i) {
      const dvec3 at = kUp + rng.within(-0.01F, 0.01F);
      crowd.push_back(particles ? Target(world.add(ParticleDef{.position = at, .radius = 0.1F}))
                                : Target(world.add(BodyDef{.shape = Sphere{0.1F}, .position = at})));
    }
    world.step();
    EXPECT_EQ(world.stats().contacts, kCount * (kCount - 1) / 2);
    EXPECT_EQ(world.stats().approximations.crowded, 0U);
    run(world, 6);
    for (std::size_t i = 0; i < kCount; ++i) {
      EXPECT_GT(world.position(crowd[i]).y, 0.09);
      for (std::size_t k = 0; k < i; ++k) ASSERT_GT(apart(world, crowd[i], crowd[k]), 0.18);
    }
  }
}

TEST(Contact, AHugeCrowdCostsInProportionAndIsReported) {
  constexpr std::uint32_t kCount = 1300;
  for (const bool particles : {false, true}) {
    World world = make_world(vec3(0));
    TestRng rng(1);
    for (std::uint32_t i = 0; i < kCount; ++i) {
      const dvec3 at = rng.within(-0.01F, 0.01F);
      particles ? Target(world.add(ParticleDef{.position = at, .radius = 0.1F}))
                : Target(world.add(BodyDef{.shape = Sphere{0.1F}, .position = at}));
    }
    world.step();
    EXPECT_LT(world.stats().contacts, 513 * kCount);
    EXPECT_GT(world.stats().approximations.crowded, 0U);
  }
}

TEST(Contact, GrainsLookNoFartherAtALowRate) {
  World world = make_world(-kG * kUp, {.rate = 1});
  const MatterId sand = world.add(MatterDef{});
  world.step();
  EXPECT_LT(world.stats().contacts, 30 * world.points(sand).size());
}

}  // namespace
}  // namespace mulli::test
