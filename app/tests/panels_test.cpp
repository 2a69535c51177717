#include "scene/temporary_folder.hpp"
#include "tests/support/screen.hpp"
#include "ui/panels/drawer.hpp"
#include "ui/shell/commands.hpp"

#include <gmock/gmock.h>

namespace mulli::app {
namespace {

namespace fs = std::filesystem;

constexpr const char* kName = "%s###é\",한\n%n";
constexpr const char* kShown = "%s###é\",한↵%n";
/// This name has the same text after "###" as kName, so ImGui would give both the same id.
constexpr const char* kTwinShown = "2###é\",한↵%n";
constexpr float kToTheField = 170;  ///< the distance from a row's label to its field, in pixels

constexpr const char* kPanelsScene = R"({"mulli": 1, "name": "%s###é\",한\n%n", "description": "Try %d##this",
  "bodies": [{"name": "%s###é\",한\n%n", "shape": {"type": "box"}},
             {"name": "2###é\",한\n%n", "shape": {"type": "box"}, "position": [3, 0, 0]}],
  "particles": [{"name": "bob", "position": [0, 4, 0]}],
  "cloths": [{"name": "sheet", "origin": [0, 3, -4], "resolution": [5, 5], "pins": [[0, 0]]}],
  "links": [{"name": "tie", "type": "rod", "a": "bob", "b": "%s###é\",한\n%n"}]})";

/// A fixture for the panels that need no OpenGL. The user's folders are redirected to a temporary folder.
class Panels : public testing::Test {
 protected:
  Panels() { editor.folders = UserFolders(folder / "user"); }

  void draw() {
    Workspace& workspace = editor.workspace;
    const Layout layout(window, true, workspace.display.panel.has_value());
    workspace.view_size = layout.scene.size;
    workspace.recorder.update(workspace.document, workspace.display, 0);
    draw_menu_bar(editor);
    draw_tabs(editor, "left", layout.left, left);
    draw_tabs(editor, "right", layout.right, right);
    draw_drawer(editor, layout.drawer);
    draw_timeline(editor, layout.timeline);
    editor.try_with_dialog([&] { editor.dialogs.draw(); });
    Annotations annotations{workspace.view()};
    legends = draw_legends(editor.overlay_renderer.annotate(workspace, 1, annotations), layout.scene);
    draw_captions(editor, layout.scene, legends);
    if (!ImGui::IsAnyItemActive()) editor.document().end_gesture();
  }

  template <class IdType>
  [[nodiscard]] IdType nth(std::size_t index = 0) const {
    return editor.world().all<IdType>().at(index);
  }

  void choose(const char* menu, const char* item) {
    screen.click(menu);
    screen.click(item);
  }

  TemporaryFolder folder;
  EditorState editor{load_run({"scene", kPanelsScene})};
  std::vector<Tab> left{outline_tab()};
  std::vector<Tab> right{inspector_tab()};
  glm::vec2 window = kScreenSize;
  std::vector<Rect> legends;
  Screen screen{[this] { draw(); }};
};

TEST_F(Panels, ANameIsWholeInTheTitleTheOutlineAndTheInspector) {
  EXPECT_EQ(screen.count(kShown), 3);  // the scene's name twice, and the body's name once
  EXPECT_EQ(screen.count("Try %d##this"), 2);
  screen.click(kTwinShown);
  EXPECT_EQ(editor.document().selection(), std::set<Thing>{nth<BodyId>(1)});
  EXPECT_EQ(screen.count(kTwinShown), 2);

  left.clear();
  screen.click(kTwinShown, 120);
  screen.type_line("!");
  EXPECT_EQ(editor.world().get(nth<BodyId>(1)).name, "2###é\",한\n%n!");
}

TEST_F(Panels, ANameIsWholeInMenusPlotsAndLegends) {
  editor.document().select({nth<BodyId>(0), nth<BodyId>(1)});
  editor.workspace.display.panel = Panel::Plots;
  screen.click("Plot a quantity…");
  EXPECT_EQ(screen.count(kShown), 4);
  for (const char* item : {kTwinShown, "Motion", "speed"}) screen.click(item);
  EXPECT_EQ(screen.count("'" + std::string(kTwinShown) + "'.speed"), 1);

  editor.workspace.display.panel = Panel::Contact;
  editor.workspace.display.overlays.separation = true;
  EXPECT_EQ(screen.count(kTwinShown), 3);  // in the outline, over the page and in the legend
}

