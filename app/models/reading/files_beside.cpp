#include "models/reading/files_beside.hpp"

#include <algorithm>

namespace mulli::app {

std::string FilesBeside::read(std::string name) {
  constexpr std::size_t kMostMebibytes = 256;
  std::ranges::replace(name, '\\', '/');
  std::filesystem::path path = std::filesystem::path(name).lexically_normal();
  if (path.empty()) throw Error("a file's name is empty");
  if (path.has_root_path() || *path.begin() == ".." || name.find(':') != std::string::npos) path = path.filename();
  std::string bytes = model_.read_file(path.generic_string());
  bytes_ += bytes.size();
  if (bytes_ > kMostMebibytes << 20U)
    throw Error("the files that it names hold over " + std::to_string(kMostMebibytes) + " MiB");
  return bytes;
}

}  // namespace mulli::app
