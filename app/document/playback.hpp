#pragma once

namespace mulli::app {

/// Turns real time into fixed steps.
class Playback {
 public:
  bool paused = false;
  float time_scale = 1;

  /// How many steps are due now that `elapsed` seconds have passed, at `rate` steps a simulated second.
  /// Steps that would not fit in `budget` seconds of work are dropped, so a heavy scene slows instead of freezing.
  int steps_due(double elapsed, double rate, double budget);
  /// Tells it how long a step took, s.
  void record_step_time(double seconds);

  /// How far the picture is from the step before to the present one, from 0 to 1.
  [[nodiscard]] float blend() const { return paused ? 1 : static_cast<float>(accumulator_); }
  /// The share of the asked-for speed that has lately been reached.
  [[nodiscard]] double speed_ratio() const { return speed_ratio_; }
  [[nodiscard]] double step_seconds() const { return step_seconds_; }
  [[nodiscard]] double frame_seconds() const { return frame_seconds_; }

 private:
  double accumulator_ = 0;  ///< steps
  double speed_ratio_ = 1;
  double step_seconds_ = 0;
  double frame_seconds_ = 1.0 / 60;
};

}  // namespace mulli::app
