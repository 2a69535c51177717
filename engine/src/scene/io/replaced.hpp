#pragma once

#include <filesystem>

namespace mulli::scene {

/// Whether internal::replace_file would make a new file in a folder. A pipe, a device or /dev/stdout is only written
/// to.
bool is_replaced_whole(const std::filesystem::path& path);

}  // namespace mulli::scene
