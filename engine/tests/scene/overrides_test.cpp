#include "scenes.hpp"

namespace mulli {
namespace {

using testing::HasSubstr;

constexpr const char* kScene = R"({"mulli": 1, "bodies": [
  {"name": "ball", "shape": {"type": "sphere"}, "position": [0, 3, 0], "mass": 2},
  {"name": "ball.2", "shape": {"type": "box"}}]})";

Scene with(const std::vector<std::string>& overrides) {
  return load_scene({.name = "a.json", .text = kScene, .overrides = overrides});
}

BodyDef body(const Scene& scene, std::size_t index) { return scene.world.get(scene.world.all<BodyId>().at(index)); }

std::string error_with(const std::string& change) {
  return error_from([&] { with({"world.rate=120", change}); });
}

TEST(Overrides, ReachAnyValueByNameByPlaceAndByComponent) {
  const Scene scene = with({"world.gravity.x=1", "world.broad_phase=grid", "bodies.*.friction=0.25",
                            "bodies.ball.restitution=0.9", "bodies.ball.2.restitution=0.5", "bodies[1].color=#ff0000",
                            "bodies.0.position[1]=7", "bodies.ball.velocity.z=2", "bodies.ball.mass=null",
                            "bodies.ball.shape.radius=2", "bodies.ball.friction=1", "overlays.forces=true"});
  EXPECT_EQ(scene.world.settings().gravity, glm::vec3(1, -9.81F, 0));
  EXPECT_EQ(scene.world.settings().broad_phase, BroadPhaseType::Grid);
  EXPECT_TRUE(scene.info.overlays.forces);
  const BodyDef ball = body(scene, 0);
  EXPECT_EQ(ball.restitution, 0.9F);
  EXPECT_EQ(ball.friction, 1);
  EXPECT_EQ(ball.position, glm::dvec3(0, 7, 0));
  EXPECT_EQ(ball.velocity, glm::vec3(0, 0, 2));
  EXPECT_FALSE(ball.mass);
  EXPECT_EQ(std::get<Sphere>(ball.shape).radius, 2);
  EXPECT_EQ(body(scene, 1).restitution, 0.5F);
  EXPECT_EQ(body(scene, 1).friction, 0.25F);
  EXPECT_EQ(body(scene, 1).color, Color(1, 0, 0));
}

TEST(Overrides, AnErrorNamesTheOverrideAndTheNearestRightPath) {
  const std::initializer_list<std::pair<std::string, const char*>> cases{
      {"world.gravty=[0,0,0]", R"(Did you mean "gravity"?)"},
      {"bodys.ball.mass=1", R"(Did you mean "bodies"?)"},
      {"bodies.bal.mass=1", R"(Did you mean "ball"?)"},
      {"bodies.ball.restitusion=1", R"(Did you mean "restitution"?)"},
      {"ball.mass=1", R"(Did you mean "bodies.ball.mass"?)"},
      {"bodies[2].mass=1", "holds only 2"},
      {"bodies.99999999999999999999999.mass=1", "is named"},
      {"links.a.length=1", R"(has no "links")"},
      {"bodies.ball.mass.x=1", "single value"},
      {"bodies.ball.mass=-1", "mass"},
      {"bodies.ball.position.y=1e300", "position"},
      {"bodies.ball.mass=heavy", "expected a number"},
      {"world.gravity=[0,1", "ends too early"},
      {"overlays.trail_time=0", "must be from"},
      {"world.rate", "PATH=JSON"},
      {"world.rate=", "PATH=JSON"},
      {"=1", "PATH=JSON"}};
  for (const auto& [change, cause] : cases) {
    EXPECT_THAT(error_with(change), testing::StartsWith("a.json with \"" + change + "\": "));
    EXPECT_THAT(error_with(change), HasSubstr(cause));
  }
}

TEST(Display, OverlaysPlotsAndALessonAreSavedWithTheScene) {
  Scene scene = with({});
  scene.info.overlays = {.forces = true, .strobe_period = 0.5F};
  scene.info.plots = {{{"ball.y", "ball.vy"}}, {{"ball.vy"}, "ball.y"}};
  scene.info.lesson = {{"One.", "Two."}, {"ball"}, {{"Mass", "ball.mass", {1, 2}}}, {{"Fall", "", "g", "-ball.ay"}}};
  const std::string text = write_scene(scene);
  const Scene again = load_scene({"saved", text});
  EXPECT_EQ(write_scene(again), text);
  EXPECT_TRUE(again.info.overlays.forces);
  EXPECT_EQ(again.info.plots.at(1).x, "ball.y");
  EXPECT_EQ(again.info.lesson.value().predictions.at(0).measured, "-ball.ay");
}

}  // namespace
}  // namespace mulli
