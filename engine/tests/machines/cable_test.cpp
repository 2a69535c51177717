#include <mulli/inspect.hpp>

#include "machines/workbench.hpp"

namespace mulli::test {
namespace {

using testing::StartsWith;

class Cables : public Workbench {
 protected:
  /// Adds a wheel of 0.15 m and 4 kg at the origin, with a weight 3 m below each side.
  LinkId add_atwood(float left_mass, float right_mass, LinkDef def = {}) {
    wheel = world.add(disc({0, 0, 0}, 0.15F, 4));
    mount(wheel, {.type = JointType::Hinge});
    def.type = LinkType::Cable;
    def.a = left = world.add(weight({-0.15, -3, 0}, left_mass));
    def.b = right = world.add(weight({0.15, -3, 0}, right_mass));
    def.via = {{.wheel = wheel}};
    return world.add(def);
  }

  BodyId wheel, left, right;
};
INSTANTIATE_TEST_SUITE_P(Machines, Cables, testing::Bool(), bench_name);

TEST_P(Cables, AnAtwoodMachineTurnsItsHeavyWheel) {
  const LinkId cable = add_atwood(3, 2);
  EXPECT_NEAR(*world.get(cable).length, 6 + 0.15 * kPi, 1e-5);
  run(world, 1);
  const double acceleration = kG / 7;
  EXPECT_NEAR(world.velocity(right).y / acceleration, 1, 1e-3);
  EXPECT_NEAR(world.angular_velocity(wheel).z * 0.15 / acceleration, 1, 1e-3);
  EXPECT_NEAR(world.tension(cable) / (3 * (kG - acceleration)), 1, 2e-3);
  const std::vector<dvec3> points = world.points(cable);
  ASSERT_GE(points.size(), 21U);
  for (const dvec3& point : std::span(points).subspan(1, points.size() - 2)) {
    EXPECT_NEAR(glm::distance(point, world.position(wheel)), 0.15, 1e-6);
    EXPECT_GT(point.y, -0.002);
  }
}

// Each of the five falls ends on a block of its own, so one span has more bodies than a joint's row can.
TEST_P(Cables, OneCableLiftsManyBlocksThroughEyelets) {
  const BodyId counterweight = world.add(weight({4, -1, 0}, 30));
  LinkDef def{
      .type = LinkType::Cable, .a = world.add(ParticleDef{.pinned = true, .collide = false}), .b = counterweight};
  std::vector<BodyId> blocks;
  double sum = 1.0 / 30;  // of each fall's share squared over its mass
  for (int i = 0; i < 5; ++i) {
    const auto mass = static_cast<float>(40 + 10 * i);
    blocks.push_back(world.add(
        BodyDef{.shape = Box{vec3(0.4F)}, .position = {0.6 * i + 0.1, -4, 0}, .mass = mass, .collide = false}));
    def.via.insert(def.via.end(), {{.body = blocks[i], .anchor = {-0.1F, 0, 0}},
                                   {.body = blocks[i], .anchor = {0.1F, 0, 0}},
                                   eyelet({0.6 * i + 0.2, 0, 0}),
                                   eyelet({i < 4 ? 0.6 * i + 0.6 : 4, 0, 0})});
    sum += 4 / mass;
  }
  const LinkId cable = world.add(def);
  run(world, 0.5F);
  const double tension = 11 * kG / sum;
  EXPECT_NEAR(world.tension(cable) / tension, 1, 2e-3);
  EXPECT_NEAR(world.velocity(blocks[0]).y / (0.5 * (2 * tension / 40 - kG)), 1, 3e-3);
  double lift = 0;
  for (const Force& force : forces_on(world, blocks[2])) lift += force.source == ForceSource::Joint ? force.force.y : 0;
  EXPECT_NEAR(lift / (2 * tension), 1, 2e-3);
}

// The block is a free wheel of 2 kg that hangs in the bight of the cable, with 50 kg on its axle.
TEST_P(Cables, AMovingPulleyHalvesTheForce) {
  const BodyId block = world.add(disc({0, -4, 0}, 0.1F, 2));
  const BodyId load = world.add(weight({0, -4.3, 0}, 50));
  world.add(JointDef{.type = JointType::Hinge, .a = block, .b = load, .anchor = {0, -4, 0}, .axis = kZ});
  const BodyId upper = world.add(disc({0.3, 0, 0}, 0.2F, 6));
  mount(upper, {.type = JointType::Hinge});
  world.add(LinkDef{.type = LinkType::Cable,
                    .a = world.add(ParticleDef{.position = {-0.1, 0, 0}, .pinned = true, .collide = false}),
                    .b = world.add(weight({0.5, -1, 0}, 40)),
                    .via = {{.wheel = block}, {.wheel = upper}}});
  run(world, 1);
  EXPECT_NEAR(world.velocity(load).y / (kG * (80 - 52) / (52 + 1 + 4 * (40 + 3))), 1, 2e-3);
}

TEST_P(Cables, AWinchLiftsAtItsSpeedAndStallsAtItsForce) {
  const BodyId load = world.add(weight({2, -5, 0}, 20));
  LinkDef def{.type = LinkType::Cable,
              .a = world.add(ParticleDef{.pinned = true, .collide = false}),
              .b = load,
              .via = {eyelet({2, 0, 0})},
              .winch_speed = 0.5F,
              .winch_force = 400};
  const LinkId cable = world.add(def);
  run(world, 0.25F);
  const float length = *world.get(cable).length;
  EXPECT_NEAR(account_of(world, 0.5F).motors / (20 * kG * 0.25), 1, 2e-3);
  EXPECT_NEAR(world.velocity(load).y, 0.5, 1e-3);
  EXPECT_NEAR(length - *world.get(cable).length, 0.25, 1e-3);
  for (const auto& [speed, force, velocity] : {std::array{0.5F, 150.0F, 0.0F}, {-0.3F, 150.0F, -0.3F}}) {
    def = world.get(cable);
    def.winch_speed = speed;
    def.winch_force = force;
    world.set(cable, def);
    run(world, 0.5F);
    EXPECT_NEAR(world.velocity(load).y, velocity, 1e-3);
    EXPECT_NEAR(world.tension(cable) / (20 * kG), 1, 2e-3);
  }
}

TEST_P(Cables, ASlackCableLetsItsEndFallAndBreaksWhenItSnapsTaut) {
  const LinkId cable = add_atwood(3, 2, {.length = 7.0F + 0.15F * kPi, .break_force = 100});
  run(world, 0.25F);
  EXPECT_NEAR(world.velocity(left).y, -0.25 * kG, 1e-3);
  EXPECT_NEAR(world.velocity(right).y, -0.25 * kG / 2, 2e-3);
  ASSERT_TRUE(world.contains(cable));
  EXPECT_EQ(worst(world, 0.25F, [&] { return world.events().broken_links.size(); }), 1);
  EXPECT_FALSE(world.contains(cable));
  for (const BodyId fallen : {left, right}) world.remove(fallen);
  world.step();
}

TEST(Cable, WeightsThatSwingOverAWheelKeepTheirEnergy) {
  for_seeds(4, [](TestRng& rng) {
    World world = make_world();
    const BodyId wheel = world.add(disc({0, 0, 0}, 0.2F, rng.log_between(0.1F, 10)));
    world.add(JointDef{.type = JointType::Hinge, .a = wheel, .axis = kZ});
    LinkDef def{.type = LinkType::Cable, .via = {{.wheel = wheel}}};
    for (LinkEnd* end : {&def.a, &def.b})
      *end = world.add(weight(dvec3(end == &def.a ? -0.7 : 0.7, -3, 0) + dvec3(rng.within(-0.4F, 0.4F)), 2));
    world.add(def);
    const double start = totals(world).energy;
    double most_kinetic = 0;
    const double error = worst(world, 5, [&] {
      most_kinetic = std::max(most_kinetic, totals(world).kinetic);
      return std::abs(totals(world).energy - start);
    });
    EXPECT_LT(error, 0.005 * most_kinetic);
  });
}

TEST(Cable, ABlockSleepsInItsBightAndWakesWhenItIsShortened) {
  World world = sleepy_world();
  const BodyId block = world.add(disc({0, -2, 0}, 0.1F, 2));
  const auto hook = [&](double x) { return world.add(ParticleDef{.position = {x, 0, 0}, .pinned = true}); };
  const LinkId cable =
      world.add(LinkDef{.type = LinkType::Cable, .a = hook(-0.1), .b = hook(0.1), .via = {{.wheel = block}}});
  run(world, 1);
  ASSERT_TRUE(world.asleep(block));
  EXPECT_NEAR(world.tension(cable), kG, 0.01);
  world.set_rest_length(cable, *world.get(cable).length - 0.2F);
  run(world, 0.2F);
  EXPECT_NEAR(world.position(block).y, -1.9, 1e-3);
}

TEST(Cable, TheAccountHasTheLossOfASnap) {
  World world = make_world();
  const BodyId load = world.add(weight({1, -2, 0}, 5));
  world.add(LinkDef{.type = LinkType::Cable,
                    .a = world.add(ParticleDef{.pinned = true}),
                    .b = load,
                    .length = 3.5F,
                    .via = {{.position = {1, 0, 0}}}});
  const EnergyAccount account = account_of(world, 1);
  EXPECT_NEAR(world.position(load).y, -2.5, 1e-3);
  EXPECT_NEAR(account.impacts / (5 * kG * 0.5), 1, 0.01);
}

TEST(Cable, ItIsRefusedWithItsCauseAndRemovedWithItsWheel) {
  World world = make_world();
  const BodyId wheel = world.add(disc({0, 0, 0}, 0.1F, 1));
  const BodyId gone = world.add(weight({0, 0, 0}, 1));
  world.remove(gone);
  LinkDef def{.type = LinkType::Cable, .a = world.add(weight({-1, 0, 0}, 1)), .b = world.add(weight({1, 0, 0}, 1))};
  const auto refusal = [&](const CableGuide& guide) {
    def.via = {guide};
    return error_from([&] { world.add(def); });
  };
  EXPECT_THAT(refusal({.body = gone}), StartsWith("via[0].body: the handle is stale"));
  EXPECT_THAT(refusal({.wheel = std::get<BodyId>(def.a)}),
              StartsWith("via[0].wheel: must be a body whose shape is a cylinder"));
  EXPECT_THAT(refusal({.wheel = wheel}), StartsWith("via[0].wheel: the path does not turn"));
  EXPECT_EQ(refusal({.wheel = wheel, .side = 1}), "no error");
  def.type = LinkType::Rod;
  EXPECT_THAT(refusal({}), StartsWith("via: only a cable"));
  EXPECT_THAT(error_from([&] { world.set(wheel, weight({0, 0, 0}, 1)); }), StartsWith("shape: a cable runs round"));
  world.step();
  world.remove(wheel);
  world.step();
  EXPECT_TRUE(world.all<LinkId>().empty());
}

}  // namespace
}  // namespace mulli::test
