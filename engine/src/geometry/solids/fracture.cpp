#include "geometry/solids/fracture.hpp"

#include "geometry/solids/clipping.hpp"

#include <algorithm>

namespace mulli {
namespace {

constexpr int kFractureSides = 16;

/// Mixes three vertices of a random hull.
dvec3 draw_point(const std::vector<InnerHull>& hulls, Rng& rng) {
  const auto pick = [&](const auto& list) -> const auto& {
    return list[static_cast<std::size_t>(double{rng.unit()} * static_cast<double>(list.size()))];
  };
  const std::vector<dvec3>& vertices = pick(hulls).vertices;
  dvec3 point = pick(vertices);
  for (const float reach : {1.0F, 0.5F}) {
    const double share = reach * rng.unit();
    point = glm::mix(point, pick(vertices), share);
  }
  return point;
}

/// Of many candidates in the order of their distance from the blow, the seeds take ranks that grow as a cube. A
/// candidate that is too near to a seed would leave a sliver, and gives way to the next.
std::vector<dvec3> draw_seeds(const std::vector<InnerHull>& hulls, const dvec3& blow, int count, double spacing,
                              Rng& rng) {
  constexpr std::size_t kCandidates = 1024;
  std::vector<dvec3> candidates;
  while (candidates.size() < kCandidates) candidates.push_back(draw_point(hulls, rng));
  std::ranges::stable_sort(candidates, {}, [&](const dvec3& point) { return glm::distance(point, blow); });
  std::vector<dvec3> seeds;
  for (int seed = 0; seed < count; ++seed) {
    const double share = static_cast<double>(seed) / count;
    const auto is_clear = [&](const dvec3& point) {
      return std::ranges::all_of(seeds, [&](const dvec3& other) { return glm::distance(point, other) > spacing; });
    };
    const auto first = candidates.begin() + static_cast<std::ptrdiff_t>(share * share * share * kCandidates);
    if (const auto found = std::find_if(first, candidates.end(), is_clear); found != candidates.end())
      seeds.push_back(*found);
  }
  return seeds;
}

/// Returns the planes that bisect a seed and the others, the nearest first.
std::vector<Plane> walls_of(const dvec3& seed, std::vector<dvec3> others) {
  std::erase(others, seed);
  std::ranges::stable_sort(others, {}, [&](const dvec3& other) { return glm::distance(other, seed); });
  std::vector<Plane> walls;
  for (const dvec3& other : others) {
    const dvec3 normal = glm::normalize(other - seed);
    walls.push_back({normal, glm::dot(normal, seed + other) / 2});
  }
  return walls;
}

InnerHull part_within(const InnerHull& hull, const std::vector<Plane>& walls) {
  const auto shuts_out = [&](const Plane& wall) {
    return std::ranges::all_of(hull.vertices, [&](const dvec3& vertex) { return wall.height(vertex) > 0; });
  };
  if (std::ranges::any_of(walls, shuts_out)) return {};
  InnerHull part = hull;
  for (const Plane& wall : walls) part = clipped(part, wall);
  return part;
}

}  // namespace

std::vector<Shape> fractured(const Geometry& geometry, const dvec3& blow, int count, Rng rng) {
  const std::vector<InnerHull> hulls = hulls_of(geometry, kFractureSides);
  std::vector<Shape> pieces;
  if (hulls.empty()) return pieces;
  const std::vector<dvec3> seeds = draw_seeds(hulls, blow, count, geometry.outer_radius / 12, rng);
  for (const dvec3& seed : seeds) {
    const std::vector<Plane> walls = walls_of(seed, seeds);
    std::vector<InnerHull> parts;
    parts.reserve(hulls.size());
    for (const InnerHull& hull : hulls) parts.push_back(part_within(hull, walls));
    std::erase_if(parts, [](const InnerHull& part) { return part.vertices.empty(); });
    if (std::optional<Shape> piece = shape_of(parts)) pieces.push_back(*std::move(piece));
  }
  return pieces;
}

}  // namespace mulli
