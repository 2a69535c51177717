#include "ui/widgets/gui.hpp"

#include "ui/widgets/theme.hpp"

#include <backends/imgui_impl_opengl3.h>
#include <glad/gl.h>
#include <imgui_internal.h>

#include <cfloat>

namespace mulli::app {
namespace {

/// A dialog takes this many frames to appear and focus its text field.
constexpr int kFramesToOpenDialog = 4;
constexpr glm::vec2 kNowhere{-FLT_MAX};

bool is_key(const SDL_Event& event) { return event.type == SDL_KEYDOWN || event.type == SDL_KEYUP; }
bool is_button(const SDL_Event& event) { return event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP; }

/// Converts positions to UI units, and keys to those of a Latin layout.
SDL_Event normalised(SDL_Event event, float scale) {
  const auto convert = [&](Sint32& x, Sint32& y) {
    for (Sint32* coordinate : {&x, &y}) *coordinate = static_cast<Sint32>(static_cast<float>(*coordinate) / scale);
  };
  if (event.type == SDL_MOUSEMOTION) convert(event.motion.x, event.motion.y);
  if (is_button(event)) convert(event.button.x, event.button.y);
  if (is_key(event)) event.key.keysym.sym = latin_key(event.key.keysym);
  return event;
}

bool is_shortcut(const SDL_Event& event) {
  return event.type == SDL_KEYDOWN && (event.key.keysym.mod & KMOD_CTRL) != 0 &&
         event.key.keysym.scancode < SDL_SCANCODE_LCTRL;
}

bool needs_own_frame(const SDL_Event& event) {
  if (!is_key(event)) return is_button(event);
  const SDL_Keysym& key = event.key.keysym;
  const bool prints = key.sym >= SDLK_SPACE && key.sym != SDLK_DELETE && (key.sym & SDLK_SCANCODE_MASK) == 0;
  const bool modifier = key.scancode >= SDL_SCANCODE_LCTRL && key.scancode <= SDL_SCANCODE_RGUI;
  return event.key.repeat == 0 && !modifier && (!prints || is_shortcut(event));
}

}  // namespace

Gui::Gui(const Window& window) : window_(window), mouse_(kNowhere) {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().UserData = &state_;
  apply_theme();
  state_.fonts.update(window.density());
  start_sdl_backend(window.handle(), window.context());
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

Gui::~Gui() {
  ImGui_ImplOpenGL3_Shutdown();
  stop_sdl_backend();
  ImGui::DestroyContext();
}

std::vector<SDL_Event> Gui::take_events() {
  for (SDL_Event event; SDL_PollEvent(&event) != 0;) waiting_.push_back(normalised(event, window_.scale()));
  text_input_.update(is_typing(), !has_events() && frames_to_wait_ == 0);
  std::vector<SDL_Event> taken;
  if (frames_to_wait_ > 0) {
    --frames_to_wait_;
    return taken;
  }
  frames_before_keys_ = std::max(frames_before_keys_ - 1, 0);
  bool pointed_or_typed = false;
  while (!waiting_.empty() && !(pointed_or_typed && needs_own_frame(waiting_.front()))) {
    if (frames_before_keys_ > 0 && waiting_.front().type == SDL_KEYDOWN) break;
    if (state_.has_click() && waiting_.front().type == SDL_KEYDOWN) {
      state_.click.urgent = true;
      break;
    }
    const SDL_Event& event = taken.emplace_back(waiting_.front());
    waiting_.pop_front();
    note(event);
    pointed_or_typed = pointed_or_typed || event.type == SDL_MOUSEMOTION || event.type == SDL_TEXTINPUT;
    if (!needs_own_frame(event)) continue;
    if (is_shortcut(event)) frames_to_wait_ = kFramesToOpenDialog;
    if (event.type == SDL_MOUSEBUTTONUP) frames_before_keys_ = kFramesToOpenDialog + 1;
    break;
  }
  return taken;
}

void Gui::note(const SDL_Event& event) {
  if (is_key(event)) modifiers_ = event.key.keysym.mod;
  if (event.type == SDL_MOUSEMOTION) mouse_ = {event.motion.x, event.motion.y};
  if (event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_LEAVE && !buttons_[0]) mouse_ = kNowhere;
  if (event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_FOCUS_LOST) buttons_ = {};
  if (is_button(event)) {
    mouse_ = {event.button.x, event.button.y};
    constexpr std::array<int, 3> kImGuiOrder{SDL_BUTTON_LEFT, SDL_BUTTON_RIGHT, SDL_BUTTON_MIDDLE};
    for (std::size_t i = 0; i < buttons_.size(); ++i) {
      if (event.button.button == kImGuiOrder.at(i)) buttons_.at(i) = event.type == SDL_MOUSEBUTTONDOWN;
    }
  }
  text_input_.note(event);
  // Outside a text field, Tab hides the panels, so ImGui must not use it to move the focus.
  if (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_TAB && !ImGui::GetIO().WantTextInput) return;
  pass_to_imgui(event);
}

void load_fonts(float density) {
  ImGui_ImplOpenGL3_NewFrame();
  if (gui_state().fonts.update(density)) upload_fonts();
}

void Gui::begin_frame() {
  load_fonts(window_.density());
  begin_sdl_frame();
  // The back end polls SDL for the current state, which may be ahead of the events taken so far, so this overrides it.
  ImGuiIO& io = ImGui::GetIO();
  const glm::vec2 size(window_.size());
  io.DisplaySize = {size.x, size.y};
  io.DisplayFramebufferScale = {static_cast<float>(window_.pixels().x) / size.x,
                                static_cast<float>(window_.pixels().y) / size.y};
  set_mouse({mouse_.x, mouse_.y}, buttons_);
  set_modifiers((modifiers_ & KMOD_CTRL) != 0, (modifiers_ & KMOD_SHIFT) != 0);
  ImGui::NewFrame();
}

/// The text is underlined at the caret, over whatever follows it, until the input method commits it.
void Gui::draw_composed_text() const {
  const std::string& words = text_input_.composed();
  if (words.empty()) return;
  request_glyphs(words);
  const ImVec2 from = caret_position();
  const ImVec2 to(from.x + ImGui::CalcTextSize(words.c_str()).x, from.y + ImGui::GetFontSize());
  ImDrawList& list = *ImGui::GetForegroundDrawList();
  list.AddRectFilled(from, to, tints().bar);
  list.AddText(from, tints().text, words.c_str());
  list.AddLine({from.x, to.y}, to, tints().text);
}

void Gui::end_frame() {
  draw_composed_text();
  const glm::ivec2 caret(window_.scale() * glm::vec2(caret_position().x, caret_position().y));
  SDL_Rect line{caret.x, caret.y, 1, static_cast<int>(window_.scale() * ImGui::GetFontSize())};
  ImGui::Render();
  if (is_typing()) SDL_SetTextInputRect(&line);  // the input method puts its list of candidates beside it
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

void close_popups() { ImGui::ClosePopupToLevel(0, true); }

// ImGuiIO::WantTextInput lags by a frame, so with it the first key after a click would be taken for a shortcut.
bool is_typing() {
  const ImGuiContext& context = *ImGui::GetCurrentContext();
  return (context.ActiveId != 0 && context.ActiveId == context.InputTextState.ID) || gui_state().has_entry();
}

}  // namespace mulli::app
