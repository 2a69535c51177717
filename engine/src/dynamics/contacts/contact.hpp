#pragma once

#include <mulli/world.hpp>

#include "collision/narrow_phase/collide.hpp"
#include "dynamics/bodies/collider.hpp"
#include "dynamics/records.hpp"

namespace mulli {

/// A contact point fixed in each of two bodies, from their centres of mass and in their own axes. m
struct Anchors {
  vec3 a{0};
  vec3 b{0};
};

/// Two convex parts whose boxes overlap, with their poses at the last run of the narrow phase. `b` belongs to the
/// smaller body. A pair with no contact points keeps only this record, and most pairs of a heap have none.
struct Pair {
  std::uint32_t body_a = kNone;
  std::uint32_t body_b = kNone;
  quat measured_a = kNoRotation;
  quat measured_b = kNoRotation;
  vec3 measured_offset{0};  ///< m
  float lever_a = 0;        ///< the `lever` of each Collider, m
  float lever_b = 0;
  float clearance = 0;               ///< the relative motion within which no point can arise, m
  float recycle_distance = 0;        ///< the relative motion within which the manifold is reused, m
  std::uint32_t collider_a = kNone;  ///< none for a particle
  std::uint32_t collider_b = kNone;
  std::uint32_t triangle = kNone;  ///< of the collider that is a mesh, if one is
  AxisCache axis;
  bool sensor = false;
  bool touching = false;  ///< whether its begin event has been sent, and its end event has not

  /// Invalidates the cached manifold, so that the narrow phase runs on this pair in the next step.
  void invalidate() { clearance = recycle_distance = 0; }
};

/// A pair that has contact points or overlaps a sensor, with its constraint for the solver.
struct alignas(64) Contact : ContactConstraint, Pair {
  float slop = 0;      ///< a gap or overlap too small to matter, m
  float approach = 0;  ///< the closing speed of the points that carry no load yet, m/s
  float struck = 0;    ///< the part of `impulse` that was resolved as impacts, N·s
  float restitution = 0;
  float demand = 0;      ///< the sub-steps that the iterative solver would need for it, or 0 if the fewest do
  bool refused = false;  ///< whether the direct solver has had no room for it since that demand arose
  bool plain = false;    ///< whether its edge asked for nothing special, and its manifold has been kept since
  bool sensed = false;   ///< whether a sensor pair overlaps
  bool round_a = false;  ///< whether the shape is a sphere, whose contact does not turn with it
  bool round_b = false;
  bool wobbles = false;                  ///< whether it runs round the rim of a cylinder, as under a coin that settles
  bool curves = false;                   ///< whether it is on a rope, and `has_turned` over a step
  std::array<std::uint32_t, 4> found{};  ///< the step in which each point appeared
  std::vector<Anchors> anchors;          ///< kept in the coherent mode only
};

/// One of the two shapes of a contact.
struct ContactShape {
  const Body& body;
  const Part& part;
  float lever = 0;  ///< the `lever` of its Collider, m
};

struct ContactSettings {
  float dt = 0;    ///< s
  float fall = 0;  ///< g·dt²: how far a body can move in a step beyond what its velocity predicts, m
  std::uint32_t step = 0;
  ContactMode mode = ContactMode::Clipped;
  bool planar = false;
  bool any_edited = true;  ///< If it is false, no body's `edited` flag is set, and that cache line need not be read.
};

/// A normal is on the top of a one-way body if its cosine to the y axis of that body is at least this.
inline constexpr float kOneWayCosine = 0.7F;

/// The speculative margin: shapes nearer than this get contact points, m. `size` is the smaller inner radius (m), and
/// 4% of it is four times the least slop, so that a resting contact does not flicker.
inline float contact_margin(float size, const ContactSettings& settings) { return 0.04F * size + settings.fall; }

/// Whether two bodies may be hooked into each other, as rings are. A contact between convex bodies pushes their centres
/// apart, while one between such bodies pulls them together. The limit of 45° leaves out rings that only lean into each
/// other in a heap.
inline bool are_hooked(const Body& a, const Body& b, const vec3& normal) {
  if (!a.dynamic() || !b.dynamic() || !a.compound || !b.compound) return false;
  const vec3 offset(b.position - a.position);
  return glm::dot(normal, offset) < -0.7F * glm::length(offset);
}

/// Whether a loaded contact's normal differs so much from that of a step before or after, that sliding along a fixed
/// plane would act as a friction of more than 0.002.
inline bool has_turned(const Contact& contact, const vec3& other_normal) {
  return contact.load() > 0 && length_squared(glm::cross(contact.normal, other_normal)) > square(0.004F);
}

/// Whether a solved contact counts as an impact. An approach slower than two steps of free fall is only settling.
inline bool is_hit(const Contact& contact, const ContactSettings& settings) {
  return contact.count > 0 && contact.approach > std::max(2 * settings.fall / settings.dt, 0.01F) &&
         contact.impulse > 0;
}

/// Whether a pair with no points has moved, and will move in this step, too little to gain any.
bool stays_apart(const Pair& pair, const Body& a, const Body& b, const ContactSettings& settings);

/// Whether a pair has moved so little that its manifold can be reused (Box3D's contact recycling). The solver keeps the
/// separations up to date.
bool can_recycle(const Pair& pair, const Body& a, const Body& b, const ContactSettings& settings);

/// The distance of a particle's centre from a shape, and the normal in world axes, when both have moved for a time, s.
SurfaceDistance distance_after(const ContactShape& shape, const Body& particle, float time);

/// Runs the narrow phase on two shapes, and sets up their contact constraint for the coming step.
void measure(Contact& contact, const ContactShape& a, const ContactShape& b, const ContactSettings& settings);

}  // namespace mulli
