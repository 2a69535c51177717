#pragma once

#include <filesystem>
#include <string_view>

namespace mulli::internal {

/// Gives a file new content in one step: when it throws Error, or is killed, the old file is whole. Permissions, the
/// owner and symbolic links are kept. A pipe, a device or a name such as /dev/stdout is written to as it is.
void replace_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace mulli::internal
