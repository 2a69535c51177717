#include "scene/scene_files.hpp"

namespace mulli {
namespace {

namespace fs = std::filesystem;
using testing::EndsWith;
using testing::HasSubstr;

constexpr const char* kTetrahedron = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n";

TEST_F(SceneFiles, ASaveReplacesTheFileOrSaysWhyNotAndLeavesNothingElse) {
  save_scene(scene, file);
  EXPECT_EQ(read_scene_file(file).text, write_scene(scene));
  fs::create_directory(folder / "taken");
  EXPECT_THAT(error_from([&] { save_scene({}, folder / "taken"); }), EndsWith("taken: cannot save: Is a directory"));
  EXPECT_THAT(error_from([&] { save_scene({}, folder / "absent/a.json"); }), HasSubstr("No such file"));
  EXPECT_THAT(error_from([&] { read_scene_file(folder / "taken"); }), EndsWith("this is a directory, not a file"));
  EXPECT_EQ(folder.names(), (std::set<std::string>{"taken", "scène 공.json"}));
}

TEST_F(SceneFiles, WhatCouldNotBeOpenedAgainDoesNotReplaceAFile) {
  for (int i = 0; i < 10'000; ++i) scene.world.add(ForceFieldDef{});
  EXPECT_THAT(error_from([&] { save_scene(scene, file); }), HasSubstr("fields: this passes the limit of 10,000"));
  Scene bursts;
  for (int i = 0; i < 3; ++i)
    bursts.world.add(EmitterDef{.cap = 20'000'000, .when = EmitterTrigger::Burst, .count = 20'000'000});
  EXPECT_THAT(error_from([&] { save_scene(bursts, file); }),
              HasSubstr("opened again: emitters[2]: this passes the limit of 50,000,000 effect particles"));
  EXPECT_THAT(error_from([&] { save_scene({{.controls = {{}}}}, file); }), HasSubstr("controls[0]: a key needs"));
  EXPECT_THAT(error_from([&] { save_scene({{.daylight = 5}}, file); }), HasSubstr("daylight: must be from 0 to 1"));
  EXPECT_EQ(read_scene_file(file).text, "old");
}

TEST_F(SceneFiles, ControlCharactersAreEscapedAndComeBack) {
  const std::string name = "\"\\\n\x1b\x7f\u009bé";
  save_scene({{.name = name}}, file);
  EXPECT_THAT(read_scene_file(file).text, HasSubstr(R"("\"\\\n\u001b\u007f\u009bé")"));
  EXPECT_EQ(load_scene(read_scene_file(file)).info.name, name);
  EXPECT_THAT(error_of({"a", R"({"mulli": 1, "\u009b": 0})"}), HasSubstr(R"(a:1: \u009b: unknown key)"));
}

TEST_F(SceneFiles, ASavedSceneNoLongerNeedsItsObjFile) {
  fs::create_directory(folder / "my modèls");
  folder.write("my modèls/돌.obj", kTetrahedron);
  const TemporaryFolder elsewhere;
  save_scene(load_scene(read_scene_file(scene_naming(R"(my modèls\\돌.obj)"))), elsewhere / "b.json");
  fs::remove_all(folder / "my modèls");
  const Scene reopened = load_scene(read_scene_file(elsewhere / "b.json"));
  EXPECT_NEAR(reopened.world.mass(reopened.world.all<BodyId>().at(0)), 1000.0 / 6, 0.01);
}

}  // namespace
}  // namespace mulli
