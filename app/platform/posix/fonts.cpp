#include "platform/fonts.hpp"

#include <fmt/core.h>
#include <fontconfig/fontconfig.h>

#include <array>
#include <memory>

namespace mulli::app {
namespace {

/// Returns the file of a font that matches a fontconfig pattern exactly.
std::optional<std::string> font_matching(const std::string& pattern) {
  if (FcConfigGetFonts(nullptr, FcSetApplication) == nullptr && std::filesystem::exists(bundled_fonts()))
    FcConfigAppFontAddDir(nullptr, reinterpret_cast<const FcChar8*>(bundled_fonts().c_str()));
  const std::unique_ptr<FcPattern, void (*)(FcPattern*)> wanted(
      FcNameParse(reinterpret_cast<const FcChar8*>(pattern.c_str())), FcPatternDestroy);
  const std::unique_ptr<FcObjectSet, void (*)(FcObjectSet*)> columns(FcObjectSetBuild(FC_FILE, nullptr),
                                                                     FcObjectSetDestroy);
  const std::unique_ptr<FcFontSet, void (*)(FcFontSet*)> fonts(FcFontList(nullptr, wanted.get(), columns.get()),
                                                               FcFontSetDestroy);
  for (int i = 0; fonts && i < fonts->nfont; ++i) {
    FcChar8* file = nullptr;
    if (FcPatternGetString(fonts->fonts[i], FC_FILE, 0, &file) != FcResultMatch) continue;
    std::string path = reinterpret_cast<const char*>(file);
    if (path.ends_with(".ttf") || path.ends_with(".otf") || path.ends_with(".ttc")) return path;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> find_font(Font font) {
  constexpr std::array kPatterns{"Inter:style=Regular:weight=80:slant=0", "Inter:weight=180:slant=0", "forkawesome"};
  return font_matching(kPatterns.at(static_cast<std::size_t>(font)));
}

std::optional<std::string> find_font_with(char32_t codepoint) {
  for (const char* family : {"Inter", "NanumGothic", ""}) {
    if (auto file = font_matching(fmt::format("{}:weight=80:slant=0:charset={:x}", family, std::uint32_t{codepoint})))
      return file;
  }
  return std::nullopt;
}

}  // namespace mulli::app
