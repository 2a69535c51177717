#include "scene/models/obj_check.hpp"

#include <mulli/error.hpp>
#include "scene/io/text.hpp"
#include "scene/limits.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>

namespace mulli::scene {
namespace {

bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }

/// The words of a text, one statement after another.
class Words {
 public:
  explicit Words(std::string_view text) : text_(text) {}

  /// Moves to the next line; false at the end.
  bool next_statement() {
    if (line_ > 0) at_ = std::min(text_.find('\n', at_), text_.size()) + 1;
    ++line_;
    return at_ < text_.size();
  }

  /// The next word, or an empty one at the end of the statement. A backslash continues a statement on the next line.
  std::string_view next() {
    while (true) {
      while (at_ < text_.size() && is_blank(text_[at_])) ++at_;
      if (at_ >= text_.size() || text_[at_] != '\\') break;
      const std::size_t end = text_.find_first_not_of(" \t\r", at_ + 1);
      if (end == text_.npos || text_[end] != '\n') return text_.substr(at_++, 1);
      at_ = end + 1;
      ++line_;
    }
    const std::size_t first = at_;
    while (at_ < text_.size() && !ends_word(text_[at_])) ++at_;
    return text_.substr(first, at_ - first);
  }

  [[nodiscard]] int line() const { return line_; }

 private:
  static bool ends_word(char c) { return is_blank(c) || c == '\n' || c == '#' || c == '\\'; }

  std::string_view text_;
  std::size_t at_ = 0;
  int line_ = 0;
};

[[noreturn]] void fail(const Words& words, const std::string& cause) {
  throw Error("line " + std::to_string(words.line()) + ": " + cause);
}

std::string_view without_plus(std::string_view word) { return word.substr(word.starts_with('+') ? 1 : 0); }

/// Whether all of the word is a number.
template <class T>
bool read_number(std::string_view word, T& out) {
  word = without_plus(word);
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), out);
  return error == std::errc() && end == word.data() + word.size();
}

/// Calls `on_vertex()` or `on_face()` for each such statement, when its first word has been read.
template <class OnVertex, class OnFace>
void each_statement(Words& words, const OnVertex& on_vertex, const OnFace& on_face) {
  while (words.next_statement()) {
    std::string_view word = words.next();
    if (word.starts_with("\xEF\xBB\xBF")) word.remove_prefix(3);  // concatenated files keep their byte-order marks
    const bool vertex = same_word(word.substr(0, 1), "v");
    if (!vertex && !same_word(word.substr(0, 1), "f")) continue;
    if (word.size() == 1) {
      vertex ? on_vertex() : on_face();
    } else if (word[1] < 'A' || word[1] > 'z') {
      fail(words, "expected a plain space after the " + quote(word.substr(0, 1)) + " of " + quote(word));
    }
  }
}

/// Copies three coordinates. A weight or a colour may follow them, and is left out.
void copy_vertex(Words& words, std::string& out) {
  out += 'v';
  for (int axis = 0; axis < 3; ++axis) {
    const std::string_view word = words.next();
    if (word.empty()) fail(words, "a vertex needs 3 numbers, but this has " + std::to_string(axis));
    double number = 0;
    if (!read_number(word, number) || !(std::abs(number) <= std::numeric_limits<float>::max())) {
      const bool comma = word.find(',') != word.npos;
      fail(words, "expected a finite number, found " + quote(word) + (comma ? "; decimals take a point" : ""));
    }
    out.append(" ").append(without_plus(word));
  }
  out += '\n';
}

/// Each corner is v, v/vt, v//vn or v/vt/vn. A negative v counts back from the last of the `so_far` vertices.
void copy_face(Words& words, std::int64_t so_far, std::int64_t in_all, std::string& out) {
  out += 'f';
  for (std::string_view word = words.next(); !word.empty(); word = words.next()) {
    std::int64_t number = 0;
    const std::string_view index = word.substr(0, word.find('/'));
    if (!read_number(index, number)) fail(words, "expected the number of a vertex, found " + quote(word));
    if (number == 0) fail(words, "a face uses vertex 0, but they count from 1");
    if (number > in_all || number < -so_far)
      fail(words,
           "a face uses vertex " + std::to_string(number) + " of " + std::to_string(number > 0 ? in_all : so_far));
    out.append(" ").append(without_plus(index));
  }
  out += '\n';
}

/// Checks the limits in a quick pass, before anything is stored. Returns the number of vertices.
std::size_t check_counts(std::string_view text, std::size_t most) {
  Words words(text);
  std::size_t vertices = 0;
  std::size_t triangles = 0;
  const auto check = [&] {
    if (vertices + triangles > most) fail(words, past_limit(most, "vertices and triangles from OBJ files"));
  };
  const auto on_vertex = [&] {
    ++vertices;
    check();
  };
  each_statement(words, on_vertex, [&] {
    for (std::size_t corners = 1; !words.next().empty(); ++corners) {
      if (corners > kMostCorners) fail(words, past_limit(kMostCorners, "corners in a face"));
      triangles += corners > 2 ? 1 : 0;
    }
    check();
  });
  return vertices;
}

}  // namespace

std::string checked_obj_statements(std::string_view text, std::size_t most) {
  const auto vertices = static_cast<std::int64_t>(check_counts(text, most));
  if (vertices == 0) throw Error("it has no vertices; is it an OBJ file?");
  std::string out;
  out.reserve(text.size() + 1);
  Words words(text);
  std::int64_t so_far = 0;
  const auto on_vertex = [&] {
    copy_vertex(words, out);
    ++so_far;
  };
  each_statement(words, on_vertex, [&] { copy_face(words, so_far, vertices, out); });
  return out;
}

}  // namespace mulli::scene
