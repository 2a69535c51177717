#pragma once

#include "core/float4.hpp"
#include "solver/batch_bodies.hpp"
#include "solver/iterative/rows.hpp"

namespace mulli {

/// Returns an upper bound on the speed that a point of a body gains for each unit of impulse there, 1/kg.
inline float point_response(float inverse_mass, const vec3& inverse_moments, const vec3& arm) {
  return inverse_mass + length_squared(arm) * inverse_moments.x;
}

/// The bound allows for a body between two joints with equal springs, and for neighbours that swing against it.
inline SpringModes joint_spring_modes(const FreeRow& row) {
  const float own = row.stiffness * row.response;
  return {own, 4 * own, own > 0 ? row.damping * row.response / (2 * std::sqrt(own)) : 0};
}

/// Springs as plain forces. Under velocity Verlet they have their true stiffness and keep their energy, which no
/// implicit method does. Damping acts for half a sub-step on each side of the move.
class Springs {
 public:
  void clear() { refs_.clear(); }
  void add(const RowRef& ref) { refs_.push_back(ref); }

  /// Hands the springs that are too stiff for the sub-step over to the implicit rows, and returns their number.
  std::uint32_t prepare(const BatchBodies& bodies, float h, Rows& rows);

  /// `time` is that of the positions, from the start of the step.
  void measure(const BatchBodies& bodies, float time);
  void kick(BatchBodies& bodies, float time) const;
  void damp(BatchBodies& bodies);
  void store(float h) const;

 private:
  /// All that the sub-steps read of a spring, in one cache line. The fourth lanes are zero.
  struct alignas(64) Spring {
    Float4 direction{};
    Float4 offset{};  ///< as in JointRecord, m
    std::uint32_t a = 0;
    std::uint32_t b = 0;
    float stiffness = 0;    ///< N/m
    float length = 0;       ///< m
    float length_rate = 0;  ///< m/s
    float tension = 0;      ///< N
    float drag = 0;         ///< the impulse of half a sub-step for each unit of speed, kg
    float damped = 0;       ///< the last such impulse, N·s

    void measure(Float4 span, float time);
  };

  /// A spring with an end that is off its body's centre of mass.
  struct OffCentreSpring {
    Spring spring;
    JointRecord* record = nullptr;
    vec3 arm_a{0};  ///< in world axes, m
    vec3 arm_b{0};

    void pull(BatchBodies& bodies, float impulse) const;
  };

  bool take(const RowRef& ref, const BatchBodies& bodies, float h);

  std::vector<RowRef> refs_;
  std::vector<Spring> centred_;
  std::vector<JointRecord*> centred_records_;
  std::vector<OffCentreSpring> off_centre_;
  std::vector<float> stiffness_;  ///< by body: of all its springs, N/m
  bool any_damping_ = false;
};

}  // namespace mulli
