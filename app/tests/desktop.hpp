#pragma once

#include "tests/process.hpp"

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace mulli::app {

/// Polls until the condition holds. False when it still does not after far longer than a busy machine needs.
bool eventually(const std::function<bool()>& condition);

/// The pixels that a test looked for.
struct Patch {
  int count = 0;
  glm::ivec2 centre{0};
};

/// A screen of its own, as large as the sandbox's window, with the sandbox on it.
class Desktop {
 public:
  /// Returns once the window is open. Throws when it does not open.
  Desktop(const TemporaryFolder& folder, const std::string& scene);

  /// Runs xdotool, and returns what it printed.
  std::string send(std::vector<std::string> arguments);
  void key(const std::string& keys) { send({"key", keys}); }
  void type_line(const std::string& text);
  void point(const glm::ivec2& pixel);
  void click(const glm::ivec2& pixel);

  [[nodiscard]] std::string title();
  /// Of the pixels on screen whose colour, from 0 to 255, passes the test.
  [[nodiscard]] Patch find(const std::function<bool(const glm::ivec3&)>& wanted) const;
  Process& sandbox() { return *sandbox_; }

 private:
  const TemporaryFolder& folder_;
  Process server_;
  std::string display_;
  std::optional<Process> sandbox_;
  std::string window_;
};

}  // namespace mulli::app
