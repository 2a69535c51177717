#include "scene/json/prescan_json.hpp"

#include <mulli/error.hpp>
#include "scene/io/text.hpp"

#include <algorithm>

namespace mulli::scene {
namespace {

class Prescanner {
 public:
  Prescanner(std::string_view text, const std::string& name, const Limits& limits)
      : text_(text), name_(name), limits_(limits) {}

  std::vector<std::size_t> run() {
    if (text_.size() > kLargestFile) fail(0, past_limit(kLargestFile >> 20U, "MiB in a file"));
    for (std::size_t at = 0; at < text_.size(); ++at) {
      const char c = text_[at];
      // Nearly all of a file is digits, letters, and spaces.
      if ((c >= '0' && c <= '9') || (c >= 'a' && c <= 'z')) {
        note_value(at);
      } else if (c != ' ') {
        at = take(at);
      }
    }
    return std::move(trailing_);
  }

 private:
  /// Returns the last position of what starts at `at`.
  std::size_t take(std::size_t at) {
    switch (text_[at]) {
      case '\t':
      case '\r':
      case '\n': break;
      case '\0': fail(at, "there is a zero byte here; the file is damaged, or is neither UTF-8 nor UTF-16");
      case '/': return end_of_comment(at);
      case '"': return take_text(at);
      case ',':
        if (!expects_item_) comma_ = at;
        expects_item_ = true;
        break;
      case '[':
      case '{': open(at); break;
      case ']':
      case '}': close(); break;
      default: note_value(at);
    }
    return at;
  }

  void note_value(std::size_t at) {
    if (!expects_item_) return;
    expects_item_ = false;
    comma_ = kNowhere;
    if (++values_ > limits_.values) fail(at, past_limit(limits_.values, "values in a file"));
    if (depth_ == 2 && ++entries_ > most_entries_) fail(at, past_limit(most_entries_, "entries in this list"));
  }

  void open(std::size_t at) {
    note_value(at);
    expects_item_ = true;
    if (++depth_ > kDeepestNesting) fail(at, past_limit(kDeepestNesting, "nested brackets"));
    if (depth_ != 2) return;
    entries_ = 0;
    most_entries_ = limits_.entries(section_);
  }

  void close() {
    if (comma_ != kNowhere) trailing_.push_back(comma_);
    comma_ = kNowhere;
    expects_item_ = false;
    depth_ -= std::min<std::size_t>(depth_, 1);
  }

  std::size_t take_text(std::size_t first) {
    std::size_t at = first + 1;
    while (at < text_.size() && text_[at] != '"') at += text_[at] == '\\' ? 2 : 1;
    if (depth_ == 1 && expects_item_) section_ = text_.substr(first + 1, at - first - 1);
    note_value(first);
    return at;
  }

  [[nodiscard]] std::size_t end_of_comment(std::size_t at) const {
    if (text_.substr(at, 2) == "/*") return std::min(text_.find("*/", at + 2), text_.size()) + 1;
    return text_.substr(at, 2) == "//" ? std::min(text_.find('\n', at), text_.size()) : at;
  }

  [[noreturn]] void fail(std::size_t at, const std::string& cause) const {
    const auto ends = std::ranges::count(text_.substr(0, at), '\n');
    throw Error(name_ + ":" + std::to_string(ends + 1) + ": " + (section_.empty() ? "" : excerpt(section_) + ": ") +
                cause);
  }

  static constexpr std::size_t kNowhere = std::string_view::npos;

  std::string_view text_;
  const std::string& name_;
  const Limits& limits_;
  std::vector<std::size_t> trailing_;
  std::string_view section_;      ///< the last key of the root
  bool expects_item_ = true;      ///< whether what comes next begins an item
  std::size_t comma_ = kNowhere;  ///< the comma after the last item, until another item begins
  std::size_t depth_ = 0;
  std::size_t values_ = 0;
  std::size_t entries_ = 0;  ///< of the section
  std::size_t most_entries_ = 0;
};

}  // namespace

std::vector<std::size_t> prescan_json(std::string_view text, const std::string& name, const Limits& limits) {
  return Prescanner(text, name, limits).run();
}

}  // namespace mulli::scene
