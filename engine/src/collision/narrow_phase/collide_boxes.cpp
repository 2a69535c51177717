// Two boxes, by the separating axis test on their fifteen axes (Gottschalk, Lin and Manocha 1996).
// The lanes of a Float4 are x, y and z while the axis is sought, and the four corners of a face after that.
#include "collision/narrow_phase/convex_pair.hpp"
#include "collision/narrow_phase/manifold_reduction.hpp"
#include "core/float4.hpp"

#include <bit>

namespace mulli {
namespace {

constexpr std::array<int, 5> kCycle{0, 1, 2, 0, 1};
constexpr std::array<Float4, 3> kUnit{Float4{1, 0, 0, 0}, Float4{0, 1, 0, 0}, Float4{0, 0, 1, 0}};

using Matrix = std::array<Float4, 3>;

Float4 operator*(const Matrix& m, Float4 v) { return m[0] * v[0] + m[1] * v[1] + m[2] * v[2]; }
Matrix abs(const Matrix& m) { return {abs4(m[0]), abs4(m[1]), abs4(m[2])}; }

Matrix transposed(const Matrix& m) {
  return {Float4{m[0][0], m[1][0], m[2][0], 0}, Float4{m[0][1], m[1][1], m[2][1], 0},
          Float4{m[0][2], m[1][2], m[2][2], 0}};
}

Matrix axes_of(const quat& rotation) {
  const mat3 axes = glm::mat3_cast(rotation);
  return {to_lanes(axes[0]), to_lanes(axes[1]), to_lanes(axes[2])};
}

float dot(Float4 a, Float4 b) {
  const Float4 product = a * b;
  return product[0] + product[1] + product[2];
}

/// The first of three lanes that holds their greatest value.
int top_lane(Float4 values) {
  return std::countr_zero(lane_bits(values == max4(values, max4(cycled(values), cycled(cycled(values))))) | 4U);
}

/// The incident box in the frame of the reference box, whose half extents are `own_half`. m
struct RelativeBox {
  Float4 own_half;
  Float4 half;
  Float4 centre;
  Matrix axes;
  Matrix rows;  ///< the transpose of `axes`

  [[nodiscard]] RelativeBox reversed() const { return {half, own_half, -(rows * centre), rows, axes}; }

  /// The gaps along the reference box's three axes.
  [[nodiscard]] Float4 face_gaps() const { return abs4(centre) - own_half - abs(axes) * half; }

