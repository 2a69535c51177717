#pragma once

#include <mulli/world.hpp>

#include "collision/narrow_phase/collide.hpp"
#include "dynamics/bodies/body.hpp"
#include "dynamics/records.hpp"

namespace mulli {

/// A contact point fixed in each of two bodies, from their centres of mass and in their own axes.
struct Anchors {
  vec3 a{0};
  vec3 b{0};
};

/// Two convex parts that are near each other, as they stood when they were last measured. `b` belongs to the smaller
/// body. This is all that is kept of a pair that is apart, as most pairs of a heap are.
struct Pair {
  std::uint32_t body_a = kNone;
  std::uint32_t body_b = kNone;
  quat measured_a = kNoRotation;
  quat measured_b = kNoRotation;
  vec3 measured_offset{0};  ///< m
  float lever_a = 0;        ///< as in Collider
  float lever_b = 0;
  float clearance = 0;               ///< how far it may move and still need no point, m
  float recycle_distance = 0;        ///< how far it may move and keep its points, m
  std::uint32_t collider_a = kNone;  ///< none for a particle
  std::uint32_t collider_b = kNone;
  AxisCache axis;
  bool sensor = false;
  bool touching = false;

  /// Has the next step measure it.
  void invalidate() { clearance = recycle_distance = 0; }
};

/// A pair with its patch.
struct alignas(64) Contact : ContactConstraint, Pair {
  float slop = 0;      ///< a gap or overlap too small to matter, m
  float approach = 0;  ///< the speed at which it is about to be hit, m/s
  float struck = 0;    ///< the part of `impulse` that was resolved as impacts, N·s
  float restitution = 0;
  bool sensed = false;
  bool round_a = false;
  bool round_b = false;
  std::array<std::uint32_t, 4> found{};  ///< the step in which each point appeared
  std::vector<Anchors> anchors;          ///< kept in the coherent mode only
};

/// One side of a contact.
struct ContactShape {
  const Body& body;
  const Part& part;
  float lever = 0;  ///< as in Collider
};

struct ContactSettings {
  float dt = 0;    ///< s
  float fall = 0;  ///< g·dt²: how far a thing can get within a step that its velocity does not foretell, m
  std::uint32_t step = 0;
  ContactMode mode = ContactMode::Clipped;
  bool planar = false;
};

/// How near two things of this size must be for the solver to look after them, m.
inline float contact_margin(float size, const ContactSettings& settings) { return 0.04F * size + settings.fall; }

/// After the solver. Slower than a fall of two steps, a touch is only a thing settling.
inline bool is_hit(const Contact& contact, const ContactSettings& settings) {
  return contact.count > 0 && contact.approach > std::max(2 * settings.fall / settings.dt, 0.01F) &&
         contact.impulse > 0;
}

/// Whether a pair that was apart cannot have come near, nor will in this step.
bool stays_apart(const Pair& pair, const Body& a, const Body& b, float dt);

/// Whether a pair has moved so little that its patch still holds (Box3D's contact recycling). The solver keeps the
/// separations up to date.
bool can_recycle(const Pair& pair, const Body& a, const Body& b, float dt);

/// Finds the patch through which two solids may push each other in the coming step.
void measure(Contact& contact, const ContactShape& a, const ContactShape& b, const ContactSettings& settings);

}  // namespace mulli
