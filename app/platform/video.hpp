#pragma once

#include "platform/capture.hpp"
#include "platform/piped_program.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace mulli::app {

/// Writes an MP4 or GIF file through ffmpeg. A worker thread sends the frames, so that a slow encoder never blocks the
/// window.
class Video {
 public:
  enum class Format : std::uint8_t { Mp4, Gif };

  /// Starts the encoder. Throws Error if ffmpeg cannot be started.
  Video(std::filesystem::path file, const glm::ivec2& size, int frames_a_second = 30, Format format = Format::Mp4);
  Video(const Video&) = delete;
  ~Video();

  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  [[nodiscard]] const glm::ivec2& size() const { return size_; }
  [[nodiscard]] double seconds() const { return static_cast<double>(frames_) / frames_a_second_; }
  /// Returns whether ffmpeg has stopped accepting frames.
  [[nodiscard]] bool broken();
  /// Returns whether the encoder lags so far that add() would drop the image and repeat the one before.
  [[nodiscard]] bool is_behind();

  /// Appends an image, repeated until the video is `until` seconds long.
  void add(Pixels pixels, double until);
  /// Waits for ffmpeg to finish. Throws Error if it failed.
  void finish();

 private:
  struct QueuedFrame {
    Pixels pixels;
    std::int64_t frames = 0;
  };

  void write_frames();
  /// Returns whether the encoder succeeded.
  bool stop();

  std::filesystem::path file_;
  glm::ivec2 size_;
  int frames_a_second_;
  std::int64_t frames_ = 0;
  Format format_;
  PipedProgram encoder_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<QueuedFrame> waiting_;
  bool ending_ = false;
  bool broken_ = false;
  std::thread writer_;
};

}  // namespace mulli::app
