#include "document/playback.hpp"

#include <algorithm>
#include <cmath>

namespace mulli::app {
namespace {

constexpr double kLongestFrame = 0.25;  ///< s; a longer stall is not made up for
constexpr double kSmoothing = 0.1;

}  // namespace

int Playback::steps_due(double elapsed, double rate, double budget) {
  if (paused) return 0;
  owed_ += std::min(elapsed, kLongestFrame) * time_scale * rate;
  const double due = std::floor(owed_);
  owed_ -= due;
  if (due == 0) return 0;
  const double taken = std::clamp(std::floor(budget / std::max(step_seconds_, 1e-6)), 1.0, due);
  pace_ += kSmoothing * (taken / due * kLongestFrame / std::max(elapsed, kLongestFrame) - pace_);
  return static_cast<int>(taken);
}

void Playback::note_step(double seconds) { step_seconds_ += kSmoothing * (seconds - step_seconds_); }

}  // namespace mulli::app
