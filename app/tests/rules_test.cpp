// Rules in a document and in the panels.
#include "assets/presets.hpp"
#include "document/edit/edits.hpp"
#include "overlay/rule_overlays.hpp"
#include "scene/temporary_folder.hpp"
#include "tests/support/names.hpp"
#include "tests/support/screen.hpp"
#include "ui/rules/rule_panels.hpp"

#include <gmock/gmock.h>

namespace mulli::app {
namespace {

constexpr const char* kRuledScene = R"-({"mulli": 1,
  "bodies": [{"name": "ground", "type": "static", "shape": {"type": "box", "size": [40, 1, 40]}, "position": [0, -0.5, 0]},
             {"name": "ball", "shape": {"type": "sphere", "radius": 0.1}, "position": [0, 2.1, 0], "restitution": 0.8},
             {"name": "tall box", "shape": {"type": "box"}, "position": [4, 0.5, 0]}],
  "variables": {"hits": {"show": "readout"}, "power": {"value": 1, "show": "slider", "range": [0, 4]}, "kick": {"show": "button"}, "kicks": 0},
  "plots": [{"y": ["hits"]}, {"y": ["energy.remainder"]}],
  "rules": [{"when": "touching(ball, ground)", "set": {"hits": "hits + 1"}, "do": [{"spawn": "ball", "at": ["random(8, 12)", 3, 0]}]},
            {"when": "hits = 2", "do": [{"remove": "tall box"}, {"message": "At {ball.y}"}]},
            {"when": "kick", "set": {"kicks": "kicks + power"}},
            {"while": "ray(ball, 0, -1, 0, 9) > 99 or exists('tall box') = 7"}]})-";

class RulesInEditor : public testing::Test {
 protected:
  RulesInEditor() { editor.folders = UserFolders(folder / "user"); }

  void draw() {
    const Layout layout(kScreenSize, true, false);
    editor.workspace.view_size = layout.scene.size;
    draw_tabs(editor, "right", layout.right, right);
    draw_dashboard(editor, layout.scene);
    draw_captions(editor, layout.scene, {});
    if (!ImGui::IsAnyItemActive()) document.end_gesture();
  }

  void run(int steps) {
    for (int step = 0; step < steps; ++step) editor.step();
  }
  [[nodiscard]] double value(const char* name) const {
    return document.timeline().simulation().runtime().variable(document.scene(), name);
  }

  TemporaryFolder folder;
  EditorState editor{load_run({"scene", kRuledScene})};
  Document& document = editor.document();
  std::vector<Tab> right{rules_tab()};
  Screen screen{[this] { draw(); }};
};

TEST_F(RulesInEditor, ActAsThroughTheApiAndFollowRewindRestartAndPlots) {
  Scene scene = load_scene({"scene", kRuledScene});
  Runtime runtime;
  for (int step = 0; step < 120; ++step) runtime.step(scene);
  run(120);
  EXPECT_EQ(editor.world().hash(), scene.world.hash());
  EXPECT_EQ(editor.workspace.display.plots[0].y[0].at(120), 2);
  document.seek(50);
  EXPECT_EQ(value("hits"), 1);
  EXPECT_EQ(editor.world().all<BodyId>().size(), 4U);
  document.seek(120);
  EXPECT_EQ(editor.world().hash(), scene.world.hash());
  // A copy comes with 123 J, which must count as an edit, and not as the error of the bounces.
  EXPECT_LT(std::abs(editor.workspace.display.plots[1].y[0].at(120)), 10);
  document.restart();
  EXPECT_EQ(value("hits"), 0);
  EXPECT_EQ(editor.world().all<BodyId>().size(), 3U);
}

TEST_F(RulesInEditor, ASavedRunKeepsTheirStateAndItsStart) {
  run(120);
  document.save(folder / "a.json", Document::SaveTime::Now, {});
  Document reopened(load_run(read_scene_file(folder / "a.json")));
  EXPECT_EQ(internal::write_run(load_run(read_scene_file(folder / "a.json"))), folder.read("a.json"));
  EXPECT_EQ(reopened.rules().state().values[0], 2);
  reopened.step();
  EXPECT_THAT(reopened.rule_events().warnings, testing::IsEmpty());
  EXPECT_EQ(reopened.world().all<BodyId>().size(), 4U);
  reopened.restart();
  EXPECT_EQ(reopened.rules().state().values[0], 0);
  EXPECT_EQ(reopened.info().rules, document.info().rules);
  EXPECT_EQ(reopened.world().all<BodyId>().size(), 3U);
}

