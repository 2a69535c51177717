#include "scene/limits.hpp"

#include "scene/io/text.hpp"

#include <algorithm>
#include <array>

namespace mulli::scene {

std::size_t Limits::entries(std::string_view key) const {
  constexpr std::array<std::string_view, 7> kSystems{"cloths", "hair",     "emitters", "matter",
                                                     "fields", "controls", "plots"};
  return std::ranges::any_of(kSystems, [&](std::string_view word) { return same_word(word, key); }) ? systems : things;
}

std::string past_limit(std::size_t limit, std::string_view what) {
  std::string digits = std::to_string(limit);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return "this passes the limit of " + digits + " " + std::string(what);
}

}  // namespace mulli::scene
