// These use the real program as a person does: by mouse and keys, judged by the screen and by the files it saves.

#include "tests/desktop.hpp"

#include <mulli/scene.hpp>

#include <gmock/gmock.h>

#include <cstdlib>

namespace mulli::app {
namespace {

constexpr const char* kScene = R"({"mulli": 1, "name": "First", "camera": {"eye": [0, 3, 9], "target": [0, 0.5, 0]},
  "bodies": [
    {"type": "static", "shape": {"type": "box", "size": [40, 1, 40]}, "position": [0, -0.5, 0]},
    {"name": "box", "shape": {"type": "box"}, "position": [0, 0.5, 0], "color": "#ff00ff"}]})";

/// In the panels of a 1280×720 window.
constexpr glm::ivec2 kRestitutionSliderEnd{1250, 199};
constexpr glm::ivec2 kFirstPreset{80, 109};
constexpr glm::ivec2 kFirstPresetsAddButton{176, 109};

bool is_box(const glm::ivec3& c) { return c.r > c.g + 60 && c.b > c.g + 60; }
bool is_contact(const glm::ivec3& c) { return c.r > 240 && c.g > 230 && c.b < 30; }
bool is_hand(const glm::ivec3& c) { return c == glm::ivec3(255); }
bool is_warning(const glm::ivec3& c) { return c.r > 200 && c.g > 140 && c.g < 190 && c.b < 80; }

class RealWindow : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_TRUE(eventually([&] { return box().count > 1000; }));
  }

  [[nodiscard]] Patch box() const { return desktop.find(is_box); }
  [[nodiscard]] bool shows(bool (*color)(const glm::ivec3&)) const { return desktop.find(color).count > 10; }
  bool titled(const std::string& title) {
    return eventually([&] { return desktop.title() == title; });
  }

  Scene save_as(const std::string& name) {
    desktop.key("ctrl+shift+s");
    desktop.type_line(name);
    EXPECT_TRUE(eventually([&] { return !folder.read(name + ".json").empty(); }));
    return load_scene(read_scene_file(folder / (name + ".json")));
  }

  static BodyDef box_in(const Scene& scene) { return scene.world.get(scene.world.all<BodyId>().at(1)); }

  TemporaryFolder folder;
  Desktop desktop{folder, folder.write("first.json", kScene)};
};

TEST_F(RealWindow, DragsABodyTogglesContactsSavesAndLoads) {
  EXPECT_EQ(desktop.title(), "First - Mulli");
  ASSERT_FALSE(shows(is_contact));
  desktop.key("c");
  ASSERT_TRUE(eventually([&] { return desktop.find(is_contact).count > 150; }));  // more than the legend has
  desktop.key("c");
  ASSERT_TRUE(eventually([&] { return !shows(is_contact); }));

  const glm::ivec2 start = box().centre;
  desktop.point(start);
  desktop.send({"mousedown", "1"});
  ASSERT_TRUE(eventually([&] { return shows(is_hand); }));
  desktop.point(start + glm::ivec2(200, -150));
  ASSERT_TRUE(eventually([&] { return box().centre.x > start.x + 150 && box().centre.y < start.y - 80; }));
  desktop.key("space");
  desktop.send({"mouseup", "1"});

  desktop.key("ctrl+s");
  ASSERT_TRUE(eventually([&] { return folder.read("first.json") != kScene; }));
  EXPECT_EQ(folder.read("first.json.bak"), kScene);
  const BodyDef dragged = box_in(load_scene(read_scene_file(folder / "first.json")));
  EXPECT_GT(dragged.position.x, 1);
  EXPECT_GT(dragged.position.y, 1);

  desktop.key("r");
  ASSERT_TRUE(eventually([&] { return std::abs(box().centre.x - start.x) < 5; }));
  desktop.key("ctrl+o");
  desktop.type_line("first.json");
  ASSERT_TRUE(eventually([&] { return box().centre.x > start.x + 100; }));

  desktop.key("ctrl+q");
  ASSERT_TRUE(eventually([&] { return !desktop.sandbox().running(); }));
  EXPECT_EQ(desktop.sandbox().wait(), 0) << desktop.sandbox().errors();
}

TEST_F(RealWindow, ABadFileLeavesTheOpenSceneAsItWas) {
  folder.write("bad.json", R"({"mulli": 1, "name": "Bad", "bodies": [{}]})");
  desktop.key("ctrl+o");
  desktop.type_line("bad.json");
  ASSERT_TRUE(eventually([&] { return shows(is_warning); }));
  desktop.key("Escape");
  const Scene kept = save_as("kept");
  EXPECT_EQ(kept.info.name, "First");
  EXPECT_EQ(box_in(kept).name, "box");
}

TEST_F(RealWindow, ASliderAndDeleteAreEditsThatUndoTakesBack) {
  desktop.click(box().centre);
  desktop.click(kRestitutionSliderEnd);
  ASSERT_TRUE(titled("*First - Mulli"));
  desktop.key("Delete");
  ASSERT_TRUE(eventually([&] { return box().count < 1000; }));
  desktop.key("ctrl+z");
  const Scene saved = save_as("bouncy");
  EXPECT_GT(box_in(saved).restitution, 0.8F);
  EXPECT_EQ(saved.world.get(saved.world.all<BodyId>()[0]).restitution, 0);
  EXPECT_TRUE(titled("First - Mulli"));
}

TEST_F(RealWindow, APresetCanBeAddedOrOpened) {
  desktop.click(kFirstPresetsAddButton);
  ASSERT_TRUE(titled("*First - Mulli"));
  const Scene both = save_as("both");
  EXPECT_EQ(box_in(both).name, "box");
  EXPECT_GT(both.world.all<BodyId>().size(), 10U);
  desktop.click(kFirstPreset);
  EXPECT_TRUE(titled("Billiards - Mulli"));
}

}  // namespace
}  // namespace mulli::app
