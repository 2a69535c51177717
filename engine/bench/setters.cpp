// What changing a running world costs. Two equal worlds are stepped by turns, and only one of them is edited.
#include <mulli/world.hpp>

#include <benchmark/benchmark.h>

#include <array>
#include <chrono>

namespace mulli {
namespace {

struct Yard {
  World world{{.sleep = false}};
  JointId motor;
};

/// Returns 10,000 boxes in stacks of four, and a wheel on a motor.
Yard make_yard() {
  Yard yard;
  yard.world.set_threads(1);
  yard.world.add(BodyDef{.type = BodyType::Static, .shape = Box{{400, 2, 400}}, .position = {0, -1, 0}});
  for (int index = 0; index < 10000; ++index) {
    const glm::ivec3 place(index / 4 % 50, index % 4, index / 200);
    yard.world.add(BodyDef{.position = glm::dvec3(place) * glm::dvec3(2, 1, 2) + 0.5});
  }
  const BodyId wheel = yard.world.add(BodyDef{.position = {0, 20, 0}});
  yard.motor = yard.world.add(JointDef{.type = JointType::Hinge, .a = wheel, .anchor = {0, 20, 0}});
  for (int step = 0; step < 30; ++step) yard.world.step();
  return yard;
}

void motor_at_every_step(benchmark::State& state) {
  using Clock = std::chrono::steady_clock;
  // The worlds swap roles, so that a difference in where their memory lies cancels.
  std::array<Yard, 2> yards{make_yard(), make_yard()};
  std::array<double, 2> seconds{};
  int turn = 0;
  for ([[maybe_unused]] const auto& iteration : state) {
    for (int index = 0; index < 2; ++index) {
      const int edited = (turn + index) % 2;
      const Clock::time_point start = Clock::now();
      if (edited == 1) yards[index].world.set_motor(yards[index].motor, static_cast<float>(turn % 7), 1000);
      yards[index].world.step();
      seconds[edited] += std::chrono::duration<double>(Clock::now() - start).count();
    }
    ++turn;
  }
  state.counters["edited_over_plain"] = seconds[1] / seconds[0];
}

BENCHMARK(motor_at_every_step)->Iterations(400)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace mulli
