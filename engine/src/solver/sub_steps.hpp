#pragma once

#include "dynamics/bodies/body.hpp"
#include "solver/edge.hpp"

namespace mulli {

inline constexpr std::uint32_t kFewestSubSteps = 4;
inline constexpr std::uint32_t kMostSubSteps = 1024;

/// The iterative solver makes contacts and joints springs of angular frequency ω = this / h. One iteration a sub-step
/// bears no more: at 1.2 for contacts, a wall of boxes starts to sway by itself.
inline constexpr float kContactStiffness = 0.8F;
inline constexpr float kJointStiffness = 1.5F;

/// The sums and extremes over an island from which its schedule is chosen.
struct IslandProfile {
  std::uint32_t bodies = 0;
  std::uint32_t contacts = 0;
  std::uint32_t fixed_contacts = 0;  ///< those of them that are with something that is not dynamic
  std::uint32_t hooks = 0;           ///< those of them that are hooked, as in Edge
  std::uint32_t joints = 0;          ///< with gears, rods and cables
  std::uint32_t lattice_joints = 0;  ///< those of them that the iterative solver has
  std::uint32_t springs = 0;
  std::uint32_t soft_points = 0;  ///< of cloth, hair and liquid
  std::uint32_t grains = 0;       ///< particles that are tied to nothing
  float lightest = 0;             ///< inverse mass, 1/kg
  float heaviest = kHuge;         ///< inverse mass, 1/kg
  float sizes = 0;                ///< the sum of the inner radii, m
  float bottom = kHuge;           ///< the lowest centre of mass along gravity, m
  float top = -kHuge;
  float speed_squared = 0;    ///< the highest, m²/s²
  float tumble_squared = 0;   ///< the highest spin of a body that has unequal moments, 1/s²
  float shortest = kHuge;     ///< the shortest rod or arm of a lattice, m
  float turning = 0;          ///< the highest mass × arm / moment of inertia in a lattice, 1/m
  float sleep_timer = kHuge;  ///< the least of its members', s
  // These are numbers of sub-steps.
  float demand = 0;          ///< the most that a mechanism, a spring, a column, cloth, hair or liquid asks for
  float sliding_demand = 0;  ///< the most that a body needs to pass no more than its size in each
  float refused_demand = 0;  ///< the most that a contact asks for which the direct solver has had no room for

  bool tumblers = false;  ///< whether a body has unequal moments
  bool anchored = false;  ///< whether it touches or is tied to something fixed
  bool restless = false;  ///< whether the mouse, a muscle, a winch, a conveyor or a kinematic body moves it
  // Each of these says whether any of its contacts is so.
  bool loaded = false;
  bool hit = false;
  bool seams = false;
  bool elastic = false;
  bool uneven = false;
  bool demanding = false;  ///< overloaded, turning, sliding or hooked, as in Edge

  void add(const Body& body, float height);
  void add(const IslandProfile& part);

  /// Returns false if MechanismSelection would find nothing in the island.
  [[nodiscard]] bool may_have_mechanisms() const {
    return joints > lattice_joints || demanding || (hit && uneven) || (elastic && loaded && contacts > fixed_contacts);
  }
};

/// How an island is stepped. Islands that agree on this can share a batch.
struct Schedule {
  std::uint32_t sub_steps = kFewestSubSteps;
  /// Whether there is half a kick at each end of the step, as in velocity Verlet, so that velocities belong to the
  /// positions' instant. Bodies that only rest on each other gain nothing from the extra sweeps.
  bool verlet = true;
  /// Whether the contact rows follow each body's inertia as it turns. They have to where joints do, since two rows that
  /// disagree about it feed each other energy.
  bool jointed = false;

  friend bool operator==(const Schedule&, const Schedule&) = default;
};

struct ScheduleChoice {
  Schedule schedule;
  bool capped = false;  ///< whether the island gets fewer sub-steps than it asks for
};

/// `gravity` is in m/s², and `dt` in s.
ScheduleChoice choose_schedule(const IslandProfile& island, float gravity, float dt);

/// Returns the sub-steps that keep a column of bodies from buckling. `thickness` is that of one, m.
float demand_of_column(float layers, float thickness, float gravity, float dt);

/// A spring's frequencies, 1/s².
struct SpringModes {
  float own_squared = 0;      ///< of the spring alone on its bodies
  float highest_squared = 0;  ///< a bound on any mode that it is part of
  float damping_ratio = 0;
};

/// Returns the sub-steps that an explicit spring needs, or 0 if it is so stiff that it is solved implicitly anyway.
float demand_of_spring(const SpringModes& modes, float dt);

}  // namespace mulli
