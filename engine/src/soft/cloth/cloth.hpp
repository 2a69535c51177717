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

/// Diagonals and hinges are stable up to these shares.
inline constexpr float kMostShearShare = 0.5F;
inline constexpr float kMostBendShare = 1.0F / 16;

/// For each point, a held point that it cannot get farther from than it is along the cloth (the long-range
/// attachments of Kim, Chentanez and Müller). This is what keeps a hanging cloth from stretching like rubber.
struct Tethers {
  std::vector<std::int32_t> anchor;  ///< its place
  std::vector<float> length;         ///< m
  std::vector<std::int32_t> clip;    ///< of the anchor, or −1 for a pin
};

/// What holds a cloth together: 1 or 0 for each, by the place of its first point.
struct Weave {
  AlignedFloats cells;
  std::array<AlignedFloats, 2> threads;  ///< along u and v
  std::array<AlignedFloats, 2> hinges;   ///< along u and v, by the middle point of three
  std::vector<Tethers> tethers;
};

struct ClothTouch {
  std::uint32_t point = 0;
  std::uint32_t body = 0;
  vec3 normal{0};
  float force = 0;  ///< N
};

struct ClothHit {
  ConvexHit hit;
  std::uint32_t point = 0;  ///< the nearest
};

/// Of some of a cloth's points.
struct ClothExtent {
  Aabb bounds;
  float speed = 0;  ///< of the fastest, and not a number if any is not finite, m/s
};

/// A sheet's points lie row after row in arrays with padding all round, so that a kernel can take any neighbour of
/// consecutive points with one load. A point's index in them is its place.
struct Cloth {
  ClothDef def;     ///< without the state
  dvec3 origin{0};  ///< of the positions; it follows the cloth
  std::uint32_t stride = 0;
  VectorArray position;        ///< m
  VectorArray velocity;        ///< m/s
  AlignedFloats inverse_mass;  ///< 0 for pins and padding, 1/kg
  std::shared_ptr<const Weave> woven;
  Aabb bounds;            ///< of the positions
  float speed = 0;        ///< of the fastest point, m/s
  float sleep_timer = 0;  ///< s
  bool runaway = false;   ///< this step has found that it has to be frozen
  std::uint32_t sleeping_island = kNone;
  std::vector<ClothTouch> touches;
  // By place, in the last step. Empty before the first.
  std::array<AlignedFloats, 2> tension;  ///< of the threads along u and v, in `tension_unit`
  float tension_unit = 1;                ///< N
  AlignedFloats tether_pull;             ///< N

  Cloth() = default;
  /// The definition has been checked.
  explicit Cloth(const ClothDef& from);

  /// After the pins, clips or tears have changed.
  void weave();
  /// After the points have moved: brings the bounds and the speed up to date.
  void survey();
  /// Of the points from `first` to `last`, both included.
  [[nodiscard]] ClothExtent extent(const glm::uvec2& first, const glm::uvec2& last) const;

  [[nodiscard]] ClothDef describe() const;
  [[nodiscard]] std::vector<glm::uvec3> triangles() const;
  /// The nearest hit on the cells between the points `low` and `high`.
  [[nodiscard]] std::optional<ClothHit> cast_ray(const dvec3& from, const vec3& travel, const glm::uvec2& low,
                                                 const glm::uvec2& high) const;
  void add_to(Hasher& hasher) const;

  /// A power of two. `load` is the mass of the heaviest body in its island, kg.
  [[nodiscard]] std::uint32_t sub_steps(float load, float gravity, float dt) const;

  // A constraint's share is the part of its error that a sub-step of length h takes out.
  [[nodiscard]] float shear_share(float h) const;
  [[nodiscard]] float bend_share(float h, float length) const;

  [[nodiscard]] std::uint32_t columns() const { return static_cast<std::uint32_t>(def.resolution.x); }
  [[nodiscard]] std::uint32_t rows() const { return static_cast<std::uint32_t>(def.resolution.y); }
  [[nodiscard]] std::uint32_t count() const { return columns() * rows(); }
  [[nodiscard]] std::uint32_t place_of(const glm::uvec2& point) const { return (point.y + 2) * stride + point.x; }
  [[nodiscard]] std::uint32_t place_of(std::uint32_t index) const {
    return place_of({index % columns(), index / columns()});
  }
  [[nodiscard]] glm::ivec2 point_at(std::uint32_t place) const { return {place % stride, place / stride - 2}; }
  [[nodiscard]] std::uint32_t index_at(std::uint32_t place) const {
    return (place / stride - 2) * columns() + place % stride;
  }

  /// The places of the two triangles of a cell.
  [[nodiscard]] std::array<glm::uvec3, 2> triangles_of(std::uint32_t cell) const {
    return {{{cell, cell + stride, cell + stride + 1}, {cell, cell + stride + 1, cell + 1}}};
  }

  /// Calls `visit(place)` for each point, by index.
  template <class Visit>
  void each_point(const Visit& visit) const {
    for (std::uint32_t row = place_of({0, 0}); row < place_of({0, rows()}); row += stride) {
      for (std::uint32_t place = row; place < row + columns(); ++place) visit(place);
    }
  }

  /// Between points that are `apart` in (i, j), when flat, m.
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

  /// How far from the sheet, as it is now, it may touch something in a step, m.
  [[nodiscard]] float reach(float fastest, float dt, float fall) const {
    return 0.5F * spacing() + 1.5F * fastest * dt + fall;
  }
};

}  // namespace mulli
