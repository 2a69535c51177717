#pragma once

#include <mulli/scene.hpp>

#include <filesystem>
#include <string>

namespace mulli::app {

/// Opens the window on a scene, which came from `file` or else from `preset`, and returns when the user quits. Throws
/// Error if there is no display or no OpenGL.
void run_sandbox(Scene scene, const std::filesystem::path& file, const std::string& preset);

}  // namespace mulli::app
