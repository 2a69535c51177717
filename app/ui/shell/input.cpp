#include "ui/shell/input.hpp"

#include "ui/shell/commands.hpp"
#include "ui/widgets/gui.hpp"

#include <algorithm>
#include <array>

namespace mulli::app {
namespace {

std::optional<ControlKey> control_key(SDL_Keycode key) {
  constexpr std::array<SDL_Keycode, 4> kArrows{SDLK_UP, SDLK_DOWN, SDLK_LEFT, SDLK_RIGHT};
  constexpr std::array<SDL_Keycode, 7> kOthers{SDLK_RETURN, SDLK_BACKSPACE, SDLK_INSERT,  SDLK_HOME,
                                               SDLK_END,    SDLK_PAGEUP,    SDLK_PAGEDOWN};
  const auto after = [](ControlKey first, std::ptrdiff_t places) {
    return static_cast<ControlKey>(static_cast<std::ptrdiff_t>(first) + places);
  };
  if (key >= SDLK_a && key <= SDLK_z) return after(ControlKey::A, key - SDLK_a);
  if (key >= SDLK_0 && key <= SDLK_9) return after(ControlKey::Digit0, key - SDLK_0);
  if (const auto* at = std::ranges::find(kArrows, key); at != kArrows.end())
    return after(ControlKey::Up, at - kArrows.begin());
  if (const auto* at = std::ranges::find(kOthers, key); at != kOthers.end())
    return after(ControlKey::Enter, at - kOthers.begin());
  return std::nullopt;
}

bool is_live(const World& world, const ControlDef& control) {
  return control.tilt != glm::vec3(0) ||
         std::ranges::any_of(driven_by(control), [&](const Thing& thing) { return contains(world, thing); });
}

/// The keys that fly the camera, with their directions: to the right, up, and ahead on the level.
constexpr std::array<std::pair<ControlKey, glm::vec3>, 6> kFlyingKeys{{{ControlKey::D, {1, 0, 0}},
                                                                       {ControlKey::A, {-1, 0, 0}},
                                                                       {ControlKey::E, {0, 1, 0}},
                                                                       {ControlKey::Q, {0, -1, 0}},
                                                                       {ControlKey::W, {0, 0, 1}},
                                                                       {ControlKey::S, {0, 0, -1}}}};

bool flies(ControlKey key) {
  return std::ranges::any_of(kFlyingKeys, [&](const auto& flying) { return flying.first == key; });
}

bool popup_is_open() { return ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup); }

}  // namespace

void Input::handle(const SDL_Event& event, unsigned modifiers, const Rect& scene) {
  switch (event.type) {
    case SDL_QUIT: editor_.quitting = editor_.terminated = true; break;
    case SDL_KEYDOWN:
    case SDL_KEYUP: handle_key(event.key); break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP: editor_.try_with_toast([&] { handle_button(event.button, modifiers, scene); }); break;
    case SDL_MOUSEMOTION:
      mouse_ = {event.motion.x, event.motion.y};
      editor_.pointer.move(mouse_ - scene.corner);
      if (!popup_is_open()) editor_.pointed = points_at(scene) ? std::optional(mouse_ - scene.corner) : std::nullopt;
      break;
    case SDL_MOUSEWHEEL:
      if (editor_.pointer.dragging() || points_at(scene)) editor_.pointer.wheel(event.wheel.preciseY);
      break;
    case SDL_DROPFILE: {
      const std::filesystem::path file = event.drop.file;
      SDL_free(event.drop.file);
      editor_.handle_dropped_file(file);
      break;
    }
    case SDL_WINDOWEVENT: handle_window(event.window); break;
    default: break;
  }
}

bool Input::points_at(const Rect& scene) const {
  return scene.contains(mouse_) && !editor_.dashboard.contains(mouse_) && !popup_is_open() &&
         !editor_.dialogs.is_open();
}

void Input::handle_window(const SDL_WindowEvent& event) {
  if (event.event == SDL_WINDOWEVENT_CLOSE) command("Quit").execute(editor_);
  if (event.event == SDL_WINDOWEVENT_LEAVE) {
    mouse_ = glm::vec2(-1);
    editor_.pointed.reset();
  }
  if (event.event != SDL_WINDOWEVENT_FOCUS_LOST) return;
  editor_.pointer.cancel();
  held_.reset();
  flying_.reset();
}

