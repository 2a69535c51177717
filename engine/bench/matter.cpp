// Whole steps of grains and of liquid. Real time is 16.7 ms a step.
#include <mulli/world.hpp>

#include <benchmark/benchmark.h>

namespace mulli {
namespace {

/// A block of matter collapses in a tank whose floor has this size.
void collapse(benchmark::State& state, const MatterDef& block, const glm::vec2& floor) {
  World world({.sleep = false});
  world.set_threads(static_cast<int>(state.range(0)));
  world.add(BodyDef{.type = BodyType::Static, .shape = Box{{40, 1, 40}}, .position = {0, -0.5, 0}});
  for (const double side : {-0.5, 0.5}) {
    world.add(BodyDef{.type = BodyType::Static, .shape = Box{{1, 8, 8}}, .position = {side * (floor.x + 1), 4, 0}});
    world.add(BodyDef{.type = BodyType::Static, .shape = Box{{8, 8, 1}}, .position = {0, 4, side * (floor.y + 1)}});
  }
  const MatterId matter = world.add(block);
  for ([[maybe_unused]] const auto& iteration : state) world.step();
  state.counters["count"] = static_cast<double>(world.points(matter).size());
}

void grains(benchmark::State& state) {
  collapse(state, {.position = {0, 0.86, 0}, .size = {1.36F, 1.72F, 1.35F}}, {2, 2});
}

void liquid(benchmark::State& state) {
  collapse(state, {.type = MatterType::Liquid, .position = {-0.75, 0.625, 0}, .size = {1, 1.25F, 1}}, {2.5F, 1});
}

void timed(benchmark::internal::Benchmark* benchmark) {
  benchmark->ArgName("threads")->Arg(1)->Arg(2)->UseRealTime()->Iterations(240)->Unit(benchmark::kMillisecond);
}

BENCHMARK(grains)->Apply(timed);
BENCHMARK(liquid)->Apply(timed);

}  // namespace
}  // namespace mulli
