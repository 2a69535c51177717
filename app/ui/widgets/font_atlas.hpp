#pragma once

#include "platform/fonts.hpp"

#include <imgui.h>

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace mulli::app {

/// Manages ImGui's font atlas. Glyphs beyond the European scripts are loaded on first use, from any font that has them,
/// because Hangul alone has eleven thousand.
class FontAtlas {
 public:
  /// Rebuilds the atlas if the pixel density changed or new glyphs were requested, and returns whether it did. A
  /// missing font falls back to ImGui's own.
  bool update(float density);
  void request_glyph(ImWchar codepoint);

 private:
  void add_text_font(Font font);

  float density_ = 0;
  bool stale_ = true;
  std::set<ImWchar> wanted_;
  std::map<std::string, std::vector<ImWchar>> ranges_;  ///< the glyph ranges to load from each font file
};

/// Requests the glyphs for a text, which are available from the next frame on. Call it with any user text that is
/// shown.
void request_glyphs(std::string_view words);

ImFont* bold_font();
ImFont* large_icon_font();
bool has_icons();

}  // namespace mulli::app
