// Ear clipping (Meisters 1975). Cutting an ear changes only whether its two neighbours are ears, so the work is at
// most the square of the corners, and for a convex polygon in proportion to them.
#include "geometry/solids/polygon.hpp"

#include "core/math.hpp"

#include <algorithm>

namespace mulli {
namespace {

using glm::dvec2;

/// Twice the signed area of a triangle.
double signed_area(const dvec2& a, const dvec2& b, const dvec2& c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// Projects a polygon along the largest component of its normal, mirrored if need be so that it runs anticlockwise.
std::vector<dvec2> project(std::span<const std::uint32_t> corners, std::span<const vec3> vertices) {
  const auto from_first = [&](std::size_t i) { return dvec3(vertices[corners[i]]) - dvec3(vertices[corners[0]]); };
  dvec3 area(0);
  for (std::size_t i = 2; i < corners.size(); ++i) area += glm::cross(from_first(i - 1), from_first(i));
  const dvec3 size = glm::abs(area);
  const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
  std::vector<dvec2> points(corners.size());
  for (std::size_t i = 0; i < points.size(); ++i)
    points[i] = {from_first(i)[(axis + 1) % 3], from_first(i)[(axis + 2) % 3] * (area[axis] < 0 ? -1 : 1)};
  return points;
}

/// The remaining corners of a polygon, as a circular list.
class EarClipper {
 public:
  explicit EarClipper(std::vector<dvec2> points) : points_(std::move(points)), links_(points_.size()) {
    const std::size_t count = points_.size();
    for (std::size_t i = 0; i < count; ++i) links_[i] = {(i + count - 1) % count, (i + 1) % count};
    for (std::size_t i = 0; i < count; ++i) {
      if (!is_convex(i)) reflex_.push_back(i);
    }
    for (std::size_t i = 0; i < count; ++i) update_ear(i);
  }

  [[nodiscard]] std::size_t before(std::size_t i) const { return links_[i].before; }
  [[nodiscard]] std::size_t after(std::size_t i) const { return links_[i].after; }

  /// The first ear from `start` on. A polygon that crosses itself or has no area may have none, and then this is
  /// `start`.
  [[nodiscard]] std::size_t ear_from(std::size_t start) const {
    std::size_t i = start;
    while (!links_[i].ear && (i = after(i)) != start) {
    }
    return i;
  }

  void cut(std::size_t i) {
    links_[before(i)].after = after(i);
    links_[after(i)].before = before(i);
    std::erase_if(reflex_, [&](std::size_t reflex) {
      return reflex == i || ((reflex == before(i) || reflex == after(i)) && is_convex(reflex));
    });
    update_ear(before(i));
    update_ear(after(i));
  }

 private:
  struct Link {
    std::size_t before = 0;
    std::size_t after = 0;
    bool ear = false;
  };

  [[nodiscard]] bool is_convex(std::size_t i) const {
    return signed_area(points_[before(i)], points_[i], points_[after(i)]) > 0;
  }

  void update_ear(std::size_t i) {
    const dvec2& a = points_[before(i)];
    const dvec2& b = points_[i];
    const dvec2& c = points_[after(i)];
    // A polygon with a hole passes twice through the ends of the cut that leads there.
    const auto inside = [&](std::size_t reflex) {
      const dvec2& p = points_[reflex];
      return signed_area(c, a, p) >= 0 && signed_area(a, b, p) >= 0 && signed_area(b, c, p) >= 0 && p != a && p != b &&
             p != c;
    };
    links_[i].ear = is_convex(i) && std::ranges::none_of(reflex_, inside);
  }

  std::vector<dvec2> points_;
  std::vector<Link> links_;
  std::vector<std::size_t> reflex_;  ///< the reflex corners, which alone can lie inside an ear
};

/// Splits a quadrilateral along its shorter diagonal, unless that one lies outside it.
void triangulate_quad(std::span<const std::uint32_t> corners, std::span<const vec3> vertices,
                      std::vector<glm::uvec3>& triangles) {
  const auto at = [&](int i) { return vertices[corners[i % 4]]; };
  const auto folds_at = [&](int i) {
    const dvec3 diagonal(at(i + 2) - at(i));
    return glm::dot(glm::cross(dvec3(at(i + 1) - at(i)), diagonal), glm::cross(diagonal, dvec3(at(i + 3) - at(i)))) < 0;
  };
  const bool first_is_shorter = length_squared(at(2) - at(0)) < length_squared(at(3) - at(1));
  const bool first = folds_at(0) == folds_at(1) ? first_is_shorter : folds_at(1);
  triangles.emplace_back(corners[0], corners[1], corners[first ? 2 : 3]);
  triangles.emplace_back(corners[first ? 0 : 1], corners[2], corners[3]);
}

}  // namespace

void triangulate_polygon(std::span<const std::uint32_t> corners, std::span<const vec3> vertices,
                         std::vector<glm::uvec3>& triangles) {
  if (corners.size() == 3) triangles.emplace_back(corners[0], corners[1], corners[2]);
  if (corners.size() == 4) triangulate_quad(corners, vertices, triangles);
  if (corners.size() <= 4) return;
  EarClipper clipper(project(corners, vertices));
  std::size_t next = 1;
  for (std::size_t left = corners.size(); left >= 3; --left) {
    const std::size_t ear = clipper.ear_from(next);
    triangles.emplace_back(corners[clipper.before(ear)], corners[ear], corners[clipper.after(ear)]);
    clipper.cut(ear);
    next = clipper.after(clipper.after(ear));  // skipping a corner makes rings of triangles, and no fan of slivers
  }
}

}  // namespace mulli
