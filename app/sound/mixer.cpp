#include "sound/mixer.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace mulli::app {
namespace {

constexpr float kSilence = 1e-5F;  ///< of full scale, which is under the last bit of 16
constexpr float kGlideRate = 40;   ///< at which noise approaches its level, 1/s
constexpr float kPi = std::numbers::pi_v<float>;

/// The two gains keep the power the same at any pan.
glm::vec2 gains_for(float pan) { return {std::sqrt((1 - pan) / 2), std::sqrt((1 + pan) / 2)}; }

}  // namespace

void Mixer::strike(const Mode& mode) {
  if (!(mode.amplitude > kSilence && mode.frequency < 0.4F * kSampleRate)) return;
  const Oscillator fresh{mode.amplitude,
                         std::polar(std::exp(-mode.decay / kSampleRate), 2 * kPi * mode.frequency / kSampleRate),
                         gains_for(mode.pan), static_cast<std::size_t>(mode.delay * kSampleRate)};
  if (oscillators_.size() < kMaxModes) return oscillators_.push_back(fresh);
  Oscillator& quietest =
      *std::ranges::min_element(oscillators_, {}, [](const Oscillator& other) { return std::norm(other.phasor); });
  if (std::abs(quietest.phasor) < mode.amplitude) quietest = fresh;
}

void Mixer::rub(const ContactNoise& noise) {
  rolling_.wanted = noise.rolling;
  sliding_.wanted = noise.sliding;
}

bool Mixer::is_silent() const { return oscillators_.empty() && std::max(rolling_.level, sliding_.level) < kSilence; }

void Mixer::add_noise(NoiseVoice& voice, std::span<glm::vec2> samples) {
  if (std::max(voice.level, voice.wanted.amplitude) < kSilence) return;
  const float tuning = 2 * std::sin(kPi * std::clamp(voice.wanted.frequency, 30.0F, 5000.0F) / kSampleRate);
  // The band passes a share of the noise's power that grows with its frequency, and this evens that out.
  const glm::vec2 gains = gains_for(voice.wanted.pan) / std::sqrt(tuning);
  std::uniform_real_distribution<float> white(-1, 1);
  for (glm::vec2& sample : samples) {
    voice.level += (voice.wanted.amplitude - voice.level) * kGlideRate / kSampleRate;
    voice.low += tuning * voice.band;
    voice.band += tuning * (white(random_) - voice.low - 0.7F * voice.band);
    sample += gains * (voice.level * voice.band);
  }
}

void Mixer::render(std::span<glm::vec2> samples, float volume) {
  std::ranges::fill(samples, glm::vec2(0));
  for (Oscillator& oscillator : oscillators_) {
    const std::size_t first = std::min(oscillator.wait, samples.size());
    oscillator.wait -= first;
    for (glm::vec2& sample : samples.subspan(first)) {
      oscillator.phasor *= oscillator.turn;
      sample += oscillator.gains * oscillator.phasor.imag();
    }
  }
  std::erase_if(oscillators_, [](const Oscillator& oscillator) { return std::abs(oscillator.phasor) < kSilence; });
  add_noise(rolling_, samples);
  add_noise(sliding_, samples);
  // A soft limiter keeps a crash of many bodies from clipping.
  for (glm::vec2& sample : samples) sample *= volume / (1.0F + glm::abs(sample));
}

}  // namespace mulli::app
