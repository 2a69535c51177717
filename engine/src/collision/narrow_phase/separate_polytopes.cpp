// The separating axis test for boxes, hulls and triangles, with edge pairs pruned on the Gauss map (Gregorius 2013).
//
// A polytope contains its inner ball, so its gap along any axis is at most that ball's. Faces and edges whose bound is
// under a gap that has been found are skipped, which for two rocks leaves about a tenth of each.
#include "collision/narrow_phase/convex_pair.hpp"
#include "core/float4.hpp"
#include "geometry/polytope.hpp"

#include <bit>

namespace mulli {
namespace {

/// An axis as one of the two polytopes sees it.
struct Axis {
  float gap = -kUnlimited;  ///< m
  vec3 normal{0};           ///< in its own axes, toward the other
  std::uint16_t own = 0;    ///< its face or edge
  std::uint16_t other = 0;  ///< the other's vertex or edge
};

struct EdgeList {
  std::array<std::uint16_t, kMostSatEdges> edges;
  std::size_t count = 0;
};

/// Part of a polytope's Gauss map, four edges at a time: each edge is an arc between the normals of its two faces.
struct Arcs {
  struct Four {
    std::array<Float4, 3> left;
    std::array<Float4, 3> right;
  };

  const EdgeList& list;
  std::array<Four, kMostSatEdges / 4> blocks;

  Arcs(const Polytope& polytope, const EdgeList& edges) : list(edges) {
    for (std::size_t block = 0; 4 * block < list.count; ++block) {
      const auto gather = [&](std::uint32_t Polytope::Edge::*side) {
        const auto n = [&](std::size_t lane) -> const vec3& {
          return polytope.faces[polytope.edges[edge(block, lane)].*side].normal;
        };
        return std::array{Float4{n(0).x, n(1).x, n(2).x, n(3).x}, Float4{n(0).y, n(1).y, n(2).y, n(3).y},
                          Float4{n(0).z, n(1).z, n(2).z, n(3).z}};
      };
      blocks[block] = {gather(&Polytope::Edge::left), gather(&Polytope::Edge::right)};
    }
  }

  [[nodiscard]] std::uint16_t edge(std::size_t block, std::size_t lane) const {
    return list.edges[glm::min(4 * block + lane, list.count - 1)];
  }
};

Float4 dot4(const std::array<Float4, 3>& a, const vec3& b) { return a[0] * b.x + a[1] * b.y + a[2] * b.z; }

Segment segment_of(const Polytope& polytope, const Polytope::Edge& edge) {
  const vec3 half = 0.5F * (polytope.vertices[edge.to] - polytope.vertices[edge.from]);
  return {polytope.vertices[edge.from] + half, glm::normalize(half), glm::length(half)};
}

/// Two polytopes in the axes of one of them.
class SatFrame {
 public:
  /// `axes`, `centre` (m) and `radius` (m) are the other's axes and inner ball.
  SatFrame(const Polytope& own, const Polytope& other, const mat3& axes, const vec3& centre, float radius)
      : own_(own), other_(other), axes_(axes), centre_(centre), radius_(radius) {}

  [[nodiscard]] Axis face(std::size_t index) const {
    const Polytope::Face& face = own_.faces[index];
    const vec3 inward = -face.normal * axes_;
    const std::uint32_t vertex = farthest(other_.vertices, inward);
    return {glm::dot(face.normal, centre_) - face.offset - glm::dot(other_.vertices[vertex], inward), face.normal,
            static_cast<std::uint16_t>(index), static_cast<std::uint16_t>(vertex)};
  }

  /// Whether a face's axis is the best of all, because the other's nearest vertex lies over that face.
  [[nodiscard]] bool is_best(const Axis& axis, float scale) const {
    if (axis.gap < -kShallowOverlap * scale) return false;
    const vec3 point = centre_ + axes_ * other_.vertices[axis.other] - axis.normal * glm::max(axis.gap, 0.0F);
    for (std::size_t index = 0; index < own_.faces.size(); ++index) {
      const Polytope::Face& side = own_.faces[index];
      if (glm::dot(side.normal, point) - side.offset <= glm::min(axis.gap, 0.0F)) continue;
      if (index != axis.own && side.normal != -axis.normal) return false;
    }
    return true;
  }

  /// Finds the face with the widest gap, or the first over the margin. One with a gap under `least` may be missed.
  Axis widest_face(float least, float margin) {
    std::size_t highest = 0;
    float height = -kUnlimited;
    for (std::size_t index = 0; index < own_.faces.size(); ++index) {
      heights_[index] = glm::dot(own_.faces[index].normal, centre_) - own_.faces[index].offset;
      highest = heights_[index] > height ? index : highest;
      height = glm::max(height, heights_[index]);
    }
    Axis best = face(highest);
    for (std::size_t index = 0; index < own_.faces.size() && best.gap < margin; ++index) {
      if (heights_[index] - radius_ < glm::max(best.gap, least) || index == highest) continue;
      if (const Axis axis = face(index); axis.gap > best.gap) best = axis;
    }
    return best;
  }

