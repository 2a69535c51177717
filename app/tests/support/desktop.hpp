#pragma once

#include "tests/support/process.hpp"

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <functional>
#include <list>
#include <string>
#include <vector>

namespace mulli::app {

/// Polls until the condition holds. False when it still does not after far longer than a busy machine needs.
bool eventually(const std::function<bool()>& condition);

inline constexpr glm::ivec2 kScreen{1280, 720};

/// The pixels that a test looked for.
struct PixelRegion {
  int count = 0;
  glm::ivec2 centre{0};
};

/// A screen of its own, as large as the sandbox's window, with the sandbox on it. Places are in the sandbox's units.
class Desktop {
 public:
  /// `scale` is pixels to a unit. Returns once the window is open. Throws when it does not open.
  Desktop(const TemporaryFolder& folder, const std::string& scene, int scale = 1);

  /// Starts another sandbox over those that are there, and turns to it.
  void launch(const std::string& scene);
  /// Stops the sandbox without warning.
  void crash() { sandboxes_.pop_back(); }
  void resize(const glm::ivec2& size);
  /// As a file manager does.
  void drop(const std::filesystem::path& file);
  void take_focus_away();

  /// Runs xdotool, and returns what it printed.
  std::string send(std::vector<std::string> arguments);
  void key(const std::string& keys) { send({"key", keys}); }
  void type_line(const std::string& text);
  void point(const glm::ivec2& pixel);
  void click(const glm::ivec2& pixel);

  [[nodiscard]] std::string title();
  /// Of the pixels on screen whose colour, from 0 to 255, passes the test.
  [[nodiscard]] PixelRegion find(const std::function<bool(const glm::ivec3&)>& wanted,
                                 const glm::ivec2& from = glm::ivec2(0), const glm::ivec2& to = kScreen) const;
  Process& sandbox() { return sandboxes_.back(); }

 private:
  const TemporaryFolder& folder_;
  int scale_;
  Process server_;
  std::string display_;
  std::list<Process> sandboxes_;
  std::string window_;
};

}  // namespace mulli::app
