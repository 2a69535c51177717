#pragma once

// The --hold option of `mulli run`, which holds keys over given times.

#include <mulli/runtime.hpp>

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

namespace mulli::app {

/// A key that is held from one simulated time until another.
struct KeyHold {
  std::string text;  ///< as it was given, for messages
  ControlKey key = ControlKey::Up;
  double from = 0;                                      ///< s
  double to = std::numeric_limits<double>::infinity();  ///< s
};

/// Parses "KEY", "KEY:FROM" or "KEY:FROM:TO". Throws Error with the cause.
KeyHold parse_key_hold(const std::string& text);

/// Returns the keys that are held during the step that follows `steps_taken` steps, at `rate` steps a second. Times are
/// rounded to the nearest step, and every hold lasts for at least one step, as the briefest press in the window does.
KeySet keys_held(const std::vector<KeyHold>& holds, std::int64_t steps_taken, double rate);

}  // namespace mulli::app
