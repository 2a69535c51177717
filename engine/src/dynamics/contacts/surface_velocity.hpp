#pragma once

#include "dynamics/bodies/body.hpp"

namespace mulli {

/// Returns the velocity at which a body's surface slides over the body, at a place that has this normal, m/s.
inline vec3 surface_velocity_of(const Body& body, const BodyDetails& details, const vec3& normal) {
  const vec3 velocity = body.rotation * details.surface_velocity;
  return velocity - normal * glm::dot(velocity, normal);
}

}  // namespace mulli
