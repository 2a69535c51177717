#include "measure/number_format.hpp"

#include <fmt/core.h>

#include <cmath>

namespace mulli::app {

std::string format_number(double value, std::string_view unit, int digits) {
  if (std::isnan(value)) return "–";
  const double size = std::abs(value);
  std::string text = fmt::format("{:.{}g}", size, digits);
  if (size < 1e10 && text.find("e+") != std::string::npos) text = fmt::format("{:.0f}", size);
  return (value < 0 ? "−" : "") + text + (unit.empty() ? "" : " ") + std::string(unit);
}

std::string format_count(std::size_t count, const char* one, const char* many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

double nice_ceiling(double value) {
  const double decade = std::pow(10.0, std::floor(std::log10(value)));
  const double digit = value / decade / 1.001;
  return decade * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

}  // namespace mulli::app
