#pragma once

#include <mulli/energy.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace mulli::app {

/// What `mulli run` prints at the end.
class Summary {
 public:
  void add_step(double ms, const StepStats& stats);
  /// One JSON object.
  [[nodiscard]] std::string json(const World& world, const EnergyAccount& energy) const;

 private:
  [[nodiscard]] std::string step_times() const;
  [[nodiscard]] std::string phase_times() const;
  [[nodiscard]] double mean(double sum) const;

  std::int64_t steps_ = 0;
  StepStats sums_;  ///< of the times, with whole steps as the caller timed them
  double longest_ms_ = 0;
  std::vector<double> samples_ms_;  ///< of every `stride_`th step, so that memory stays flat
  std::int64_t stride_ = 1;
};

}  // namespace mulli::app
