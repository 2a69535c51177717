#include "ui/widgets/font_atlas.hpp"

#include "platform/fonts.hpp"
#include "ui/widgets/gui_state.hpp"

#include <fmt/core.h>
#include <imgui_freetype.h>
#include <imgui_internal.h>

#include <algorithm>
#include <array>

namespace mulli::app {
namespace {

constexpr float kTextHeight = 16;
constexpr float kIconHeight = 13;
constexpr float kLargeIconHeight = 18;
constexpr const char* kIcons = "forkawesome";
/// These glyphs are always loaded: Latin, Greek, Cyrillic, punctuation, arrows, and the minus and root signs.
constexpr std::array<ImWchar, 13> kTextRanges{0x20,   0x17F,  0x391,  0x3C9,  0x400,  0x45F, 0x2010,
                                              0x2026, 0x2190, 0x2193, 0x2212, 0x221A, 0};
constexpr std::array<ImWchar, 3> kIconRange{0xF000, 0xF25F, 0};

void add_font(const std::optional<std::string>& file, float height, const ImWchar* ranges, bool merge) {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  ImFontConfig config;
  config.MergeMode = merge;
  config.SizePixels = height;
  if (file) {
    atlas.AddFontFromFileTTF(file->c_str(), height, &config, ranges);
  } else if (!merge) {
    config.SizePixels *= 13.0F / kTextHeight;  // ImGui's built-in font is designed for 13 pixels
    atlas.AddFontDefault(&config);
  }
}

}  // namespace

bool FontAtlas::update(float density) {
  if (!stale_ && density == density_) return false;
  stale_ = false;
  density_ = density;
  ImGuiIO& io = ImGui::GetIO();
  io.Fonts->Clear();
  io.Fonts->FontBuilderIO = ImGuiFreeType::GetBuilderForFreeType();
  io.Fonts->FontBuilderFlags = ImGuiFreeTypeBuilderFlags_LightHinting;
  add_text_font("Inter:style=Regular:weight=80:slant=0");
  add_font(find_font(kIcons), kIconHeight * density, kIconRange.data(), true);
  add_text_font("Inter:weight=180:slant=0");
  add_font(find_font(kIcons), kLargeIconHeight * density, kIconRange.data(), false);
  io.FontGlobalScale = 1 / density;
  return true;
}

void FontAtlas::add_text_font(const char* pattern) {
  add_font(find_font(pattern), kTextHeight * density_, kTextRanges.data(), false);
  for (const auto& [file, ranges] : ranges_) add_font(file, kTextHeight * density_, ranges.data(), true);
}

void FontAtlas::request_glyph(ImWchar codepoint) {
  if (!wanted_.insert(codepoint).second) return;
  for (const char* family : {"Inter", "NanumGothic", ""}) {
    const auto file = find_font(fmt::format("{}:weight=80:slant=0:charset={:x}", family, codepoint));
    if (!file) continue;
    std::vector<ImWchar>& ranges = ranges_.try_emplace(*file, 1, 0).first->second;
    ranges.insert(ranges.begin(), {codepoint, codepoint});
    stale_ = true;
    return;
  }
}

void request_glyphs(std::string_view words) {
  const ImGuiIO& io = ImGui::GetIO();
  for (const char *at = words.data(), *end = at + words.size(); at < end;) {
    unsigned codepoint = 0;
    at += std::max(ImTextCharFromUtf8(&codepoint, at, end), 1);
    if (codepoint < 0x180 || io.Fonts->Fonts.front()->FindGlyphNoFallback(codepoint) != nullptr) continue;
    gui_state().fonts.request_glyph(static_cast<ImWchar>(codepoint));
  }
}

ImFont* bold_font() { return ImGui::GetIO().Fonts->Fonts[1]; }
ImFont* large_icon_font() { return ImGui::GetIO().Fonts->Fonts[2]; }

bool has_icons() { return ImGui::GetIO().Fonts->Fonts.front()->FindGlyphNoFallback(0xF04B) != nullptr; }

}  // namespace mulli::app
