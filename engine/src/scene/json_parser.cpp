// nlohmann's parser does the parsing. This file adds what hand-written files need: lines, and lenient punctuation.

#include <mulli/error.hpp>
#include "scene/json.hpp"
#include "scene/text.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <sstream>

namespace mulli::scene {
namespace {

using Kind = Json::Kind;

constexpr std::size_t kMaxDepth = 32;
constexpr std::string_view kSpace = " \t\r\n";

/// The position just past the string or comment that starts at `at`, or `at` when none does.
std::size_t skip_string_or_comment(std::string_view text, std::size_t at) {
  const auto past = [&](std::string_view end) {
    return std::min(text.find(end, at + 2), text.size() - end.size()) + end.size();
  };
  if (text[at] == '/') return text.substr(at, 2) == "//" ? past("\n") : text.substr(at, 2) == "/*" ? past("*/") : at;
  if (text[at] != '"') return at;
  for (++at; at < text.size() && text[at] != '"'; ++at) {
    if (text[at] == '\\') ++at;
  }
  return at + 1;
}

/// Blanks each comma that stands between a value and a closing bracket.
void drop_trailing_commas(std::string& text) {
  char* comma = nullptr;
  char previous = '[';
  for (std::size_t at = 0; at < text.size();) {
    const char c = text[at];
    const std::size_t next = std::max(at + 1, skip_string_or_comment(text, at));
    if (c != '/' && kSpace.find(c) == std::string_view::npos) {
      if (comma != nullptr && (c == ']' || c == '}')) *comma = ' ';
      comma = c == ',' && previous != '[' && previous != '{' ? &text[at] : nullptr;
      previous = c;
    }
    at = next;
  }
}

/// A line ends with LF, whether the file has LF, CRLF or CR.
void unify_line_ends(std::string& text) {
  for (std::size_t at = text.find('\r'); at != std::string::npos; at = text.find('\r', at + 1)) {
    if (text[at + 1] != '\n') text[at] = '\n';
  }
}

/// Receives the parser's events, and builds the tree.
class TreeBuilder {
 public:
  TreeBuilder(const std::string& text, const std::string& name) : input_(text), name_(name) {}

  Json build() {
    nlohmann::json::sax_parse(input_, this, nlohmann::json::input_format_t::json, true, true);
    return std::move(root_);
  }

  bool null() { return add({}); }
  bool boolean(bool value) { return add({.kind = Kind::Boolean, .number = value ? 1.0 : 0.0}); }
  bool number_integer(std::int64_t value) { return number_float(static_cast<double>(value), {}); }
  bool number_unsigned(std::uint64_t value) { return number_float(static_cast<double>(value), {}); }
  bool number_float(double value, const std::string& /*text*/) { return add({.kind = Kind::Number, .number = value}); }
  bool string(std::string& value) { return add({.kind = Kind::Text, .text = value}); }
  static bool binary(nlohmann::json::binary_t& /*value*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(Kind::Object); }
  bool start_array(std::size_t /*size*/) { return open(Kind::List); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }
  bool key(std::string& value) {
    key_ = value;
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& token, const nlohmann::json::exception& error) {
    constexpr int kNumberOverflow = 406;
    if (error.id == kNumberOverflow) fail("the number " + token + " is too large");
    std::string cause = error.what();
    if (const std::size_t dash = cause.find(" - "); dash != std::string::npos) cause.erase(0, dash + 3);
    if (cause.starts_with("unexpected end of input")) fail("the file ends too early; is it cut off?");
    if (cause.starts_with("unexpected number") && cause.ends_with("string literal")) {
      fail("a number stands where a key should; decimals take a point, as in 0.8");
    }
    if (cause.starts_with("invalid literal")) fail("expected a number, true, false, or text in double quotes");
    if (cause.find("UTF-8") != std::string::npos) fail("the text is not UTF-8; save the file as UTF-8");
    fail("this is not JSON: " + cause.substr(0, cause.find("; last read")));
  }

 private:
  /// Of the token just read. The parser looks one character past a number, which may be a line's end.
  int line() {
    const auto read = static_cast<std::size_t>(input_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
    const std::string_view text = input_.view();
    for (; counted_ + 1 < read; ++counted_) line_ += text[counted_] == '\n' ? 1 : 0;
    return line_;
  }

  bool add(Json value) {
    value.line = line();
    if (open_.empty()) {
      root_ = std::move(value);
    } else {
      open_.back()->add(key_, std::move(value));
    }
    key_.clear();
    return true;
  }

  bool open(Kind kind) {
    if (open_.size() == kMaxDepth) fail("brackets are nested more than " + std::to_string(kMaxDepth) + " deep");
    add({.kind = kind});
    open_.push_back(open_.empty() ? &root_ : &open_.back()->items.back());
    open_.back()->items.reserve(3);
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  [[noreturn]] void fail(const std::string& cause) {
    const std::string path = open_.empty() ? "" : path_of(root_, *open_.back());
    throw Error(name_ + ":" + std::to_string(line()) + ": " + (path.empty() ? "" : path + ": ") + cause);
  }

  std::istringstream input_;
  const std::string& name_;
  Json root_;
  std::vector<Json*> open_;  ///< from the root inward; only the last one grows, so none of them moves
  std::string key_;
  std::size_t counted_ = 0;
  int line_ = 1;
};

}  // namespace

Json parse_json(std::string_view text, const std::string& name) {
  std::string clean = to_utf8(text);
  if (clean.find_first_not_of(kSpace) == std::string::npos) throw Error(name + ":1: the file is empty");
  unify_line_ends(clean);
  drop_trailing_commas(clean);
  return TreeBuilder(clean, name).build();
}

}  // namespace mulli::scene
