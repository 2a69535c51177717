#include "ui/export/video_export.hpp"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <fstream>

namespace mulli::app {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kWorkAtOnce{100};

}  // namespace

std::int64_t VideoSettings::frames() const {
  return std::llround(std::clamp((to - from) / speed * frames_a_second, 0.0, 1e15));
}

void VideoSettings::check() const {
  constexpr int kSmallest = 64;   // pixels
  constexpr int kLargest = 4096;  // pixels
  constexpr int kLongest = 3600;  // s
  // The encoder holds all the frames of a GIF in memory, to choose their 256 colours.
  constexpr double kMostGifPixels = 5e8;
  if (!(speed > 0) || frames() < 1) throw Error("The end must come after the start");
  if (frames() > std::int64_t{kLongest} * frames_a_second) throw Error("A video can be at most an hour long");
  if (glm::clamp(style.size, kSmallest, kLargest) != style.size)
    throw Error("Each side must be from 64 to 4096 pixels");
  if (format == Video::Format::Gif && static_cast<double>(frames()) * style.size.x * style.size.y > kMostGifPixels)
    throw Error("That is too much for a GIF. Make it shorter or smaller, or choose MP4");
}

VideoExport::VideoExport(const Workspace& workspace, const VideoSettings& settings, fs::path file)
    : settings_(settings),
      file_(std::move(file)),
      draft_(file_.parent_path() / (".mulli-" + std::to_string(::getpid()) + ".video")),
      workspace_(Workspace::replay_of(workspace)),
      pictures_(settings.style) {
  settings.check();
  // The folder is tried first, because ffmpeg would report it only in the terminal.
  if (!std::ofstream(draft_)) throw Error(file_.string() + ": cannot write in that folder");
  fs::remove(draft_);
  workspace_.display.panel = settings.style.plots ? std::optional(Panel::Plots) : std::nullopt;
  workspace_.document.seek(0);
  video_ = std::make_unique<Video>(draft_, settings.style.size, settings.frames_a_second, settings.format);
}

VideoExport::~VideoExport() {
  video_.reset();
  std::error_code ignored;
  fs::remove(draft_, ignored);
}

bool VideoExport::work() {
  const Clock::time_point end = Clock::now() + kWorkAtOnce;
  const World& world = workspace_.document.world();
  while (frame_ < settings_.frames() && !video_->broken()) {
    if (Clock::now() > end || video_->is_behind()) return false;
    const double due = settings_.from + static_cast<double>(frame_) * settings_.speed / settings_.frames_a_second;
    const double steps_ahead = (due - world.time()) * world.settings().rate;
    if (steps_ahead > 1e-3) {
      if (steps_ahead < 2) pictures_.capture_poses(workspace_.document);
      workspace_.step();
      if (frame_ > 0) workspace_.follow_driven(1 / world.settings().rate);
      continue;
    }
    const auto blend = static_cast<float>(std::clamp(1 + steps_ahead, 0.0, 1.0));
    video_->add(pictures_.draw(workspace_, blend), (static_cast<double>(frame_) + 0.5) / settings_.frames_a_second);
    ++frame_;
  }
  finish();
  return true;
}

void VideoExport::finish() {
  try {
    video_->finish();
  } catch (const Error&) {
    throw Error(file_.string() + ": ffmpeg could not write the video; the terminal has its message");
  }
  std::error_code error;
  fs::rename(draft_, file_, error);
  if (error) throw Error(file_.string() + ": cannot save: " + error.message());
}

}  // namespace mulli::app
