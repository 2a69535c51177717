#include "assets/presets.hpp"
#include "document/document.hpp"
#include "tests/support/process.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <stb_image.h>

#include <algorithm>
#include <csignal>
#include <memory>
#include <sstream>
#include <thread>

namespace mulli::app {
namespace {

using testing::Contains;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* kRunScene = R"({"mulli": 1, "world": {"gravity": [0, 0, 0], "rate": 4},
  "camera": {"eye": [0, -0.5, 5], "target": [0, -0.5, 0]},
  "bodies": [{"name": "a \"b\", c", "shape": {"type": "box"}, "velocity": [4, 0, 0], "color": "#ff0000"},
             {"shape": {"type": "sphere"}, "position": [0, 50, 0]}],
  "cloths": [{"name": "sheet", "origin": [0, 20, 0], "resolution": [3, 2]}]})";

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

class CommandLine : public testing::Test {
 protected:
  CommandLine() { folder.write("a.json", kRunScene); }

  /// Runs the program and returns its exit status. `before` may name a wrapper, such as prlimit.
  int mulli(std::vector<std::string> arguments, const std::vector<std::string>& before = {}) {
    arguments.insert(arguments.begin(), MULLI_PROGRAM);
    arguments.insert(arguments.begin(), before.begin(), before.end());
    Process process(folder, "mulli", arguments);
    const int status = process.wait();
    output = process.output();
    errors = process.errors();
    return status;
  }

  [[nodiscard]] std::string hash() const { return output.substr(output.find("\"hash\""), 26); }

  TemporaryFolder folder;
  std::string output;
  std::string errors;
};

TEST_F(CommandLine, TellsItsVersionItsUseAndItsPresets) {
  ASSERT_EQ(mulli({"--version"}), 0);
  EXPECT_THAT(output, ContainsRegex("^mulli [0-9]+\\.[0-9]+\\.[0-9]+\n$"));
  ASSERT_EQ(mulli({"--help"}), 0);
  EXPECT_THAT(output, HasSubstr("shot"));
  ASSERT_EQ(mulli({"list"}), 0);
  EXPECT_THAT(lines_of(output), testing::IsSupersetOf({"box-stack", "cloth", "fountain", "ragdoll", "spring-web"}));
}

TEST_F(CommandLine, RunPrintsOneSummaryWhoseHashIgnoresTheThreads) {
  ASSERT_EQ(mulli({"run", "welcome", "--steps", "030", "--threads", "1"}), 0) << errors;
  EXPECT_THAT(lines_of(output),
              ElementsAre(ContainsRegex(R"(^\{"steps": 30, .*"step_ms": \{"mean": .*"p50": .*"p99": .*"max": .*\}$)")));
  EXPECT_EQ(errors, "");
  const std::string one_thread = hash();
  ASSERT_EQ(mulli({"run", "welcome", "--steps", "30", "--threads", "3"}), 0);
  EXPECT_EQ(hash(), one_thread);
  ASSERT_EQ(mulli({"run", "welcome", "--steps", "0"}), 0);
  EXPECT_NE(hash(), one_thread);
}

TEST_F(CommandLine, TheTraceHoldsNamedThingsAtTheFirstEveryKthAndLastStep) {
  ASSERT_EQ(mulli({"run", "a.json", "--steps", "5", "--every", "2", "--trace", "t.csv"}), 0) << errors;
  const std::vector<std::string> rows = lines_of(folder.read("t.csv"));
  ASSERT_EQ(rows.size(), 1 + 4 * 7U);
  EXPECT_EQ(rows[0], "step,time,name,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz");
  EXPECT_EQ(rows[1], R"(0,0,"a ""b"", c",0,0,0,0,0,0,1,4,0,0,0,0,0)");
  EXPECT_THAT(rows, Contains(StartsWith("0,0,sheet/2/1,1,20,1,")));
  EXPECT_THAT(rows[8], StartsWith("2,0.5,"));
  EXPECT_THAT(rows[22], StartsWith("5,1.25,"));
}