  /// The gaps along the reference box's edge i crossed with each edge of the other. The usual short cut for the other's
  /// extent relies on its axes being exactly orthogonal, and fails for nearly parallel edges, so this projects them.
  [[nodiscard]] Float4 edge_gaps(int i) const {
    const int j = kCycle[i + 1];
    const int k = kCycle[i + 2];
    const Float4 length_squared = rows[j] * rows[j] + rows[k] * rows[k];
    const Float4 next = abs4(rows[j] * cycled(rows[k]) - rows[k] * cycled(rows[j]));
    const Float4 gaps = abs4(rows[j] * centre[k] - rows[k] * centre[j]) -
                        (abs4(rows[k]) * own_half[j] + abs4(rows[j]) * own_half[k]) -
                        (next * cycled(half) + cycled(cycled(next * half)));
    return length_squared > 1e-10F ? gaps / sqrt4(max4(length_squared, splat(1e-10F))) : splat(-kUnlimited);
  }
};

struct BoxAxis {
  AxisKind kind;
  int edge_of_a;
  int index;  ///< of the face, or of b's edge
  float gap;  ///< m
};

BoxAxis widest(Float4 gaps, AxisKind kind, int edge_of_a = 0) {
  const int lane = top_lane(gaps);
  return {kind, edge_of_a, lane, gaps[lane]};
}

/// Finds the axis with the widest gap, or any over the margin. Faces win over edges, and a's over b's, unless they lose
/// by `slack`.
BoxAxis find_axis(const RelativeBox& from_a, const RelativeBox& from_b, const AxisCache& cache, float margin,
                  float slack) {
  if (cache.kind == kEdges && cache.a < 3) {
    const BoxAxis cached = widest(from_a.edge_gaps(cache.a), kEdges, cache.a);
    if (cached.gap >= margin) return cached;
  }
  const BoxAxis face_a = widest(from_a.face_gaps(), kFaceOfA);
  const BoxAxis face_b = widest(from_b.face_gaps(), kFaceOfB);
  const BoxAxis& face = face_b.gap > face_a.gap + 0.5F * slack ? face_b : face_a;
  if (face.gap >= margin) return face;
  const Matrix gaps{from_a.edge_gaps(0), from_a.edge_gaps(1), from_a.edge_gaps(2)};
  const BoxAxis edge = widest(max4(gaps[0], max4(gaps[1], gaps[2])), kEdges);
  if (edge.gap <= face.gap + slack) return face;
  return {kEdges, top_lane(transposed(gaps)[edge.index]), edge.index, edge.gap};
}

/// The axis as a unit vector in the reference box's frame, toward the other box.
Float4 direction_of(const BoxAxis& axis, const RelativeBox& relative) {
  Float4 direction = kUnit[axis.index];
  if (axis.kind == kEdges) {
    const Float4 a = kUnit[axis.edge_of_a];
    const Float4 b = relative.axes[axis.index];
    direction = cycled(a * cycled(b) - cycled(a) * b);
    direction /= std::sqrt(dot(direction, direction));
  }
  return direction * std::copysign(1.0F, dot(direction, relative.centre));
}

/// Whether a face of each box lies in one plane that runs along the normal, as with a box that slides onto the next
/// tile.
bool faces_are_flush(const RelativeBox& relative, Float4 normal, float tolerance) {
  const Float4 parallel = max4(abs4(relative.axes[0]), max4(abs4(relative.axes[1]), abs4(relative.axes[2])));
  return lane_bits((abs4(relative.face_gaps()) < tolerance) & (abs4(normal) < 0.7F) & (parallel > 0.999F)) != 0;
}

/// Four points seen along the normal: x and y lie across it, z is the separation. m
struct Corners {
  Float4 x;
  Float4 y;
  Float4 z;
};

Float4 following(Float4 a) { return __builtin_shufflevector(a, a, 1, 2, 3, 0); }

/// The corners of the overlap between a quadrilateral and the rectangle |x| ≤ limit.x, |y| ≤ limit.y: the ends of
/// its edges once they are cut to the rectangle (Liang and Barsky), and the rectangle's corners that it covers.
int overlap(Corners quad, const vec2& limit, float margin, float slack, vec3* points) {
  // Edges that nearly coincide are snapped together, so that they do not clip each other into slivers.
  const auto snap = [&](Float4 x, float half) { return abs4(abs4(x) - half) < slack ? copysign4(splat(half), x) : x; };
  const Corners plane = quad;
  quad = {snap(quad.x, limit.x), snap(quad.y, limit.y), quad.z};
  const Corners edge{following(quad.x) - quad.x, following(quad.y) - quad.y, following(quad.z) - quad.z};
  Float4 enter = splat(0);
  Float4 leave = splat(1);
  Mask4 missed{};
  const auto cut = [&](Float4 from, Float4 step, float half) {
    const Float4 to = following(from);
    const Float4 divisor = step == 0 ? splat(1) : step;
    missed |= (min4(from, to) > half) | (max4(from, to) < -half);
    enter = max4(enter, (clamp4(from, splat(half)) - from) / divisor);
    leave = min4(leave, 1 + (clamp4(to, splat(half)) - to) / divisor);
  };
  cut(quad.x, edge.x, limit.x);
  cut(quad.y, edge.y, limit.y);
  const auto along = [&](Float4 t) {
    return Corners{clamp4(quad.x + t * edge.x, splat(limit.x)), clamp4(quad.y + t * edge.y, splat(limit.y)),
                   quad.z + t * edge.z};
  };

  Corners rectangle{Float4{1, -1, -1, 1} * limit.x, Float4{1, 1, -1, -1} * limit.y, {}};
  const vec3 first(plane.x[1] - plane.x[0], plane.y[1] - plane.y[0], plane.z[1] - plane.z[0]);
  const vec3 across =
      glm::cross(first, vec3(plane.x[3] - plane.x[0], plane.y[3] - plane.y[0], plane.z[3] - plane.z[0]));
  rectangle.z = plane.z[0] - ((rectangle.x - plane.x[0]) * across.x + (rectangle.y - plane.y[0]) * across.y) / across.z;
  Mask4 covered = ~Mask4{};
#pragma GCC unroll 4
  for (int i = 0; i < 4; ++i) {
    covered &= (edge.x[i] * (rectangle.y - quad.y[i]) - edge.y[i] * (rectangle.x - quad.x[i])) * across.z > 0;
  }

  const std::array<Corners, 3> found{along(enter), along(leave), rectangle};
  unsigned bits = lane_bits(~missed & (enter <= leave) & (enter < 1) & (found[0].z < margin)) |
                  lane_bits(~missed & (enter < leave) & (leave < 1) & (found[1].z < margin)) << 4 |
                  lane_bits(covered & (found[2].z < margin)) << 8;
  int count = 0;
  for (; bits != 0; bits &= bits - 1) {
    const int i = std::countr_zero(bits);
    points[count++] = {found[i / 4].x[i % 4], found[i / 4].y[i % 4], found[i / 4].z[i % 4]};
  }
  return count > 4 ? choose_points(points, count, margin, slack) : count;
}

/// Clips the incident face to the reference face, projecting along the normal. For an edge axis the projection is
/// oblique, and the crossing of the two edges comes out as one of the corners.
void clip_faces(const RelativeBox& relative, Float4 normal, const Matrix& to_world, const vec3& other_position,
                const ConvexPair& pair, Manifold& manifold) {
  const int w = top_lane(abs4(normal));
  const int u = kCycle[w + 1];
  const int v = kCycle[w + 2];
  const Float4 facing = relative.rows * normal;
  const int face = top_lane(abs4(facing));
  const Float4 own_face = kUnit[w] * copysign4(relative.own_half, normal);
  const Float4 middle = relative.centre - own_face - relative.axes[face] * copysign4(relative.half, facing)[face];
  const Float4 first = relative.axes[kCycle[face + 1]] * relative.half[kCycle[face + 1]];
  const Float4 second = relative.axes[kCycle[face + 2]] * relative.half[kCycle[face + 2]];
  const auto corners = [&](int i) {
    return middle[i] + first[i] * Float4{1, -1, -1, 1} + second[i] * Float4{1, 1, -1, -1};
  };
  const Float4 ahead = corners(w) / normal[w];

  std::array<vec3, 12> points;
  manifold.count = overlap({corners(u) - ahead * normal[u], corners(v) - ahead * normal[v], ahead},
                           {relative.own_half[u], relative.own_half[v]}, pair.margin, pair.slack(), points.data());
  const Float4 origin = own_face - relative.centre;
  for (int i = 0; i < manifold.count; ++i) {
    const Float4 local = origin + kUnit[u] * points[i].x + kUnit[v] * points[i].y + normal * (0.5F * points[i].z);
    manifold.points[i] = {other_position + from_lanes(to_world * local), points[i].z};
  }
}

}  // namespace

Manifold collide_boxes(const ConvexPair& pair, AxisCache& cache) {
  const Matrix axes_a = axes_of(pair.pose_a.rotation);
  const Matrix axes_b = axes_of(glm::conjugate(pair.pose_a.rotation) * pair.pose_b.rotation);
  const RelativeBox from_a{to_lanes(pair.a.half), to_lanes(pair.b.half),
                           transposed(axes_a) * to_lanes(pair.pose_b.position - pair.pose_a.position), axes_b,
                           transposed(axes_b)};
  const RelativeBox from_b = from_a.reversed();
  const BoxAxis axis = find_axis(from_a, from_b, cache, pair.margin, pair.slack());
  cache = {axis.kind, static_cast<std::uint16_t>(axis.edge_of_a), static_cast<std::uint16_t>(axis.index)};

  const bool b_is_reference = axis.kind == kFaceOfB;
  const RelativeBox& relative = b_is_reference ? from_b : from_a;
  const Matrix to_world = b_is_reference ? axes_of(pair.pose_b.rotation) : axes_a;
  const Float4 normal = direction_of(axis, relative);
  Manifold manifold{.normal = from_lanes(to_world * (b_is_reference ? -normal : normal)), .distance = axis.gap};
  if (axis.gap < pair.margin && !faces_are_flush(relative, normal, kFlushTolerance * pair.scale())) {
    clip_faces(relative, normal, to_world, b_is_reference ? pair.pose_a.position : pair.pose_b.position, pair,
               manifold);
  }
  return manifold;
}

}  // namespace mulli
