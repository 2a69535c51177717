#pragma once

#include "geometry/geometry.hpp"

#include <array>

namespace mulli {

/// Three linear components, and then three angular ones.
using Spatial = std::array<double, 6>;
using SpatialMatrix = std::array<Spatial, 6>;

/// What the air does to a shape, about its centre of mass and in its own axes.
struct AirLoad {
  vec3 force{0};   ///< N
  vec3 torque{0};  ///< N·m
  /// The symmetric matrix D for which the load is about −D × (velocity, angular velocity), in N·s/m to N·m·s.
  SpatialMatrix resistance{};
};

/// Returns the drag and lift on a shape that moves through air of a density (kg/m³) at a velocity (m/s) and spins
/// (rad/s), both in its own axes. Each convex part meets the air as if it were alone.
AirLoad air_load(const Geometry& geometry, float density, const vec3& velocity, const vec3& spin);

/// The air that a shape's parts displace.
struct Displacement {
  float volume = 0;  ///< m³
  vec3 centre{0};    ///< of buoyancy, from the centre of mass and in the shape's axes, m
};

Displacement displacement_of(const Geometry& geometry);

/// What the last step has left of a body that feels the air. Each is a vector and a moment, in world axes.
struct AirState {
  std::array<vec3, 2> start_velocity{};  ///< m/s and rad/s
  std::array<vec3, 2> change{};          ///< of those over the step
  std::array<vec3, 2> load{};            ///< N and N·m
};

}  // namespace mulli
