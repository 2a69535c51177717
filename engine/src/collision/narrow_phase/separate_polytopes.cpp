// The separating axis test for boxes, hulls and triangles, with edge pairs pruned on the Gauss map (Gregorius 2013).
#include "collision/narrow_phase/convex_pair.hpp"
#include "core/float4.hpp"
#include "geometry/polytope.hpp"

#include <bit>

namespace mulli {
namespace {

struct Axis {
  AxisCache which;
  vec3 normal{0};           ///< in a's axes, toward b
  float gap = -kUnlimited;  ///< m
};

AxisCache axis_id(AxisKind kind, std::size_t a, std::size_t b) {
  return {kind, static_cast<std::uint16_t>(a), static_cast<std::uint16_t>(b)};
}

/// A polytope's Gauss map, four edges at a time: each edge is an arc between the normals of its two faces.
struct Arcs {
  struct Four {
    std::array<Float4, 3> left;
    std::array<Float4, 3> right;
  };

  std::array<Four, kMostSatEdges / 4> blocks;
  std::size_t count;

  explicit Arcs(const Polytope& polytope) : count((polytope.edges.size() + 3) / 4) {
    for (std::size_t block = 0; block < count; ++block) {
      const auto edge = [&](std::size_t lane) -> const Polytope::Edge& {
        return polytope.edges[glm::min(4 * block + lane, polytope.edges.size() - 1)];
      };
      const auto gather = [&](std::uint32_t Polytope::Edge::*side) {
        const auto n = [&](std::size_t lane) -> const vec3& { return polytope.faces[edge(lane).*side].normal; };
        return std::array{Float4{n(0).x, n(1).x, n(2).x, n(3).x}, Float4{n(0).y, n(1).y, n(2).y, n(3).y},
                          Float4{n(0).z, n(1).z, n(2).z, n(3).z}};
      };
      blocks[block] = {gather(&Polytope::Edge::left), gather(&Polytope::Edge::right)};
    }
  }
};

Float4 dot4(const std::array<Float4, 3>& a, const vec3& b) { return a[0] * b.x + a[1] * b.y + a[2] * b.z; }

/// Finds the axis with the widest gap, or the first over the margin.
template <class Measure>
Axis widest(std::size_t count, float margin, const Measure& measure) {
  Axis best;
  for (std::size_t i = 0; i < count && best.gap < margin; ++i) {
    if (const Axis axis = measure(i); axis.gap > best.gap) best = axis;
  }
  return best;
}

/// Two polytopes in the first one's axes.
class SatTest {
 public:
  explicit SatTest(const ConvexPair& pair)
      : a_(pair.a),
        b_(pair.b),
        axes_(glm::mat3_cast(glm::conjugate(pair.pose_a.rotation) * pair.pose_b.rotation)),
        centre_(pair.pose_a.to_local(pair.pose_b.position)) {}

  /// The gap along a cached axis, if it is still one of this pair's.
  [[nodiscard]] Axis retry(const AxisCache& cache) const {
    if (cache.kind == kFaceOfA && cache.a < a_.faces.size()) return face_of_a(cache.a);
    if (cache.kind == kFaceOfB && cache.b < b_.faces.size()) return face_of_b(cache.b);
    if (cache.kind == kEdges && cache.b < b_.edges.size()) return edge_of_b(Arcs(a_), cache.b);
    return {};
  }

  [[nodiscard]] Axis faces_of_a(float margin) const {
    return widest(a_.faces.size(), margin, [&](std::size_t i) { return face_of_a(i); });
  }
  [[nodiscard]] Axis faces_of_b(float margin) const {
    return widest(b_.faces.size(), margin, [&](std::size_t i) { return face_of_b(i); });
  }
  [[nodiscard]] Axis edges(float margin) const {
    const Arcs arcs(a_);
    return widest(b_.edges.size(), margin, [&](std::size_t i) { return edge_of_b(arcs, i); });
  }

  /// The point midway between the two edges of an edge axis, in a's frame, or nothing if the segments do not cross.
  [[nodiscard]] std::optional<vec3> crossing(const Axis& axis, float slack) const {
    const Segment a = segment(a_, a_.edges[axis.which.a]);
    const Segment own = segment(b_, b_.edges[axis.which.b]);
    const Segment b{centre_ + axes_ * own.centre, axes_ * own.axis, own.half};
    const vec2 t = nearest_between(a, b);
    if (length_squared(b.at(t.y) - a.at(t.x) - axis.gap * axis.normal) > square(slack)) return std::nullopt;
    return 0.5F * (a.at(t.x) + b.at(t.y));
  }

