#include "machines/workbench.hpp"

namespace mulli::test {
namespace {

constexpr double kAir = 1.225;  // kg/m³

TEST(Air, ABallFallsAsTheHyperbolicTangent) {
  World world = make_world();
  const BodyId ball = world.add(BodyDef{.shape = Sphere{0.2F}, .mass = 0.3F, .air_drag = 1});
  const double acceleration = kG * (1 - kAir * 4 / 3 * kPi * 0.008 / 0.3);
  const double terminal = std::sqrt(2 * 0.3 * acceleration / (kAir * 0.47 * kPi * 0.04));
  const auto error = [&] {
    return std::abs(world.velocity(ball).y + terminal * std::tanh(acceleration * world.time() / terminal));
  };
  EXPECT_LT(worst(world, 2, error), 0.002 * terminal);
  const EnergyAccount account = account_of(world, 2);
  EXPECT_LT(std::abs(account.remainder()), 1e-3 * account.damping);
}

TEST(Air, ABalloonRisesAndDriftsWithTheWind) {
  World world = make_world(-kG * kUp, {.wind = {3, 0, 0}});
  const BodyId balloon = world.add(BodyDef{.shape = Sphere{0.5F}, .density = 0.3F, .air_drag = 1});
  run(world, 5);
  EXPECT_NEAR(world.velocity(balloon).y / std::sqrt(8 * 0.5 * kG * (kAir - 0.3) / (3 * kAir * 0.47)), 1, 1e-3);
  EXPECT_NEAR(world.velocity(balloon).x, 3, 1e-3);
}

TEST(Air, AThrownSheetOfPaperSlowsWithoutReversing) {
  World world = make_world(vec3(0));
  const BodyId sheet =
      world.add(BodyDef{.shape = Box{{0.3F, 0.001F, 0.2F}}, .velocity = {0, 100, 0}, .mass = 0.005F, .air_drag = 1});
  const double rate = kAir * 1.1 * 0.06 / (2 * 0.005);  // 1/m
  EXPECT_LT(worst(world, 2, [&] { return -world.velocity(sheet).y; }), 0);
  EXPECT_NEAR(world.velocity(sheet).y * (1 + rate * 100 * 2) / 100, 1, 0.01);
}

class Wings : public Workbench {};
INSTANTIATE_TEST_SUITE_P(Machines, Wings, testing::Bool(), bench_name);

// The wing is so light that a load which was only implicit in its own velocity would be far too small.
TEST_P(Wings, AFixedWingHasTheLiftOfItsAspectRatioAtItsQuarterChord) {
  constexpr float kAttack = 0.05F;
  WorldDef settings = world.settings();
  settings.wind = {20, 0, 0};
  world.set(settings);
  const BodyId wing = world.add(BodyDef{.shape = Box{{0.25F, 0.001F, 2}},
                                        .rotation = rotation_by(-kAttack * kZ),
                                        .mass = 0.1F,
                                        .gravity_scale = 0,
                                        .air_drag = 1});
  const JointId mast = mount(wing, {.type = JointType::Weld});
  run(world, 2);
  const double lift = kAir * 400 / 2 * 0.5 * kAttack * 2 * kPi * 8 / (2 + std::sqrt(68));
  EXPECT_NEAR(-world.reaction(mast).force.y / lift, 1, 0.01);
  EXPECT_NEAR(world.reaction(mast).torque.z / (lift * 0.25 / 4), 1, 0.01);
}

// A narrow blade at the radius r that is pitched by β runs free where it meets the air edge on: ω·r = v/tan β. Its own
// drag keeps it a little below that.
TEST(Air, AWindmillTurnsNearTheSpeedOfItsPitch) {
  constexpr float kPitch = 0.7F;
  World world = make_world(vec3(0), {.wind = {0, 0, 5}});
  Compound rotor;
  for (int blade = 0; blade < 3; ++blade) {
    const quat round = rotation_by(kZ * (2 * kPi * static_cast<float>(blade) / 3));
    rotor.parts.push_back({Box{{0.2F, 0.1F, 0.0005F}}, round * kX, round * rotation_by(kPitch * kX)});
  }
  const BodyId body = world.add(BodyDef{.shape = rotor, .mass = 0.1F, .air_drag = 1});
  world.add(JointDef{.type = JointType::Hinge, .a = body, .axis = kZ});
  const EnergyAccount account = account_of(world, 10);
  EXPECT_THAT(-world.angular_velocity(body).z * std::tan(kPitch) / 5,
              testing::AllOf(testing::Gt(0.97), testing::Lt(1)));
  EXPECT_LT(std::abs(account.remainder()), 1e-3 * account.fields);
}

// In a steady glide the air bears the weight, and takes all the energy of the descent.
TEST(Air, AGliderSettlesIntoASteadyGlide) {
  World world = make_world();
  const Compound glider{{{Box{{0.2F, 0.002F, 1.6F}}, {0, 0, 0}, rotation_by(0.06F * kZ)},
                         {Box{{0.12F, 0.002F, 0.5F}}, {-0.7F, 0, 0}},
                         {Box{{0.12F, 0.16F, 0.002F}}, {-0.7F, 0.08F, 0}}}};
  const BodyId body = world.add(BodyDef{
      .shape = glider, .velocity = {7, 0, 0}, .mass = 0.4F, .centre_of_mass = vec3(0.01F, -0.02F, 0), .air_drag = 1});
  run(world, 90);  // The phugoid takes about ten seconds to fall by a factor of e.
  const vec3 velocity = world.velocity(body);
  const EnergyAccount account = account_of(world, 2);
  EXPECT_LT(glm::distance(world.velocity(body), velocity), 0.01);
  EXPECT_GT(velocity.x / -velocity.y, 6);
  EXPECT_NEAR(account.damping / (2 * 0.4 * kG * -velocity.y), 1, 0.01);
}

}  // namespace
}  // namespace mulli::test
