// Whole jobs, as a person does them: a domino run on film, a teacher's lab, and the things on the panel.
#include "document/edit/bounds.hpp"
#include "tests/support/names.hpp"
#include "tests/support/real_window.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cstring>

namespace mulli::app {
namespace {

constexpr const char* kStageWithCrate = R"({"mulli": 1, "name": "Stage", "paused": true,
  "camera": {"eye": [0, 9, 9], "target": [0, 0, 0]},
  "bodies": [
    {"type": "static", "shape": {"type": "box", "size": [200, 1, 40]}, "position": [0, -0.5, 0]},
    {"name": "crate", "shape": {"type": "box"}, "position": [-5, 2, -3], "color": "#ff00ff", "material": "wood"}]})";

constexpr glm::ivec2 kRepeatTool{384, 48};
constexpr glm::ivec2 kInspectorTab{1010, 91};

class Jobs : public InWindow {
 protected:
  Jobs() : InWindow(kStageWithCrate) {}

  /// Exports half a second at 640 × 360, and returns ffprobe's count of its width, height and frames.
  std::string export_video(const std::string& name, bool gif) {
    desktop.key("ctrl+e");
    desktop.double_click({720, 284});
    desktop.type_line("500 ms");
    desktop.click({604, 371});
    if (gif) desktop.click({645, 400});
    desktop.click({480, 493});
    desktop.key("ctrl+a");
    desktop.type_line(name);
    EXPECT_TRUE(eventually([&] { return folder.names().contains(name); }));
    Process probe(
        folder, "probe",
        {"ffprobe", "-count_frames", "-show_entries", "stream=width,height,nb_read_frames", "-of", "csv=p=0", name});
    probe.wait();
    return probe.output();
  }
};

TEST_F(Jobs, AHundredDominoesAreDrawnInOneStrokeToppleAndAreFilmed) {
  desktop.click(kAddTab);
  desktop.click(kSearchBox);
  desktop.type_line("domino");
  desktop.click(kRepeatTool);
  std::vector<glm::ivec2> spiral;
  for (int i = 0; i <= 28; ++i)
    spiral.push_back(pixel_of((3.2 - 0.07 * i) * glm::dvec3(std::cos(i / 2.8), 0, std::sin(i / 2.8))));
  desktop.drag(spiral);
  EXPECT_EQ(export_video("run.mp4", false), "640,360,15\n");

  World world = save_as("run").world;
  const std::vector<BodyId> bodies = world.all<BodyId>();
  ASSERT_GE(bodies.size(), 102U);
  const BodyId first = find_named(world, "domino");
  world.apply_impulse(first, world.rotation(first) * glm::vec3(0.5F, 0, 0),
                      world.position(first) + glm::dvec3(0, 0.12, 0));
  while (world.time() < 20) world.step();
  EXPECT_EQ(std::ranges::count_if(bodies, [&](BodyId id) { return world.position(id).y > 0.14; }), 1);  // the crate
}

TEST_F(Jobs, ALessonIsWrittenWithASliderAPredictionAndAPlotInItsFilm) {
  desktop.click(marked().centre);
  desktop.click({1000, 270}, 3);  // Friction
  desktop.click({1040, 289});     // Make a slider
  desktop.click({1252, 121});     // Edit
  desktop.click({1030, 444});     // Add a prediction
  desktop.click({1100, 524});
  desktop.type_line("g * time");
  desktop.click({1100, 574});
  desktop.type_line("crate.speed");
  desktop.click({1030, 247});  // Add a paragraph
  desktop.click({1130, 247});
  desktop.type_line("It falls.");
  desktop.click(kInspectorTab);
  desktop.click({1000, 270}, 3);
  desktop.click({1040, 316});  // Make a plot
  EXPECT_EQ(export_video("lab.gif", true), "640,360,13\n");

  const SceneInfo info = save_as("lab").info;
  const LessonDef& lesson = info.lesson.value();
  EXPECT_THAT(lesson.text, testing::ElementsAre("It falls."));
  EXPECT_EQ(lesson.sliders.at(0).field, "crate.friction");
  EXPECT_EQ(lesson.predictions.at(0).predicted, "g * time");
  EXPECT_EQ(lesson.predictions.at(0).unit, "m/s");
  EXPECT_EQ(info.plots.at(0).y.at(0), "crate.friction");
}

