// A rule that is written with the mouse and the keyboard, and then seen to act.
#include "tests/support/real_window.hpp"

namespace mulli::app {
namespace {

constexpr const char* kHangingBall = R"({"mulli": 1, "camera": {"eye": [0, 1.5, 6], "target": [0, 1.5, 0]},
  "bodies": [{"name": "floor", "type": "static", "shape": {"type": "box", "size": [40, 1, 40]}, "position": [0, -0.5, 0]},
             {"name": "ball", "shape": {"type": "sphere", "radius": 0.3}, "position": [0, 2.5, 0], "gravity_scale": 0, "color": "#ff00ff"}]})";

constexpr glm::ivec2 kRulesTab{1223, 91};
constexpr glm::ivec2 kAddRule{1010, 182};

class RulesInWindow : public InWindow {
 protected:
  RulesInWindow() : InWindow(kHangingBall) {}

  void type(const std::string& text) { desktop.send({"type", text}); }
};

TEST_F(RulesInWindow, ARuleIsWrittenWithAClickAndCompletionAndActsOnAKey) {
  desktop.click(kRulesTab);
  desktop.click(kAddRule);
  desktop.type_line("key(j)");
  click({0, 2.5, 0});
  type("grav");
  desktop.key("Tab");  // completes the key
  desktop.key("Tab");  // moves on to the formula
  desktop.type_line("1");
  ASSERT_TRUE(titled("*first - Mulli"));
  EXPECT_NEAR(marked().centre.y, pixel_of({0, 2.5, 0}).y, 10);

  desktop.key("j");
  EXPECT_TRUE(eventually([&] { return std::abs(marked().centre.y - pixel_of({0, 0.3, 0}).y) < 10; }));
  const Scene saved = save_as("ruled");
  EXPECT_EQ(saved.info.rules.at(0).condition, "key(j)");
  EXPECT_EQ(saved.info.rules.at(0).actions.at(0).target, "ball.gravity_scale");
}

}  // namespace
}  // namespace mulli::app
