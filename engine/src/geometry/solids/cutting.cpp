#include "geometry/solids/cutting.hpp"

#include <algorithm>
#include <limits>

namespace mulli {
namespace {

constexpr std::size_t kMostTrialVertices = 32;
constexpr std::size_t kMostTrialFacets = 200;
constexpr std::size_t kDeepFacets = 4;  ///< whose planes are tried as cuts
constexpr double kBendingWeight = 8;    ///< which gave the fewest pieces for cups, bowls and rings

/// A principal moment of inertia is the sum of the other two eigenvalues of the covariance.
dvec3 eigenvalues(const glm::dmat3& symmetric) {
  const dvec3 moments(principal_inertia(symmetric).gyration);
  return (moments.x + moments.y + moments.z) / 2 - moments;
}

void add_fan(std::span<const dvec3> polygon, const dvec3& normal, std::vector<Facet>& facets) {
  for (std::size_t i = 2; i < polygon.size(); ++i) facets.push_back({{polygon[0], polygon[i - 1], polygon[i]}, normal});
}

/// Adds the parts of a facet that are below and above a plane. A corner within `slack` (m) of the plane is on it, and a
/// facet that lies in the plane goes with the solid behind it.
void split_facet(const Facet& facet, const Plane& plane, double slack, std::array<Piece, 2>& halves) {
  std::array<double, 3> heights{};
  for (std::size_t i = 0; i < 3; ++i) {
    const double height = plane.height(facet.corners[i]);
    heights[i] = std::abs(height) > slack ? height : 0;
  }
  const auto [lowest, highest] = std::ranges::minmax(heights);
  if (lowest >= 0 || highest <= 0) {
    const bool above = lowest == highest && lowest == 0 ? glm::dot(facet.normal, plane.normal) < 0 : highest > 0;
    return halves[above ? 1 : 0].facets.push_back(facet);
  }
  for (const std::size_t side : {0U, 1U}) {
    std::array<dvec3, 4> polygon{};
    std::size_t count = 0;
    for (std::size_t i = 0; i < 3; ++i) {
      const std::size_t next = (i + 1) % 3;
      if (side == 0 ? heights[i] <= 0 : heights[i] >= 0) polygon[count++] = facet.corners[i];
      if (heights[i] * heights[next] < 0)
        polygon[count++] = glm::mix(facet.corners[i], facet.corners[next], heights[i] / (heights[i] - heights[next]));
    }
    add_fan(std::span(polygon).first(count), facet.normal, halves[side].facets);
  }
}

/// Returns the centroid of some facets, and then their principal axes.
std::array<dvec3, 4> principal_frame(const std::vector<Facet>& facets) {
  double area = 0;
  dvec3 mean(0);
  glm::dmat3 moments(0);
  const dvec3 origin = facets[0].corners[0];
  for (const Facet& facet : facets) {
    for (std::size_t i = 0; i < 3; ++i) {
      const double weight = glm::length(facet.area_vector());
      const dvec3 middle = (facet.corners[i] + facet.corners[(i + 1) % 3]) / 2.0 - origin;
      area += weight;
      mean += weight * middle;
      moments += weight * glm::outerProduct(middle, middle);
    }
  }
  mean /= area;
  const glm::dmat3 axes = glm::mat3_cast(
      glm::normalize(glm::dquat(principal_inertia(moments / area - glm::outerProduct(mean, mean)).axes)));
  return {origin + mean, axes[0], axes[1], axes[2]};
}

/// Sums how the normals of some facets turn toward each other.
class Bending {
 public:
  void add(const Facet& facet, double area) {
    area_ += area;
    position_ += area * facet.centroid();
    normal_ += area * facet.normal;
    product_ += area * glm::outerProduct(facet.centroid(), facet.normal);
  }

