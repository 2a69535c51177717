#include "ruled_scene.hpp"

#include <mulli/internal/rules.hpp>

#include "runtime/number_field.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>
#include <regex>

namespace mulli {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Rules, RunInOrderAndWhenActsOnlyAsItsConditionBecomesTrue) {
  RuledScene run(R"-("variables": {"n": 0, "edges": 0, "level": 0, "twice": 0}, "rules": [
    {"while": true, "set": {"n": "n + 1", "twice": "2 * n"}},
    {"when": "mod(n, 10) >= 5", "set": {"edges": "edges + 1"}},
    {"while": "mod(n, 10) >= 5", "set": {"level": "level + 1"}},
    {"while": 1, "set": {"n": 0}, "enabled": false}])-");
  run.run(35);
  EXPECT_EQ(run["n"], 35);
  EXPECT_EQ(run["twice"], 70);
  EXPECT_EQ(run["edges"], 4);
  EXPECT_EQ(run["level"], 16);
}

TEST(Rules, CountBouncesAlikeInASmallAndALargeScene) {
  const std::string rules =
      R"-("variables": {"hits": 0}, "rules": [{"when": "touching(ball, ground)", "set": {"hits": "hits + 1"}},
    {"when": "hits = 3", "set": {"ball.gravity_scale": 0}}])-";
  RuledScene small(kBallAndWheel + rules);
  RuledScene large(kBallAndWheel + rules);
  for (int i = 0; i < 1000; ++i)
    large.scene.world.add(
        BodyDef{.shape = Box{glm::vec3(0.3F)}, .position = {-19 + i % 25 * 0.5, 0.15, -10 + (i - i % 25) * 0.02}});
  small.run(240);
  large.run(240);
  EXPECT_EQ(small["hits"], 3);
  EXPECT_NEAR(small["ball.vy"], std::pow(0.8, 3) * std::sqrt(2 * 9.81 * 2), 0.2);
  EXPECT_EQ(large["hits"], 3);
  EXPECT_NEAR(large["ball.vy"], small["ball.vy"], 1e-4);
}

TEST(Rules, DriveAMotorByAFormula) {
  RuledScene run(kBallAndWheel + R"-("rules": [{"while": 1, "set": {"axle.motor_speed": "3 * cos(time)"}}])-");
  run.run(90);
  EXPECT_NEAR(run["axle.total_angle"], 3 * std::sin(1.5), 0.05);
}

// Each number of each thing is given a new value by a rule, which must either take effect or be refused with a warning.
TEST(Rules, CanSetEveryNumberAndSwitchOfEveryKindOfThing) {
  const std::string things = kBallAndWheel + R"("particles": [{"name": "p", "position": [0, 5, 5]}],
    "links": [{"name": "l", "type": "spring", "a": "p", "b": "wheel"}], "thrusters": [{"name": "t", "body": "ball"}],
    "emitters": [{"name": "e", "rate": 1}], "fields": [{"name": "f", "type": "vortex", "zone": {"type": "sphere"}}],
    "cloths": [{"name": "c", "origin": [0, 9, 0], "resolution": [3, 3]}], "matter": [{"name": "m", "position": [9, 1, 9], "size": [0.1, 0.1, 0.1]}],
    "hair": [{"name": "h", "body": "wheel", "strands": 5}], "aggregates": [{"name": "a", "type": "cube", "position": [-9, 2, 0]}])";
  RuledScene run(things);
  const Snapshot start = run.scene.world.snapshot();
  const std::regex kDerived(R"((axle\.(y_)?axis|l\.anchor_a|m\.size)\..)");
  int set = 0;
  int refused = 0;
  for (const std::string name : {"ball", "axle", "p", "l", "t", "e", "f", "c", "m", "h", "a"}) {
    const Thing thing = internal::ThingIndex(run.scene.world).named(name).value();
    for (const internal::NumberField& field : internal::NumberField::all_of(run.scene.world, thing, "", true)) {
      const double before = field.read(run.scene.world);
      const double wanted = before == 1                             ? 0
                            : !std::isfinite(before) || before == 0 ? 1
                            : before == std::round(before)          ? before - 1
                                                                    : before / 2;
      run.scene.info.rules = {{RuleTrigger::When, "1"}};
      run.scene.info.rules[0].actions.push_back(
          {.target = name + "." + field.key(), .formula = fmt::format("{}", wanted)});
      const std::vector<std::string> warnings = Runtime().run_rules(run.scene).warnings;
      // The engine normalises a joint's axes, gives a particle no anchor, and reports no size for a block that is
      // filled.
      const bool derived = std::regex_match(name + "." + field.key(), kDerived);
      if (!warnings.empty()) {
        EXPECT_THAT(warnings[0], HasSubstr("is out of range"));
      } else if (!derived) {
        EXPECT_NEAR(field.read(run.scene.world), wanted, 1e-5 * std::max(1.0, wanted)) << name << "." << field.key();
      }
      ++(warnings.empty() ? set : refused);
      run.scene.world.restore(start);
    }
  }
  EXPECT_GT(set, 300);
  EXPECT_LT(refused, set / 8);
}

