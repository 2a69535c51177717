#include "platform/video.hpp"

#include <mulli/error.hpp>

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cmath>
#include <system_error>

namespace mulli::app {
namespace {

namespace fs = std::filesystem;

/// If this many frames are queued, a new frame is dropped and the last queued one is shown for longer.
constexpr std::size_t kMaxWaiting = 8;

std::string cause_of(int code) { return std::generic_category().message(code); }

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
        "-pix_fmt", "yuv420p", "-preset", "veryfast", "-crf", "20", "-f", "mp4"});
  }
  // clang-format on
  words.push_back("file:" + file.string());
  return words;
}

/// Starts ffmpeg and returns an errno value. No shell is involved, so the file name needs no escaping.
int start_encoder(std::vector<std::string> words, int input, pid_t& id) {
  std::vector<char*> arguments(words.size() + 1, nullptr);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  const int code = ::posix_spawnp(&id, arguments[0], &actions, nullptr, arguments.data(), environ);
  ::posix_spawn_file_actions_destroy(&actions);
  return code;
}

bool send_all(int socket, const Pixels& bytes) {
  for (std::size_t sent = 0; sent < bytes.size();) {
    const ssize_t count = ::send(socket, bytes.data() + sent, bytes.size() - sent, MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return false;
    sent += std::max<ssize_t>(count, 0);
  }
  return true;
}

}  // namespace

/// Frames are sent through a socket rather than a pipe, because MSG_NOSIGNAL then turns a dead encoder into an error
/// instead of SIGPIPE.
Video::Video(fs::path file, const glm::ivec2& size, int frames_a_second, Format format)
    : file_(std::move(file)), size_(size), frames_a_second_(frames_a_second) {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw Error("cannot start ffmpeg: " + cause_of(errno));
  const int code = start_encoder(encoder_command(file_, size_, frames_a_second, format), ends[0], encoder_);
  ::close(ends[0]);
  socket_ = ends[1];
  if (code != 0) ::close(socket_);
  if (code == ENOENT) throw Error("A video needs ffmpeg, which is not installed.");
  if (code != 0) throw Error("cannot start ffmpeg: " + cause_of(code));
  writer_ = std::thread([this] { write_frames(); });
}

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
    while (queued.frames > 0 && send_all(socket_, queued.pixels)) --queued.frames;
    lock.lock();
    broken_ = queued.frames > 0;
  }
}

int Video::stop() {
  if (!writer_.joinable()) return 0;
  {
    const std::scoped_lock lock(mutex_);
    ending_ = true;
    changed_.notify_one();
  }
  writer_.join();
  ::close(socket_);
  int status = 0;
  while (::waitpid(encoder_, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

void Video::finish() {
  if (stop() != 0 || broken_)
    throw Error(file_.string() + ": ffmpeg could not write the video; the terminal has its message");
}

}  // namespace mulli::app
