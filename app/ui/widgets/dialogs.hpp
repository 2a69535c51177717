#pragma once

#include "ui/widgets/file_browser.hpp"

#include <functional>
#include <string>
#include <variant>
#include <vector>

namespace mulli::app {

struct MessageBox {
  struct Answer {
    std::string label;
    std::function<void()> act;  ///< may be empty, and may throw Error
  };

  std::string title;
  std::string message;
  std::vector<Answer> answers;  ///< Enter gives the first
};

/// Any other content, above a Close button.
struct ContentDialog {
  std::string title;
  std::function<void()> draw;
};

/// The one modal dialog.
class Dialogs {
 public:
  using Content = std::variant<std::monostate, MessageBox, FileBrowser, ContentDialog>;

  void show(Content content) { content_ = std::move(content); }
  void show_error(const std::string& message);
  void close() { content_ = {}; }
  [[nodiscard]] bool is_open() const { return !std::holds_alternative<std::monostate>(content_); }

  /// Throws what an answer throws. What a chosen file throws is shown in the browser, which stays open.
  void draw();

 private:
  /// Each returns what to do once the dialog is drawn.
  std::function<void()> draw_content(MessageBox& question);
  std::function<void()> draw_content(FileBrowser& browser);
  std::function<void()> draw_content(ContentDialog& page);
  static std::function<void()> draw_content(std::monostate nothing);

  Content content_;
};

}  // namespace mulli::app
