#pragma once

#include "scene/limits.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace mulli::scene {

/// A JSON value that remembers its line, so that an error can name it. Members keep their order.
struct Json {
  enum class Kind : std::uint8_t { Null, Boolean, Number, Text, List, Object };

  Kind kind = Kind::Null;
  bool single = false;  ///< a number that needs only the digits of a float
  int line = 0;
  double number = 0;  ///< 0 or 1 for a boolean
  std::string text;
  std::string key;  ///< in the object that holds it
  std::vector<Json> items;

  /// Finds a member by its key, in any letter case. Returns null if there is none.
  [[nodiscard]] const Json* find(std::string_view member) const;
  void add(std::string_view member, Json value);

  friend bool operator==(const Json&, const Json&) = default;
};

/// Accepts a byte-order mark, UTF-16, comments and trailing commas. Throws Error, which begins with "name:line:".
Json parse_json(std::string_view text, const std::string& name, const Limits& limits = {});

/// Replaces with U+FFFD each byte that is not part of a UTF-8 character, since JSON cannot hold those.
std::string valid_utf8(const std::string& text);

/// Prints one line for each member of the root, and for each item of its lists. Throws Error at a number that is not
/// finite.
std::string print_json(const Json& root);

/// The key path of a value inside `root`, such as "bodies[2].shape".
std::string path_of(const Json& root, const Json& value);

/// The value at a key path, or the nearest one on the way to it.
const Json& nearest_at(const Json& root, std::string_view path);

}  // namespace mulli::scene
