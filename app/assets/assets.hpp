#pragma once

#include <string_view>
#include <vector>

namespace mulli::app {

/// A file of assets/ or shaders/, which the build puts into the program.
struct Asset {
  std::string_view path;  ///< from the project's root
  std::string_view bytes;
};

/// In the order of their paths.
std::vector<Asset> assets();

/// Throws Error when there is none.
std::string_view asset(std::string_view path);

}  // namespace mulli::app
