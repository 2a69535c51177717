// The points are rounded to a grid of 2¹⁹ cells, on which the side of a face that a point lies on is exact in 64 bits.
#include "geometry/solids/quick_hull.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <tuple>
#include <utility>

namespace mulli {
namespace {

using Point = glm::vec<3, std::int64_t>;
using Index = std::uint32_t;

Point cross(const Point& a, const Point& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
std::int64_t dot(const Point& a, const Point& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

class QuickHull {
 public:
  QuickHull(std::span<const dvec3> points, double tolerance) : given_(points), next_(points.size(), kEnd) {
    dvec3 upper = lower_ = points[0];
    for (const dvec3& point : points)
      std::tie(lower_, upper) = std::pair(glm::min(lower_, point), glm::max(upper, point));
    cell_ = std::max({upper.x - lower_.x, upper.y - lower_.y, upper.z - lower_.z, 1e-30}) / (1 << 19);
    tolerance_ = tolerance / cell_;
    points_.reserve(points.size());
    for (const dvec3& point : points) points_.emplace_back((point - lower_) / cell_ + 0.5);
  }

  /// Makes the first tetrahedron. Returns false if the points are flat.
  bool start() {
    const auto from = [&](Index origin) {
      return [this, origin](const Point& p) { return glm::length(dvec3(p - points_[origin])); };
    };
    const Index a = farthest_by(from(0));
    Index b = farthest_by(from(a));
    Index c =
        farthest_by([&](const Point& p) { return glm::length(dvec3(cross(p - points_[a], points_[b] - points_[a]))); });
    const Face base = face_of(a, b, c);
    const Index d = farthest_by([&](const Point& p) { return static_cast<double>(std::abs(base.height(p))); });
    if (static_cast<double>(std::abs(base.height(points_[d]))) <= 4 * base.length) return false;
    if (base.height(points_[d]) > 0) std::swap(b, c);
    faces_ = {face_of(a, b, c), face_of(a, d, b), face_of(b, d, c), face_of(c, d, a)};
    for (Index point = 0; point < points_.size(); ++point) assign(point, 0);
    return true;
  }

  /// Adds the point that is farthest above a face. Returns false if none is beyond the tolerance.
  bool grow() {
    const Face& worst = *std::ranges::max_element(faces_, {}, &Face::farthest_height);
    if (worst.farthest_height <= tolerance_) return false;
    const Index apex = worst.farthest;
    const auto seen =
        std::ranges::stable_partition(faces_, [&](const Face& f) { return f.height(points_[apex]) <= 0; });
    visible_.assign(seen.begin(), seen.end());
    faces_.erase(seen.begin(), seen.end());
    const std::size_t first_new = faces_.size();
    for (const Face& face : visible_) {
      for (std::size_t i = 0; i < 3; ++i) {
        const Index from = face.corners[i];
        const Index to = face.corners[(i + 1) % 3];
        if (std::ranges::none_of(visible_, [&](const Face& other) { return other.has_edge(to, from); }))
          faces_.push_back(face_of(from, to, apex));
      }
    }
    for (const Face& face : visible_) {
      for (Index point = face.first_outside; point != kEnd;) assign(std::exchange(point, next_[point]), first_new);
    }
    return true;
  }

  [[nodiscard]] std::size_t vertex_count() const { return faces_.size() / 2 + 2; }

  [[nodiscard]] InnerHull result() const {
    InnerHull hull;
    std::vector<Index> used;
    for (const Face& face : faces_) {
      used.insert(used.end(), face.corners.begin(), face.corners.end());
      for (std::size_t i = 0; i < 3; ++i) {
        const auto [from, to] = std::pair(face.corners[i], face.corners[(i + 1) % 3]);
        if (from < to) hull.edges.push_back({given_[from], given_[to]});
      }
      const dvec3 normal = dvec3(face.normal) / face.length;
      hull.planes.push_back(
          {normal, static_cast<double>(face.offset) / face.length * cell_ + glm::dot(normal, lower_)});
    }
    std::ranges::sort(used);
    used.erase(std::ranges::unique(used).begin(), used.end());
    for (const Index index : used) hull.vertices.push_back(given_[index]);
    return hull;
  }

 private:
  static constexpr Index kEnd = std::numeric_limits<Index>::max();

  struct Face {
    std::array<Index, 3> corners{};
    Point normal{0};
    std::int64_t offset = 0;
    double length = 0;           ///< of the normal
    Index first_outside = kEnd;  ///< of a list that runs through `next_`
    Index farthest = 0;
    double farthest_height = 0;  ///< in cells

    [[nodiscard]] std::int64_t height(const Point& point) const { return dot(normal, point) - offset; }
    [[nodiscard]] bool has_edge(Index from, Index to) const {
      return (corners[0] == from && corners[1] == to) || (corners[1] == from && corners[2] == to) ||
             (corners[2] == from && corners[0] == to);
    }
  };

  template <class Measure>
  [[nodiscard]] Index farthest_by(const Measure& measure) const {
    std::pair<double, Index> best(-1, 0);
    for (Index i = 0; i < points_.size(); ++i) best = std::max(best, {measure(points_[i]), i});
    return best.second;
  }

  [[nodiscard]] Face face_of(Index a, Index b, Index c) const {
    const Point normal = cross(points_[b] - points_[a], points_[c] - points_[a]);
    return {{a, b, c}, normal, dot(normal, points_[a]), glm::length(dvec3(normal))};
  }

  /// Gives a point to the face, from `first` on, that it is farthest above.
  void assign(Index point, std::size_t first) {
    Face* best = nullptr;
    double most = 0;
    for (Face& face : std::span(faces_).subspan(first)) {
      const auto height = static_cast<double>(face.height(points_[point]));
      if (height > most * face.length) std::tie(best, most) = std::pair(&face, height / face.length);
    }
    if (best == nullptr) return;
    next_[point] = std::exchange(best->first_outside, point);
    if (most > best->farthest_height) std::tie(best->farthest, best->farthest_height) = std::pair(point, most);
  }

  std::span<const dvec3> given_;
  dvec3 lower_{0};        ///< m
  double cell_ = 0;       ///< m
  double tolerance_ = 0;  ///< in cells
  std::vector<Point> points_;
  std::vector<Index> next_;
  std::vector<Face> faces_;
  std::vector<Face> visible_;
};

}  // namespace

double InnerHull::width() const {
  double least = planes.empty() ? 0 : std::numeric_limits<double>::infinity();
  for (const Plane& plane : planes) {
    double depth = 0;
    for (const dvec3& vertex : vertices) depth = std::max(depth, -plane.height(vertex));
    least = std::min(least, depth);
  }
  return least;
}

InnerHull inner_hull(std::span<const dvec3> points, double tolerance, std::size_t most_vertices) {
  if (points.size() < 4) return {};
  QuickHull hull(points, tolerance);
  if (!hull.start()) return {};
  while (hull.vertex_count() < most_vertices && hull.grow()) {
  }
  return hull.result();
}

}  // namespace mulli
