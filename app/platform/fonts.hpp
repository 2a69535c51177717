#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace mulli::app {

enum class Font : std::uint8_t { Regular, Bold, Icons };

/// Returns the folder beside the program in which a portable build carries its fonts.
std::filesystem::path bundled_fonts();

/// These return the file of a font, if there is one.
std::optional<std::string> find_font(Font font);
std::optional<std::string> find_font_with(char32_t codepoint);

}  // namespace mulli::app
