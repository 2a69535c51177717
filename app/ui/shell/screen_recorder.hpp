#pragma once

#include "platform/video.hpp"

#include <chrono>
#include <memory>
#include <string>

namespace mulli::app {

/// Takes screenshots and records videos of the window.
class ScreenRecorder {
 public:
  void request_screenshot() { wants_screenshot_ = true; }
  void toggle_recording() { wants_video_ = !wants_video_; }
  [[nodiscard]] bool is_recording() const { return wants_video_; }
  [[nodiscard]] bool is_busy() const { return wants_screenshot_ || wants_video_ || video_ != nullptr; }
  [[nodiscard]] double seconds() const { return video_ ? video_->seconds() : 0; }

  /// Captures the frame if that was requested. Call it after drawing and before presenting. Returns a message for the
  /// user, which may be empty. Throws Error.
  std::string capture(const glm::ivec2& pixels);

 private:
  std::string record_frame(const glm::ivec2& pixels);

  bool wants_screenshot_ = false;
  bool wants_video_ = false;
  std::unique_ptr<Video> video_;
  std::chrono::steady_clock::time_point start_;
};

}  // namespace mulli::app
