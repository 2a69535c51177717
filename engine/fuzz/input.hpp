#pragma once

#include <mulli/scene.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace mulli::fuzz {

/// A fuzzer input, parsed from one string of bytes. That holds a scene; then, after a line "#obj", the content of any
/// file that the scene names; and then, after a line "#set", an override on each line.
struct Input {
  std::string scene;
  std::string obj;
  std::string overrides;

  explicit Input(std::string_view bytes);
  [[nodiscard]] std::string bytes() const;

  /// Loads the scene, within limits so low that any input runs quickly. Returns nothing if the reader rejects it.
  [[nodiscard]] std::optional<Scene> load() const;
};

}  // namespace mulli::fuzz
