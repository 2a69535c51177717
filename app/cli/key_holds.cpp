#include "cli/key_holds.hpp"

#include <charconv>
#include <cmath>
#include <string_view>

namespace mulli::app {
namespace {

double parse_seconds(std::string_view text) {
  double seconds = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), seconds);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(seconds) || seconds < 0)
    throw Error("expected KEY[:FROM[:TO]] with times of 0 seconds or more, found \"" + std::string(text) + '"');
  return seconds;
}

}  // namespace

KeyHold parse_key_hold(const std::string& text) {
  const std::size_t first = text.find(':');
  KeyHold hold{text, control_key_named(text.substr(0, first))};
  if (first == std::string::npos) return hold;
  const std::string_view times = std::string_view(text).substr(first + 1);
  const std::size_t second = times.find(':');
  hold.from = parse_seconds(times.substr(0, second));
  if (second != std::string::npos) hold.to = parse_seconds(times.substr(second + 1));
  if (hold.to < hold.from) throw Error("the key is released before it is pressed");
  return hold;
}

KeySet keys_held(const std::vector<KeyHold>& holds, std::int64_t steps_taken, double rate) {
  const auto step = static_cast<double>(steps_taken);
  KeySet keys;
  for (const KeyHold& hold : holds) {
    const double first = std::round(hold.from * rate);
    if (step == first || (step > first && step < std::round(hold.to * rate)))
      keys.set(static_cast<std::size_t>(hold.key));
  }
  return keys;
}

}  // namespace mulli::app
