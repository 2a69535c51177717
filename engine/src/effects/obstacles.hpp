#pragma once

#include "collision/broad_phase/broad_phase.hpp"
#include "dynamics/bodies/collider.hpp"

#include <array>
#include <span>

namespace mulli {

/// The bodies, as they stand at the end of a step.
struct Scenery {
  const Pool<Body>& bodies;
  const Pool<Collider>& colliders;
  const BroadPhase& broad_phase;
};

/// A box at rest, which is simple enough to bounce off in SIMD lanes. Its y axis is out of the face that it turns to
/// the emitter.
struct Slab {
  mat3 axes;
  vec3 centre;  ///< along those axes, m
  vec3 half;    ///< m
};

/// Where a particle meets a body: the tangent plane, moved out by the particle's radius.
struct Strike {
  float fraction = 1;  ///< of the way
  vec3 normal{0};
  float start_height = 0;  ///< over the plane, m
  float end_height = 0;    ///< negative, m
  vec3 velocity{0};        ///< of the surface, m/s
  vec3 point{0};           ///< on the surface, as the body stands at the end of the step, m
  BodyId body;
};

/// What the particles of one effect can hit in one step. Positions are from the effect's origin.
class Obstacles {
 public:
  /// Each thread's own.
  struct alignas(64) Scratch {
    std::vector<std::uint32_t> colliders;
  };

  /// Nothing to hit.
  Obstacles(const Scenery& scenery, const dvec3& origin) : scenery_(scenery), origin_(origin) {}

  /// Takes in the bodies that reach into a region.
  void gather(const Aabb& region, Scratch& scratch);

  [[nodiscard]] const dvec3& origin() const { return origin_; }
  [[nodiscard]] const Body& body(BodyId id) const { return scenery_.bodies[id.index]; }

  /// The largest few boxes at rest.
  [[nodiscard]] std::span<const Slab> slabs() const { return std::span(slabs_).first(slab_count_); }
  /// Boxes that hold everything else.
  [[nodiscard]] std::span<const Aabb> zones() const { return std::span(zones_).first(zone_count_); }

  /// The first body, slabs included, that a ball meets on a straight way that takes the last `time` s of the step.
  /// A ball whose centre is inside a body passes out of it freely.
  [[nodiscard]] std::optional<Strike> strike(const vec3& start, const vec3& end, float radius, float time,
                                             Scratch& scratch) const;

 private:
  [[nodiscard]] const Body& owner(std::uint32_t collider) const;
  [[nodiscard]] Pose pose(std::uint32_t collider, const Part& part) const;
  void find(const Aabb& region, std::vector<std::uint32_t>& colliders) const;
  void add_slab(std::uint32_t collider);
  void add_zones(std::span<const std::uint32_t> colliders, const Aabb& region);

  const Scenery& scenery_;
  dvec3 origin_;
  std::array<Slab, 6> slabs_;
  std::array<Aabb, 8> zones_;
  std::size_t slab_count_ = 0;
  std::size_t zone_count_ = 0;
};

}  // namespace mulli
