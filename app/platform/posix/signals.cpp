#include "platform/signals.hpp"

#include <algorithm>
#include <array>
#include <csignal>

namespace mulli::app {
namespace {

constexpr std::array kInterrupts{SIGINT, SIGTERM, SIGHUP};

}  // namespace

/// Exceeding the limit on a file's size is then a write error, like a full disk.
void prepare_process() { std::signal(SIGXFSZ, SIG_IGN); }

void quit_on_hangup() {
  if (std::signal(SIGHUP, [](int) { std::raise(SIGTERM); }) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // as under nohup
}

struct DelayedInterrupts::State {
  sigset_t before{};
};

DelayedInterrupts::DelayedInterrupts() : state_(std::make_unique<State>()) {
  sigset_t held;
  sigemptyset(&held);
  for (const int signal : kInterrupts) sigaddset(&held, signal);
  pthread_sigmask(SIG_BLOCK, &held, &state_->before);
}

DelayedInterrupts::~DelayedInterrupts() { pthread_sigmask(SIG_SETMASK, &state_->before, nullptr); }

bool DelayedInterrupts::waiting() const {
  sigset_t pending;
  sigpending(&pending);
  return std::ranges::any_of(kInterrupts, [&](int signal) {
    struct sigaction action {};
    return sigismember(&pending, signal) == 1 && sigaction(signal, nullptr, &action) == 0 &&
           action.sa_handler == SIG_DFL;
  });
}

}  // namespace mulli::app
