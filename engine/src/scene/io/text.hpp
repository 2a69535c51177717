#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace mulli::scene {

/// Whether two words are equal but for the case of ASCII letters.
bool same_word(std::string_view a, std::string_view b);

/// A sentence to add to a message, with the known word that is fewest edits away; empty when no word is known.
std::string suggest(std::string_view word, std::span<const std::string_view> known);
std::string suggest(std::string_view word, const std::vector<std::string>& known);

/// A text as it can stand in a message: on one line, and cut short if it is long.
std::string excerpt(std::string_view text);

/// An excerpt in double quotes.
std::string quote(std::string_view text);

}  // namespace mulli::scene
