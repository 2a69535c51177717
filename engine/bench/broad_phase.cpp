// A broad phase alone: each round moves some boxes, commits, and queries for each box that moved.
#include "collision/broad_phase/broad_phase.hpp"

#include <benchmark/benchmark.h>

#include <random>

namespace mulli {
namespace {

/// Boxes drift about a cube over a floor, and each overlaps about six others.
void upkeep(benchmark::State& state, BroadPhaseType type) {
  const auto count = static_cast<std::uint32_t>(state.range(0));
  const auto moving = static_cast<std::uint32_t>(state.range(1));
  const int side = static_cast<int>(std::cbrt(count)) + 1;
  std::mt19937 random(1);
  std::uniform_real_distribution<float> unit(-1, 1);
  const auto in_cube = [&] { return vec3{unit(random), unit(random), unit(random)}; };
  const auto phase = make_broad_phase(type);
  std::vector<Aabb> boxes;
  std::vector<vec3> steps;
  for (std::uint32_t i = 0; i < count; ++i) {
    const glm::uvec3 place(i % side, i / side / side, i / side % side);
    const vec3 lower = vec3(place) + 0.5F * in_cube();
    boxes.push_back({lower, lower + 0.9F + 0.2F * in_cube()});
    steps.push_back(0.08F * in_cube());
    phase->insert(i, boxes.back());
  }
  phase->insert(count, {{-200, -2, -200}, {200, 0, 200}});
  phase->commit();

  std::vector<std::uint32_t> found;
  for ([[maybe_unused]] const auto& iteration : state) {
    for (std::uint32_t i = 0; i < count; i += count / moving) {
      for (int axis = 0; axis < 3; ++axis) {
        const float from_middle = boxes[i].lower[axis] - 0.5F * static_cast<float>(side);
        if (2 * std::abs(from_middle) > static_cast<float>(side))
          steps[i][axis] = std::copysign(steps[i][axis], -from_middle);
      }
      boxes[i] = {boxes[i].lower + steps[i], boxes[i].upper + steps[i]};
      phase->move(i, boxes[i]);
    }
    phase->commit();
    for (std::uint32_t i = 0; i < count && state.range(2) != 0; i += count / moving) {
      found.clear();
      phase->query(boxes[i], found);
    }
  }
}

void sizes(benchmark::internal::Benchmark* benchmark) {
  benchmark->ArgNames({"boxes", "moving", "queries"})->Unit(benchmark::kMicrosecond)->Iterations(200);
  benchmark->Args({8000, 8000, 0})->Args({8000, 8000, 1})->Args({100000, 100, 1});
}

BENCHMARK_CAPTURE(upkeep, bvh, BroadPhaseType::Bvh)->Apply(sizes);
BENCHMARK_CAPTURE(upkeep, octree, BroadPhaseType::Octree)->Apply(sizes);
BENCHMARK_CAPTURE(upkeep, grid, BroadPhaseType::Grid)->Apply(sizes);

}  // namespace
}  // namespace mulli