TEST_F(CommandLine, SavingASavedSceneGivesTheSameBytes) {
  ASSERT_EQ(mulli({"run", "welcome", "--steps", "40", "--save", "1.json"}), 0) << errors;
  ASSERT_EQ(mulli({"run", "1.json", "--steps", "0", "--save", "2.json"}), 0) << errors;
  EXPECT_THAT(folder.read("1.json"), HasSubstr("velocities"));
  EXPECT_TRUE(folder.read("1.json") == folder.read("2.json"));
}

TEST_F(CommandLine, BadInputGivesStatus2AndNamesTheCause) {
  folder.write("bad.json", "{\"mulli\": 1,\n\"wrld\": {}}");
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{"run", "bad.json", "--steps", "1"}, "bad.json:2: wrld: unknown key"},
      {{"bad.json"}, "bad.json:2"},
      {{"run", "absent", "--steps", "1"}, "absent: there is no such file or preset"},
      {{"run", ".", "--steps", "1"}, "directory"},
      {{"run", "a.json"}, "--steps"},
      {{"run", "a.json", "--steps", "-1"}, "--steps"},
      {{"run", "a.json", "--steps", "1.5"}, "--steps"},
      {{"run", "a.json", "--steps", "1", "--every", "0"}, "--every"},
      {{"run", "a.json", "--steps", "1", "--trace", "./a.json"}, "the scene file itself"},
      {{"run", "a.json", "--steps", "1", "--trace", "out", "--save", "./out"}, "a file each"},
      {{"run", "a.json", "--steps", "1", "extra"}, "extra"},
      {{"shot", "a.json", "-o", "a.png", "--size", "12"}, "WIDTHxHEIGHT"},
      {{"run", "a.json", "--steps", "1", "--set", "world.rat=1"}, R"(Did you mean "rate"?)"},
      {{"--set", "cloths.shet.mass=1", "a.json"}, R"(Did you mean "sheet"?)"},
      {{"shot", "a.json", "-o", "a.png", "--set", "world"}, "PATH=JSON"},
      {{"shot", "a.json", "-o", "a.png", "--show", "forces,farces"}, R"(no overlay "farces")"},
      {{"shot", "a.json", "-o", "a.png", "--select", "nobody"}, "nobody"},
      {{"shot", "a.json", "-o", "a.png", "--every", "2"}, "--frames"},
      {{"run", "car", "--steps", "1", "--hold", "rihgt"}, R"(Did you mean "right"?)"},
      {{"run", "car", "--steps", "1", "--hold", "up:soon"}, R"(found "soon")"},
      {{"run", "car", "--steps", "1", "--hold", "up:-1"}, "--hold: up:-1"},
      {{"run", "car", "--steps", "1", "--hold", "up:1:2:3"}, "KEY[:FROM[:TO]]"},
      {{"run", "car", "--steps", "1", "--hold", "up:2:1"}, "released before it is pressed"},
      {{"--nonsense"}, "--nonsense"},
  };
  for (const auto& [arguments, cause] : cases) {
    EXPECT_EQ(mulli(arguments), 2) << cause;
    EXPECT_THAT(errors, HasSubstr(cause));
    EXPECT_EQ(output, "");
  }
  EXPECT_EQ(folder.read("a.json"), kRunScene);
}

TEST_F(CommandLine, HeldKeysGiveTheSameHashInARunTheDocumentAndTheApi) {
  const auto keys_at = [](int step) {
    return KeySet()
        .set(static_cast<int>(ControlKey::Up), step >= 6 && step < 60)
        .set(static_cast<int>(ControlKey::Left), step >= 30)
        .set(static_cast<int>(ControlKey::Right), step == 15);
  };
  int keyed_presets = 0;
  for (const std::string& name : preset_names()) {
    Scene scene = load_scene(preset_source(name));
    if (scene.info.controls.empty()) continue;
    SCOPED_TRACE(name);
    ++keyed_presets;
    const auto at = [&](int step) { return std::to_string(step / double{scene.world.settings().rate}); };
    ASSERT_EQ(mulli({"run", name, "--steps", "90", "--hold", "up:" + at(6) + ":" + at(60), "--hold", "left:" + at(30),
                     "--hold", "right:" + at(15) + ":" + at(15)}),
              0)
        << errors;

    Runtime runtime;
    Document document(load_scene(preset_source(name)));
    for (int step = 0; step < 90; ++step) {
      if (keys_at(step) != runtime.keys()) document.interact(keys_at(step));
      runtime.set_keys(keys_at(step));
      document.step();
      runtime.step(scene);
    }
    EXPECT_THAT(hash(), HasSubstr(fmt::format("{:016x}", scene.world.hash())));
    EXPECT_EQ(document.world().hash(), scene.world.hash());
    document.seek(20);
    document.seek(90);
    EXPECT_EQ(document.world().hash(), scene.world.hash());
  }
  EXPECT_GE(keyed_presets, 2);
}

