#include "tests/support/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <ctime>
#include <utility>

namespace mulli::app {

Process::Process(const TemporaryFolder& folder, std::string name, const std::vector<std::string>& command)
    : folder_(folder), name_(std::move(name)) {
  std::vector<std::string> words{"env", "-C", folder / ""};
  for (const char* variable : {"DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "SDL_VIDEODRIVER", "GDK_SCALE",
                               "MULLI_SCALE", "XDG_CONFIG_HOME"}) {
    words.insert(words.end(), {"-u", variable});
  }
  for (const char* variable : {"XDG_DATA_HOME=", "XDG_STATE_HOME="})
    words.push_back(variable + (folder / "user").string());
  words.push_back("HOME=" + (folder / "").string());
  // Tests share the cache, so that thumbnails and shaders are built once.
  words.emplace_back("XDG_CACHE_HOME=" MULLI_TEST_CACHE);
  words.emplace_back("SDL_AUDIODRIVER=none");         // no test plays on the real speakers
  words.emplace_back("ASAN_OPTIONS=detect_leaks=0");  // graphics drivers never free some memory
  words.insert(words.end(), command.begin(), command.end());
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  constexpr int kFresh = O_WRONLY | O_CREAT | O_TRUNC;
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, (folder / (name_ + ".out")).c_str(), kFresh, 0600);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, (folder / (name_ + ".err")).c_str(), kFresh, 0600);
  const int error = posix_spawnp(&id_, "env", &files, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw std::runtime_error("cannot start " + name_);
}

Process::~Process() {
  if (running()) ::kill(id_, SIGTERM);
  wait();
}

int Process::wait() {
  while (!status_) reap(0);
  return *status_;
}

bool Process::running() {
  if (!status_) reap(WNOHANG);
  return !status_;
}

double Process::processor_seconds() const {
  clockid_t clock = 0;
  timespec used{};
  if (::clock_getcpuclockid(id_, &clock) != 0 || ::clock_gettime(clock, &used) != 0)
    throw std::runtime_error(name_ + " is gone");
  return static_cast<double>(used.tv_sec) + 1e-9 * static_cast<double>(used.tv_nsec);
}

void Process::reap(int options) {
  int status = 0;
  if (::waitpid(id_, &status, options) == id_)
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace mulli::app
