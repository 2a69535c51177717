#pragma once

#include <mulli/cloth.hpp>

#include "collision/cast.hpp"
#include "core/hasher.hpp"
#include "core/pool.hpp"
#include "core/vector_array.hpp"
#include "soft/cloth/cloth_mesh.hpp"
#include "soft/obstacle.hpp"

#include <array>
#include <memory>
#include <span>

namespace mulli {

/// Cloth is in the first collision group, and collides with all.
inline constexpr std::uint32_t kClothGroups = 1;

/// The stability limits of the shear and bending stiffnesses. Bending is a fourth difference, whose largest eigenvalue
/// is 16.
inline constexpr float kMaxShearStiffness = 0.5F;
inline constexpr float kMaxBendStiffness = 1.0F / 16;

// Internal friction between fibres is what stops a fold from swinging for ever. Both are divided by mass per area.
inline constexpr float kBendFriction = 0.002F;  ///< moment per width, m³/s²
inline constexpr float kShearFriction = 0.2F;   ///< force per width, m²/s²

/// A quad is two triangles that share its first and third vertices. The second has no area if the fourth is the third.
inline std::array<glm::uvec3, 2> triangles_in(const glm::uvec4& quad) {
  return {{{quad.x, quad.y, quad.z}, {quad.x, quad.z, quad.w}}};
}

/// Calls `visit(vertices)` for the one or two triangles of a quad.
template <class Visit>
void each_triangle_in(const glm::uvec4& quad, const Visit& visit) {
  visit(triangles_in(quad)[0]);
  if (quad.w != quad.z) visit(triangles_in(quad)[1]);
}

/// An edge, with the third vertices of the triangles beside it. A border has no second.
struct ClothEdge {
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  std::uint32_t wing = 0;
  std::uint32_t other_wing = kNone;
};

/// A thread or a diagonal of a ClothMesh.
struct MeshSpring {
  std::array<std::uint32_t, 2> vertices{};
  float length = 0;    ///< m
  bool shear = false;  ///< whether it is a diagonal
};

/// The bending constraint across an edge of a ClothMesh.
struct MeshHinge {
  std::array<std::uint32_t, 4> vertices{};  ///< the edge's ends, and then its wings
  std::array<float, 4> weights{};           ///< 1/m
  float rest = 0;    ///< the length of the positions' weighted sum at rest, about its fold in rad
  float length = 0;  ///< of the edge, m
  float aspect = 0;  ///< that length over the mean height of the wings
};

/// Long-range attachments (Kim, Chentanez and Müller), by vertex. Each point has a pinned or clipped anchor, and cannot
/// get farther from it than their rest distance. This keeps a hanging cloth from stretching like rubber.
struct Tethers {
  std::vector<std::int32_t> anchor;  ///< the anchor's vertex
  std::vector<float> length;         ///< m
  std::vector<std::int32_t> clip;    ///< the index of the anchor's clip, or −1 for a pin
};

/// What a cloth is made of, without what is torn out.
struct ClothTopology {
  std::vector<glm::uvec4> quads;  ///< of vertices; neighbours in the list are mostly near each other
  std::vector<ClothEdge> edges;   ///< may be left empty without self-collision
  // These two are for a ClothMesh.
  std::vector<MeshSpring> springs;
  std::vector<MeshHinge> folds;
  // The rest are for a rectangle: 1 if present and 0 if torn or padding, by their first vertex.
  AlignedFloats cells;
  std::array<AlignedFloats, 2> threads;  ///< the stretch constraints along u and v
  std::array<AlignedFloats, 2> hinges;   ///< the bending constraints along u and v, by their middle vertex
  std::vector<Tethers> tethers;
};

/// The force of a body on a point of a cloth in the last step.
struct ClothContactForce {
  std::uint32_t point = 0;
  std::uint32_t body = 0;
  vec3 normal{0};
  float force = 0;   ///< along the normal, N
  vec3 friction{0};  ///< N
};

/// What a contact with a solid carries from one sub-step to the next.
struct ClothGrip {
  vec3 stretch{0};  ///< how far the cloth has been drawn along the solid since it last slid, m
  float lift = 0;   ///< how far the last sub-step was to move it off the solid, m
  bool touches = false;
};

/// A ClothGrip from the end of the last step.
struct KeptGrip {
  std::array<std::uint32_t, 2> vertices{};  ///< a point and none, or the first two of a triangle
  Obstacle obstacle;
  ClothGrip grip;

  [[nodiscard]] auto key() const { return std::pair(vertices, obstacle); }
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

/// A sheet. A rectangle's points are stored row by row in arrays with padding all round, so that a kernel can load
/// any neighbour of consecutive points at once. A point's `vertex` is its position in these padded arrays, and its
/// `index` is its number in the public API. The nodes of a ClothMesh are stored as one such row.
struct Cloth {
  ClothDef def;                           ///< without the state
  std::shared_ptr<const ClothMesh> mesh;  ///< none for a rectangle
  dvec3 origin{0};                        ///< the positions are relative to it; it moves with the cloth, m
  std::uint32_t stride = 0;
  VectorArray position;        ///< m
  VectorArray velocity;        ///< m/s
  AlignedFloats inverse_mass;  ///< 0 for pins and padding, 1/kg
  std::shared_ptr<const ClothTopology> topology;
  Aabb bounds;            ///< around the positions, m
  float speed = 0;        ///< the fastest point's speed, m/s
  float sleep_timer = 0;  ///< s
  float tautness = 1;     ///< as in SolverCloth, for the next sub-step
  float last_h = 0;       ///< the sub-step that `tautness` was for, or 0 before the first, s
  bool runaway = false;   ///< whether it diverged in this step and has to be frozen
  std::uint32_t sleeping_island = kNone;
  std::vector<ClothContactForce> touches;
  std::vector<float> pressed;     ///< by vertex: how far a load holds it within another layer, m; empty if none does
  std::vector<KeptGrip> grips;    ///< sorted by key
  std::vector<vec3> clip_forces;  ///< on each clip's body, as the mean over the last step, N
  VectorArray start;              ///< the positions before the last step; empty until there has been one, m
  // The last step's forces, by vertex. They are empty before the first step.
  std::array<AlignedFloats, 2> tension;  ///< in the threads along u and v, in units of `tension_unit`
  float tension_unit = 1;                ///< N
  AlignedFloats tether_force;            ///< N

