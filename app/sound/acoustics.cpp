#include "sound/acoustics.hpp"

#include "document/edit/bounds.hpp"
#include "document/edit/things.hpp"

#include <glm/geometric.hpp>
#include <mulli/inspect.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace mulli::app {
namespace {

constexpr std::size_t kMaxImpacts = 6;  ///< in a step
constexpr std::size_t kMaxContacts = 5000;
constexpr std::size_t kMaxRubs = 8;
constexpr float kLeastSpeed = 0.03F;  ///< slower contacts are silent, m/s

/// The figures were chosen to tell the materials apart, in the order of their stiffness and damping. They are not
/// measurements.
struct Timbre {
  float pitch;     ///< the lowest frequency times the body's length, Hz·m
  float loss;      ///< the loss factor η; a mode of frequency f decays at π·f·η
  float hardness;  ///< each mode has this share of the amplitude of the one below
};

/// These are in the order of BodyMaterial.
constexpr std::array<Timbre, 8> kTimbres{{{130, 0.07F, 0.5F},
                                          {190, 0.04F, 0.65F},
                                          {430, 0.002F, 0.85F},
                                          {270, 0.06F, 0.8F},
                                          {50, 0.2F, 0.2F},
                                          {340, 0.02F, 0.75F},
                                          {560, 0.004F, 0.9F},
                                          {35, 0.35F, 0.15F}}};
/// The frequencies of a free bar's bending modes, over the lowest.
constexpr std::array<float, 4> kOvertones{1, 2.756F, 5.404F, 8.933F};

struct Source {
  Timbre timbre = kTimbres.back();
  float frequency = 100;  ///< of the lowest mode, Hz
  bool fixed = false;
};

Source source_of(const World& world, const Target& target) {
  if (!contains(world, owner(target)) || is_one_of<ClothPoint>(target)) return {};
  const BodyId* id = std::get_if<BodyId>(&target);
  const BodyDef body = id != nullptr ? world.get(*id) : BodyDef{};
  const glm::vec3 size(bounds_of(world, owner(target)).size());
  const Timbre timbre = kTimbres.at(static_cast<std::size_t>(body.material));
  const float length = std::max({size.x, size.y, size.z, 1e-3F});
  return {timbre, std::clamp(timbre.pitch / length, 70.0F, 4000.0F), body.type != BodyType::Dynamic};
}

/// Compresses an energy (J) or a power (W) to a level under 1. A fourth root keeps a domino audible beside a wall.
float level_of(float energy) {
  const float level = std::pow(energy, 0.25F) / 3;
  return level / (1 + level);
}

float gain_at(const Listener& listener, const glm::dvec3& point) {
  return listener.reach / std::max(static_cast<float>(glm::distance(point, listener.position)), listener.reach);
}

float pan_at(const Listener& listener, const glm::dvec3& point) {
  const glm::vec3 way(point - listener.position);
  return std::clamp(2 * glm::dot(way, listener.right) / std::max(glm::length(way), 1e-6F), -0.8F, 0.8F);
}

/// A contact that rolls or slides.
struct Rub {
  const ContactPoint* contact;
  float speed;  ///< m/s

  [[nodiscard]] float power() const { return contact->force * speed; }  ///< W
};

glm::vec3 surface_velocity(const World& world, const Target& target, const glm::dvec3& point) {
  const BodyId* body = std::get_if<BodyId>(&target);
  return body != nullptr ? world.velocity_at(*body, point) : world.velocity(target);
}

/// Blends the strongest rubs into one band of noise. `octave` multiplies the frequency of the bodies' lowest mode.
Noise noise_of(const World& world, const Listener& listener, std::vector<Rub> rubs, float octave, float loudness) {
  const auto last = rubs.begin() + std::min<std::ptrdiff_t>(std::ssize(rubs), kMaxRubs);
  std::ranges::partial_sort(rubs, last, std::greater(), &Rub::power);
  rubs.erase(last, rubs.end());
  Noise sum{0, 0, 0};
  float power = 0;
  for (const Rub& rub : rubs) {
    const ContactPoint& contact = *rub.contact;
    const float pitch = std::max(source_of(world, contact.a).frequency, source_of(world, contact.b).frequency);
    const float heard = rub.power() * std::pow(gain_at(listener, contact.position), 4.0F);
    sum.frequency += heard * octave * pitch * std::pow(rub.speed, 0.3F);
    sum.pan += heard * pan_at(listener, contact.position);
    sum.amplitude += heard * std::min(rub.speed, 1.0F);
    power += heard;
  }
  if (!(power > 0)) return {};
  return {sum.frequency / power, loudness * level_of(power) * sum.amplitude / power, sum.pan / power};
}

}  // namespace

std::vector<Mode> impact_modes(const World& world, const Listener& listener) {
  std::vector<Impact> strongest = impacts(world);
  strongest.resize(std::min(strongest.size(), kMaxImpacts));
  std::vector<Mode> modes;
  for (const Impact& impact : strongest) {
    const std::array sources{source_of(world, impact.a), source_of(world, impact.b)};
    const float hardness = std::min(sources[0].timbre.hardness, sources[1].timbre.hardness);
    const float level = 0.5F * level_of(std::abs(impact.impulse * impact.speed)) * gain_at(listener, impact.point);
    for (const Source& source : sources) {
      float amplitude = level * (source.fixed ? 0.35F : 1);
      for (const float overtone : kOvertones) {
        const float frequency = source.frequency * overtone;
        const float decay = 4 + std::numbers::pi_v<float> * frequency * source.timbre.loss;
        modes.push_back({frequency, decay, amplitude, pan_at(listener, impact.point)});
        amplitude *= hardness;
      }
    }
  }
  return modes;
}

ContactNoise contact_noise(const World& world, const Listener& listener) {
  if (world.stats().awake == 0 || world.stats().contacts > kMaxContacts) return {};
  const std::vector<ContactPoint> contacts = world.contacts();
  std::vector<Rub> rolling;
  std::vector<Rub> sliding;
  for (const ContactPoint& contact : contacts) {
    if (contact.force <= 0) continue;
    const auto along = [&](const glm::vec3& v) {
      return glm::length(v - contact.normal * glm::dot(v, contact.normal));
    };
    const float slip = along(surface_velocity(world, contact.a, contact.position) -
                             surface_velocity(world, contact.b, contact.position));
    const float roll = along(world.velocity(contact.a) - world.velocity(contact.b)) - slip;
    if (slip > kLeastSpeed) sliding.push_back({&contact, slip});
    if (roll > kLeastSpeed) rolling.push_back({&contact, roll});
  }
  return {noise_of(world, listener, std::move(rolling), 0.6F, 0.1F),
          noise_of(world, listener, std::move(sliding), 4, 0.07F)};
}

}  // namespace mulli::app
