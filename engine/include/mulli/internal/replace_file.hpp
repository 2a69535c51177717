#pragma once

#include <filesystem>
#include <string_view>

namespace mulli::internal {

/// Replaces a file's content atomically: if it throws Error, or the process is killed, the old file is intact.
/// Except on Windows, permissions, the owner and symbolic links are kept. A pipe, a device or a name such as
/// /dev/stdout is written to directly.
void replace_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace mulli::internal
