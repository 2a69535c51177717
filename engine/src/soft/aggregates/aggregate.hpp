#pragma once

#include <mulli/aggregate.hpp>

#include "dynamics/bodies/body.hpp"

#include <functional>

namespace mulli {

struct Aggregate {
  AggregateDef def;  ///< with `particles` filled in
  std::vector<glm::uvec3> skin;
  float volume = 0;  ///< a blob's initial volume; a ring is as deep as it is wide; m³
  /// A thing whose inner radius is less than this could pass between the particles of the skin. It is 0 if nothing can.
  /// m
  float mesh_size = 0;
};

/// Computes the forces that keep a stick figure up and dancing in the step that starts at `time` (s), and calls
/// `push(slot, force)` for each particle.
void dance(const AggregateDef& figure, const Pool<Body>& bodies, const vec3& gravity, double time,
           const std::function<void(std::uint32_t, const vec3&)>& push);

}  // namespace mulli
