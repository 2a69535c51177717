#include "assets/presets.hpp"
#include "overlay/overlay_renderer.hpp"
#include "tests/support/editing.hpp"
#include "tools/measure_tool.hpp"

#include <cmath>
#include <random>

namespace mulli::app {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr double kAmple = 1e6;  ///< a time budget that no replay exceeds, s

void switch_all_on(Display& display) {
  for (const Field& field : fields(display.overlays)) {
    if (bool* const* flag = std::get_if<bool*>(&field.value)) **flag = true;
  }
  display.load = true;
}

/// Draws the overlays, and returns the text of all legends and labels.
std::vector<std::string> look_at(Workspace& workspace) {
  workspace.view_size = {800, 600};
  workspace.recorder.update(workspace.document, workspace.display, kAmple);
  ScenePainter painter;
  OverlayRenderer overlay_renderer;
  Annotations annotations{workspace.view()};
  overlay_renderer.paint(workspace, painter, 1, Quality::Low);
  std::vector<std::string> words;
  for (const Legend& legend : overlay_renderer.annotate(workspace, 1, annotations)) {
    for (const Legend::Row& row : legend.rows) words.push_back(row.meaning);
  }
  for (const Annotations::Label& label : annotations.labels) words.push_back(label.text);
  return words;
}

class Measuring : public Editing {
 protected:
  [[nodiscard]] double value(const std::string& text) const {
    return CompiledFormula(text, world()).read({world()}, nullptr).value;
  }
  [[nodiscard]] std::string problem(const std::string& text) const { return CompiledFormula(text, world()).problem(); }

  void advance(int steps) {
    for (int step = 0; step < steps; ++step) workspace.step();
  }
  const PlotSeries& curve(std::size_t plot = 0) {
    workspace.recorder.update(document, display, kAmple);
    return display.plots.at(plot).y.at(0);
  }
  std::string saved_formula() {
    Scene scene = copy_scene(world().snapshot(), document.info());
    curve();
    display.write_to(scene.info, scene.world);
    return load_scene({"saved", write_scene(scene)}).info.plots.at(0).y.at(0);
  }

