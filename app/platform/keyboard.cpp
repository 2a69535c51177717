#include "platform/keyboard.hpp"

#include <string_view>

namespace mulli::app {
namespace {

constexpr int kFramesToOpenField = 6;

bool may_open_text_field(const SDL_Event& event) {
  if (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP) return true;
  if (event.type != SDL_KEYDOWN) return false;
  const SDL_Keysym& key = event.key.keysym;
  return (key.mod & KMOD_CTRL) != 0 || key.sym == SDLK_RETURN || (key.sym >= SDLK_F1 && key.sym <= SDLK_F12);
}

}  // namespace

SDL_Keycode latin_key(const SDL_Keysym& key) {
  // The characters of the scancodes from SDL_SCANCODE_A on.
  constexpr std::string_view kUsLayout = "abcdefghijklmnopqrstuvwxyz1234567890\r\x1b\b\t -=[]\\#;'`,./";
  const auto place = static_cast<std::size_t>(key.scancode - SDL_SCANCODE_A);
  const bool foreign = key.sym == SDLK_UNKNOWN || (key.sym > SDLK_DELETE && (key.sym & SDLK_SCANCODE_MASK) == 0);
  return foreign && place < kUsLayout.size() ? kUsLayout[place] : key.sym;
}

TextInput::TextInput() {
  SDL_StopTextInput();
  SDL_AddEventWatch(watch, this);
}

TextInput::~TextInput() { SDL_DelEventWatch(watch, this); }

/// SDL turns all waiting keys into text at once, frames before a click or a shortcut among them has opened its text
/// field. It calls this in between, so that what is typed ahead is not lost.
int TextInput::watch(void* self, SDL_Event* event) {
  if (!may_open_text_field(*event)) return 0;
  static_cast<TextInput*>(self)->frames_to_stay_on_ = kFramesToOpenField;
  if (SDL_IsTextInputActive() == SDL_FALSE) SDL_StartTextInput();
  return 0;
}

void TextInput::note(const SDL_Event& event) {
  if (event.type == SDL_TEXTEDITING) composed_ = event.edit.text;
  if (event.type == SDL_TEXTINPUT) composed_.clear();
}

void TextInput::update(bool typing, bool idle) {
  if (idle && frames_to_stay_on_ > 0) --frames_to_stay_on_;
  const bool wanted = typing || frames_to_stay_on_ > 0;
  if (!typing) composed_.clear();
  if (wanted != (SDL_IsTextInputActive() == SDL_TRUE)) (wanted ? SDL_StartTextInput : SDL_StopTextInput)();
}

}  // namespace mulli::app
