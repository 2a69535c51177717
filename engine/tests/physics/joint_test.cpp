#include "support/worlds.hpp"

namespace mulli::test {
namespace {

TEST(Hinge, APendulumKeepsItsEnergyAndPeriod) {
  for_seeds(10, [](TestRng& rng) {
    const float length = rng.log_between(0.05F, 20);
    const float radius = length * rng.between(0.05F, 0.5F);
    const float g = rng.log_between(2, 50);
    const dvec3 pivot = rng.position();
    World world = make_world(-g * kUp);
    const BodyId bob = world.add(BodyDef{
        .shape = Sphere{radius}, .position = pivot + dvec3(length, 0, 0), .mass = rng.log_between(1e-3F, 1e6F)});
    world.add(JointDef{.type = JointType::Hinge, .a = bob, .anchor = pivot, .axis = kZ});
    const double energy = totals(world).energy;
    // For a release from horizontal, the elliptic integral gives 1.1803 times the period of small swings.
    const double exact = 1.180340599 * 2 * kPi * std::sqrt((square(length) + 0.4 * square(radius)) / (g * length));
    EXPECT_NEAR(
        period(world, std::max(30.0F, 3 * static_cast<float>(exact)), [&] { return world.position(bob).x - pivot.x; }) /
            exact,
        1, 0.005);
    EXPECT_NEAR(totals(world).energy, energy, 0.02 * world.mass(bob) * g * length);
  });
}

TEST(Hinge, AMotorIsAsStrongAndAsFastAsItIsSet) {
  World world = make_world(vec3(0));
  const BodyId door = world.add(BodyDef{.shape = Box{{1, 2, 0.05F}}, .position = {0.5, 0, 0}, .mass = 30});
  world.add(JointDef{.type = JointType::Hinge, .a = door, .motor_speed = 2, .motor_force = 10});
  run(world, 1);
  EXPECT_NEAR(world.angular_velocity(door).y, 1, 0.01);  // 10 N·m on mL²/3
  run(world, 2);
  EXPECT_NEAR(world.angular_velocity(door).y, 2, 0.002);
}

TEST(Joints, LimitsHold) {
  for_seeds(16, [](TestRng& rng) {
    const bool slider = rng.integer(0, 1) == 0;
    const Range limits{-rng.between(0.1F, 2.5F), rng.between(0.1F, 2.5F)};
    const float speed = rng.integer(0, 1) == 0 ? 4 : -4;
    World world = make_world(vec3(0));
    const BodyId base = world.add(BodyDef{.position = rng.within(-1, 1), .rotation = rng.rotation(), .mass = 20});
    const BodyId arm = world.add(
        BodyDef{.shape = Box{{1, 0.2F, 0.4F}}, .position = rng.within(-1, 1), .rotation = rng.rotation(), .mass = 5});
    const JointId joint = world.add(JointDef{.type = slider ? JointType::Slider : JointType::Hinge,
                                             .a = arm,
                                             .b = base,
                                             .axis = rng.direction(),
                                             .limits = limits,
                                             .motor_speed = speed,
                                             .motor_force = 100});
    EXPECT_NEAR(world.coordinate(joint), 0, 1e-5);
    EXPECT_LT(
        worst(world, 2,
              [&] { return std::max(world.coordinate(joint) - limits.max, limits.min - world.coordinate(joint)); }),
        0.01);
    EXPECT_NEAR(world.coordinate(joint), speed > 0 ? limits.max : limits.min, 0.005);
    EXPECT_LT(glm::length(totals(world).momentum), 0.01);
    EXPECT_LT(totals(world).kinetic, 0.05);
  });
}

TEST(Joints, SpringsHaveTheirStiffness) {
  for (const JointType type : {JointType::Hinge, JointType::Slider}) {
    World world = make_world(vec3(0));
    const BodyId cube = world.add(BodyDef{.mass = 6});
    const JointId joint = world.add(JointDef{.type = type, .a = cube, .axis = kZ, .stiffness = 150, .rest = 0.4F});
    const double inertia = type == JointType::Hinge ? 1 : 6;
    EXPECT_NEAR(period(world, 10, [&] { return world.coordinate(joint) - 0.4; }), 2 * kPi * std::sqrt(inertia / 150),
                0.002);
    EXPECT_NEAR(worst(world, 3, [&] { return world.coordinate(joint); }), 0.8, 0.008);
  }
}

TEST(Slider, ADampedSpringSagsByMgOverK) {
  for (const float stiffness : {2e3F, 1e9F}) {
    World world = make_world();
    const BodyId cube = world.add(BodyDef{.position = {1, 0, 0}, .mass = 50});
    const JointId joint =
        world.add(JointDef{.type = JointType::Slider, .a = cube, .stiffness = stiffness, .damping = 400});
    run(world, 4);
    EXPECT_NEAR(world.coordinate(joint), -50 * kG / stiffness, 1e-3);
    EXPECT_NEAR(world.position(cube).x, 1, 1e-3);
    EXPECT_NEAR(world.rotation(cube).w, 1, 1e-5);
  }
}

TEST(Ball, ConeAndTwistLimitsHold) {
  for_seeds(10, [](TestRng& rng) {
    const float cone = rng.between(0.2F, 1.5F);
    World world = make_world(rng.direction() * kG);
    const BodyId limb = world.add(
        BodyDef{.shape = Capsule{0.05F, 0.4F}, .position = {0, 0.25, 0}, .angular_velocity = rng.within(-8, 8)});
    const JointId joint = world.add(JointDef{.a = limb, .limits = Range{-0.3F, 0.5F}, .cone = cone});
    EXPECT_LT(worst(world, 4,
                    [&] {
                      const float twist = world.coordinate(joint);
                      return std::max({std::acos((world.rotation(limb) * kUp).y) - cone, twist - 0.5F, -0.3F - twist});
                    }),
              0.02);
  });
}

TEST(Ball, AChainCarriesAHeavyEnd) {
  for_seeds(5, [](TestRng& rng) {
    const int count = rng.integer(5, 30);
    const float pitch = rng.log_between(0.1F, 2);
    World world = make_world();
    std::vector<BodyId> links;
    for (int i = 0; i < count; ++i) {
      links.push_back(world.add(BodyDef{.shape = Sphere{0.4F * pitch},
                                        .position = {pitch * (i + 0.5), 0, 0},
                                        .mass = i + 1 < count ? 1 : rng.log_between(10, 1000)}));
      world.add(JointDef{.a = links[i], .b = i > 0 ? links[i - 1] : BodyId{}, .anchor = {double{pitch} * i, 0, 0}});
    }
    double lowest = 0;
    const double gaps = worst(world, 6, [&] {
      double sum = 0;
      dvec3 end(0);
      for (const BodyId link : links) {
        sum += glm::distance(end, dvec3(world.transform(link) * glm::dvec4(-pitch / 2, 0, 0, 1)));
        end = world.transform(link) * glm::dvec4(pitch / 2, 0, 0, 1);
      }
      lowest = std::min(lowest, end.y);
      return sum;
    });
    EXPECT_LT(gaps, 0.01 * pitch * count);
    EXPECT_LT(lowest, -0.8 * pitch * count);
  });
}

TEST(Joints, AHeapOfLimbsThatLandsHardGainsNoEnergy) {
  for_seeds(3, [](TestRng& rng) {
    World world = make_world();
    world.add(floor_def());
    for (int chain = 0; chain < 24; ++chain) {
      const quat turn = rotation_by(kUp * rng.between(0, 3));
      const vec3 along = turn * vec3(0.4F, 0, 0);
      BodyId last;
      for (int i = 0; i < 6; ++i) {
        const dvec3 at = kUp * (0.5F + 0.3F * static_cast<float>(chain)) + along * (static_cast<float>(i) - 2.5F);
        const BodyId limb = world.add(BodyDef{.shape = Capsule{0.05F, 0.28F},
                                              .position = at,
                                              .rotation = turn * rotation_by(kZ * (kPi / 2)),
                                              .velocity = {0, -20, 0},
                                              .mass = rng.log_between(1, 15)});
        JointDef joint{.a = limb,
                       .b = last,
                       .anchor = at - dvec3(along / 2.0F),
                       .axis = along,
                       .limits = Range{-0.5F, 0.5F},
                       .cone = 1};
        if (i % 2 == 0) joint.type = JointType::Hinge, joint.axis = turn * kZ;
        if (last) world.add(joint);
        last = limb;
      }
    }
    const double energy = totals(world).energy;
    EXPECT_LT(worst(world, 2, [&] { return totals(world).energy; }), 1.01 * energy);
    EXPECT_LT(totals(world).energy, 0.02 * energy);
    EXPECT_EQ(world.all<JointId>().size(), 120U);
  });
}

TEST(Joints, AChainOfSmallBodiesOnLongArmsGainsNoEnergy) {
  constexpr float kReach = 8;  // m
  for (const JointType type : {JointType::Ball, JointType::Hinge}) {
    for_seeds(8, [&](TestRng& rng) {
      World world = make_world();
      BodyId last;
      for (int i = 0; i < 2; ++i) {
        const BodyId next = world.add(
            BodyDef{.shape = Box{rng.within(0.2F, 0.5F)}, .position = rng.within(-kReach, kReach), .mass = 5});
        world.add(JointDef{
            .type = type, .a = next, .b = last, .anchor = rng.within(-kReach, kReach), .axis = rng.direction()});
        last = next;
      }
      const double energy = totals(world).energy;
      EXPECT_LT(worst(world, 8, [&] { return totals(world).energy - energy; }), 0.02 * 10 * kG * kReach)
          << static_cast<int>(type);
    });
  }
}

TEST(Weld, ACantileverStaysStraight) {
  World world = make_world();
  BodyId last;
  for (int i = 0; i < 6; ++i) {
    const BodyId next = world.add(BodyDef{.shape = Box{{0.5F, 0.2F, 0.2F}}, .position = {0.5 * i + 0.25, 0, 0}});
    world.add(JointDef{.type = JointType::Weld, .a = next, .b = last, .anchor = {0.5 * i, 0, 0}});
    last = next;
  }
  EXPECT_LT(worst(world, 3, [&] { return std::abs(world.position(last).y); }), 0.03);
}

TEST(Joints, BreakAboveTheirForceAndNotBelow) {
  for (const JointType type : {JointType::Ball, JointType::Hinge, JointType::Slider, JointType::Weld}) {
    World world = make_world();
    const BodyId load = world.add(BodyDef{.position = {0, -1, 0}, .mass = 10});
    const JointId joint = world.add(JointDef{.type = type, .a = load, .axis = kZ, .break_force = 110});
    run(world, 1);
    ASSERT_TRUE(world.contains(joint));
    EXPECT_NEAR(world.force(joint), 10 * kG, 0.5);
    world.apply_force(load, {0, -20, 0});
    world.step();
    EXPECT_EQ(world.events().broken_joints, std::vector{joint});
    EXPECT_FALSE(world.contains(joint));
  }
}

TEST(Joints, AKinematicBodyCarriesWhatIsJoinedToIt) {
  World world = sleepy_world();
  const BodyId crane =
      world.add(BodyDef{.type = BodyType::Kinematic, .shape = Box{{1, 0.2F, 3}}, .angular_velocity = {0, kPi / 4, 0}});
  const BodyId load = world.add(BodyDef{.position = {2, 0, 0}});
  world.add(JointDef{.type = JointType::Weld, .a = load, .b = crane, .anchor = {1.5, 0, 0}});
  run(world, 2);
  EXPECT_LT(glm::distance(world.position(load), dvec3(0, 0, -2)), 0.005);
}

}  // namespace
}  // namespace mulli::test
