// The time to render a preset into the default window's viewport, on the OpenGL driver that is installed.
#include "assets/presets.hpp"
#include "draw/scene_painter.hpp"
#include "platform/window.hpp"
#include "render/renderer.hpp"

#include <benchmark/benchmark.h>
#include <glad/gl.h>

namespace mulli::app {
namespace {

/// The argument is a Quality.
void frame(benchmark::State& state, const char* preset) {
  constexpr glm::ivec2 kPixels{728, 546};
  const Window window(Window::Kind::Offscreen);
  Document document(load_scene(preset_source(preset)));
  for (int step = 0; step < 60; ++step) document.step();
  const View view(first_camera(document.scene()), kPixels);
  ScenePainter painter;
  Renderer renderer;
  const auto draw = [&] {
    renderer.draw(painter.paint(document, view, 1, static_cast<Quality>(state.range(0))), kPixels);
    glFinish();
  };
  draw();  // compiles the shaders
  for ([[maybe_unused]] const auto& iteration : state) draw();
}

void at_each_quality(benchmark::internal::Benchmark* run) {
  run->DenseRange(0, 2)->UseRealTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(frame, welcome, "welcome")->Apply(at_each_quality);
BENCHMARK_CAPTURE(frame, dominoes, "dominoes")->Apply(at_each_quality);
BENCHMARK_CAPTURE(frame, wrecking_ball, "wrecking-ball")->Apply(at_each_quality);
BENCHMARK_CAPTURE(frame, car, "car")->Apply(at_each_quality);
BENCHMARK_CAPTURE(frame, ragdoll, "ragdoll")->Apply(at_each_quality);
BENCHMARK_CAPTURE(frame, cloth, "cloth")->Apply(at_each_quality);

}  // namespace
}  // namespace mulli::app