  /// On a hollow surface, position and normal vary against each other. This sums their covariance over the directions
  /// in which they do, m³.
  [[nodiscard]] double hollowness() const {
    if (!(area_ > 0)) return 0;
    const glm::dmat3 covariance = product_ - glm::outerProduct(position_, normal_) / area_;
    const dvec3 along = eigenvalues((covariance + glm::transpose(covariance)) / 2.0);
    return -(std::min(along.x, 0.0) + std::min(along.y, 0.0) + std::min(along.z, 0.0));
  }

 private:
  double area_ = 0;
  dvec3 position_{0};
  dvec3 normal_{0};
  glm::dmat3 product_{0};
};

class Cutter {
 public:
  Cutter(const SolidSurface& surface, const HullFit& fit) : surface_(surface), fit_(fit) {}

  [[nodiscard]] std::vector<Piece> cut(const Piece& piece) const {
    const Piece sample{thinned(piece.facets, kMostTrialFacets), piece.walls, piece.corners};
    std::pair<double, Plane> best(std::numeric_limits<double>::infinity(), {});
    for (const Plane& plane : trial_planes(piece, sample)) {
      if (const double cost = cost_of(sample, plane); cost < best.first) best = {cost, plane};
    }
    std::vector<Piece> kept;
    if (best.second.normal == dvec3(0)) return kept;
    for (Piece& half : split(piece, best.second)) {
      half.hull = fit_.hull_of(fit_.points_of(half));
      half.error = fit_.error_of(half.hull, half.facets);
      if (half.hull.width() > fit_.tolerance / 4) kept.push_back(std::move(half));
    }
    return kept;
  }

 private:
  /// Returns the corners that a plane adds to a cell, if they are inside the solid.
  [[nodiscard]] std::vector<dvec3> new_corners(const std::vector<Plane>& walls, const Plane& plane) const {
    std::vector<dvec3> corners;
    for (auto a = walls.begin(); a != walls.end(); ++a) {
      for (auto b = walls.begin(); b != a; ++b) {
        const double volume = glm::dot(plane.normal, glm::cross(a->normal, b->normal));
        if (std::abs(volume) < 1e-6) continue;
        const dvec3 corner =
            (plane.offset * glm::cross(a->normal, b->normal) + a->offset * glm::cross(b->normal, plane.normal) +
             b->offset * glm::cross(plane.normal, a->normal)) /
            volume;
        const auto holds = [&](const Plane& wall) { return wall.height(corner) < fit_.slack; };
        if (std::ranges::all_of(walls, holds) && is_well_inside(corner)) corners.push_back(corner);
      }
    }
    return corners;
  }

  /// A corner on the surface may belong to the solid of another cell alone. If it belongs to this one, a facet has it.
  [[nodiscard]] bool is_well_inside(const dvec3& point) const {
    constexpr std::array<dvec3, 4> kAround{{{1, 1.1, 1.2}, {1.2, -1, -1.1}, {-1.1, 1.2, -1}, {-1, -1.2, 1.1}}};
    return std::ranges::all_of(kAround,
                               [&](const dvec3& way) { return surface_.contains(point + way * (2 * fit_.slack)); });
  }

  [[nodiscard]] std::array<Piece, 2> split(const Piece& piece, const Plane& plane) const {
    std::array<Piece, 2> halves;
    for (const Facet& facet : piece.facets) split_facet(facet, plane, fit_.slack, halves);
    halves[0].corners = halves[1].corners = new_corners(piece.walls, plane);
    for (const dvec3& corner : piece.corners) halves[plane.height(corner) > 0 ? 1 : 0].corners.push_back(corner);
    halves[0].walls = halves[1].walls = piece.walls;
    halves[0].walls.push_back(plane);
    halves[1].walls.push_back({-plane.normal, -plane.offset});
    return halves;
  }

