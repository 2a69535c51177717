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
  std::vector<Answer> answers;  ///< Enter chooses the first
};

/// A dialog with custom content above its buttons.
struct ContentDialog {
  std::string title;
  std::function<void()> draw;
  std::vector<MessageBox::Answer> answers{{"Close"}};
  float width = 28;  ///< em
  /// If this is set, it is called after the dialog is drawn, in frames that follow each other without waiting for
  /// input.
  std::function<void()> work;
};

/// Shows at most one modal dialog at a time.
class Dialogs {
 public:
  using Content = std::variant<std::monostate, MessageBox, FileBrowser, ContentDialog>;

  void show(Content content) { content_ = std::move(content); }
  void show_error(const std::string& message);
  void close() { content_ = {}; }
  [[nodiscard]] bool is_open() const { return !std::holds_alternative<std::monostate>(content_); }
  [[nodiscard]] bool is_working() const;

  /// Draws the dialog. An Error from an answer is passed on. An Error from a chosen file is shown in the file browser,
  /// which stays open.
  void draw();

 private:
  /// Each of these returns an action to run after the dialog has been drawn.
  std::function<void()> draw_answers(const std::vector<MessageBox::Answer>& answers);
  std::function<void()> draw_content(MessageBox& question);
  std::function<void()> draw_content(FileBrowser& browser);
  std::function<void()> draw_content(ContentDialog& page);
  static std::function<void()> draw_content(std::monostate nothing);

  Content content_;
  bool was_typing_ = false;  ///< if a number was being typed, Enter accepts that and does not choose an answer
};

}  // namespace mulli::app
