// Two boxes, by the separating axis test on their fifteen axes (Gottschalk, Lin and Manocha 1996).
#include "collision/float4.hpp"
#include "collision/pairs.hpp"
#include "collision/patch.hpp"

#include <bit>

namespace mulli {
namespace {

constexpr std::array<int, 5> kCycle{0, 1, 2, 0, 1};

/// One box as another sees it.
struct View {
  vec3 own_half;
  vec3 half;
  vec3 centre;
  mat3 axes;
};

struct Axis {
  AxisCache which;
  float gap = 0;  ///< m
};

/// The first of three lanes that holds the greatest value.
Axis widest(Float4 gaps, AxisKind kind, int edge_of_a = 0) {
  gaps[3] = -kUnlimited;
  const float gap = greatest_lane(gaps);
  const int lane = std::countr_zero(lane_bits(gaps == gap) | 4U);
  return {{kind, static_cast<std::uint16_t>(edge_of_a), static_cast<std::uint16_t>(lane)}, gap};
}

/// The gaps along the fifteen axes, three at a time.
class Gaps {
 public:
  explicit Gaps(const View& view) : view_(view), half_b_(to_lanes(view.half)) {
    for (int i = 0; i < 3; ++i) rows_[i] = Float4{view.axes[0][i], view.axes[1][i], view.axes[2][i], 0};
  }

  [[nodiscard]] Float4 faces_of_a() const {
    return abs4(to_lanes(view_.centre)) - to_lanes(view_.own_half) -
           (abs4(to_lanes(view_.axes[0])) * view_.half.x + abs4(to_lanes(view_.axes[1])) * view_.half.y +
            abs4(to_lanes(view_.axes[2])) * view_.half.z);
  }

  [[nodiscard]] Float4 faces_of_b() const {
    const vec3& half = view_.own_half;
    return abs4(rows_[0] * view_.centre.x + rows_[1] * view_.centre.y + rows_[2] * view_.centre.z) - half_b_ -
           (abs4(rows_[0]) * half.x + abs4(rows_[1]) * half.y + abs4(rows_[2]) * half.z);
  }

  /// Edge i of a against each edge of b. The usual short cut for b's extent relies on its axes being exactly
  /// orthogonal, and fails for nearly parallel edges; this projects them.
  [[nodiscard]] Float4 edges(int i) const {
    const int j = kCycle[i + 1];
    const int k = kCycle[i + 2];
    const Float4 length_squared = rows_[j] * rows_[j] + rows_[k] * rows_[k];
    const Float4 next = abs4(rows_[j] * cycled(rows_[k]) - rows_[k] * cycled(rows_[j]));
    const Float4 gaps = abs4(rows_[j] * view_.centre[k] - rows_[k] * view_.centre[j]) -
                        (abs4(rows_[k]) * view_.own_half[j] + abs4(rows_[j]) * view_.own_half[k]) -
                        (next * cycled(half_b_) + cycled(cycled(next * half_b_)));
    return length_squared > 1e-10F ? gaps / sqrt4(max4(length_squared, splat(1e-10F))) : splat(-kUnlimited);
  }

