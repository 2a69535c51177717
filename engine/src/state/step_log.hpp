#pragma once

#include <mulli/inspect.hpp>

#include "core/math.hpp"

#include <vector>

namespace mulli {

/// An external force and torque that act on a body for one step.
struct AppliedLoad {
  std::uint32_t body = 0;
  ForceSource source = ForceSource::Hand;
  vec3 force{0};   ///< N
  vec3 torque{0};  ///< about the centre of mass, N·m
};

/// One impact between two bodies, resolved by Newton's law of restitution. `a` and `b` are their slots.
struct ImpactRecord {
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  Impact impact;            ///< its handles `a` and `b` are left null
  vec3 impulse{0};          ///< the impulse on b, including friction, N·s
  float normal_loss = 0;    ///< J
  float friction_loss = 0;  ///< J
  std::uint32_t order = 0;  ///< a sort key that increases with time among the impacts of one pair
  float conveyor_work = 0;  ///< what surface velocities put in through the friction, J
};

/// Records what the last step did that the state does not show. It is only for inspection, and never affects a step.
struct StepLog {
  std::vector<AppliedLoad> loads;          ///< those that acted in the last step
  std::vector<AppliedLoad> pending_loads;  ///< those that will act in the next step
  std::vector<ImpactRecord> impacts;       ///< sorted by pair, and then by time
};

}  // namespace mulli
