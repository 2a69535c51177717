#pragma once

#include <glm/vec2.hpp>

#include <cstdint>
#include <functional>
#include <span>

namespace mulli::app {

/// The default sound output. Without one it does nothing.
class AudioDevice {
 public:
  /// Fills a buffer with stereo samples. It is called on another thread.
  using Fill = std::function<void(std::span<glm::vec2>)>;

  AudioDevice(int sample_rate, Fill fill);
  AudioDevice(const AudioDevice&) = delete;
  ~AudioDevice();

  [[nodiscard]] bool exists() const { return device_ != 0; }

 private:
  Fill fill_;
  bool started_;  ///< whether SDL's audio subsystem is running
  std::uint32_t device_ = 0;
};

}  // namespace mulli::app
