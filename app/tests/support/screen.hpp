#pragma once

#include "ui/widgets/gui_state.hpp"

#include <glm/vec2.hpp>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace mulli::app {

inline constexpr glm::vec2 kScreenSize{1600, 2000};  ///< tall enough that no panel scrolls

/// Runs ImGui panels without a window and reads the text that they draw, so that a test can click on words.
class Screen {
 public:
  explicit Screen(std::function<void()> draw);
  Screen(const Screen&) = delete;
  ~Screen();

  /// Returns how many times the text is drawn in full. Spaces are ignored.
  int count(std::string_view words);
  /// Returns the position of the first letter of each occurrence.
  std::vector<ImVec2> find(std::string_view words);
  /// Clicks on the last occurrence of the text. Throws if there is none.
  void click(std::string_view words, float to_the_right = 0, int button = 0);
  void drag(const glm::vec2& from, const glm::vec2& to, int button = 0);
  /// Types into the focused field, and then presses Enter.
  void type_line(const std::string& text);

 private:
  struct Letter {
    ImWchar code;
    ImVec2 middle;
  };

  void frame();
  /// Draws frames until popups have their final size and new glyphs are loaded.
  void settle();
  [[nodiscard]] std::vector<Letter> letters() const;

  std::function<void()> draw_;
  GuiState state_;
};

}  // namespace mulli::app
