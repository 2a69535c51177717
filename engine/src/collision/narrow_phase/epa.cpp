#include "collision/narrow_phase/minkowski.hpp"

#include <algorithm>
#include <span>

namespace mulli {
namespace {

constexpr int kMostVertices = 128;
constexpr int kMostFaces = 2 * kMostVertices;

/// Adds points of the difference, or replaces them, until a simplex has some volume.
void complete_simplex(Simplex& simplex, const MinkowskiDifference& difference, double tolerance) {
  const dvec3 base = simplex.vertices[0].point;
  dvec3 along(0);
  dvec3 direction(1, 0, 0);  // at right angles to what the earlier vertices span
  for (int i = 1; i < 4; ++i) {
    const auto reach = [&](const MinkowskiDifference::Vertex& v) {
      const dvec3 offset = v.point - base;
      return i == 3 ? std::abs(glm::dot(offset, direction)) : glm::length(offset - along * glm::dot(offset, along));
    };
    if (i >= simplex.count || reach(simplex.vertices[i]) < tolerance) {
      const MinkowskiDifference::Vertex one = difference.lowest(direction);
      const MinkowskiDifference::Vertex other = difference.lowest(-direction);
      simplex.vertices[i] = reach(one) > reach(other) ? one : other;
    }
    const dvec3 offset = simplex.vertices[i].point - base;
    if (i == 1) along = glm::normalize(offset);
    if (i < 3) direction = glm::normalize(glm::cross(along, i == 1 ? dvec3(perpendicular(along)) : offset));
  }
  simplex.count = 4;
}

/// A polytope inside the Minkowski difference. It need not contain the origin at first: a face that has the origin
/// outside it counts as the nearest, and is expanded first.
class ExpandingPolytope {
 public:
  struct Face {
    dvec3 normal;   ///< outward
    double offset;  ///< m
    std::array<std::uint8_t, 3> corners;
  };

  explicit ExpandingPolytope(const Simplex& simplex) {
    std::copy(simplex.vertices.begin(), simplex.vertices.end(), vertices_.begin());
    if (glm::dot(glm::cross(at(1) - at(0), at(2) - at(0)), at(3) - at(0)) > 0) std::swap(vertices_[0], vertices_[1]);
    for (const auto& [a, b, c] : {Corners{0, 1, 2}, Corners{0, 3, 1}, Corners{1, 3, 2}, Corners{2, 3, 0}})
      add_face(a, b, c);
  }

  [[nodiscard]] const Face& nearest() const {
    int best = 0;
    double least = faces_[0].offset;
    for (int i = 1; i < face_count_; ++i) {
      best = faces_[i].offset < least ? i : best;
      least = std::min(least, faces_[i].offset);
    }
    return faces_[best];
  }

  /// Replaces the faces that a vertex is more than `flat` above. Fails, and changes nothing, if there is no room.
  bool add(const MinkowskiDifference::Vertex& vertex, double flat) {
    std::array<std::uint8_t, kMostFaces> visible;
    int visible_count = 0;
    for (int i = 0; i < face_count_; ++i) {
      visible[visible_count] = static_cast<std::uint8_t>(i);
      visible_count += glm::dot(faces_[i].normal, vertex.point) - faces_[i].offset > flat ? 1 : 0;
    }
    std::array<std::array<std::uint8_t, 2>, 3 * kMostFaces> horizon;
    auto* end = horizon.begin();
    const int kept = face_count_ - visible_count;
    for (const std::uint8_t index : std::span(visible).first(visible_count)) {
      const Face& face = faces_[index];
      for (int i = 0; i < 3; ++i) {
        const std::uint8_t from = face.corners[i];
        const std::uint8_t to = face.corners[(i + 1) % 3];
        auto* twin =
            std::find_if(horizon.begin(), end, [&](const auto& edge) { return edge[0] == to && edge[1] == from; });
        if (twin != end) {
          *twin = *--end;
        } else {
          *end++ = {from, to};
        }
      }
    }
    if (vertex_count_ == kMostVertices || end == horizon.begin() || kept + (end - horizon.begin()) > kMostFaces)
      return false;
    while (visible_count > 0) faces_[visible[--visible_count]] = faces_[--face_count_];
    vertices_[vertex_count_] = vertex;
    for (auto* edge = horizon.begin(); edge != end; ++edge) add_face((*edge)[0], (*edge)[1], vertex_count_);
    ++vertex_count_;
    return true;
  }

  /// The point on a where the ray from the origin along a unit vector leaves the polytope.
  [[nodiscard]] dvec3 exit_on_a(const dvec3& direction) const {
    dvec3 on_a = vertices_[0].on_a;
    double most_central = -kEndless;
    for (const Face& face : std::span(faces_).first(face_count_)) {
      const double facing = glm::dot(face.normal, direction);
      if (facing < 1e-3) continue;
      const auto& [a, b, c] = face.corners;
      const dvec3 exit = direction * (face.offset / facing);
      dvec3 weights = origin_weights(at(a) - exit, at(b) - exit, at(c) - exit);
      weights /= weights.x + weights.y + weights.z;
      if (const double least = std::min({weights.x, weights.y, weights.z}); least > most_central) {
        most_central = least;
        on_a = weights.x * vertices_[a].on_a + weights.y * vertices_[b].on_a + weights.z * vertices_[c].on_a;
      }
    }
    return on_a;
  }

 private:
  using Corners = std::array<std::uint8_t, 3>;

  [[nodiscard]] const dvec3& at(int i) const { return vertices_[i].point; }

  void add_face(std::uint8_t a, std::uint8_t b, std::uint8_t c) {
    const dvec3 across = glm::cross(at(b) - at(a), at(c) - at(a));
    const double length = glm::length(across);
    const dvec3 normal = across * (1 / length);
    // A face with no area is never the nearest, and is never visible from a new vertex.
    faces_[face_count_++] =
        length > 0 ? Face{normal, glm::dot(normal, at(a)), {a, b, c}} : Face{dvec3(0), kEndless, {a, b, c}};
  }

  std::array<MinkowskiDifference::Vertex, kMostVertices> vertices_;
  std::array<Face, kMostFaces> faces_;
  std::uint8_t vertex_count_ = 4;
  int face_count_ = 0;
};

}  // namespace

Separation expand_polytope(const ConvexPair& pair, Simplex simplex) {
  const MinkowskiDifference difference(pair, true);
  const double tolerance = 1e-5 * pair.scale();
  complete_simplex(simplex, difference, tolerance);
  ExpandingPolytope polytope(simplex);
  dvec3 best_normal(0, 1, 0);
  double best_gap = -kEndless;
  for (;;) {
    const ExpandingPolytope::Face& face = polytope.nearest();
    const MinkowskiDifference::Vertex vertex = difference.lowest(-face.normal);
    if (const double gap = -glm::dot(vertex.point, face.normal); gap > best_gap)
      best_gap = gap, best_normal = -face.normal;
    if (-face.offset - best_gap <= tolerance || !polytope.add(vertex, 1e-4 * tolerance)) break;
  }
  const auto distance = static_cast<float>(best_gap);
  const vec3 middle(polytope.exit_on_a(-best_normal) + 0.5 * best_gap * best_normal);
  return {vec3(best_normal), distance, ManifoldPoint{middle, distance}};
}

}  // namespace mulli
