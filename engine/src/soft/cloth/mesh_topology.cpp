// Builds the constraints of a cloth that has a ClothMesh, from the triangles that are not torn out.
#include "soft/cloth/cloth.hpp"

#include <algorithm>
#include <bit>
#include <set>

namespace mulli {
namespace {

/// An edge is the diagonal of a woven cell if the cosines of the two angles that face it are both below this. It is
/// then as soft as shear, without which a sheet could bend only one way at a time, as paper does.
constexpr float kDiagonalCosine = 0.3F;

/// One triangle's side, from its lower vertex to its higher.
struct HalfEdge {
  std::uint32_t low = 0;
  std::uint32_t high = 0;
  std::uint32_t triangle = 0;
  std::uint32_t wing = 0;  ///< the triangle's third vertex
  bool reversed = false;   ///< whether the triangle runs from `high` to `low`

  friend auto operator<=>(const HalfEdge&, const HalfEdge&) = default;
};

/// Reorders constraints into runs that share no vertex, so that the processor can overlap their solves.
template <class Constraint>
void sort_by_colour(std::vector<Constraint>& constraints, std::size_t vertices) {
  std::vector<std::uint64_t> used(vertices, 0);
  std::vector<std::pair<int, Constraint>> coloured;
  for (const Constraint& constraint : constraints) {
    std::uint64_t taken = 0;
    for (const std::uint32_t vertex : constraint.vertices) taken |= used[vertex];
    const int colour = std::min(std::countr_one(taken), 63);
    for (const std::uint32_t vertex : constraint.vertices) used[vertex] |= std::uint64_t{1} << colour;
    coloured.emplace_back(colour, constraint);
  }
  std::ranges::stable_sort(coloured, {}, &std::pair<int, Constraint>::first);
  std::ranges::transform(coloured, constraints.begin(), &std::pair<int, Constraint>::second);
}

class MeshTopologyBuilder {
 public:
  const Cloth& cloth;
  ClothTopology& built;
  std::vector<glm::uvec3> triangles{};
  std::vector<bool> paired{};  ///< by triangle: whether it is in a quad yet

  void add_border(const HalfEdge& edge) {
    built.edges.push_back({edge.low, edge.high, edge.wing, kNone});
    add_spring(edge.low, edge.high, false);
  }

  void add_inner(const HalfEdge& one, const HalfEdge& other) {
    built.edges.push_back({one.low, one.high, one.wing, other.wing});
    const bool diagonal = !paired[one.triangle] && !paired[other.triangle] &&
                          std::max(wing_cosine(one), wing_cosine(other)) < kDiagonalCosine;
    add_spring(one.low, one.high, diagonal);
    if (one.wing == other.wing) return;
    add_hinge(one, other);
    if (!diagonal) return;
    add_spring(one.wing, other.wing, true);
    paired[one.triangle] = paired[other.triangle] = true;
    const auto [first, second] = one.reversed ? std::pair(one.low, one.high) : std::pair(one.high, one.low);
    built.quads.emplace_back(first, one.wing, second, other.wing);
  }

 private:
  [[nodiscard]] float wing_cosine(const HalfEdge& edge) const {
    return glm::dot(glm::normalize(cloth.rest_position(edge.low) - cloth.rest_position(edge.wing)),
                    glm::normalize(cloth.rest_position(edge.high) - cloth.rest_position(edge.wing)));
  }

  void add_spring(std::uint32_t a, std::uint32_t b, bool shear) {
    built.springs.push_back({{a, b}, glm::distance(cloth.rest_position(a), cloth.rest_position(b)), shear});
  }

  // Each wing counts by the inverse of its height over the edge, against its foot on the edge (Bergou and others 2006).
  // The weighted sum of the four positions is then 2·sin(θ/2) long for a fold of θ.
  void add_hinge(const HalfEdge& one, const HalfEdge& other) {
    MeshHinge hinge{{one.low, one.high, one.wing, other.wing}};
    const vec3 start = cloth.rest_position(one.low);
    const vec3 along = cloth.rest_position(one.high) - start;
    const float length = glm::length(along);
    float heights = 0;
    vec3 fold(0);
    for (const int wing : {2, 3}) {
      const vec3 offset = cloth.rest_position(hinge.vertices[wing]) - start;
      const float foot = glm::dot(offset, along) / square(length);
      const float height = std::max(glm::length(offset - along * foot), 0.05F * length);
      hinge.weights[0] -= (1 - foot) / height;
      hinge.weights[1] -= foot / height;
      hinge.weights[wing] = 1 / height;
      heights += height;
      fold += (offset - along * foot) / height;
    }
    hinge.rest = glm::length(fold);
    hinge.length = length;
    hinge.aspect = 2 * length / heights;
    built.folds.push_back(hinge);
  }
};

}  // namespace

std::vector<std::uint32_t> Cloth::whole_triangles() const {
  std::set<std::pair<int, int>> torn;
  for (const glm::ivec2& cell : def.torn) torn.emplace(cell.x, cell.y);
  std::vector<std::uint32_t> whole;
  for (std::uint32_t index = 0; index < mesh->triangles.size(); ++index) {
    if (!torn.contains({mesh->cells[index].x, mesh->cells[index].y})) whole.push_back(index);
  }
  return whole;
}

void build_mesh_topology(const Cloth& cloth, ClothTopology& built) {
  MeshTopologyBuilder builder{cloth, built};
  std::vector<HalfEdge> edges;
  for (const std::uint32_t index : cloth.whole_triangles()) {
    const glm::uvec3 corners = cloth.mesh->triangles[index] + cloth.first_vertex();
    for (int side = 0; side < 3; ++side) {
      const auto [low, high] = std::minmax({corners[side], corners[(side + 1) % 3]});
      edges.push_back({low, high, count_of(builder.triangles), corners[(side + 2) % 3], low != corners[side]});
    }
    builder.triangles.push_back(corners);
  }
  std::ranges::sort(edges);
  builder.paired.resize(builder.triangles.size());
  for (auto edge = edges.begin(); edge != edges.end();) {
    const auto end = std::find_if(
        edge, edges.end(), [&](const HalfEdge& next) { return next.low != edge->low || next.high != edge->high; });
    end - edge == 1 ? builder.add_border(*edge) : builder.add_inner(edge[0], edge[1]);
    edge = end;
  }
  for (std::size_t index = 0; index < builder.triangles.size(); ++index) {
    if (!builder.paired[index]) built.quads.emplace_back(builder.triangles[index], builder.triangles[index].z);
  }
  const auto lowest = [](const glm::uvec4& quad) { return std::min({quad.x, quad.y, quad.z, quad.w}); };
  std::ranges::stable_sort(built.quads, {}, lowest);
  sort_by_colour(built.springs, cloth.inverse_mass.size());
  sort_by_colour(built.folds, cloth.inverse_mass.size());
}

}  // namespace mulli
