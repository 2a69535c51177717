#include <mulli/runtime.hpp>

#include "machines/workbench.hpp"

#include <cstdlib>

namespace mulli::test {
namespace {

Scene all_machines() {
  return load_scene(read_scene_file(MULLI_SOURCE_DIR "/engine/tests/scene/version-1-machines.json"));
}

std::uint64_t hash_after(World& world, float seconds) {
  run(world, seconds);
  return world.hash();
}

TEST(AllMachines, TheyGiveTheSameBitsOnAnyThreadsAndLanesAndAfterARestore) {
  World world = all_machines().world;
  world.set_threads(1);
  run(world, 0.5F);
  const Snapshot snapshot = world.snapshot();
  const std::uint64_t hash = hash_after(world, 1);
  world.restore(snapshot);
  EXPECT_EQ(hash_after(world, 1), hash);
  setenv("MULLI_SIMD", "scalar", 1);
  World other = all_machines().world;
  unsetenv("MULLI_SIMD");
  other.set_threads(4);
  EXPECT_EQ(hash_after(other, 1.5F), hash);
}

TEST(AllMachines, TheyCarryOnAfterSavingAsTheyWould) {
  Scene scene = all_machines();
  run(scene.world, 0.3F);
  const std::string saved = write_scene(scene);
  Scene reopened = load_scene({"saved", saved});
  EXPECT_EQ(write_scene(reopened), saved);
  run(scene.world, 0.5F);
  run(reopened.world, 0.5F);
  for (const BodyId id : scene.world.all<BodyId>())
    EXPECT_LT(glm::distance(scene.world.position(id), reopened.world.position(id)), 1e-3) << scene.world.get(id).name;
}

TEST(AllMachines, AnAddedCopyTakesItsEyeletsAlong) {
  Scene scene;
  add_scene(scene, {"copy", write_scene(all_machines())}, {0, 0, 5});
  for (const dvec3& point : scene.world.points(scene.world.all<LinkId>().at(0))) EXPECT_NEAR(point.z, 5, 0.01);
}

TEST(AllMachines, KeysSteerBrakeAndAimAServoWhileTheyAreHeld) {
  Scene scene = all_machines();
  const auto value = [&](const char* text) { return Formula(text, scene.world).evaluate(scene.world); };
  Runtime runtime;
  runtime.press(ControlKey::Left);
  for (int step = 0; step < 60; ++step) runtime.step(scene);
  EXPECT_NEAR(value("suspension.angle_y"), -0.25, 1e-3);
  EXPECT_NEAR(value("suspension.spin"), 0, 1e-3);
  EXPECT_NEAR(value("piston.travel"), -0.125, 1e-3);
  runtime.release(ControlKey::Left);
  for (int step = 0; step < 60; ++step) runtime.step(scene);
  EXPECT_NEAR(value("suspension.angle_y"), 0.25, 1e-3);
  EXPECT_NEAR(value("piston.travel"), 0.25, 1e-3);
}

TEST(AllMachines, FormulasReadTheirLoadsAndPowers) {
  Scene scene = all_machines();
  run(scene.world, 2);
  const auto value = [&](const char* text) { return Formula(text, scene.world).evaluate(scene.world); };
  EXPECT_NEAR(value("input.power"), 1, 1e-3);  // 0.5 N·m of friction at 2 rad/s
  EXPECT_NEAR(value("input.torque"), 0.125, 1e-4);
  EXPECT_NEAR(value("reduction.load_1"), -0.5, 1e-3);
  EXPECT_NEAR(value("reduction.power_0"), -1, 1e-3);
  EXPECT_NEAR(value("output.friction_torque"), 0.5, 1e-3);
  EXPECT_NEAR(value("piston.thrust"), 2 * kG, 0.01);
  EXPECT_NEAR(value("hoist.power") / (value("hoist.tension") * 0.125), 1, 0.01);
  EXPECT_NEAR(value("hoist.stretch"), 0, 1e-3);
}

}  // namespace
}  // namespace mulli::test
