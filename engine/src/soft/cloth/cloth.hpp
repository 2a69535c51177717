#pragma once

#include <mulli/cloth.hpp>

#include "collision/cast.hpp"
#include "core/hasher.hpp"
#include "core/pool.hpp"
#include "core/vector_array.hpp"

#include <array>
#include <memory>

namespace mulli {

/// Cloth is in the first collision group, and collides with all.
inline constexpr std::uint32_t kClothGroups = 1;

/// The stability limits of the shear and bending stiffnesses. Bending is a fourth difference, whose largest eigenvalue
/// is 16.
inline constexpr float kMaxShearStiffness = 0.5F;
inline constexpr float kMaxBendStiffness = 1.0F / 16;

/// Long-range attachments (Kim, Chentanez and Müller), by vertex. Each point has a pinned or clipped anchor, and cannot
/// get farther from it than their rest distance. This keeps a hanging cloth from stretching like rubber.
struct Tethers {
  std::vector<std::int32_t> anchor;  ///< the anchor's vertex
  std::vector<float> length;         ///< m
  std::vector<std::int32_t> clip;    ///< the index of the anchor's clip, or −1 for a pin
};

/// Which cells and constraints of a cloth exist: 1 if present and 0 if torn or padding, by their first vertex.
struct ClothTopology {
  AlignedFloats cells;
  std::array<AlignedFloats, 2> threads;  ///< the stretch constraints along u and v
  std::array<AlignedFloats, 2> hinges;   ///< the bending constraints along u and v, by their middle vertex
  std::vector<Tethers> tethers;
};

/// The normal force between a point of a cloth and a body in the last step.
struct ClothContactForce {
  std::uint32_t point = 0;
  std::uint32_t body = 0;
  vec3 normal{0};
  float force = 0;  ///< N
};

struct ClothHit {
  ConvexHit hit;
  std::uint32_t point = 0;  ///< the index of the point nearest to the hit
};

/// The bounds and the top speed of a set of a cloth's points.
struct ClothExtent {
  Aabb bounds;
  float speed = 0;  ///< NaN if any point's speed is not finite, m/s
};

/// A rectangular sheet. Its points are stored row by row in arrays with padding all round, so that a kernel can load
/// any neighbour of consecutive points at once. A point's `vertex` is its position in these padded arrays, and its
/// `index` is its number in the public API.
struct Cloth {
  ClothDef def;     ///< without the state
  dvec3 origin{0};  ///< the positions are relative to it; it moves with the cloth, m
  std::uint32_t stride = 0;
  VectorArray position;        ///< m
  VectorArray velocity;        ///< m/s
  AlignedFloats inverse_mass;  ///< 0 for pins and padding, 1/kg
  std::shared_ptr<const ClothTopology> topology;
  Aabb bounds;            ///< around the positions, m
  float speed = 0;        ///< the fastest point's speed, m/s
  float sleep_timer = 0;  ///< s
  bool runaway = false;   ///< whether it diverged in this step and has to be frozen
  std::uint32_t sleeping_island = kNone;
  std::vector<ClothContactForce> touches;
  // The last step's forces, by vertex. They are empty before the first step.
  std::array<AlignedFloats, 2> tension;  ///< in the threads along u and v, in units of `tension_unit`
  float tension_unit = 1;                ///< N
  AlignedFloats tether_force;            ///< N

  Cloth() = default;
  /// `from` must be valid.
  explicit Cloth(const ClothDef& from);

  /// Rebuilds the constraints and tethers. Call it after the pins, clips or tears have changed.
  void build_topology();
  /// Updates `bounds` and `speed`. Call it after the points have moved.
  void update_bounds();
  /// The extent of the rectangle of points from `first` to `last`, both included.
  [[nodiscard]] ClothExtent extent(const glm::uvec2& first, const glm::uvec2& last) const;

  [[nodiscard]] ClothDef describe() const;
  [[nodiscard]] std::vector<glm::uvec3> triangles() const;
  /// The nearest hit on the cells between the points `low` and `high`.
  [[nodiscard]] std::optional<ClothHit> cast_ray(const dvec3& from, const vec3& travel, const glm::uvec2& low,
                                                 const glm::uvec2& high) const;
  void add_to(Hasher& hasher) const;

  /// The number of sub-steps that the cloth needs, a power of two. `load` is the mass of the heaviest body in its
  /// island, kg.
  [[nodiscard]] std::uint32_t sub_steps(float load, float gravity, float dt) const;

  // These are PBD stiffnesses: the fraction of a constraint's error that one sub-step of `h` s removes.
  [[nodiscard]] float shear_stiffness(float h) const;
  [[nodiscard]] float bend_stiffness(float h, float length) const;

  [[nodiscard]] std::uint32_t columns() const { return static_cast<std::uint32_t>(def.resolution.x); }
  [[nodiscard]] std::uint32_t rows() const { return static_cast<std::uint32_t>(def.resolution.y); }
  [[nodiscard]] std::uint32_t count() const { return columns() * rows(); }
  [[nodiscard]] std::uint32_t vertex_of(const glm::uvec2& point) const { return (point.y + 2) * stride + point.x; }
  [[nodiscard]] std::uint32_t vertex_of(std::uint32_t index) const {
    return vertex_of({index % columns(), index / columns()});
  }
  [[nodiscard]] glm::ivec2 point_at(std::uint32_t vertex) const { return {vertex % stride, vertex / stride - 2}; }
  [[nodiscard]] std::uint32_t index_at(std::uint32_t vertex) const {
    return (vertex / stride - 2) * columns() + vertex % stride;
  }

  /// The vertices of a cell's two triangles.
  [[nodiscard]] std::array<glm::uvec3, 2> triangles_of(std::uint32_t cell) const {
    return {{{cell, cell + stride, cell + stride + 1}, {cell, cell + stride + 1, cell + 1}}};
  }

  /// Calls `visit(vertex)` for each point, in order of index.
  template <class Visit>
  void each_point(const Visit& visit) const {
    for (std::uint32_t row = vertex_of({0, 0}); row < vertex_of({0, rows()}); row += stride) {
      for (std::uint32_t vertex = row; vertex < row + columns(); ++vertex) visit(vertex);
    }
  }

  /// The offset between two points of the flat sheet that are `apart` columns and rows from each other, m.
  [[nodiscard]] vec3 rest_offset(const glm::ivec2& apart) const {
    const vec2 share = vec2(apart) / vec2(def.resolution - 1);
    return def.u * share.x + def.v * share.y;
  }

  [[nodiscard]] float rest_length(const glm::ivec2& apart) const { return glm::length(rest_offset(apart)); }
  [[nodiscard]] float spacing() const { return std::max(rest_length({1, 0}), rest_length({0, 1})); }  ///< m
  /// How far the points stay from a body, m.
  [[nodiscard]] float thickness() const { return std::min(0.2F * spacing(), 0.01F); }
  [[nodiscard]] float point_mass() const { return def.mass / static_cast<float>(count()); }
  [[nodiscard]] bool tears() const { return def.tear_force != kUnlimited || !def.torn.empty(); }
  [[nodiscard]] Aabb world_bounds() const { return placed(grown(bounds, spacing()), origin); }

  /// The speculative margin: how far from its present position the sheet may touch something in a step, m. `fastest` is
  /// its top speed (m/s), and `fall` is g·dt² (m).
  [[nodiscard]] float reach(float fastest, float dt, float fall) const {
    return 0.5F * spacing() + 1.5F * fastest * dt + fall;
  }
};

}  // namespace mulli
