#include <mulli/energy.hpp>
#include <mulli/inspect.hpp>

#include "support/worlds.hpp"

#include <algorithm>
#include <numeric>

namespace mulli::test {
namespace {

vec3 total(const World& world, const Target& target, std::optional<ForceSource> source = {}) {
  vec3 sum(0);
  for (const Force& force : forces_on(world, target))
    sum += force.source == source.value_or(force.source) ? force.force : vec3(0);
  return sum;
}

template <class Each>
EnergyAccount account_after(World& world, float seconds, const Each& each_step) {
  EnergyAccount account = open_account(world);
  Bookkeeper bookkeeper;
  for (long steps = std::lround(seconds * world.settings().rate); steps > 0; --steps) {
    each_step();
    bookkeeper.before_step(world, account);
    world.step();
    bookkeeper.after_step(world, account);
  }
  return account;
}

EnergyAccount account_after(World& world, float seconds) {
  return account_after(world, seconds, [] {});
}

TEST(Forces, OnABoxOnASlopeAreWeightNormalAndFriction) {
  for_seeds(8, [](TestRng& rng) {
    const float angle = rng.between(0.1F, 0.7F);
    const float friction = std::tan(angle) * (rng.integer(0, 1) == 0 ? 0.5F : 1.5F);
    const float mass = rng.log_between(0.1F, 100);
    const quat tilt = rotation_by({0, 0, angle});
    World world = sleepy_world();
    world.add(BodyDef{.type = BodyType::Static,
                      .shape = Box{{60, 2, 9}},
                      .position = tilt * -kUp,
                      .rotation = tilt,
                      .friction = friction});
    const BodyId box = world.add(BodyDef{.shape = Box{{1, 0.4F, 1}},
                                         .position = tilt * kUp * 0.2F,
                                         .rotation = tilt,
                                         .mass = mass,
                                         .friction = friction});
    run(world, 1.5F);
    const float weight = mass * kG;
    const float grip = weight * std::min(std::sin(angle), friction * std::cos(angle));
    EXPECT_LT(glm::distance(total(world, box, ForceSource::Weight), -weight * kUp), 1e-5 * weight);
    EXPECT_LT(glm::distance(total(world, box, ForceSource::Normal), tilt * kUp * weight * std::cos(angle)),
              0.005 * weight);
    EXPECT_LT(glm::distance(total(world, box, ForceSource::Friction), tilt * vec3(grip, 0, 0)), 0.005 * weight);
    vec3 torque(0);
    for (const Force& force : forces_on(world, box))
      torque += glm::cross(vec3(force.point - world.position(box)), force.force);
    EXPECT_LT(glm::length(torque), 0.01 * weight);
  });
}

TEST(Forces, AddUpToZeroOnWhatHangsOrFloats) {
  World world = make_world();
  const ParticleId hook = world.add(ParticleDef{.position = {0, 5, 0}, .pinned = true});
  const ParticleId bob = world.add(ParticleDef{.position = {0, 4, 0}, .drag = 4});
  world.add(LinkDef{.a = hook, .b = bob});
  const BodyId sign = world.add(BodyDef{.position = {3, 4, 0}, .mass = 2});
  world.add(
      JointDef{.type = JointType::Slider, .a = sign, .anchor = {3, 4, 0}, .axis = {1, 1, 0}, .limits = Range{0, 1}});
  world.add(ThrusterDef{.body = sign, .direction = {0, 0, 1}, .force = 5});
  const BodyId held = world.add(BodyDef{.position = {6, 4, 0}, .mass = 3});
  world.grab(held, {6, 4.5, 0});
  run(world, 5);
  EXPECT_NEAR(total(world, bob, ForceSource::Spring).y, kG, 0.01);
  EXPECT_NEAR(total(world, sign, ForceSource::Joint).z, -5, 0.01);
  EXPECT_NEAR(total(world, held, ForceSource::Hand).y, 3 * kG, 0.01);
  for (const Target& target : {Target(bob), Target(sign), Target(held)})
    EXPECT_LT(glm::length(total(world, target)), 0.02);
}

TEST(Forces, TheRodsOfATrussAtRestBearASteadyLoad) {
  World world = make_world();
  const ParticleId tip = world.add(ParticleDef{.position = {2, 0, 0}, .mass = 20});
  const ParticleId knee = world.add(ParticleDef{.position = {1, -0.5, 0}, .mass = 0.5F});
  const ParticleId high = world.add(ParticleDef{.position = {0, 1, 0}, .pinned = true});
  const auto rod = [&](ParticleId a, ParticleId b) {
    return world.add(LinkDef{.type = LinkType::Rod, .a = a, .b = b});
  };
  const LinkId tie = rod(high, tip);
  rod(high, knee);
  rod(knee, tip);
  rod(world.add(ParticleDef{.pinned = true}), knee);
  run(world, 2);
  EXPECT_LT(worst(world, 1, [&] { return std::abs(world.tension(tie) / (10 * kG * std::sqrt(5)) - 1); }), 0.01);
}

TEST(Forces, AHangingClothsTopRowBearsItsWeight) {
  World world = make_world();
  ClothDef def{.u = {1, 0, 0}, .v = {0, -1, 0}, .resolution = {16, 16}, .mass = 2};
  for (int i = 0; i < 16; ++i) def.pins.emplace_back(i, 0);
  const ClothId cloth = world.add(def);
  run(world, 3);
  const std::vector<float> tension = cloth_tension(world, cloth);
  const auto row = [&](int j) { return std::accumulate(&tension[16 * j], &tension[16 * j] + 16, 0.0F); };
  EXPECT_NEAR(row(1) / (2 * kG), 15.0 / 16, 0.25);
  EXPECT_NEAR(row(8) / (2 * kG), 0.5, 0.15);
}

TEST(Inspector, TheFormulaGivesTheImpulseThatChangedTheVelocity) {
  for_seeds(20, [](TestRng& rng) {
    World world = make_world(vec3(0));
    const BodyId box = world.add(
        BodyDef{.shape = Box{{1, 2, 3}}, .rotation = rng.rotation(), .mass = rng.log_between(1, 20), .friction = 0});
    const vec3 velocity(rng.between(2, 10), 0, 0);
    const BodyId ball = world.add(BodyDef{.shape = Sphere{0.2F},
                                          .position = dvec3(-3, 0, 0) + dvec3(rng.within(-0.3F, 0.3F)),
                                          .velocity = velocity,
                                          .mass = 1,
                                          .restitution = rng.between(0.3F, 1)});
    while (impacts(world).empty() && world.time() < 3) world.step();
    ASSERT_EQ(impacts(world).size(), 1U);
    const Impact impact = impacts(world)[0];
    EXPECT_EQ(impact.a, Target(box));
    EXPECT_NEAR(impact.speed, glm::dot(velocity, impact.normal), 1e-4);
    EXPECT_NEAR(impact.predicted_impulse() / impact.impulse, 1, 1e-4);
    EXPECT_NEAR(glm::distance(world.velocity(ball), velocity) / impact.impulse, 1, 1e-3);
  });
}

TEST(Inspector, TheWinningAxisOfTwoBoxesHasTheWidestGap) {
  for_seeds(100, [](TestRng& rng) {
    World world = make_world();
    const BodyId a = world.add(BodyDef{.shape = Box{rng.within(0.5F, 2)}, .rotation = rng.rotation()});
    const BodyId b = world.add(
        BodyDef{.shape = Box{rng.within(0.5F, 2)}, .position = rng.direction() * 0.5F, .rotation = rng.rotation()});
    const PairTest test = test_pair(world, a, b);
    ASSERT_EQ(test.axes.size(), 15U);
    for (const AxisTest& axis : test.axes) {
      EXPECT_FLOAT_EQ(axis.gap, axis.b.min - axis.a.max);
      EXPECT_LT(axis.gap, 0.9F * test.axes[test.winner].gap + 0.02F);
    }
  });
}

TEST(Inspector, ShowsCellsPairsAndIslandsOfEachBroadPhase) {
  for (const BroadPhaseType type : {BroadPhaseType::Bvh, BroadPhaseType::Octree, BroadPhaseType::Grid}) {
    World world = make_world(-kG * kUp, {.broad_phase = type});
    world.add(floor_def());
    for (int i = 0; i < 30; ++i) world.add(BodyDef{.position = {3 * (i / 3), 0.5 + i % 3, 0}});
    world.step();
    EXPECT_EQ(bounding_boxes(world).size(), 31U);
    EXPECT_EQ(candidate_pairs(world).size(), 30U);
    EXPECT_GT(broad_phase_cells(world).size(), 2U);
    ASSERT_EQ(islands(world).size(), 10U);
    EXPECT_EQ(islands(world)[4].members.size(), 3U);
    run(world, 2);
    ASSERT_EQ(islands(world).size(), 10U);
    EXPECT_TRUE(islands(world)[4].asleep);
  }
}

TEST(Energy, ABouncingBallLosesItToImpacts) {
  for_seeds(8, [](TestRng& rng) {
    World world = make_world();
    world.add(floor_def());
    const float height = rng.log_between(0.3F, 10);
    world.add(BodyDef{
        .shape = Sphere{0.1F}, .position = {0, 0.1 + height, 0}, .mass = 2, .restitution = rng.between(0, 0.8F)});
    const EnergyAccount account = account_after(world, 15);
    EXPECT_NEAR(account.impacts / (2 * kG * height), 1, 0.02);
    EXPECT_LT(std::abs(account.remainder()), 0.02 * account.impacts);
  });
}

TEST(Energy, ASlidingBoxLosesItToFriction) {
  for_seeds(8, [](TestRng& rng) {
    World world = make_world();
    world.add(floor_def());
    const float speed = rng.log_between(1, 10);
    world.add(BodyDef{.shape = Box{{1, 0.3F, 1}},
                      .position = {0, 0.15, 0},
                      .velocity = {speed, 0, 0},
                      .mass = 2,
                      .friction = rng.between(0.2F, 1)});
    const EnergyAccount account = account_after(world, 4);
    EXPECT_NEAR(account.friction / square(speed), 1, 0.02);
    EXPECT_LT(std::abs(account.remainder()), 0.02 * account.friction);
  });
}

TEST(Energy, ADampedSpringLosesItToDamping) {
  for_seeds(8, [](TestRng& rng) {
    World world = make_world(vec3(0));
    const float stiffness = rng.log_between(10, 2000);
    world.add(LinkDef{.a = world.add(ParticleDef{.pinned = true}),
                      .b = world.add(ParticleDef{.position = {1.3, 0, 0}}),
                      .length = 1,
                      .stiffness = stiffness,
                      .damping = std::sqrt(stiffness) * rng.between(0.2F, 1)});
    const EnergyAccount account = account_after(world, 12);
    EXPECT_NEAR(account.opening, stiffness * 0.045, 1e-5 * stiffness);
    EXPECT_NEAR(account.damping / account.opening, 1, 0.02);
    EXPECT_LT(std::abs(account.remainder()), 0.02 * account.opening);
  });
}

TEST(Energy, CountsWhatMotorsAppliedForcesAndEditsPutIn) {
  World world = make_world(vec3(0));
  const BodyId wheel = world.add(BodyDef{.mass = 6});
  world.add(JointDef{.type = JointType::Hinge, .a = wheel, .motor_speed = 10, .motor_force = 8});
  const BodyId pushed = world.add(BodyDef{.position = {0, 5, 0}, .mass = 1});
  const BodyId thrown = world.add(BodyDef{.position = {0, -5, 0}, .mass = 1});
  const EnergyAccount account = account_after(world, 2, [&] {
    world.apply_force(pushed, {3, 0, 0});
    if (world.step_count() == 9) world.apply_impulse(thrown, {4, 0, 0}, world.position(thrown));
  });
  EXPECT_NEAR(account.motors, 50, 0.5);
  EXPECT_NEAR(account.hand, 18, 0.01);
  EXPECT_NEAR(account.edits, 8, 1e-4);
  EXPECT_NEAR(account.momentum.x, 10, 1e-3);
  EXPECT_LT(std::abs(account.remainder()), 0.02 * account.put_in());
}

TEST(Energy, ARunWithNoEditsNeedsBeforeStepOnlyOnce) {
  const auto make = [] {
    World world = make_world();
    world.add(floor_def());
    const BodyId door = world.add(BodyDef{.position = {0, 3, 0}, .angular_velocity = {0, 5, 0}});
    world.add(JointDef{.type = JointType::Hinge, .a = door, .anchor = {0, 3, 0}, .stiffness = 900, .damping = 50});
    world.add(LinkDef{.a = world.add(ParticleDef{.position = {2, 3, 0}}), .b = door, .break_force = 15});
    world.add(AggregateDef{.type = AggregateType::Blob, .position = {-4, 1, 0}});
    world.add(ClothDef{.origin = {4, 1, 0}, .resolution = {4, 4}});
    return world;
  };
  World twice = make();
  const EnergyAccount wanted = account_after(twice, 2);
  ASSERT_EQ(twice.all<LinkId>().size() + 1, make().all<LinkId>().size());

  World once = make();
  EnergyAccount account = open_account(once);
  Bookkeeper bookkeeper;
  EXPECT_THROW(bookkeeper.after_step(once, account), Error);
  bookkeeper.before_step(once, account);
  while (once.step_count() < twice.step_count()) {
    once.step();
    bookkeeper.after_step(once, account);
  }
  EXPECT_THROW(bookkeeper.after_step(once, account), Error);
  EXPECT_EQ(wanted.edits, 0);
  EXPECT_EQ(account.held(), wanted.held());
  EXPECT_EQ(account.taken_out(), wanted.taken_out());
  EXPECT_EQ(account.remainder(), wanted.remainder());
}

TEST(Energy, InspectionChangesNothing) {
  const auto make = [] {
    World world = sleepy_world();
    world.add(floor_def());
    for (int i = 0; i < 6; ++i)
      world.add(BodyDef{.shape = all_shapes(0.5F)[i], .position = {0.1 * i, 1 + i, 0}, .restitution = 0.4F});
    return world;
  };
  World watched = make();
  account_after(watched, 3, [&] {
    const std::vector<BodyId> ids = watched.all<BodyId>();
    EXPECT_FALSE(forces_on(watched, ids[1]).empty() || broad_phase_cells(watched).empty() ||
                 test_pair(watched, ids[5], ids[6]).axes.empty());
  });
  World plain = make();
  run(plain, 3);
  EXPECT_EQ(watched.hash(), plain.hash());
}

}  // namespace
}  // namespace mulli::test