  Display& display = workspace.display;
};

TEST_F(Measuring, FormulasDoArithmeticOnQuantitiesAndFields) {
  EXPECT_EQ(value("1 + 2 * 3 ^ 2 - 8 / 4 / 2"), 18);
  EXPECT_EQ(value("-2^2 + 2^-1 + (1 < 2) + max(1, 3)"), 0.5);
  EXPECT_EQ(value("ball.y - 'box'.y + body[2].x"), 6.5);
  EXPECT_EQ(value("floor.shape.size.x * world.rate"), 3000);
  EXPECT_NEAR(value("ball.potential_energy / (ball.mass * g)"), 4, 1e-9);
  EXPECT_NEAR(value("gap(floor, ball) + ball.shape.radius"), 4, 1e-5);
  EXPECT_TRUE(std::isnan(value("1 / 0")));
  EXPECT_EQ(CompiledFormula("rate(ball.vy - 1)", world()).unit(), "m/s²");
  EXPECT_EQ(CompiledFormula("ball.vy * 2", world()).unit(), "");
}

TEST_F(Measuring, AWrongFormulaSaysWhy) {
  EXPECT_EQ(problem("bal.y"), R"(there is no "bal")");
  EXPECT_EQ(problem("ball.sped"), R"("ball" has no quantity "sped")");
  EXPECT_EQ(problem("(1 + 2"), "expected \")\" at the end");
  EXPECT_EQ(problem("1 2"), "expected an operator at character 3");
  EXPECT_THAT(problem("root(2)"), HasSubstr("no function"));
  EXPECT_THAT(problem("'ball.y"), HasSubstr("closing quote"));
  EXPECT_THAT(problem("gap(ball, tie)"), HasSubstr("two bodies"));
  EXPECT_THAT(problem(std::string(10000, '(')), HasSubstr("too deeply"));
  std::mt19937 random(7);
  const std::array pieces{"ball", "body", "[",   "]",    "9", ".", "y", "'",      "(",
                          ")",    ",",    "gap", "rate", "-", "^", " ", "energy", "min"};
  for (int try_with_dialog = 0; try_with_dialog < 3000; ++try_with_dialog) {
    std::string text;
    for (unsigned count = random() % 8; count > 0; --count) text += pieces.at(random() % pieces.size());
    if (!problem(text).empty()) {
      EXPECT_TRUE(std::isnan(value(text))) << text;
    }
  }
}

TEST_F(Measuring, EveryQuantityOfEveryThingCanBeNamedAndRead) {
  advance(3);
  for (const Thing& thing : all_things(world())) {
    for (const Quantity& quantity : quantities_of(world(), Scope::Thing, thing)) {
      const std::string text = reference_to(world(), thing) + "." + quantity.key;
      const double read = quantity.read({world()});
      EXPECT_EQ(problem(text), "");
      if (std::isfinite(read)) {
        EXPECT_EQ(value(text), read) << text;
      }
    }
  }
}

TEST_F(Measuring, ANewPlotReachesIntoThePastAndFollowsRewindUndoAndRestart) {
  advance(40);
  display.plot("ball.vy", world());
  EXPECT_NEAR(curve().at(30), -9.81 / 2, 1e-4);
  document.seek(20);
  EXPECT_EQ(curve().readings.end(), 41U);
  edit(SetSceneField{"gravity", glm::vec3(0)});
  advance(10);
  EXPECT_EQ(curve().readings.end(), 31U);
  EXPECT_NEAR(curve().at(30), -9.81 / 3, 1e-4);
  document.undo();
  EXPECT_NEAR(curve().at(30), -9.81 / 2, 1e-4);
  document.redo();
  EXPECT_NEAR(curve().at(30), -9.81 / 3, 1e-4);
  document.restart();
  advance(5);
  EXPECT_EQ(curve().readings.end(), 6U);
  EXPECT_EQ(curve().at(5), 0);
}

TEST_F(Measuring, APlotKeepsItsPastWithoutAReplayAfterALongDragOfASlider) {
  display.plot("ball.vy", world());
  advance(40);
  for (int frame = 1; frame <= 30; ++frame)
    document.edit(SetField{{named("box")}, "friction", static_cast<float>(frame)});
  document.end_gesture();
  workspace.recorder.update(document, display, 0);
  EXPECT_NEAR(display.plots.at(0).y.at(0).at(30), -9.81 / 2, 1e-4);
}

TEST_F(Measuring, AReplayedAccountIsTheOneThatWasKeptLive) {
  display.plot("energy.edits + energy.impacts + energy.hand", world());
  advance(30);
  edit(SetField{{named("ball")}, "velocity", glm::vec3(0, -9, 0)});
  document.interact(Grab{named("box"), {0, 1, 0}});
  document.interact(MoveGrab{{0, 3, 0}});
  advance(50);
  const double live = curve().at(80);
  EXPECT_GT(live, 1000);
  display.panel.reset();
  EXPECT_TRUE(curve().readings.empty());
  EXPECT_TRUE(workspace.recorder.energy().empty());
  display.panel = Panel::Energy;
  EXPECT_EQ(curve().at(80), live);
  document.seek(10);
  curve();
  EXPECT_NEAR(workspace.recorder.energy().at(10)->edits, 0, 1e-6);
}

TEST_F(Measuring, APlottedThingMayBeRenamedAndDeleted) {
  const BodyId ball = named("ball");
  display.plot("ball.y + 1", world());
  switch_all_on(display);
  display.gauges = {{{glm::dvec3(0), ball}, {}}};
  document.select({ball});
  advance(5);
  edit(SetField{{ball}, "name", std::string("Al's ball")});
  EXPECT_EQ(saved_formula(), "'Al''s ball'.y + 1");
  edit(SetField{{ball}, "name", std::string()});
  EXPECT_EQ(saved_formula(), "body[2].y + 1");
  edit(Remove{{named("box")}});
  EXPECT_EQ(saved_formula(), "body[1].y + 1");
  edit(Remove{{ball}});
  advance(5);
  look_at(workspace);
  EXPECT_GT(curve().at(4), 4);
  EXPECT_TRUE(std::isnan(curve().at(10)));
  EXPECT_EQ(saved_formula(), "'deleted body'.y + 1");
  for (int step = 0; step < 4; ++step) document.undo();
  EXPECT_EQ(saved_formula(), "ball.y + 1");
  EXPECT_GT(curve().at(5), 4);
}

TEST(Plots, ThousandsFindTheirThingsAmongThousandsByNameAndByPlace) {
  constexpr int kThings = 20'000;
  Scene scene;
  scene.world.add(BodyDef{});
  for (int i = 0; i < kThings; ++i)
    scene.world.add(ParticleDef{.name = i % 2 == 0 ? "p" + std::to_string(i) : "", .position = {i, 0, 0}});
  for (int i = 0; i < kThings; i += 10)
    scene.info.plots.push_back({{"p" + std::to_string(i) + ".x + particle[" + std::to_string(i + 1) + "].x"}});
  scene.info.plots.push_back({{"body[1].x", "particle[20000].x", "particle[18446744073709551615].x", "cloth[0].mass"}});
  const std::vector<PlotDef> given = scene.info.plots;
  const Display display(scene);
  EXPECT_EQ(display.problems(scene.world).size(), given.back().y.size());
  display.write_to(scene.info, scene.world);
  for (std::size_t i = 0; i + 1 < given.size(); ++i) {
    ASSERT_EQ(display.plots[i].y[0].formula.read({scene.world}, nullptr).value, 20 * i + 1);
    ASSERT_EQ(scene.info.plots[i].y, given[i].y);
  }
}

TEST_F(Measuring, NoNameInATableBecomesASpreadsheetFormula) {
  edit(SetField{{named("ball")}, "name", std::string("=a;@b,\"+c")});
  display.plots.emplace_back(PlotDef{{"-box.y", reference_to(world(), named("=a;@b,\"+c")) + ".x", " =1", "\t@x"}},
                             world());
  display.panel = Panel::Plots;
  advance(1);
  const std::string csv = display.plots[0].csv(world());
  EXPECT_THAT(csv,
              testing::StartsWith("step,\"time (s)\",\"'-box.y (m)\",\"'=a;'@b,\"\"'+c'.x (m)\",\" '=1\",\"\t'@x\"\n"
                                  "0,0,-0.5,3,,\n1,0.0166666667,"));
}

TEST_F(Measuring, TimeStopsAtTheNextImpactOfTheSelection) {
  document.select({named("ball")});
  display.pause_on_impact = true;
  display.panel = Panel::Contact;
  while (!workspace.playback.paused && world().time() < 2) workspace.step();
  EXPECT_NEAR(world().time(), std::sqrt(2 * 3.5 / 9.81), 0.02);
  const std::optional<Pair> pair = inspected_pair(document, workspace.recorder);
  ASSERT_EQ(pair, Pair(named("floor"), named("ball")));
  EXPECT_EQ(workspace.recorder.last_impact(world().step_count(), pair).value().time, world().time());
}

TEST_F(Measuring, TheTimesOfAnImpactAndOfAnAccountOutlastAChangeOfRate) {
  const auto run_on_at = [&](float rate) {
    edit(SetSceneField{"rate", rate});
    advance(12);
  };
  document.select({named("ball")});
  display.pause_on_impact = true;
  display.panel = Panel::Contact;
  while (!workspace.playback.paused && world().time() < 2) workspace.step();
  const double struck = world().time();
  run_on_at(240);
  const Pair pair(named("floor"), named("ball"));
  EXPECT_EQ(workspace.recorder.last_impact(world().step_count(), pair).value().time, struck);

  display.panel = Panel::Energy;
  workspace.recorder.update(document, display, 0);
  run_on_at(30);
  EXPECT_NEAR(workspace.recorder.energy_since(), struck + 12.0 / 240, 1e-9);
}

TEST_F(Measuring, ARulerAndAProtractorMoveWithWhatTheyHold) {
  const GaugePoint ball{glm::dvec3(0), named("ball")};
  EXPECT_DOUBLE_EQ(reading_of(world(), {{}, ball}), 5);
  EXPECT_NEAR(reading_of(world(), {{{1, 0, 0}}, {}, ball}), 53.130, 1e-3);
  advance(30);
  EXPECT_NEAR(reading_of(world(), {{{3, 4, 0}}, ball}), 9.81 / 8, 0.01);
}

TEST(Overlays, TheArrowsOfABoxOnASlopeAreTheTextbooks) {
  SceneSource source = preset_source("incline");
  source.overrides = {"bodies.rubber.mass=10", "overlays.forces=true"};
  Workspace workspace(load_scene(source));
  workspace.document.select({thing_named(workspace.document.world(), "rubber").value()});
  for (int step = 0; step < 25; ++step) workspace.step();
  // The weight is 98.1 N; the normal force and the friction are that times the cosine and the sine of 18°.
  EXPECT_THAT(look_at(workspace),
              testing::IsSupersetOf({"weight 98.1 N", "normal 93.3 N", "friction 30.3 N", "sum 0 N"}));
}

TEST(Overlays, NeitherTheyNorPlotsChangeTheHash) {
  for (const char* name : {"welcome", "ragdoll", "coherence", "cloth", "lesson-broad-phases", "two-chairs"}) {
    Scene plain = load_scene(preset_source(name));
    Workspace watched(load_scene(preset_source(name)));
    const World& world = watched.document.world();
    for (int step = 0; step < 90; ++step) {
      plain.world.step();
      watched.step();
      if (step == 20) {
        switch_all_on(watched.display);
        for (const char* text : {"energy.held", "engine.cells", "impact.impulse", "body[0].force"})
          watched.display.plot(text, world);
      }
      if (step % 10 == 0) look_at(watched);
    }
    EXPECT_EQ(world.hash(), plain.world.hash()) << name;
    EXPECT_FALSE(watched.document.modified());
  }
}

std::vector<std::string> lesson_names() {
  std::vector<std::string> names = preset_names();
  std::erase_if(names, [](const std::string& name) { return !name.starts_with("lesson-"); });
  return names;
}

class EachLesson : public testing::TestWithParam<std::string> {
 protected:
  void expect_agreement(const std::string& setting) {
    const auto known = [&](const Prediction& p) { return !std::isnan(p.error_at(world.step_count())); };
    while (world.time() < 20 && (world.time() < 3 || !std::ranges::all_of(lesson.predictions, known))) workspace.step();
    for (const Prediction& p : lesson.predictions) {
      EXPECT_LE(std::abs(p.error_at(world.step_count())), 0.02)
          << p.def.label << setting << ": " << p.measured.at(world.step_count()) << " against "
          << p.predicted.at(world.step_count());
    }
  }

