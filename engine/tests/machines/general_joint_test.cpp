#include "machines/workbench.hpp"

namespace mulli::test {
namespace {

using enum Freedom;
using testing::StartsWith;

class GeneralJoints : public Workbench {};
INSTANTIATE_TEST_SUITE_P(Machines, GeneralJoints, testing::Bool(), bench_name);

TEST_P(GeneralJoints, EachFreedomIsLockedLimitedSprungDrivenOrFree) {
  const BodyId body = world.add(weight({0, 0, 0}, 6));
  const JointId joint = mount(body,
                              {.type = JointType::General,
                               .freedoms = {{.axis = X, .limits = Range{-1, 0.2F}, .motor_speed = 1, .motor_force = 50},
                                            {.axis = Y, .stiffness = 600, .damping = 120},
                                            {.axis = TurnX, .motor_speed = 5, .motor_force = 1},
                                            {.axis = TurnY, .limits = Range{0.3F, 0.3F}}}},
                              kX);
  world.apply_impulse(body, 10.0F * kZ, {0.05, 0.05, 0});
  run(world, 1.5F);
  EXPECT_NEAR(world.freedom(joint, X).coordinate, 0.2, 1e-3);
  EXPECT_NEAR(world.freedom(joint, Y).coordinate, -6 * kG / 600, 1e-4);
  EXPECT_NEAR(world.freedom(joint, Y).spring_load, 6 * kG, 0.05);
  EXPECT_NEAR(world.freedom(joint, Z).coordinate, 0, 1e-4);
  EXPECT_NEAR(world.freedom(joint, TurnY).coordinate, 0.3, 1e-4);
  EXPECT_NEAR(world.freedom(joint, TurnZ).coordinate, 0, 1e-4);
  EXPECT_NEAR(glm::dot(world.angular_velocity(body), rotation_by(0.3F * kUp) * kX), 5, 1e-3);
  EXPECT_GT(world.total_angle(joint), 2 * kPi);
}

TEST_P(GeneralJoints, ACylindricalAndAPlanarJointKeepOnlyTheirOwnMotions) {
  const vec3 axis = glm::normalize(vec3(1, 2, 2));
  for (const JointType type : {JointType::Cylindrical, JointType::Planar}) {
    BodyDef def = weight({0, 0, 0}, 2);
    def.velocity = {1, 0, -1};
    def.angular_velocity = {3, 3, 0};
    const BodyId body = world.add(def);
    mount(body, {.type = type}, axis);
    run(world, 0.5F);
    const vec3 free = def.velocity - 0.5F * kG * kUp;
    const vec3 along = axis * glm::dot(free, axis);
    EXPECT_LT(glm::distance(world.velocity(body), type == JointType::Planar ? free - along : along), 2e-3);
    EXPECT_LT(glm::distance(world.angular_velocity(body), 3.0F * axis), 2e-3);
  }
}

// The output of Hooke's joint swings between cos β and 1/cos β times the speed of its input.
TEST(UniversalJoint, ItTurnsABentShaftUnevenly) {
  constexpr float kBend = 0.5F;
  World world = make_world(vec3(0));
  const quat bent = rotation_by(kUp * kBend);
  const BodyId input = world.add(weight({-1, 0, 0}, 1));
  BodyDef def = weight(bent * kX, 1);
  def.rotation = bent;
  const BodyId output = world.add(def);
  world.add(JointDef{.type = JointType::Hinge, .a = input, .axis = kX, .motor_speed = 2, .motor_force = 100});
  const JointId bearing = world.add(JointDef{.type = JointType::Hinge, .a = output, .axis = bent * kX});
  world.add(JointDef{
      .type = JointType::Universal, .a = output, .b = input, .frames = JointFrames{{{-1, 0, 0}}, {{1, 0, 0}}}});
  world.step();
  EXPECT_NEAR(worst(world, 3.2F, [&] { return world.freedom(bearing, TurnX).speed; }), 2 / std::cos(kBend), 2e-3);
  EXPECT_NEAR(-worst(world, 3.2F, [&] { return -world.freedom(bearing, TurnX).speed; }), 2 * std::cos(kBend), 2e-3);
}

TEST(UniversalJoint, APendulumOnItSwingsOverTheTopAndKeepsItsEnergy) {
  World world = make_world();
  const BodyId bob =
      world.add(BodyDef{.shape = Sphere{0.1F}, .position = {0, -1, 0}, .velocity = {7, 0, 0}, .mass = 1});
  world.add(JointDef{.type = JointType::Universal, .a = bob, .axis = -kUp, .y_axis = kX});
  world.step();
  const double start = totals(world).energy;
  EXPECT_GT(worst(world, 2, [&] { return world.position(bob).y; }), 0.99);
  EXPECT_NEAR(totals(world).energy, start, 0.05);
}

TEST(GeneralJoint, ItIsRefusedWithItsCause) {
  World world = make_world();
  const BodyId body = world.add(weight({0, 0, 0}, 1));
  const auto refusal = [&](JointType type, const std::vector<FreedomDef>& freedoms) {
    return error_from([&] { world.add(JointDef{.type = type, .a = body, .freedoms = freedoms}); });
  };
  EXPECT_THAT(refusal(JointType::Planar, {{Y}, {X}}), StartsWith("freedoms[1].axis: this type of joint locks it"));
  EXPECT_THAT(refusal(JointType::General, {{Y}, {Y}}), StartsWith("freedoms[1].axis: is listed twice"));
  EXPECT_THAT(refusal(JointType::General, {{.axis = Y, .friction = -1}}), StartsWith("freedoms[0].friction: must be"));
  EXPECT_THAT(refusal(JointType::Hinge, {{TurnX}}), StartsWith("freedoms: only a general"));
  EXPECT_THAT(refusal(JointType::Wheel, {}), StartsWith("y_axis: is along the axle"));
}

/// A car of 1,000 kg on four wheels of 20 kg and 0.3 m. It faces along −z, its wheelbase is 2.6 m, and its front wheels
/// come first.
class Car : public testing::Test {
 protected:
  Car() {
    BodyDef ground = floor_def({0, 0, 0}, 400);
    ground.friction = 1;
    world.add(ground);
    chassis = world.add(BodyDef{.shape = Box{{1.2F, 0.3F, 3}}, .position = {0, 0.6, 0}, .mass = 1000});
    for (int i = 0; i < 4; ++i) {
      const dvec3 at(i % 2 == 0 ? -0.8 : 0.8, 0.3, i < 2 ? -1.3 : 1.3);
      const BodyId wheel = world.add(BodyDef{.shape = Sphere{0.3F}, .position = at, .mass = 20, .friction = 1});
      wheels[i] = world.add(JointDef{.type = JointType::Wheel,
                                     .a = wheel,
                                     .b = chassis,
                                     .anchor = at,
                                     .axis = -kX,
                                     .stiffness = 3e4F,
                                     .damping = 3e3F});
    }
    run(world, 1.5F);
  }

