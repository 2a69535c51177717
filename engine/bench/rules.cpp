// What 1,000 rules cost in a step. Each has a body, a hinge and a variable of its own. The world is stepped between the
// timed runs, so the rules find the caches as a step leaves them.
#include <mulli/runtime.hpp>

#include <benchmark/benchmark.h>

#include <chrono>
#include <regex>

namespace mulli {
namespace {

constexpr int kRules = 1000;

/// In each text, # stands for the rule's number.
struct RulePattern {
  RuleTrigger trigger;
  const char* condition;
  const char* target;
  const char* formula;
};

constexpr RulePattern kWatching{RuleTrigger::When, "box#.y < 0 and box#.speed > 1", "n#", "n# + 1"};
constexpr RulePattern kTouching{RuleTrigger::When, "touching(box#, floor)", "n#", "n# + 1"};
constexpr RulePattern kCounting{RuleTrigger::While, "timer(box#.y > 0) > 0.1", "n#", "n# + clamp(box#.vx, -1, 1)"};
constexpr RulePattern kDriving{RuleTrigger::While, "1", "axle#.motor_speed", "3 * cos(time + #)"};
constexpr RulePattern kRedefining{RuleTrigger::While, "1", "box#.friction", "0.5 + 0.1 * cos(time + #)"};
constexpr RulePattern kCasting{RuleTrigger::While, "1", "n#", "ray(box#, 1, 0, 0, 3)"};

Scene scene_with(const std::vector<RulePattern>& patterns) {
  Scene scene;
  World& world = scene.world;
  world.set_threads(1);
  world.add(BodyDef{.name = "floor", .type = BodyType::Static, .shape = Box{{400, 2, 400}}, .position = {0, -1, 0}});
  for (int index = 0; index < kRules; ++index) {
    const std::string number = std::to_string(index);
    const glm::dvec3 place = 2.0 * glm::dvec3(glm::ivec3(index % 32, 0, index / 32));
    world.add(BodyDef{.name = "box" + number, .position = place + glm::dvec3(0, 0.5, 0)});
    const glm::dvec3 hub = place + glm::dvec3(0, 3, 0);
    const BodyId wheel = world.add(BodyDef{.shape = Sphere{0.3F}, .position = hub});
    world.add(
        JointDef{.name = "axle" + number, .type = JointType::Hinge, .a = wheel, .anchor = hub, .motor_force = 100});
    const auto filled = [&](const char* text) { return std::regex_replace(text, std::regex("#"), number); };
    const RulePattern& pattern = patterns[index % patterns.size()];
    scene.info.variables.push_back({"n" + number});
    RuleDef& rule = scene.info.rules.emplace_back(RuleDef{pattern.trigger, filled(pattern.condition)});
    rule.actions.push_back({.target = filled(pattern.target), .formula = filled(pattern.formula)});
  }
  return scene;
}

void thousand_rules(benchmark::State& state, const std::vector<RulePattern>& patterns) {
  using Clock = std::chrono::steady_clock;
  Scene scene = scene_with(patterns);
  Runtime runtime;
  const Clock::time_point compiling = Clock::now();
  if (!runtime.run_rules(scene).warnings.empty()) return state.SkipWithError("a rule has a mistake");
  state.counters["compile_ms"] = std::chrono::duration<double, std::milli>(Clock::now() - compiling).count();
  for ([[maybe_unused]] const auto& iteration : state) {
    runtime.step(scene);
    const Clock::time_point start = Clock::now();
    runtime.run_rules(scene);
    state.SetIterationTime(std::chrono::duration<double>(Clock::now() - start).count());
  }
}

void in_steps(benchmark::internal::Benchmark* run) {
  run->UseManualTime()->Iterations(200)->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(thousand_rules, mixed, {kWatching, kTouching, kCounting, kDriving})->Apply(in_steps);
BENCHMARK_CAPTURE(thousand_rules, watching, {kWatching})->Apply(in_steps);
BENCHMARK_CAPTURE(thousand_rules, touching, {kTouching})->Apply(in_steps);
BENCHMARK_CAPTURE(thousand_rules, counting, {kCounting})->Apply(in_steps);
BENCHMARK_CAPTURE(thousand_rules, driving, {kDriving})->Apply(in_steps);
BENCHMARK_CAPTURE(thousand_rules, redefining, {kRedefining})->Apply(in_steps);
BENCHMARK_CAPTURE(thousand_rules, casting, {kCasting})->Apply(in_steps);

}  // namespace
}  // namespace mulli