TEST_F(Panels, AFilesNameIsWholeInTheBrowserTheRecentFilesAndUndo) {
  const std::string file = std::string(kShown) + ".json";
  editor.open_file(folder.write(std::string(kName) + ".json", R"({"mulli": 1, "particles": [{}]})"));
  choose("File", "Add to scene…");
  screen.click(file);
  screen.click("Open");
  EXPECT_EQ(editor.world().all<ParticleId>().size(), 2U);
  screen.click("Edit");
  screen.click("Undo add " + (folder / file).string());
  EXPECT_EQ(editor.world().all<ParticleId>().size(), 1U);

  editor.open({"scene", kPanelsScene}, {});
  choose("File", "Open recent");
  screen.click(file);
  EXPECT_EQ(editor.document().name(), kName);
}

TEST_F(Panels, ARodIsGivenAnotherEndAndTakesItsLength) {
  screen.click("tie");
  EXPECT_EQ(screen.count(kShown), 4);
  left.clear();
  screen.click("bob");
  screen.click(kTwinShown);
  const LinkDef rod = editor.world().get(nth<LinkId>());
  EXPECT_EQ(rod.a, LinkEnd(nth<BodyId>(1)));
  EXPECT_EQ(rod.length, 3);
  EXPECT_EQ(screen.count("tension 0 N"), 1);
}

TEST_F(Panels, AClothIsGivenAnotherPinAndItsFirstClip) {
  screen.click("sheet");
  screen.click("Clips", kToTheField);
  screen.click("Add one");
  ASSERT_EQ(editor.world().get(nth<ClothId>()).clips.size(), 1U);
  const glm::vec3 anchor = editor.world().get(nth<ClothId>()).clips[0].anchor.value();
  screen.click("number 0");
  screen.click("Body", kToTheField);
  screen.click(kTwinShown);
  EXPECT_EQ(editor.world().get(nth<ClothId>()).clips[0].anchor, anchor - glm::vec3(3, 0, 0));

  screen.click("Clips", kToTheField);
  screen.click("Pins", kToTheField);
  screen.click("Add one");
  EXPECT_THAT(editor.world().get(nth<ClothId>()).pins, testing::ElementsAre(glm::ivec2(0, 0), glm::ivec2(1, 0)));
}

TEST_F(Panels, AFailedSaveSaysSoAndGoesOnOnceTheSceneIsSavedElsewhere) {
  fs::create_directory(folder / "disk");
  editor.open_file(folder.write("disk/a.json", kPanelsScene));
  editor.edit(Remove{{nth<ClothId>()}});
  fs::remove_all(folder / "disk");
  choose("File", "Quit");
  screen.click("Discard", -60);  // hits the Save button
  EXPECT_EQ(screen.count("a.json: cannot save"), 1);
  EXPECT_FALSE(editor.quitting);
  screen.click("Save elsewhere…");
  screen.type_line(folder / "version 1.2");
  EXPECT_TRUE(load_scene(read_scene_file(folder / "version 1.2.json")).world.all<ClothId>().empty());
  EXPECT_TRUE(editor.quitting);
}

TEST_F(Panels, WhatFailsAfterASaveIsNotTakenForAFailedSave) {
  editor.save([&] { editor.open_file(folder.write("bad.json", R"({"mulli": 1, "bodies": 3})")); });
  screen.type_line(folder / "kept");
  EXPECT_EQ(screen.count("bad.json:1: bodies"), 1);
  EXPECT_EQ(screen.count("Save the scene"), 0);
  EXPECT_EQ(editor.document().file(), folder / "kept.json");
}

TEST_F(Panels, APresetGetsAPlainFileName) {
  choose("File", "Save as a preset…");
  screen.type_line("");
  EXPECT_THAT(scene_files_in(editor.folders.presets), testing::ElementsAre(folder / "user/presets/%s###é-,한-%n.json"));
  EXPECT_EQ(file_name_for("../Été"), "été.json");
}

