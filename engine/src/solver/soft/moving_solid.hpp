#pragma once

#include "soft/cloth/cloth_kernels.hpp"
#include "solver/batch_bodies.hpp"

namespace mulli {

/// Follows an Obstacle through the sub-steps of a batch, in the frame of a cloth or of hair. A link is the capsule
/// between its ends, which share what acts on it by the lever rule.
class MovingSolid : public ClothSolid {
 public:
  /// `origin` is that of the frame, and `h` the sub-step, s. Its friction is its own, not yet combined with another.
  MovingSolid(const WorldState& state, const Obstacle& from, const dvec3& origin, float h, BatchBodies& bodies);

  /// Call it at the start of each sub-step. In the first, a call makes `moved_at` give nothing.
  void update_pose(const BatchBodies& bodies);

  [[nodiscard]] vec3 velocity_at(const BatchBodies& bodies, const vec3& point) const {
    if (!is_link()) return bodies.velocity_at(ends_[0].index, point - ends_[0].centre);
    return glm::mix(bodies.velocity_at(ends_[0].index, ends_[0].arm), bodies.velocity_at(ends_[1].index, ends_[1].arm),
                    along(point));
  }
  /// How far the material at a point has moved in the last sub-step, m.
  [[nodiscard]] vec3 moved_at(const vec3& point) const {
    if (!is_link()) return ends_[0].moved_at(point - ends_[0].centre);
    return glm::mix(ends_[0].moved_at(ends_[0].arm), ends_[1].moved_at(ends_[1].arm), along(point));
  }
  /// A bound on the change of velocity at a point for each unit of impulse there, 1/kg.
  [[nodiscard]] float response_at(const BatchBodies& bodies, const vec3& point) const;
  void apply_impulse(BatchBodies& bodies, const vec3& point, const vec3& impulse) const;
  /// Applies an angular impulse, N·m·s. A link takes none about its own axis.
  void apply_couple(BatchBodies& bodies, const vec3& couple) const;
  [[nodiscard]] vec3 spin(const BatchBodies& bodies) const;  ///< rad/s
  /// The slot of the body that bears most of a force at a point.
  [[nodiscard]] std::uint32_t body_at(const vec3& point) const {
    return is_link() && along(point) > 0.5F ? obstacle.other_end : obstacle.body;
  }
  [[nodiscard]] bool is_link() const { return obstacle.link != kNone; }
  /// Where one of a link's ends is, m.
  [[nodiscard]] vec3 end(int which) const { return ends_[which].centre + ends_[which].arm; }

  Obstacle obstacle;
  Aabb box;                ///< swept over the step, m
  float sweep = 0;         ///< how far its surface can move in the step, m
  float inverse_mass = 0;  ///< of its lightest body, 1/kg
  float damping = 0;       ///< of a cloth's contacts with it, as a multiple of their stiffness times the sub-step
  float weight = 0;        ///< N
  bool moves = false;
  bool is_matter = false;  ///< whether it is a grain or a drop

 private:
  struct End {
    std::uint32_t index = 0;  ///< in the batch
    vec3 start{0};            ///< of its centre of mass, m
    vec3 anchor{0};           ///< of a link, in the axes that the batch integrates, m
    // These are as of the start of the sub-step.
    vec3 centre{0};
    vec3 arm{0};
    vec3 travel{0};
    vec3 turn{0};
    vec3 moved{0};   ///< in the last sub-step, m
    vec3 turned{0};  ///< likewise, rad

    [[nodiscard]] vec3 moved_at(const vec3& offset) const { return moved + glm::cross(turned, offset); }
  };

  [[nodiscard]] float along(const vec3& point) const;
  void add_end(int which, const WorldState& state, std::uint32_t slot, const vec3& anchor, const dvec3& origin, float h,
               BatchBodies& bodies);

  std::array<End, 2> ends_;
  Pose local_;  ///< of a body's part, in the axes that the batch integrates
};

}  // namespace mulli
