#pragma once

#include <SDL_events.h>

#include <string>

namespace mulli::app {

/// Returns a key's code. A key whose character is beyond ASCII, as in a Cyrillic or Greek layout, counts as the key at
/// its place on a US keyboard, so that shortcuts work in every layout.
SDL_Keycode latin_key(const SDL_Keysym& key);

/// Switches the system's input method on only while text is wanted, because it swallows the keys that it composes.
class TextInput {
 public:
  TextInput();
  TextInput(const TextInput&) = delete;
  ~TextInput();

  /// Follows the text that is being composed. Call it with every event.
  void note(const SDL_Event& event);
  /// Call it once a frame, when every event has been read. `idle` says that none of them is still waiting to act.
  void update(bool typing, bool idle);
  /// Returns the text that the input method has not committed yet.
  [[nodiscard]] const std::string& composed() const { return composed_; }

 private:
  static int watch(void* self, SDL_Event* event);

  std::string composed_;
  int frames_to_stay_on_ = 0;
};

}  // namespace mulli::app
