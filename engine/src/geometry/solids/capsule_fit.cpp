#include "geometry/solids/capsule_fit.hpp"

#include <algorithm>

namespace mulli {
namespace {

struct Bar {
  dvec3 centre{0};  ///< m
  dvec3 axis{0};
  double radius = 0;       ///< m
  double half_length = 0;  ///< m

  [[nodiscard]] double distance(const dvec3& point) const {
    const double along = std::clamp(glm::dot(point - centre, axis), -half_length, half_length);
    return glm::distance(point, centre + along * axis) - radius;
  }
};

/// The axis is the direction that the normals are most nearly square to. Each point of a bar is its centre plus its
/// radius times its normal, which gives those two by least squares. A uniform length L has the variance L²/12.
Bar fitted_bar(const std::vector<Facet>& facets) {
  double area = 0;
  dvec3 mean(0);
  dvec3 mean_normal(0);
  glm::dmat3 normals(0);
  for (const Facet& facet : facets) {
    const double weight = glm::length(facet.area_vector());
    area += weight;
    mean += weight * facet.centroid();
    mean_normal += weight * facet.normal;
    normals += weight * glm::outerProduct(facet.normal, facet.normal);
  }
  mean /= area;
  mean_normal /= area;
  Bar bar{.axis = glm::normalize(dvec3(principal_inertia(normals / area).axes * vec3(0, 0, 1)))};
  double variance = 0;
  for (const Facet& facet : facets) {
    const double share = glm::length(facet.area_vector()) / area;
    bar.radius += share * glm::dot(facet.centroid() - mean, facet.normal - mean_normal);
    for (std::size_t i = 0; i < 3; ++i) {
      const double along = glm::dot((facet.corners[i] + facet.corners[(i + 1) % 3]) / 2.0 - mean, bar.axis);
      variance += share / 3 * along * along;
    }
  }
  bar.radius /= std::max(1 - glm::dot(mean_normal, mean_normal), 0.5);
  bar.centre = mean - bar.radius * mean_normal;
  bar.half_length = std::sqrt(3 * variance);
  return bar;
}

/// Tests both ends in 26 directions. They lie in the neighbouring pieces.
bool ends_are_inside(const Bar& bar, const SolidSurface& surface, double tolerance) {
  for (int index = 0; index < 54; ++index) {
    const dvec3 way(glm::ivec3(index % 3, index / 3 % 3, index / 9 % 3) - 1);
    const dvec3 end = bar.centre + bar.axis * (index < 27 ? bar.half_length : -bar.half_length);
    if (way != dvec3(0) && !surface.contains(end + glm::normalize(way) * (bar.radius - tolerance))) return false;
  }
  return true;
}

}  // namespace

std::optional<CompoundPart> capsule_for(const Piece& piece, const SolidSurface& surface, const HullFit& fit) {
  if (piece.facets.empty()) return std::nullopt;
  const Bar bar = fitted_bar(piece.facets);
  const auto is_near = [&](const Facet& facet) {
    const auto within = [&](const dvec3& point) { return std::abs(bar.distance(point)) < fit.tolerance; };
    return within(facet.centroid()) && std::ranges::all_of(facet.corners, within);
  };
  const auto is_covered = [&](const dvec3& vertex) { return bar.distance(vertex) < fit.tolerance; };
  if (!(bar.radius > 4 * fit.tolerance) || !std::ranges::all_of(piece.facets, is_near) ||
      !std::ranges::all_of(piece.hull.vertices, is_covered) || !ends_are_inside(bar, surface, fit.tolerance))
    return std::nullopt;
  return capsule_between(bar.centre - bar.axis * bar.half_length, bar.centre + bar.axis * bar.half_length, bar.radius);
}

// The half turn about the bisector of y and the axis takes one to the other.
CompoundPart capsule_between(const dvec3& from, const dvec3& to, double radius) {
  const dvec3 axis = glm::normalize(to.y < from.y ? from - to : to - from);
  return {Capsule{static_cast<float>(radius), static_cast<float>(glm::distance(from, to))}, (from + to) / 2.0,
          quat(0, vec3(glm::normalize(axis + dvec3(0, 1, 0))))};
}

}  // namespace mulli
