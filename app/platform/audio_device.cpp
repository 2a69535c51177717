#include "platform/audio_device.hpp"

#include <SDL.h>

namespace mulli::app {

AudioDevice::AudioDevice(int sample_rate, Fill fill)
    : fill_(std::move(fill)), started_(SDL_InitSubSystem(SDL_INIT_AUDIO) == 0) {
  // ALSA prints errors if it is asked to open a device where there is none.
  if (!started_ || SDL_GetNumAudioDevices(0) == 0) return;
  const auto callback = [](void* self, Uint8* bytes, int count) {
    static_cast<AudioDevice*>(self)->fill_({reinterpret_cast<glm::vec2*>(bytes), count / sizeof(glm::vec2)});
  };
  const SDL_AudioSpec wanted{.freq = sample_rate,
                             .format = AUDIO_F32SYS,
                             .channels = 2,
                             .samples = 512,
                             .callback = callback,
                             .userdata = this};
  device_ = SDL_OpenAudioDevice(nullptr, 0, &wanted, nullptr, 0);
  if (exists()) SDL_PauseAudioDevice(device_, 0);
}

AudioDevice::~AudioDevice() {
  if (exists()) SDL_CloseAudioDevice(device_);
  if (started_) SDL_QuitSubSystem(SDL_INIT_AUDIO);
}

}  // namespace mulli::app
