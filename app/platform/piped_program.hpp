#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace mulli::app {

/// Another program, which is found on the path and reads what is written to it.
class PipedProgram {
 public:
  /// `words` are its name and arguments, which no shell sees. Throws std::system_error.
  explicit PipedProgram(std::vector<std::string> words);
  PipedProgram(const PipedProgram&) = delete;

  /// Returns false if the program has stopped reading.
  [[nodiscard]] bool write(std::span<const std::uint8_t> bytes) const;
  /// Ends its input, waits for it, and returns whether it succeeded. Call it exactly once.
  [[nodiscard]] bool finish() const;

 private:
  std::intptr_t input_;
  std::intptr_t process_;
};

}  // namespace mulli::app