void Input::handle_key(const SDL_KeyboardEvent& event) {
  const SDL_Keycode key = event.keysym.sym;
  const std::optional<ControlKey> control = control_key(key);
  if (event.type == SDL_KEYUP) {
    if (control) held_.reset(static_cast<std::size_t>(*control));
    if (control) flying_.reset(static_cast<std::size_t>(*control));
    return;
  }
  if (key == SDLK_ESCAPE && editor_.dialogs.is_open() && !gui_state().has_entry()) return editor_.dialogs.close();
  if (editor_.dialogs.is_open() || is_typing() || (event.keysym.mod & (KMOD_LALT | KMOD_GUI)) != 0) return;
  if (key == SDLK_ESCAPE) return escape();
  const bool with_control = (event.keysym.mod & KMOD_CTRL) != 0;
  if (control && !with_control && press_control(*control)) return;
  if (control && !with_control && flies(*control)) return void(flying_.set(static_cast<std::size_t>(*control)));
  const auto& tools = editor_.pointer.tools();
  for (std::size_t index = 0; index < tools.size() && !with_control && event.repeat == 0; ++index) {
    if (key != SDLK_UNKNOWN && key == tool_key(index)) return editor_.choose_tool(*tools[index]);
  }
  const Command* meant = command_for({key, with_control, (event.keysym.mod & KMOD_SHIFT) != 0});
  if (meant != nullptr && (event.repeat == 0 || meant->repeats)) meant->execute(editor_);
}

bool Input::press_control(ControlKey key) {
  if (const auto capture = std::exchange(editor_.key_capture, {})) {
    editor_.try_with_toast([&] { capture(key); });
    return true;
  }
  const auto has_it = [&](const ControlDef& control) {
    return control.key == key && is_live(editor_.world(), control);
  };
  const bool in_rules = editor_.document().rules().keys_used().test(static_cast<std::size_t>(key));
  if (!in_rules && std::ranges::none_of(editor_.document().info().controls, has_it)) return false;
  held_.set(static_cast<std::size_t>(key));
  tapped_.set(static_cast<std::size_t>(key));
  tapped_at_ = editor_.world().step_count();
  return true;
}

/// Each press of Esc cancels one thing: a key capture, a popup, a drag, the tool, or else the selection.
void Input::escape() {
  Pointer& pointer = editor_.pointer;
  if (std::exchange(editor_.key_capture, {})) return;
  if (popup_is_open()) return close_popups();
  if (pointer.cancel()) return;
  if (&pointer.tool() != pointer.tools().front().get()) return pointer.choose(*pointer.tools().front());
  command("Select nothing").execute(editor_);
}

void Input::handle_button(const SDL_MouseButtonEvent& event, unsigned modifiers, const Rect& scene) {
  if (event.button > SDL_BUTTON_RIGHT) return;
  const auto button = static_cast<Pointer::Button>(event.button - SDL_BUTTON_LEFT);
  mouse_ = {event.x, event.y};
  if (event.type == SDL_MOUSEBUTTONUP) {
    editor_.wants_context_menu |= editor_.pointer.release(button);
    return;
  }
  editor_.key_capture = {};
  if (!points_at(scene)) return;
  if (button == Pointer::Button::Left && is_typing() && editor_.insert_name_at(mouse_ - scene.corner)) return;
  editor_.pointer.press(button, mouse_ - scene.corner,
                        {(modifiers & KMOD_SHIFT) != 0, (modifiers & KMOD_CTRL) != 0, event.clicks == 2});
}

/// In a second the camera covers most of its distance from the target, so that the speed suits any scene's size.
void Input::fly(double seconds, bool fast) {
  if (!is_flying()) return;
  glm::vec3 way(0);
  for (const auto& [key, direction] : kFlyingKeys) {
    if (flying_.test(static_cast<std::size_t>(key))) way += direction;
  }
  Workspace& workspace = editor_.workspace;
  const View view = workspace.view();
  const glm::vec3 up(0, 1, 0);
  const glm::dvec3 level(way.x * view.right() + way.y * up + way.z * glm::cross(up, view.right()));
  workspace.stop_following();
  workspace.camera = moved(workspace.camera, level * (std::min(seconds, 0.1) * view.distance() * (fast ? 2.4 : 0.8)));
}

void Input::update() {
  Document& document = editor_.document();
  const Timeline& timeline = document.timeline();
  if (timeline.now() != tapped_at_) tapped_.reset();
  if (editor_.workspace.playback.paused) tapped_.reset();
  const KeySet keys = held_ | tapped_;
  // During a replay the recorded keys stay in effect, until the user presses a key.
  const bool replaying = timeline.now() < timeline.last_step() && keys.none();
  if (!replaying && !editor_.pointer.tool().pauses_time() && keys != timeline.simulation().runtime().keys())
    document.interact(keys);
}

}  // namespace mulli::app
