#include "platform/signals.hpp"

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <csignal>
#include <cstdio>

namespace mulli::app {
namespace {

/// The signal's own handler records that it has come, so no variable is needed.
void ignore_further(int signal) { std::signal(signal, SIG_IGN); }

}  // namespace

/// Output is UTF-8 with plain line feeds, as on other systems.
void prepare_process() {
  ::SetConsoleOutputCP(CP_UTF8);
  ::_setmode(::_fileno(stdout), _O_BINARY);
}

/// A console that Windows opened only because the program was double-clicked is closed instead.
void quit_on_hangup() {
  DWORD user = 0;
  if (::GetConsoleProcessList(&user, 1) == 1) ::FreeConsole();
}

struct DelayedInterrupts::State {
  void (*before)(int) = std::signal(SIGINT, ignore_further);
};

DelayedInterrupts::DelayedInterrupts() : state_(std::make_unique<State>()) {}

DelayedInterrupts::~DelayedInterrupts() {
  if (std::signal(SIGINT, state_->before) == SIG_IGN) std::raise(SIGINT);
}

bool DelayedInterrupts::waiting() const { return std::signal(SIGINT, SIG_GET) == SIG_IGN; }

}  // namespace mulli::app
