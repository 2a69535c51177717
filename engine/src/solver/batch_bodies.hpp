#pragma once

#include "solver/batch.hpp"
#include "state/state.hpp"

namespace mulli {

/// Returns the rotation from a body's own axes to those that the batch turns, which are its principal axes. For a body
/// at rest, whose index is 0, the batch has the world's axes.
inline quat frame_of(const Body& body, std::uint32_t index) {
  return index == 0 ? body.rotation : glm::conjugate(body.principal_axes);
}

/// The bodies of a batch during a step: in single precision, as offsets from where the step found them.
///
/// Index 0 is everything fixed. The batch's own bodies follow, and then a copy of a kinematic body for each constraint
/// on it, so that no two batches, and no two lanes, share one.
class BatchBodies {
 public:
  /// `indices` is by body slot: the index of each awake dynamic body in its own batch.
  void load(const WorldState& state, const Batch& batch, std::span<const std::uint32_t> indices, ThreadPool& pool);

  /// Takes a body slot, or none for the world. Returns none for a kinematic body that moves.
  [[nodiscard]] std::uint32_t own_index_of(const WorldState& state, std::uint32_t body) const {
    return body == kNone || !state.is_awake(body) ? 0 : indices_[body];
  }

  /// Does the same, but returns 0 for whatever is not dynamic.
  [[nodiscard]] std::uint32_t dynamic_index_of(const WorldState& state, std::uint32_t body) const {
    const std::uint32_t index = own_index_of(state, body);
    return index != kNone ? index : 0;
  }

  /// Does the same, but makes a copy of a kinematic body and returns that.
  std::uint32_t index_of(const WorldState& state, std::uint32_t body) {
    const std::uint32_t index = own_index_of(state, body);
    return index != kNone ? index : copy_kinematic(state.bodies[body]);
  }

  [[nodiscard]] bool holds(const Batch& batch, std::uint32_t body) const {
    const std::uint32_t place = indices_[body] - 1;
    return place < batch.bodies.size() && batch.bodies[place] == body;
  }

  /// Returns whether all of these particles that can move are in the batch.
  [[nodiscard]] bool holds_all(const WorldState& state, const Batch& batch,
                               std::span<const ParticleId> particles) const {
    return std::ranges::all_of(
        particles, [&](ParticleId id) { return !state.bodies[id.index].dynamic() || holds(batch, id.index); });
  }

  /// Pads the arrays to whole lanes. No body may be added after this.
  void seal();

  /// Zeroes `carried` for a range of the batch's own bodies.
  void clear_carried(std::uint32_t begin, std::uint32_t end);

  /// Applies gravity and the user's forces to the batch's own bodies for a time, and what is carried. `damp` follows
  /// all the other forces.
  void kick(float time, ThreadPool& pool);
  void damp(float time, ThreadPool& pool);

  /// Writes the bodies back, and lists those that went far from where their velocity pointed.
  void store(WorldState& state, const Batch& batch, ThreadPool& pool, std::vector<std::uint32_t>& deflected);

  /// The acceleration that a body would have with no constraint, m/s².
  [[nodiscard]] vec3 free_acceleration(std::uint32_t index) const {
    return index < loads_.size() ? loads_[index].acceleration : vec3(0);
  }

  [[nodiscard]] vec3 velocity_at(std::uint32_t index, const vec3& arm) const {
    return states[index].velocity + glm::cross(states[index].angular_velocity, arm);
  }

  /// The change of velocity at a point for each unit of impulse there, 1/kg.
  [[nodiscard]] mat3 response(std::uint32_t index, const vec3& arm) const {
    const mat3 cross(0, arm.z, -arm.y, -arm.z, 0, arm.x, arm.y, -arm.x, 0);
    return mat3(states[index].inverse_mass) - cross * rotations[index].inverse_inertia() * cross;
  }

  void apply_impulse(std::uint32_t index, const vec3& arm, const vec3& impulse) {
    states[index].velocity += impulse * states[index].inverse_mass;
    if (arm != vec3(0)) states[index].angular_velocity += rotations[index].inverse_inertia() * glm::cross(arm, impulse);
  }

  std::vector<SolverBody> states;
  std::vector<SolverRotation> rotations;
  std::vector<Swing> swings;
  /// The change of velocity that the tiles' warm start makes in the next kick. It is empty in a batch with no tiles.
  std::vector<SolverBody> carried;

 private:
  struct Load {
    vec3 acceleration{0};          ///< m/s²
    float linear_damping = 0;      ///< 1/s
    vec3 angular_acceleration{0};  ///< rad/s²
    float angular_damping = 0;     ///< 1/s
  };

  std::uint32_t copy_kinematic(const Body& body);

  std::span<const std::uint32_t> indices_;
  std::vector<Load> loads_;
  std::atomic<bool> damped_{false};
  ChunkResults<std::uint32_t> deflected_;
};

}  // namespace mulli
