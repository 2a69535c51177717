#pragma once

#include <mulli/scene.hpp>

#include <string>

namespace mulli::app {

/// Reads the files that a model names. They are only ever looked for in its folder and below.
class FilesBeside {
 public:
  explicit FilesBeside(const SceneSource& model) : model_(model) {}

  /// Of a name that leads elsewhere, such as a URL or a path on its author's computer, only the last part is used.
  /// Throws Error if there is no such file, or if the files are too large together.
  std::string read(std::string name);

 private:
  const SceneSource& model_;
  std::size_t bytes_ = 0;
};

}  // namespace mulli::app
