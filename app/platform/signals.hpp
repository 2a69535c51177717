#pragma once

#include <memory>

namespace mulli::app {

/// Sets up the process's signals and its terminal. Call it first.
void prepare_process();

/// Makes the loss of the terminal end the program as a request to quit does. Call it once the window is open.
void quit_on_hangup();

/// Delays Ctrl+C and other requests to end the program during its lifetime. Make it before any thread is started.
class DelayedInterrupts {
 public:
  DelayedInterrupts();
  ~DelayedInterrupts();

  /// Returns whether a request is waiting that will end the program once this is destroyed.
  [[nodiscard]] bool waiting() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace mulli::app
