#pragma once

#include <mulli/hair.hpp>

#include "core/hasher.hpp"
#include "core/pool.hpp"
#include "core/simd.hpp"
#include "core/vector_array.hpp"
#include "geometry/geometry.hpp"
#include "soft/obstacle.hpp"

namespace mulli {

/// Hair is in the first collision group, and collides with all.
inline constexpr std::uint32_t kHairGroups = 1;
inline constexpr std::uint32_t kMaxHairPoints = 32;
/// Strands are stored interleaved in blocks of this many, one in each SIMD lane.
inline constexpr std::uint32_t kStrandsPerBlock = kMaxLanes;

/// The strands on one body. Segment j of a strand ends at its point j + 1, and both are stored at the same array
/// position, called a vertex. The last block is padded with copies of the last strand, which have a weight of 0.
struct Hair {
  HairDef def;  ///< without the state

  // These are indexed by strand.
  VectorArray root;              ///< from the centre of mass, in the body's axes, m
  std::vector<float> thickness;  ///< the distance kept from solids, varied so that hair lies in layers, m
  std::vector<float> remaining;  ///< the share of its length that is not cut off
  std::vector<float> weight;     ///< the same, or 0 for a copy
  float mean_remaining = 1;

  // These are indexed by vertex.
  VectorArray rest;            ///< each segment in the rest shape, in the body's axes, m
  VectorArray offset;          ///< each point relative to its root, in world axes, m
  VectorArray velocity;        ///< m/s
  std::vector<float> tension;  ///< the last sub-step's tension / (segment length × point mass), 1/s²

  // These hold the values at the end of the last sub-step.
  vec3 centre{0};         ///< the hair's centre of mass relative to the body's, m
  vec3 body_velocity{0};  ///< m/s
  vec3 body_spin{0};      ///< rad/s

  std::vector<Aabb> block_bounds;  ///< relative to the body's centre of mass, in world axes, m
  Aabb bounds;
  float speed = 0;        ///< the fastest point's speed, m/s
  float sleep_timer = 0;  ///< s
  std::uint32_t sleeping_island = kNone;
  std::vector<Obstacle> neighbours;   ///< the solids that it may touch in this step
  std::vector<std::uint32_t> cloths;  ///< the slots of the cloths that it may touch in this step

  Hair() = default;
  /// `from` must be valid. The other arguments describe the body: `motion` is in m/s, and `spin` in rad/s.
  Hair(const HairDef& from, const Geometry& geometry, const quat& rotation, const vec3& motion, const vec3& spin);

  /// Lays each strand whose `remaining` differs from `before` out again along its points, as after a cut.
  void refit_strands(std::span<const float> before, const quat& rotation);

  /// Updates the bounds and `speed`. Call it after the points have moved.
  void update_bounds(const quat& rotation);

  [[nodiscard]] HairDef describe() const;
  void add_to(Hasher& hasher) const;

  /// Calls `visit(body slot)` for its own body, and for those that it may touch in this step.
  template <class Visit>
  void each_body(const Visit& visit) const {
    visit(def.body.index);
    for (const Obstacle& neighbour : neighbours) neighbour.each_body(visit);
  }

  [[nodiscard]] std::uint32_t strands() const { return static_cast<std::uint32_t>(def.strands); }
  [[nodiscard]] std::uint32_t segments() const { return static_cast<std::uint32_t>(def.resolution - 1); }
  [[nodiscard]] std::uint32_t blocks() const { return (strands() + kStrandsPerBlock - 1) / kStrandsPerBlock; }
  [[nodiscard]] std::uint32_t count() const { return strands() * segments(); }  ///< the points that move
  [[nodiscard]] std::uint32_t vertex_of(std::uint32_t strand, std::uint32_t segment) const {
    return (strand / kStrandsPerBlock * segments() + segment) * kStrandsPerBlock + strand % kStrandsPerBlock;
  }
  // These two are for a strand that is not cut.
  [[nodiscard]] float spacing() const { return def.length / static_cast<float>(segments()); }  ///< m
  [[nodiscard]] float point_mass() const { return def.mass / static_cast<float>(count()); }    ///< kg
  [[nodiscard]] float point_mass(std::uint32_t strand) const { return point_mass() * remaining[strand]; }
  [[nodiscard]] float mass() const { return def.mass * mean_remaining; }  ///< kg

  /// The speculative margin: how far beyond its bounds it may touch something in a step, m. `fall` is g·dt², m.
  [[nodiscard]] float reach(float dt, float fall) const { return spacing() + 1.5F * speed * dt + fall; }
};

}  // namespace mulli