TEST_F(RulesInEditor, RenamingAThingUpdatesItsFormulasWithoutRepeatingARule) {
  run(120);
  const BodyId ball = find_named(editor.world(), "ball");
  document.edit(SetField{{ball}, "name", std::string("Jo's ball")});
  EXPECT_EQ(document.info().rules[0].condition, "touching('Jo''s ball', ground)");
  EXPECT_EQ(document.info().rules[0].actions[1].target, "Jo's ball");
  EXPECT_EQ(document.info().rules[1].actions[1].text, "At {'Jo''s ball'.y}");
  EXPECT_THROW(document.edit(SetField{{ball}, "name", std::string()}), Error);
  document.step();
  EXPECT_THAT(document.rule_events().messages, testing::IsEmpty());
  EXPECT_THAT(document.rule_events().warnings, testing::IsEmpty());
  document.restart();
  EXPECT_EQ(document.info().rules[0].actions[1].target, "Jo's ball");
  document.undo();
  EXPECT_EQ(document.info().rules[0].condition, "touching(ball, ground)");
}

TEST_F(RulesInEditor, TheTabShowsSentencesValuesAndTheMistakeOfARuleWhoseThingIsDeleted) {
  run(45);
  EXPECT_EQ(screen.count("When kick, set kicks to kicks + power."), 1);
  EXPECT_EQ(screen.count("hits 1"), 1);
  document.edit(Remove{{find_named(editor.world(), "tall box")}});
  EXPECT_EQ(screen.count(R"(there is no "tall box")"), 2);
  Annotations annotations{editor.workspace.view()};
  annotate_rays(document, annotations);
  EXPECT_TRUE(annotations.paths.empty());
  document.undo();
  annotate_rays(document, annotations);
  EXPECT_EQ(annotations.paths.size(), 2U) << "the ray, and a dot where it hits";
}

TEST_F(RulesInEditor, ARuleIsTypedEditedAndUndone) {
  screen.click("Add a rule");
  screen.type_line("bal.y < 1");
  EXPECT_EQ(screen.count(R"(Did you mean "ball"?)"), 1);
  EXPECT_EQ(document.info().rules.size(), 4U);
  screen.click("Cancel");
  screen.click("Add a rule");
  screen.type_line("ball.y < 1");
  screen.type_line("lowest_y");
  screen.click("Add the variable lowest_y");
  screen.click("Done");
  screen.type_line("ball.y");
  EXPECT_EQ(rule_sentence(document.info().rules.at(4)), "When ball.y < 1, set lowest_y to ball.y.");
  run(35);
  EXPECT_NEAR(value("lowest_y"), 0.95, 0.05);
  screen.click("set lowest_y");
  screen.click("Delete the rule");
  EXPECT_EQ(document.info().rules.size(), 4U);
  document.undo();
  EXPECT_EQ(document.info().rules.size(), 5U);
}

TEST_F(RulesInEditor, ANumberOfTheInspectorIsGivenAFormula) {
  right.insert(right.begin(), inspector_tab());
  document.select({find_named(editor.world(), "ball")});
  screen.click("Gravity scale", 0, 1);
  screen.click("Give a formula");
  screen.type_line(" - hits");
  EXPECT_EQ(rule_sentence(document.info().rules.at(4)), "Always set ball.gravity_scale to 1 - hits.");
  run(45);
  EXPECT_EQ(editor.world().get(find_named(editor.world(), "ball")).gravity_scale, 0);
}

TEST_F(RulesInEditor, ASliderIsAnEditAndAButtonAnInteraction) {
  right.clear();
  run(3);
  const ImVec2 label = screen.find("Power").at(0);
  screen.drag({label.x + 20, label.y + 28}, {label.x + 400, label.y + 28});
  EXPECT_EQ(value("power"), 4);
  screen.click("Kick");
  run(1);
  EXPECT_EQ(screen.count("Kick"), 1);
  run(2);
  EXPECT_EQ(value("kick"), 0);
  EXPECT_EQ(value("kicks"), 4);
  document.seek(0);
  document.seek(6);
  EXPECT_EQ(value("kicks"), 4);
  document.restart();
  run(6);
  EXPECT_EQ(std::pair(value("power"), value("kicks")), std::pair(4.0, 0.0));
}

TEST_F(RulesInEditor, AnAddedPresetBringsItsRulesAndTheyUseThisFloor) {
  editor.add(preset_source("catapult"));
  const RuleDef& landing = document.info().rules.back();
  EXPECT_TRUE(landing.enabled);
  EXPECT_THAT(landing.condition, testing::StartsWith("touching('ball 2', ground)"));
  run(240);
  EXPECT_NE(value("range"), 0);
}

