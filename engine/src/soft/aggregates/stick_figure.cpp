// A stick figure that staggers but stays upright. Its head is pulled up against its feet, muscles swing its limbs, and
// sine waves of unrelated frequencies push it about. The forces sum to zero, so a thrown figure is ballistic.
#include "soft/aggregates/aggregate.hpp"
#include "soft/aggregates/blueprint.hpp"

#include <array>

namespace mulli {
namespace {

enum Part : std::uint32_t {
  kHead,
  kNeck,
  kHip,
  kElbow,
  kHand = kElbow + 2,
  kKnee = kHand + 2,
  kFoot = kKnee + 2,
  kParts = kFoot + 2
};

struct Limb {
  vec3 position;  ///< as a fraction of the figure's height
  float mass;     ///< as a fraction of the figure's mass
  float radius;   ///< as a fraction of the figure's height
};

constexpr std::array<Limb, kParts> kLimbs{{{{0, 0.915F, 0}, 0.12F, 0.085F},
                                           {{0, 0.79F, 0}, 0.16F, 0.025F},
                                           {{0, 0.5F, 0}, 0.2F, 0.025F},
                                           {{-0.15F, 0.69F, 0}, 0.05F, 0.02F},
                                           {{0.15F, 0.69F, 0}, 0.05F, 0.02F},
                                           {{-0.31F, 0.74F, 0}, 0.04F, 0.028F},
                                           {{0.31F, 0.74F, 0}, 0.04F, 0.028F},
                                           {{-0.11F, 0.28F, 0}, 0.08F, 0.022F},
                                           {{0.11F, 0.28F, 0}, 0.08F, 0.022F},
                                           {{-0.12F, 0.03F, 0}, 0.09F, 0.03F},
                                           {{0.12F, 0.03F, 0}, 0.09F, 0.03F}}};

}  // namespace

Blueprint make_stick_figure(const AggregateDef& def) {
  Blueprint figure;
  for (const Limb& limb : kLimbs)
    figure.add_particle(limb.position * def.size, limb.mass * def.mass, limb.radius * def.size);
  const auto bone = [&](std::uint32_t a, std::uint32_t b) { figure.add_rod(a, b, 0.016F * def.size).collide = true; };
  // `strength` is the stiffness in units of the figure's weight on Earth over its height.
  const auto muscle = [&](std::uint32_t a, std::uint32_t b, float strength, float amplitude, float frequency) {
    const float stiffness = strength * def.mass * 9.81F / def.size;
    LinkDef& link = figure.add_spring(a, b, figure.distance(a, b) * (1 - amplitude / 2), stiffness,
                                      0.25F * std::sqrt(stiffness * def.mass));
    link.muscle_amplitude = std::min(amplitude * def.dance, 0.6F);
    link.muscle_frequency = frequency;
    link.muscle_phase = 0.5 * (b % 2);
    link.radius = 0.005F * def.size;
    link.collide_connected = true;
  };
  bone(kHead, kNeck);
  bone(kNeck, kHip);
  muscle(kHead, kHip, 6, 0, 0);
  muscle(kFoot, kFoot + 1, 1.5F, 0.3F, 0.37F);
  muscle(kKnee, kKnee + 1, 1, 0.3F, 0.9F);
  for (std::uint32_t side = 0; side < 2; ++side) {
    bone(kNeck, kElbow + side);
    bone(kElbow + side, kHand + side);
    bone(kHip, kKnee + side);
    bone(kKnee + side, kFoot + side);
    muscle(kHip, kFoot + side, 2, 0.12F, 0.9F);
    muscle(kHip, kHand + side, 0.8F, 0.35F, side == 0 ? 0.71F : 0.53F);
    muscle(kNeck, kHand + side, 0.6F, 0.1F, 1.1F);
  }
  return figure;
}

void dance(const AggregateDef& figure, const Pool<Body>& bodies, const vec3& gravity, double time,
           const std::function<void(std::uint32_t, const vec3&)>& push) {
  const auto part = [&](std::uint32_t index) -> const Body& { return bodies[figure.particles[index].index]; };
  const auto wave = [&](double frequency) {
    return figure.dance * static_cast<float>(cos_sin(6.283185307 * frequency * (time + 17.3 * figure.seed)).y);
  };
  const float g = glm::length(gravity);
  const vec3 up = normalize_or(-gravity, vec3(0, 1, 0));
  const vec3 side = normalize_or(glm::cross(up, figure.rotation * vec3(0, 0, 1)), perpendicular(up));
  const vec3 front = glm::cross(side, up);
  std::array<vec3, kParts> pushes{};  // in units of the figure's weight
  pushes[kHead] = 0.5F * up + side * (0.05F * wave(0.31) + 0.03F * wave(0.83)) + front * (0.04F * wave(0.23));
  pushes[kNeck] = 0.3F * up;
  pushes[kHip] = up * (0.03F * wave(1.8)) - side * (0.1F * wave(0.9) + 0.04F * wave(0.41));
  for (std::uint32_t hand = 0; hand < 2; ++hand) {
    const vec3 out = hand == 0 ? side : -side;
    pushes[kHand + hand] =
        up * (0.05F + 0.035F * wave(0.47 + 0.14 * hand)) - 0.04F * out + front * (0.015F * wave(0.67 - 0.3 * hand));
    pushes[kKnee + hand] = 0.03F * (front - out);
  }
  // Damping is relative to the feet, so that it slows the swaying and not the figure's flight.
  const vec3 footing = (part(kFoot).velocity + part(kFoot + 1).velocity) / 2.0F;
  vec3 total(0);
  for (std::uint32_t index = 0; index < kFoot; ++index) {
    const vec3 force =
        figure.mass * (pushes[index] * g - (part(index).velocity - footing) * (1.5F * kLimbs[index].mass));
    if (!part(index).dynamic()) continue;
    push(figure.particles[index].index, force);
    total += force;
  }
  // The feet take the reaction in turn. The unloaded foot is lifted by its muscle, and takes a step.
  const float share = 0.5F + glm::clamp(0.75F * wave(0.9), -0.6F, 0.6F);
  push(figure.particles[kFoot].index, -total * share);
  push(figure.particles[kFoot + 1].index, -total * (1 - share));
}

}  // namespace mulli
