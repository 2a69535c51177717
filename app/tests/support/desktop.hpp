#pragma once

#include "tests/support/process.hpp"

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <functional>
#include <list>
#include <string>
#include <vector>

namespace mulli::app {

/// Polls until the condition holds. Returns false after a timeout that is far longer than a busy machine needs.
bool eventually(const std::function<bool()>& condition);

inline constexpr glm::ivec2 kScreen{1280, 720};

/// The number and the centroid of the pixels that matched a colour test.
struct PixelRegion {
  int count = 0;
  glm::ivec2 centre{0};
};

/// A virtual X display, as large as the sandbox's window, with the sandbox running on it. Positions are in UI units.
class Desktop {
 public:
  /// Starts the display and waits for the window. `scale` is the number of pixels in a unit. Throws if the window does
  /// not open.
  Desktop(const TemporaryFolder& folder, const std::string& scene, int scale = 1);

  /// Starts another sandbox on top of the others, and directs further input to it.
  /// `settings` are NAME=VALUE words for its environment.
  void launch(const std::string& scene, const std::vector<std::string>& settings = {});
  /// Kills the newest sandbox without letting it clean up.
  void crash();
  /// Directs input to the sandbox before the newest, which must have ended.
  void return_to_previous();
  /// Sets the X resources, as a desktop does.
  void set_resources(const std::string& text);
  /// Sets the keyboard layout, such as "ru".
  void set_layout(const std::string& name);
  void resize(const glm::ivec2& size);
  /// Drops a file on the window, as a file manager does.
  void drop(const std::filesystem::path& file);
  void take_focus_away();

  /// Runs xdotool, and returns what it printed.
  std::string send(std::vector<std::string> arguments);
  void key(const std::string& keys) { send({"key", keys}); }
  void type_line(const std::string& text);
  void point(const glm::ivec2& pixel);
  void click(const glm::ivec2& pixel, int button = 1);
  void double_click(const glm::ivec2& pixel);
  /// Drags through the points, and waits at each for a frame.
  void drag(const std::vector<glm::ivec2>& points);

  [[nodiscard]] std::string title();
  /// Finds the pixels on screen whose colour, with channels from 0 to 255, passes a test.
  [[nodiscard]] PixelRegion find(const std::function<bool(const glm::ivec3&)>& wanted,
                                 const glm::ivec2& from = glm::ivec2(0), const glm::ivec2& to = kScreen) const;
  Process& sandbox() { return sandboxes_.back(); }

 private:
  void focus();

  const TemporaryFolder& folder_;
  int scale_;
  Process server_;
  std::string display_;
  std::list<Process> sandboxes_;
  std::string window_;
};

}  // namespace mulli::app