TEST_F(CommandLine, AHeldKeyActsIsBookedAndIsNotSaved) {
  folder.write("tilt.json", R"({"mulli": 1, "particles": [{"position": [10, 0, 0], "mass": 1}],
                                "controls": [{"key": "right", "tilt": [0, 0, 0.5]}]})");
  ASSERT_EQ(mulli({"run", "tilt.json", "--steps", "60", "--hold", "right:0.5", "--hold", "q", "--save", "b.json"}), 0);
  EXPECT_EQ(errors, "mulli: warning: --hold q: no control of the scene uses this key\n");
  const Scene saved = load_scene(read_scene_file(folder / "b.json"));
  EXPECT_NEAR(saved.world.velocity(saved.world.all<ParticleId>()[0]).x, 0.5 * 9.81 * std::sin(0.5), 1e-3);
  EXPECT_EQ(saved.world.settings().gravity, WorldDef().gravity);
  EXPECT_NEAR(std::stod(output.substr(output.find("\"remainder\":") + 12)), 0, 0.05);  // the tilt itself is 48 J
}

TEST_F(CommandLine, SetChangesTheRunAndAWrongFormulaOnlyWarns) {
  ASSERT_EQ(mulli({"run", "--set", "bodies[0].velocity=[0,0,2]", "a.json", "--set", "world.rate=2", "--set",
                   R"(plots=[{"y": ["shet.y"]}])", "--steps", "1", "--trace", "t.csv"}),
            0)
      << errors;
  EXPECT_THAT(folder.read("t.csv"), HasSubstr(R"(1,0.5,"a ""b"", c",0,0,1,)"));
  EXPECT_EQ(errors, "mulli: warning: a.json: plots[0].y[0]: there is no \"shet\"\n");
  EXPECT_EQ(folder.read("a.json"), kRunScene);
}

TEST_F(CommandLine, ASeriesOfShotsIsNumberedAndHasItsOverlays) {
  ASSERT_EQ(mulli({"shot", "--show", "velocity,boxes", "a.json", "--size", "320x200", "--frames", "2", "--every", "2",
                   "-o", "a.png"}),
            0)
      << errors;
  ASSERT_EQ(mulli({"shot", "a.json", "--show", "velocity,boxes", "--size", "320x200", "--steps", "2", "-o", "b.png"}),
            0);
  ASSERT_EQ(mulli({"shot", "a.json", "--show", "boxes", "--size", "320x200", "--steps", "2", "-o", "c.png"}), 0);
  EXPECT_FALSE(folder.read("a-0000.png").empty());
  EXPECT_FALSE(folder.read("a-0000.png") == folder.read("b.png"));
  EXPECT_TRUE(folder.read("a-0001.png") == folder.read("b.png"));
  EXPECT_FALSE(folder.read("c.png") == folder.read("b.png"));
  EXPECT_TRUE(folder.read("a-0002.png").empty());
}

TEST_F(CommandLine, AnOutputThatCannotBeWrittenGivesStatus1BeforeTheRun) {
  for (const char* option : {"--trace", "--save"}) {
    EXPECT_EQ(mulli({"run", "a.json", "--steps", "1000000000", option, "absent/file"}), 1);
    EXPECT_THAT(errors, HasSubstr("absent/file: cannot"));
  }
}

