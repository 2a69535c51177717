#include "document/selection_ops.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <random>
#include <tuple>

namespace mulli::app {
namespace {

constexpr std::size_t kMaxBraced = 150;  ///< particles

/// The rigidity matrix of a bar framework, with its rows kept orthonormal by Gram-Schmidt. A rod stiffens the frame if
/// its row is linearly independent of the others.
class RigidityMatrix {
 public:
  RigidityMatrix(std::vector<glm::dvec3> points, double min_residual)
      : points_(std::move(points)), min_residual_(min_residual) {}

  bool stiffens(std::size_t a, std::size_t b) {
    const glm::dvec3 along = points_[b] - points_[a];
    if (glm::length(along) < 1e-6) return false;
    std::vector<double> row(3 * points_.size());
    for (int axis = 0; axis < 3; ++axis) row[3 * a + axis] = -(row[3 * b + axis] = glm::normalize(along)[axis]);
    for (const std::vector<double>& known : basis_) {
      const double share = std::inner_product(row.begin(), row.end(), known.begin(), 0.0);
      for (std::size_t i = 0; i < row.size(); ++i) row[i] -= share * known[i];
    }
    const double residual = std::sqrt(std::inner_product(row.begin(), row.end(), row.begin(), 0.0));
    if (residual < min_residual_) return false;
    for (double& value : row) value /= residual;
    basis_.push_back(std::move(row));
    return true;
  }

  [[nodiscard]] std::size_t rank() const { return basis_.size(); }

 private:
  std::vector<glm::dvec3> points_;
  double min_residual_;
  std::vector<std::vector<double>> basis_;
};

using Pair = std::pair<std::size_t, std::size_t>;

/// Adds candidates to `rods`, shortest first, until the rigidity matrix has full rank and the frame can move only as a
/// rigid body.
void stiffen(RigidityMatrix frame, const std::vector<Pair>& candidates, std::size_t full_rank,
             std::vector<Pair>& rods) {
  for (const auto& [a, b] : rods) frame.stiffens(a, b);
  for (const auto& [a, b] : candidates) {
    if (frame.rank() < full_rank && frame.stiffens(a, b)) rods.emplace_back(a, b);
  }
}

/// Returns the rods plus the braces that make the frame rigid. A flat frame can fold to first order whatever its rods,
/// so a second pass perturbs the points and adds the braces that the perturbed frame needs.
std::vector<Pair> with_braces(std::vector<glm::dvec3> points, std::vector<Pair> rods, bool planar) {
  std::vector<Pair> candidates;
  for (std::size_t b = 0; b < points.size(); ++b) {
    for (std::size_t a = 0; a < b; ++a) candidates.emplace_back(a, b);
  }
  const auto length = [&](const Pair& pair) { return glm::distance(points[pair.first], points[pair.second]); };
  std::ranges::stable_sort(candidates, {}, length);
  const std::size_t count = points.size();
  const std::size_t full_rank = planar || count < 3 ? 2 * count - 3 : 3 * count - 6;
  // A rod with a residual under 0.05 would carry over 20 times the load.
  stiffen({points, 0.05}, candidates, full_rank, rods);
  const double bend = planar ? 0 : length(candidates[std::min(count, candidates.size()) - 1]);
  std::minstd_rand random;
  for (glm::dvec3& point : points) {
    for (int axis = 0; axis < 3; ++axis) point[axis] += bend * static_cast<double>(random() % 1000) / 1000;
  }
  stiffen({points, 1e-6}, candidates, full_rank, rods);
  return rods;
}

}  // namespace

std::size_t brace(Document& document, const std::set<Thing>& things) {
  const World& world = document.world();
  const std::vector<ParticleId> particles = only<ParticleId>(with_particles(world, things));
  if (particles.size() < 3) throw Error("Sketch or select three or more particles to brace");
  if (particles.size() > kMaxBraced) throw Error("At most " + std::to_string(kMaxBraced) + " particles can be braced");
  std::vector<glm::dvec3> points;
  std::map<LinkEnd, std::size_t> index;
  for (const ParticleId id : particles) {
    index[id] = points.size();
    points.push_back(world.position(id));
  }
  std::vector<Pair> rods;
  LinkDef like{.type = LinkType::Rod};
  for (const LinkId id : world.all<LinkId>()) {
    const LinkDef link = world.get(id);
    if (link.type == LinkType::Cable || !index.contains(link.a) || !index.contains(link.b)) continue;
    rods.emplace_back(index[link.a], index[link.b]);
    like = {.type = link.type, .stiffness = link.stiffness, .damping = link.damping, .radius = link.radius};
  }
  const std::vector<Pair> all = with_braces(points, rods, world.settings().planar);
  Create braces{"brace"};
  for (std::size_t i = rods.size(); i < all.size(); ++i) {
    std::tie(like.a, like.b) = std::pair(particles[all[i].first], particles[all[i].second]);
    braces.definitions.emplace_back(like);
  }
  if (!braces.definitions.empty()) document.edit_group("brace", [&] { document.edit(braces); });
  return braces.definitions.size();
}

}  // namespace mulli::app
