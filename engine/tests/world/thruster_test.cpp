#include <mulli/scene.hpp>

#include <gtest/gtest.h>
#include <glm/geometric.hpp>

#include <cmath>

namespace mulli {
namespace {

void run(World& world, int steps) {
  for (int step = 0; step < steps; ++step) world.step();
}

TEST(Thruster, GivesASpinningBodyTheMomentumOfATurningForce) {
  constexpr float kSpin = 3;  // rad/s
  World world({.gravity = glm::vec3(0)});
  const BodyId body = world.add(BodyDef{.shape = Sphere{}, .angular_velocity = {0, 0, kSpin}, .mass = 2});
  world.add(ThrusterDef{.body = body, .direction = {5, 0, 0}, .force = 12});
  run(world, 60);
  const glm::vec3 expected = 6 / kSpin * glm::vec3(std::sin(kSpin), 1 - std::cos(kSpin), 0);
  EXPECT_LT(glm::distance(world.velocity(body), expected), 2e-3F);
}

TEST(Thruster, SpinsABodyUpFromOffItsCentre) {
  World world({.gravity = glm::vec3(0)});
  const BodyId body = world.add(BodyDef{.shape = Sphere{0.5F}, .mass = 10});
  world.add(ThrusterDef{.body = body, .anchor = {0.5F, 0, 0}, .force = 4});
  run(world, 60);
  EXPECT_NEAR(world.angular_velocity(body).z, 0.5 * 4 / (0.4 * 10 * 0.25), 1e-3);
}

TEST(Thruster, WakesItsBodyOnlyWhenOnAndGoesWithIt) {
  World world({.gravity = glm::vec3(0)});
  const BodyId body = world.add(BodyDef{});
  const ThrusterId id = world.add(ThrusterDef{.body = body, .enabled = false});
  run(world, 60);
  ASSERT_TRUE(world.asleep(body));
  world.set(id, {.body = body, .force = 500});
  run(world, 60);
  EXPECT_NEAR(world.velocity(body).y, 0.5, 1e-4);
  EXPECT_THROW(world.set(id, {.body = body, .direction = glm::vec3(0)}), Error);
  world.remove(body);
  EXPECT_FALSE(world.contains(id));
  EXPECT_THROW(world.add(ThrusterDef{.body = body}), Error);
}

TEST(Thruster, KeepsItsKeyWhenAddedAndLosesItWhenRemoved) {
  const SceneSource source{"rocket",
                           R"({"mulli": 1, "topic": "Flight", "bodies": [{"name": "b", "shape": {"type": "box"}}],
    "thrusters": [{"name": "t", "body": "b"}], "controls": [{"key": "W", "thruster": "t"}]})"};
  EXPECT_EQ(load_scene_info(source).topic, "Flight");
  Scene scene = load_scene(source);
  const Thing added = add_scene(scene, source, {3, 0, 0}).back();
  EXPECT_EQ(scene.info.controls.at(1).key, ControlKey::W);
  EXPECT_EQ(Thing(scene.info.controls.at(1).thruster), added);
  scene.world.remove(std::get<ThrusterId>(added));
  EXPECT_EQ(load_scene({"saved", write_scene(scene)}).info.controls.size(), 1U);
}

TEST(Controls, OneWhoseJointHasBecomeAWeldIsNotSaved) {
  Scene scene = load_scene({"cart", R"({"mulli": 1, "bodies": [{"name": "b", "shape": {"type": "box"}}],
    "joints": [{"name": "j", "type": "hinge", "a": "b"}], "controls": [{"key": "7", "joint": "j", "rest": 1}]})"});
  JointDef joint = scene.world.get(scene.info.controls.at(0).joint);
  joint.type = JointType::Weld;
  scene.world.set(scene.info.controls[0].joint, joint);
  EXPECT_TRUE(load_scene({"saved", write_scene(scene)}).info.controls.empty());
}

}  // namespace
}  // namespace mulli
