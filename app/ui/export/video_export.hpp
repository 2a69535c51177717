#pragma once

#include "platform/video.hpp"
#include "ui/export/pictures.hpp"

namespace mulli::app {

struct VideoSettings {
  double from = 0;  ///< simulated time, s
  double to = 5;    ///< simulated time, which may lie beyond the recorded run, s
  float speed = 1;  ///< simulated seconds for each second of video
  int frames_a_second = 30;
  Video::Format format = Video::Format::Mp4;
  ScenePictures::Style style;

  [[nodiscard]] std::int64_t frames() const;
  /// Throws Error with the reason if no video can be made with these.
  void check() const;
};

/// Renders a stretch of a run from a copy of its timeline. Every frame is rendered, however long that takes. The file
/// is replaced only when the video is complete.
class VideoExport {
 public:
  /// Throws Error.
  VideoExport(const Workspace& workspace, const VideoSettings& settings, std::filesystem::path file);
  VideoExport(const VideoExport&) = delete;
  ~VideoExport();

  /// Works for about a tenth of a second, and returns whether the file is finished. Throws Error.
  bool work();
  [[nodiscard]] std::int64_t frames_done() const { return frame_; }

 private:
  void finish();

  VideoSettings settings_;
  std::filesystem::path file_;
  std::filesystem::path draft_;
  Workspace workspace_;
  ScenePictures pictures_;
  std::unique_ptr<Video> video_;
  std::int64_t frame_ = 0;
};

}  // namespace mulli::app