TEST_F(Panels, OpeningAModelOffersToAddIt) {
  editor.open_file(folder.write("tip.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 2 4\n"));
  const auto answer = [&](const char* label) {
    screen.click(label);
    for (int frame = 0; frame < 1000 && screen.count("Preparing") > 0; ++frame) continue;
  };
  answer("Moving");
  EXPECT_EQ(editor.world().get(nth<BodyId>(2)).name, "tip");
  EXPECT_THAT(editor.toast.message, testing::HasSubstr("thin shell"));

  // The name is in Latin-1, and the model is 180 mm tall along z.
  editor.open_file(folder.write("caf\xe9.obj", "v 0 0 0\nv 60 0 0\nv 0 60 0\nv 0 0 180\nf 1 2 3\nf 1 2 4\n"));
  screen.click("Z");
  EXPECT_EQ(screen.count("0.06 × 0.18 × 0.06 m"), 1);
  answer("Fixed");
  EXPECT_THAT(editor.world().get(nth<BodyId>(3)).name, testing::StartsWith("caf"));
  EXPECT_NEAR(bounds_of(editor.world(), nth<BodyId>(3)).max.y, 0.18, 1e-6);

  editor.open_file(folder.write("flat.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nf 1 2 3\n"));
  answer("Convex");
  EXPECT_EQ(screen.count("flat: the points lie in one plane"), 1);
  EXPECT_THAT([&] { editor.open_file(folder.write("bad.obj", "v 0 0 0\nv 1 x 0\n")); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("bad.obj: line 2:")));
}

TEST_F(Panels, AnExportedModelOpensWithoutAFileOfItsOwn) {
  const std::size_t bodies = editor.world().all<BodyId>().size();
  choose("File", "Export a model…");
  screen.click("As it is now");
  screen.type_line(folder / "out.glb");
  editor.open_file(folder / "out.glb");
  EXPECT_EQ(editor.document().name(), "out");
  EXPECT_TRUE(editor.document().file().empty());
  EXPECT_EQ(editor.world().all<BodyId>().size(), bodies);
}

TEST_F(Panels, AnExportedPlotReplacesTheOldFileInOneStep) {
  const fs::path table = folder.write("plot.csv", "old");
  fs::create_hard_link(table, folder / "before");  // a write in place would change this link too
  add_plot(editor, "bob.y");
  ASSERT_EQ(screen.count("bob.y"), 1);
  screen.click(has_icons() ? icon::kMore : "More");
  screen.click("Export as CSV…");
  screen.type_line(table);
  screen.click("Replace");
  EXPECT_THAT(folder.read("plot.csv"), testing::HasSubstr("bob.y (m)"));
  EXPECT_THAT(folder.read("plot.csv"), testing::StartsWith("\xEF\xBB\xBFstep,"));
  EXPECT_EQ(folder.read("before"), "old");
}

TEST_F(Panels, ALongWarningKeepsClearOfTheLegends) {
  editor.workspace.display.overlays.contacts = true;
  editor.workspace.display.overlays.forces = true;
  std::string warning;
  for (int word = 0; word < 60; ++word) warning += "Q ";
  editor.notify(warning + warning + warning, true);
  window = {1280, 720};
  const std::vector<ImVec2> letters = screen.find("Q");
  ASSERT_GE(letters.size(), 180U);
  ASSERT_FALSE(legends.empty());
  for (const Rect& legend : legends) {
    for (const ImVec2& letter : letters) ASSERT_FALSE(legend.contains({letter.x, letter.y}));
  }
}

TEST_F(Panels, TheTimeKeepsClearOfTheScrubberAfterAChangeOfRate) {
  editor.open({"", R"({"mulli": 1, "world": {"rate": 1}})"}, {});
  for (int step = 0; step < 10'000; ++step) editor.document().step();
  editor.edit(SetSceneField{"rate", 1000.0F});
  screen.click("10000.00 s");
  EXPECT_FALSE(editor.workspace.playback.paused);
  screen.click("10000.00 s", -40);
  EXPECT_TRUE(editor.workspace.playback.paused);
}

TEST_F(Panels, AWarningNamesARunawayAndCountsTheOthers) {
  editor.open({"", R"({"mulli": 1, "particles": [{"name": "%s##", "position": [99999, 0, 0], "velocity": [400, 0, 0]},
                                                 {"position": [99999, 5, 0], "velocity": [400, 0, 0]}]})"},
              {});
  editor.step();
  EXPECT_EQ(screen.count("\"%s##\" flew"), 1);
  EXPECT_EQ(screen.count("and 1 more"), 1);
}

}  // namespace
}  // namespace mulli::app
