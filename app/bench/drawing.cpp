// Measures the time to build one frame's draw list, relative to the time of the step that it shows.
#include "bench/walls.hpp"
#include "draw/scene_painter.hpp"

#include <benchmark/benchmark.h>

#include <chrono>

namespace mulli::app {
namespace {

void prepare_a_frame(benchmark::State& state) {
  using Clock = std::chrono::steady_clock;
  Document document(walls_of(static_cast<int>(state.range(0))));
  const View view(first_camera(document.scene()), {1920, 1080});
  ScenePainter painter;
  for (int step = 0; step < 30; ++step) document.step();
  painter.capture_poses(document);
  double step_ms = 0;
  double frame_ms = 0;
  std::size_t calls = 0;
  while (state.KeepRunning()) {
    document.step();
    step_ms += document.world().stats().total_ms;
    const Clock::time_point start = Clock::now();
    {
      DrawList list = painter.paint(document, view, 0.5F);
      list.merge();
      calls = list.batches.size();
      painter.capture_poses(document);
    }
    const std::chrono::duration<double> spent = Clock::now() - start;
    state.SetIterationTime(spent.count());
    frame_ms += 1000 * spent.count();
  }
  state.counters["step_ms"] = step_ms / static_cast<double>(state.iterations());
  state.counters["frame_over_step"] = frame_ms / step_ms;
  state.counters["batches"] = static_cast<double>(calls);
}
BENCHMARK(prepare_a_frame)->Arg(1000)->Arg(10000)->Iterations(300)->UseManualTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace mulli::app
