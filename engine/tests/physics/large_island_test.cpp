// The laws of contacts and joints, in an island that has 2,000 other bodies. Everything stands on one heavy plate.
#include "support/worlds.hpp"

namespace mulli::test {
namespace {

class LargeIsland : public testing::Test {
 protected:
  /// The plate's top is at y = 0. A pyramid of 2,109 boxes stands on it at negative x.
  LargeIsland() {
    world.add(floor_def({0, -1, 0}));
    plate = world.add(BodyDef{.shape = Box{{60, 1, 30}}, .position = {0, -0.5, 0}, .mass = 1e6F});
    for (int layer = 0, side = 18; side > 0; ++layer, --side) {
      for (int i = 0; i < side * side; ++i) {
        const glm::dvec2 place = (glm::dvec2(i % side, i / side) - side / 2.0) * 0.55;
        world.add(BodyDef{.shape = Box{vec3(0.5F)}, .position = {place.x - 20, 0.25 + 0.5 * layer, place.y}});
      }
    }
    run(world, 0.5F);
    top = world.position(plate).y + 0.5;
  }

  /// Adds a body, at a position that is measured from the plate's top.
  BodyId add(BodyDef def) {
    def.position.y += top;
    return world.add(def);
  }

  void TearDown() override { EXPECT_EQ(world.stats().islands, 1U); }

  World world = make_world();
  BodyId plate;
  double top = 0;
};

TEST_F(LargeIsland, FrictionHoldsAndSlidesAndABallRolls) {
  const auto add_box = [&](double z) { return add({.shape = Box{{1, 0.4F, 1}}, .position = {0, 0.2, z}, .mass = 10}); };
  const BodyId held = add_box(0);
  const BodyId sliding = add_box(3);
  const BodyId ball = add({.shape = Sphere{0.5F}, .position = {0, 0.5, 6}, .mass = 10});
  const auto push = [&](float seconds) {
    worst(world, seconds, [&] {
      for (const auto& [body, share] : {std::pair(held, 0.45F), {sliding, 0.7F}, {ball, 0.2F}})
        world.apply_force(body, {share * 10 * kG, 0, 0}, world.position(body));
      return 0;
    });
  };
  run(world, 0.2F);
  push(0.5F);
  const dvec3 start = world.position(held);
  const vec2 speeds(world.velocity(sliding).x, world.velocity(ball).x);
  push(2);
  EXPECT_LT(glm::distance(world.position(held), start), 0.001);
  EXPECT_NEAR((world.velocity(sliding).x - speeds.x) / 2 / ((0.7 - 0.5) * kG), 1, 0.01);
  EXPECT_NEAR((world.velocity(ball).x - speeds.y) / 2 / (0.2 * kG * 5 / 7), 1, 0.01);
}

TEST_F(LargeIsland, AHeavyBoxRestsOnALightOneAndATowerStands) {
  std::vector<std::pair<BodyId, dvec3>> heavy;
  for (const float ratio : {30.0F, 1000.0F, 1e4F}) {
    const double x = 3.0 * static_cast<double>(heavy.size());
    add({.position = {x, 0.5, 0}, .mass = 1});
    const BodyId upper = add({.position = {x + 0.1, 1.5, 0.05}, .mass = ratio});
    heavy.emplace_back(upper, world.position(upper));
  }
  TestRng rng(1);
  BodyId highest;
  for (int i = 0; i < 25; ++i)
    highest = add({.position = {rng.between(-0.02F, 0.02F), i + 0.5, 6 + rng.between(-0.02F, 0.02F)}});
  const dvec3 start = world.position(highest);
  EXPECT_LT(worst(world, 4, [&] { return glm::distance(world.position(highest), start); }), 0.1);
  for (const auto& [body, position] : heavy) EXPECT_LT(glm::distance(world.position(body), position), 0.01);
}

TEST_F(LargeIsland, ABallBouncesToESquaredOffALightPlateAndOffAWeldedShelf) {
  add({.shape = Box{{0.3F, 0.03F, 0.3F}}, .position = {0, 0.015, 0}, .mass = 0.02F});
  const BodyId shelf = add({.shape = Box{{0.6F, 0.04F, 0.6F}}, .position = {3, 0.48, 0}, .mass = 1});
  world.add(JointDef{.type = JointType::Weld, .a = shelf, .b = plate, .anchor = {2.7, top + 0.48, 0}});
  const std::array balls{add({.shape = Sphere{0.1F}, .position = {0, 1.13, 0}, .mass = 1, .restitution = 0.6F}),
                         add({.shape = Sphere{0.1F}, .position = {3.1, 1.6, 0}, .mass = 20, .restitution = 0.6F})};
  const glm::dvec2 starts(world.position(balls[0]).y, world.position(balls[1]).y);
  run(world, 0.55F);
  glm::dvec2 peaks(-1e9);
  worst(world, 0.35F, [&] {
    return peaks = glm::max(peaks, {world.position(balls[0]).y, world.position(balls[1]).y}), 0;
  });
  for (int i = 0; i < 2; ++i) EXPECT_NEAR((peaks[i] - starts[i] + 1) / 0.36, 1, 0.02) << i;
  run(world, 1.5F);
}

TEST_F(LargeIsland, APendulumKeepsItsPeriodAndAChainItsLength) {
  const BodyId bob = add({.shape = Sphere{0.2F}, .position = {1, 12, 0}, .mass = 1});
  world.add(JointDef{.type = JointType::Hinge, .a = bob, .b = plate, .anchor = {0, top + 12, 0}, .axis = kZ});
  BodyId last = plate;
  for (int i = 0; i < 20; ++i) {
    const BodyId link = add({.shape = Sphere{0.2F}, .position = {0.5 * i + 0.25, 12, 5}, .mass = i == 19 ? 100 : 1});
    world.add(JointDef{.a = link, .b = std::exchange(last, link), .anchor = {0.5 * i, top + 12, 5}});
  }
  const auto energy = [&] {
    return (length_squared(world.velocity(bob)) + 0.016 * length_squared(world.angular_velocity(bob))) / 2 +
           kG * (world.position(bob).y - top - 12);
  };
  double gaps = 0;
  const auto swing = [&] {
    double sum = 0;
    for (const JointId joint : world.all<JointId>()) sum += joint_gap(world, joint);
    gaps = std::max(gaps, sum);
    return world.position(bob).x;
  };
  EXPECT_NEAR(period(world, 7, swing) / (1.180340599 * 2 * kPi * std::sqrt(1.016 / kG)), 1, 0.005);
  EXPECT_NEAR(energy(), 0, 0.005 * kG);
  EXPECT_LT(gaps, 0.001 * 10);
}

TEST_F(LargeIsland, ACrumbOnTopCostsNoMoreSubSteps) {
  const std::uint32_t sub_steps = world.stats().sub_steps;
  const dvec3 summit = world.position(world.all<BodyId>().back());
  const BodyId crumb = world.add(BodyDef{.shape = Box{vec3(0.02F)}, .position = summit + dvec3(0, 0.26, 0)});
  EXPECT_EQ(worst(world, 1, [&] { return world.stats().sub_steps; }), sub_steps);
  EXPECT_NEAR(world.position(crumb).y - summit.y, 0.26, 0.002);
}

}  // namespace
}  // namespace mulli::test
