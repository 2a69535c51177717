// Variables, rules, parts and challenges in a file.
#include "scenes.hpp"

#include <mulli/internal/rules.hpp>
#include <mulli/internal/saved_run.hpp>
#include <mulli/runtime.hpp>

namespace mulli {
namespace {

using testing::HasSubstr;

std::string with_ball(const std::string& keys) {
  return R"({"mulli": 1, "bodies": [{"name": "ball", "shape": {"type": "sphere"}}], "variables": {"hits": 0},)"
         "\n" +
         keys + "}";
}

TEST(RulesInFiles, AMistakeNamesTheRuleTheColumnAndASuggestion) {
  const std::vector<std::pair<const char*, const char*>> cases{
      {R"({"when": "1 < bal.y"})", R"(a.json:2: rules[1].when: column 5: there is no "bal". Did you mean "ball"?)"},
      {R"({"while": "ball.sped"})",
       R"(rules[1].while: column 6: "ball" has no quantity "sped". Did you mean "speed"?)"},
      {R"-({"when": "toching(ball)"})-", R"(column 1: there is no function "toching". Did you mean "touching"?)"},
      {R"({"when": "hit > 2"})", R"(column 1: there is no variable "hit". Did you mean "hits"?)"},
      {R"({"when": "'é'.x && 1"})", R"(column 7: expected an operator. Write "and", "or" and "not" as words)"},
      {R"-({"when": "clamp(1, 2)"})-", R"(column 11: expected ",". Write clamp(x, least, most))"},
      {R"-({"when": "key(lft)"})-", R"(column 5: there is no key "lft". Did you mean "left"?)"},
      {R"({"when": "body[0].y"})", "column 1: a rule cannot refer to a place in a list. Give the thing a name"},
      {R"({"when": "engine.step_ms"})", R"("engine" is for plots)"},
      {R"({"when": 1, "set": {"ball.mas": 1}})",
       R"(rules[1].set.ball.mas: column 6: "ball" has no field "mas". Did you mean "mass"?)"},
      {R"({"when": 1, "set": {"ball.speed": 1}})", R"("speed" is measured, and cannot be set)"},
      {R"({"when": 1, "set": {"hits + 1": 1}})", "expected a variable, or a field"},
      {R"({"when": 1, "do": [{"message": "Got {hitz}"}]})",
       R"(rules[1].do[0].message: column 6: there is no variable "hitz")"},
      {R"({"when": 1, "do": [{"push": "ball", "impulse": [0, "1 +", 0]}]})",
       "rules[1].do[0].impulse[1]: column 4: expected a number"},
      {R"({"when": 1, "do": [{"break": "ball"}]})", R"("ball" is no joint, link or gear)"},
      {R"({"when": 1, "do": [{"remov": "ball"}]})", R"(unknown action. Did you mean "remove"?)"},
      {R"({"when": 1, "do": [{"spawn": "ball"}]})", R"("at" is missing)"},
      {R"({"set": {}})", R"(a rule has either "when" or "while")"}};
  for (const auto& [rule, message] : cases)
    EXPECT_THAT(error_of({"a.json", with_ball(std::string(R"("rules": [{"when": 1}, )") + rule + "]")}),
                HasSubstr(message));
}

TEST(RulesInFiles, BadVariablesPartsAndBoxesAreRefused) {
  const std::vector<std::pair<const char*, const char*>> cases{
      {R"("variables": {"time": 1})", "variables.time: \"time\" has a meaning"},
      {R"("variables": {"my score": 1})", "one word"},
      {R"("variables": {"a": 1, "a": 2})", "only one variable"},
      {R"("variables": {"a": {"range": [2, 1]}})", "variables.a.range: must go from less to more"},
      {R"("parts": [{"name": "p", "bodies": [{"shape": {"type": "sphere", "radius": -1}}]}])",
       "parts[0].bodies[0].shape.radius"},
      {R"("parts": [{"name": "p", "parts": [{"name": "q"}]}])", "cannot have parts"},
      {R"("parts": [{"name": "p", "cloths": [{"resolution": [1000, 1000]}]}])", "passes the limit"},
      {R"("challenge": {"box": {"cabel": 1}})",
       R"(challenge.box.cabel: there is no such part or connector. Did you mean "cable"?)"}};
  for (const auto& [keys, message] : cases)
    EXPECT_THAT(error_of({"a.json", std::string(R"({"mulli": 1, )") + keys + "}"}), HasSubstr(message));
}

TEST(RulesInFiles, ARuleWhoseThingWasDeletedIsSavedAsNotEnabled) {
  Scene scene = load(with_ball(R"("rules": [{"when": "ball.y < 0"}, {"when": "hits"}])"));
  scene.world.remove(scene.world.all<BodyId>()[0]);
  const Scene reopened = load(write_scene(scene));
  EXPECT_EQ(reopened.info.rules.at(0), (RuleDef{RuleTrigger::When, "ball.y < 0", {}, false}));
  EXPECT_TRUE(reopened.info.rules.at(1).enabled);
}

TEST(RulesInFiles, SetChangesAVariableAndKeepsItsSlider) {
  SceneSource source{
      "a.json", R"({"mulli": 1, "variables": {"angle": {"value": 1, "show": "slider"}}})", {}, {"variables.angle=0.5"}};
  EXPECT_EQ(load_scene(source).info.variables.at(0), (VariableDef{"angle", 0.5, VariableWidget::Slider}));
  source.overrides = {"variables.angel=2"};
  EXPECT_THAT(error_of(source), HasSubstr(R"(Did you mean "angle"?)"));
}

TEST(RulesInFiles, AnAddedSceneBringsItsRulesUnderItsNewNames) {
  const SceneSource source{
      "a.json",
      with_ball(R"("rules": [{"when": "ball.y < 0", "set": {"hits": "hits + 1"}, "do": [{"remove": "ball"}]}])")};
  Scene scene = load_scene(source);
  add_scene(scene, source, {0, 100, 0});
  const RuleDef& added = scene.info.rules.at(1);
  EXPECT_EQ(added.condition, "'ball 2'.y < 0");
  EXPECT_EQ(added.actions.at(0).formula, "hits_2 + 1");
  EXPECT_EQ(added.actions.at(1).target, "ball 2");
  EXPECT_EQ(scene.info.variables.at(1).name, "hits_2");
}

TEST(RulesInFiles, TheFileOfVersion1MeansWhatItDid) {
  const SceneSource source = read_scene_file(MULLI_SOURCE_DIR "/engine/tests/scene/version-1-rules.json");
  for (const std::string_view word : internal::kActionWords)
    EXPECT_THAT(source.text, HasSubstr('"' + std::string(word) + "\": "));
  Scene scene = load_scene(source);
  Runtime runtime;
  EXPECT_EQ(runtime.variable(scene, "hits"), 1);
  EXPECT_EQ(runtime.outcome(scene), Outcome::Won);
  EXPECT_EQ(scene.info.challenge.value().placed.at(0).name, "plank");
  runtime.step(scene);
  EXPECT_THAT(runtime.rule_events().warnings, testing::IsEmpty());
  EXPECT_NEAR(runtime.variable(scene, "clock"), 1, 1e-9);
}

}  // namespace
}  // namespace mulli
