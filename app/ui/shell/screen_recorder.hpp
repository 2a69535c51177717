#pragma once

#include "platform/video.hpp"

#include <chrono>
#include <memory>
#include <string>

namespace mulli::app {

/// Screenshots and videos of the window.
class Camcorder {
 public:
  void ask_for_picture() { wants_picture_ = true; }
  void start_or_stop() { wants_video_ = !wants_video_; }
  [[nodiscard]] bool is_recording() const { return wants_video_; }
  [[nodiscard]] bool is_busy() const { return wants_picture_ || wants_video_ || video_ != nullptr; }
  [[nodiscard]] double seconds() const { return video_ ? video_->seconds() : 0; }

  /// Call with each frame drawn and not yet presented. Returns what to tell the user, if anything. Throws Error.
  std::string take(const glm::ivec2& pixels);

 private:
  std::string film(const glm::ivec2& pixels);

  bool wants_picture_ = false;
  bool wants_video_ = false;
  std::unique_ptr<Video> video_;
  std::chrono::steady_clock::time_point start_;
};

}  // namespace mulli::app
