#pragma once

#include "scene/temporary_folder.hpp"

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

namespace mulli::app {

/// A child process that runs in the test's folder, without a display unless it is given one. The destructor stops it.
class Process {
 public:
  /// `command` may begin with NAME=VALUE words. Output goes to NAME.out and NAME.err in the folder.
  Process(const TemporaryFolder& folder, std::string name, const std::vector<std::string>& command);
  Process(const Process&) = delete;
  ~Process();

  /// Waits for the process, and returns its exit status, or 128 plus the signal that ended it.
  int wait();
  [[nodiscard]] bool running();
  [[nodiscard]] pid_t id() const { return id_; }
  [[nodiscard]] double processor_seconds() const;
  [[nodiscard]] std::string output() const { return folder_.read(name_ + ".out"); }
  [[nodiscard]] std::string errors() const { return folder_.read(name_ + ".err"); }

 private:
  void reap(int options);

  const TemporaryFolder& folder_;
  std::string name_;
  pid_t id_ = 0;
  std::optional<int> status_;
};

}  // namespace mulli::app
