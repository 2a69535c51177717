#include "machines/workbench.hpp"

namespace mulli::test {
namespace {

using testing::StartsWith;

class Gears : public Workbench {};
INSTANTIATE_TEST_SUITE_P(Machines, Gears, testing::Bool(), bench_name);

TEST_P(Gears, ATrainMeetsEachInertiaOverTheSquareOfItsReduction) {
  constexpr float kTorque = 0.02F;
  std::vector<JointId> axles;
  std::vector<GearId> gears;
  double inertia = 0;
  double reduction = 1;
  for (const double ratio : {1.0, 3.0, -2.5, 7.0}) {
    const auto mass = static_cast<float>(1 + 20 * axles.size());
    axles.push_back(mount(world.add(disc({axles.size(), 0, 0}, 0.1F, mass)), {.type = JointType::Hinge}));
    if (axles.size() > 1)
      gears.push_back(world.add(GearDef{.joints = {axles.end()[-2], axles.back()}, .factors = {1, -ratio}}));
    reduction *= ratio;
    inertia += mass * 0.005 / (reduction * reduction);
  }
  world.set_motor(axles[0], 1000, kTorque);
  run(world, 1);
  EXPECT_NEAR(world.freedom(axles[0], Freedom::TurnX).speed * inertia / kTorque, 1, 1e-3);
  EXPECT_NEAR(world.total_angle(axles[3]) * reduction / world.total_angle(axles[0]), 1, 1e-3);
  EXPECT_NEAR(world.loads(gears[0])[0], -kTorque * (1 - 0.005 / inertia), 1e-3 * kTorque);
}

TEST_P(Gears, ARackWindsAPinion) {
  const JointId axle = mount(world.add(disc({0, 0, 0}, 0.3F, 2)), {.type = JointType::Hinge});
  const BodyId rack = world.add(weight({1, 0, 0}, 40));
  world.add(GearDef{.joints = {axle, mount(rack, {.type = JointType::Slider}, kUp)}, .factors = {0.05, -1}});
  run(world, 1);
  EXPECT_NEAR(-world.velocity(rack).y / (kG * 40 / (40 + 0.09 / 0.0025)), 1, 1e-3);
}

TEST_P(Gears, ADifferentialGivesBothOutputsTheSameTorque) {
  GearDef def{.factors = {1, 1, -2}};
  for (const float mass : {1.0F, 5.0F, 1.0F})
    def.joints.push_back(mount(world.add(disc({def.joints.size(), 0, 0}, 0.2F, mass)), {.type = JointType::Hinge}));
  world.add(def);
  world.set_motor(def.joints[2], 3, 2);
  run(world, 1);
  EXPECT_NEAR(world.freedom(def.joints[0], Freedom::TurnX).speed, 5, 0.005);
  EXPECT_NEAR(world.freedom(def.joints[1], Freedom::TurnX).speed, 1, 0.001);
}

// The sun has the radius 0.1 m and the planet 0.15 m, so the fixed ring has 0.4 m, and the reduction is 1 + 0.4/0.1.
TEST_P(Gears, APlanetarySetObeysWillisEquation) {
  const JointId sun = mount(world.add(disc({0, 0, 0}, 0.1F, 1)), {.type = JointType::Hinge});
  const BodyId carrier = world.add(disc({0, 0, 0.1}, 0.3F, 4));
  const JointId arm = mount(carrier, {.type = JointType::Hinge});
  BodyDef def = disc({0.25, 0, 0}, 0.15F, 2);
  def.gravity_scale = 0;
  const JointId planet = world.add(
      JointDef{.type = JointType::Hinge, .a = world.add(def), .b = carrier, .anchor = def.position, .axis = kZ});
  world.add(GearDef{.joints = {sun, arm, planet}, .factors = {0.1, -0.1, 0.15}});
  world.add(GearDef{.joints = {arm, planet}, .factors = {0.4, 0.15}});
  world.set_motor(sun, 1000, 0.5F);
  run(world, 1);
  const double planet_spin = 0.2 * (1 - 0.4 / 0.15);  // for each unit of the sun's
  const double inertia = 0.005 + (0.18 + 2 * 0.0625) * 0.04 + 0.0225 * planet_spin * planet_spin;
  EXPECT_NEAR(world.angular_velocity(carrier).z / (0.2 * 0.5 / inertia), 1, 2e-3);
}

// The two shafts are on different free carts, and a third pair drives them, so the row has six bodies.
TEST(Gear, ItsReactionsReachTheBodiesThatCarryTheAxles) {
  World world = make_world(vec3(0));
  GearDef def{.factors = {1, 2, -3}};
  std::vector<std::array<BodyId, 2>> pairs;
  for (int i = 0; i < 3; ++i) {
    pairs.push_back({world.add(disc({i, 0, 0}, 0.2F, 1)), world.add(disc({i, 0, 0.1}, 0.2F, 3))});
    def.joints.push_back(world.add(
        JointDef{.type = JointType::Hinge, .a = pairs[i][0], .b = pairs[i][1], .anchor = {i, 0, 0}, .axis = kZ}));
  }
  world.add(def);
  world.set_motor(def.joints[0], 1000, 0.1F);
  const EnergyAccount account = account_of(world, 1);
  // Each joint has the reduced inertia 0.015 kg·m², and the gear takes Σf² = 14 times the multiplier off the first.
  EXPECT_NEAR(world.freedom(def.joints[2], Freedom::TurnX).speed / (0.1 / 0.015 * 3 / 14), 1, 1e-3);
  for (const auto& [shaft, cart] : pairs)
    EXPECT_NEAR(world.angular_velocity(shaft).z / world.angular_velocity(cart).z, -3, 1e-3);
  EXPECT_LT(std::abs(account.remainder()), 1e-3 * account.motors);
}

TEST(Gear, ItDoesNotDriftOverThousandsOfTurns) {
  World world = make_world(vec3(0));
  GearDef def{.factors = {1, 3.7}};
  for (int i = 0; i < 2; ++i) {
    const BodyId cube = world.add(weight({i, 0, 0}, 1));
    def.joints.push_back(
        world.add(JointDef{.type = JointType::Hinge, .a = cube, .anchor = {i, 0, 0}, .axis = {1, i, 2}}));
  }
  world.add(def);
  world.set_motor(def.joints[0], 100, 10);
  const auto error = [&] {
    return std::abs(world.total_angle(def.joints[0]) + 3.7 * world.total_angle(def.joints[1]));
  };
  EXPECT_LT(worst(world, 300, error), 2e-4);
  EXPECT_GT(world.total_angle(def.joints[0]), 29000);
}

TEST(Gear, AKinematicShaftDrivesItAndPaysForIt) {
  World world = sleepy_world();
  BodyDef driver = disc({0, 0, 0}, 0.1F, 1);
  driver.type = BodyType::Kinematic;
  const std::array bodies{world.add(driver), world.add(disc({1, 0, 0}, 0.2F, 5))};
  world.add(GearDef{
      .joints = {world.add(JointDef{.type = JointType::Hinge, .a = bodies[0], .axis = kZ}),
                 world.add(JointDef{
                     .type = JointType::Hinge, .a = bodies[1], .anchor = {1, 0, 0}, .axis = kZ, .friction = 3})},
      .factors = {1, 2}});
  run(world, 1);
  ASSERT_TRUE(world.asleep(bodies[1]));
  world.set_velocity(bodies[0], vec3(0), 4.0F * kZ);
  world.step();
  const EnergyAccount account = account_of(world, 1);
  EXPECT_NEAR(world.angular_velocity(bodies[1]).z, -2, 1e-4);
  EXPECT_NEAR(account.motors, 6, 0.01);
  EXPECT_NEAR(account.friction, 6, 0.01);
}

TEST(Gear, ItIsRefusedWithItsCauseAndRemovedWithItsJoint) {
  World world = make_world();
  const BodyId body = world.add(weight({0, 0, 0}, 1));
  const BodyId other = world.add(weight({0, 0, 0}, 1));
  const JointId hinge = world.add(JointDef{.type = JointType::Hinge, .a = body});
  const JointId slider = world.add(JointDef{.type = JointType::Slider, .a = other});
  const JointId weld = world.add(JointDef{.type = JointType::Weld, .a = world.add(weight({0, 0, 0}, 1))});
  const auto refusal = [&](const GearDef& def) { return error_from([&] { world.add(def); }); };
  EXPECT_THAT(refusal({"", {hinge, weld}, {1, 1}}), StartsWith("joints[1]: must be a hinge"));
  EXPECT_THAT(refusal({"", {hinge, hinge}, {1, 1}}), StartsWith("joints[1]: is listed twice"));
  EXPECT_THAT(refusal({"", {hinge}, {1}}), StartsWith("joints: a gear couples two or three"));
  EXPECT_THAT(refusal({"", {hinge, slider}, {0, 1}}), StartsWith("factors[0]: must not be 0"));
  EXPECT_THAT(refusal({"", {hinge, slider}, {1}}), StartsWith("factors: there are 1, for 2"));
  const GearId gear = world.add(GearDef{"", {hinge, slider}, {1, 1}});
  EXPECT_THAT(error_from([&] { world.set(hinge, {.type = JointType::Weld, .a = body}); }), StartsWith("type: a gear"));
  world.step();
  world.remove(other);
  world.step();
  EXPECT_FALSE(world.contains(gear));
}

}  // namespace
}  // namespace mulli::test
