#pragma once

// All that differs between the versions of Dear ImGui from 1.86 to 1.92.

#include <SDL_events.h>
#include <imgui.h>

#include <span>

namespace mulli::app {

/// From 1.92 on, ImGui draws each glyph when it is first needed, at the density of the framebuffer.
inline constexpr bool kFontsAreDynamic = IMGUI_VERSION_NUM >= 19200;

void start_sdl_backend(SDL_Window* window, void* context);
void stop_sdl_backend();
void begin_sdl_frame();
void pass_to_imgui(const SDL_Event& event);

/// These set the input of the next frame.
void set_mouse(const ImVec2& position, std::span<const bool> buttons);
void set_modifiers(bool control, bool shift);

/// Returns whether Enter was pressed in this frame.
bool enter_pressed();
/// Gives the keyboard to the text field with this id in this very frame, so that no typed character is lost.
void activate_text_field(ImGuiID id);
/// Returns the top of the caret in the text field that has the keyboard.
ImVec2 caret_position();

/// Empties the font atlas, and has it drawn by FreeType. Fonts of `scale` times their size on screen will follow.
void clear_fonts(float scale);
/// Keeps a font from serving these ranges, which belong to one that is merged into it.
void exclude_glyphs(ImFontConfig& config, const ImWchar* ranges);
/// Passes a changed atlas to OpenGL.
void upload_fonts();
bool font_has_glyph(ImFont& font, ImWchar codepoint);

}  // namespace mulli::app
