#include <mulli/runtime.hpp>

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

namespace mulli {
namespace {

constexpr const char* kMeasuredScene = R"({"mulli": 1,
  "bodies": [{"name": "floor", "type": "static", "shape": {"type": "box", "size": [9, 1, 9]}, "position": [0, -3.5, 0]},
             {"name": "ball", "shape": {"type": "sphere", "radius": 0.5}, "position": [3, -0.5, 0], "mass": 2}],
  "particles": [{"name": "hook", "position": [0, 1, 0], "pinned": true}, {"name": "bob", "velocity": [0.1, 0, 0]}],
  "links": [{"type": "rod", "a": "hook", "b": "bob"}]})";

class Formulas : public testing::Test {
 protected:
  [[nodiscard]] std::string error_of(const std::string& text) const {
    try {
      return "compiled, with the unit " + Formula(text, world).unit();
    } catch (const Error& error) {
      return error.what();
    }
  }

  /// Evaluates the formula now and after each step, and returns the last value.
  double follow(Formula& formula, int steps) {
    double value = formula.evaluate(world);
    for (int step = 0; step < steps; ++step) {
      world.step();
      value = formula.evaluate(world);
    }
    return value;
  }

  World world = load_scene({"scene", kMeasuredScene}).world;
};

TEST_F(Formulas, ReadQuantitiesAndFieldsAndKnowTheirUnit) {
  EXPECT_EQ(Formula("ball.x * ball.mass + body[1].shape.radius", world).evaluate(world), 6.5);
  Formula acceleration("rate(ball.vy)", world);
  EXPECT_EQ(acceleration.unit(), "m/s²");
  EXPECT_NEAR(follow(acceleration, 5), -9.81, 1e-3);
}

TEST_F(Formulas, BadTextThrowsItsCause) {
  EXPECT_EQ(error_of("bal.y"), R"(formula: there is no "bal")");
  EXPECT_EQ(error_of("1 2"), "formula: expected an operator at character 3");
  EXPECT_THAT(error_of(""), testing::StartsWith("formula: expected a number"));
}

TEST_F(Formulas, MeasureThePeriodOfAPendulum) {
  Formula period("period(bob.x)", world);
  EXPECT_NEAR(follow(period, 240), 2 * std::numbers::pi / std::sqrt(9.81), 0.01);
}

TEST_F(Formulas, CountEachStepOnceAndCanBeRewound) {
  Formula mean("mean(time)", world);
  follow(mean, 10);
  const Snapshot snapshot = world.snapshot();
  Formula saved = mean;
  EXPECT_NEAR(follow(mean, 20), 0.25, 1e-12);  // evaluates step 10 a second time
  world.restore(snapshot);
  EXPECT_NEAR(follow(saved, 20), 0.25, 1e-12);
}

TEST_F(Formulas, RememberTheLastImpact) {
  Formula speed("first(impact.speed, impact.speed)", world);
  Formula last("impact.speed", world);
  EXPECT_TRUE(std::isnan(last.evaluate(world)));
  const Snapshot start = world.snapshot();
  EXPECT_NEAR(follow(speed, 60), std::sqrt(2 * 9.81 * 2), 0.2);
  world.restore(start);
  EXPECT_GT(follow(last, 60), 0);
}

TEST_F(Formulas, AreNotANumberWithoutTheirAccountOrTheirThing) {
  const EnergyAccount account = open_account(world);
  Formula held("energy.held", world);
  EXPECT_EQ(held.evaluate(world, &account), account.held());
  EXPECT_TRUE(std::isnan(held.evaluate(world)));
  Formula height("ball.y", world);
  world.remove(world.all<BodyId>()[1]);
  EXPECT_TRUE(std::isnan(height.evaluate(world)));
}

}  // namespace
}  // namespace mulli
