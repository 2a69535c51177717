#include "ui/shell/screen_recorder.hpp"

#include <utility>

namespace mulli::app {

std::string ScreenRecorder::capture(const glm::ivec2& pixels) {
  if (!std::exchange(wants_screenshot_, false)) return record_frame(pixels);
  const std::filesystem::path file = capture_path(UserFolder::Pictures, ".png");
  write_png(file, pixels, read_window(pixels));
  return "Saved " + file.string();
}

std::string ScreenRecorder::record_frame(const glm::ivec2& pixels) {
  using Clock = std::chrono::steady_clock;
  if (!video_) {
    if (!std::exchange(wants_video_, false)) return "";
    video_ = std::make_unique<Video>(capture_path(UserFolder::Videos, ".mp4"), pixels);
    wants_video_ = true;
    start_ = Clock::now();
  }
  const bool resized = video_->size() != pixels;
  if (wants_video_ && !resized && !video_->broken()) {
    const double now = std::chrono::duration<double>(Clock::now() - start_).count();
    if (now >= video_->seconds()) video_->add(read_window(pixels), now + 1e-6);
    return "";
  }
  wants_video_ = false;
  const std::unique_ptr<Video> done = std::move(video_);
  done->finish();
  return (resized ? "The window changed size, so the video ends. Saved " : "Saved ") + done->file().string();
}

}  // namespace mulli::app
