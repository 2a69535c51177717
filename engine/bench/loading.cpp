// Large scenes that are read from text, with their peak memory: one box on a terrain, and many bodies.
#include <mulli/scene.hpp>

#include <benchmark/benchmark.h>
#include <malloc.h>

#include <cmath>
#include <fstream>
#include <string>

namespace mulli {
namespace {

/// Gentle hills of 2·cells² triangles, with cells of 0.5 m.
std::string terrain_obj(int cells) {
  std::string obj;
  for (int row = -cells / 2; row <= cells / 2; ++row) {
    for (int column = -cells / 2; column <= cells / 2; ++column) {
      const double x = 0.5 * column;
      const double z = 0.5 * row;
      obj += "v " + std::to_string(x) + " " + std::to_string(0.2 * std::sin(0.5 * x) * std::cos(0.4 * z)) + " " +
             std::to_string(z) + "\n";
    }
  }
  for (int cell = 0; cell < cells * cells; ++cell) {
    const int first = cell + cell / cells + 1;
    obj += "f";
    for (const int corner : {first, first + cells + 1, first + cells + 2, first + 1})
      obj += " " + std::to_string(corner);
    obj += "\n";
  }
  return obj;
}

/// Makes Linux measure the peak from the present size of the process.
void reset_peak_memory() {
  ::malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << "5";
}

/// The peak resident size of the whole process, bytes.
double peak_memory() {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("VmHWM:")) return 1024 * std::stod(line.substr(6));
  }
  return 0;
}

double allocated_bytes() {
  const auto heap = ::mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

void box_on_terrain(benchmark::State& state) {
  const auto cells = static_cast<int>(state.range(0));
  reset_peak_memory();
  Scene scene = load_scene({"terrain", R"({"mulli": 1, "world": {"sleep": false}, "bodies": [
      {"type": "static", "shape": {"type": "mesh", "file": "terrain.obj"}},
      {"shape": {"type": "box"}, "position": [0.1, 1, 0.2]}]})",
                            [cells](const std::string&) { return terrain_obj(cells); }});
  World& world = scene.world;
  world.set_threads(1);
  for (int step = 0; step < 60; ++step) world.step();
  const BodyId box = world.all<BodyId>().back();
  for ([[maybe_unused]] const auto& iteration : state) {
    // The box is thrown to and fro, so that it keeps searching the terrain and no manifold is reused.
    const glm::vec3 wanted(world.step_count() % 120 < 60 ? 2 : -2, world.velocity(box).y, 0);
    world.apply_impulse(box, world.mass(box) * (wanted - world.velocity(box)), world.position(box));
    world.step();
  }
  const double before = allocated_bytes();
  const Snapshot snapshot = world.snapshot();
  state.counters["snapshot_bytes"] = allocated_bytes() - before;
  state.counters["peak_bytes"] = peak_memory();
  state.counters["triangles"] = 2.0 * cells * cells;
}

void load_bodies(benchmark::State& state) {
  SceneSource source{"bodies", R"({"mulli": 1, "bodies": [)"};
  for (std::int64_t body = 0; body < state.range(0); ++body) {
    source.text += R"({"shape": {"type": "box", "size": [1, 1, 1]}, "position": [)" +
                   std::to_string(2 * (body % 1000)) + ", 0.5, " + std::to_string(2 * (body / 1000)) + "]},\n";
  }
  source.text += "]}";
  reset_peak_memory();
  for ([[maybe_unused]] const auto& iteration : state) benchmark::DoNotOptimize(load_scene(source));
  state.counters["peak_bytes_each"] = peak_memory() / static_cast<double>(state.range(0));
}

BENCHMARK(load_bodies)->Arg(20'000)->Arg(200'000)->Arg(2'000'000)->Iterations(1)->Unit(benchmark::kMillisecond);
BENCHMARK(box_on_terrain)->Arg(40)->Arg(126)->Arg(400)->Iterations(2000)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace mulli