TEST_F(Jobs, ClothRagdollAndWebComeInOneClickEachAndAreInView) {
  for (const int x : {35, 95, 172}) desktop.click({x, 676});
  const Scene scene = save_as("card");
  const World& world = scene.world;
  EXPECT_EQ(world.all<ClothId>().size(), 1U);
  EXPECT_EQ(world.all<BodyId>().size(), 2U + 14);
  EXPECT_EQ(world.all<ParticleId>().size(), 20U);
  const View view(scene.info.camera.value(), kSceneSize);
  for (const Thing& thing :
       {Thing(world.all<ClothId>()[0]), Thing(find_named(world, "head")), Thing(world.all<AggregateId>()[0])}) {
    const glm::vec2 pixel = view.project(bounds_of(world, thing).centre()).value();
    EXPECT_EQ(glm::clamp(pixel, glm::vec2(0), view.size()), pixel);
  }
}

TEST_F(Jobs, AMoveIsRepeatedAPasteLandsAtThePointerAndKeysMoveTheCamera) {
  desktop.click(marked().centre);
  desktop.key("2");
  desktop.drag({pixel_of({-5.4, 2.5, -3.4}), pixel_of({-3.9, 2.5, -3.4})});
  desktop.send({"key", "ctrl+shift+d", "ctrl+r", "ctrl+c"});
  desktop.point(pixel_of({2, 0, 3}));
  desktop.send({"key", "ctrl+v", "F4", "o"});
  const Scene scene = save_as("moved");
  EXPECT_NEAR(scene.world.position(find_named(scene.world, "crate 2")).x, -0.5, 0.31);
  EXPECT_LT(glm::distance(scene.world.position(find_named(scene.world, "crate 3")), {2, 0.5, 3}), 0.11);
  const CameraDef above = scene.info.camera.value();
  EXPECT_TRUE(above.orthographic);
  EXPECT_NEAR(glm::normalize(above.eye - above.target).y, 1, 1e-12);
  const int before = marked().centre.y;
  desktop.send({"keydown", "w"});
  EXPECT_TRUE(eventually([&] { return marked().centre.y > before + 30 || marked().count == 0; }));
  desktop.send({"keyup", "w"});
  EXPECT_LT(save_as("flown").info.camera.value().target.z, 0);
}

TEST_F(Jobs, ALandingIsHeardUnlessItIsMuted) {
  const auto peak = [&](const std::string& file) {
    const std::string bytes = folder.read(file);
    std::vector<float> samples(bytes.size() / sizeof(float) + 1);
    std::memcpy(samples.data(), bytes.data(), bytes.size());
    return std::ranges::max(samples);
  };
  const auto drop_crate = [&](const std::string& file, const std::string& keys) {
    desktop.crash();
    desktop.launch("first.json", {"SDL_AUDIODRIVER=disk", "SDL_DISKAUDIOFILE=" + file});
    ASSERT_TRUE(eventually([&] { return marked().count > 500; }));
    const int start = marked().centre.y;
    desktop.send({"key", keys, "space"});
    ASSERT_TRUE(eventually([&] { return marked().centre.y > start + 45; }));
  };
  drop_crate("heard.raw", "shift");
  EXPECT_TRUE(eventually([&] { return peak("heard.raw") > 0.02F; }));
  drop_crate("muted.raw", "ctrl+m");
  EXPECT_TRUE(eventually(
      [&] { return folder.read("user/mulli/preferences.json").find(R"("muted": true)") != std::string::npos; }));
  EXPECT_EQ(peak("muted.raw"), 0);
}

TEST_F(Jobs, TheInterfaceFollowsTheDesktopsScale) {
  const auto tab_top = [&] {
    return desktop.find([](const glm::ivec3& c) { return c == glm::ivec3(38, 88, 126); }, {0, 0}, {60, 200}).centre.y;
  };
  const int usual = tab_top();
  desktop.crash();
  desktop.set_resources("Xft.dpi:\t120\n");
  desktop.launch("first.json");
  EXPECT_TRUE(eventually([&] { return tab_top() >= 5 * usual / 4 - 2; }));
}

}  // namespace
}  // namespace mulli::app
