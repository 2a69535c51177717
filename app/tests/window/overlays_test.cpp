#include "tests/support/real_window.hpp"

namespace mulli::app {
namespace {

using testing::HasSubstr;

constexpr const char* kOverlaysScene =
    R"({"mulli": 1, "name": "First", "camera": {"eye": [0, 3, 9], "target": [0, 0.5, 0]},
  "bodies": [
    {"type": "static", "shape": {"type": "box", "size": [40, 1, 40]}, "position": [0, -0.5, 0]},
    {"name": "box", "shape": {"type": "box"}, "position": [0, 0.5, 0], "color": "#ff00ff"}]})";

constexpr glm::ivec2 kPlotButton{610, 461};
constexpr glm::ivec2 kPlotMenu{934, 490};

bool is_weight(const glm::ivec3& c) { return c == glm::ivec3(0xF0, 0xE4, 0x42); }
bool is_menu(const glm::ivec3& c) { return c == glm::ivec3(33, 38, 48); }
bool is_curve(const glm::ivec3& c) { return c == glm::ivec3(0x56, 0xB4, 0xE9); }

class OverlaysInWindow : public InWindow {
 protected:
  OverlaysInWindow() : InWindow(kOverlaysScene) {}

  /// Clicks a button, waits for its menu, and clicks the item at an offset from the button.
  void choose(const glm::ivec2& button, const glm::ivec2& item) {
    desktop.click(button);
    ASSERT_TRUE(eventually([&] { return desktop.find(is_menu, button, button + item).count > 500; }));
    desktop.click(button + item);
  }

  [[nodiscard]] bool has_file(const std::string& extension) const {
    return std::ranges::any_of(std::filesystem::directory_iterator(folder / "."), [&](const auto& file) {
      return file.path().extension() == extension && file.file_size() > 1000;
    });
  }
};

TEST_F(OverlaysInWindow, ForcesAndAPlotAreShownSavedAndExported) {
  ASSERT_FALSE(shows(is_weight));
  desktop.key("n");
  ASSERT_TRUE(eventually([&] { return shows(is_weight); }));

  desktop.key("g");
  ASSERT_TRUE(eventually([&] { return marked().centre.y < 300; }));
  choose(kPlotButton, {60, 135});
  desktop.type_line("box.normal_force");
  ASSERT_TRUE(eventually([&] { return desktop.find(is_curve, {300, 505}, {950, 630}).count > 20; }));
  EXPECT_TRUE(titled("*First - Mulli"));
  const Scene saved = save_as("second");
  EXPECT_TRUE(saved.info.overlays.forces);
  EXPECT_THAT(saved.info.plots.at(0).y, testing::ElementsAre("box.normal_force"));

  ASSERT_TRUE(eventually([&] { return shows(is_weight); }));
  choose(kPlotMenu, {50, 130});
  ASSERT_TRUE(eventually([&] { return !shows(is_weight); }));
  desktop.type_line("table");
  ASSERT_TRUE(eventually([&] { return !folder.read("table.csv").empty(); }));
  EXPECT_THAT(folder.read("table.csv"), HasSubstr("\"box.normal_force (N)\"\n0,0,0\n"));

  ASSERT_TRUE(eventually([&] { return shows(is_weight); }));
  desktop.click(marked().centre);
  desktop.key("Delete");
  ASSERT_TRUE(eventually([&] { return marked().count == 0; }));
  desktop.key("F12");
  EXPECT_TRUE(eventually([&] { return has_file(".png"); }));
}

}  // namespace
}  // namespace mulli::app
