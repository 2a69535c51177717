#pragma once

#include <glm/vec2.hpp>

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace mulli::app {

/// RGB bytes, in rows from the bottom up.
using Pixels = std::vector<std::uint8_t>;

/// What has been drawn in the window and not yet presented.
Pixels read_window(const glm::ivec2& size);

/// Throws Error, and then the old file is whole.
void write_png(const std::filesystem::path& path, const glm::ivec2& size, const Pixels& pixels);

/// A name that no file has yet, with the date and time in it: in ~/Pictures or ~/Videos, else in the present folder.
std::filesystem::path capture_path(const char* folder, const std::string& extension);

}  // namespace mulli::app
