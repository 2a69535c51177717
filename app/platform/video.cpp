#include "platform/video.hpp"

#include <mulli/error.hpp>

#include <cmath>
#include <system_error>

namespace mulli::app {
namespace {

namespace fs = std::filesystem;

/// If this many frames are queued, a new frame is dropped and the last queued one is shown for longer.
constexpr std::size_t kMaxWaiting = 8;

std::vector<std::string> encoder_command(const fs::path& file, const glm::ivec2& size, int rate, Video::Format format) {
  const std::string frame = std::to_string(size.x) + "x" + std::to_string(size.y);
  // clang-format off
  std::vector<std::string> words{
      "ffmpeg", "-loglevel", "error", "-n",
      "-f", "rawvideo", "-pixel_format", "rgb24", "-video_size", frame, "-framerate", std::to_string(rate), "-i", "-"};
  if (format == Video::Format::Gif) {
    words.insert(words.end(), {"-vf", "vflip,split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer", "-f", "gif"});
  } else {
    words.insert(words.end(), {
        "-vf", "vflip,crop=trunc(iw/2)*2:trunc(ih/2)*2,scale=out_color_matrix=bt709",
        "-colorspace", "bt709",  // otherwise players guess the colour space from the frame size
        "-c:v", "libx264",  // otherwise an ffmpeg without it takes MPEG-4 at a bit rate that smears the picture
        "-pix_fmt", "yuv420p", "-preset", "veryfast", "-crf", "20", "-f", "mp4"});
  }
  // clang-format on
  words.push_back("file:" + file.string());
  return words;
}

PipedProgram start_encoder(std::vector<std::string> command) {
  try {
    return PipedProgram(std::move(command));
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::no_such_file_or_directory)
      throw Error("A video needs ffmpeg, which is not installed.");
    throw Error("cannot start ffmpeg: " + error.code().message());
  }
}

}  // namespace

Video::Video(fs::path file, const glm::ivec2& size, int frames_a_second, Format format)
    : file_(std::move(file)),
      size_(size),
      frames_a_second_(frames_a_second),
      format_(format),
      encoder_(start_encoder(encoder_command(file_, size, frames_a_second, format))),
      writer_([this] { write_frames(); }) {}

Video::~Video() { stop(); }

bool Video::broken() {
  const std::scoped_lock lock(mutex_);
  return broken_;
}

bool Video::is_behind() {
  const std::scoped_lock lock(mutex_);
  return !broken_ && waiting_.size() >= kMaxWaiting;
}

void Video::add(Pixels pixels, double until) {
  const std::int64_t frames = std::llround(std::ceil(until * frames_a_second_)) - frames_;
  if (frames <= 0) return;
  frames_ += frames;
  const std::scoped_lock lock(mutex_);
  if (waiting_.size() < kMaxWaiting) waiting_.push_back({std::move(pixels)});
  waiting_.back().frames += frames;
  changed_.notify_one();
}

void Video::write_frames() {
  std::unique_lock lock(mutex_);
  while (!broken_) {
    changed_.wait(lock, [this] { return ending_ || !waiting_.empty(); });
    if (waiting_.empty()) return;
    QueuedFrame queued = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    while (queued.frames > 0 && encoder_.write(queued.pixels)) --queued.frames;
    lock.lock();
    broken_ = queued.frames > 0;
  }
}

bool Video::stop() {
  if (!writer_.joinable()) return true;
  {
    const std::scoped_lock lock(mutex_);
    ending_ = true;
    changed_.notify_one();
  }
  writer_.join();
  return encoder_.finish();
}

void Video::finish() {
  if (stop() && !broken_) return;
  throw Error(file_.string() + ": ffmpeg could not write the video; the terminal has its message" +
              (format_ == Format::Mp4 ? ". MP4 needs an ffmpeg with libx264, and GIF does not" : ""));
}

}  // namespace mulli::app
