#pragma once

#include <mulli/inspect.hpp>

#include "core/math.hpp"

#include <vector>

namespace mulli {

/// A force that was laid on a body for a step.
struct AppliedLoad {
  std::uint32_t body = 0;
  ForceSource source = ForceSource::Hand;
  vec3 force{0};   ///< N
  vec3 torque{0};  ///< about the centre of mass, N·m
};

/// One exchange of Newton's impulse between two bodies, named by their slots.
struct ImpactRecord {
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  Impact impact;            ///< without its handles
  vec3 impulse{0};          ///< on b, with friction, N·s
  float normal_loss = 0;    ///< J
  float friction_loss = 0;  ///< J
  std::uint32_t order = 0;  ///< grows with time within a pair
};

/// What the last step did that the state does not show. It has no say in what happens next.
struct StepLog {
  std::vector<AppliedLoad> loads;
  std::vector<AppliedLoad> coming;      ///< for the next step
  std::vector<ImpactRecord> exchanges;  ///< by pair, and for each in the order of time
};

}  // namespace mulli
