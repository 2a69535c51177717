#include "ui/widgets/imgui_version.hpp"

#include <backends/imgui_impl_opengl3.h>
#include <imgui_freetype.h>
#include <imgui_internal.h>

#if __has_include(<backends/imgui_impl_sdl2.h>)
#include <backends/imgui_impl_sdl2.h>
#else
#include <backends/imgui_impl_sdl.h>
#endif

namespace mulli::app {

void start_sdl_backend(SDL_Window* window, void* context) {
  ImGui_ImplSDL2_InitForOpenGL(window, context);
#if IMGUI_VERSION_NUM >= 18700
  ImGui::GetIO().ConfigInputTrickleEventQueue = false;  // Gui spreads the events over frames itself
#endif
}

void stop_sdl_backend() { ImGui_ImplSDL2_Shutdown(); }
void begin_sdl_frame() { ImGui_ImplSDL2_NewFrame(); }
void pass_to_imgui(const SDL_Event& event) { ImGui_ImplSDL2_ProcessEvent(&event); }

#if IMGUI_VERSION_NUM >= 18700

void set_mouse(const ImVec2& position, std::span<const bool> buttons) {
  ImGui::GetIO().AddMousePosEvent(position.x, position.y);
  for (int i = 0; i < std::ssize(buttons); ++i) ImGui::GetIO().AddMouseButtonEvent(i, buttons[i]);
}

void set_modifiers(bool control, bool shift) {
#if IMGUI_VERSION_NUM >= 18900
  ImGui::GetIO().AddKeyEvent(ImGuiMod_Ctrl, control);
  ImGui::GetIO().AddKeyEvent(ImGuiMod_Shift, shift);
#else
  ImGui::GetIO().AddKeyEvent(ImGuiKey_ModCtrl, control);
  ImGui::GetIO().AddKeyEvent(ImGuiKey_ModShift, shift);
#endif
}

bool enter_pressed() {
  return ImGui::IsKeyPressed(ImGuiKey_Enter, false) || ImGui::IsKeyPressed(ImGuiKey_KeypadEnter, false);
}

ImVec2 caret_position() { return ImGui::GetCurrentContext()->PlatformImeData.InputPos; }

#else

void set_mouse(const ImVec2& position, std::span<const bool> buttons) {
  ImGui::GetIO().MousePos = position;
  for (std::size_t i = 0; i < buttons.size(); ++i) ImGui::GetIO().MouseDown[i] = buttons[i];
}

void set_modifiers(bool control, bool shift) {
  ImGui::GetIO().KeyCtrl = control;
  ImGui::GetIO().KeyShift = shift;
}

bool enter_pressed() {
  return ImGui::IsKeyPressed(SDL_SCANCODE_RETURN, false) || ImGui::IsKeyPressed(SDL_SCANCODE_KP_ENTER, false);
}

ImVec2 caret_position() { return ImGui::GetCurrentContext()->PlatformImePos; }

#endif

void activate_text_field(ImGuiID id) {
  ImGuiContext& context = *ImGui::GetCurrentContext();
#if IMGUI_VERSION_NUM >= 18940
  context.NavActivateId = id;
  context.NavActivateFlags = ImGuiActivateFlags_PreferInput;
#else
  context.NavActivateInputId = id;
#endif
}

#if IMGUI_VERSION_NUM >= 19200

void clear_fonts(float /*scale*/) {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  atlas.ClearFonts();
  atlas.SetFontLoader(ImGuiFreeType::GetFontLoader());
  atlas.FontLoaderFlags = ImGuiFreeTypeLoaderFlags_LightHinting;
}

void exclude_glyphs(ImFontConfig& config, const ImWchar* ranges) { config.GlyphExcludeRanges = ranges; }
void upload_fonts() {}  // the back end does that as it draws
bool font_has_glyph(ImFont& font, ImWchar codepoint) { return font.IsGlyphInFont(codepoint); }

#else

void clear_fonts(float scale) {
  ImGuiIO& io = ImGui::GetIO();
  io.Fonts->Clear();
  io.Fonts->FontBuilderIO = ImGuiFreeType::GetBuilderForFreeType();
  io.Fonts->FontBuilderFlags = ImGuiFreeTypeBuilderFlags_LightHinting;
  io.FontGlobalScale = 1 / scale;
}

void exclude_glyphs(ImFontConfig& /*config*/, const ImWchar* /*ranges*/) {}  // a font serves only its own ranges

void upload_fonts() {
  ImGui_ImplOpenGL3_DestroyFontsTexture();
  ImGui_ImplOpenGL3_CreateFontsTexture();
}

bool font_has_glyph(ImFont& font, ImWchar codepoint) { return font.FindGlyphNoFallback(codepoint) != nullptr; }

#endif

}  // namespace mulli::app
