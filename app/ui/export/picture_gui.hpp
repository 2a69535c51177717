#pragma once

#include "ui/widgets/gui_state.hpp"

#include <glm/vec2.hpp>

#include <functional>

namespace mulli::app {

/// An ImGui context of its own for drawing into pictures. It may be used in the middle of the window's frame.
class PictureGui {
 public:
  explicit PictureGui(bool light);
  PictureGui(const PictureGui&) = delete;
  ~PictureGui();

  /// Draws into the bound framebuffer. `size` is in UI units of `density` pixels.
  void draw(const glm::vec2& size, float density, const std::function<void()>& content);

 private:
  GuiState state_;
  ImGuiContext* context_;
};

}  // namespace mulli::app
