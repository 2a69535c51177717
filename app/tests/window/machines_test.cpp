// Machines that are built from an empty scene with the mouse alone.
#include "tests/support/names.hpp"
#include "tests/support/real_window.hpp"

#include <glm/geometric.hpp>
#include <mulli/runtime.hpp>

namespace mulli::app {
namespace {

constexpr const char* kMarked = R"({"mulli": 1, "camera": {"eye": [0, 0, 5], "target": [0, 0, 0]},
  "bodies": [{"type": "static", "shape": {"type": "box"}, "color": "#ff00ff"}]})";

// The tiles are where they are once the list of parts has been scrolled.
constexpr glm::ivec2 kChassis{110, 371};
constexpr glm::ivec2 kWeight{110, 275};
constexpr glm::ivec2 kPulley{41, 537};
constexpr glm::ivec2 kGear{41, 445};
constexpr glm::ivec2 kLargeGear{110, 445};
constexpr glm::ivec2 kConnectTool{446, 48};
constexpr glm::ivec2 kAttachTool{510, 48};
constexpr glm::ivec2 kPlay{315, 674};
constexpr int kOptionsRow = 91;

class MachinesInWindow : public InWindow {
 protected:
  MachinesInWindow() : InWindow(kMarked) {}

  void SetUp() override {
    InWindow::SetUp();
    count_clicks({{28, 12}, {34, 42}});  // File > New
    camera = {{1.5, 4.5, 11}, {0, 1.4, 0}};
    let_panels_settle();
    for (int notch = 0; notch < 5; ++notch) desktop.click({120, 500}, 5);
  }

  /// The sandbox gives each click a frame of its own, also one of a button that does nothing.
  void let_panels_settle() {
    for (int frame = 0; frame < 4; ++frame) desktop.click({120, 500}, 9);
  }

  void count_clicks(std::initializer_list<glm::ivec2> pixels) {
    for (const glm::ivec2& pixel : pixels) desktop.click(pixel);
    clicks += pixels.size();
  }

  static void hold(Scene& scene, std::initializer_list<ControlKey> keys, int steps) {
    Runtime runtime;
    for (const ControlKey key : keys) runtime.press(key);
    for (int step = 0; step < steps; ++step) runtime.step(scene);
    runtime.suspend(scene);
  }

  std::size_t clicks = 0;
};

TEST_F(MachinesInWindow, ACarThatSteersTakesAtMostFifteenClicks) {
  count_clicks({kChassis, pixel_of({0, 0, 0}), kAttachTool});
  count_clicks({{440, kOptionsRow}, pixel_of({1, 0.2, 0.6}), pixel_of({-1, 0.3, 0.6})});  // Wheel
  count_clicks({{497, kOptionsRow}, pixel_of({1, 0.35, 0.86})});                          // Steer
  count_clicks({{549, kOptionsRow}, pixel_of({-1, 0.35, 0.86})});                         // Drive
  Scene scene = save_as("car");
  count_clicks({kPlay});
  EXPECT_LE(clicks, 15U);
  const BodyId chassis = find_named(scene.world, "chassis");
  hold(scene, {ControlKey::Up, ControlKey::Right}, 180);
  EXPECT_LT(scene.world.angular_velocity(chassis).y, -1);
  EXPECT_GT(glm::length(scene.world.velocity(chassis)), 4);

  int saves = 0;
  const auto saved_camera = [&] { return save_as("car" + std::to_string(++saves)).info.camera.value(); };
  EXPECT_TRUE(eventually([&] {
    desktop.send({"keydown", "Up", "keydown", "Left", "sleep", "0.4", "keyup", "Up", "keyup", "Left"});
    const CameraDef now = saved_camera();
    return std::abs(now.eye.x - now.target.x) > 4;
  }));
  desktop.key("r");
  EXPECT_EQ(saved_camera(), camera);
}

TEST_F(MachinesInWindow, AThreeToOneHoistTakesAtMostTwentyClicks) {
  count_clicks({kWeight, pixel_of({0, 0, 0})});
  count_clicks({kPulley, pixel_of({0, 0.2, 0.2}), pixel_of({0, 4, 0})});
  count_clicks({kConnectTool, {440, kOptionsRow}, {786, kOptionsRow}});  // Cable, with a winch
  count_clicks({pixel_of({0, 0.2, 0}), pixel_of({0, 4, 0}), pixel_of({0, 0.73, 0}), pixel_of({-0.6, 4.3, 0})});
  Scene scene = save_as("hoist");
  count_clicks({kPlay});
  EXPECT_LE(clicks, 20U);
  const World& world = scene.world;
  const BodyId weight = find_named(world, "weight");
  hold(scene, {ControlKey::Up}, 180);
  EXPECT_NEAR(world.position(weight).y, 0.2 + 3.0 / 3, 0.05);
  EXPECT_NEAR(world.tension(world.all<LinkId>().at(0)) / (9.81 * world.mass(weight)), 1.0 / 3, 0.02);
}

TEST_F(MachinesInWindow, MeshedGearsAreKeptAsAPartAndComeBackFromAdd) {
  count_clicks({kGear, pixel_of({-2, 2, 0}), kLargeGear, pixel_of({-0.7, 2, 0})});
  count_clicks({kAttachTool, {385, kOptionsRow}, pixel_of({-2, 2, 0})});  // Motor
  desktop.key("ctrl+a");
  count_clicks({{28, 12}, {70, 215}});  // File > Save as a part
  desktop.type_line("Reduction");
  let_panels_settle();
  desktop.click(kSearchBox);
  desktop.type_line("reduction");
  click({3, 0, 1});
  Scene scene = save_as("twice");
  hold(scene, {}, 30);
  const std::vector<GearId> gears = scene.world.all<GearId>();
  ASSERT_EQ(gears.size(), 2U);
  EXPECT_NEAR(scene.world.freedom(scene.world.get(gears[1]).joints[1], Freedom::TurnX).speed, -4.0 / 3, 1e-3);
}

TEST_F(MachinesInWindow, TheFrictionOfAllSurfacesLeavesThatOfJointsAlone) {
  count_clicks({kGear, pixel_of({-2, 2, 0})});
  desktop.send({"key", "Escape", "Escape"});
  desktop.double_click({1190, 268});
  desktop.type_line("0.9");
  const World world = save_as("rough").world;
  EXPECT_EQ(world.get(find_named(world, "gear")).friction, 0.9F);
  EXPECT_EQ(world.get(find_named<JointId>(world, "axle")).friction, 0);
}

}  // namespace
}  // namespace mulli::app
