#pragma once

#include "soft/hair/hair.hpp"
#include "soft/wind.hpp"

namespace mulli {

/// The gusts that matter to hair are this many times smaller and quicker than those that move a flag.
inline constexpr float kEddies = 4;

/// Something that hair may touch, as a sub-step starts. Positions are from the centre of mass of the hair's body.
struct HairSolid {
  Convex convex;
  vec3 centre{0};  ///< m
  mat3 axes{1};
  vec3 velocity{0};  ///< of the point of its body that is at the origin, m/s
  vec3 spin{0};      ///< rad/s
  float friction = 0;
  float give = 1;    ///< the share of a push that it is heavy enough to bear
  bool own = false;  ///< it is part of the hair's body
};

/// Sums over points, for each kg of a point. Arms are from the centre of mass of the hair's body.
struct HairImpulse {
  vec3 linear{0};   ///< m/s
  vec3 angular{0};  ///< m²/s
};

/// One solid near one tuft, and what it gave the tuft in a sub-step.
struct HairTouch {
  std::uint32_t solid = 0;
  HairImpulse impulse;
  float points = 0;                               ///< how many it pushed
  std::array<std::array<float, kTuft>, 7> lanes;  ///< those seven numbers for each strand
};

/// What the kernel reports of a tuft for a sub-step.
struct alignas(64) TuftReport {
  std::vector<HairTouch> touches;
  HairImpulse from_body;  ///< through the roots and the body's own surface
  vec3 first{0};          ///< the sum of the points' arms, m
  vec3 squares{0};        ///< of their xx, yy and zz, m²
  vec3 products{0};       ///< of their xy, xz and yz, m²
};

struct HairSubStep {
  Hair* hair = nullptr;
  std::span<const HairSolid> solids;
  float h = 0;      ///< s
  vec3 gravity{0};  ///< m/s²
  Wind wind;
  vec3 velocity{0};  ///< of the body, m/s
  vec3 spin{0};      ///< rad/s
  mat3 axes{1};      ///< the body's, as the sub-step starts
  mat3 next_axes{1};
};

struct HairKernels {
  /// Takes a tuft through a sub-step, with its body and the solids moving as given.
  void (*advance)(const HairSubStep& step, std::uint32_t tuft, TuftReport& report) = nullptr;
  /// Adds the velocity of a rigid motion to a tuft that has just been advanced.
  void (*carry)(const HairSubStep& step, std::uint32_t tuft, const vec3& velocity, const vec3& spin) = nullptr;
};

HairKernels choose_hair_kernels(SimdTargets targets);

}  // namespace mulli
