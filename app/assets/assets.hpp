#pragma once

#include <string_view>
#include <vector>

namespace mulli::app {

/// A file from assets/ or shaders/ that the build embeds in the executable.
struct Asset {
  std::string_view path;  ///< relative to the project's root
  std::string_view bytes;
};

/// Returns every embedded file, sorted by path.
std::vector<Asset> assets();

/// Returns the content of an embedded file. Throws Error if there is no such file.
std::string_view asset(std::string_view path);

}  // namespace mulli::app
