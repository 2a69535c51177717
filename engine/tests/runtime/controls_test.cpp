#include <mulli/runtime.hpp>

#include <gmock/gmock.h>

#include <cmath>

namespace mulli {
namespace {

constexpr const char* kScene = R"({"mulli": 1,
  "bodies": [{"name": "wheel", "shape": {"type": "cylinder"}},
             {"name": "rocket", "shape": {"type": "box"}, "position": [5, 0, 0], "mass": 2}],
  "joints": [{"name": "axle", "type": "hinge", "a": "wheel", "motor_speed": 1, "motor_force": 1e5}],
  "thrusters": [{"name": "jet", "body": "rocket", "direction": [0, 1, 0], "force": 40, "enabled": false}],
  "emitters": [{"name": "puff", "when": "burst", "count": 10, "life": 100, "enabled": false}],
  "controls": [{"key": "up", "joint": "axle", "motor_speed": 3},
               {"key": "down", "joint": "axle", "motor_speed": -2, "rest": 0.5},
               {"key": "w", "thruster": "jet", "toggle": true},
               {"key": "e", "emitter": "puff"},
               {"key": "left", "tilt": [0, 0, 0.3]},
               {"key": "right", "tilt": [0, 0, 0.2]}]})";

class Controls : public testing::Test {
 protected:
  void run(int steps) {
    for (int step = 0; step < steps; ++step) runtime.step(scene);
  }

  Scene scene = load_scene({"scene", kScene});
  World& world = scene.world;
  Runtime runtime;
  const BodyId wheel = world.all<BodyId>()[0];
  const BodyId rocket = world.all<BodyId>()[1];
  const JointId axle = world.all<JointId>()[0];
};

TEST_F(Controls, WithNoKeyTheRunIsThatOfThePlainWorld) {
  Scene plain = load_scene({"scene", kScene});
  for (int step = 0; step < 30; ++step) plain.world.step();
  run(30);
  EXPECT_EQ(world.hash(), plain.world.hash());
  EXPECT_FALSE(runtime.apply(scene));
}

TEST_F(Controls, AKeyOverridesAMotorAndTheLastActiveControlWins) {
  const auto spin_after_a_while = [&] {
    run(20);
    return world.angular_velocity(wheel).y;
  };
  runtime.press(ControlKey::Down);
  EXPECT_NEAR(spin_after_a_while(), -2, 1e-3);
  runtime.press(ControlKey::Up);
  EXPECT_NEAR(spin_after_a_while(), -2, 1e-3);
  EXPECT_EQ(world.get(axle).rest, 0.5F);
  runtime.release(ControlKey::Down);
  EXPECT_NEAR(spin_after_a_while(), 3, 1e-3);
  EXPECT_EQ(world.get(axle).rest, 0);
  runtime.release(ControlKey::Up);
  EXPECT_NEAR(spin_after_a_while(), 1, 1e-3);
}

TEST_F(Controls, AKeyRunsAWinchWhichThenHoldsItsLoad) {
  const ParticleId hook = world.add(ParticleDef{.position = {5, 4, 0}, .pinned = true});
  const LinkId cable = world.add(LinkDef{.type = LinkType::Cable, .a = hook, .b = rocket});
  scene.info.controls.push_back({.key = ControlKey::PageUp, .link = cable, .winch_speed = 0.5F});
  runtime.press(ControlKey::PageUp);
  run(120);
  runtime.release(ControlKey::PageUp);
  run(60);
  EXPECT_NEAR(world.position(rocket).y, 1, 0.005);
  EXPECT_EQ(world.get(cable).winch_speed, 0);
  EXPECT_EQ(load_scene({"saved", write_scene(scene)}).info.controls.back().winch_speed, 0.5F);
  world.set(cable, {.type = LinkType::Rod, .a = hook, .b = rocket});
  EXPECT_EQ(load_scene({"saved", write_scene(scene)}).info.controls.back().key, ControlKey::Right);
}

TEST_F(Controls, AToggleFiresFromOnePressToTheNext) {
  for (const double acceleration : {40.0 / 2 - 9.81, -9.81}) {  // m/s²
    const float before = world.velocity(rocket).y;
    runtime.press(ControlKey::W);
    runtime.press(ControlKey::W);  // key repeat is not a second press
    runtime.release(ControlKey::W);
    run(60);
    EXPECT_NEAR(world.velocity(rocket).y - before, acceleration, 0.01);
  }
}

TEST_F(Controls, ABurstFiresOnceForEachPressWhateverOtherKeysDo) {
  const auto alive = [&] { return world.effects(world.all<EmitterId>()[0]).x.size(); };
  runtime.press(ControlKey::E);
  run(5);
  runtime.press(ControlKey::Up);
  run(5);
  EXPECT_EQ(alive(), 10U);
  runtime.release(ControlKey::E);
  run(1);
  runtime.press(ControlKey::E);
  run(5);
  EXPECT_EQ(alive(), 20U);
}

TEST_F(Controls, TiltsAddUpAndGravityReturnsExactly) {
  runtime.press(ControlKey::Left);
  runtime.press(ControlKey::Right);
  run(10);
  EXPECT_NEAR(world.settings().gravity.x, 9.81 * std::sin(0.5), 1e-4);
  runtime.set_keys({});
  EXPECT_TRUE(runtime.apply(scene));
  EXPECT_EQ(world.settings().gravity, WorldDef().gravity);
}

TEST_F(Controls, ASuspendedSceneSavesAndTakesEditsAsItsOwn) {
  const std::string own = write_scene(scene);
  for (const ControlKey key : {ControlKey::Down, ControlKey::W, ControlKey::Left}) runtime.press(key);
  runtime.apply(scene);
  EXPECT_NE(write_scene(scene), own);
  runtime.suspend(scene);
  EXPECT_EQ(write_scene(scene), own);

  JointDef joint = world.get(axle);
  joint.motor_speed = 7;
  world.set(axle, joint);
  run(1);
  EXPECT_EQ(world.get(axle).motor_speed, -2);
  runtime.release(ControlKey::Down);
  run(1);
  EXPECT_EQ(world.get(axle).motor_speed, 7);
}

TEST_F(Controls, ACopyWithASnapshotRewindsTheRun) {
  const auto go_on = [&] {
    run(10);
    runtime.set_keys({});
    run(10);
    return world.hash();
  };
  for (const ControlKey key : {ControlKey::Up, ControlKey::W, ControlKey::Left}) runtime.press(key);
  run(10);
  const Snapshot snapshot = world.snapshot();
  const Runtime saved = runtime;
  const std::uint64_t first = go_on();
  world.restore(snapshot);
  runtime = saved;
  EXPECT_EQ(go_on(), first);
}

TEST_F(Controls, ADrivenThingMayBeRemoved) {
  for (const ControlKey key : {ControlKey::Up, ControlKey::W}) runtime.press(key);
  run(2);
  world.remove(wheel);
  world.remove(rocket);
  EXPECT_FALSE(runtime.apply(scene));
  runtime.set_keys({});
  EXPECT_FALSE(runtime.apply(scene));
}

TEST(Keys, AreNamedAsInASceneFile) {
  EXPECT_EQ(control_key_named("page_up"), ControlKey::PageUp);
  EXPECT_EQ(control_key_named("7"), ControlKey::Digit7);
  EXPECT_THAT([] { control_key_named("rihgt"); },
              testing::ThrowsMessage<Error>(testing::HasSubstr(R"("rihgt". Did you mean "right"?)")));
  EXPECT_THROW(Runtime().press(static_cast<ControlKey>(200)), Error);
}

}  // namespace
}  // namespace mulli
