#pragma once

#include <imgui.h>

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace mulli::app {

/// ImGui's fonts. Letters beyond the European ones are loaded when they are first shown, from any font that has them,
/// because Hangul alone has eleven thousand.
class FontAtlas {
 public:
  /// For so many pixels to a unit. Returns whether it loaded the fonts anew. A missing font falls back on ImGui's own.
  bool update(float density);
  void request_glyph(ImWchar codepoint);

 private:
  void add_text_font(const char* pattern);

  float density_ = 0;
  bool stale_ = true;
  std::set<ImWchar> wanted_;
  std::map<std::string, std::vector<ImWchar>> ranges_;  ///< of the wanted letters, by the font file that has them
};

/// Call with any text of the user's that is shown. Its letters are there from the next frame on.
void request_glyphs(std::string_view words);

ImFont* bold_font();
ImFont* large_icon_font();
bool has_icons();

}  // namespace mulli::app