TEST(Rules, TurnABodyThroughWholeTurnsAboutEachAxis) {
  for (const char axis : {'x', 'y', 'z'}) {
    RuledScene run(fmt::format(R"-("bodies": [{{"name": "b", "type": "static", "shape": {{"type": "box"}}}}],
      "rules": [{{"while": 1, "set": {{"b.rotation.{}": "time * pi"}}}}])-",
                               axis));
    run.run(101);
    const double angle = 100.0 / 60 * std::numbers::pi;
    EXPECT_NEAR(std::abs(run[std::string("b.q") + axis] * std::sin(angle / 2) + run["b.qw"] * std::cos(angle / 2)), 1,
                1e-6)
        << axis;
  }
}

TEST(Rules, PushBreakRemoveSayPauseAndSettleTheOutcomeOnce) {
  RuledScene run(kBallAndWheel + R"-("world": {"gravity": [0, 0, 0]}, "rules": [
    {"when": 1, "do": [{"push": "ball", "impulse": [6, 0, "-2"]}, {"break": "axle"}, {"message": "{{v}} is {ball.vx} m/s"}]},
    {"when": "time > 0.1", "do": [{"remove": "wheel"}, {"pause": true}, {"win": "At {time} s"}, {"lose": "no"}]},
    {"while": "not exists(wheel)", "set": {"wheel.mass": 3, "ball.mass": "wheel.y"}, "do": [{"message": "gone"}]}])-");
  run.run(1);
  EXPECT_EQ(run["ball.vx"], 3);
  EXPECT_EQ(run["ball.vz"], -1);
  EXPECT_THAT(run.scene.world.all<JointId>(), IsEmpty());
  EXPECT_EQ(run.runtime.outcome(run.scene), Outcome::None);
  run.run(7);
  EXPECT_TRUE(run.runtime.rule_events().pause);
  run.run(10);
  EXPECT_FALSE(run.runtime.rule_events().pause);
  EXPECT_EQ(run["won() - lost()"], 1);
  EXPECT_EQ(run["ball.mass"], 2);
  EXPECT_THAT(run.messages, ElementsAre("{v} is 3 m/s", "At 0.1167 s", "gone"));
  EXPECT_THAT(run.warnings, IsEmpty());
}

TEST(Rules, SpawnCopiesOfThingsAndOfPartsWithTheirJoints) {
  RuledScene run(
      kBallAndWheel +
      R"-("world": {"gravity": [0, 0, 0]}, "aggregates": [{"name": "cube", "type": "cube", "position": [9, 3, 9]}],
    "parts": [{"name": "pair", "bodies": [{"name": "a", "shape": {"type": "box"}, "position": [0, 7, 0]}, {"name": "b", "shape": {"type": "box"}, "position": [2, 7, 0]}],
               "joints": [{"type": "weld", "a": "a", "b": "b", "anchor": [1, 7, 0]}]}],
    "rules": [{"when": 1, "do": [{"spawn": "ball", "at": [0, 10, 0], "velocity": [1, 0, 0]}, {"spawn": "pair", "at": [0, 20, 0]},
                                 {"spawn": "cube", "at": [0, 30, 0]}]}])-");
  const World& world = run.scene.world;
  const std::size_t links = world.all<LinkId>().size();
  run.run(60);
  const std::vector<BodyId> bodies = world.all<BodyId>();
  ASSERT_EQ(bodies.size(), 6U);
  EXPECT_NEAR(glm::distance(world.position(bodies[3]), {1, 10, 0}), 0, 1e-5);
  EXPECT_EQ(world.mass(bodies[3]), 2);
  EXPECT_NEAR(glm::distance(world.position(bodies[4]), {-1, 20, 0}), 0, 1e-5);
  EXPECT_EQ(world.get(world.all<JointId>().at(1)).b, bodies[5]);
  EXPECT_EQ(world.all<LinkId>().size(), 2 * links);
  EXPECT_NEAR(Formula("aggregate[1].y", world).evaluate(world), 30, 1e-4);
  EXPECT_THAT(run.warnings, IsEmpty());
}

