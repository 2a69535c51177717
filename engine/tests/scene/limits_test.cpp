#include "scene/load.hpp"
#include "scene/save.hpp"
#include "scenes.hpp"
#include "temporary_folder.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

namespace mulli {
namespace {

using scene::Limits;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

std::string list_of(const std::string& key, const std::string& entry, std::size_t count) {
  std::string list = '"' + key + "\": [";
  for (; count > 0; --count) list.append(entry).append(",");
  return list + "]";
}

SceneSource scene_with(const std::string& members) {
  return {"a.json", R"({"mulli": 1, )" + members + "}",
          [](const std::string&) { return "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3 4\n"; }};
}

constexpr const char* kHead = R"("bodies": [{"name": "head", "shape": {"type": "hull", "file": "a.obj"}}], )";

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

TEST(Limits, ARefusedTextIsNamedWithItsLineAndNeverReachesTheFileThroughALink) {
  const TemporaryFolder folder;
  const std::filesystem::path file = folder.write("a.json", "old");
  const std::filesystem::path kept = folder / "a.json.refused";
  const Scene scene = load_scene(scene_with(R"("matter": [{}])"));
  const Limits limits{.grains = 1};
  const auto refusal = [&] { return error_from([&] { scene::save_within(scene, file, limits); }); };
  const std::string message = refusal();
  const std::string note = ". Its text is kept in " + kept.string() + ", where that is on line ";
  ASSERT_THAT(message, HasSubstr(note));
  EXPECT_THAT(error_from([&] { scene::load_within(read_scene_file(kept), limits); }),
              StartsWith(kept.string() + ":" + message.substr(message.rfind(' ') + 1) + ": matter[0]"));

  std::filesystem::remove(kept);
  std::filesystem::create_symlink(file, kept);
  EXPECT_THAT(refusal(), HasSubstr("is in the way"));
  std::filesystem::remove(kept);
  std::filesystem::rename(file, kept);
  std::filesystem::create_symlink(kept, file);
  EXPECT_THAT(refusal(), HasSubstr("is in the way"));
  EXPECT_EQ(folder.read("a.json"), "old");
}

/// Runs a call with only a little more memory than the process has now, and exits with its error.
template <class Call>
[[noreturn]] void exit_with_error_in_little_memory(const Call& call) {
#ifdef __SANITIZE_ADDRESS__
  constexpr rlim_t kAllowed = 600 << 20;  // bytes; AddressSanitizer quarantines freed memory
#else
  constexpr rlim_t kAllowed = 96 << 20;  // bytes
#endif
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlimit limit{pages * ::getpagesize() + kAllowed, RLIM_INFINITY};
  ::setrlimit(RLIMIT_AS, &limit);
  std::fputs(error_from(call).c_str(), stderr);
  std::_Exit(0);
}

TEST(Limits, AScenePastThemIsRefusedBeforeAnythingIsBuilt) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {list_of("particles", "{}", 2'000'001), "2,000,000 entries"},
      {list_of("cloths", R"({"resolution": [1024, 1024]})", 4), "4,000,000 points of cloth"},
      {kHead + list_of("hair", R"({"body": "head", "strands": 200000, "resolution": 32})", 2),
       "8,000,000 points of hair"},
      {list_of("matter", R"({"type": "liquid", "size": [5, 5, 5], "cap": 1000000})", 5), "4,000,000 grains"},
      {list_of("emitters", R"({"when": "burst", "count": 2e7, "cap": 2e7})", 3), "50,000,000 effect particles"},
      {list_of("aggregates", R"({"type": "web", "count": 300})", 45), "2,000,000 links"},
      {R"("name": )" + std::string(100000, '['), "32 nested brackets"},
      {R"("aggregates": [{"type": "rope", "count": 1000, "name": ")" + std::string(1000000, 'n') + "\"}]",
       "1000 bytes"},
  };
  for (const auto& one : cases) {
    EXPECT_EXIT(exit_with_error_in_little_memory([&] { load_scene(scene_with(one.first)); }),
                testing::ExitedWithCode(0), one.second);
  }
}

TEST(Limits, AFileThatIsTooLargeIsNotRead) {
  const TemporaryFolder folder;
  std::filesystem::resize_file(folder.write("a.obj", ""), scene::kLargestFile + 1);
  folder.write("a.json", scene_with(kHead).text);
  for (const char* name : {"a.obj", "a.json"}) {
    EXPECT_EXIT(exit_with_error_in_little_memory([&] { load_scene(read_scene_file(folder / name)); }),
                testing::ExitedWithCode(0), "a.obj: this passes the limit of 256 MiB");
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
