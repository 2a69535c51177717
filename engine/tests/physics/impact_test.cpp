// Free flight and impacts, against closed forms.
#include "support/worlds.hpp"

namespace mulli::test {
namespace {

TEST(Flight, IsAParabola) {
  for_seeds(20, [](TestRng& rng) {
    const vec3 gravity = rng.direction() * rng.log_between(0.1F, 200);
    const BodyDef def{.shape = Sphere{rng.log_between(0.005F, 50)},
                      .position = rng.position(),
                      .velocity = rng.direction() * rng.log_between(0.1F, 500),
                      .mass = rng.log_between(1e-3F, 1e6F),
                      .gravity_scale = rng.between(-1, 2)};
    World world = make_world(gravity);
    const BodyId ball = world.add(def);
    run(world, 2);
    const dvec3 travel = def.velocity * 2.0F + gravity * def.gravity_scale * 2.0F;
    EXPECT_LT(glm::distance(world.position(ball), def.position + travel), 1e-4 * glm::length(travel));
  });
}

TEST(Flight, DampingAndDragDecayExponentially) {
  World world = make_world(vec3(0));
  const BodyId body = world.add(
      BodyDef{.velocity = {3, 0, 0}, .angular_velocity = {0, 2, 0}, .linear_damping = 0.7F, .angular_damping = 1.5F});
  const ParticleId particle = world.add(ParticleDef{.position = {0, 9, 0}, .mass = 2, .drag = 8});
  worst(world, 3, [&] { return world.apply_force(particle, {0, 0, 4}), 0; });
  EXPECT_NEAR(world.velocity(body).x, 3 * std::exp(-2.1), 1e-4);
  EXPECT_NEAR(world.angular_velocity(body).y, 2 * std::exp(-4.5), 1e-4);
  EXPECT_NEAR(world.velocity(particle).z, 4.0 / 8, 1e-4);
}

TEST(Flight, ForcesAndImpulsesAtAPointAlsoTurn) {
  World world = make_world(vec3(0));
  const BodyId box = world.add(BodyDef{.shape = Box{{1, 2, 3}}, .mass = 12});
  EXPECT_NEAR(world.inertia(box)[2][2], 5, 1e-5);
  world.apply_impulse(box, {6, 0, 0}, {0, 1, 0});
  EXPECT_NEAR(world.velocity(box).x, 0.5, 1e-6);
  EXPECT_NEAR(world.angular_velocity(box).z, -1.2, 1e-5);
  world.apply_force(box, {-360, 0, 0}, {0, 0.5, 0});
  world.apply_torque(box, {0, 0, 180});
  run(world, 1);
  EXPECT_NEAR(totals(world).kinetic, 0, 1e-8);
}

TEST(Flight, TumblingKeepsAngularMomentumAndEnergy) {
  for_seeds(12, [](TestRng& rng) {
    World world = make_world(vec3(0));
    world.add(BodyDef{.shape = Box{{rng.log_between(0.01F, 2), rng.log_between(0.01F, 2), 2}},
                      .rotation = rng.rotation(),
                      .angular_velocity = rng.direction() * rng.log_between(1, 200)});
    const Totals start = totals(world);
    EXPECT_LT(worst(world, 20, [&] { return std::abs(totals(world).kinetic / start.kinetic - 1); }), 0.01);
    EXPECT_LT(glm::distance(totals(world).angular_momentum, start.angular_momentum),
              0.01 * glm::length(start.angular_momentum));
  });
}

TEST(Flight, ABoxSpunAboutItsMiddleAxisFlips) {
  World world = make_world(vec3(0));
  const BodyId box = world.add(BodyDef{.shape = Box{{0.2F, 1, 2}}, .angular_velocity = {0.05F, 8, 0.05F}});
  EXPECT_GT(worst(world, 3, [&] { return -(world.rotation(box) * kUp).y; }), 0.99);
}

TEST(Impact, ABounceRisesToESquared) {
  for_seeds(30, [](TestRng& rng) {
    const float g = rng.log_between(1, 200);
    const float e = rng.between(0.3F, 1);
    const float radius = rng.log_between(0.005F, 20);
    const float height = g * square(rng.between(0.2F, 1)) / 2;
    const dvec3 ground = rng.position();
    World world = make_world(-g * kUp);
    world.add(floor_def(ground));
    const BodyId ball = world.add(BodyDef{.shape = Sphere{radius},
                                          .position = ground + dvec3(0, height + radius, 0),
                                          .mass = rng.log_between(1e-3F, 1e6F),
                                          .restitution = e});
    while (world.velocity(ball).y <= 0 && world.time() < 2) world.step();
    const double top = world.position(ball).y - ground.y - radius + square(world.velocity(ball).y) / (2 * g);
    EXPECT_NEAR(top / height, e * e, 0.01 * e * e);
  });
}

TEST(Impact, ElasticBouncesKeepTheirHeight) {
  for (const Shape& shape : {Shape(Sphere{0.25F}), Shape(Box{vec3(0.5F)})}) {
    World world = make_world();
    world.add(floor_def());
    world.add(BodyDef{.shape = shape, .position = {0, 2.25, 0}, .friction = 0, .restitution = 1});
    const double energy = totals(world).energy;
    EXPECT_LT(worst(world, 30, [&] { return std::abs(totals(world).energy / energy - 1); }), 0.02);
  }
}

/// Returns the impulse on `a` along n, for lever arms ra and rb and restitution e, N·s.
float textbook_impulse(const World& world, BodyId a, BodyId b, const vec3& ra, const vec3& rb, const vec3& n, float e) {
  const auto speed = [&](BodyId id, const vec3& r) {
    return glm::dot(n, world.velocity(id) + glm::cross(world.angular_velocity(id), r));
  };
  const auto inverse_effective_mass = [&](BodyId id, const vec3& r) {
    return 1 / world.mass(id) + glm::dot(n, glm::cross(glm::inverse(world.inertia(id)) * glm::cross(r, n), r));
  };
  return -(1 + e) * (speed(a, ra) - speed(b, rb)) / (inverse_effective_mass(a, ra) + inverse_effective_mass(b, rb));
}

// A corner of one spinning box hits a face of another, off centre. A step is a thousandth of the time in which they
// would turn or pass each other, so that it contains just one impact.
TEST(Impact, FollowsTheImpulseFormula) {
  for_seeds(40, [](TestRng& rng) {
    const float size = rng.log_between(0.05F, 30);
    const float speed = size * rng.log_between(0.5F, 10);
    const float e = rng.between(0.05F, 1);
    const quat frame = rng.rotation();
    const dvec3 point = rng.position();
    const vec3 n = frame * kUp;
    const vec3 rb = frame * vec3(rng.between(-0.4F, 0.4F), 0.25F, rng.between(-0.6F, 0.6F)) * size;
    const quat tilt = frame * rotation_by(vec3(-rng.between(0.4F, 0.8F), 0, rng.between(0.4F, 0.8F)));
    const vec3 half = rng.within(0.1F, 0.2F) * size;
    const vec3 ra = tilt * (half * -glm::sign(glm::conjugate(tilt) * n));
    const float mass = rng.log_between(0.1F, 1e4F);
    World world = make_world(vec3(0), {.sleep = false, .rate = 1000 * speed / size});
    const BodyId a = world.add(BodyDef{.shape = Box{2.0F * half},
                                       .position = point - dvec3(ra),
                                       .rotation = tilt,
                                       .velocity = (rng.within(-0.2F, 0.2F) - n) * speed,
                                       .angular_velocity = rng.direction() * (speed / size),
                                       .mass = mass * rng.log_between(0.01F, 100),
                                       .friction = 0,
                                       .restitution = e});
    const BodyId b = world.add(BodyDef{.shape = Box{vec3(1, 0.5F, 1.5F) * size},
                                       .position = point - dvec3(rb),
                                       .rotation = frame,
                                       .angular_velocity = rng.direction() * (0.4F * speed / size),
                                       .mass = mass});
    const float j = textbook_impulse(world, a, b, ra, rb, n, e);
    std::vector<std::pair<vec3, vec3>> before;
    for (const BodyId id : {a, b})
      before.emplace_back(world.velocity(id), world.inertia(id) * world.angular_velocity(id));
    world.step();
    for (const auto& [id, r, impulse, old] :
         {std::tuple{a, ra, j * n, before[0]}, std::tuple{b, rb, -j * n, before[1]}}) {
      EXPECT_LT(glm::distance((world.velocity(id) - old.first) * world.mass(id), impulse), 0.005F * j);
      EXPECT_LT(glm::distance(world.inertia(id) * world.angular_velocity(id) - old.second, glm::cross(r, impulse)),
                0.005F * j * size);
    }
    ASSERT_EQ(world.events().hits.size(), 1U);
    EXPECT_NEAR(world.events().hits[0].impulse, j, 0.005F * j);
  });
}

TEST(Impact, AGlancingBallLeavesAlongTheLineOfCentres) {
  for_seeds(30, [](TestRng& rng) {
    const float radius = rng.log_between(0.005F, 5);
    const float speed = std::min(radius * rng.log_between(5, 5000), 500.0F);
    const float sine = rng.between(0, 0.9F);
    World world = make_world(vec3(0));
    BodyDef ball{.shape = Sphere{radius}, .friction = 0, .restitution = 1};
    const BodyId struck = world.add(ball);
    ball.position = {-2 * radius - speed * rng.between(0.05F, 0.1F), 2 * radius * sine, 0};
    ball.velocity = {speed, 0, 0};
    world.add(ball);
    run(world, 0.6F);
    const float cosine = std::sqrt(1 - sine * sine);
    EXPECT_LT(glm::distance(world.velocity(struck), vec3(cosine, -sine, 0) * (speed * cosine)), 0.01F * speed);
  });
}

TEST(Impact, NewtonsCradlePassesTheImpulseOn) {
  for_seeds(12, [](TestRng& rng) {
    const float radius = rng.log_between(0.01F, 5);
    const vec3 along = rng.direction();
    const float speed = radius * rng.log_between(2, 100);
    const dvec3 start = rng.position();
    World world = make_world(vec3(0));
    std::vector<BodyId> row;
    for (int i = 0, count = rng.integer(3, 15); i < count; ++i) {
      row.push_back(world.add(BodyDef{.shape = Sphere{radius},
                                      .position = start + dvec3(along) * (radius * (i == 0 ? -0.1 : 2.0 * i)),
                                      .velocity = along * (i == 0 ? speed : 0),
                                      .friction = 0,
                                      .restitution = 1}));
    }
    run(world, 0.3F);
    for (const BodyId ball : row)
      EXPECT_NEAR(glm::dot(world.velocity(ball), along) / speed, ball == row.back() ? 1 : 0, 0.02);
  });
}

TEST(Impact, ACrashKeepsMomentumAndGainsNoEnergy) {
  for_seeds(8, [](TestRng& rng) {
    World world = make_world(vec3(0));
    const std::vector<Shape> shapes = all_shapes(0.8F);
    const float restitution = rng.between(0, 1);
    double size = 0;
    for (int i = 0; i < 36; ++i) {
      const vec3 at = vec3(glm::ivec3(i % 4, i / 4 % 3, i / 12)) * 1.7F - 2.0F;
      const BodyId body = world.add(BodyDef{.shape = shapes[i % shapes.size()],
                                            .position = at,
                                            .rotation = rng.rotation(),
                                            .velocity = rng.within(-1, 1) - 2.0F * at,
                                            .mass = rng.between(1, 5),
                                            .restitution = restitution});
      size += world.mass(body) * glm::length(world.velocity(body));
    }
    const Totals start = totals(world);
    EXPECT_LT(worst(world, 3, [&] { return totals(world).kinetic; }), 1.001 * start.kinetic);
    EXPECT_LT(glm::distance(totals(world).momentum, start.momentum), 1e-4 * size);
    EXPECT_LT(glm::distance(totals(world).angular_momentum, start.angular_momentum), 0.005 * size);
  });
}

TEST(Impact, ABoxDroppedFlatWithNoBounceLandsDead) {
  for_seeds(15, [](TestRng& rng) {
    const vec3 size = rng.within(0.5F, 1) * rng.log_between(0.02F, 10);
    World world = make_world();
    world.add(floor_def());
    const BodyId box = world.add(BodyDef{
        .shape = Box{size}, .position = {0, size.y / 2 + 0.5, 0}, .velocity = {0, -rng.log_between(0.1F, 300), 0}});
    run(world, 0.4F);
    EXPECT_LT(worst(world, 0.5F, [&] { return glm::distance(world.position(box), dvec3(0, size.y / 2, 0)); }),
              0.02 * size.y);
  });
}

TEST(Impact, AThrownRodNeverGainsEnergy) {
  for_seeds(20, [](TestRng& rng) {
    World world = make_world();
    world.add(floor_def());
    const float thickness = rng.log_between(0.01F, 0.1F);
    const Shape shape =
        rng.integer(0, 1) == 0 ? Shape(Capsule{thickness / 2, 1.5F}) : Shape(Box{{thickness, 1.5F, thickness}});
    const BodyId rod = world.add(BodyDef{.shape = shape,
                                         .position = {0, 1.5, 0},
                                         .rotation = rng.rotation(),
                                         .velocity = rng.within(-5, 5),
                                         .angular_velocity = rng.within(-30, 30),
                                         .restitution = rng.integer(0, 1) == 0 ? 0 : 0.5F});
    const double energy = totals(world).energy;
    EXPECT_LT(worst(world, 4, [&] { return totals(world).energy; }), 1.01 * energy);
    EXPECT_GT(world.position(rod).y, 0.4F * thickness);
  });
}

TEST(Continuous, NoShotPassesAThinPlate) {
  for_seeds(60, [](TestRng& rng) {
    const quat frame = rng.rotation();
    const dvec3 place = rng.position();
    const bool loose = rng.integer(0, 1) == 1;
    const vec3 velocity =
        frame * vec3(rng.between(-0.1F, 0.1F), -1, rng.between(-0.1F, 0.1F)) * rng.log_between(20, 500);
    const vec3 plate_velocity = loose ? frame * kUp * rng.between(0, 200) : vec3(0);
    World world = make_world(vec3(0));
    const BodyId plate =
        world.add(BodyDef{.type = loose ? BodyType::Dynamic : BodyType::Static,
                          .shape = loose || rng.integer(0, 1) == 0 ? Shape(Box{{6, 0.01F, 6}}) : Shape(flat_mesh(6, 1)),
                          .position = place,
                          .rotation = frame,
                          .velocity = plate_velocity});
    const BodyId shot = world.add(BodyDef{.shape = all_shapes(rng.log_between(0.01F, 0.3F))[rng.integer(0, 5)],
                                          .position = place + dvec3(frame * kUp * rng.between(2, 8)),
                                          .rotation = rng.rotation(),
                                          .velocity = velocity,
                                          .angular_velocity = rng.within(-20, 20),
                                          .restitution = rng.integer(0, 1) == 0 ? 0 : 0.7F});
    const double depth = worst(world, 0.5F, [&] {
      const vec3 local = glm::conjugate(world.rotation(plate)) * vec3(world.position(shot) - world.position(plate));
      return std::max(std::abs(local.x), std::abs(local.z)) < 2.5F ? -local.y : -1.0F;
    });
    EXPECT_LT(depth, 0);
  });
}

TEST(Continuous, WhatIsStruckOrReboundsStaysInItsBox) {
  for_seeds(12, [](TestRng& rng) {
    World world = make_world(vec3(0));
    for (int side = 0; side < 6; ++side) {
      BodyDef wall{.type = BodyType::Static};
      vec3 size(2.2F);
      size[side % 3] = 0.02F;
      wall.shape = Box{size};
      wall.position[side % 3] = side < 3 ? 1 : -1;
      world.add(wall);
    }
    const BodyId resting = world.add(BodyDef{.shape = Sphere{0.05F}, .position = {0.8, 0, 0}, .restitution = 0.9F});
    const BodyId shot = world.add(BodyDef{.shape = Sphere{0.05F},
                                          .position = {0, rng.between(-0.05F, 0.05F), 0},
                                          .velocity = {rng.log_between(50, 500), 0, 0},
                                          .restitution = 0.9F});
    EXPECT_LT(worst(world, 2,
                    [&] {
                      return max_component(glm::max(glm::abs(world.position(resting)), glm::abs(world.position(shot))));
                    }),
              1);
  });
}

TEST(Continuous, ANearMissIsNoHit) {
  for_seeds(20, [](TestRng& rng) {
    World world = make_world(vec3(0));
    world.add(BodyDef{.type = BodyType::Static});
    const vec3 velocity(rng.log_between(1, 500), 0, 0);
    const Shape shape = rng.integer(0, 1) == 0 ? Shape(Sphere{0.1F}) : Shape(Box{vec3(0.2F)});
    const BodyId shot = world.add(
        BodyDef{.shape = shape,
                .position = {-0.7 - velocity.x * rng.between(0, 0.1F), 0.6 + rng.log_between(0.001F, 0.1F), 0},
                .velocity = velocity});
    run(world, 1.5F);
    EXPECT_LT(glm::distance(world.velocity(shot), velocity), 1e-3F * velocity.x);
  });
}

TEST(Continuous, ASpinningBladeHitsWhatIsInItsWay) {
  for_seeds(10, [](TestRng& rng) {
    World world = make_world(vec3(0));
    world.add(BodyDef{.type = BodyType::Kinematic,
                      .shape = Box{{2, 0.02F, 0.2F}},
                      .angular_velocity = {0, 0, rng.log_between(10, 120)}});
    const BodyId ball = world.add(
        BodyDef{.shape = Sphere{0.04F}, .position = rotation_by({0, 0, rng.between(0.5F, 1.5F)}) * vec3(0.8F, 0, 0)});
    run(world, 0.17F);
    EXPECT_GT(glm::length(world.velocity(ball)), 5);
  });
}

}  // namespace
}  // namespace mulli::test
