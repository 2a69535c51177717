#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace mulli {

/// Reports a bad definition, a stale handle or a bad file. The call that throws it has changed nothing.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message) : std::runtime_error(message) {}
  Error(std::string field, const std::string& cause)
      : std::runtime_error(field + ": " + cause), field_(std::move(field)) {}

  /// Returns the field at fault as a key path, such as "shape.radius", or an empty string if no single field is.
  [[nodiscard]] const std::string& field() const { return field_; }

 private:
  std::string field_;
};

}  // namespace mulli
