#include "ui/shell/speaker.hpp"

namespace mulli::app {

void Speaker::open() {
  if (device_) return;
  device_.emplace(kSampleRate, [this](std::span<glm::vec2> samples) {
    const std::scoped_lock lock(mutex_);
    mixer_.render(samples, volume_ * volume_);  // the square makes the slider's steps sound about even
  });
}

void Speaker::set_volume(float volume) {
  const std::scoped_lock lock(mutex_);
  volume_ = volume;
}

void Speaker::play_impacts(const World& world, const Listener& listener, float delay) {
  if (!is_heard()) return;
  for (Mode mode : impact_modes(world, listener)) {
    open();
    mode.delay = delay;
    const std::scoped_lock lock(mutex_);
    mixer_.strike(mode);
  }
}

void Speaker::play_contacts(const World& world, const Listener& listener) {
  if (!is_heard()) return;
  const ContactNoise noise = contact_noise(world, listener);
  if (noise.rolling.amplitude + noise.sliding.amplitude > 0) open();
  const std::scoped_lock lock(mutex_);
  mixer_.rub(noise);
}

void Speaker::rest() {
  std::unique_lock lock(mutex_);
  const bool silent = mixer_.is_silent();
  lock.unlock();  // closing waits for the device's thread
  if (silent && device_ && device_->exists()) device_.reset();
}

void Speaker::stop_contacts() {
  const std::scoped_lock lock(mutex_);
  mixer_.rub({});
}

}  // namespace mulli::app
