#include "document/user_files.hpp"
#include "tests/support/real_window.hpp"

#include <chrono>
#include <cstdlib>
#include <thread>

namespace mulli::app {
namespace {

constexpr const char* kScene = R"({"mulli": 1, "name": "First", "camera": {"eye": [0, 3, 9], "target": [0, 0.5, 0]},
  "bodies": [
    {"type": "static", "shape": {"type": "box", "size": [40, 1, 40]}, "position": [0, -0.5, 0]},
    {"name": "box", "shape": {"type": "box"}, "position": [0, 0.5, 0], "color": "#ff00ff"}],
  "particles": [{"name": "hook", "position": [3, 2, 0], "pinned": true, "color": "#404040"}],
  "links": [{"type": "cable", "a": "hook", "b": "box", "length": 4, "color": "#404040"}]})";

constexpr glm::ivec2 kRestitutionSliderEnd{1250, 239};
constexpr glm::ivec2 kNameField{1200, 393};
constexpr glm::ivec2 kFirstPreset{50, 180};
constexpr glm::ivec2 kFirstPresetsAddButton{100, 155};

bool is_contact(const glm::ivec3& c) { return c.r > 240 && c.g > 230 && c.b < 30; }
bool is_hand(const glm::ivec3& c) { return c == glm::ivec3(255); }

BodyDef box_in(const Scene& scene) { return scene.world.get(scene.world.all<BodyId>().at(1)); }

class RealWindow : public InWindow {
 protected:
  explicit RealWindow(int scale = 1) : InWindow(kScene, scale) {}

  void grab_the_box() {
    desktop.point(marked().centre);
    desktop.send({"mousedown", "1"});
    ASSERT_TRUE(eventually([&] { return shows(is_hand); }));
  }
};

TEST_F(RealWindow, DragsABodyTogglesContactsSavesAndLoads) {
  EXPECT_EQ(desktop.title(), "First - Mulli");
  ASSERT_FALSE(shows(is_contact));
  desktop.key("c");
  ASSERT_TRUE(eventually([&] { return find(is_contact).count > 150; }));  // the legend alone has fewer such pixels
  desktop.key("c");
  ASSERT_TRUE(eventually([&] { return !shows(is_contact); }));

  const glm::ivec2 start = marked().centre;
  grab_the_box();
  desktop.point(start + glm::ivec2(200, -150));
  ASSERT_TRUE(eventually([&] { return marked().centre.x > start.x + 150 && marked().centre.y < start.y - 80; }));
  desktop.key("space");
  desktop.send({"mouseup", "1"});

  desktop.key("ctrl+s");
  ASSERT_TRUE(eventually([&] { return folder.read("first.json") != kScene; }));
  EXPECT_EQ(folder.read("first.json.bak"), kScene);
  const BodyDef dragged = box_in(load_scene(read_scene_file(folder / "first.json")));
  EXPECT_GT(dragged.position.x, 1);
  EXPECT_GT(dragged.position.y, 1);

  desktop.key("r");
  ASSERT_TRUE(eventually([&] { return std::abs(marked().centre.x - start.x) < 5; }));
  open("first.json");
  ASSERT_TRUE(eventually([&] { return marked().centre.x > start.x + 100; }));

  desktop.key("ctrl+q");
  ASSERT_TRUE(eventually([&] { return !desktop.sandbox().running(); }));
  EXPECT_EQ(desktop.sandbox().wait(), 0) << desktop.sandbox().errors();
}

TEST_F(RealWindow, ABadFileOrANameInAnotherCaseCostsNothing) {
  folder.write("bad.json", R"({"mulli": 1, "name": "Bad", "bodies": [{}]})");
  open("bad.json");
  ASSERT_TRUE(eventually([&] { return shows(is_warning); }));
  desktop.key("Escape");
  ASSERT_TRUE(eventually([&] { return !shows(is_warning); }));
  desktop.key("ctrl+shift+s");
  desktop.type_line("BAD");
  ASSERT_TRUE(eventually([&] { return shows(is_warning); }));
  desktop.key("Escape");
  const Scene kept = save_as("kept");
  EXPECT_EQ(kept.info.name, "First");
  EXPECT_EQ(box_in(kept).name, "box");
  EXPECT_THAT(folder.read("bad.json"), testing::HasSubstr("Bad"));
  EXPECT_FALSE(folder.names().contains("BAD.json"));
}

TEST_F(RealWindow, ASliderAndDeleteAreEditsThatUndoTakesBack) {
  desktop.click(marked().centre);
  desktop.click(kRestitutionSliderEnd);
  ASSERT_TRUE(titled("*First - Mulli"));
  desktop.key("Delete");
  ASSERT_TRUE(eventually([&] { return marked().count == 0; }));
  desktop.key("ctrl+z");
  ASSERT_TRUE(eventually([&] { return marked().count > 500; }));
  const Scene saved = save_as("bouncy");
  EXPECT_GT(box_in(saved).restitution, 0.8F);
  EXPECT_EQ(saved.world.all<LinkId>().size(), 1U);
  EXPECT_EQ(saved.world.get(saved.world.all<BodyId>()[0]).restitution, 0);
  EXPECT_TRUE(titled("First - Mulli"));
}