  /// After `widest_face`, lists the edges that may have a gap over `least`. On the arc between two normals with the
  /// cosine k, the height of a point is greatest at an end, or is √((l² + r² − 2klr)/(1 − k²)).
  void list_edges(float least, EdgeList& list) const {
    const float limit = least + radius_;
    std::size_t facing = 0;
    for (std::size_t index = 0; index < own_.edges.size(); ++index) {
      list.edges[facing] = static_cast<std::uint16_t>(index);
      facing +=
          glm::max(glm::max(heights_[own_.edges[index].left], heights_[own_.edges[index].right]), -limit) > 0 ? 1 : 0;
    }
    for (const std::uint16_t index : std::span(list.edges).first(facing)) {
      const Polytope::Edge& edge = own_.edges[index];
      const float l = heights_[edge.left];
      const float r = heights_[edge.right];
      const float k = glm::dot(own_.faces[edge.left].normal, own_.faces[edge.right].normal);
      const bool between = glm::min(l - k * r, r - k * l) > 0;
      const float excess = (l - k * r) * (l - k * r) - (limit * limit - r * r) * (1 - k * k);
      list.edges[list.count] = index;
      list.count += glm::max(glm::max(l, r) - limit, glm::max(-limit, between ? excess : 0)) > 0 ? 1 : 0;
    }
  }

  /// Finds the pair of edges with the widest gap, or the first over the margin.
  [[nodiscard]] Axis widest_edges(const EdgeList& own, const EdgeList& others, float margin) const {
    const Arcs arcs(own_, own);
    Axis best;
    for (std::size_t index = 0; index < others.count && best.gap < margin; ++index)
      try_edge(arcs, others.edges[index], best);
    return best;
  }

  /// The point midway between the two edges of an edge axis, or nothing if the segments do not cross.
  [[nodiscard]] std::optional<vec3> crossing(const Axis& axis, float slack) const {
    const Segment a = segment_of(own_, own_.edges[axis.own]);
    const Segment local = segment_of(other_, other_.edges[axis.other]);
    const Segment b{centre_ + axes_ * local.centre, axes_ * local.axis, local.half};
    const vec2 t = nearest_between(a, b);
    if (length_squared(b.at(t.y) - a.at(t.x) - axis.gap * axis.normal) > square(slack)) return std::nullopt;
    return 0.5F * (a.at(t.x) + b.at(t.y));
  }

 private:
  /// Tries one of the other's edges against the arcs. An axis must lie on an arc, which gives it without a cross
  /// product that nearly parallel edges would spoil, and the edge's two faces must fall away from it.
  void try_edge(const Arcs& arcs, std::uint16_t index, Axis& best) const {
    const Polytope::Edge& edge = other_.edges[index];
    const vec3 along = axes_ * (other_.vertices[edge.to] - other_.vertices[edge.from]);
    const vec3 start = centre_ + axes_ * other_.vertices[edge.from];
    const vec3 into_left = glm::cross(axes_ * other_.faces[edge.left].normal, along);
    const vec3 into_right = glm::cross(along, axes_ * other_.faces[edge.right].normal);
    for (std::size_t block = 0; 4 * block < arcs.list.count; ++block) {
      const Arcs::Four& arc = arcs.blocks[block];
      const Float4 left_slope = dot4(arc.left, along);
      const Float4 right_slope = dot4(arc.right, along);
      const auto on_arc_at = [&](int k) { return arc.left[k] * abs4(right_slope) + arc.right[k] * abs4(left_slope); };
      const std::array on_arc{on_arc_at(0), on_arc_at(1), on_arc_at(2)};
      unsigned bits =
          lane_bits((left_slope * right_slope < 0) & (min4(dot4(on_arc, into_left), dot4(on_arc, into_right)) >= 0));
      if (const std::size_t left = arcs.list.count - 4 * block; left < 4) bits &= (1U << left) - 1;
      for (; bits != 0; bits &= bits - 1) {
        const int lane = std::countr_zero(bits);
        const Polytope::Edge& own = own_.edges[arcs.edge(block, lane)];
        const vec3 direction =
            vec3(on_arc[0][lane], on_arc[1][lane], on_arc[2][lane]) / std::abs(left_slope[lane] - right_slope[lane]);
        // At a very sharp edge the two normals almost cancel, and the cross product is the more precise.
        const vec3 own_along = own_.vertices[own.to] - own_.vertices[own.from];
        const vec3 across = glm::cross(own_along, along);
        const bool skew = length_squared(across) > 0.01F * length_squared(own_along) * length_squared(along);
        const vec3 normal =
            glm::normalize(skew ? across * std::copysign(1.0F, glm::dot(across, direction)) : direction);
        const float gap = glm::dot(normal, start - own_.vertices[own.from]);
        if (gap > best.gap) best = {gap, normal, arcs.edge(block, lane), index};
      }
    }
  }

