#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace mulli::internal {

struct Call {
  double x = 0;  ///< the first argument; `y` is the last
  double y = 0;
  double time = 0;           ///< s
  double* memory = nullptr;  ///< the function's state from the previous step; all NaN at the first step
  double middle = 0;         ///< the second of three arguments
  std::uint64_t stream = 0;  ///< differs for each place that calls a function, and for each seed
};

/// A built-in function or operator of the formula language.
struct Function {
  enum class Unit : std::uint8_t { None, Same, PerSecond, Seconds, Branch };

  std::string_view name;
  std::size_t arguments = 1;
  double (*apply)(const Call&) = nullptr;
  Unit unit = Unit::None;  ///< how the result's unit follows from the last argument's
  std::size_t memory = 0;
  std::string_view parameters = "x";
};

std::span<const Function> functions();

}  // namespace mulli::internal
