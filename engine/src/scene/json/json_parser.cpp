// nlohmann's parser does the parsing. This file adds what hand-written files need: lines, and causes in plain words.

#include <mulli/error.hpp>
#include <mulli/internal/decode_text.hpp>
#include "scene/io/text.hpp"
#include "scene/json/json.hpp"
#include "scene/json/prescan_json.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <sstream>

namespace mulli::scene {
namespace {

using Kind = Json::Kind;

bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

/// Receives the parser's events, and builds the tree.
class TreeBuilder {
 public:
  TreeBuilder(std::string text, const std::string& name) : input_(std::move(text)), name_(name) {}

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

  /// `position` is just past the character at fault.
  bool parse_error(std::size_t position, const std::string& token, const nlohmann::json::exception& error) {
    constexpr int kNumberOverflow = 406;
    if (error.id == kNumberOverflow) fail("the number " + excerpt(token) + " is too large");
    if (position > input_.view().size()) fail("the file ends too early; is it cut off?");
    std::string cause = error.what();
    if (const std::size_t dash = cause.find(" - "); dash != std::string::npos) cause.erase(0, dash + 3);
    cause = cause.substr(0, cause.find("; last read"));
    if (cause.starts_with("unexpected number") && cause.ends_with("string literal")) {
      if (!open_.back()->items.empty()) key_ = open_.back()->items.back().key;
      fail("a number stands where a key should; decimals take a point, as in 0.8");
    }
    if (cause.starts_with("invalid literal")) fail(explain_stray(input_.view()[position - 1]));
    if (cause.find("UTF-8") != std::string::npos) fail("the text is not UTF-8; save the file as UTF-8");
    if (cause.find("U+000A") != std::string::npos || cause.find("U+000D") != std::string::npos)
      fail("text in quotes runs past the end of its line; is a quote missing?");
    const bool between_items = cause.ends_with("expected '}'") || cause.ends_with("expected ']'");
    fail("this is not JSON: " + cause + (between_items ? "; is a comma or a bracket missing?" : ""));
  }

 private:
  [[nodiscard]] std::string explain_stray(char c) const {
    if (!is_ascii(c)) return "there is a character that is not ASCII, such as a curly quote, a dash or a hard space";
    if (c == '.' || c == '+') return "a number begins with a digit or a minus, as in 0.8";
    if (open_.empty()) return "this is not JSON: there is text outside the brackets { }";
    return "expected a number, true, false, or text in double quotes";
  }

  /// The line of the token that was just read. The parser looks one character past a number, which may be a line end.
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
    std::string path = open_.empty() ? "" : path_of(root_, *open_.back());
    if (!key_.empty()) path += (path.empty() ? "" : ".") + excerpt(key_);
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

Json parse_json(std::string_view text, const std::string& name, const Limits& limits) {
  std::string clean = internal::decode_text(text);
  if (clean.find_first_not_of(" \t\r\n") == std::string::npos) throw Error(name + ":1: the file is empty");
  for (const std::size_t comma : prescan_json(clean, name, limits)) clean[comma] = ' ';
  return TreeBuilder(std::move(clean), name).build();
}

std::string valid_utf8(const std::string& text) {
  if (std::ranges::all_of(text, is_ascii)) return text;
  using Library = nlohmann::json;
  return Library::parse(Library(text).dump(-1, ' ', false, Library::error_handler_t::replace)).get<std::string>();
}

}  // namespace mulli::scene
