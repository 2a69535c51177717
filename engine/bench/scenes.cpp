// The three broad phases on whole scenes. The time is the broad phase's share of a step, on one thread.
#include <mulli/world.hpp>

#include <benchmark/benchmark.h>

#include <cmath>
#include <random>

namespace mulli {
namespace {

/// Weightless balls on a lattice in a closed room; one in `moving_every` starts at up to 4 m/s each way.
template <class Radius>
World room_of_balls(BroadPhaseType type, int side, int moving_every, const Radius& radius) {
  World world({.gravity = glm::vec3(0), .broad_phase = type});
  world.set_threads(1);
  const auto width = static_cast<float>(side);
  for (int wall = 0; wall < 6; ++wall) {
    const glm::vec3 axis = glm::mat3(1)[wall % 3];
    world.add(BodyDef{.type = BodyType::Static,
                      .shape = Box{400.0F - 399.0F * axis},
                      .position = axis * (wall < 3 ? -1.5F : width + 0.5F)});
  }
  std::mt19937 random(1);
  std::uniform_real_distribution<float> speed(-4, 4);
  for (int i = 0; i < side * side * side; ++i) {
    const glm::ivec3 place(i % side, i / side / side, i / side % side);
    const glm::vec3 velocity{speed(random), speed(random), speed(random)};
    if (const float size = radius(place); size > 0) {
      world.add(BodyDef{.shape = Sphere{size},
                        .position = place,
                        .velocity = i % moving_every == 0 ? velocity : glm::vec3(0),
                        .friction = 0,
                        .restitution = moving_every == 1 ? 1.0F : 0});
    }
  }
  return world;
}

void time_broad_phase(benchmark::State& state, World world) {
  for (int step = 0; step < 60; ++step) world.step();
  for ([[maybe_unused]] const auto& iteration : state) {
    world.step();
    state.SetIterationTime(world.stats().broad_phase_ms / 1000);
  }
  state.counters["bodies"] = static_cast<double>(world.all<BodyId>().size());
  state.counters["awake"] = world.stats().awake;
}

void equal_sizes(benchmark::State& state, BroadPhaseType type) {
  time_broad_phase(state, room_of_balls(type, 20, 1, [](const glm::ivec3&) { return 0.25F; }));
}

/// Radii from 1 cm to 40 cm, and eight of 3 m with room kept clear for them.
void mixed_sizes(benchmark::State& state, BroadPhaseType type) {
  std::mt19937 random(2);
  std::uniform_real_distribution<float> exponent(0, 1);
  time_broad_phase(state, room_of_balls(type, 22, 1, [&](const glm::ivec3& place) {
                     const glm::ivec3 offset = place % 11 - 5;
                     const int squared = offset.x * offset.x + offset.y * offset.y + offset.z * offset.z;
                     return squared == 0 ? 3 : squared < 12 ? 0 : 0.01F * std::pow(40.0F, exponent(random));
                   }));
}

void mostly_asleep(benchmark::State& state, BroadPhaseType type) {
  time_broad_phase(state, room_of_balls(type, 37, 101, [](const glm::ivec3&) { return 0.05F; }));
}

void timed(benchmark::internal::Benchmark* benchmark) {
  benchmark->UseManualTime()->Iterations(120)->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(equal_sizes, bvh, BroadPhaseType::Bvh)->Apply(timed);
BENCHMARK_CAPTURE(equal_sizes, octree, BroadPhaseType::Octree)->Apply(timed);
BENCHMARK_CAPTURE(equal_sizes, grid, BroadPhaseType::Grid)->Apply(timed);
BENCHMARK_CAPTURE(mixed_sizes, bvh, BroadPhaseType::Bvh)->Apply(timed);
BENCHMARK_CAPTURE(mixed_sizes, octree, BroadPhaseType::Octree)->Apply(timed);
BENCHMARK_CAPTURE(mixed_sizes, grid, BroadPhaseType::Grid)->Apply(timed);
BENCHMARK_CAPTURE(mostly_asleep, bvh, BroadPhaseType::Bvh)->Apply(timed);
BENCHMARK_CAPTURE(mostly_asleep, octree, BroadPhaseType::Octree)->Apply(timed);
BENCHMARK_CAPTURE(mostly_asleep, grid, BroadPhaseType::Grid)->Apply(timed);

}  // namespace
}  // namespace mulli