TEST_F(RulesInEditor, NamesComplete) {
  const auto first = [&](TextKind kind, const std::string& typed) {
    const std::vector<Completion> found = completions(document.scene(), kind, typed);
    return found.empty() ? "" : typed.substr(0, typed.size() - found[0].replaces) + found[0].text;
  };
  EXPECT_EQ(first(TextKind::Formula, "1 + BA"), "1 + ball.");
  EXPECT_EQ(first(TextKind::Formula, "'tall box'.spe"), "'tall box'.speed");
  EXPECT_EQ(first(TextKind::Formula, "touching(ball, ta"), "touching(ball, 'tall box'");
  EXPECT_EQ(first(TextKind::Formula, "cla"), "clamp(");
  EXPECT_EQ(first(TextKind::Formula, "key(ri"), "key(right");
  EXPECT_EQ(first(TextKind::Formula, "0.5"), "");
  EXPECT_EQ(first(TextKind::Target, "pow"), "power");
  EXPECT_EQ(first(TextKind::Target, "ball.spe"), "");
  EXPECT_EQ(first(TextKind::Name, "tall"), "tall box");
}

TEST_F(RulesInEditor, AChallengeIsMadeWithoutAFileAndRememberedOnceSolved) {
  screen.click("Make a challenge");
  screen.click("The goal");
  screen.type_line("Bounce once");
  for (const char* item : {"Add to the box…", "Built-in parts", "Arch", "Add a rule that wins"}) screen.click(item);
  screen.type_line("hits > 0");
  screen.click("Lock and try it");
  EXPECT_EQ(screen.count("Arch, 1 left"), 1);
  run(45);
  EXPECT_EQ(screen.count("Solved"), 1);
  EXPECT_TRUE(editor.preferences.solved.empty()) << "its maker could have changed anything";
  document.save(folder / "mine.json", Document::SaveTime::Start, {});
  editor.open_file(folder / "mine.json");
  EXPECT_TRUE(editor.workspace.playback.paused);
  run(45);
  save_preferences(editor.folders, editor.preferences);
  EXPECT_THAT(load_preferences(editor.folders).solved, testing::ElementsAre("\nBounce once"));
}

/// A preset that is stepped as the sandbox steps it.
struct RuledPreset {
  explicit RuledPreset(const std::string& name) : document(load_scene(preset_source(name))) {}

  void run(double seconds) {
    const double end = document.world().time() + seconds;
    while (document.world().time() < end) {
      document.step();
      EXPECT_THAT(document.rule_events().warnings, testing::IsEmpty());
    }
  }
  [[nodiscard]] double operator[](const std::string& formula) const {
    return Formula(formula, document.scene()).evaluate(document.scene(), document.timeline().simulation().runtime());
  }

  Document document;
};

TEST(RulePresets, TheRobotSurvivesAShoveAndStopsShortOfTheWall) {
  RuledPreset robot("balancing-robot");
  robot.document.interact(HoldButton{"shove"});
  robot.document.interact(KeySet().set(static_cast<int>(ControlKey::Right)));
  robot.run(14);
  EXPECT_NEAR(robot["lean"], 0, 0.01);
  EXPECT_NEAR(robot["room"], 0.8, 0.1);
}

TEST(RulePresets, ALiftStopsAtTheFloorThatCallsIt) {
  RuledPreset lifts("lifts");
  lifts.document.edit(SetVariable{"call", 3});
  lifts.run(8);
  EXPECT_NEAR(lifts["shaft_a.travel"], 4.5, 0.005);
  EXPECT_NEAR(lifts["crate_a.y - lift_a.y"], 0.36, 0.01);
  EXPECT_GT(lifts["stops"], 4);
}

TEST(RulePresets, PinballScoresAndEndsAfterThreeBalls) {
  RuledPreset table("pinball");
  while (table["lost() + won()"] == 0 && table["time"] < 90) table.run(1);
  EXPECT_EQ(table["lost() + won()"], 1);
  EXPECT_GT(table["score"], 0);
  table.document.interact(KeySet().set(static_cast<int>(ControlKey::Left)));
  table.run(0.2);
  EXPECT_NEAR(table["left_pivot.angle"], 0.95, 0.02);
}

TEST(RulePresets, TheGatesMeasureGOnTheEarthAndOnTheMoon) {
  RuledPreset gates("timing-gates");
  gates.run(1);
  EXPECT_NEAR(gates["measured_g"], 9.81, 0.05);
  gates.document.edit(SetSceneField{"gravity", glm::vec3(0, -1.62, 0)});
  gates.document.interact(HoldButton{"drop"});
  gates.run(2);
  EXPECT_NEAR(gates["measured_g"], 1.62, 0.005);
}

}  // namespace
}  // namespace mulli::app
