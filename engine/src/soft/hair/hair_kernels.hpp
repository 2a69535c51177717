#pragma once

#include "soft/hair/hair.hpp"
#include "soft/wind.hpp"

namespace mulli {

/// The gusts that matter to hair are this many times smaller and quicker than those that move a flag.
inline constexpr float kGustScale = 4;

/// A solid that hair may touch, at the start of a sub-step. Positions are from the centre of mass of the hair's body.
struct HairSolid {
  Convex convex;
  vec3 centre{0};  ///< m
  mat3 axes{1};
  vec3 velocity{0};  ///< the velocity of its body's point at the origin, m/s
  vec3 spin{0};      ///< rad/s
  float friction = 0;
  float mass_scale = 1;  ///< scales the contact corrections down for a light body
  bool own = false;      ///< whether it is part of the hair's body
};

/// An impulse summed over points, over the mass of one point. The angular part is about the body's centre of mass.
struct HairImpulse {
  vec3 linear{0};   ///< m/s
  vec3 angular{0};  ///< m²/s
};

/// The contact of one solid with one block of strands, and its impulse on them in a sub-step.
struct HairContact {
  std::uint32_t solid = 0;
  HairImpulse impulse;
  float points = 0;                                          ///< the number of points that it pushed
  std::array<std::array<float, kStrandsPerBlock>, 7> lanes;  ///< `impulse` and `points` for each strand
};

/// The kernel's results for one block of strands in a sub-step.
struct alignas(64) StrandBlockResult {
  std::vector<HairContact> contacts;
  HairImpulse from_body;  ///< the impulse through the roots and the body's own surface
  vec3 first{0};          ///< the sum of the points' positions from the body's centre of mass, m
  vec3 squares{0};        ///< the sums of their xx, yy and zz, m²
  vec3 products{0};       ///< the sums of their xy, xz and yz, m²
};

struct HairSubStep {
  Hair* hair = nullptr;
  std::span<const HairSolid> solids;
  float h = 0;      ///< s
  vec3 gravity{0};  ///< m/s²
  Wind wind;
  vec3 velocity{0};  ///< the body's velocity, m/s
  vec3 spin{0};      ///< rad/s
  mat3 axes{1};      ///< the body's orientation at the start of the sub-step
  mat3 next_axes{1};
};

struct HairKernels {
  /// Advances a block of strands by a sub-step, with the motion of its body and the solids prescribed.
  void (*advance)(const HairSubStep& step, std::uint32_t block, StrandBlockResult& result) = nullptr;
  /// Adds the velocity of a rigid motion to a block that has just been advanced.
  void (*add_rigid_velocity)(const HairSubStep& step, std::uint32_t block, const vec3& velocity,
                             const vec3& spin) = nullptr;
};

HairKernels choose_hair_kernels(SimdTargets targets);

}  // namespace mulli
