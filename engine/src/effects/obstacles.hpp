#pragma once

#include "collision/broad_phase/broad_phase.hpp"
#include "collision/broad_phase/layered_grid.hpp"
#include "dynamics/bodies/collider.hpp"

#include <array>
#include <functional>
#include <span>

namespace mulli {

/// All that is within a radius of a triangle that deforms. The triangle may have shrunk to a segment or a point.
struct SoftObstacle {
  mat3 corners{0};   ///< at the end of the step, m
  mat3 travel{0};    ///< of each corner in the step, m
  float radius = 0;  ///< m

  /// The box around its path.
  [[nodiscard]] Aabb bounds() const {
    Aabb box = kEmptyAabb;
    for (int i = 0; i < 3; ++i) box = merged(box, swept({corners[i], corners[i]}, -travel[i]));
    return grown(box, radius);
  }
};

/// Memory for an emitter's SoftObstacles, which is kept from step to step.
struct SoftObstacles {
  std::vector<SoftObstacle> all;
  std::vector<GridBall> balls;
  LayeredGrid grid;
};

/// What particles collide with, at the end of a step.
struct CollisionScene {
  const Pool<Body>& bodies;
  const Pool<Collider>& colliders;
  const BroadPhase& broad_phase;
  /// Appends the obstacles that are not bodies and are in a region. All are relative to an origin.
  std::function<void(const Aabb& region, const dvec3& origin, std::vector<SoftObstacle>& found)> list_soft;
};

/// A box at rest, which is simple enough to collide with in SIMD. Its y axis is the normal of the face that is turned
/// to the emitter.
struct Slab {
  mat3 axes;
  vec3 centre;  ///< along those axes, m
  vec3 half;    ///< m
};

/// A particle's hit on a body, as the tangent plane offset by the particle's radius.
struct SweepHit {
  float fraction = 1;  ///< the fraction of the path before the hit
  vec3 normal{0};
  float start_height = 0;  ///< the path's start above the plane, m
  float end_height = 0;    ///< the path's end above the plane, which is negative, m
  vec3 velocity{0};        ///< the surface's velocity, m/s
  vec3 point{0};           ///< on the surface, at the body's pose at the end of the step, m
  BodyId body;             ///< null for a SoftObstacle
};

/// What the particles of one emitter can hit in one step. Positions are relative to the emitter's origin.
class Obstacles {
 public:
  /// Scratch space for one thread.
  struct alignas(64) Scratch {
    std::vector<std::uint32_t> colliders;
  };

  /// Starts with no obstacles.
  Obstacles(const CollisionScene& scene, const dvec3& origin, float dt, SoftObstacles& soft)
      : scene_(scene), origin_(origin), dt_(dt), soft_(soft) {}

  /// Collects what overlaps a region.
  void gather(const Aabb& region, Scratch& scratch);

  [[nodiscard]] const dvec3& origin() const { return origin_; }
  [[nodiscard]] const Body& body(BodyId id) const { return scene_.bodies[id.index]; }

  /// The largest few boxes at rest.
  [[nodiscard]] std::span<const Slab> slabs() const { return std::span(slabs_).first(slab_count_); }
  /// Bounding boxes that cover all the other obstacles.
  [[nodiscard]] std::span<const Aabb> cluster_bounds() const { return std::span(clusters_).first(cluster_count_); }

  /// Sweeps a sphere along a segment that takes the last `time` s of the step, and returns its first hit on anything,
  /// slabs included. A sphere whose centre is inside a body leaves it freely.
  [[nodiscard]] std::optional<SweepHit> sweep(const vec3& start, const vec3& end, float radius, float time,
                                              Scratch& scratch) const;

 private:
  [[nodiscard]] const Body& owner(std::uint32_t collider) const;
  [[nodiscard]] Pose pose(std::uint32_t collider, const Part& part) const;
  void find(const Aabb& region, std::vector<std::uint32_t>& colliders) const;
  void gather_soft(const Aabb& region);
  void sweep_soft(const vec3& start, const vec3& end, float radius, float time, std::optional<SweepHit>& first) const;
  void add_slab(std::uint32_t collider);
  void add_clusters(std::span<const std::uint32_t> colliders, const Aabb& region);

  const CollisionScene& scene_;
  dvec3 origin_;
  float dt_;  ///< s
  SoftObstacles& soft_;
  std::array<Slab, 6> slabs_;
  std::array<Aabb, 8> clusters_;
  std::size_t slab_count_ = 0;
  std::size_t cluster_count_ = 0;
};

}  // namespace mulli
