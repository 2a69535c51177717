#pragma once

#include <mulli/ids.hpp>
#include <mulli/math.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace mulli {

enum class LinkType : std::uint8_t {
  Spring,
  Rod,
  Cable,  ///< pulls like a rod, and goes slack instead of pushing
};

using LinkEnd = std::variant<ParticleId, BodyId>;

/// What a cable runs through: a wheel if one is given, else an eyelet on a body, else an eyelet in the world. An eyelet
/// has no friction. The cable is removed with the wheel or the body.
struct CableGuide {
  glm::dvec3 position{0};  ///< of an eyelet in the world, m
  BodyId body;
  glm::vec3 anchor{0};  ///< of an eyelet on `body`, from its centre of mass and in its axes, m
  BodyId wheel;         ///< a cylinder that the cable wraps without slipping
  /// From `a` to `b`, the cable goes round the wheel's y axis anticlockwise for 1, and clockwise for −1. For 0 it goes
  /// the way that the path through the wheel's centre turns. World::get never gives 0 for a wheel.
  int side = 0;
  /// About how far the cable goes round the wheel, rad. It only settles the whole turns; left out, there are none.
  std::optional<float> wrap;
  float slack =
      0;  ///< of the cable from this wheel to the next or to `b`, m. All other slack is before the first wheel.
};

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
  std::vector<CableGuide> via;  ///< cables: what it runs through from `a` to `b`; `length` is that of the whole path
  float winch_speed = 0;        ///< cables: how fast a winch at `a` shortens `length`, m/s; negative pays it out
  float winch_force = 1000;     ///< the tension at which that winch stalls, and then holds, N
};

}  // namespace mulli
