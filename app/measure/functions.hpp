#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace mulli::app {

struct Call {
  double x = 0;  ///< the arguments
  double y = 0;
  double time = 0;           ///< s
  double* memory = nullptr;  ///< the function's own, as the step before left it; all unknown at the first
};

/// A function or an operator of a formula.
struct Function {
  enum class Unit : std::uint8_t { None, Same, PerSecond, Seconds };

  std::string_view name;
  std::size_t arguments = 1;
  double (*apply)(const Call&) = nullptr;
  Unit unit = Unit::None;  ///< against that of its last argument
  std::size_t memory = 0;
};

std::span<const Function> functions();

}  // namespace mulli::app
