#include "limit_scenes.hpp"
#include "scene/load.hpp"
#include "scene/save.hpp"
#include "temporary_folder.hpp"

#include <fmt/core.h>

namespace mulli {
namespace {

using scene::Limits;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

TEST(Limits, AThousandBodiesThatSparkWhenHitAreWithinThem) {
  const std::string sparks = list_of("emitters", R"({"when": "impact", "body": "head"})", 1000);
  EXPECT_EQ(error_of(scene_with(kHead + sparks)), "no error");
}

struct Case {
  std::size_t Limits::*limit;
  std::size_t figure;
  std::string members;
  std::string place;
};

/// Returns, for each limit, a scene that exactly reaches a small value of that limit.
std::vector<Case> cases_at_limits() {
  return {
      {&Limits::values, 7, R"("particles": [{}, /* , */ {"name": ",["}, {},],)", "particles"},
      {&Limits::things, 3, list_of("Particles", R"({"position": [0, 0, 0]})", 3), "Particles"},
      {&Limits::systems, 3, list_of("fields", "{}", 3), "fields"},
      {&Limits::things, 22, R"("particles": [{}, {}], )" + list_of("aggregates", R"({"type": "rope", "count": 9})", 2),
       "aggregates[1]"},
      {&Limits::things, 48, list_of("aggregates", R"({"type": "cube"})", 2), "aggregates[1]"},
      {&Limits::obj_elements, 12, list_of("bodies", R"({"shape": {"type": "hull", "file": "a.obj"}})", 2),
       "bodies[1].shape.file"},
      {&Limits::cloth_points, 24, list_of("cloths", R"({"resolution": [3, 4]})", 2), "cloths[1]"},
      {&Limits::hair_points, 240, kHead + list_of("hair", R"({"body": "head", "strands": 10})", 2), "hair[1]"},
      {&Limits::root_searches, 80, kHead + list_of("hair", R"({"body": "head", "strands": 10})", 2), "hair[1]"},
      {&Limits::grains, 2000, R"("matter": [{"type": "liquid"}, {"type": "liquid", "position": [5, 0, 0]}])",
       "matter[1]"},
      {&Limits::grains, 30000, R"("matter": [{}], )" + list_of("emitters", R"({"pours": {"matter": 0}})", 2),
       "emitters[0]"},
      {&Limits::effect_particles, 450, R"("emitters": [{}, {"when": "burst"}, {"when": "impact", "cap": 50}])",
       "emitters[2]"},
  };
}

TEST(Limits, EachAdmitsItsFigureAndRefusesOneMore) {
  for (const Case& one : cases_at_limits()) {
    Limits limits;
    const auto attempt = [&] { scene::load_within(scene_with(one.members), limits); };
    limits.*one.limit = one.figure;
    EXPECT_EQ(error_from(attempt), "no error") << one.members;
    --(limits.*one.limit);
    EXPECT_THAT(error_from(attempt), StartsWith("a.json:1: " + one.place + ": this passes the limit of "));
  }
}

TEST(Limits, WhatWouldNotOpenWithinThemDoesNotReplaceAFile) {
  const TemporaryFolder folder;
  const std::filesystem::path file = folder.write("a.json", "old");
  for (const Case& one : cases_at_limits()) {
    if (one.limit == &Limits::obj_elements) continue;  // a saved scene names no file
    const Scene scene = load_scene(scene_with(one.members));
    Limits limits;
    limits.*one.limit = one.figure - 1;
    EXPECT_THAT(error_from([&] { scene::save_within(scene, file, limits); }),
                AllOf(StartsWith(file.string() + ": not saved, as it could not be opened again: "),
                      HasSubstr(": this passes the limit of ")))
        << one.members;
    EXPECT_EQ(folder.read("a.json"), "old");
    EXPECT_EQ(folder.read("a.json.refused"), write_scene(scene));
  }
}

TEST(Limits, HoldForObjFilesAndForOverrides) {
  SceneSource source = scene_with(kHead);
  EXPECT_THAT(error_from([&] { scene::load_within(source, {.obj_elements = 5}); }),
              HasSubstr("line 5: this passes the limit of 5 vertices and triangles"));
  source.overrides = {"fields=[{},{}]"};
  EXPECT_THAT(error_from([&] { scene::load_within(source, {.systems = 1}); }), HasSubstr("limit of 1 entries"));
  source.read_file = [](const std::string&) {
    std::string face = "v 0 0 0\nf";
    for (std::size_t i = 0; i <= scene::kMostCorners; ++i) face += " 1";
    return face;
  };
  EXPECT_THAT(error_of(source), AllOf(HasSubstr("line 2"), HasSubstr("10,000 corners")));
}

TEST(Limits, AHundredThousandNamedAndJoinedBodiesAreWellWithinThem) {
  constexpr std::size_t kCount = 100'000;
  std::string bodies = R"("bodies": [)";
  std::string joints = R"(], "joints": [)";
  for (std::size_t i = 0; i < kCount; ++i) {
    bodies += fmt::format(R"({{"name": "b{0}", "shape": {{"type": "box"}}, "position": [{0}, 0, 0]}},)", i);
    joints += fmt::format(R"({{"a": "b{}"}},)", i);
  }
  const Scene scene = load_scene(scene_with(bodies + joints + "]"));
  EXPECT_EQ(scene.world.get(scene.world.all<JointId>().at(kCount - 1)).a, scene.world.all<BodyId>().at(kCount - 1));
}

}  // namespace
}  // namespace mulli
