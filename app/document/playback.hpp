#pragma once

namespace mulli::app {

/// A fixed-timestep accumulator: it converts elapsed real time into a number of steps.
class Playback {
 public:
  bool paused = false;
  float time_scale = 1;

  /// Returns the number of steps to take after `elapsed` seconds, at `rate` steps for each simulated second. Steps that
  /// would not fit in `budget` seconds of work are dropped, so that a heavy scene slows down instead of freezing.
  int steps_due(double elapsed, double rate, double budget);
  /// Adds the duration of a step, s, to the running average.
  void record_step_time(double seconds);

  /// Returns the interpolation factor for drawing, from 0 (the previous step) to 1 (the current step).
  [[nodiscard]] float blend() const { return paused ? 1 : static_cast<float>(accumulator_); }
  /// Returns the recent simulation speed as a fraction of the requested speed.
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
