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
  void note_step(double seconds);

  /// How far the picture is from the step before to the present one, from 0 to 1.
  [[nodiscard]] float blend() const { return paused ? 1 : static_cast<float>(owed_); }
  /// The share of the asked-for speed that has lately been reached.
  [[nodiscard]] double pace() const { return pace_; }
  [[nodiscard]] double step_seconds() const { return step_seconds_; }
  [[nodiscard]] double frame_seconds() const { return frame_seconds_; }

 private:
  double owed_ = 0;  ///< steps
  double pace_ = 1;
  double step_seconds_ = 0;
  double frame_seconds_ = 1.0 / 60;
};

}  // namespace mulli::app