  void set(int wheel, float JointDef::*field, float value) {
    JointDef def = world.get(wheels[wheel]);
    def.*field = value;
    world.set(wheels[wheel], def);
  }

  /// With the wheels' moments of inertia, kg.
  static constexpr double kMass = 1000 + 4 * 20 * 1.4;
  World world = make_world();
  BodyId chassis;
  std::array<JointId, 4> wheels;
};

TEST_F(Car, ItSitsOnItsSpringsAndIsDrivenAndBraked) {
  for (const JointId wheel : wheels) EXPECT_NEAR(world.freedom(wheel, Y).coordinate, 250 * kG / 3e4, 2e-4);
  for (const int rear : {2, 3}) world.set_motor(wheels[rear], 100, 300);
  const EnergyAccount driving = account_of(world, 3);
  const double speed = -world.velocity(chassis).z;
  // A loaded wheel sinks into the ground a little, so it rolls on less than its radius.
  const double radius = speed / world.freedom(wheels[0], TurnX).speed;
  EXPECT_NEAR(radius, 0.3, 0.003);
  EXPECT_NEAR(speed / (3 * 600 / radius / kMass), 1, 0.002);
  EXPECT_LT(std::abs(driving.remainder()), 0.005 * driving.motors);
  for (int wheel = 0; wheel < 4; ++wheel) {
    world.set_motor(wheels[wheel], 0, 0);
    set(wheel, &JointDef::brake, 150);
  }
  const double start = world.position(chassis).z;
  const EnergyAccount braking = account_of(world, 4.5F);
  EXPECT_NEAR((start - world.position(chassis).z) / (kMass * speed * speed / (2 * 600 / radius)), 1, 0.005);
  EXPECT_NEAR(braking.friction / (kMass * speed * speed / 2), 1, 0.01);
}

// The front wheels have Ackermann's angles for a circle of 8 m. A differential lets the rear ones roll round it.
TEST_F(Car, ItSteersRoundItsTurningCircleOnADifferential) {
  set(0, &JointDef::steer, std::atan(2.6F / 7.2F));
  set(1, &JointDef::steer, std::atan(2.6F / 8.8F));
  const BodyId shaft = world.add(weight(world.position(chassis), 1));
  const JointId drive = world.add(JointDef{.type = JointType::Hinge,
                                           .a = shaft,
                                           .b = chassis,
                                           .anchor = world.position(chassis),
                                           .axis = kZ,
                                           .motor_speed = 20,
                                           .motor_force = 100});
  world.add(GearDef{.joints = {wheels[2], wheels[3], drive}, .factors = {2, 2, -1}});
  run(world, 4);
  EXPECT_NEAR(world.angular_velocity(chassis).y / (5 * 0.3 / 8), 1, 0.01);
  EXPECT_NEAR(world.freedom(wheels[3], TurnX).speed / world.freedom(wheels[2], TurnX).speed, 8.8 / 7.2, 0.005);
}

}  // namespace
}  // namespace mulli::test
