#pragma once

#include <mulli/runtime.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace mulli::app {

/// Collects the statistics that `mulli run` prints at the end.
class Summary {
 public:
  void add_step(double ms, const StepStats& stats);
  /// Returns the summary as one JSON object.
  [[nodiscard]] std::string json(const Scene& scene, const Runtime& runtime, const EnergyAccount& energy) const;

 private:
  [[nodiscard]] std::string step_times() const;
  [[nodiscard]] std::string phase_times() const;
  [[nodiscard]] std::string approximations() const;
  [[nodiscard]] double mean(double sum) const;

  std::int64_t steps_ = 0;
  StepStats sums_;       ///< the sums of the phase times; `total_ms` sums the caller's own timings
  Approximations most_;  ///< the largest of each count in any step
  double longest_ms_ = 0;
  std::vector<double> samples_ms_;  ///< the time of every `stride_`th step, so that memory use is bounded
  std::int64_t stride_ = 1;
};

}  // namespace mulli::app
