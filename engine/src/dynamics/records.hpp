#pragma once

// What the SIMD kernels read and write. Each record is made of groups of four floats, which move to and from the
// lanes together, so the order of the members matters.

#include "core/math.hpp"

#include <array>
#include <cstddef>
#include <cstdint>

namespace mulli {

static_assert(offsetof(quat, w) == 12, "the kernels take quaternions as x, y, z, w");

/// Farther than any gap or limit, yet safe to multiply.
inline constexpr float kHuge = 1e12F;

enum class RowKind : std::uint8_t {
  StiffSpring,
  Rod,
  Cable,
  Ball,
  LimitedBall,
  Hinge,
  Slider,
  Weld,
  Grain,
  Point,
  Manifold,
  LinkContact,  ///< has no kernel: see LinkRows
  Wetting,      ///< nor has this: see LiquidSolver
};
inline constexpr auto kRowKinds = static_cast<std::size_t>(RowKind::LinkContact);

/// A body or particle during one step.
struct alignas(64) SolverBody {
  vec3 velocity{0};          ///< m/s
  float inverse_mass = 0;    ///< 1/kg
  vec3 angular_velocity{0};  ///< rad/s
  float unused1 = 0;
  vec3 travel{0};  ///< since the start of the step, m
  float unused2 = 0;
  vec3 turn{0};  ///< the integral of the angular velocity since the start of the step, rad
  float unused3 = 0;
};

struct alignas(64) SolverRotation {
  quat rotation = kNoRotation;  ///< of the principal axes
  vec3 inverse_moments{0};      ///< largest first, 1/(kg·m²)
  float tumbles = 0;            ///< 1 when the moments differ and the body turns freely, 2 when it is also a needle
  vec3 inverse_inertia_diagonal{0};  ///< in world axes
  float unused1 = 0;
  vec3 inverse_inertia_off{0};  ///< xy, xz, yz
  float unused2 = 0;

  [[nodiscard]] mat3 inverse_inertia() const {
    const vec3& d = inverse_inertia_diagonal;
    const vec3& o = inverse_inertia_off;
    return {d.x, o.x, o.y, o.x, d.y, o.z, o.y, o.z, d.z};
  }
};

/// Contact rows keep the lever arms and inertia of the step's start. A needle spins so easily about its own axis that
/// the smallest error in that axis would give it energy without bound. So its angular velocity is kept, through the
/// step, as if the axis had not swung; this is the swing that gives the true one.
struct Swing {
  quat rotation = kNoRotation;
};

/// Where two solids meet: up to four points in a plane. Friction acts at their centre. The loads are those on b,
/// and are kept as forces so that they warm-start a step with any number of sub-steps.
struct ContactConstraint {
  vec3 normal{0, 1, 0};  ///< from a to b
  float friction = 0;
  vec3 tangent{1, 0, 0};
  std::int32_t count = 0;
  vec3 arm_a{0};          ///< from a's centre of mass to the patch's centre, m
  float rolling_arm = 0;  ///< the torque that resists rolling, for each newton of load, m
  vec3 arm_b{0};
  float size = 0;                                               ///< half the thickness of the thinner, m
  std::array<float, 4> u{};                                     ///< of each point from the centre, along the tangent, m
  std::array<float, 4> v{};                                     ///< along normal × tangent, m
  std::array<float, 4> separation{kHuge, kHuge, kHuge, kHuge};  ///< m
  std::array<float, 4> force{};                                 ///< N
  vec3 friction_force{0};                                       ///< N
  float twist_torque = 0;                                       ///< N·m
  vec3 rolling_torque{0};                                       ///< N·m
  float impulse = 0;                                            ///< along the normal, in the whole step, N·s
  vec3 friction_impulse{0};                                     ///< in the whole step, N·s
  float unused = 0;

  [[nodiscard]] vec3 offset(int point) const { return u[point] * tangent + v[point] * glm::cross(normal, tangent); }
  [[nodiscard]] float load() const { return force[0] + force[1] + force[2] + force[3]; }
};

/// Two particles that meet without bouncing.
struct GrainContact {
  vec3 normal{0};
  float separation = 0;  ///< m
  vec3 friction_force{0};
  float force = 0;  ///< N
  float friction = 0;
  float size = 0;  ///< half the thickness of the thinner, m
  std::uint32_t a = 0;
  std::uint32_t b = 0;
};

/// A joint, rod or cable for one step. Frames are in the principal axes of their bodies.
struct JointRecord {
  vec3 arm_a{0};    ///< m
  float lower = 0;  ///< limit on the coordinate, rad or m
  vec3 arm_b{0};
  float upper = 0;
  vec3 offset{0};                    ///< from a's centre of mass to b's at the start of the step, m
  float cone = 0;                    ///< rad
  std::array<float, 4> loads_low{};  ///< the force or torque in each row, as in JointBundle::impulse
  // A plain ball joint needs only the cache line above.
  quat frame_a = kNoRotation;
  quat frame_b = kNoRotation;
  float stiffness = 0;
  float damping = 0;
  float rest = 0;         ///< of the spring; for a rod or cable, its length
  float speed = 0;        ///< of the motor; for a rod or cable, of its length
  float motor_force = 0;  ///< N or N·m
  float middle = 0;       ///< angles are measured within half a turn of this one, rad
  std::array<float, 2> unused{};
  std::array<float, 4> loads_middle{};
  float load_last = 0;
  float mean_load = 0;  ///< of the row of a rod or cable, over the step, N
  std::array<float, 2> unused_load{};
  // In the whole step, N·s or N·m·s.
  vec3 limit_impulse{0};  ///< on b
  float motor_impulse = 0;

  void unload() {
    loads_low = loads_middle = {};
    limit_impulse = vec3(0);
    load_last = mean_load = motor_impulse = 0;
  }
};

}  // namespace mulli
