#pragma once

#include "draw/list/draw_list.hpp"
#include "draw/poses.hpp"

#include <array>

namespace mulli::app {

/// An emitter's gradients and curves as tables, which are quicker to read for each particle.
struct EmitterVisual {
  static constexpr std::size_t kShades = 128;

  EmitterVisual(EmitterId emitter, EmitterDef from);

  /// At a share of its life, and at a place on the palette.
  [[nodiscard]] glm::vec4 color(float stage, float shade) const { return over_life[row(stage)] * palette[row(shade)]; }
  [[nodiscard]] float growth(float stage) const { return sizes[row(stage)]; }

  EmitterId id;
  EmitterDef def;
  std::array<glm::vec4, kShades + 1> over_life{}, palette{};
  std::array<float, kShades + 1> sizes{};

 private:
  static std::size_t row(float share) { return static_cast<int>(glm::clamp(share, 0.0F, 1.0F) * (kShades + 0.99F)); }
};

/// Adds an emitter's particles, its stains and its light. The picture is `lag` s behind the world.
void paint_effect(const World& world, const EmitterVisual& visual, const Poses& poses, float lag, DrawList& list);

}  // namespace mulli::app
