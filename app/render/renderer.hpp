#pragma once

#include "draw/list/draw_list.hpp"

#include <cstdint>
#include <memory>
#include <vector>

namespace mulli::app {

/// Renders a draw list into an offscreen framebuffer. It needs a current OpenGL context throughout its lifetime.
class Renderer {
 public:
  Renderer();
  ~Renderer();

  /// Returns whether the OpenGL driver is a software rasteriser.
  [[nodiscard]] static bool is_software();

  /// Renders a frame, and leaves the framebuffer bound for further drawing.
  void draw(DrawList list, const glm::ivec2& pixels);

  /// Copies the frame to the window, with its lower left corner at `corner`.
  void show(const glm::ivec2& corner) const;
  /// Returns the frame as rows of RGB bytes, from the bottom up.
  [[nodiscard]] std::vector<std::uint8_t> read() const;

 private:
  class Passes;
  std::unique_ptr<Passes> passes_;
};

}  // namespace mulli::app
