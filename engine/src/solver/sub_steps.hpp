#pragma once

#include "dynamics/bodies/body.hpp"
#include "solver/edge.hpp"

namespace mulli {

/// Contacts and joints are springs of angular frequency ω = this / h. One iteration a sub-step bears no more:
/// at 1.2 for contacts, a wall of boxes starts to sway by itself.
inline constexpr float kContactStiffness = 0.8F;
inline constexpr float kJointStiffness = 1.5F;

/// What an island's choice of sub-steps rests on.
struct IslandProfile {
  std::uint32_t bodies = 0;
  std::uint32_t contacts = 0;
  std::uint32_t joints = 0;  ///< with rods and cables
  std::uint32_t springs = 0;
  std::uint32_t soft_points = 0;      ///< of cloth, hair and liquid
  std::uint32_t least_sub_steps = 0;  ///< that those need
  std::uint32_t grains = 0;           ///< particles that are tied to nothing
  float lightest = 0;                 ///< inverse mass, 1/kg
  float heaviest = kHuge;             ///< inverse mass, 1/kg
  float thinnest = kHuge;             ///< half thickness, m
  float sizes = 0;                    ///< sum of half thicknesses, m
  float bottom = kHuge;               ///< along gravity, m
  float top = -kHuge;
  float speed_squared = 0;    ///< the highest, m²/s²
  float tumble_squared = 0;   ///< the highest spin of a body that is tied or has unequal moments, 1/s²
  float shortest = kHuge;     ///< rod, or arm of a joint, m
  float turning = 0;          ///< the highest mass × arm / moment of inertia of a jointed body, 1/m
  float spring_squared = 0;   ///< the highest ω² of a spring, 1/s²
  float lively_squared = 0;   ///< the same among springs with little damping
  float sleep_timer = kHuge;  ///< the least of its members', s
  bool tumblers = false;      ///< a body has unequal moments
  bool loaded = false;        ///< a contact bore a force in the last step
  bool anchored = false;      ///< touches or is tied to something fixed
  bool restless = false;      ///< moved by a hand, a muscle or a kinematic body

  void add(const Body& body, float height);
  void add(const IslandProfile& part);
};

/// How an island is stepped. Islands that agree on this can share a batch.
struct Schedule {
  std::uint32_t sub_steps = 4;
  /// Velocity Verlet: half a kick at each end of the step, so that velocities belong to the positions' instant.
  /// Bodies that only rest on each other gain nothing from the extra sweeps.
  bool verlet = true;
  /// Joints use each body's inertia as it turns. Contacts then have to as well: two rows that disagree about it feed
  /// each other energy.
  bool jointed = false;

  friend bool operator==(const Schedule&, const Schedule&) = default;
};

Schedule choose_schedule(const IslandProfile& island, float gravity, float dt);

}  // namespace mulli
