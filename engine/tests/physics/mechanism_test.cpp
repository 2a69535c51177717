// Joints and links are exact at any size and any ratio of masses, and what cannot be exact is reported.
#include <mulli/energy.hpp>

#include "support/worlds.hpp"

namespace mulli::test {
namespace {

ParticleId add_point(World& world, const dvec3& position, float mass, bool pinned = false) {
  return world.add(
      ParticleDef{.position = position, .mass = mass, .radius = 0.005F, .pinned = pinned, .collide = false});
}

LinkId add_rod(World& world, const LinkEnd& a, const LinkEnd& b) {
  return world.add(LinkDef{.type = LinkType::Rod, .a = a, .b = b});
}

float fastest(const World& world) {
  float speed = 0;
  for (const BodyId body : world.all<BodyId>())
    speed = std::max(speed, glm::length(world.velocity(body)) + glm::length(world.angular_velocity(body)));
  for (const ParticleId particle : world.all<ParticleId>())
    speed = std::max(speed, glm::length(world.velocity(particle)));
  return speed;
}

TEST(Mechanism, AWeldedBeamIsRigidWhateverASlackCableTiesItTo) {
  for_seeds(3, [](TestRng& rng) {
    World world = make_world();
    const int parts = rng.integer(3, 20);
    BodyId tip;
    for (int i = 0; i < parts; ++i) {
      const BodyId part = world.add(BodyDef{
          .shape = Box{{0.5F, 0.1F, 0.1F}}, .position = {0.5 * i + 0.25, 0, 0}, .mass = rng.log_between(0.1F, 100)});
      world.add(JointDef{.type = JointType::Weld, .a = part, .b = std::exchange(tip, part), .anchor = {0.5 * i, 0, 0}});
    }
    ParticleId last = add_point(world, {0, 0, 2}, 1, true);
    for (int i = 1; i <= 1500; ++i) {
      const ParticleId point = add_point(world, {0, -0.02 * i, 2}, 0.01F);
      add_rod(world, std::exchange(last, point), point);
    }
    world.add(LinkDef{.type = LinkType::Cable, .a = tip, .b = last, .length = 100});
    EXPECT_LT(worst(world, 1, [&] { return -world.position(tip).y; }), 1e-4 * 0.5 * parts);
    EXPECT_EQ(world.stats().approximations, Approximations{});
  });
}

TEST(Mechanism, ALongTrussDoesNotSagAndItsChordBearsTheMoment) {
  for_seeds(4, [](TestRng& rng) {
    const int bays = 2 * rng.integer(10, 80);
    const float load = rng.log_between(10, 5000);
    World world = make_world(-kG * kUp, {.sleep = false, .planar = true});
    std::vector<ParticleId> points;
    std::vector<LinkId> chords;
    for (int i = 0; i <= 2 * bays; ++i) {
      points.push_back(add_point(world, {i / 2.0, i % 2, 0}, i == bays ? load : 1e-3F * load, i == 0 || i == 2 * bays));
      if (i > 0) add_rod(world, points[i - 1], points[i]);
      if (i > 1) chords.push_back(add_rod(world, points[i - 2], points[i]));
    }
    EXPECT_LT(worst(world, 3, [&] { return -world.position(points[bays]).y; }), 5e-4 * bays);
    // The truss is 1 m deep, so the top chord at the middle bears the bending moment there: PL/4 + wL²/8.
    const auto span = static_cast<float>(bays);
    const float moment = load * kG * (span / 4 + 2e-3F * span * span / 8);
    EXPECT_NEAR(std::abs(world.tension(chords[bays - 1])) / moment, 1, 0.02);
  });
}

TEST(Mechanism, AHeavyBallOnALongLightChainIsAPlainPendulum) {
  for_seeds(3, [](TestRng& rng) {
    const int links = rng.integer(50, 300);
    const float ratio = rng.log_between(3000, 1e5F);
    const double angle = rng.between(0.1F, 0.4F);
    const dvec3 link = dvec3(std::sin(angle), -std::cos(angle), 0) * (10.0 / links);
    World world = make_world();
    BodyId last;
    for (int i = 0; i <= links; ++i) {
      const BodyId body = world.add(BodyDef{.shape = Sphere{i < links ? 4.0F / static_cast<float>(links) : 0.3F},
                                            .position = link * (i < links ? i + 0.5 : i),
                                            .mass = i < links ? 0.1F : 0.1F * ratio,
                                            .collide = false});
      world.add(JointDef{.a = body, .b = std::exchange(last, body), .anchor = link * static_cast<double>(i)});
    }
    const Totals before = totals(world);
    const double share = links / double{ratio};
    const double exact = 2 * kPi * std::sqrt(10 / kG * (1 + share / 3) / (1 + share / 2)) * (1 + angle * angle / 16);
    double longest = 0;
    const auto swing = [&] {
      return longest = std::max(longest, glm::length(world.position(last))), world.position(last).x;
    };
    EXPECT_NEAR(period(world, 12, swing) / exact, 1, 0.005);
    EXPECT_LT(longest, 10.002);
    EXPECT_NEAR(totals(world).energy, before.energy, 0.02 * before.mass * kG * 10 * (1 - std::cos(angle)));
  });
}

TEST(Mechanism, ADoublePendulumKeepsItsEnergyUnderAHeavyEnd) {
  for_seeds(16, [](TestRng& rng) {
    const float ratio = rng.between(1, 200);
    const double length = rng.log_between(0.5F, 5);
    World world = make_world();
    const ParticleId middle = add_point(world, {length, 0, 0}, 1);
    add_rod(world, add_point(world, dvec3(0), 1, true), middle);
    add_rod(world, middle, add_point(world, {2 * length, 0, 0}, ratio));
    EXPECT_LT(worst(world, 30, [&] { return std::abs(totals(world).energy); }), 0.03 * kG * length * (1 + 2 * ratio));
  });
}

// Four parallel hinges have three rows too many, and in a tilted plane they agree only to their rounding.
TEST(Mechanism, ARedundantLinkageSwingsFreelyAndBearsOnlyItsLoad) {
  for_seeds(5, [](TestRng& rng) {
    const quat tilt = rng.rotation();
    World world = make_world(tilt * vec3(5, -8, 0));
    const std::array<vec3, 4> pins{{{0, 0, 0}, {0, -1, 0}, {2, -1, 0}, {2, 0.5F, 0}}};
    BodyId last;
    for (int i = 0; i < 3; ++i) {
      const BodyId bar = world.add(BodyDef{.shape = Box{glm::abs(pins[i + 1] - pins[i]) + 0.05F},
                                           .position = tilt * (pins[i] + pins[i + 1]) / 2.0F,
                                           .rotation = tilt,
                                           .mass = 1});
      world.add(JointDef{.type = JointType::Hinge,
                         .a = bar,
                         .b = std::exchange(last, bar),
                         .anchor = tilt * pins[i],
                         .axis = tilt * kZ});
    }
    const JointId closing =
        world.add(JointDef{.type = JointType::Hinge, .a = last, .anchor = tilt * pins[3], .axis = tilt * kZ});
    const double energy = totals(world).energy;
    EXPECT_LT(worst(world, 20, [&] { return world.force(closing); }), 45);
    EXPECT_NEAR(totals(world).energy, energy, 0.02);
  });
}

TEST(Mechanism, AContradictionStrainsOrStallsAndComesToRest) {
  for_seeds(100, [](TestRng& rng) {
    World world = make_world();
    const BodyId body = world.add(BodyDef{.position = {1, 0, 0}, .mass = rng.log_between(0.01F, 1000)});
    const JointDef hinge{.type = JointType::Hinge, .a = body, .anchor = {0.5, 0, 0}, .axis = rng.direction()};
    switch (rng.integer(0, 3)) {
      case 0: {
        world.add(hinge);
        JointDef other = world.get(
            world.add(JointDef{.type = JointType::Hinge, .a = body, .anchor = {1.5, 0, 0}, .axis = rng.direction()}));
        other.frames->b.position += dvec3(rng.within(-0.3F, 0.3F));
        world.set(world.all<JointId>().back(), other);
        break;
      }
      case 1:
        world.set_motor(world.add(hinge), rng.log_between(1, 100), rng.log_between(1, 1e7F));
        world.add(JointDef{.type = JointType::Weld, .a = body, .anchor = {1, 0.5, 0}});
        break;
      case 2:
        world.add(LinkDef{.type = LinkType::Rod,
                          .a = add_point(world, {-1, 0, 0}, 1, true),
                          .b = body,
                          .length = rng.between(0.5F, 1.9F)});
        world.add(LinkDef{.type = LinkType::Rod,
                          .a = add_point(world, {3, 0, 0}, 1, true),
                          .b = body,
                          .length = rng.between(0.5F, 1.9F)});
        break;
      default:
        world.add(JointDef{.type = JointType::Weld, .a = body, .anchor = {0.5, 0, 0}});
        world.add(LinkDef{.type = LinkType::Rod,
                          .a = add_point(world, {3, 1, 0}, 1, true),
                          .b = body,
                          .length = rng.between(0.5F, 2)});
    }
    EXPECT_LT(worst(world, 1, [&] { return fastest(world); }), 1);
    const dvec3 settled = world.position(body);
    EXPECT_LT(worst(world, 2, [&] { return fastest(world); }), 0.02);
    EXPECT_LT(glm::distance(world.position(body), settled), 0.002);
  });
}

TEST(Mechanism, ASlackRopeThrowsNothingBack) {
  for_seeds(10, [](TestRng& rng) {
    World world = make_world();
    const AggregateId rope = world.add(
        AggregateDef{.type = AggregateType::Rope, .position = {-0.5, 0, 0}, .size = 1, .mass = 0.2F, .count = 20});
    add_rod(world, add_point(world, {0.3, 0.2, 0}, 1, true), world.get(rope).particles.back());
    world.add(BodyDef{.shape = Sphere{0.1F},
                      .position = {rng.between(-0.2F, 0.2F), 1, 0},
                      .velocity = {0, -rng.between(1, 10), 0},
                      .mass = rng.log_between(0.2F, 50)});
    const Totals before = totals(world);
    EXPECT_LT(worst(world, 1.5F, [&] { return totals(world).energy; }), before.energy + 0.01 * before.mass * kG);
  });
}

TEST(Mechanism, AWideLatticeIsReportedAndWhatHangsFromItIsStillExact) {
  constexpr int kSide = 30;
  World world = make_world();
  std::vector<ParticleId> points;
  for (int i = 0; i < kSide * kSide; ++i) {
    points.push_back(add_point(world, dvec3(i % kSide, -(i / kSide), 0) * 0.1, 1, i < kSide));
    if (i >= kSide) add_rod(world, points[i - kSide], points[i]);
    if (i >= kSide && i % kSide > 0) add_rod(world, points[i - 1], points[i]);
  }
  const ParticleId light = add_point(world, world.position(points.back()) - dvec3(kUp), 1e-3F);
  const ParticleId heavy = add_point(world, world.position(light) - dvec3(kUp), 1);
  add_rod(world, points.back(), light);
  const LinkId lowest = add_rod(world, light, heavy);
  run(world, 1);
  EXPECT_EQ(world.stats().approximations.iterated_joints, (kSide - 1) * (2 * kSide - 1));
  EXPECT_NEAR(apart(world, points.back(), heavy), 2, 2e-4);
  EXPECT_NEAR(world.tension(lowest), kG, 0.05 * kG);
}

TEST(Mechanism, OnlyASpringBeyondTheMostSubStepsIsImplicitAndThatIsReported) {
  for (const float stiffness : {1e5F, 1e12F}) {
    World world = make_world(vec3(0));
    for (int i = 0; i < 400; ++i) {
      const ParticleId bob = add_point(world, {1.01, i, 0}, 1);
      world.add(LinkDef{
          .a = add_point(world, {0, i, 0}, 1, true), .b = bob, .length = 1, .stiffness = stiffness, .damping = 0});
      if (i > 0)
        world.add(LinkDef{.type = LinkType::Cable, .a = bob, .b = world.all<ParticleId>().front(), .length = 1000});
    }
    run(world, 0.1F);
    EXPECT_EQ(world.stats().approximations.implicit_springs, stiffness > 1e6F ? 400U : 0U);
  }
}

TEST(Mechanism, ALargeSpringWebGainsNoEnergy) {
  World world = make_world(vec3(0));
  world.add(AggregateDef{.type = AggregateType::Web, .count = 250});
  Bookkeeper bookkeeper;
  EnergyAccount account;
  bookkeeper.before_step(world, account);
  const double stored = account.elastic;
  for (int step = 0; step < 6; ++step) {
    world.step();
    bookkeeper.after_step(world, account);
    EXPECT_LT(account.elastic + account.moving, 1.01 * stored);
  }
}

}  // namespace
}  // namespace mulli::test
