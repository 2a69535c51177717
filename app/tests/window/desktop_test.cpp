// How the sandbox fits the user's desktop: its keyboard, input method, screen and folders.
#include "tests/support/real_window.hpp"
#include "ui/widgets/gui.hpp"
#include "ui/widgets/widgets.hpp"

#include <SDL.h>

namespace mulli::app {
namespace {

constexpr const char* kOneBox = R"({"mulli": 1, "name": "First", "camera": {"eye": [0, 3, 9], "target": [0, 0.5, 0]},
  "world": {"gravity": [0, 0, 0]}, "bodies": [{"shape": {"type": "box"}, "position": [0, 0.5, 0], "color": "#ff00ff"}]})";

class OnADesktop : public InWindow {
 protected:
  OnADesktop() : InWindow(kOneBox) {}
};

TEST_F(OnADesktop, ShortcutsWorkInACyrillicLayout) {
  desktop.crash();
  desktop.set_layout("ru");
  desktop.launch("first.json");
  ASSERT_TRUE(eventually([&] { return marked().count > 500; }));
  desktop.send({"keydown", "37", "key", "38", "keyup", "37", "key", "Delete"});  // X's codes for Ctrl and A
  EXPECT_TRUE(titled("*First - Mulli"));
}

TEST_F(OnADesktop, TheWindowTakesAFractionalScaleAndFitsTheScreen) {
  const auto geometry_at = [&](const std::string& scale) {
    desktop.crash();
    desktop.launch("first.json", {"MULLI_SCALE=" + scale});
    return desktop.send({"getwindowfocus", "getwindowgeometry"});
  };
  EXPECT_THAT(geometry_at("0.75"), testing::HasSubstr("960x540"));
  EXPECT_THAT(geometry_at("2"), testing::HasSubstr("1280x720"));
}

TEST_F(OnADesktop, AScreenshotGoesToTheFolderThatTheDesktopNames) {
  std::filesystem::create_directory(folder / "사진");
  folder.write("user-dirs.dirs", "XDG_PICTURES_DIR=\"$HOME/사진\"\n");
  desktop.crash();
  desktop.launch("first.json", {"XDG_CONFIG_HOME=" + (folder / "").string()});
  desktop.key("F12");
  EXPECT_TRUE(eventually([&] { return !std::filesystem::is_empty(folder / "사진"); }));
}

TEST(Keyboard, OnlyCharactersBeyondAsciiGiveWayToTheirPlace) {
  EXPECT_EQ(latin_key({SDL_SCANCODE_S, U'ы'}), SDLK_s);
  EXPECT_EQ(latin_key({SDL_SCANCODE_PERIOD, U'ю'}), SDLK_PERIOD);
  EXPECT_EQ(latin_key({SDL_SCANCODE_Y, SDLK_z}), SDLK_z);  // German
  EXPECT_EQ(latin_key({SDL_SCANCODE_F1, SDLK_F1}), SDLK_F1);
}

TEST(Keyboard, TheInputMethodIsOnOnlyInATextFieldWhichShowsWhatItComposes) {
  const Window window(Window::Kind::Offscreen, {300, 200}, 1);
  Gui gui(window);
  std::string name;
  bool has_field = false;
  bool wants_focus = true;
  // Returns the number of vertices that are drawn over the windows.
  const auto settle = [&] {
    for (int frame = 0; frame < 10; ++frame) {
      gui.take_events();
      gui.begin_frame();
      ImGui::Begin("Form");
      if (has_field && std::exchange(wants_focus, false)) ImGui::SetKeyboardFocusHere();
      if (has_field) text_field("##name", name);
      ImGui::End();
      gui.end_frame();
    }
    return ImGui::GetForegroundDrawList()->VtxBuffer.Size;
  };
  settle();
  EXPECT_FALSE(SDL_IsTextInputActive());
  has_field = true;
  EXPECT_EQ(settle(), 0);
  EXPECT_TRUE(SDL_IsTextInputActive());
  SDL_Event composing{.edit = {.type = SDL_TEXTEDITING, .text = "하"}};
  SDL_PushEvent(&composing);
  EXPECT_GT(settle(), 0);
  EXPECT_EQ(name, "");
  SDL_Event committed{.text = {.type = SDL_TEXTINPUT, .windowID = SDL_GetWindowID(window.handle()), .text = "한"}};
  SDL_PushEvent(&committed);
  EXPECT_EQ(settle(), 0);
  EXPECT_EQ(name, "한");
  has_field = false;
  settle();
  EXPECT_FALSE(SDL_IsTextInputActive());
}

}  // namespace
}  // namespace mulli::app
