#include "ui/widgets/font_atlas.hpp"

#include "ui/widgets/gui_state.hpp"
#include "ui/widgets/imgui_version.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <array>

namespace mulli::app {
namespace {

constexpr float kTextHeight = 16;
constexpr float kIconHeight = 13;
constexpr float kLargeIconHeight = 18;
/// These glyphs are always loaded: Latin, Greek, Cyrillic, punctuation, arrows, and the minus and root signs.
constexpr std::array<ImWchar, 13> kTextRanges{0x20,   0x17F,  0x391,  0x3C9,  0x400,  0x45F, 0x2010,
                                              0x2026, 0x2190, 0x2193, 0x2212, 0x221A, 0};
constexpr std::array<ImWchar, 3> kIconRange{0xF000, 0xF25F, 0};

void add_font(const std::optional<std::string>& file, float height, const ImWchar* ranges, bool merge) {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  ImFontConfig config;
  config.MergeMode = merge;
  config.SizePixels = height;
  if (ranges != kIconRange.data()) exclude_glyphs(config, kIconRange.data());
  if (file) {
    atlas.AddFontFromFileTTF(file->c_str(), height, &config, ranges);
  } else if (!merge) {
    config.SizePixels *= 13.0F / kTextHeight;  // ImGui's built-in font is designed for 13 pixels
    atlas.AddFontDefault(&config);
  }
}

}  // namespace

bool FontAtlas::update(float density) {
  if (kFontsAreDynamic) density = 1;
  if (!stale_ && density == density_) return false;
  stale_ = false;
  density_ = density;
  clear_fonts(density);
  add_text_font(Font::Regular);
  add_font(find_font(Font::Icons), kIconHeight * density, kIconRange.data(), true);
  add_text_font(Font::Bold);
  add_font(find_font(Font::Icons), kLargeIconHeight * density, kIconRange.data(), false);
  return true;
}

void FontAtlas::add_text_font(Font font) {
  add_font(find_font(font), kTextHeight * density_, kTextRanges.data(), false);
  for (const auto& [file, ranges] : ranges_) add_font(file, kTextHeight * density_, ranges.data(), true);
}

void FontAtlas::request_glyph(ImWchar codepoint) {
  if (!wanted_.insert(codepoint).second) return;
  const auto file = find_font_with(codepoint);
  if (!file) return;
  const auto [entry, is_new] = ranges_.try_emplace(*file, 1, 0);
  entry->second.insert(entry->second.begin(), {codepoint, codepoint});
  stale_ = stale_ || is_new || !kFontsAreDynamic;
}

void request_glyphs(std::string_view words) {
  const ImGuiIO& io = ImGui::GetIO();
  for (const char *at = words.data(), *end = at + words.size(); at < end;) {
    unsigned codepoint = 0;
    at += std::max(ImTextCharFromUtf8(&codepoint, at, end), 1);
    if (codepoint < 0x180 || font_has_glyph(*io.Fonts->Fonts.front(), static_cast<ImWchar>(codepoint))) continue;
    gui_state().fonts.request_glyph(static_cast<ImWchar>(codepoint));
  }
}

ImFont* bold_font() { return ImGui::GetIO().Fonts->Fonts[1]; }
ImFont* large_icon_font() { return ImGui::GetIO().Fonts->Fonts[2]; }

bool has_icons() { return font_has_glyph(*ImGui::GetIO().Fonts->Fonts.front(), 0xF04B); }

}  // namespace mulli::app
