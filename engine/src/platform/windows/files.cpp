#include "platform/files.hpp"

#include <mulli/internal/replace_file.hpp>

#include <fmt/core.h>
#include <io.h>
#include <windows.h>

#include <memory>
#include <vector>

namespace mulli {
namespace {

namespace fs = std::filesystem;
using platform::fail_to;
using Stream = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

Stream open_stream(const fs::path& path, const wchar_t* mode) { return {::_wfopen(path.c_str(), mode), std::fclose}; }

bool write_all(const Stream& file, std::string_view bytes) {
  return std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() && std::fflush(file.get()) == 0;
}

/// Writes a temporary file in the same folder and moves it over the old one. The move is on the disk when it returns.
void write_and_rename(const fs::path& path, std::string_view bytes) {
  if (::_waccess(path.c_str(), W_OK) != 0 && errno != ENOENT) fail_to("save", path);
  const fs::path temporary = path.parent_path() / fmt::format(".mulli-{}.tmp", ::GetCurrentThreadId());
  Stream file = open_stream(temporary, L"wbN");
  if (!file) fail_to(errno == EACCES ? "save, as its folder is read-only" : "save", path);
  const bool written = write_all(file, bytes) && ::_commit(::_fileno(file.get())) == 0;
  std::error_code cause(errno, std::generic_category());
  file.reset();
  if (written) {
    if (::MoveFileExW(temporary.c_str(), path.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) != 0) return;
    cause.assign(static_cast<int>(::GetLastError()), std::system_category());
  }
  ::DeleteFileW(temporary.c_str());
  throw Error(path.string() + ": cannot save: " + cause.message());
}

}  // namespace

void platform::read_blocks(const fs::path& path, const std::function<void(std::string_view)>& take) {
  const Stream file = open_stream(path, L"rbN");
  if (!file) fail_to("open the file", path);
  std::vector<char> block(1U << 16U);
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get())) take({block.data(), count});
  if (std::ferror(file.get()) != 0) fail_to("read the file", path);
}

/// The full name of a device, such as NUL, starts with \\.\ in every folder.
bool platform::is_replaced_whole(const fs::path& path) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  return !fs::absolute(path, ignored).native().starts_with(LR"(\\.\)") &&
         (!fs::exists(status) || fs::is_regular_file(status));
}

std::FILE* platform::open_discarding_stream() { return std::fopen("NUL", "w"); }

void internal::replace_file(const fs::path& path, std::string_view bytes) {
  if (platform::is_replaced_whole(path)) return write_and_rename(path, bytes);
  if (std::error_code ignored; fs::is_directory(path, ignored)) {
    errno = EISDIR;
    fail_to("save", path);
  }
  const Stream file = open_stream(path, L"wbN");
  if (!file || !write_all(file, bytes)) fail_to("save", path);
}

}  // namespace mulli
