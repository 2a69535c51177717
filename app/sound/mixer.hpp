#pragma once

#include <glm/vec2.hpp>

#include <complex>
#include <random>
#include <span>
#include <vector>

namespace mulli::app {

inline constexpr int kSampleRate = 44100;  ///< Hz

/// One mode of a struck body: a sine wave that dies away.
struct Mode {
  float frequency = 0;  ///< Hz
  float decay = 0;      ///< 1/s
  float amplitude = 0;  ///< of full scale
  float pan = 0;        ///< from -1, left, to 1, right
  float delay = 0;      ///< s
};

/// Noise in a band of frequencies, as from rolling or sliding.
struct Noise {
  float frequency = 200;  ///< at the band's centre, Hz
  float amplitude = 0;    ///< of full scale
  float pan = 0;          ///< from -1, left, to 1, right
};

struct ContactNoise {
  Noise rolling;
  Noise sliding;
};

/// Synthesises stereo sound from modes and noise.
class Mixer {
 public:
  /// When this many modes sound, a new one replaces the quietest.
  static constexpr std::size_t kMaxModes = 192;

  void strike(const Mode& mode);
  /// Sets the noise, which glides to the new level and lasts until the next call.
  void rub(const ContactNoise& noise);
  [[nodiscard]] bool is_silent() const;
  /// Writes the next samples, left and right, each between -1 and 1. `volume` is from 0 to 1.
  void render(std::span<glm::vec2> samples, float volume);

 private:
  /// A mode as a phasor, which is multiplied by `turn` for each sample.
  struct Oscillator {
    std::complex<float> phasor;
    std::complex<float> turn;
    glm::vec2 gains{0};
    std::size_t wait = 0;  ///< samples
  };

  /// White noise through Chamberlin's state-variable filter.
  struct NoiseVoice {
    Noise wanted;
    float level = 0;
    float low = 0;
    float band = 0;
  };

  void add_noise(NoiseVoice& voice, std::span<glm::vec2> samples);

  std::vector<Oscillator> oscillators_;
  NoiseVoice rolling_;
  NoiseVoice sliding_;
  std::minstd_rand random_{1};
};

}  // namespace mulli::app
