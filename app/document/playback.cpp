#include "document/playback.hpp"

#include <algorithm>
#include <cmath>

namespace mulli::app {
namespace {

constexpr double kMaxFrameTime = 0.25;  ///< s; simulated time does not catch up after a longer stall
constexpr double kSmoothingTime = 0.5;  ///< the time constant of the status bar's averages, s
constexpr double kStepSmoothing = 0.2;

}  // namespace

int Playback::steps_due(double elapsed, double rate, double budget) {
  if (paused) return 0;
  const double smoothing = -std::expm1(-elapsed / kSmoothingTime);
  frame_seconds_ += smoothing * (elapsed - frame_seconds_);
  accumulator_ += std::min(elapsed, kMaxFrameTime) * time_scale * rate;
  const double due = std::floor(accumulator_);
  accumulator_ -= due;
  if (due == 0) return 0;
  const double taken = std::clamp(std::floor(budget / std::max(step_seconds_, 1e-6)), 1.0, due);
  speed_ratio_ += smoothing * (taken / due * kMaxFrameTime / std::max(elapsed, kMaxFrameTime) - speed_ratio_);
  return static_cast<int>(taken);
}

void Playback::record_step_time(double seconds) { step_seconds_ += kStepSmoothing * (seconds - step_seconds_); }

}  // namespace mulli::app