TEST_F(CommandLine, AFullDiskIsReportedAndTheTraceEndsWithAWholeStep) {
  const std::vector<std::string> little_room{"prlimit", "--fsize=2000"};
  EXPECT_EQ(mulli({"run", "a.json", "--steps", "99", "--trace", "t.csv"}, little_room), 1);
  EXPECT_EQ(errors, "mulli: t.csv: cannot write the trace: File too large\n");
  EXPECT_TRUE(folder.read("t.csv").ends_with('\n'));
  EXPECT_EQ(lines_of(folder.read("t.csv")).size() % 7, 1U);
  EXPECT_EQ(mulli({"run", "welcome", "--steps", "1", "--save", "a.json"}, little_room), 1);
  EXPECT_THAT(errors, HasSubstr("a.json: cannot save"));
  EXPECT_EQ(folder.read("a.json"), kRunScene);
  EXPECT_EQ(mulli({"shot", "a.json", "--size", "32x32", "-o", "/dev/full"}), 1);
  EXPECT_THAT(errors, HasSubstr("/dev/full: cannot save: No space left on device"));
}

TEST_F(CommandLine, APictureThatDoesNotFitLeavesTheOldOneWhole) {
  folder.write("a.png", "old");
  EXPECT_EQ(mulli({"shot", "a.json", "--size", "640x400", "-o", "a.png"}, {"prlimit", "--fsize=2000"}), 1);
  EXPECT_THAT(errors, HasSubstr("a.png: cannot save: File too large"));
  EXPECT_EQ(folder.read("a.png"), "old");
}

TEST_F(CommandLine, ANameLikeAFormulaIsTracedAsItIsWithAWarningOrAsTextForASpreadsheet) {
  std::vector<std::string> run{
      "run",     "a.json", "--steps", "0", "--set", R"(bodies[0].name="=1+1")", "--set", R"(cloths[0].name="a;@b")",
      "--trace", "t.csv"};
  ASSERT_EQ(mulli(run), 0) << errors;
  EXPECT_THAT(lines_of(folder.read("t.csv")), Contains(StartsWith("0,0,=1+1,0,")));
  EXPECT_THAT(lines_of(errors), ElementsAre(HasSubstr(R"(would take the name "=1+1" for a formula)")));
  run.emplace_back("--spreadsheet");
  ASSERT_EQ(mulli(run), 0) << errors;
  EXPECT_THAT(folder.read("t.csv"), testing::AllOf(HasSubstr("\n0,0,'=1+1,0,"), HasSubstr("\n0,0,a;'@b/2/1,1,")));
  EXPECT_THAT(folder.read("t.csv"), StartsWith("\xEF\xBB\xBFstep,"));
  EXPECT_EQ(errors, "");
}

TEST_F(CommandLine, ANameStaysTextInTheTraceAndOnTheTerminal) {
  folder.write("공 é.json", R"({"mulli": 1, "particles": [
    {"name": "%s{}\n\u001b[2J\u009b,공", "position": [99999, 0, 0], "velocity": [100, 0, 0]}]})");
  ASSERT_EQ(mulli({"run", "공 é.json", "--steps", "1", "--trace", "t.csv"}), 0) << errors;
  EXPECT_THAT(folder.read("t.csv"), HasSubstr("\n0,0,\"%s{}\n\x1b[2J\u009b,공\",99999,"));
  EXPECT_THAT(lines_of(errors), ElementsAre(HasSubstr(R"("%s{}\n\u001b[2J\u009b,공" flew)")));
  EXPECT_EQ(mulli({"check", "a\x1b[2J"}), 2);
  EXPECT_THAT(errors, StartsWith(R"(mulli: a\u001b[2J: )"));
}

TEST_F(CommandLine, WithNoDisplayTheSandboxPointsToShotAndRun) {
  EXPECT_EQ(mulli({}), 1);
  EXPECT_THAT(errors, testing::AllOf(HasSubstr("no display"), HasSubstr("mulli shot"), HasSubstr("mulli run")));
  EXPECT_THAT(errors, testing::Not(HasSubstr("\\n")));
}