  Workspace workspace{load_scene(preset_source(GetParam()))};
  const World& world = workspace.document.world();
  const Lesson& lesson = workspace.display.lesson.value();
};

TEST_P(EachLesson, PredictsItsMeasurementAtBothEndsOfEachSlider) {
  EXPECT_THAT(workspace.display.problems(world), IsEmpty());
  EXPECT_GE(lesson.def.text.size(), 2U);
  ASSERT_FALSE(lesson.sliders.empty() || lesson.predictions.empty());
  expect_agreement("");
  for (const LessonSlider& slider : lesson.sliders) {
    Range ends = slider.def.range;
    slider.with_property(world, [&](const ScalarProperty& property) {
      if (const Choice* choice = std::get_if<Choice>(&property.field.value))
        ends = {0, static_cast<float>(choice->words.size() - 1)};
    });
    for (const float end : {ends.min, ends.max}) {
      slider.set(workspace.document, end);
      EXPECT_EQ(slider.field.read({world}, nullptr).value, end);
      expect_agreement(" with " + slider.def.label + " at " + std::to_string(end));
      workspace.document.undo();
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Lessons, EachLesson, testing::ValuesIn(lesson_names()), name_after_preset);

TEST(Lessons, AMistakeInOneIsNamedByItsPath) {
  EXPECT_EQ(lesson_names().size(), 11U);
  SceneSource source = preset_source("lesson-springs");
  source.overrides = {"lesson.sliders[1].field=spring.tension", "lesson.predictions[0].measured=period(bo.y)"};
  const Scene scene = load_scene(source);
  const std::vector<std::string> problems = Display(scene).problems(scene.world);
  EXPECT_THAT(problems, Contains("lesson.sliders[1].field: this is not a field that can be set"));
  EXPECT_THAT(problems, Contains(R"(lesson.predictions[0].measured: there is no "bo")"));
}

}  // namespace
}  // namespace mulli::app
