#pragma once

#include "platform/folders.hpp"

#include <glm/vec2.hpp>

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace mulli::app {

/// RGB bytes, in rows from the bottom up.
using Pixels = std::vector<std::uint8_t>;

/// Reads the window's back buffer, which holds the frame that has not been presented yet.
Pixels read_window(const glm::ivec2& size);

/// Writes a PNG file atomically. If it throws Error, any old file is intact.
void write_png(const std::filesystem::path& path, const glm::ivec2& size, const Pixels& pixels);

/// Returns an unused file name that contains the date and time. It is in the user's folder of that kind if it exists,
/// and otherwise in the working directory.
std::filesystem::path capture_path(UserFolder kind, const std::string& extension);

}  // namespace mulli::app
