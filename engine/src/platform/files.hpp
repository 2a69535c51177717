#pragma once

// Files as each system has them. The folders `posix` and `windows` implement this, and internal::replace_file.

#include <mulli/error.hpp>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <string>
#include <system_error>

namespace mulli::platform {

/// Passes the content of a file or a pipe to `take`, block by block. Throws Error.
void read_blocks(const std::filesystem::path& path, const std::function<void(std::string_view)>& take);

/// Whether internal::replace_file would make a new file in a folder. A pipe, a device or /dev/stdout is only written
/// to.
bool is_replaced_whole(const std::filesystem::path& path);

/// Opens a stream whose output is discarded, or returns null.
std::FILE* open_discarding_stream();

/// Throws Error with the cause that errno holds.
[[noreturn]] inline void fail_to(const char* action, const std::filesystem::path& path) {
  const int code = errno;
  throw Error(path.string() + ": cannot " + action + ": " + std::generic_category().message(code));
}

}  // namespace mulli::platform
