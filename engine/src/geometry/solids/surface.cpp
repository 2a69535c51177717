#include "geometry/solids/surface.hpp"

#include "geometry/solids/mending.hpp"

#include <algorithm>

namespace mulli {
namespace {

constexpr double kShellPerSize = 0.01;

glm::dmat3 squared(const dvec3& v) { return glm::outerProduct(v, v); }

double area_of(const std::vector<Facet>& facets) {
  double area = 0;
  for (const Facet& facet : facets) area += glm::length(facet.area_vector());
  return area;
}

}  // namespace

SolidSurface::SolidSurface(const Mesh& mesh) {
  MendedMesh mended = mend(mesh);
  facets_ = std::move(mended.facets);
  size_ = mended.size;
  // A sheet that is folded flat is closed, but holds nothing.
  if (!mended.closed || !(mean_thickness() > 1e-4 * size_)) shell_ = kShellPerSize * size_;
  build_tree();
}

void SolidSurface::build_tree() {
  std::vector<MeshTree::Item> items;
  for (const Facet& facet : facets_) {
    const auto [a, b, c] = facet.corners;
    items.push_back(
        {{glm::min(a, glm::min(b, c)), glm::max(a, glm::max(b, c))}, static_cast<std::uint32_t>(items.size())});
  }
  tree_ = MeshTree(items);
  std::vector<Facet> sorted;
  sorted.reserve(items.size());
  for (const MeshTree::Item& item : items) sorted.push_back(facets_[item.index]);
  facets_ = std::move(sorted);
}

double SolidSurface::mean_thickness() const { return shell_ > 0 ? shell_ : 2 * mass().volume / area_of(facets_); }

// With s = a + b + c, the mean of x·xᵀ is (aaᵀ + bbᵀ + ccᵀ + ssᵀ)/20 over a tetrahedron with a corner at the origin,
// and the same sum over 12 for a triangle.
MassProperties SolidSurface::mass() const {
  const dvec3 apex = facets_.front().corners[0];
  MassProperties sum;
  for (const Facet& facet : facets_) {
    const dvec3 a = facet.corners[0] - apex;
    const dvec3 b = facet.corners[1] - apex;
    const dvec3 c = facet.corners[2] - apex;
    const bool thin = shell_ > 0;
    const double volume = thin ? shell_ * glm::length(facet.area_vector()) : glm::dot(a, glm::cross(b, c)) / 6;
    sum.volume += volume;
    sum.centroid += volume / (thin ? 3 : 4) * (a + b + c);
    sum.covariance += volume / (thin ? 12 : 20) * (squared(a) + squared(b) + squared(c) + squared(a + b + c));
    sum.covariance += volume / 12 * squared(shell_ * facet.normal);
  }
  const dvec3 centroid = sum.centroid / sum.volume;
  return {sum.volume, sum.covariance / sum.volume - squared(centroid), apex + centroid};
}

bool SolidSurface::contains(const dvec3& point) const {
  if (shell_ > 0) return false;
  const Aabb ray = grown({point, vec3(tree_.bounds().upper.x, point.y, point.z)}, static_cast<float>(1e-5 * size_));
  int winding = 0;
  tree_.each_candidate(Aabb4::repeat(ray), [&](std::uint32_t index) { winding += crossing(facets_[index], point); });
  return winding > 0;
}

}  // namespace mulli
