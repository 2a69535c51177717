// A million effect particles under gravity and drag, bouncing on a floor, against a plain copy of their arrays;
// and the cost of fields and of forces between particles.
#include <mulli/world.hpp>

#include <benchmark/benchmark.h>

#include <chrono>
#include <cmath>
#include <cstring>

namespace mulli {
namespace {

/// The time that `work` takes, s.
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
      const EffectView now = world.effects(id);
      float* to = copy.data();
      for (const auto& column : {now.x, now.y, now.z, now.vx, now.vy, now.vz, now.age, now.life, now.size}) {
        std::memcpy(to, column.data(), column.size_bytes());
        to += column.size();
      }
      benchmark::DoNotOptimize(to);
    });
  }
  state.counters["live"] = static_cast<double>(world.effects(id).x.size());
  const EffectView v = world.effects(id);
  state.counters["bytes_each"] =
      9.0 * sizeof(float) * static_cast<double>(v.y.data() - v.x.data()) / state.counters["live"];
  state.counters["over_copy"] = stepping / copying;
}

BENCHMARK(million_effects)
    ->ArgName("threads")
    ->Arg(1)
    ->Arg(2)
    ->UseManualTime()
    ->Iterations(100)
    ->Unit(benchmark::kMillisecond);

/// A ball of particles in free space, one to each cube of 0.2 m: the radius is ∛(3/4π) × 0.2 m = 0.124 m times ∛count.
void effect_forces(benchmark::State& state, EmitterDef def, const std::optional<ForceFieldDef>& field) {
  World world({.gravity = glm::vec3(0)});
  def.when = EmitterTrigger::Burst;
  def.cap = def.count;
  def.life = {100, 100};
  def.spread = 3.14F;
  def.speed = {0, 1};
  def.zone = {.type = ZoneType::Sphere, .radius = 0.124F * std::cbrt(static_cast<float>(def.count))};
  world.add(def);
  if (field) world.add(*field);
  for (int step = 0; step < 2; ++step) world.step();
  for ([[maybe_unused]] const auto& iteration : state) world.step();
}

void briefly(benchmark::internal::Benchmark* run) { run->UseRealTime()->Iterations(30)->Unit(benchmark::kMillisecond); }

BENCHMARK_CAPTURE(effect_forces, vortex_1M, {.count = 1000000}, ForceFieldDef{.type = ForceFieldType::Vortex})
    ->Apply(briefly);
BENCHMARK_CAPTURE(effect_forces, turbulence_1M, {.count = 1000000}, ForceFieldDef{.type = ForceFieldType::Turbulence})
    ->Apply(briefly);
BENCHMARK_CAPTURE(effect_forces, attraction_20k, EmitterDef{.count = 20000, .attraction = 1e-4F}, {})->Apply(briefly);
BENCHMARK_CAPTURE(effect_forces, flock_20k, EmitterDef{.count = 20000, .flock_radius = 0.5F}, {})->Apply(briefly);

}  // namespace
}  // namespace mulli