TEST(Rules, StopSpawningAtTheCapWithOneWarningAndGoOnOnceThereIsRoom) {
  // A copy of this cloth counts 1 + 2,500 / 10.
  RuledScene run(
      R"-("world": {"gravity": [0, 0, 0]}, "cloths": [{"name": "sheet", "resolution": [50, 50], "self_collision": false}],
    "variables": {"n": 0}, "rules": [])-");
  RuleDef rule{RuleTrigger::While, "1"};
  rule.actions.push_back({.target = "n", .formula = "n + 1"});
  rule.actions.push_back({.type = ActionType::Spawn, .target = "sheet", .vector = {"0", "n", "0"}});
  run.scene.info.rules.assign(25, rule);
  run.run(3);
  EXPECT_EQ(run.scene.world.all<ClothId>().size(), 1U + 10'000 / 251);
  EXPECT_THAT(run.warnings, ElementsAre(HasSubstr("cap of 10000")));
  run.scene.world.remove(run.scene.world.all<ClothId>().back());
  run.run(1);
  EXPECT_EQ(run.scene.world.all<ClothId>().size(), 1U + 10'000 / 251);
}

TEST(Rules, CannotGrowAThingPastTheCap) {
  RuledScene run(
      R"-("emitters": [{"name": "e", "rate": 1, "cap": 20000000}], "rules": [{"when": 1, "set": {"e.rate": "1e7"}}])-");
  run.run(1);
  EXPECT_THAT(run.warnings, ElementsAre(HasSubstr("past the cap")));
  EXPECT_EQ(run["e.rate"], 1);
}

TEST(Rules, AreSwitchedOffByABadValueWhileTheOthersGoOn) {
  RuledScene run(kBallAndWheel + R"-("variables": {"n": 0, "x": 5, "slope": 0}, "rules": [
    {"while": 1, "set": {"x": "1 / (3 - n)"}}, {"while": "n > 5", "set": {"ball.mass": -1}}, {"when": "sqrt(7 - n)"},
    {"while": 1, "set": {"n": "n + 1", "slope": "rate(n)"}}, {"when": 1, "set": {"ball.type": 9}},
    {"when": 1, "do": [{"spawn": "ball", "at": [1e30, 0, 0]}]}])-");
  run.run(20);
  EXPECT_THAT(
      run.warnings,
      ElementsAre(HasSubstr("rules[4] (when 1) is switched off: set ball.type: 9 is out of range: must be from 0 to 2"),
                  HasSubstr("rules[5] (when 1) is switched off: spawn ball: position"),
                  "rules[0] (while 1) is switched off: set x: the value is infinite",
                  HasSubstr("rules[1] (while n > 5) is switched off: set ball.mass: -1 is out of range"),
                  HasSubstr("its condition: the value is not a number")));
  EXPECT_EQ(run["x"], 1);
  EXPECT_EQ(run["n"], 20);
  EXPECT_NEAR(run["slope"], 60, 1e-9);
}

TEST(Rules, AMistakeThatAProgramMakesIsOneWarning) {
  RuledScene run(kBallAndWheel + R"("seed": 1)");
  run.scene.info.rules.push_back({RuleTrigger::When, "bal.y < 0"});
  run.run(2);
  run.runtime.suspend(run.scene);
  run.run(2);
  EXPECT_THAT(
      run.warnings,
      ElementsAre(R"(rules[0] (when bal.y < 0) cannot run: column 1: there is no "bal". Did you mean "ball"?)"));
  EXPECT_THAT(error_from([&] { std::ignore = run.runtime.variable(run.scene, "x"); }), HasSubstr("no variable"));
}

TEST(Rules, SetTheScenesOwnValueUnderAHeldKey) {
  RuledScene run(kBallAndWheel + R"-("controls": [{"key": "up", "joint": "axle", "motor_speed": 5}],
    "rules": [{"when": "time > 0.1", "set": {"axle.motor_speed": 2, "axle.rest": 1}}])-");
  run.runtime.press(ControlKey::Up);
  run.run(12);
  EXPECT_EQ(run["axle.motor_speed"], 5);
  EXPECT_EQ(run["axle.rest"], 1);
  run.runtime.release(ControlKey::Up);
  run.run(1);
  EXPECT_EQ(run["axle.motor_speed"], 2);
}

const std::string kBusyRules =
    kBallAndWheel + R"-("seed": 7, "variables": {"hits": 0, "sum": 0, "held": 0, "clock": 0}, "rules": [
  {"when": "touching(ball, ground)", "set": {"hits": "hits + 1"}},
  {"when": "every(0.25)", "set": {"sum": "sum + random()"}, "do": [{"spawn": "ball", "at": ["random(8, 15)", 1, "random(-9, 9)"]}]},
  {"while": 1, "set": {"held": "timer(hits > 0)", "clock": "time"}},
  {"when": "time > 0.3", "do": [{"break": "axle"}]}, {"while": "exists(axle)", "set": {"axle.motor_speed": 1}},
  {"when": "time > 0.2", "set": {"sum": "1 / 0"}}])-";

