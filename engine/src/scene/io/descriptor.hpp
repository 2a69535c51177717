#pragma once

#include <mulli/error.hpp>

#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <string>
#include <system_error>

namespace mulli::scene {

/// An open file, or a failure to open one.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (number_ >= 0) ::close(number_);
  }

  [[nodiscard]] int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

/// Throws Error with the cause that the system's last call gave.
[[noreturn]] inline void fail_to(const char* action, const std::filesystem::path& path) {
  const int code = errno;
  throw Error(path.string() + ": cannot " + action + ": " + std::generic_category().message(code));
}

}  // namespace mulli::scene
