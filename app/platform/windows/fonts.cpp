#include "platform/fonts.hpp"

#include <ft2build.h>
#include FT_FREETYPE_H

#include <array>
#include <cstdlib>
#include <vector>

namespace mulli::app {
namespace {

constexpr std::array kBundled{"Inter-Regular.otf", "Inter-SemiBold.otf", "forkawesome-webfont.ttf"};

bool has_glyph(const std::string& file, char32_t codepoint) {
  FT_Library library = nullptr;
  if (FT_Init_FreeType(&library) != 0) return false;
  FT_Face face = nullptr;
  const bool found = FT_New_Face(library, file.c_str(), 0, &face) == 0 && FT_Get_Char_Index(face, codepoint) != 0;
  FT_Done_FreeType(library);  // this frees the face too
  return found;
}

}  // namespace

std::optional<std::string> find_font(Font font) {
  const std::filesystem::path file = bundled_fonts() / kBundled.at(static_cast<std::size_t>(font));
  return std::filesystem::exists(file) ? std::optional(file.string()) : std::nullopt;
}

std::optional<std::string> find_font_with(char32_t codepoint) {
  std::vector files{bundled_fonts() / kBundled[0], bundled_fonts() / "NanumGothic.ttf"};
  if (const char* windows = std::getenv("WINDIR")) {
    for (const char* name : {"segoeui.ttf", "seguisym.ttf", "msyh.ttc", "YuGothR.ttc", "Nirmala.ttf", "LeelawUI.ttf"})
      files.push_back(std::filesystem::path(windows) / "Fonts" / name);
  }
  for (const std::filesystem::path& file : files) {
    if (has_glyph(file.string(), codepoint)) return file.string();
  }
  return std::nullopt;
}

}  // namespace mulli::app
