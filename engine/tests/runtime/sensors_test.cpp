// The logic, the arithmetic and the sensors of formulas.
#include "ruled_scene.hpp"

#include "core/rng.hpp"
#include "runtime/portable_math.hpp"

#include <fmt/core.h>
#include <glm/gtc/quaternion.hpp>

#include <cmath>

namespace mulli {
namespace {

TEST(FormulaLogic, OperatorsBindAsInATextbook) {
  const RuledScene run(
      R"("bodies": [{"name": "not", "shape": {"type": "box"}, "position": [2, 0, 0], "friction": 0.3}], "variables": {"order": 3})");
  const std::vector<std::pair<const char*, double>> cases{{"1 or 0 and 0", 1},
                                                          {"not 1 < 0 and 2 >= 2", 1},
                                                          {"not (1 or 0)", 0},
                                                          {"not not 5", 1},
                                                          {"not.x + order", 5},
                                                          {"1 + 1 = 2", 1},
                                                          {"1 == 2", 0},
                                                          {"1 != 2", 1},
                                                          {"3 <= 2", 0},
                                                          {"0.1 + 0.2 = 0.3", 1},
                                                          {"not.friction = 0.3", 1},
                                                          {"1000000 = 1000001", 0},
                                                          {"if(0, 1 / 0, 4)", 4},
                                                          {"clamp(7, -1, 2) + clamp(-7, -1, 2)", 1},
                                                          {"mod(-1, 3)", 2},
                                                          {"floor(-1.5) + round(2.6)", 1},
                                                          {"(-2)^3 + 4^0.5", -6},
                                                          {"true and not false", 1}};
  for (const auto& [text, value] : cases) EXPECT_EQ(run[text], value) << text;
}

TEST(FormulaLogic, DeepNestingIsRefusedAndALongFormulaIsNot) {
  const RuledScene run(R"("seed": 1)");
  const auto repeated = [](const std::string& text, int count) {
    std::string all;
    for (int i = 0; i < count; ++i) all += text;
    return all;
  };
  for (const char* opening : {"not ", "-", "(", "2^", "1 or 1 and 1 < 1 + 1 * if(1, 1, "})
    EXPECT_THAT(error_from([&] { std::ignore = run[repeated(opening, 100'000) + "1"]; }),
                testing::HasSubstr("too deeply"));
  EXPECT_EQ(run[repeated("1 + ", 100'000) + "1"], 100'001);
}

TEST(FormulaLogic, PortableFunctionsAgreeWithTheLibrary) {
  Rng rng(1, 0);
  for (int i = 0; i < 5000; ++i) {
    const double x = 300.0 * rng.signed_unit() * rng.unit();
    const double unit = rng.signed_unit();
    EXPECT_NEAR(portable::sin(x), std::sin(x), 1e-14);
    EXPECT_NEAR(portable::cos(x), std::cos(x), 1e-14);
    EXPECT_NEAR(portable::tan(unit), std::tan(unit), 1e-13);
    EXPECT_NEAR(portable::asin(unit), std::asin(unit), 1e-13);
    EXPECT_NEAR(portable::acos(unit), std::acos(unit), 1e-13);
    EXPECT_NEAR(portable::atan2(x, unit), std::atan2(x, unit), 1e-13);
    EXPECT_NEAR(portable::exp(x) / std::exp(x), 1, 1e-15);
    EXPECT_NEAR(portable::log(std::exp(x)), x, 1e-13);
    EXPECT_NEAR(portable::pow(std::abs(x), 3 * unit) / std::pow(std::abs(x), 3 * unit), 1, 1e-13);
  }
  for (const double undefined : {portable::asin(2), portable::log(-1), portable::pow(-1, 0.3), portable::sin(HUGE_VAL),
                                 portable::exp(std::nan(""))})
    EXPECT_TRUE(std::isnan(undefined));
}

TEST(FormulaLogic, RandomIsUniformAndFollowsTheSeed) {
  const auto draws = [](int seed) {
    RuledScene run(fmt::format(
        R"-("seed": {}, "variables": {{"a": 0, "b": 0, "mean_a": 0, "square": 0, "product": 0}}, "rules": [{{"while": 1,
      "set": {{"a": "random(2, 4) - 3", "b": "random(-1, 1)", "mean_a": "mean(a)", "square": "mean(a * a)", "product": "mean(a * b)"}}}}])-",
        seed));
    run.run(4000);
    return glm::dvec3(run["mean_a"], run["square"], run["product"]);
  };
  EXPECT_LT(glm::distance(draws(0), {0, 1.0 / 3, 0}), 0.03);
  EXPECT_EQ(draws(1), draws(1));
  EXPECT_NE(draws(1), draws(2));
}

TEST(Sensors, TimersAndKeys) {
  RuledScene run(R"-("variables": {"held": 0, "ago": -1, "ticks": 0}, "rules": [
    {"while": 1, "set": {"held": "timer(key(w))", "ago": "since(key(w))", "ticks": "ticks + every(0.1)"}}])-");
  run.run(6);
  EXPECT_EQ(run["ago"], -1);
  run.runtime.press(ControlKey::W);
  run.run(31);
  EXPECT_NEAR(run["held"], 0.5, 1e-12);
  run.runtime.release(ControlKey::W);
  run.run(24);
  EXPECT_EQ(run["held"], 0);
  EXPECT_NEAR(run["ago"], 0.4, 1e-12);
  EXPECT_EQ(run["ticks"], 11);
}

TEST(Sensors, AThinGateSeesWhatPassesItAtAnySpeedAndNotWhatMissesIt) {
  for (const char* thing : {R"("bodies": [{"name": "shot", "shape": {"type": "sphere", "radius": 0.02}, )",
                            R"("particles": [{"name": "shot", "radius": 0.02, )"}) {
    for (const auto& [speed, height] : {std::pair(2, 0.0), {37, 0.0}, {300, 0.51}, {300, 0.53}}) {
      RuledScene run(
          fmt::format(R"-("world": {{"gravity": [0, 0, 0]}}, {} "position": [-1.234, {}, 0], "velocity": [{}, 0, 0]}}],
        "variables": {{"passes": 0}})-",
                      thing, height, speed));
      run.scene.world.add(
          BodyDef{.name = "gate", .type = BodyType::Static, .shape = Box{{0.01F, 1, 1}}, .sensor = true});
      run.scene.info.rules.push_back({RuleTrigger::When, "touching(gate, shot)"});
      run.scene.info.rules[0].actions.push_back({.target = "passes", .formula = "passes + 1"});
      run.run(60);
      EXPECT_EQ(run["passes"], height < 0.52 ? 1 : 0) << thing << speed;
    }
  }
}

TEST(Sensors, TouchingSeesParticlesAggregatesClothAndSleepers) {
  RuledScene run(kBallAndWheel + R"-("particles": [{"name": "p", "position": [3, 1, 3], "restitution": 0.5}],
    "aggregates": [{"name": "cube", "type": "cube", "position": [-5, 1, 0]}], "cloths": [{"name": "sheet", "origin": [9, 0.3, 9], "resolution": [4, 4]}],
    "variables": {"first": 0}, "rules": [{"when": "touching(ground, p) and first = 0", "set": {"first": "time"}}])-");
  run.run(1);
  EXPECT_EQ(run["touching(p, ground) + touching(cube, ground) + touching(sheet, ground) + touching(ball)"], 0);
  run.run(600);
  EXPECT_NEAR(run["first"], std::sqrt(2 * (1 - run["p.radius"]) / 9.81), 1.0 / 60);
  EXPECT_EQ(run["ball.asleep"], 1);
  for (const char* formula : {"touching(p, ground)", "touching(ground, cube)", "touching(sheet, ground)",
                              "touching(ball, ground)", "touching(ball)"})
    EXPECT_EQ(run[formula], 1) << formula;
  EXPECT_EQ(run["touching(ball, p) + touching(wheel)"], 0);
}

TEST(Sensors, CountAgreesWithBruteForceAndClearEmptiesTheZone) {
  RuledScene run(
      R"-("world": {"gravity": [0, 0, 0]}, "rules": [{"when": 1, "do": [{"clear": "zone"}]}], "bodies": [{"name": "zone",
    "type": "static", "sensor": true, "shape": {"type": "box", "size": [6, 2, 4]}, "position": [1, 0, 0], "rotation": [0.3, 0.1, 0.4, 0.86]}])-");
  World& world = run.scene.world;
  const glm::quat inverse = glm::conjugate(world.rotation(world.all<BodyId>()[0]));
  Rng rng(3, 0);
  int inside = 0;
  for (int i = 0; i < 2000; ++i) {
    const glm::vec3 point = 4.0F * glm::vec3{rng.signed_unit(), rng.signed_unit(), rng.signed_unit()};
    const glm::vec3 beyond = glm::abs(inverse * (point - glm::vec3(1, 0, 0))) - glm::vec3(3, 1, 2);
    const float outside = std::max({beyond.x, beyond.y, beyond.z});  // m
    inside += outside < -1e-3F ? 1 : 0;
    if (std::abs(outside) <= 1e-3F) continue;
    i % 2 == 0 ? void(world.add(ParticleDef{.position = point, .radius = 0.05F}))
               : void(world.add(BodyDef{.shape = Sphere{0.05F}, .position = point}));
  }
  const std::ptrdiff_t before = std::ssize(world.all<BodyId>()) + std::ssize(world.all<ParticleId>());
  EXPECT_EQ(run["count(zone)"], inside);
  run.runtime.run_rules(run.scene);
  EXPECT_EQ(run["count(zone)"], 0);
  EXPECT_EQ(std::ssize(world.all<BodyId>()) + std::ssize(world.all<ParticleId>()), before - inside);
}

TEST(Sensors, ARayTurnsWithItsBodyAndEndsAtItsRange) {
  const RuledScene run(
      R"("bodies": [{"type": "static", "shape": {"type": "box", "size": [40, 1, 40]}, "position": [0, -0.5, 0]},
    {"name": "eye", "shape": {"type": "box"}, "position": [0, 3, 0], "rotation": [0, 0, 0.5, 0.8660254]}])");
  EXPECT_NEAR(run["ray(eye, 0, -2, 0, 10)"], 6, 1e-4);
  EXPECT_EQ(run["ray(eye, 0, -1, 0, 5)"], 5);
  EXPECT_TRUE(std::isnan(run["ray(eye, 0, 0, 0, 5)"]));
  EXPECT_EQ(Formula("ray(eye, 1, 0, 0, 5)", run.scene).unit(), "m");
}

}  // namespace
}  // namespace mulli
