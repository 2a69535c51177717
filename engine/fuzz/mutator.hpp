#pragma once

#include "scene/json/json.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace mulli::fuzz {

/// Mutates the bytes of an Input at random, from a seed. Bytes that are not a scene are replaced by a scene.
class Mutator {
 public:
  /// Reads the presets and parts in the source tree, from which mutations copy objects.
  Mutator();

  /// Changes values and objects, so that the result is still JSON, though the reader may reject it. If `wild` is set,
  /// it changes one value, usually to an extreme.
  [[nodiscard]] std::string mutate(std::string_view bytes, unsigned seed, bool wild = false) const;
  /// Works like `mutate`, but retries until the reader accepts the result, which it then nearly always does.
  [[nodiscard]] std::string mutate_valid(std::string_view bytes, unsigned seed) const;

 private:
  std::vector<scene::Json> donors_;
};

/// Changes a few bytes, with no regard for what they mean.
std::string corrupt_bytes(std::string bytes, unsigned seed);

}  // namespace mulli::fuzz
