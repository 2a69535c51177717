#pragma once

#include "dynamics/bodies/body.hpp"

namespace mulli {

/// One convex part of a body, or its whole mesh. Its slot is its proxy in the broad phase.
///
/// A convex part of the world is named by a collider and a triangle, which is kNone unless the collider is a mesh.
/// `each_part_in` finds those, and `part_at` gives one.
struct Collider {
  Aabb fat;  ///< contains it throughout the step, with a margin so that small moves need no update
  BodyId owner;
  std::uint32_t next = kNone;  ///< the next collider of the same body
  bool moved = false;          ///< whether the next pair search has to query its box
  bool removed = false;        ///< its slot is kept until its pairs have been dropped
  float lever = 0;             ///< how fast its surface can advance for each rad/s of its body, m
  Part part;                   ///< unused for a mesh
  const TriangleMesh* mesh = nullptr;

  [[nodiscard]] Part part_at(std::uint32_t triangle) const {
    return mesh != nullptr ? mesh->triangles()[triangle].part() : part;
  }
};

/// The tight box of a part in the world.
inline Aabb world_bounds(const Part& part, const Body& body) {
  return placed(bounds(part.convex, Pose{vec3(0), body.rotation} * part.pose), body.position);
}

inline Aabb world_bounds(const Triangle& triangle, const Body& body) {
  return body.rotation == kNoRotation ? placed(triangle.bounds(), body.position) : world_bounds(triangle.part(), body);
}

/// The box around a rotated box. It grows by a few ulps of its size and offset, to cover the rounding.
inline Aabb rotated_bounds(const dvec3& lower, const dvec3& upper, const quat& rotation) {
  const vec3 centre(rotate(rotation, (lower + upper) / 2.0));
  const vec3 half = rotated_extent(vec3((upper - lower) / 2.0), rotation);
  return grown({centre - half, centre + half}, 1e-6F * max_component(glm::abs(centre) + half));
}

inline Aabb world_bounds(const Collider& collider, const Body& body) {
  if (collider.mesh == nullptr) return world_bounds(collider.part, body);
  const Aabb local = collider.mesh->tree().bounds();
  return placed(rotated_bounds(local.lower, local.upper, body.rotation), body.position);
}

/// A box in the world that contains one convex part of a collider throughout the step.
inline Aabb step_bounds(const Collider& collider, const Body& body, std::uint32_t triangle) {
  return collider.mesh != nullptr ? world_bounds(collider.mesh->triangles()[triangle], body) : collider.fat;
}

/// Calls `visit(triangle)` for each convex part of a collider that the broad phase has found in a box of the world: for
/// the triangles of a mesh whose own boxes overlap it, in ascending order, and for any other collider once, with kNone.
template <class Visit>
void each_part_in(const Collider& collider, const Body& body, const Aabb& box, const Visit& visit) {
  if (collider.mesh == nullptr) return visit(kNone);
  // Clamping to the collider keeps an unbounded box finite.
  const Aabb local =
      rotated_bounds(dvec3(glm::max(box.lower, collider.fat.lower)) - body.position,
                     dvec3(glm::min(box.upper, collider.fat.upper)) - body.position, glm::conjugate(body.rotation));
  collider.mesh->tree().each_candidate(Aabb4::repeat(local), [&](std::uint32_t triangle) {
    if (overlaps(world_bounds(collider.mesh->triangles()[triangle], body), box)) visit(triangle);
  });
}

// The surface of a part is its body's, except where a compound gives the part its own.

inline float friction_of(const Part& part, const Body& body) {
  return part.material != nullptr ? part.material->friction.value_or(body.friction) : body.friction;
}

inline float restitution_of(const Part& part, const Body& body) {
  return part.material != nullptr ? part.material->restitution.value_or(body.restitution) : body.restitution;
}

inline float rolling_resistance_of(const Part& part, const Body& body) {
  return part.material != nullptr ? part.material->rolling_resistance.value_or(body.rolling_resistance)
                                  : body.rolling_resistance;
}

/// Whether the parts' own groups let them collide, given that their bodies may.
inline bool parts_may_collide(const Part& a, const Body& body_a, const Part& b, const Body& body_b) {
  if (a.material == nullptr && b.material == nullptr) return true;
  const PartMaterial first = a.material != nullptr ? *a.material : PartMaterial{};
  const PartMaterial second = b.material != nullptr ? *b.material : PartMaterial{};
  return (body_a.groups & first.groups & body_b.collides_with & second.collides_with) != 0 &&
         (body_b.groups & second.groups & body_a.collides_with & first.collides_with) != 0;
}

}  // namespace mulli
