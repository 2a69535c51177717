// Particles, links, and the things made of them.
#include "support/worlds.hpp"

#include <algorithm>

namespace mulli::test {
namespace {

ParticleId hang(World& world, const ParticleDef& bob, LinkDef link) {
  link.a = world.add(ParticleDef{.pinned = true, .collide = false});
  const ParticleId id = world.add(bob);
  link.b = id;
  world.add(link);
  return id;
}

double worst_strain(const World& world, LinkType type = LinkType::Rod) {
  double most = 0;
  for (const LinkId id : world.all<LinkId>()) {
    const LinkDef link = world.get(id);
    if (link.type == type)
      most = std::max(most, std::abs(apart(world, std::get<ParticleId>(link.a), std::get<ParticleId>(link.b)) /
                                         link.length.value_or(0) -
                                     1));
  }
  return most;
}

dvec3 centre_of(const World& world, AggregateId id) {
  const std::vector<ParticleId> particles = world.get(id).particles;
  dvec3 sum(0);
  for (const ParticleId particle : particles) sum += world.position(particle);
  return sum / static_cast<double>(particles.size());
}

TEST(Spring, HasItsPeriodAndKeepsItsEnergyAtAnyRate) {
  for_seeds(16, [](TestRng& rng) {
    const float mass = rng.log_between(1e-3F, 1e4F);
    const float omega = rng.log_between(2, 25);
    World world = make_world(vec3(0), {.sleep = false, .rate = rng.log_between(30, 500)});
    const ParticleId bob =
        hang(world, {.position = {1.3, 0, 0}, .mass = mass}, {.length = 1, .stiffness = mass * omega * omega});
    const auto stretch = [&] { return world.position(bob).x - 1; };
    EXPECT_NEAR(period(world, 10, stretch) * omega / (2 * kPi), 1, 0.005);
    EXPECT_LT(
        worst(world, 10, [&] { return std::abs(std::hypot(stretch(), world.velocity(bob).x / omega) / 0.3 - 1); }),
        0.01);
  });
}

TEST(Spring, DampsAsTheClosedFormSays) {
  for_seeds(16, [](TestRng& rng) {
    const float mass = rng.log_between(0.01F, 100);
    const double natural = rng.log_between(2, 80);
    const double rate = natural * rng.log_between(0.01F, 0.9F);
    const double omega = std::sqrt(natural * natural - rate * rate);
    World world = make_world(vec3(0));
    const ParticleId bob = hang(world, {.position = {1.3, 0, 0}, .mass = mass},
                                {.length = 1,
                                 .stiffness = static_cast<float>(mass * natural * natural),
                                 .damping = static_cast<float>(2 * mass * rate)});
    EXPECT_LT(worst(world, 5,
                    [&] {
                      const double t = world.time();
                      return std::abs((world.position(bob).x - 1) / 0.3 -
                                      std::exp(-rate * t) * (std::cos(omega * t) + rate / omega * std::sin(omega * t)));
                    }),
              0.02);
  });
}

TEST(Spring, StaysBoundedHoweverStiff) {
  for (int decade = 3; decade <= 14; ++decade) {
    World world = make_world(vec3(0));
    const ParticleId bob = hang(world, {.position = {1.001, 0, 0}, .mass = 0.01F},
                                {.length = 1, .stiffness = std::pow(10.0F, static_cast<float>(decade))});
    EXPECT_LT(worst(world, 2, [&] { return std::abs(world.position(bob).x - 1); }), 0.00105) << decade;
  }
}

TEST(Spring, HoldsABodyByAPointOnIt) {
  World world = make_world();
  const BodyId box =
      world.add(BodyDef{.shape = Box{vec3(0.4F)}, .position = {-0.2, -1, 0}, .mass = 8, .angular_damping = 3});
  const LinkId spring = world.add(LinkDef{.a = world.add(ParticleDef{.pinned = true}),
                                          .b = box,
                                          .anchor_b = {0.2F, 0, 0},
                                          .stiffness = 400,
                                          .damping = 40});
  run(world, 60);
  EXPECT_NEAR(world.position(box).y, -1.2 - 8 * kG / 400, 0.004);
  EXPECT_NEAR(world.tension(spring), 8 * kG, 0.8);
}

TEST(Rod, PendulumsKeepTheirEnergy) {
  for_seeds(10, [](TestRng& rng) {
    const float length = rng.log_between(0.3F, 5);
    World world = make_world();
    const ParticleId first = hang(world, {.position = {length, 0, 0}, .collide = false}, {.type = LinkType::Rod});
    const float mass = rng.log_between(0.1F, 10);
    world.add(LinkDef{.type = LinkType::Rod,
                      .a = first,
                      .b = world.add(ParticleDef{.position = {2 * length, 0, 0}, .mass = mass, .collide = false})});
    EXPECT_LT(worst(world, 30, [&] { return std::abs(totals(world).energy); }), 0.03 * kG * length * (1 + 2 * mass));
    EXPECT_LT(worst_strain(world), 0.001);
  });
}

TEST(Cable, IsSlackUntilItsLengthAndThenHolds) {
  World world = make_world();
  const ParticleId bob = hang(world, {.position = {0, -0.5, 0}, .mass = 3}, {.type = LinkType::Cable, .length = 2});
  run(world, 0.5F);
  EXPECT_NEAR(world.position(bob).y, -0.5 - kG / 8, 0.002);
  EXPECT_LT(worst(world, 2, [&] { return -world.position(bob).y; }), 2.002);
  EXPECT_NEAR(world.tension(world.all<LinkId>()[0]), 3 * kG, 0.1);
}

TEST(Links, BreakAboveTheirForce) {
  for (const LinkType type : {LinkType::Spring, LinkType::Rod, LinkType::Cable}) {
    for (const float strength : {15.0F, 30.0F}) {
      World world = make_world();
      hang(world, {.position = {0, -1, 0}, .mass = 2}, {.type = type, .damping = 30, .break_force = strength});
      run(world, 2);
      EXPECT_EQ(world.all<LinkId>().empty(), strength < 2 * kG);
    }
  }
}

TEST(Links, AMuscleFollowsItsWave) {
  World world = sleepy_world();
  const ParticleId bob = hang(world, {.position = {0, -1, 0}},
                              {.type = LinkType::Rod, .muscle_amplitude = 0.3F, .muscle_frequency = 0.7F});
  EXPECT_LT(worst(world, 5,
                  [&] { return std::abs(world.position(bob).y + 1 + 0.3 * std::sin(2 * kPi * 0.7 * world.time())); }),
            0.002);
}

TEST(Links, DegenerateOnesAreHarmless) {
  for_seeds(20, [](TestRng& rng) {
    World world = make_world();
    world.add(floor_def({0, -1, 0}));
    std::vector<ParticleId> points;
    points.reserve(6);
    for (int i = 0; i < 6; ++i) points.push_back(world.add(ParticleDef{.position = glm::round(rng.within(0, 1))}));
    for (int i = 0; i < 30; ++i) {
      const int a = rng.integer(0, 5);
      world.add(LinkDef{.type = static_cast<LinkType>(rng.integer(0, 2)),
                        .a = points[a],
                        .b = points[(a + rng.integer(1, 5)) % 6],
                        .collide = i % 4 == 0});
    }
    const double energy = totals(world).energy;
    EXPECT_LT(worst(world, 3, [&] { return totals(world).energy; }), energy + 10);
  });
}

TEST(Links, ABoxRestsOnABridgeOfRods) {
  World world = sleepy_world();
  for (const double z : {-0.3, 0.3}) {
    ParticleId last;
    for (int i = 0; i < 4; ++i) {
      const bool end = i == 0 || i == 3;
      const ParticleId next = world.add(ParticleDef{.position = {2.0 * i - 3, end ? 0 : -0.6, z}, .pinned = end});
      if (last) world.add(LinkDef{.type = LinkType::Rod, .a = last, .b = next, .collide = true});
      last = next;
    }
  }
  const BodyId box = world.add(BodyDef{.position = {0, 0.5, 0}, .mass = 40, .linear_damping = 2, .angular_damping = 2});
  run(world, 10);
  EXPECT_NEAR(world.position(box).y, -0.6 + 0.02 + 0.5, 0.01);
  // The four sloping rods share the box and the four loose particles, wherever the box has come to lie.
  float tension = 0;
  for (const int rod : {0, 2, 3, 5}) tension += world.tension(world.all<LinkId>()[rod]);
  EXPECT_NEAR(tension, 44 * kG * std::hypot(2, 0.6) / 0.6, 15);
  EXPECT_TRUE(world.asleep(box));
}

TEST(Links, ARodLandsAcrossTwoOthers) {
  World world = sleepy_world();
  const auto add_rod = [&](const dvec3& from, const dvec3& to, bool pinned) {
    const ParticleId first = world.add(ParticleDef{.position = from, .pinned = pinned});
    world.add(LinkDef{.type = LinkType::Rod,
                      .a = first,
                      .b = world.add(ParticleDef{.position = to, .pinned = pinned}),
                      .collide = true});
    return first;
  };
  for (const double x : {-0.5, 0.5}) add_rod({x, 0, -1}, {x, 0, 1}, true);
  const ParticleId end = add_rod({-1, 2, 0}, {1, 2, 0}, false);
  run(world, 3);
  EXPECT_LT(glm::distance(world.position(end), dvec3(-1, 0.04, 0)), 0.01);
  EXPECT_TRUE(world.asleep(end));
}

TEST(Links, CrossedRopesCatchEachOtherAndKeepMomentum) {
  World world = make_world(vec3(0));
  AggregateDef rope{.type = AggregateType::Rope, .position = {-1.1, 0, 0}, .size = 2, .count = 5, .pinned = false};
  const AggregateId struck = world.add(rope);
  rope.position = {0.1, 0.5, 1};
  rope.rotation = rotation_by(kUp * (kPi / 2));
  rope.velocity = {0, -3, 0};
  world.add(rope);
  run(world, 1);
  EXPECT_LT(glm::distance(totals(world).momentum, dvec3(0, -15, 0)), 0.01);
  EXPECT_LT(centre_of(world, struck).y, -0.5);
}

TEST(Hair, LiesOnClothAndIsPushedByIt) {
  for (const bool pinned : {true, false}) {
    World world = make_world(pinned ? -kG * kUp : vec3(0));
    const BodyId head = world.add(BodyDef{.type = pinned ? BodyType::Static : BodyType::Dynamic,
                                          .shape = Sphere{0.1F},
                                          .position = {0, 0.25, 0},
                                          .mass = 0.2F});
    HairDef def{.body = head, .strands = 60, .length = 0.6F};
    def.air_drag = pinned ? def.air_drag : 0;
    const HairId hair = world.add(def);
    ClothDef sheet{.origin = {-1, pinned ? -0.1 : 1.1, -1}, .u = {2, 0, 0}, .v = {0, 0, 2}, .air_drag = 0};
    if (pinned) {
      sheet.pins = {{0, 0}, {15, 0}, {0, 15}, {15, 15}};
    } else {
      sheet.velocities.assign(256, vec3(0, -1, 0));
    }
    const ClothId cloth = world.add(sheet);
    run(world, pinned ? 3 : 0.6F);
    if (!pinned) {
      EXPECT_LT(world.velocity(head).y, -1e-3);  // the cloth is still above the head, so it pushed through the hair
      EXPECT_GT(world.position(ClothPoint{cloth, 119}).y, 0.45);
      continue;
    }
    for (const dvec3& point : world.points(hair)) {
      const std::optional<CastHit> above = world.cast_ray({.origin = point, .direction = kUp});
      EXPECT_FALSE(above && std::holds_alternative<ClothPoint>(above->target));
    }
  }
}

TEST(Particles, PushABodyAndKeepMomentum) {
  for_seeds(6, [](TestRng& rng) {
    World world = make_world(vec3(0));
    const BodyId box = world.add(BodyDef{.shape = Box{{0.5F, 2, 2}}, .mass = 10});
    const float speed = rng.log_between(3, 100);
    for (int i = 0; i < 100; ++i) {
      world.add(
          ParticleDef{.position = vec3(glm::ivec3(0, i % 10, i / 10)) * 0.15F - vec3(rng.between(1, 3), 0.675F, 0.675F),
                      .velocity = {speed, 0, 0},
                      .mass = 0.05F});
    }
    run(world, 2);
    EXPECT_NEAR(totals(world).momentum.x / (5 * speed), 1, 1e-3);
    // Each particle hits the box alone and inelastically, and the box then leaves it behind. So each hit multiplies
    // their relative speed by 10 kg / 10.05 kg.
    EXPECT_NEAR(world.velocity(box).x / speed, 1 - std::pow(10 / 10.05, 100), 0.005);
  });
}

TEST(Particles, MeetHeadOnAtAnySpeed) {
  for_seeds(20, [](TestRng& rng) {
    const float speed = rng.log_between(1, 250);
    const float e = rng.integer(0, 1) == 0 ? 0 : rng.between(0, 1);
    const vec3 along = rng.direction();
    World world = make_world(vec3(0));
    for (int i = 0; i < 30; ++i) world.add(ParticleDef{.position = rng.within(100, 102), .radius = 0.01F});
    const ParticleId first = world.add(
        ParticleDef{.position = along * (-0.1F - 0.11F * speed), .velocity = along * speed, .restitution = e});
    world.add(ParticleDef{.position = along * (0.1F + 0.11F * speed), .velocity = along * -speed});
    run(world, 0.5F);
    EXPECT_NEAR(glm::dot(world.velocity(first), along) / speed, -e, 0.01);
  });
}

TEST(Aggregate, ShapesHaveTheTextbookCounts) {
  for (const auto& [type, particles, links] : {std::tuple{AggregateType::Triangle, 3U, 3U},
                                               {AggregateType::Square, 4U, 6U},
                                               {AggregateType::Cube, 8U, 24U},
                                               {AggregateType::Web, 20U, 190U}}) {
    World world = make_world();
    const AggregateId id = world.add(AggregateDef{.name = "it", .type = type});
    EXPECT_EQ(world.all<ParticleId>().size(), particles);
    EXPECT_EQ(world.all<LinkId>().size(), links);
    EXPECT_EQ(world.get(world.get(id).particles[2]).name, "it/2");
    world.remove(id);
    EXPECT_TRUE(world.all<ParticleId>().empty() && world.all<LinkId>().empty() && !world.contains(id));
  }
}

TEST(Aggregate, ABracedSquareDraggedByACornerTurnsAndKeepsItsShape) {
  World world = make_world();
  const std::vector<ParticleId> corners = world.get(world.add(AggregateDef{})).particles;
  world.grab(corners[0], world.position(corners[0]));
  world.move_grab({2, 1, 0});
  double lowest = 1;
  EXPECT_LT(
      worst(world, 4, [&] { return lowest = std::min(lowest, world.position(corners[3]).y), worst_strain(world); }),
      0.01);
  EXPECT_LT(glm::distance(world.position(corners[0]), dvec3(2, 1, 0)), 0.01);
  EXPECT_NEAR(lowest, 1 - std::sqrt(2), 0.02);  // the corner that was above it has swung below it
}

TEST(Aggregate, OnlyABracedSquareSurvivesAFall) {
  for (const bool braced : {true, false}) {
    World world = make_world();
    world.add(floor_def());
    const AggregateId square = world.add(AggregateDef{.position = {0, 4, 0},
                                                      .rotation = rotation_by({0, 0, 0.35F}),
                                                      .angular_velocity = {0, 0, 3},
                                                      .braced = braced});
    EXPECT_LT(worst(world, 6, [&] { return worst_strain(world); }), 0.01);
    EXPECT_EQ(centre_of(world, square).y > 0.5, braced);
  }
}

TEST(Aggregate, AWebSettlesInBalanceAndCanBeRebuilt) {
  World world = make_world(vec3(0));
  const AggregateId web = world.add(AggregateDef{.type = AggregateType::Web, .size = 3, .mass = 20, .stiffness = 20});
  const dvec3 centre = centre_of(world, web);
  run(world, 90);
  EXPECT_LT(totals(world).kinetic, 1e-4);
  EXPECT_LT(glm::distance(centre_of(world, web), centre), 0.01);
  AggregateDef def = world.get(web);
  def.friction = 0.1F;
  def.color = Color(1, 0, 0);
  world.set(web, def);
  EXPECT_EQ(world.get(def.particles[3]).friction, 0.1F);
  EXPECT_EQ(world.get(world.all<LinkId>()[7]).color, def.color);
  def.count = 300;
  world.set(web, def);
  EXPECT_EQ(world.all<LinkId>().size(), 44850U);
  run(world, 0.5F);
  EXPECT_LT(glm::length(totals(world).momentum), 0.05);
  EXPECT_LT(worst_strain(world, LinkType::Spring), 2);
}

TEST(Aggregate, ARopeCarriesManyTimesItsMass) {
  World world = make_world();
  const AggregateId rope =
      world.add(AggregateDef{.type = AggregateType::Rope, .size = 4, .mass = 0.4F, .count = 40, .weight = 20});
  const ParticleId weight = world.get(rope).particles.back();
  EXPECT_NEAR(worst(world, 4, [&] { return -world.position(weight).y; }), 4, 0.04);
}

TEST(Aggregate, AStickFigureIsUprightAndDancingAfterAMinute) {
  for (const std::uint32_t seed : {1U, 2U}) {
    World world = sleepy_world();
    world.add(floor_def());
    const AggregateId figure =
        world.add(AggregateDef{.type = AggregateType::StickFigure, .size = 1.7F, .mass = 60, .seed = seed});
    const std::vector<ParticleId> parts = world.get(figure).particles;
    run(world, 55);
    EXPECT_LT(worst(world, 5, [&] { return -world.position(parts[0]).y; }), -1.2);
    EXPECT_GT(worst(world, 2, [&] { return glm::length(world.velocity(parts[0])); }), 0.2);
    EXPECT_GT(worst(world, 3, [&] { return world.position(parts.back()).y; }), 0.1);
  }
}

TEST(Aggregate, ABlobSqueezesThroughAGapAndBounces) {
  for (const bool planar : {false, true}) {
    World world = make_world(-kG * kUp, {.planar = planar});
    world.add(floor_def({0, -3, 0}));
    for (const float side : {-1.0F, 1.0F}) {
      world.add(BodyDef{.type = BodyType::Static,
                        .shape = Cylinder{1, 6},
                        .position = {1.4F * side, 0, 0},
                        .rotation = rotation_by({kPi / 2, 0, 0}),
                        .friction = 0});
    }
    const AggregateId blob =
        world.add(AggregateDef{.type = AggregateType::Blob, .position = {0, 1.5, 0}, .mass = 20, .pressure = 600});
    const ParticleId skin = world.get(blob).particles[0];
    EXPECT_GT(worst(world, 4, [&] { return centre_of(world, blob).y < -2 ? totals(world).momentum.y / 20 : 0; }), 1.5);
    run(world, 10);
    EXPECT_NEAR(centre_of(world, blob).y, -2.55, 0.15);
    EXPECT_NEAR(glm::distance(world.position(skin), centre_of(world, blob)), 0.5, 0.2);
  }
}

TEST(Aggregate, ABlobRollsDownASlope) {
  World world = make_world({2, -kG, 0});
  world.add(floor_def());
  const AggregateId blob = world.add(AggregateDef{.type = AggregateType::Blob, .position = {0, 0.56, 0}});
  run(world, 3);
  const Totals sum = totals(world);
  const dvec3 spin = sum.angular_momentum - glm::cross(centre_of(world, blob), sum.momentum);
  // A thin shell that rolls has I·ω = (2/3)·R·m·v.
  EXPECT_GT(sum.momentum.x / sum.mass, 2);
  EXPECT_NEAR(-spin.z / sum.momentum.x, 0.5 * 2 / 3, 0.06);
}

TEST(Aggregate, EachKindKeepsMomentumWhenItHitsABodyAndSleepsOnTheFloor) {
  for (int type = 0; type <= static_cast<int>(AggregateType::Jelly); ++type) {
    SCOPED_TRACE(type);
    AggregateDef def{.type = static_cast<AggregateType>(type),
                     .position = {0, 1.2, 0},
                     .velocity = {3, 0, 0},
                     .dance = 0,
                     .pinned = false};
    World space = make_world(vec3(0));
    space.add(def);
    const BodyId wall = space.add(BodyDef{.shape = Box{{0.5F, 6, 6}}, .position = {2, 1.2, 0}, .mass = 10});
    run(space, 2);
    EXPECT_NEAR(totals(space).momentum.x, 15, 0.015);
    EXPECT_GT(space.velocity(wall).x, 0.7);

    World ground = sleepy_world();
    ground.add(floor_def());
    def.velocity = vec3(0);
    const ParticleId member = ground.get(ground.add(def)).particles[0];
    while (!ground.asleep(member) && ground.time() < 60) ground.step();
    EXPECT_TRUE(ground.asleep(member));
  }
}

TEST(Aggregate, JellyFillsItsShapeAndBearsALoad) {
  World world = make_world();
  world.add(floor_def());
  const AggregateId jelly =
      world.add(AggregateDef{.type = AggregateType::Jelly, .position = {0, 0.5, 0}, .damping = 1, .cells = 3});
  EXPECT_EQ(world.get(jelly).particles.size(), 64U);
  EXPECT_EQ(world.triangles(jelly).size(), 108U);
  const BodyId lid = world.add(BodyDef{.shape = Box{{1.2F, 0.1F, 1.2F}}, .position = {0, 1.3, 0}, .mass = 5});
  run(world, 5);
  EXPECT_NEAR(world.position(lid).y, 1.02, 0.03);
}

}  // namespace
}  // namespace mulli::test
