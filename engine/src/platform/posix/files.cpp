#include "platform/files.hpp"

#include "platform/posix/descriptor.hpp"

#include <fcntl.h>
#include <poll.h>

#include <vector>

namespace mulli::platform {

void read_blocks(const std::filesystem::path& path, const std::function<void(std::string_view)>& take) {
  constexpr int kWaitForWriter = 500;  // ms; a pipe that no writer has opened by then counts as empty
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  if (!file) fail_to("open the file", path);
  pollfd readable{.fd = file.get(), .events = POLLIN};
  ::poll(&readable, 1, kWaitForWriter);
  ::fcntl(file.get(), F_SETFL, 0);

  std::vector<char> block(1U << 16U);
  while (const ssize_t count = ::read(file.get(), block.data(), block.size())) {
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail_to("read the file", path);
    take({block.data(), static_cast<std::size_t>(count)});
  }
}

std::FILE* open_discarding_stream() { return ::fmemopen(nullptr, 256, "w+"); }

}  // namespace mulli::platform
