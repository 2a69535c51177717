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

// These are in shape_workloads.cpp.
World rocks(double scale, unsigned seed);
World rings(double scale, unsigned seed);
World barrels(double scale, unsigned seed);
World rubble(double scale, unsigned seed);
World terrain(double scale, unsigned seed);
World gas(double scale, unsigned seed);
World slide(double scale, unsigned seed);
World flotsam(double scale, unsigned seed);

// These are in joint_workloads.cpp.
World dolls(double scale, unsigned seed);
World ragdolls(double scale, unsigned seed);
World wrecking(double scale, unsigned seed);
World carts(double scale, unsigned seed);
World swings(double scale, unsigned seed);

}  // namespace mulli::bench
