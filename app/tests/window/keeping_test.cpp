// Nothing that a person does in the window is lost or misread.
#include "document/preferences.hpp"
#include "tests/support/names.hpp"
#include "tests/support/real_window.hpp"

#include <csignal>

namespace mulli::app {
namespace {

constexpr const char* kKeptScene = R"({"mulli": 1, "name": "First", "paused": true,
  "camera": {"eye": [0, 3, 9], "target": [0, 0.5, 0]},
  "bodies": [
    {"type": "static", "shape": {"type": "box", "size": [40, 1, 40]}, "position": [0, -0.5, 0], "friction": 0.1},
    {"name": "box", "shape": {"type": "box"}, "position": [0, 2, 0], "color": "#ff00ff", "friction": 0.1}]})";

constexpr glm::ivec2 kTimeScale{1200, 147};
constexpr glm::ivec2 kGravity{1200, 176};
constexpr glm::ivec2 kFriction{1250, 270};
constexpr glm::ivec2 kBoxSizeX{1138, 480};
constexpr glm::ivec2 kFileMenu{28, 12};
constexpr glm::ivec2 kSaveAsPreset{80, 196};
constexpr glm::ivec2 kSettingsMenu{378, 12};
constexpr glm::ivec2 kLightTheme{400, 42};

BodyDef named_box_in(const Scene& scene) { return scene.world.get(find_named(scene.world, "box")); }

class Keeping : public InWindow {
 protected:
  Keeping() : InWindow(kKeptScene) {}

  void type_into(const glm::ivec2& slider, const std::string& text) {
    desktop.double_click(slider);
    desktop.type_line(text);
  }

  [[nodiscard]] Scene on_disk() const { return load_scene(read_scene_file(folder / "first.json")); }

  bool quits() {
    desktop.key("ctrl+q");
    return eventually([&] { return !desktop.sandbox().running(); });
  }
};

TEST_F(Keeping, AFileSavedInMidRunOpensThereAndRestartsAtTheDesign) {
  const int start = marked().centre.y;
  desktop.key("space");
  ASSERT_TRUE(eventually([&] { return marked().centre.y > start + 90; }));
  desktop.key("ctrl+s");
  ASSERT_TRUE(quits());
  EXPECT_LT(named_box_in(on_disk()).position.y, 1);
  desktop.launch("first.json");
  ASSERT_TRUE(eventually([&] { return marked().centre.y > start + 90; }));
  desktop.key("r");
  EXPECT_TRUE(eventually([&] { return std::abs(marked().centre.y - start) < 3; }));
}

TEST_F(Keeping, AChangeOnDiskIsReloadedOrAskedAbout) {
  std::string theirs = kKeptScene;
  folder.write("first.json", theirs.replace(theirs.find("First"), 5, "Second"));
  ASSERT_TRUE(titled("Second - Mulli"));
  type_into(kGravity, "1");
  ASSERT_TRUE(titled("*Second - Mulli"));
  desktop.launch("first.json");
  type_into(kGravity, "2");
  desktop.key("ctrl+s");
  ASSERT_TRUE(quits());
  desktop.return_to_previous();
  ASSERT_TRUE(asks());
  desktop.send({"key", "Escape", "ctrl+s", "Return", "ctrl+a"});  // the save asks again, and Enter chooses a copy
  desktop.type_line("mine");
  ASSERT_TRUE(titled("Second - Mulli"));
  EXPECT_EQ(on_disk().world.settings().gravity.y, -2);
  EXPECT_EQ(load_scene(read_scene_file(folder / "mine.json")).world.settings().gravity.y, -1);
}

TEST_F(Keeping, TypedNumbersAreReadWholeOrRefusedAndADoubleClickMovesNothing) {
  desktop.double_click(kFriction);
  desktop.key("Escape");
  type_into(kFriction, "2 apples");
  ASSERT_TRUE(eventually([&] { return desktop.find(is_warning, {900, 270}, {1280, 340}).count > 10; }));
  desktop.key("Escape");
  EXPECT_EQ(desktop.title(), "First - Mulli");
  type_into(kGravity, "1,62");
  type_into(kTimeScale, "1/4");
  desktop.click(marked().centre);
  desktop.click(kBoxSizeX);
  desktop.send({"type", "50 cm"});
  desktop.key("Tab");
  desktop.type_line("2*0,4");
  const Scene saved = save_as("typed");
  EXPECT_EQ(saved.world.settings().gravity.y, -1.62F);
  EXPECT_EQ(saved.info.time_scale, 0.25F);
  EXPECT_EQ(std::get<Box>(named_box_in(saved).shape).size, glm::vec3(0.5F, 0.8F, 1));
  EXPECT_EQ(named_box_in(saved).friction, 0.1F);
}

TEST_F(Keeping, ALogoutWritesTheLatestEditAndTheWindowComesBackAsItWas) {
  type_into(kGravity, "1");
  ASSERT_TRUE(eventually([&] { return !scene_files_in(folder / "user/mulli/recovery").empty(); }));
  type_into(kGravity, "2");
  desktop.click(kSettingsMenu);
  desktop.click(kLightTheme);
  const auto is_light = [&] {
    return desktop.find([](const glm::ivec3& c) { return c.r > 60; }, {0, 0}, {8, 8}).count == 64;
  };
  ASSERT_TRUE(eventually(is_light));
  desktop.resize({1000, 600});
  ::kill(desktop.sandbox().id(), SIGTERM);
  EXPECT_EQ(desktop.sandbox().wait(), 0);
  desktop.launch("tumbling-box");
  EXPECT_THAT(desktop.send({"getwindowfocus", "getwindowgeometry"}), testing::HasSubstr("1000x600"));
  desktop.key("Return");
  ASSERT_TRUE(titled("*First - Mulli"));
  EXPECT_EQ(save_as("recovered").world.settings().gravity.y, -2);
  EXPECT_TRUE(load_preferences(UserFolders(folder / "user/mulli")).light_theme);
}

TEST_F(Keeping, ANewSceneHasNoCaptionAndAPresetTakesTheNameThatItIsGiven) {
  desktop.click(kFileMenu);
  desktop.click(kSaveAsPreset);
  desktop.key("ctrl+a");
  desktop.type_line("My lab");
  const std::string preset = "user/mulli/presets/My lab.json";
  ASSERT_TRUE(eventually([&] { return !folder.read(preset).empty(); }));
  EXPECT_EQ(load_scene_info(read_scene_file(folder / preset)).name, "My lab");
  desktop.key("ctrl+n");
  ASSERT_TRUE(titled("Untitled - Mulli"));
  EXPECT_EQ(save_as("new").info.description, "");
}

}  // namespace
}  // namespace mulli::app