 private:
  const View& view_;
  Float4 half_b_;
  std::array<Float4, 3> rows_;
};

/// The widest gap, or any over the margin. Faces win over edges, and a's over b's, unless they lose by `slack`.
Axis find_axis(const Gaps& gaps, const AxisCache& cache, float margin, float slack) {
  if (cache.kind == kEdges && cache.a < 3) {
    const Axis cached = widest(gaps.edges(cache.a), kEdges, cache.a);
    if (cached.gap >= margin) return cached;
  }
  const Axis face_a = widest(gaps.faces_of_a(), kFaceOfA);
  const Axis face_b = widest(gaps.faces_of_b(), kFaceOfB);
  const Axis face = face_b.gap > face_a.gap + 0.5F * slack ? face_b : face_a;
  if (face.gap >= margin) return face;
  Axis edge = widest(gaps.edges(0), kEdges, 0);
  for (int i = 1; i < 3; ++i) {
    const Axis other = widest(gaps.edges(i), kEdges, i);
    if (other.gap > edge.gap) edge = other;
  }
  return edge.gap > face.gap + slack ? edge : face;
}

/// In a's axes, toward b.
vec3 direction_of(const AxisCache& axis, const View& view) {
  vec3 direction(0);
  if (axis.kind == kFaceOfA) {
    direction[axis.b] = 1;
  } else if (axis.kind == kFaceOfB) {
    direction = view.axes[axis.b];
  } else {
    direction[axis.a] = 1;
    direction = glm::normalize(glm::cross(direction, view.axes[axis.b]));
  }
  return glm::dot(direction, view.centre) < 0 ? -direction : direction;
}

/// Whether a face of each box lies in one plane, across the normal.
bool grazes(const Gaps& gaps, const View& view, const vec3& normal, float tolerance) {
  const unsigned level = lane_bits((abs4(gaps.faces_of_a()) < tolerance) & (abs4(to_lanes(normal)) < 0.7F));
  for (unsigned bits = level & 7U; bits != 0; bits &= bits - 1) {
    const int i = std::countr_zero(bits);
    if (max_component(glm::abs(vec3(view.axes[0][i], view.axes[1][i], view.axes[2][i]))) > 0.999F) return true;
  }
  return false;
}

int longest_component(const vec3& v) {
  const vec3 size = glm::abs(v);
  return size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
}

/// Clips the other box's nearest face to the viewer's, looking along the normal, and gives points in the viewer's
/// axes. For an edge axis the look is slanted, and the crossing of the two edges comes out as one of the corners.
void clip_faces(const View& view, const vec3& normal, const Pair& pair, Manifold& manifold) {
  const int w = longest_component(normal);
  const int u = kCycle[w + 1];
  const int v = kCycle[w + 2];
  const float height = std::copysign(view.own_half[w], normal[w]);
  const float inverse = 1 / normal[w];
  const auto project = [&](const vec3& p) {
    const float along = p[w] * inverse;
    return vec3(p[u] - along * normal[u], p[v] - along * normal[v], along);
  };

  const vec3 facing = normal * view.axes;
  const int face = longest_component(facing);
  vec3 middle = view.centre - view.axes[face] * std::copysign(view.half[face], facing[face]);
  middle[w] -= height;
  middle = project(middle);
  const vec3 first = project(view.axes[kCycle[face + 1]] * view.half[kCycle[face + 1]]);
  const vec3 second = project(view.axes[kCycle[face + 2]] * view.half[kCycle[face + 2]]);
  const vec2 limit(view.own_half[u], view.own_half[v]);
  const vec2 extent(glm::abs(first) + glm::abs(second));

  Patch<8> patch;
  for (const vec3& corner : {first + second, second - first, -first - second, first - second})
    patch.add(middle + corner);
  const float slack = pair.slack();
  if (middle.x + extent.x > limit.x) clip(patch, {1, 0}, limit.x, slack);
  if (extent.x - middle.x > limit.x) clip(patch, {-1, 0}, limit.x, slack);
  if (middle.y + extent.y > limit.y) clip(patch, {0, 1}, limit.y, slack);
  if (extent.y - middle.y > limit.y) clip(patch, {0, -1}, limit.y, slack);

  manifold.count = choose_points(patch.points.data(), patch.count, pair.margin, slack);
  for (int i = 0; i < manifold.count; ++i) {
    const vec3& point = patch.points[i];
    vec3 on_face;
    on_face[u] = point.x;
    on_face[v] = point.y;
    on_face[w] = height;
    manifold.points[i] = {on_face + normal * (0.5F * point.z), point.z};
  }
}

}  // namespace

Manifold collide_boxes(const Pair& pair, AxisCache& cache) {
  const mat3 axes_a = glm::mat3_cast(pair.pose_a.rotation);
  const View from_a{pair.a.half, pair.b.half, (pair.pose_b.position - pair.pose_a.position) * axes_a,
                    glm::mat3_cast(glm::conjugate(pair.pose_a.rotation) * pair.pose_b.rotation)};
  const Gaps gaps(from_a);
  const Axis axis = find_axis(gaps, cache, pair.margin, pair.slack());
  cache = axis.which;
  const vec3 normal = direction_of(axis.which, from_a);
  Manifold manifold{.normal = axes_a * normal, .distance = axis.gap};
  if (axis.gap >= pair.margin || grazes(gaps, from_a, normal, kGraze * pair.scale())) return manifold;

  if (axis.which.kind == kFaceOfB) {
    const View from_b{pair.b.half, pair.a.half, -from_a.centre * from_a.axes, glm::transpose(from_a.axes)};
    vec3 toward_a(0);
    toward_a[axis.which.b] = glm::dot(normal, from_a.axes[axis.which.b]) > 0 ? -1 : 1;
    clip_faces(from_b, toward_a, pair, manifold);
    for (int i = 0; i < manifold.count; ++i)
      manifold.points[i].position = pair.pose_b.apply(manifold.points[i].position);
  } else {
    clip_faces(from_a, normal, pair, manifold);
    for (int i = 0; i < manifold.count; ++i) {
      manifold.points[i].position = pair.pose_b.position + axes_a * (manifold.points[i].position - from_a.centre);
    }
  }
  return manifold;
}

}  // namespace mulli
