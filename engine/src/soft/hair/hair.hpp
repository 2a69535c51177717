#pragma once

#include <mulli/hair.hpp>

#include "core/hasher.hpp"
#include "core/pool.hpp"
#include "core/simd.hpp"
#include "core/vector_array.hpp"
#include "geometry/geometry.hpp"

namespace mulli {

/// Hair is in the first collision group, and collides with all.
inline constexpr std::uint32_t kHairGroups = 1;
inline constexpr std::uint32_t kMostHairPoints = 32;
/// Strands lie side by side in tufts of this many, one in each lane.
inline constexpr std::uint32_t kTuft = kMaxLanes;

/// A body or particle that hair may touch.
struct HairNeighbour {
  std::uint32_t body = 0;
  std::uint32_t collider = kNone;  ///< none for a particle
  std::uint32_t triangle = kNone;  ///< of a collider that is a mesh
};

/// The strands on one body. Segment j of a strand ends at its point j + 1, and the two share a place in the arrays.
/// The last tuft is filled up with copies of the last strand, which have no weight.
struct Hair {
  HairDef def;  ///< without the state

  // By strand.
  VectorArray root;              ///< from the centre of mass, in the body's axes, m
  std::vector<float> thickness;  ///< how far it stays from a solid; they differ, so that hair lies in layers; m
  std::vector<float> weight;     ///< 1, or 0 for a copy

  // By place.
  VectorArray rest;            ///< each segment in the rest shape, in the body's axes, m
  VectorArray offset;          ///< of each point from its root, in world axes, m
  VectorArray velocity;        ///< m/s
  std::vector<float> tension;  ///< in the last sub-step, over a segment's length and a point's mass, 1/s²

  // As the last sub-step left them.
  vec3 centre{0};         ///< of its mass, from the body's, m
  vec3 body_velocity{0};  ///< m/s
  vec3 body_spin{0};      ///< rad/s

  std::vector<Aabb> tuft_bounds;  ///< from the centre of mass, in world axes
  Aabb bounds;
  float speed = 0;        ///< of the fastest point, m/s
  float sleep_timer = 0;  ///< s
  std::uint32_t sleeping_island = kNone;
  std::vector<HairNeighbour> neighbours;  ///< in this step
  std::vector<std::uint32_t> cloths;      ///< likewise

  Hair() = default;
  /// The definition has been checked. The rest describes the body.
  Hair(const HairDef& from, const Geometry& geometry, const quat& rotation, const vec3& motion, const vec3& spin);

  /// After the points have moved: brings the bounds and the speed up to date.
  void survey(const quat& rotation);

  [[nodiscard]] HairDef describe() const;
  void add_to(Hasher& hasher) const;

  /// Calls `visit(body slot)` for its own body, and for those that it may touch in this step.
  template <class Visit>
  void each_body(const Visit& visit) const {
    visit(def.body.index);
    for (const HairNeighbour& neighbour : neighbours) visit(neighbour.body);
  }

  [[nodiscard]] std::uint32_t strands() const { return static_cast<std::uint32_t>(def.strands); }
  [[nodiscard]] std::uint32_t segments() const { return static_cast<std::uint32_t>(def.resolution - 1); }
  [[nodiscard]] std::uint32_t tufts() const { return (strands() + kTuft - 1) / kTuft; }
  [[nodiscard]] std::uint32_t count() const { return strands() * segments(); }  ///< of points that move
  [[nodiscard]] std::uint32_t place_of(std::uint32_t strand, std::uint32_t segment) const {
    return (strand / kTuft * segments() + segment) * kTuft + strand % kTuft;
  }
  [[nodiscard]] float spacing() const { return def.length / static_cast<float>(segments()); }  ///< m
  [[nodiscard]] float point_mass() const { return def.mass / static_cast<float>(count()); }    ///< kg

  /// How far beyond its bounds it may touch something in a step, m. `fall` is the way that gravity takes it in one.
  [[nodiscard]] float reach(float dt, float fall) const { return spacing() + 1.5F * speed * dt + fall; }
};

}  // namespace mulli
