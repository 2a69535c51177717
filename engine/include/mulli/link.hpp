#pragma once

#include <mulli/ids.hpp>
#include <mulli/math.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <variant>

namespace mulli {

enum class LinkType : std::uint8_t {
  Spring,
  Rod,
  Cable,  ///< pulls like a rod, and goes slack instead of pushing
};

using LinkEnd = std::variant<ParticleId, BodyId>;

struct LinkDef {
  std::string name;
  LinkType type = LinkType::Spring;
  LinkEnd a;
  LinkEnd b;
  /// The attachment points, each from its body's centre of mass and in that body's axes, m. A particle ignores its own.
  glm::vec3 anchor_a{0};
  glm::vec3 anchor_b{0};
  std::optional<float> length;     ///< at rest, m; left out, the present distance
  float stiffness = 100;           ///< springs, N/m
  float damping = 0;               ///< springs, along their length, N·s/m
  float break_force = kUnlimited;  ///< N
  /// These make the link a muscle. Its rest length is length × (1 + amplitude × sin(2π × phase)), and the phase
  /// advances at the frequency.
  float muscle_amplitude = 0;
  float muscle_frequency = 1;  ///< Hz
  double muscle_phase = 0;     ///< turns, from 0 to 1
  bool collide = false;        ///< whether the link itself hits bodies and particles, with the material of `a`
  float radius = 0.02F;        ///< m
  /// Whether the two ends collide with each other. Left out: true when an end is a body.
  std::optional<bool> collide_connected;
  std::optional<Color> color;
  std::uint64_t user_data = 0;  ///< for the program's own use; a snapshot keeps it, and a file does not
};

}  // namespace mulli
