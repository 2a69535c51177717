#pragma once

// What the SIMD kernels read and write of bodies and contacts. The kernels move groups of four floats to and from their
// lanes together, so the order of the members matters.

#include "core/math.hpp"

#include <array>
#include <cstddef>
#include <cstdint>

namespace mulli {

static_assert(offsetof(quat, w) == 12, "the kernels take quaternions as x, y, z, w");

/// A number that is larger than any gap or limit, yet stays finite when it is multiplied.
inline constexpr float kHuge = 1e12F;

/// The velocity and displacement of a body or particle during one step.
struct alignas(64) SolverBody {
  vec3 velocity{0};          ///< m/s
  float inverse_mass = 0;    ///< 1/kg
  vec3 angular_velocity{0};  ///< rad/s
  float unused1 = 0;
  vec3 travel{0};  ///< the displacement since the start of the step, m
  float unused2 = 0;
  vec3 turn{0};  ///< the integral of the angular velocity since the start of the step, rad
  float unused3 = 0;
};

/// The rotation and inertia of a body during one step.
struct alignas(64) SolverRotation {
  quat rotation = kNoRotation;  ///< of the principal axes
  vec3 inverse_moments{0};      ///< largest first, 1/(kg·m²)
  /// This is 0 when the angular velocity of a free body stays constant, 1 when it changes because the moments differ,
  /// and 2 when the body is also slender (see Swing).
  float tumbles = 0;
  vec3 inverse_inertia_diagonal{0};  ///< in world axes, 1/(kg·m²)
  float unused1 = 0;
  vec3 inverse_inertia_off{0};  ///< the xy, xz and yz entries
  float unused2 = 0;

  [[nodiscard]] mat3 inverse_inertia() const {
    const vec3& d = inverse_inertia_diagonal;
    const vec3& o = inverse_inertia_off;
    return {d.x, o.x, o.y, o.x, d.y, o.z, o.y, o.z, d.z};
  }
};

/// How far the long axis of a slender body has swung since the start of the step.
///
/// Contact rows keep the lever arms and inertia of the step's start. A slender body spins so easily about its long axis
/// that the smallest error in that axis would give it energy without bound. So the solver keeps its angular velocity as
/// if the axis had not swung, and this rotation turns that into the true one.
struct Swing {
  quat rotation = kNoRotation;
};

/// A damper on one freedom, and the flywheel that it acts against: see GeometricDamping.
struct Flywheel {
  float damping = 0;  ///< the impulse in a sub-step for each unit of speed, kg or kg·m²
  float speed = 0;    ///< m/s or rad/s
  float wanted = 0;   ///< the most damping that the loads of the present sub-step have asked for
};

/// The energy that a joint, gear or cable put in and took out in the last step, under the entries of EnergyAccount. J
struct ConstraintWork {
  float motors = 0;
  float friction = 0;
  float damping = 0;
  float impacts = 0;
};

/// The contact of two convex shapes: up to four points in a plane, with friction at their centre. The loads are those
/// on b. They are kept as forces, so that they can warm-start a step with any number of sub-steps.
struct ContactConstraint {
  vec3 normal{0, 1, 0};  ///< from a to b
  float friction = 0;
  vec3 tangent{1, 0, 0};
  std::int32_t count = 0;
  vec3 arm_a{0};          ///< from a's centre of mass to the centre of the points, m
  float rolling_arm = 0;  ///< the torque that resists rolling, for each newton of load, m
  vec3 arm_b{0};
  float size = 0;            ///< the smaller of the two shapes' inner radii, m
  std::array<float, 4> u{};  ///< each point's offset from the centre along the tangent, m
  std::array<float, 4> v{};  ///< its offset along normal × tangent, m
  std::array<float, 4> separation{kHuge, kHuge, kHuge, kHuge};  ///< m
  std::array<float, 4> force{};                                 ///< N
  vec3 friction_force{0};                                       ///< N
  float twist_torque = 0;                                       ///< N·m
  vec3 rolling_torque{0};                                       ///< N·m
  float impulse = 0;                                            ///< along the normal, over the whole step, N·s
  vec3 friction_impulse{0};                                     ///< over the whole step, N·s
  float unused1 = 0;
  vec3 surface_velocity{0};  ///< by which b's surface slides over b, less the same of a, across the normal, m/s
  float unused2 = 0;

  [[nodiscard]] vec3 offset(int point) const { return u[point] * tangent + v[point] * glm::cross(normal, tangent); }
  [[nodiscard]] float load() const { return force[0] + force[1] + force[2] + force[3]; }
};

/// The contact of two particles that do not bounce. The loads are those on b.
struct GrainContact {
  vec3 normal{0};
  float separation = 0;    ///< m
  vec3 friction_force{0};  ///< N
  float force = 0;         ///< N
  float friction = 0;
  float size = 0;  ///< the smaller radius, m
  std::uint32_t a = 0;
  std::uint32_t b = 0;
};

}  // namespace mulli
