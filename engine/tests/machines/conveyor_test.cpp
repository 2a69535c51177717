#include "machines/workbench.hpp"

#include <mulli/runtime.hpp>

namespace mulli::test {
namespace {

BodyDef belt_def(float speed) {
  return {.type = BodyType::Static,
          .shape = Box{{20, 1, 2}},
          .position = {0, -0.5, 0},
          .friction = 0.4F,
          .surface_velocity = {speed, 0, 0}};
}

BodyDef parcel_def() {
  return {.shape = Box{{0.4F, 0.2F, 0.4F}}, .position = {0, 0.1, 0}, .mass = 3, .friction = 0.4F};
}

class Conveyors : public Workbench {};
INSTANTIATE_TEST_SUITE_P(Machines, Conveyors, testing::Bool(), bench_name);

// The belt gives m·v², of which half becomes heat.
TEST_P(Conveyors, AParcelSlipsUntilItHasTheBeltsSpeed) {
  BodyDef belt = belt_def(2);
  belt.type = BodyType::Dynamic;
  mount(world.add(belt), {.type = JointType::Weld});
  const BodyId parcel = world.add(parcel_def());
  const EnergyAccount account = account_of(world, 1);
  EXPECT_NEAR(world.position(parcel).x / (2 - 4 / (2 * 0.4 * kG)), 1, 0.005);
  EXPECT_NEAR(account.motors / 12, 1, 0.01);
  EXPECT_TRUE(GetParam() || std::abs(account.friction / 6 - 1) < 0.02) << account.friction;
}

TEST(Conveyor, ItsVelocityTurnsWithItAndCarriesEveryKindOfThing) {
  World world = sleepy_world();
  BodyDef belt = belt_def(0.5F);
  belt.shape = Box{{20, 1, 20}};
  belt.rotation = rotation_by(kUp * (kPi / 2));
  world.add(belt);
  const BodyId ball = world.add(BodyDef{.shape = Sphere{0.2F}, .position = {2, 0.2, 0}});
  const ParticleId particle = world.add(ParticleDef{.position = {4, 0.05, 0}, .radius = 0.05F});
  const BodyId walker = world.add(BodyDef{.shape = Capsule{}, .position = {6, 0.5, 0}, .character = {.enabled = true}});
  // The direct solver takes a light box under a heavy one.
  const BodyId light = world.add(BodyDef{.shape = Box{}, .position = {-2, 0.5, 0}, .mass = 1});
  world.add(BodyDef{.shape = Box{}, .position = {-2, 1.5, 0}, .mass = 1000});
  run(world, 2);
  EXPECT_NEAR(world.velocity(ball).z, -0.5 * 2 / 7, 0.002);
  for (const Target& carried : std::array<Target, 3>{particle, walker, light})
    EXPECT_NEAR(world.velocity(carried).z, -0.5, 0.002);
}

TEST(Conveyor, ItsPowerIsTheFrictionOnItTimesItsSpeed) {
  World world = make_world();
  BodyDef belt = belt_def(2);
  belt.name = "belt";
  world.add(belt);
  world.add(parcel_def());
  for (int step = 0; step < 10; ++step) world.step();
  EXPECT_NEAR(Formula("belt.power", world).evaluate(world), 0.4 * 3 * 9.81 * 2, 0.01);
}

TEST(Conveyor, ASlowOneKeepsItsLoadAwakeUntilItStops) {
  World world = sleepy_world();
  const BodyId belt = world.add(belt_def(0.002F));
  const BodyId parcel = world.add(parcel_def());
  run(world, 5);
  EXPECT_NEAR(world.position(parcel).x, 0.01, 2e-4);
  world.set(belt, belt_def(0));
  run(world, 1);
  EXPECT_TRUE(world.asleep(parcel));
  world.set(belt, belt_def(-1));
  run(world, 1);
  EXPECT_NEAR(world.velocity(parcel).x, -1, 1e-3);
}

TEST(Conveyor, ATrackDrivesItsOwnBody) {
  World world = make_world();
  world.add(belt_def(0));
  BodyDef def = parcel_def();
  def.surface_velocity = {-1, 0, 0};
  const BodyId tank = world.add(def);
  run(world, 1);
  EXPECT_NEAR(world.position(tank).x / (1 - 1 / (2 * 0.4 * kG)), 1, 0.005);
}

TEST(Conveyor, ABallThatBouncesOnItIsThrownAlong) {
  World world = make_world();
  world.add(belt_def(1));
  const BodyId ball =
      world.add(BodyDef{.shape = Sphere{0.1F}, .position = {0, 1.1, 0}, .mass = 1, .restitution = 0.8F});
  const EnergyAccount account = account_of(world, 0.6F);
  EXPECT_NEAR(world.velocity(ball).x, 2.0 / 7, 1e-3);
  EXPECT_NEAR(account.motors, 2.0 / 7, 1e-3);
}

// The weld and the link are added within a step, so the account has no earlier sample of them.
TEST(Conveyor, AStickyOneCatchesThingsWhileTheAccountIsKept) {
  World world = make_world();
  BodyDef belt = belt_def(1);
  belt.sticky = true;
  world.add(belt);
  world.add(parcel_def());
  world.add(ParticleDef{.position = {2, 0.05, 0}});
  EXPECT_LT(std::abs(account_of(world, 0.5F).remainder()), 0.05);
  EXPECT_EQ(world.all<JointId>().size() + world.all<LinkId>().size(), 2U);
}

}  // namespace
}  // namespace mulli::test
