#pragma once

#include "geometry/aabb.hpp"

#include <cstdint>

namespace mulli {

enum class ConvexType : std::uint8_t { Sphere, Capsule, Box, Cylinder, Hull, Triangle };

struct Polytope;
struct Triangle;

/// One convex solid, with its centroid at the origin of its own axes.
struct Convex {
  ConvexType type = ConvexType::Sphere;
  vec3 half{0};                        ///< box: half the edges; capsule and cylinder: y is half the length; m
  float radius = 0;                    ///< sphere, capsule, cylinder; m
  float inner_radius = 0;              ///< of a ball about the origin that fits inside, 0 for a triangle; m
  float outer_radius = 0;              ///< of a ball about the origin that holds it, m
  const Polytope* hull = nullptr;      ///< owned by the Geometry
  const Triangle* triangle = nullptr;  ///< owned by the Geometry
};

inline Convex make_sphere(float radius) { return {ConvexType::Sphere, vec3(0), radius, radius, radius}; }

inline Convex make_capsule(float radius, float half_length) {
  return {ConvexType::Capsule, vec3(0, half_length, 0), radius, radius, radius + half_length};
}

Aabb bounds(const Convex& convex, const Pose& pose);

/// The point of the solid that is farthest along a direction, in its own axes.
vec3 support(const Convex& convex, const vec3& direction);

struct SurfaceDistance {
  float distance = 0;  ///< negative inside, m
  vec3 normal{0};      ///< outward, at the nearest point of the surface
};

/// From a point, in the solid's own axes.
SurfaceDistance distance_to(const Convex& convex, const vec3& point);

}  // namespace mulli
