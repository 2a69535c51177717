#pragma once

#include <mulli/scene.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace mulli::fuzz {

/// One string of bytes holds a scene; after a line "#obj", the content of any file that the scene names; and after a
/// line "#set", an override on each line.
struct Input {
  std::string scene;
  std::string obj;
  std::string overrides;

  explicit Input(std::string_view bytes);
  [[nodiscard]] std::string bytes() const;

  /// Within limits so low that any input is quick. Nothing when the reader refuses it.
  [[nodiscard]] std::optional<Scene> load() const;
};

}  // namespace mulli::fuzz
