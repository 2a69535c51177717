#pragma once

#include "core/math.hpp"

#include <cstdint>

namespace mulli {

/// The support radius of the SPH kernel, in spacings of the drops.
inline constexpr float kSupportRadius = 2.2F;

/// A solid within a drop's support radius, treated as a half-space. It contributes to the drop's density.
struct LiquidBoundary {
  vec3 normal{0};      ///< out of the solid
  float distance = 0;  ///< to the drop's centre, m
  vec3 arm{0};         ///< from the body's centre of mass to the nearest point, m
  std::uint32_t body = 0;
  std::uint32_t drop = 0;
};

}  // namespace mulli
