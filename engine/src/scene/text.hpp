#pragma once

#include <span>
#include <string>
#include <string_view>

namespace mulli::scene {

/// Equal but for the case of ASCII letters.
bool same_word(std::string_view a, std::string_view b);

/// A sentence to add to a message, with the known word that is fewest edits away; empty when no word is known.
std::string suggest(std::string_view word, std::span<const std::string_view> known);

/// In double quotes, and cut short when it is too long for a message.
std::string quote(std::string_view text);

/// Two lower-case digits.
std::string hex_byte(int value);

/// From UTF-8 or UTF-16, without the byte-order mark.
std::string to_utf8(std::string_view bytes);

}  // namespace mulli::scene
