#include "tests/support/screen.hpp"

#include "ui/widgets/imgui_version.hpp"
#include "ui/widgets/theme.hpp"

#include <SDL_scancode.h>
#include <imgui_internal.h>

#include <algorithm>
#include <array>
#include <map>
#include <span>
#include <stdexcept>

namespace mulli::app {
namespace {

#if IMGUI_VERSION_NUM >= 18700
void set_enter(bool down) { ImGui::GetIO().AddKeyEvent(ImGuiKey_Enter, down); }
#else
void set_enter(bool down) { ImGui::GetIO().KeysDown[SDL_SCANCODE_RETURN] = down; }
#endif

void prepare_without_backends(ImGuiIO& io) {
#if IMGUI_VERSION_NUM >= 18700
  io.ConfigInputTrickleEventQueue = false;
#else
  io.KeyMap[ImGuiKey_Enter] = SDL_SCANCODE_RETURN;
#endif
#if IMGUI_VERSION_NUM >= 19200
  io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures;
#endif
}

/// Returns the glyphs of each font, at each size that has been drawn.
std::vector<const ImVector<ImFontGlyph>*> glyph_lists() {
  std::vector<const ImVector<ImFontGlyph>*> lists;
#if IMGUI_VERSION_NUM >= 19200
  const auto& baked = ImGui::GetIO().Fonts->Builder->BakedPool;
  for (int i = 0; i < baked.Size; ++i) lists.push_back(&baked[i].Glyphs);
#else
  for (const ImFont* font : ImGui::GetIO().Fonts->Fonts) lists.push_back(&font->Glyphs);
#endif
  return lists;
}

}  // namespace

Screen::Screen(std::function<void()> draw) : draw_(std::move(draw)) {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.UserData = &state_;
  io.DisplaySize = {kScreenSize.x, kScreenSize.y};
  io.DeltaTime = 0.1F;  // long enough that two clicks never make a double click
  prepare_without_backends(io);
  apply_theme();
}

Screen::~Screen() { ImGui::DestroyContext(); }

void Screen::frame() {
  if (state_.fonts.update(1) && !kFontsAreDynamic) ImGui::GetIO().Fonts->Build();
  ImGui::NewFrame();
  draw_();
  ImGui::Render();
}

void Screen::settle() {
  for (int frames = 0; frames < 4; ++frames) frame();
}

/// Recovers the drawn glyphs from ImGui's vertex buffers. A glyph is four vertices, of which the first and third hold
/// the corners of its rectangle in the font texture.
std::vector<Screen::Letter> Screen::letters() const {
  std::multimap<std::pair<float, float>, const ImFontGlyph*> by_sides;
  for (const ImVector<ImFontGlyph>* glyphs : glyph_lists()) {
    for (const ImFontGlyph& glyph : *glyphs) by_sides.emplace(std::pair(glyph.U0, glyph.U1), &glyph);
  }
  std::vector<Letter> found;
  for (int index = 0; index < ImGui::GetDrawData()->CmdListsCount; ++index) {
    const ImDrawList* list = ImGui::GetDrawData()->CmdLists[index];
    for (int i = 0; i + 2 < list->VtxBuffer.Size; ++i) {
      const ImDrawVert& from = list->VtxBuffer[i];
      const ImDrawVert& to = list->VtxBuffer[i + 2];
      const auto [first, last] = by_sides.equal_range({from.uv.x, to.uv.x});
      for (auto entry = first; entry != last; ++entry) {
        const ImFontGlyph& glyph = *entry->second;
        if (glyph.V0 > from.uv.y || from.uv.y >= to.uv.y || to.uv.y > glyph.V1) continue;
        found.push_back({static_cast<ImWchar>(glyph.Codepoint), {(from.pos.x + to.pos.x) / 2, from.pos.y + 1}});
      }
    }
  }
  return found;
}

std::vector<ImVec2> Screen::find(std::string_view words) {
  settle();
  std::vector<ImWchar> wanted(words.size() + 1);
  wanted.resize(ImTextStrFromUtf8(wanted.data(), static_cast<int>(wanted.size()), std::string(words).c_str(), nullptr));
  std::erase(wanted, ' ');
  const std::vector<Letter> all = letters();
  std::vector<ImVec2> places;
  for (std::size_t i = 0; i + wanted.size() <= all.size(); ++i) {
    if (std::ranges::equal(std::span(all).subspan(i, wanted.size()), wanted, {}, &Letter::code))
      places.push_back(all[i].middle);
  }
  return places;
}

int Screen::count(std::string_view words) { return static_cast<int>(find(words).size()); }

void Screen::click(std::string_view words, float to_the_right, int button) {
  const std::vector<ImVec2> places = find(words);
  if (places.empty()) throw std::runtime_error("the screen does not show: " + std::string(words));
  const glm::vec2 place(places.back().x + to_the_right, places.back().y);
  drag(place, place, button);
}

void Screen::drag(const glm::vec2& from, const glm::vec2& to, int button) {
  for (const auto& [place, down] : {std::pair(from, false), {from, true}, {to, true}, {to, false}}) {
    set_mouse({place.x, place.y}, std::array{down && button == 0, down && button == 1});
    frame();
  }
  settle();
}

void Screen::type_line(const std::string& text) {
  settle();
  ImGui::GetIO().AddInputCharactersUTF8(text.c_str());
  settle();
  set_enter(true);
  frame();  // a second frame would repeat the key
  set_enter(false);
  settle();
}

}  // namespace mulli::app
