#pragma once

#include "ui/widgets/font_atlas.hpp"

#include <glm/vec2.hpp>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace mulli::app {

inline constexpr glm::vec2 kScreenSize{1600, 2000};  ///< so that no panel scrolls

/// Runs panels with no window, and reads the letters that they draw. So a test clicks on words, as a person does.
class Screen {
 public:
  explicit Screen(std::function<void()> draw);
  Screen(const Screen&) = delete;
  ~Screen();

  /// How often the words are drawn whole. Spaces do not count.
  int count(std::string_view words);
  /// The first letter of each place where they are.
  std::vector<ImVec2> find(std::string_view words);
  /// At the last place where the words are drawn. Throws when there is none.
  void click(std::string_view words, float to_the_right = 0);
  void drag(const glm::vec2& from, const glm::vec2& to);
  /// Into the field that has the keyboard, and then Enter.
  void type_line(const std::string& text);

 private:
  struct Letter {
    ImWchar code;
    ImVec2 middle;
  };

  void frame();
  /// Draws until popups have their size and new letters are loaded.
  void settle();
  [[nodiscard]] std::vector<Letter> letters() const;

  std::function<void()> draw_;
  FontAtlas font_atlas_;
};

}  // namespace mulli::app
