#pragma once

#include <mulli/ids.hpp>
#include <mulli/math.hpp>

#include <vector>

namespace mulli {

struct TouchEvent {
  BodyId a;
  BodyId b;
};

struct HitEvent {
  BodyId a;
  BodyId b;
  glm::dvec3 point{0};  ///< m
  glm::vec3 normal{0};  ///< from a to b
  float speed = 0;      ///< the approach speed, m/s
  float impulse = 0;    ///< along the normal, N·s
};

struct ShatterEvent {
  BodyId body;                 ///< which goes on as its largest piece, with no joint or link
  std::vector<BodyId> pieces;  ///< the others, which are new bodies
};

using Runaway = std::variant<BodyId, ParticleId, ClothId, HairId, MatterId>;

/// The events of the last step. Handles to objects that have been removed are stale.
struct Events {
  std::vector<TouchEvent> begin;  ///< two bodies began to touch, or one entered a sensor
  std::vector<TouchEvent> end;
  std::vector<HitEvent> hits;
  std::vector<JointId> broken_joints;
  std::vector<LinkId> broken_links;
  /// The objects that flew beyond 100 km, passed 100 km/s or became non-finite. A body is made static and a particle is
  /// pinned, where it last was. A cloth stays still until World::set is called on it, hair is regrown, and grains and
  /// drops are removed.
  std::vector<Runaway> frozen;
  std::vector<JointId> stuck_joints;  ///< the welds that sticky bodies have added
  std::vector<LinkId> stuck_links;    ///< the links of no length with which they have caught particles
  std::vector<ShatterEvent> shattered;
};

struct ContactPoint {
  Target a;
  Target b;
  glm::dvec3 position{0};  ///< m
  glm::vec3 normal{0};     ///< from a to b
  float depth = 0;         ///< of the overlap, negative across a small gap, m
  float force = 0;         ///< along the normal, N
  int age = 0;             ///< steps since the point was found
};

}  // namespace mulli
