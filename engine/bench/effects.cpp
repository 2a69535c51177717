// A million effect particles under gravity and drag, bouncing on a floor, against a plain copy of their arrays.
#include <mulli/world.hpp>

#include <benchmark/benchmark.h>

#include <chrono>
#include <cstring>

namespace mulli {
namespace {

/// In s.
template <class Work>
double time_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void million_effects(benchmark::State& state) {
  World world;
  world.set_threads(static_cast<int>(state.range(0)));
  world.add(BodyDef{.type = BodyType::Static, .shape = Box{{200, 1, 200}}, .position = {0, -0.5, 0}});
  const EmitterId id = world.add(EmitterDef{.position = {0, 1, 0},
                                            .rate = 400000,
                                            .spread = 0.8F,
                                            .life = {2, 3},
                                            .drag = 0.3F,
                                            .restitution = 0.5F,
                                            .cap = 1100000});
  for (int step = 0; step < 200; ++step) world.step();

  std::vector<float> copy(9 * world.get(id).cap);
  double stepping = 0;
  double copying = 0;
  for ([[maybe_unused]] const auto& iteration : state) {
    const double step = time_of([&] { world.step(); });
    state.SetIterationTime(step);
    stepping += step;
    copying += time_of([&] {
      const EffectView v = world.effects(id);
      float* to = copy.data();
      for (const auto& column : {v.x, v.y, v.z, v.vx, v.vy, v.vz, v.age, v.life, v.size}) {
        std::memcpy(to, column.data(), column.size_bytes());
        to += column.size();
      }
      benchmark::DoNotOptimize(to);
    });
  }
  state.counters["live"] = static_cast<double>(world.effects(id).x.size());
  state.counters["over_copy"] = stepping / copying;
}

BENCHMARK(million_effects)
    ->ArgName("threads")
    ->Arg(1)
    ->Arg(2)
    ->UseManualTime()
    ->Iterations(100)
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace mulli
