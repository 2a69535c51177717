#pragma once

#include <mulli/world.hpp>

#include <string_view>
#include <vector>

namespace mulli::bench {

struct Workload {
  std::string_view name;
  int steps = 0;
  /// `scale` multiplies the number of things. Sleep is off.
  World (*make)(double scale, unsigned seed) = nullptr;
};

const std::vector<Workload>& workloads();

}  // namespace mulli::bench
