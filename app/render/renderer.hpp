#pragma once

#include "draw/list/draw_list.hpp"

#include <cstdint>
#include <memory>
#include <vector>

namespace mulli::app {

/// Draws a list into a picture of its own. Needs a current OpenGL context for as long as it lives.
class Renderer {
 public:
  Renderer();
  ~Renderer();

  /// Whether the processor, not a graphics card, does the drawing.
  [[nodiscard]] static bool is_software();

  /// Leaves the picture bound, to be drawn on.
  void draw(DrawList list, const glm::ivec2& pixels);

  /// Copies the picture into the window, with its lower left corner at `corner`.
  void show(const glm::ivec2& corner) const;
  /// The picture as rows of RGB bytes, from the bottom up.
  [[nodiscard]] std::vector<std::uint8_t> read() const;

 private:
  class Passes;
  std::unique_ptr<Passes> passes_;
};

}  // namespace mulli::app