TEST_F(CommandLine, AShotShowsTheSceneUprightAfterItsSteps) {
  ASSERT_EQ(mulli({"shot", "a.json", "--steps", "1", "--size", "201x100", "-o", "a.png"}), 0) << errors;
  int width = 0;
  int height = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load((folder / "a.png").c_str(), &width, &height, nullptr, 3), stbi_image_free);
  ASSERT_EQ(width, 201);
  ASSERT_EQ(height, 100);
  const auto is_red = [&](int x, int y) {
    const stbi_uc* rgb = pixels.get() + 3 * (y * width + x);
    return rgb[0] > 120 && rgb[1] < 80 && rgb[2] < 80;
  };
  EXPECT_TRUE(is_red(130, 35));
  EXPECT_FALSE(is_red(130, 65));
  EXPECT_FALSE(is_red(95, 35));
}

TEST_F(CommandLine, AnInterruptedRunLeavesATraceOfWholeSteps) {
  Process process(folder, "mulli", {MULLI_PROGRAM, "run", "cloth", "--steps", "100000000", "--trace", "t.csv"});
  while (process.running() && folder.read("t.csv").find("\n3,") == std::string::npos) std::this_thread::yield();
  ::kill(process.id(), SIGTERM);
  EXPECT_EQ(process.wait(), 128 + SIGTERM);
  const std::string text = folder.read("t.csv");
  ASSERT_EQ(text.back(), '\n');
  const std::vector<std::string> lines = lines_of(text);
  const auto in_a_step = std::ranges::count_if(lines, [](const std::string& line) { return line.starts_with("0,"); });
  EXPECT_EQ(std::ssize(lines), 1 + in_a_step * (std::stol(lines.back()) + 1));
}

TEST_F(CommandLine, WarnsOfWhatFliesAway) {
  EXPECT_EQ(mulli({"run", "a.json", "--steps", "9", "--set", "bodies[0].velocity=[90000,0,0]"}), 0);
  EXPECT_THAT(errors, HasSubstr("warning: step 5: \"a \"b\", c\" flew beyond 100 km"));
}

constexpr const char* kRuledRun = R"-({"mulli": 1, "world": {"gravity": [0, 0, 0], "rate": 4}, "variables": {"held": 0},
  "bodies": [{"name": "cart", "shape": {"type": "box"}, "velocity": [4, 0, 0]}],
  "rules": [{"while": "key(w)", "set": {"held": "held + 1"}}, {"when": "cart.x >= 4", "do": [{"remove": "cart"}, {"win": "Home"}]}]})-";

TEST_F(CommandLine, RunStopsOnAFormulaAndPrintsAndTracesOthers) {
  folder.write("r.json", kRuledRun);
  ASSERT_EQ(mulli({"run", "r.json", "--steps", "99", "--hold", "w:0:0.5", "--until", "won()", "--print", "held",
                   "--print", "-max(cart.x, 0)", "--trace-values", "v.csv", "--every", "3", "--trace", "t.csv"}),
            0);
  EXPECT_EQ(output, "2 nan\n");
  EXPECT_EQ(errors, "mulli: step 4: Home\n");
  EXPECT_THAT(lines_of(folder.read("v.csv")),
              ElementsAre("step,time,held,\"'-max(cart.x, 0)\"", "0,0,0,-0", "3,0.75,2,-3", "5,1.25,2,"));
  EXPECT_EQ(lines_of(folder.read("t.csv")).size(), 3U);
  ASSERT_EQ(mulli({"run", "r.json", "--steps", "6", "--until", "held"}), 0);
  EXPECT_THAT(output, HasSubstr(R"("variables": {"held": 0}, "outcome": "won"})"));
  EXPECT_THAT(errors, HasSubstr("did not become true in 6 steps"));
}

TEST_F(CommandLine, AMistakeInAFormulaIsRefusedBeforeTheRun) {
  folder.write("r.json", kRuledRun);
  EXPECT_EQ(mulli({"run", "r.json", "--steps", "9", "--until", "1 < crt.x"}), 2);
  EXPECT_EQ(errors, "mulli: --until \"1 < crt.x\": column 5: there is no \"crt\". Did you mean \"cart\"?\n");
  EXPECT_EQ(mulli({"run", "r.json", "--steps", "9", "--print", "held", "--trace-values", "r.json"}), 2);
}

}  // namespace
}  // namespace mulli::app