TEST(Rules, RewindWithACopyOfTheRuntimeAndDoNotDependOnThreads) {
  RuledScene run(kBusyRules);
  run.scene.world.set_threads(1);
  run.run(20);
  const Snapshot world = run.scene.world.snapshot();
  const Runtime runtime = run.runtime;
  run.run(100);
  const std::tuple first(run.scene.world.hash(), run["hits"], run["sum"], run["held"]);
  run.runtime.suspend(run.scene);
  run.scene.world.restore(world);
  run.scene.world.set_threads(2);
  run.runtime = runtime;
  run.run(100);
  EXPECT_EQ(std::tuple(run.scene.world.hash(), run["hits"], run["sum"], run["held"]), first);
  EXPECT_EQ(run["hits"], 2);
}

// The ball bounces in step 39, so some of these saves come just before and just after a touch.
TEST(Rules, CarryOnFromASavedFileAtAnyStep) {
  RuledScene whole(kBusyRules);
  whole.run(120);
  for (const int step : {0, 5, 30, 37, 38, 39, 40, 41, 100}) {
    RuledScene before(kBusyRules);
    before.run(step);
    const std::string text = before.saved();
    RuledScene after(load_scene({"saved", text}));
    EXPECT_EQ(write_scene(after.scene), text);
    after.run(120 - step);
    for (const char* variable : {"hits", "sum", "held", "clock"})
      EXPECT_NEAR(after[variable], whole[variable], 1e-9) << variable << step;
    EXPECT_EQ(after.scene.world.all<BodyId>().size(), whole.scene.world.all<BodyId>().size()) << step;
    EXPECT_EQ(before.warnings.size() + after.warnings.size(), 1U) << step;
  }
}

TEST(Rules, KeepTheirStateWhenOthersAreAddedOrMoved) {
  RuledScene run(
      R"-("variables": {"once": 0, "t": 0}, "rules": [{"when": 1, "set": {"once": "once + 1"}}, {"while": 1, "set": {"t": "timer(1)"}}])-");
  run.run(30);
  std::swap(run.scene.info.rules[0], run.scene.info.rules[1]);
  run.scene.info.rules.insert(run.scene.info.rules.begin(), {RuleTrigger::When, "0"});
  run.scene.info.variables.insert(run.scene.info.variables.begin(), {"fresh", 4});
  run.run(31);
  EXPECT_EQ(run["once"], 1);
  EXPECT_NEAR(run["t"], 1, 1e-12);
  EXPECT_EQ(run.runtime.variable(run.scene, "fresh"), 4);
  run.runtime.suspend(run.scene);
  run.scene.info.rules[1].actions[0].formula = "12345678";
  run.run(1);
  EXPECT_EQ(run["t"], 12345678);
}

}  // namespace
}  // namespace mulli
