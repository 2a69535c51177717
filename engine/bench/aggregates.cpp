// Whole steps of hair and of cloth that collides with itself. Real time is 16.7 ms a step.
#include <mulli/world.hpp>

#include <benchmark/benchmark.h>
#include <glm/gtc/quaternion.hpp>

namespace mulli {
namespace {

World world_with_floor(const benchmark::State& state, const glm::vec3& wind) {
  World world({.sleep = false, .wind = wind});
  world.set_threads(static_cast<int>(state.range(0)));
  world.add(BodyDef{.type = BodyType::Static, .shape = Box{{40, 1, 40}}, .position = {0, -0.5, 0}});
  return world;
}

void time_steps(benchmark::State& state, World& world) {
  for ([[maybe_unused]] const auto& iteration : state) world.step();
}

/// 2,000 strands of 16 points in the wind, on a head that a motor turns above a pair of shoulders.
void hair(benchmark::State& state) {
  World world = world_with_floor(state, {3, 0, 0});
  world.add(BodyDef{.type = BodyType::Static, .shape = Box{{0.45F, 0.1F, 0.2F}}, .position = {0, 1.4, 0}});
  const BodyId head = world.add(BodyDef{.shape = Sphere{0.11F}, .position = {0, 1.6, 0}});
  world.add(JointDef{.type = JointType::Hinge, .a = head, .anchor = {0, 1.6, 0}, .motor_speed = 3, .motor_force = 10});
  world.add(HairDef{.body = head, .strands = 2000, .resolution = 16, .length = 0.4F});
  time_steps(state, world);
}

/// A sheet of 64 × 64 points falls edge first over a ball and folds up on the floor.
void folding_cloth(benchmark::State& state) {
  World world = world_with_floor(state, glm::vec3(0));
  world.add(BodyDef{.type = BodyType::Static, .shape = Sphere{0.3F}, .position = {0, 0.3, 0}});
  world.add(ClothDef{.origin = {-1, 0.7, 0}, .u = {2, 0, 0}, .v = {0, 1.98F, 0.28F}, .resolution = {64, 64}});
  time_steps(state, world);
}

/// Ten sheets of 32 × 32 points, each turned from the last, fall on one ball.
void heap_of_cloths(benchmark::State& state) {
  World world = world_with_floor(state, glm::vec3(0));
  world.add(BodyDef{.type = BodyType::Static, .shape = Sphere{0.35F}, .position = {0, 0.35, 0}});
  for (int index = 0; index < 10; ++index) {
    const glm::quat turn = glm::angleAxis(0.6F * static_cast<float>(index), glm::vec3(0, 1, 0));
    world.add(ClothDef{.origin = turn * glm::vec3(-0.75, 0.9 + 0.15 * index, -0.75),
                       .u = turn * glm::vec3(1.5, 0.1 * (index % 3 - 1), 0),
                       .v = turn * glm::vec3(0, 0, 1.5),
                       .resolution = {32, 32},
                       .mass = 0.5F});
  }
  time_steps(state, world);
}

void timed(benchmark::internal::Benchmark* benchmark) {
  benchmark->ArgName("threads")->Arg(1)->Arg(2)->UseRealTime()->Iterations(240)->Unit(benchmark::kMillisecond);
}

BENCHMARK(hair)->Apply(timed);
BENCHMARK(folding_cloth)->Apply(timed);
BENCHMARK(heap_of_cloths)->Apply(timed);

}  // namespace
}  // namespace mulli
