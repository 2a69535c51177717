#pragma once

#include <mulli/aggregate.hpp>

#include "rigid/body.hpp"

namespace mulli {

struct Aggregate {
  AggregateDef def;  ///< with its particles
  std::vector<glm::uvec3> skin;
  float volume = 0;  ///< of a blob at its first size; a ring is as deep as it is wide, m³
};

/// Adds to the forces on a stick figure's particles, for the step that starts at `time` (s).
void dance(const AggregateDef& figure, Pool<Body>& bodies, const vec3& gravity, double time);

}  // namespace mulli
