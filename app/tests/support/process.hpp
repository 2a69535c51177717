#pragma once

#include "scene/temporary_folder.hpp"

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

namespace mulli::app {

/// A program that a test starts, in the test's folder and with no display unless it is given one.
/// It is stopped when this goes.
class Process {
 public:
  /// `command` may begin with NAME=VALUE words. Output goes to NAME.out and NAME.err in the folder.
  Process(const TemporaryFolder& folder, std::string name, const std::vector<std::string>& command);
  Process(const Process&) = delete;
  ~Process();

  /// The exit status, or 128 and the signal.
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
