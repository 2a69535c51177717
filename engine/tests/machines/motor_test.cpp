#include "machines/workbench.hpp"

namespace mulli::test {
namespace {

using enum Freedom;

class Motors : public Workbench {};
INSTANTIATE_TEST_SUITE_P(Machines, Motors, testing::Bool(), bench_name);

TEST_P(Motors, AServoTurnsToItsTargetWithinItsSpeedAndTorque) {
  const JointId joint = mount(world.add(disc({0, 0, 0}, 0.5F, 8)),
                              {.type = JointType::Hinge, .motor_speed = 10, .motor_force = 50, .target = 9.0F});
  run(world, 0.1F);
  EXPECT_NEAR(world.freedom(joint, TurnX).speed, 5, 0.005);
  EXPECT_NEAR(worst(world, 0.4F, [&] { return world.freedom(joint, TurnX).speed; }), 10, 0.005);
  EXPECT_LT(worst(world, 1.2F, [&] { return world.total_angle(joint); }), 9.001);
  EXPECT_NEAR(world.total_angle(joint), 9, 1e-4);
}

TEST_P(Motors, APistonLiftsWhatItCanAndYieldsToMore) {
  const JointDef piston{.type = JointType::Slider, .motor_speed = 1, .motor_force = 200, .target = 0.4F};
  const JointId strong = mount(world.add(weight({0, 0, 0}, 10)), piston, kUp);
  const JointId weak = mount(world.add(weight({1, 0, 0}, 25)), piston, kUp);
  run(world, 1);
  EXPECT_NEAR(world.coordinate(strong), 0.4, 1e-4);
  EXPECT_NEAR(world.freedom(strong, X).motor_load, 10 * kG, 0.1);
  EXPECT_NEAR(world.freedom(weak, X).speed, 8 - kG, 2e-3);
}

TEST_P(Motors, ALimitOnPowerSetsTheSpeedOfAFlywheelAndOfAHoist) {
  JointDef def{.type = JointType::Hinge, .motor_speed = -1000, .motor_force = 1e4F, .motor_power = 200};
  const JointId flywheel = mount(world.add(disc({0, 0, 0}, 0.5F, 8)), def);
  def.type = JointType::Slider;
  const JointId hoist = mount(world.add(weight({1, 0, 0}, 20)), def, -kUp);
  EXPECT_NEAR(account_of(world, 1).motors / 400, 1, 0.015);
  EXPECT_NEAR(world.freedom(flywheel, TurnX).speed / -std::sqrt(2 * 200.0), 1, 0.01);
  EXPECT_NEAR(world.freedom(hoist, X).speed / (-200 / (20 * kG)), 1, 0.002);
}

TEST_P(Motors, FrictionHoldsUpToItsLimitAndThenResistsWithIt) {
  const JointId held = mount(world.add(weight({0, 0, 0}, 2)), {.type = JointType::Slider, .friction = 20}, kUp);
  const JointId sliding = mount(world.add(weight({1, 0, 0}, 3)), {.type = JointType::Slider, .friction = 20}, kUp);
  run(world, 1);
  EXPECT_NEAR(world.coordinate(held), 0, 1e-5);
  EXPECT_NEAR(world.freedom(sliding, X).speed, 20.0 / 3 - kG, 2e-3);
  EXPECT_NEAR(world.freedom(sliding, X).friction_load, 20, 0.01);
}

TEST_P(Motors, ARatchetKeepsAllThatItIsGiven) {
  for (const float way : {1.0F, -1.0F}) {
    BodyDef def = weight({0, 0, 0}, 2);
    def.velocity = 3.0F * kUp;
    const JointId joint =
        mount(world.add(def), {.type = JointType::Slider, .ratchet = way > 0 ? Ratchet::Forward : Ratchet::Backward},
              way * kUp);
    run(world, 0.75F);
    EXPECT_NEAR(way * world.coordinate(joint), 9 / (2 * kG), 5e-4);
    EXPECT_NEAR(world.reaction(joint).force.y, 2 * kG, 0.02);
  }
}

TEST_P(Motors, BallFrictionOpposesASpinAboutAnyAxis) {
  const vec3 axis = glm::normalize(vec3(1, -2, 3));
  const BodyId ball =
      world.add(BodyDef{.shape = Sphere{0.5F}, .angular_velocity = 6.0F * axis, .mass = 10, .collide = false});
  mount(ball, {.friction = 8});
  run(world, 0.5F);
  EXPECT_LT(glm::distance(world.angular_velocity(ball), 2.0F * axis), 0.005);
  run(world, 0.5F);
  EXPECT_LT(glm::length(world.angular_velocity(ball)), 1e-4);
}

// The whirling arm makes the mechanism divide its sub-steps. Its pull of 40 N is across the slider.
TEST(JointFriction, ItHoldsNearItsLimitInAMechanismThatTurnsFast) {
  World world = make_world();
  const BodyId carriage = world.add(weight({0, 0, 0}, 9.9F));
  const JointId rail = world.add(JointDef{.type = JointType::Slider, .a = carriage, .friction = 1.1F * 10 * kG});
  BodyDef bob = weight({1, 0, 0}, 0.1F);
  bob.velocity = {0, 0, -20};
  bob.angular_velocity = {0, 20, 0};
  world.add(JointDef{.type = JointType::Hinge, .a = world.add(bob), .b = carriage});
  run(world, 2);
  EXPECT_NEAR(world.coordinate(rail), 0, 1e-4);
  JointDef def = world.get(rail);
  def.friction = 0.8F * 10 * kG;
  world.set(rail, def);
  run(world, 1);
  EXPECT_NEAR(world.velocity(carriage).y, -0.2 * kG, 0.002);
}

// The shafts have 1 and 3 kg·m². They end at their common momentum, and the rest of the energy is heat.
TEST(Clutch, ItSlipsAtItsTorqueUntilTheShaftsTurnAsOne) {
  World world = make_world(vec3(0));
  BodyDef def = disc({0, 0, 0}, 0.5F, 8);
  def.angular_velocity = 12.0F * kZ;
  const BodyId engine = world.add(def);
  const BodyId load = world.add(disc({0, 0, 0.1}, 0.5F, 24));
  world.add(JointDef{.type = JointType::Hinge, .a = load, .b = engine, .axis = kZ, .friction = 9});
  const double heat = account_of(world, 0.5F).friction;
  EXPECT_NEAR(world.angular_velocity(load).z, 1.5, 1e-3);
  EXPECT_NEAR(heat + account_of(world, 1).friction, 72 - 18, 0.02);
  for (const BodyId shaft : {engine, load}) EXPECT_NEAR(world.angular_velocity(shaft).z, 3, 1e-3);
}

/// Adds a figure of a trunk, a head and four limbs of two parts each, 1 m above the floor. Returns its joints.
std::vector<JointId> add_ragdoll(World& world, TestRng& rng) {
  const quat tilt = rng.rotation();
  const auto place = [&](const vec3& local) { return dvec3(tilt * local) + dvec3(0, 2, 0); };
  const auto part = [&](const vec3& at, float radius, float length) {
    return world.add(BodyDef{.shape = Capsule{radius, length}, .position = place(at), .rotation = tilt});
  };
  const BodyId trunk = part({0, 0, 0}, 0.14F, 0.35F);
  const auto ball = [&](BodyId limb, const vec3& at, float cone, float friction) {
    return world.add(JointDef{.a = limb,
                              .b = trunk,
                              .anchor = place(at),
                              .axis = tilt * kUp,
                              .limits = Range{-0.5F, 0.5F},
                              .cone = cone,
                              .friction = friction});
  };
  std::vector<JointId> joints{ball(part({0, 0.45F, 0}, 0.1F, 0.04F), {0, 0.33F, 0}, 0.6F, 1)};
  for (const vec3& root :
       {vec3(-0.26F, 0.25F, 0), vec3(0.26F, 0.25F, 0), vec3(-0.1F, -0.32F, 0), vec3(0.1F, -0.32F, 0)}) {
    const BodyId upper = part(root - 0.18F * kUp, 0.055F, 0.25F);
    joints.push_back(ball(upper, root, 1.2F, 2));
    joints.push_back(world.add(JointDef{.type = JointType::Hinge,
                                        .a = part(root - 0.54F * kUp, 0.045F, 0.25F),
                                        .b = upper,
                                        .anchor = place(root - 0.36F * kUp),
                                        .axis = tilt * kX,
                                        .limits = Range{0, 2.3F},
                                        .friction = 1}));
  }
  return joints;
}

TEST(Ragdoll, ItFallsWithinItsLimitsAndComesToRest) {
  for_seeds(6, [](TestRng& rng) {
    World world = sleepy_world();
    world.add(floor_def());
    const std::vector<JointId> joints = add_ragdoll(world, rng);
    const auto past_limits = [&] {
      float most = 0;
      for (const JointId id : joints) {
        const JointDef def = world.get(id);
        const float swing =
            std::acos(std::min(glm::dot(def.axis, world.rotation(def.b) * def.frames->b.rotation * kX), 1.0F));
        most = std::max({most, swing - def.cone.value_or(kPi), world.coordinate(id) - def.limits->max,
                         def.limits->min - world.coordinate(id)});
      }
      return most;
    };
    EXPECT_LT(worst(world, 4, past_limits), 0.002);
    EXPECT_TRUE(world.asleep(world.get(joints[0]).a));
  });
}

}  // namespace
}  // namespace mulli::test
