// Measures the time of an edit and of an undo in a paused scene, and the depth and memory of the undo history.
#include "bench/walls.hpp"
#include "document/document.hpp"

#include <benchmark/benchmark.h>
#include <malloc.h>

#include <chrono>

namespace mulli::app {
namespace {

constexpr int kEdits = 300;

double heap_megabytes() {
  const struct mallinfo2 heap = ::mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd) / 1e6;
}

Edit set_friction(BodyId body, int number) { return SetField{{body}, "friction", 0.001F * static_cast<float>(number)}; }

Edit add_part(BodyId /*body*/, int number) {
  return AddScene{{"box", R"({"mulli": 1, "bodies": [{"shape": {"type": "box"}}]})"}, {2 * number, 0.5, -9}};
}

/// The arguments are the number of bodies, and the number of steps that are taken before the pause.
void edit_while_paused(benchmark::State& state, Edit (*make_edit)(BodyId, int)) {
  Document document(walls_of(static_cast<int>(state.range(0))));
  for (int step = 0; step < state.range(1); ++step) document.step();
  const std::vector<BodyId> bodies = document.world().all<BodyId>();
  const double heap_before = heap_megabytes();
  for (int number = 1; state.KeepRunning(); ++number) {
    document.edit(make_edit(bodies.at(number), number));
    document.end_gesture();
  }
  state.counters["history_MB"] = heap_megabytes() - heap_before;

  int depth = 0;
  const auto start = std::chrono::steady_clock::now();
  for (; !document.undo_label().empty(); ++depth) document.undo();
  state.counters["undo_depth"] = depth;
  state.counters["undo_ms"] =
      std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count() / depth;
}

void sizes(benchmark::internal::Benchmark* benchmark) {
  benchmark->ArgsProduct({{1000, 10000}, {0, 30}})->Iterations(kEdits)->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(edit_while_paused, set_friction, set_friction)->Apply(sizes);
BENCHMARK_CAPTURE(edit_while_paused, add_part, add_part)->Apply(sizes);

}  // namespace
}  // namespace mulli::app
