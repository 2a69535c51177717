#pragma once

#include "platform/audio_device.hpp"
#include "sound/acoustics.hpp"

#include <mutex>
#include <optional>

namespace mulli::app {

/// Plays what a world sounds like. The sound device is opened at the first sound.
class Speaker {
 public:
  /// Sets the volume, from 0 to 1. At 0 nothing is synthesised.
  void set_volume(float volume);
  /// Plays the impacts of the last step, after a delay in seconds.
  void play_impacts(const World& world, const Listener& listener, float delay);
  /// Plays the noise of rolling and sliding until the next call.
  void play_contacts(const World& world, const Listener& listener);
  void stop_contacts();
  /// Closes the device once all has died away, so that an idle window takes no processor time.
  void rest();

 private:
  [[nodiscard]] bool is_heard() const { return volume_ > 0 && (!device_ || device_->exists()); }
  void open();

  std::mutex mutex_;  ///< guards the mixer and the volume, which the device's thread reads
  Mixer mixer_;
  float volume_ = 0;
  std::optional<AudioDevice> device_;
};

}  // namespace mulli::app
