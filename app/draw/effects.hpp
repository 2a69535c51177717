#pragma once

#include "draw/list/draw_list.hpp"
#include "draw/poses.hpp"

#include <array>

namespace mulli::app {

/// An emitter's gradients and curves, sampled into lookup tables because they are read for every particle.
struct EmitterVisual {
  static constexpr std::size_t kShades = 128;

  EmitterVisual(EmitterId emitter, EmitterDef from);

  /// Returns a particle's colour. `stage` is the fraction of its life, and `shade` is its position on the palette.
  [[nodiscard]] glm::vec4 color(float stage, float shade) const { return over_life[row(stage)] * palette[row(shade)]; }
  [[nodiscard]] float growth(float stage) const { return sizes[row(stage)]; }

  EmitterId id;
  EmitterDef def;
  std::array<glm::vec4, kShades + 1> over_life{}, palette{};
  std::array<float, kShades + 1> sizes{};

 private:
  static std::size_t row(float share) { return static_cast<int>(glm::clamp(share, 0.0F, 1.0F) * (kShades + 0.99F)); }
};

/// Adds an emitter's particles, stains and light to the list. The frame shows the world as it was `lag` seconds ago.
void paint_effect(const World& world, const EmitterVisual& visual, const Poses& poses, float lag, DrawList& list);

}  // namespace mulli::app