  const Polytope& own_;
  const Polytope& other_;
  mat3 axes_;
  vec3 centre_;
  float radius_;
  std::array<float, kMostSatEdges> heights_;  ///< of `centre_` over each face, m
};

class SatTest {
 public:
  SatTest(const ConvexPair& pair, AxisCache& cache)
      : pair_(pair),
        cache_(cache),
        a_(pair.a),
        b_(pair.b),
        axes_(glm::mat3_cast(glm::conjugate(pair.pose_a.rotation) * pair.pose_b.rotation)),
        centre_(pair.pose_a.to_local(pair.pose_b.position)),
        in_a_(a_, b_, axes_, centre_, pair.b.inner_radius),
        in_b_(b_, a_, glm::transpose(axes_), -centre_ * axes_, pair.a.inner_radius) {}

  Separation run() {
    const float slack = pair_.slack();
    const Axis cached = retry();
    if (cached.gap >= pair_.margin || (cache_.kind == kFaceOfA && in_a_.is_best(cached, pair_.scale())))
      return result(cached, static_cast<AxisKind>(cache_.kind));
    const Axis of_a = in_a_.widest_face(cached.gap - 2 * slack, pair_.margin);
    if (of_a.gap >= pair_.margin || (of_a.gap > cached.gap - slack && in_a_.is_best(of_a, pair_.scale())))
      return result(of_a, kFaceOfA);
    const Axis of_b = in_b_.widest_face(glm::max(of_a.gap, cached.gap - 2 * slack), pair_.margin);
    const bool b_wins = of_b.gap > glm::min(of_a.gap + 0.5F * slack, pair_.margin);
    const Axis& face = b_wins ? of_b : of_a;
    if (!b_wins || (face.gap < pair_.margin && !in_b_.is_best(face, pair_.scale()))) {
      const Axis edges = widest_edges(glm::max(face.gap + 0.5F * slack, cached.gap - slack));
      if (edges.gap > face.gap + slack) return result(edges, kEdges);
    }
    return result(face, b_wins ? kFaceOfB : kFaceOfA);
  }

 private:
  /// The gap along the cached axis, if that is still one of this pair's.
  [[nodiscard]] Axis retry() const {
    if (cache_.kind == kFaceOfA && cache_.a < a_.faces.size()) return in_a_.face(cache_.a);
    if (cache_.kind == kFaceOfB && cache_.b < b_.faces.size()) return in_b_.face(cache_.b);
    if (cache_.kind != kEdges || cache_.a >= a_.edges.size() || cache_.b >= b_.edges.size()) return {};
    EdgeList of_a;
    EdgeList of_b;
    of_a.edges[of_a.count++] = cache_.a;
    of_b.edges[of_b.count++] = cache_.b;
    return in_a_.widest_edges(of_a, of_b, pair_.margin);
  }

  /// The longer list goes into the lanes. The result is as a sees it.
  [[nodiscard]] Axis widest_edges(float least) const {
    EdgeList of_a;
    EdgeList of_b;
    in_a_.list_edges(least, of_a);
    if (of_a.count == 0) return {};
    in_b_.list_edges(least, of_b);
    if (of_a.count >= of_b.count) return in_a_.widest_edges(of_a, of_b, pair_.margin);
    const Axis axis = in_b_.widest_edges(of_b, of_a, pair_.margin);
    return {axis.gap, -(axes_ * axis.normal), axis.other, axis.own};
  }

  Separation result(const Axis& axis, AxisKind kind) {
    if (kind == kFaceOfB) {
      cache_ = {kind, 0, axis.own};
      return {pair_.pose_b.rotation * -axis.normal, axis.gap};
    }
    cache_ = {kind, axis.own, kind == kEdges ? axis.other : std::uint16_t{0}};
    Separation separation{pair_.pose_a.rotation * axis.normal, axis.gap};
    if (kind == kEdges && axis.gap < pair_.margin) {
      if (const auto point = in_a_.crossing(axis, pair_.side_slack()))
        separation.deepest = {pair_.pose_a.apply(*point), axis.gap};
    }
    return separation;
  }

  const ConvexPair& pair_;
  AxisCache& cache_;
  PolytopeView a_;
  PolytopeView b_;
  mat3 axes_;    ///< b's, in a's
  vec3 centre_;  ///< b's, m
  SatFrame in_a_;
  SatFrame in_b_;
};

}  // namespace

Separation separate_polytopes(const ConvexPair& pair, AxisCache& cache) { return SatTest(pair, cache).run(); }

}  // namespace mulli