  /// The gap in front of the surface, summed over its area, falls already at the first cut through a ring, which the
  /// volume of the hulls does not. It also falls when a funnel is sliced into rings, which its bending does not. m³
  [[nodiscard]] double concavity_of(const Piece& half, const InnerHull& hull) const {
    double gaps = 0;
    Bending bending;
    for (const Facet& facet : half.facets) {
      const double area = glm::length(facet.area_vector());
      const double front = fit_.gap_at(hull, facet.centroid(), facet.normal);
      const double gap = std::max(front, fit_.half_shell > 0 ? fit_.gap_at(hull, facet.centroid(), -facet.normal) : 0);
      gaps += area * (gap + fit_.tolerance / 8);
      if (gap > fit_.tolerance / 8) bending.add({facet.corners, gap == front ? facet.normal : -facet.normal}, area);
    }
    return gaps + kBendingWeight * bending.hollowness();
  }

  /// A cut that leaves a sliver costs double.
  [[nodiscard]] double cost_of(const Piece& sample, const Plane& plane) const {
    double cost = 0;
    double factor = 1;
    for (const Piece& half : split(sample, plane)) {
      if (half.facets.empty()) return std::numeric_limits<double>::infinity();
      const InnerHull hull = inner_hull(fit_.points_of(half), fit_.tolerance / 4, kMostTrialVertices);
      if (hull.width() < 4 * fit_.tolerance) factor = 2;
      cost += concavity_of(half, hull);
    }
    return factor * cost;
  }

  [[nodiscard]] std::vector<Facet> deepest_facets(const Piece& piece) const {
    std::vector<std::pair<double, std::size_t>> errors;
    errors.reserve(piece.facets.size());
    for (const Facet& facet : piece.facets) errors.emplace_back(-fit_.error_of(piece.hull, facet), errors.size());
    std::ranges::sort(errors);
    std::vector<Facet> deepest;
    for (const auto& [error, index] : errors) {
      const Facet& facet = piece.facets[index];
      const auto is_alike = [&](const Facet& other) { return glm::distance(other.normal, facet.normal) < 0.01; };
      if (std::ranges::none_of(deepest, is_alike)) deepest.push_back(facet);
      if (deepest.size() == kDeepFacets) break;
    }
    return deepest;
  }

  /// The trials are planes across the piece's principal axes and the mesh's own, the planes of its deepest facets, and
  /// those that bisect two of them. The last two follow a crease exactly.
  [[nodiscard]] std::vector<Plane> trial_planes(const Piece& piece, const Piece& sample) const {
    std::vector<Plane> planes;
    const auto add = [&](const dvec3& normal, const dvec3& through) {
      if (glm::length(normal) > 0)
        planes.push_back({glm::normalize(normal), glm::dot(glm::normalize(normal), through)});
    };
    const std::vector<Facet> deepest = deepest_facets(piece);
    const auto [centre, first, second, third] = principal_frame(sample.facets.empty() ? piece.facets : sample.facets);
    for (const dvec3& axis : {dvec3(1, 0, 0), dvec3(0, 1, 0), dvec3(0, 0, 1), first, second, third}) {
      const auto [low, high] =
          std::ranges::minmax(piece.hull.vertices, {}, [&](const dvec3& v) { return glm::dot(v, axis); });
      for (const dvec3& through : {glm::mix(low, high, 0.5), centre, glm::mix(low, high, 0.3), glm::mix(low, high, 0.7),
                                   deepest[0].centroid()})
        add(axis, through);
    }
    for (const Facet& facet : deepest) {
      if (fit_.half_shell == 0) add(facet.normal, facet.corners[0]);
      for (const Facet* other = deepest.data(); other != &facet; ++other) {
        const dvec3 normal = facet.normal - other->normal;
        const double offset = glm::dot(facet.normal, facet.corners[0]) - glm::dot(other->normal, other->corners[0]);
        add(normal, normal * (offset / glm::dot(normal, normal)));
      }
    }
    return planes;
  }

  const SolidSurface& surface_;
  const HullFit& fit_;
};

}  // namespace

std::vector<Piece> cut_in_two(const Piece& piece, const SolidSurface& surface, const HullFit& fit) {
  return Cutter(surface, fit).cut(piece);
}

}  // namespace mulli