  Cloth() = default;
  /// `from` must be valid. Throws Error if its outline or mesh has no area, or cannot hold its gas.
  explicit Cloth(const ClothDef& from);

  /// Rebuilds the constraints and tethers. Call it after the pins, clips or tears have changed.
  void build_topology();
  /// Updates `bounds` and `speed`. Call it after the points have moved.
  void update_bounds();
  /// The extent of the rectangle of points from `first` to `last`, both included.
  [[nodiscard]] ClothExtent extent(const glm::uvec2& first, const glm::uvec2& last) const;

  [[nodiscard]] ClothDef describe() const;
  [[nodiscard]] std::vector<glm::uvec3> triangles() const;
  /// The indices of the triangles of its ClothMesh that are not torn out.
  [[nodiscard]] std::vector<std::uint32_t> whole_triangles() const;
  [[nodiscard]] Aabb bounds_of(std::span<const glm::uvec4> quads) const;
  /// The nearest hit on some of its quads.
  [[nodiscard]] std::optional<ClothHit> cast_ray(const dvec3& from, const vec3& travel,
                                                 std::span<const glm::uvec4> quads) const;
  void add_to(Hasher& hasher) const;

  /// The number of sub-steps that the cloth needs, a power of two. `load` is the mass that may lie on it, kg.
  [[nodiscard]] std::uint32_t sub_steps(float load, float gravity, float dt) const;

  // These are PBD stiffnesses: the fraction of a constraint's error that one sub-step of `h` s removes.
  [[nodiscard]] float shear_stiffness(float h) const;
  [[nodiscard]] float bend_stiffness(float h, float length) const;

  /// The bending stiffness over the mass per area, m⁴/s².
  [[nodiscard]] float flexural_rigidity() const;

  // These describe the arrays.
  [[nodiscard]] std::uint32_t columns() const { return mesh ? count_of(mesh->rest) : def.resolution.x; }
  [[nodiscard]] std::uint32_t rows() const { return mesh ? 1 : def.resolution.y; }
  [[nodiscard]] std::uint32_t count() const { return columns() * rows(); }
  [[nodiscard]] std::uint32_t first_vertex() const { return 2 * stride; }
  [[nodiscard]] std::uint32_t vertex_of(const glm::uvec2& place) const { return (place.y + 2) * stride + place.x; }
  [[nodiscard]] glm::ivec2 point_at(std::uint32_t vertex) const { return {vertex % stride, vertex / stride - 2}; }

  // These relate the arrays to the points of the public API.
  [[nodiscard]] std::uint32_t index_count() const { return def.resolution.x * def.resolution.y; }
  [[nodiscard]] std::uint32_t vertex_of(std::uint32_t index) const {
    return mesh ? first_vertex() + mesh->node_of[index] : vertex_of({index % columns(), index / columns()});
  }
  [[nodiscard]] std::uint32_t vertex_of_point(const glm::ivec2& point) const {
    return vertex_of(static_cast<std::uint32_t>(point.y * def.resolution.x + point.x));
  }
  [[nodiscard]] std::uint32_t index_at(std::uint32_t vertex) const {
    return mesh ? mesh->index_of[vertex - first_vertex()] : (vertex / stride - 2) * columns() + vertex % stride;
  }

  /// The quad of a rectangle's cell.
  [[nodiscard]] glm::uvec4 quad_of(std::uint32_t cell) const {
    return {cell, cell + stride, cell + stride + 1, cell + 1};
  }

  /// Calls `visit(vertex)` for each point, in order of index.
  template <class Visit>
  void each_point(const Visit& visit) const {
    const std::uint32_t width = columns();
    for (std::uint32_t row = first_vertex(), end = vertex_of({0, rows()}); row < end; row += stride) {
      for (std::uint32_t vertex = row; vertex < row + width; ++vertex) visit(vertex);
    }
  }

  /// The offset between two points of a flat rectangle that are `apart` columns and rows from each other, m.
  [[nodiscard]] vec3 rest_offset(const glm::ivec2& apart) const {
    const vec2 share = vec2(apart) / vec2(def.resolution - 1);
    return def.u * share.x + def.v * share.y;
  }

  [[nodiscard]] float rest_length(const glm::ivec2& apart) const { return glm::length(rest_offset(apart)); }
  /// From the origin, m.
  [[nodiscard]] vec3 rest_position(std::uint32_t vertex) const {
    return mesh ? mesh->rest[vertex - first_vertex()] : rest_offset(point_at(vertex));
  }
  [[nodiscard]] float spacing() const {  ///< m
    return mesh ? mesh->spacing : std::max(rest_length({1, 0}), rest_length({0, 1}));
  }
  /// The spacing, or less for cells so thin that a point lies close to the next triangle, m.
  [[nodiscard]] float cell_size() const;
  [[nodiscard]] float area() const { return mesh ? mesh->area : glm::length(glm::cross(def.u, def.v)); }  ///< m²
  [[nodiscard]] bool held() const { return !def.pins.empty() || !def.clips.empty(); }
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

void build_mesh_topology(const Cloth& cloth, ClothTopology& built);

}  // namespace mulli