 private:
  static Segment segment(const Polytope& polytope, const Polytope::Edge& edge) {
    const vec3 half = 0.5F * (polytope.vertices[edge.to] - polytope.vertices[edge.from]);
    return {polytope.vertices[edge.from] + half, glm::normalize(half), glm::length(half)};
  }

  static float lowest(const Polytope& polytope, const vec3& direction) {
    float least = kUnlimited;
    for (const vec3& vertex : polytope.vertices) least = glm::min(least, glm::dot(vertex, direction));
    return least;
  }

  [[nodiscard]] Axis face_of_a(std::size_t i) const {
    const Polytope::Face& face = a_.faces[i];
    return {axis_id(kFaceOfA, i, 0), face.normal,
            glm::dot(face.normal, centre_) - face.offset + lowest(b_, face.normal * axes_)};
  }

  [[nodiscard]] Axis face_of_b(std::size_t i) const {
    const vec3 outward = axes_ * b_.faces[i].normal;
    return {axis_id(kFaceOfB, 0, i), -outward, lowest(a_, outward) - glm::dot(outward, centre_) - b_.faces[i].offset};
  }

  /// The best axis between one edge of b and any of a. It must lie on the arc between the normals of a's two faces,
  /// which gives it without a cross product that nearly parallel edges would spoil, and b's two faces must fall away.
  [[nodiscard]] Axis edge_of_b(const Arcs& arcs, std::size_t j) const {
    const Polytope::Edge& edge_b = b_.edges[j];
    const vec3 along = axes_ * (b_.vertices[edge_b.to] - b_.vertices[edge_b.from]);
    const vec3 start = centre_ + axes_ * b_.vertices[edge_b.from];
    const vec3 into_left = glm::cross(axes_ * b_.faces[edge_b.left].normal, along);
    const vec3 into_right = glm::cross(along, axes_ * b_.faces[edge_b.right].normal);
    Axis best;
    for (std::size_t block = 0; block < arcs.count; ++block) {
      const Arcs::Four& arc = arcs.blocks[block];
      const Float4 left_slope = dot4(arc.left, along);
      const Float4 right_slope = dot4(arc.right, along);
      std::array<Float4, 3> on_arc;
      for (int k = 0; k < 3; ++k) on_arc[k] = arc.left[k] * abs4(right_slope) + arc.right[k] * abs4(left_slope);
      unsigned bits =
          lane_bits((left_slope * right_slope < 0) & (min4(dot4(on_arc, into_left), dot4(on_arc, into_right)) >= 0));
      for (; bits != 0; bits &= bits - 1) {
        const int lane = std::countr_zero(bits);
        const std::size_t i = glm::min(4 * block + lane, a_.edges.size() - 1);
        const vec3 direction =
            vec3(on_arc[0][lane], on_arc[1][lane], on_arc[2][lane]) / std::abs(left_slope[lane] - right_slope[lane]);
        // At a very sharp edge the two normals almost cancel, and the cross product is the more precise.
        const vec3 along_a = a_.vertices[a_.edges[i].to] - a_.vertices[a_.edges[i].from];
        const vec3 across = glm::cross(along_a, along);
        const bool skew = length_squared(across) > 0.01F * length_squared(along_a) * length_squared(along);
        const vec3 normal = glm::normalize(!skew ? direction : glm::dot(across, direction) < 0 ? -across : across);
        const float gap = glm::dot(normal, start - a_.vertices[a_.edges[i].from]);
        if (gap > best.gap) best = {axis_id(kEdges, i, j), normal, gap};
      }
    }
    return best;
  }

  PolytopeView a_;
  PolytopeView b_;
  mat3 axes_;    ///< b's
  vec3 centre_;  ///< b's, m
};

Axis find_axis(const SatTest& test, const AxisCache& cache, float margin, float slack) {
  Axis best = test.retry(cache);
  if (best.gap >= margin) return best;
  best = test.faces_of_a(margin);
  if (best.gap >= margin) return best;
  if (const Axis face = test.faces_of_b(margin); face.gap > glm::min(best.gap + 0.5F * slack, margin)) best = face;
  if (best.gap >= margin) return best;
  const Axis edge = test.edges(margin);
  return edge.gap > best.gap + slack ? edge : best;
}

}  // namespace

Separation separate_polytopes(const ConvexPair& pair, AxisCache& cache) {
  const SatTest test(pair);
  const Axis axis = find_axis(test, cache, pair.margin, pair.slack());
  cache = axis.which;
  Separation separation{pair.pose_a.rotation * axis.normal, axis.gap};
  if (axis.which.kind == kEdges && axis.gap < pair.margin) {
    if (const auto point = test.crossing(axis, pair.side_slack()))
      separation.deepest = {pair.pose_a.apply(*point), axis.gap};
  }
  return separation;
}

}  // namespace mulli