TEST_F(RealWindow, APresetCanBeAddedOrOpenedAndOpeningAsksFirst) {
  desktop.click(kSearchBox);
  desktop.send({"type", "billiards"});
  desktop.click(kFirstPresetsAddButton);
  ASSERT_TRUE(titled("*First - Mulli"));
  desktop.click(kFirstPreset);
  ASSERT_TRUE(asks());
  desktop.key("Return");
  EXPECT_TRUE(titled("Billiards - Mulli"));
  const Scene both = load_scene(read_scene_file(folder / "first.json"));
  EXPECT_EQ(box_in(both).name, "box");
  EXPECT_GT(both.world.all<BodyId>().size(), 10U);
}

TEST_F(RealWindow, TypingANameSetsOffNoShortcutAndShowsItsLetters) {
  const auto ink = [&] {
    return desktop.find([](const glm::ivec3& c) { return c.r > 120; }, kNameField - glm::ivec2(90, 10),
                        kNameField + glm::ivec2(60, 10));
  };
  desktop.click(marked().centre);
  desktop.click(kNameField);
  desktop.send({"key", "Home", "Delete", "Delete", "Delete", "r", "space", "3", "c", "Return"});
  EXPECT_EQ(box_in(save_as("typed")).name, "r 3c");
  EXPECT_FALSE(shows(is_contact));

  // Every missing glyph is drawn as a question mark, so real glyphs must cover more pixels than "??".
  std::vector<int> inks;
  for (const std::string name : {"??", "한글"}) {
    std::string scene = kScene;
    scene.replace(scene.find("First"), 5, name).replace(scene.find(R"("box", "shape")"), 5, '"' + name + '"');
    folder.write("named.json", scene.replace(scene.find(R"("box", "length")"), 5, '"' + name + '"'));
    open("named");
    ASSERT_TRUE(titled(name + " - Mulli"));
    click({0, 0.5, 0.5});
    save_as("settled" + std::to_string(inks.size()));
    ASSERT_TRUE(eventually([&] { return ink().count > (inks.empty() ? 10 : 3 * inks.front() / 2); }));
    inks.push_back(ink().count);
  }
}

TEST_F(RealWindow, EditsAreOfferedBackAfterACrash) {
  desktop.click(marked().centre);
  desktop.key("Delete");
  ASSERT_TRUE(eventually([&] { return !scene_files_in(folder / "user/mulli/recovery").empty(); }));
  desktop.crash();
  desktop.launch("tumbling-box");
  ASSERT_TRUE(asks());
  desktop.key("Return");
  ASSERT_TRUE(titled("*First - Mulli"));
  desktop.key("ctrl+s");
  ASSERT_TRUE(titled("First - Mulli"));
  EXPECT_EQ(load_scene(read_scene_file(folder / "first.json")).world.all<BodyId>().size(), 1U);
  EXPECT_TRUE(eventually([&] { return std::filesystem::is_empty(folder / "user/mulli/recovery"); }));
}

TEST_F(RealWindow, ThingsComeFromAnotherWindowAndFromDroppedFiles) {
  desktop.send({"key", "space", "ctrl+a", "ctrl+c"});
  save_as("copied");
  desktop.launch(folder.write("second.json", R"({"mulli": 1, "name": "Second", "world": {"gravity": [0, 0, 0]}})"));
  desktop.key("ctrl+v");
  ASSERT_TRUE(titled("*Second - Mulli"));
  desktop.drop(folder.write("tip.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 2 4\n"));
  ASSERT_TRUE(asks());
  desktop.key("Return");
  ASSERT_TRUE(eventually([&] { return shows(is_warning); }));  // that the model is open
  const Scene second = save_as("third");
  EXPECT_EQ(second.world.all<LinkId>().size(), 1U);
  EXPECT_EQ(box_in(second).name, "tip");
  desktop.drop(folder / "first.json");
  ASSERT_TRUE(asks());
  desktop.key("Return");
  EXPECT_TRUE(titled("First - Mulli"));
}

TEST_F(RealWindow, LosingFocusEndsADragAndAPausedSandboxRests) {
  grab_the_box();
  desktop.take_focus_away();
  ASSERT_TRUE(eventually([&] { return !shows(is_hand); }));
  desktop.send({"mouseup", "1"});
  desktop.click(kSceneCorner + glm::ivec2(80, kSceneSize.y + 20));  // the pause button
  EXPECT_TRUE(eventually([&] {
    const double before = desktop.sandbox().processor_seconds();
    std::this_thread::sleep_for(std::chrono::seconds(1));
    return desktop.sandbox().processor_seconds() - before < 0.002;
  }));
}

class DenseWindow : public RealWindow {
 protected:
  DenseWindow() : RealWindow(2) {}
};

TEST_F(DenseWindow, PicksATinyThingWhereItIsDrawnAfterAResize) {
  const glm::ivec2 shrink(8, 160);
  desktop.key("space");
  desktop.resize(kScreen - shrink);
  const glm::ivec2 box = pixel_of({0, 0.5, 0}, kSceneSize - shrink);
  ASSERT_TRUE(eventually([&] { return glm::distance(glm::vec2(marked().centre), glm::vec2(box)) < 4; }));
  desktop.click(pixel_of({3, 2, 0}, kSceneSize - shrink));
  desktop.key("Delete");
  const Scene saved = save_as("unhooked");
  EXPECT_TRUE(saved.world.all<ParticleId>().empty());
  EXPECT_EQ(box_in(saved).name, "box");
}

}  // namespace
}  // namespace mulli::app
