#include "ui/input.hpp"

#include "ui/commands.hpp"
#include "ui/gui.hpp"

#include <algorithm>
#include <array>

namespace mulli::app {
namespace {

/// By ControlKey.
constexpr std::array<SDL_Keycode, 4> kArrows{SDLK_UP, SDLK_DOWN, SDLK_LEFT, SDLK_RIGHT};

bool popup_is_open() { return ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup); }

}  // namespace

void Input::handle(const SDL_Event& event, unsigned modifiers, const Rect& scene) {
  switch (event.type) {
    case SDL_QUIT: command("Quit").execute(studio_); break;
    case SDL_KEYDOWN:
    case SDL_KEYUP: handle_key(event.key); break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP: handle_button(event.button, modifiers, scene); break;
    case SDL_MOUSEMOTION:
      mouse_ = {event.motion.x, event.motion.y};
      studio_.pointer.move(mouse_ - scene.corner);
      break;
    case SDL_MOUSEWHEEL:
      if (studio_.pointer.dragging() || (scene.contains(mouse_) && !popup_is_open()))
        studio_.pointer.wheel(event.wheel.preciseY);
      break;
    case SDL_DROPFILE: handle_drop(event.drop.file); break;
    case SDL_WINDOWEVENT:
      if (event.window.event == SDL_WINDOWEVENT_FOCUS_LOST) studio_.pointer.cancel();
      break;
    default: break;
  }
}

void Input::handle_key(const SDL_KeyboardEvent& event) {
  const SDL_Keycode key = event.keysym.sym;
  const bool down = event.type == SDL_KEYDOWN;
  const bool for_scene = !studio_.dialogs.is_open() && !ImGui::GetIO().WantTextInput;
  if (const auto* arrow = std::ranges::find(kArrows, key); arrow != kArrows.end()) {
    arrows_[arrow - kArrows.begin()] = down && for_scene;
  }
  if (!down) return;
  if (key == SDLK_ESCAPE && studio_.dialogs.is_open()) return studio_.dialogs.close();
  if (key == SDLK_ESCAPE && studio_.pointer.dragging()) return studio_.pointer.cancel();
  if (key == SDLK_ESCAPE && popup_is_open()) return close_popups();
  if (!for_scene || (event.keysym.mod & (KMOD_LALT | KMOD_GUI)) != 0) return;
  const Command* meant = command_for({key, (event.keysym.mod & KMOD_CTRL) != 0, (event.keysym.mod & KMOD_SHIFT) != 0});
  if (meant != nullptr && (event.repeat == 0 || meant->repeats)) meant->execute(studio_);
}

void Input::handle_button(const SDL_MouseButtonEvent& event, unsigned modifiers, const Rect& scene) {
  if (event.button > SDL_BUTTON_RIGHT) return;
  const auto button = static_cast<Pointer::Button>(event.button - SDL_BUTTON_LEFT);
  mouse_ = {event.x, event.y};
  if (event.type == SDL_MOUSEBUTTONUP) {
    studio_.pointer.release(button);
  } else if (scene.contains(mouse_) && !popup_is_open()) {
    studio_.pointer.press(button, mouse_ - scene.corner, {(modifiers & KMOD_SHIFT) != 0, (modifiers & KMOD_CTRL) != 0});
  }
}

void Input::handle_drop(char* path) {
  const std::filesystem::path file = path;
  SDL_free(path);
  studio_.offer_to_save([this, file] { studio_.open(read_scene_file(file), file); });
}

void Input::update() {
  Document& document = studio_.document();
  const Timeline& timeline = document.timeline();
  // In a replay the recorded keys drive, until a real one is pressed.
  const bool replaying = timeline.now() < timeline.last_step() && arrows_.none();
  if (!document.info().controls.empty() && !replaying && arrows_ != timeline.simulation().keys())
    document.play(arrows_);
}

}  // namespace mulli::app
