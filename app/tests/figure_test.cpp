#include "measure/figure.hpp"
#include "tests/support/editing.hpp"

#include <random>

namespace mulli::app {
namespace {

using testing::HasSubstr;

TEST(CurveFits, RecoverAPolynomialFarFromTheOriginAndLeaveResidualsOrthogonalToIt) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> any(-1, 1);
  for (const double start : {0.0, 1e4}) {
    const glm::dvec3 wanted(any(random), any(random), any(random));
    std::vector<glm::dvec2> points;
    for (int i = 0; i < 50; ++i) {
      const double u = i / 25.0;
      points.emplace_back(start + u, glm::dot(wanted, {1, u, u * u}));
    }
    const Fit parabola = fit_curve(points, CurveFit::Parabola).value();
    EXPECT_NEAR(parabola.powers().z, wanted.z, 1e-9);
    EXPECT_NEAR(parabola.at(start), wanted.x, 1e-9);
    const Fit line = fit_curve(points, CurveFit::Line).value();
    glm::dvec2 moments(0);
    for (const glm::dvec2& point : points) moments += (point.y - line.at(point.x)) * glm::dvec2(1, point.x - start);
    EXPECT_LT(glm::length(moments), 1e-9);
    EXPECT_LT(line.r_squared, parabola.r_squared);
  }
  EXPECT_FALSE(fit_curve({{0, 0}, {1, 1}}, CurveFit::Parabola));
  EXPECT_FALSE(fit_curve({{1, 0}, {1, 1}}, CurveFit::Line));
}

TEST_F(Editing, AFitOfAFallGivesHalfOfGravityWithinTheWindowAndANameStaysTextInSvg) {
  workspace.display.plot("ball.y", world());
  Plot& plot = workspace.display.plots.at(0);
  plot.fit = CurveFit::Parabola;
  plot.y[0].name = "<script>&\x01";
  for (int step = 0; step < 120; ++step) workspace.step();
  EXPECT_LT(figure_of(plot, world(), steps_shown(plot, world())).curves[0].fit.value().r_squared, 0.99);  // it lands
  plot.window = {{{0, 0}, {0.7, 5}}};
  const Figure figure = figure_of(plot, world(), steps_shown(plot, world()));
  EXPECT_EQ(figure.curves[0].equation, "−4.905·t² + 4,  R² = 1.0000");
  EXPECT_THAT(figure_svg(figure), HasSubstr(">&lt;script&gt;&amp; "));
}

TEST_F(Editing, ChangesToTheDisplayAreUndoneInTurnWithEditsAndAreSaved) {
  Display& display = workspace.display;
  workspace.change_display("measure", [&](Display& d) { d.gauges.push_back({{}, {{0, 1, 0}, named("ball")}}); });
  edit(Remove{{named("wheel")}});
  for (const char* text : {"a", "ab"})
    workspace.change_display("write", [&](Display& d) { d.set_lesson(LessonDef{.text = {text}}, world()); });
  run(5);
  workspace.undo();
  EXPECT_FALSE(display.lesson);
  EXPECT_EQ(world().step_count(), 5U);
  workspace.undo();
  workspace.undo();
  EXPECT_TRUE(display.gauges.empty());
  for (int i = 0; i < 3; ++i) workspace.redo();
  workspace.playback.time_scale = 0.25F;
  Scene scene = copy_scene(world().snapshot(), {});
  workspace.save_hook()(scene);
  const Workspace reopened(load_scene({"saved", write_scene(scene)}));
  EXPECT_EQ(reopened.display.lesson.value().def.text.at(0), "ab");
  EXPECT_EQ(reopened.display.gauges.at(0).at(1).on, Target(find_named(reopened.document.world(), "ball")));
  EXPECT_EQ(reopened.playback.time_scale, 0.25F);
}

}  // namespace
}  // namespace mulli::app
