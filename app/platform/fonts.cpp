#include "platform/fonts.hpp"

#include <fontconfig/fontconfig.h>

#include <memory>

namespace mulli::app {

std::optional<std::string> find_font(const std::string& pattern) {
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

}  // namespace mulli::app
