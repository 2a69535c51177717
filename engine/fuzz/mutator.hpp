#pragma once

#include "scene/json/json.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace mulli::fuzz {

/// Changes the bytes of an Input at random, as a seed decides. Bytes that are no scene are replaced by one that is.
class Mutator {
 public:
  /// Reads the presets and parts in the source tree, to take things from.
  Mutator();

  /// Changes values and things, so that the result is still JSON. The reader may well refuse it.
  /// When `wild`, it sets one value, mostly to an extreme.
  [[nodiscard]] std::string mutate(std::string_view bytes, unsigned seed, bool wild = false) const;
  /// Likewise, but tries again until the reader accepts the result, which it then nearly always does.
  [[nodiscard]] std::string mutate_soundly(std::string_view bytes, unsigned seed) const;

 private:
  std::vector<scene::Json> donors_;
};

/// Changes a few bytes, with no regard for what they mean.
std::string damage(std::string bytes, unsigned seed);

}  // namespace mulli::fuzz
