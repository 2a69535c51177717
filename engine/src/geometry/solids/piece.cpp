#include "geometry/solids/piece.hpp"

#include <algorithm>
#include <limits>

namespace mulli {
namespace {

/// The tolerance, as a share of the mean thickness of a solid and of a shell.
constexpr double kSolidTolerance = 0.05;
constexpr double kShellTolerance = 0.25;
constexpr double kSizeTolerance = 0.004;  ///< and at most this share of its size
constexpr std::size_t kMostVertices = 64;

/// Returns how far it is from a point to a hull's boundary: along a direction, and at the nearest. Both are 0 outside.
/// m
glm::dvec2 distances_out(const InnerHull& hull, const dvec3& point, const dvec3& direction) {
  glm::dvec2 least(hull.planes.empty() || direction == dvec3(0) ? 0 : std::numeric_limits<double>::max());
  for (const Plane& plane : hull.planes) {
    const double depth = -plane.height(point);
    if (depth <= 0) return glm::dvec2(0);
    const double rate = glm::dot(plane.normal, direction);
    if (rate > 0 && depth < least.x * rate) least.x = depth / rate;
    least.y = std::min(least.y, depth);
  }
  return least;
}

}  // namespace

HullFit::HullFit(const SolidSurface& surface)
    : half_shell(surface.shell() / 2),
      slack(2e-6 * surface.size()),
      tolerance(std::min((half_shell > 0 ? kShellTolerance : kSolidTolerance) * surface.mean_thickness(),
                         kSizeTolerance * surface.size())) {}

std::vector<dvec3> HullFit::points_of(const Piece& piece) const {
  std::vector<dvec3> points = piece.corners;
  for (const Facet& facet : piece.facets) {
    for (const dvec3& corner : facet.corners) {
      points.push_back(corner + half_shell * facet.normal);
      if (half_shell > 0) points.push_back(corner - half_shell * facet.normal);
    }
  }
  return points;
}

InnerHull HullFit::hull_of(std::span<const dvec3> points) const {
  return inner_hull(points, tolerance / 2, kMostVertices);
}

double HullFit::gap_at(const InnerHull& hull, const dvec3& point, const dvec3& normal) const {
  return distances_out(hull, point + half_shell * normal, normal).x;
}

// The side of a shallow scratch faces a long way of empty space, so the gap is bounded by a multiple of the depth.
double HullFit::error_of(const InnerHull& hull, const Facet& facet) const {
  double error = 0;
  for (std::size_t i = 0; i < (half_shell > 0 ? 6 : 3); ++i) {
    const dvec3 normal = i < 3 ? facet.normal : -facet.normal;
    const dvec3 on_edge = (facet.corners[i % 3] + facet.corners[(i + 1) % 3]) / 2.0;
    const glm::dvec2 out = distances_out(hull, glm::mix(on_edge, facet.centroid(), 0.1) + half_shell * normal, normal);
    error = std::max(error, std::min(out.x, 3 * out.y));
  }
  return error;
}

double HullFit::error_of(const InnerHull& hull, const std::vector<Facet>& facets) const {
  double error = 0;
  for (const Facet& facet : facets) error = std::max(error, error_of(hull, facet));
  return error;
}

std::vector<Facet> thinned(std::vector<Facet> facets, std::size_t most) {
  if (facets.size() <= most) return facets;
  double total = 0;
  for (const Facet& facet : facets) total += glm::length(facet.area_vector());
  const double spacing = total / static_cast<double>(most);
  double passed = 0;
  std::erase_if(facets, [&](const Facet& facet) {
    // The golden ratio keeps the choice from falling in step with the rows of a regular mesh.
    passed += 0.6180339887498949;
    return passed - std::floor(passed) > glm::length(facet.area_vector()) / spacing;
  });
  return facets;
}

}  // namespace mulli
