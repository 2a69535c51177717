#pragma once

#include <mulli/aggregate.hpp>

#include "dynamics/bodies/body.hpp"

#include <functional>

namespace mulli {

struct Aggregate {
  AggregateDef def;  ///< with its particles
  std::vector<glm::uvec3> skin;
  float volume = 0;  ///< of a blob at its first size; a ring is as deep as it is wide, m³
};

/// Calls `push(slot, force)` for a stick figure's particles, for the step that starts at `time` (s).
void dance(const AggregateDef& figure, const Pool<Body>& bodies, const vec3& gravity, double time,
           const std::function<void(std::uint32_t, const vec3&)>& push);

}  // namespace mulli
