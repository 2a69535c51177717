#include "document/edit/bounds.hpp"
#include "document/edit/things.hpp"
#include "tests/support/names.hpp"
#include "tests/support/real_window.hpp"

#include <glm/geometric.hpp>

#include <numbers>

namespace mulli::app {
namespace {

/// The magenta box tells the test that the first frame has been drawn.
constexpr const char* kStage = R"({"mulli": 1, "name": "Stage", "camera": {"eye": [1, 3, 9], "target": [0, 1.2, 0]},
  "bodies": [
    {"type": "static", "shape": {"type": "box", "size": [200, 1, 40]}, "position": [0, -0.5, 0]},
    {"type": "static", "shape": {"type": "box"}, "position": [-4, 0.5, -6], "color": "#ff00ff"}]})";

class Building : public InWindow {
 protected:
  Building() : InWindow(kStage) {}

  void SetUp() override {
    InWindow::SetUp();
    desktop.key("space");
    desktop.click(kAddTab);
  }

  void choose_part(const std::string& name) {
    desktop.click(kSearchBox);
    desktop.type_line(name);
  }

  /// Chooses a tool by its key, and presses the key again to cycle to one of its kinds.
  void choose_tool(const std::string& key, int kind = 0) {
    for (int press = 0; press <= kind; ++press) desktop.key(key);
  }

  /// Opens a file in the window and saves it repeatedly, until the saved scene has run for `seconds`.
  Scene reopened_after(const std::string& name, double seconds) {
    const double start = load_scene(read_scene_file(folder / (name + ".json"))).world.settings().clock;
    open(name);
    if (start > 0) desktop.key("space");  // a file that was saved in mid-run opens paused
    Scene later;
    EXPECT_TRUE(eventually([&] {
      later = save_as(name + std::to_string(++saves_));
      return later.world.settings().clock > start + seconds;
    }));
    return later;
  }

 private:
  int saves_ = 0;
};

TEST_F(Building, APendulumSwingsWithThePeriodOfItsLength) {
  choose_part("ball");
  click({0.5, 0, 0});
  choose_tool("2");
  desktop.point(pixel_of({0.5, 0.9, 0}));  // the upward arrow
  desktop.send({"mousedown", "1"});
  desktop.point(pixel_of({0.5, 1.55, 0}));
  desktop.send({"mouseup", "1"});
  choose_tool("4", 1);
  click({0, 3.2, 0});
  click({0.5, 1, 0});
  Scene scene = save_as("pendulum");

  World& world = scene.world;
  const BodyId bob = find_named(world, "sphere");
  const glm::dvec3 pivot = world.position(world.all<ParticleId>().at(0));
  const double length = glm::distance(world.position(bob), pivot);
  EXPECT_NEAR(length, 2.25, 0.15);
  std::vector<double> crossings;
  while (crossings.size() < 5 && world.time() < 20) {
    const bool was_right = world.position(bob).x > pivot.x;
    world.step();
    if (was_right != (world.position(bob).x > pivot.x)) crossings.push_back(world.time());
  }
  EXPECT_NEAR((crossings.at(4) - crossings[0]) / 2, 2 * std::numbers::pi * std::sqrt(length / 9.81), 0.03);

  const Scene later = reopened_after("pendulum", 0.3);
  EXPECT_NEAR(glm::distance(later.world.position(bob), pivot), length, 0.005);
  EXPECT_GT(glm::length(later.world.velocity(bob)), 0);
}

TEST_F(Building, ACartDrivesWhileItsKeyIsHeld) {
  choose_part("plank");
  click({0, 0, 0});
  choose_tool("5", 2);
  click({-0.8, 0.16, 0});
  click({0.8, 0.43, 0});  // the first pair of wheels has lifted the plank
  choose_tool("5", 1);    // on from Wheel, past Steer, to Drive
  click({-0.8, 0.35, 0.66});
  const Scene cart = save_as("cart");
  EXPECT_EQ(cart.world.all<JointId>().size(), 4U);
  const BodyId bed = find_named(cart.world, "plank");
  EXPECT_NEAR(reopened_after("cart", 0.5).world.position(bed).x, 0, 0.01);

  desktop.send({"keydown", "Up"});
  const glm::ivec2 mark = pixel_of({-4, 0.5, -6});
  ASSERT_TRUE(eventually([&] {
    const PixelRegion seen = marked();
    return seen.count > 500 && seen.centre.x < mark.x - 30;
  }));  // the camera follows the cart
  desktop.send({"keyup", "Up"});
  const Scene driven = save_as("driven");
  EXPECT_GT(driven.world.position(bed).x, 1);
  EXPECT_NEAR(driven.world.position(bed).y, 0.35, 0.02);
  EXPECT_NEAR(driven.world.position(bed).z, 0, 0.1);
}

TEST_F(Building, ACurtainHangsFromTheRodThatItIsPinnedTo) {
  choose_part("rail");
  click({0, 0, 0});
  choose_part("curtain");
  click({0, 0, 0});
  choose_tool("6");
  for (const double x : {-1.0, 0.0, 1.0}) click({x, 2.2, 0});
  const Scene saved = save_as("curtain");
  const ClothId cloth = saved.world.all<ClothId>().at(0);
  const std::vector<ClothClip> clips = saved.world.get(cloth).clips;
  ASSERT_EQ(clips.size(), 3U);
  for (const ClothClip& clip : clips) EXPECT_EQ(clip.body, find_named(saved.world, "rail"));

  Scene later = reopened_after("curtain", 0.7);
  EXPECT_NEAR(bounds_of(later.world, cloth).max.y, 2.2, 0.03);
  later.world.remove(find_named(later.world, "rail"));
  for (int step = 0; step < 180; ++step) later.world.step();
  EXPECT_LT(bounds_of(later.world, cloth).max.y, 1.5);
}

}  // namespace
}  // namespace mulli::app
