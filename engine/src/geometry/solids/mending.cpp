#include "geometry/solids/mending.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <span>
#include <tuple>

namespace mulli {
namespace {

using Corners = std::array<std::uint32_t, 3>;

struct HalfEdge {
  std::pair<std::uint32_t, std::uint32_t> ends;  ///< the lower vertex first
  std::uint32_t triangle = 0;
  bool rises = false;  ///< whether its triangle runs from the lower vertex to the higher

  friend auto operator<=>(const HalfEdge&, const HalfEdge&) = default;
};

/// Calls `visit` with the half-edges of each edge.
template <class Visit>
void each_edge(const std::vector<Corners>& triangles, const Visit& visit) {
  std::vector<HalfEdge> halves;
  halves.reserve(3 * triangles.size());
  for (std::uint32_t index = 0; index < triangles.size(); ++index) {
    for (std::size_t i = 0; i < 3; ++i) {
      const std::uint32_t from = triangles[index][i];
      const std::uint32_t to = triangles[index][(i + 1) % 3];
      halves.push_back({std::minmax(from, to), index, from < to});
    }
  }
  std::ranges::sort(halves);
  for (auto first = halves.begin(); first != halves.end();) {
    const auto last = std::find_if(first, halves.end(), [&](const HalfEdge& half) { return half.ends != first->ends; });
    visit(std::span<const HalfEdge>(first, last));
    first = last;
  }
}

/// Renumbers the corners, and drops the triangles that this collapses or that repeat another.
void renumber(std::vector<Corners>& triangles, const std::vector<std::uint32_t>& numbers) {
  const auto sorted = [](Corners corners) {
    std::ranges::sort(corners);
    return corners;
  };
  for (Corners& corners : triangles) corners = {numbers[corners[0]], numbers[corners[1]], numbers[corners[2]]};
  std::erase_if(triangles, [](const Corners& c) { return c[0] == c[1] || c[1] == c[2] || c[2] == c[0]; });
  std::ranges::stable_sort(triangles, {}, sorted);
  triangles.erase(std::ranges::unique(triangles, {}, sorted).begin(), triangles.end());
}

/// Returns, for each vertex, the first of `among` that is in its cell of a grid, or itself if it is not among those.
std::vector<std::uint32_t> weld_in_cells(const std::vector<vec3>& vertices, const std::vector<std::uint32_t>& among,
                                         double cell, double shift) {
  std::vector<std::uint32_t> numbers(vertices.size());
  std::iota(numbers.begin(), numbers.end(), 0U);
  std::map<std::array<double, 3>, std::uint32_t> firsts;
  for (const std::uint32_t index : among) {
    const dvec3 key = cell > 0 ? glm::floor(dvec3(vertices[index]) / cell + shift) : dvec3(vertices[index]);
    numbers[index] = firsts.try_emplace({key.x, key.y, key.z}, index).first->second;
  }
  return numbers;
}

std::vector<std::uint32_t> border_vertices(const std::vector<Corners>& triangles) {
  std::vector<std::uint32_t> border;
  each_edge(triangles, [&](std::span<const HalfEdge> halves) {
    if (halves.size() % 2 == 1) border.insert(border.end(), {halves[0].ends.first, halves[0].ends.second});
  });
  return border;
}

/// Welds equal vertices, and then near ones on the borders that are left. Of four grids that are shifted by a quarter
/// of a cell, one has two near points in the same cell.
std::vector<Corners> welded_triangles(const Mesh& mesh, double tolerance) {
  std::vector<Corners> triangles;
  triangles.reserve(mesh.triangles.size());
  for (const glm::uvec3& given : mesh.triangles) triangles.push_back({given.x, given.y, given.z});
  std::vector<std::uint32_t> all(mesh.vertices.size());
  std::iota(all.begin(), all.end(), 0U);
  renumber(triangles, weld_in_cells(mesh.vertices, all, 0, 0));
  for (const double shift : {0.0, 0.25, 0.5, 0.75}) {
    const std::vector<std::uint32_t> border = border_vertices(triangles);
    if (border.empty()) break;
    std::vector<Corners> joined = triangles;
    renumber(joined, weld_in_cells(mesh.vertices, border, 4 * tolerance, shift));
    if (!joined.empty()) triangles = std::move(joined);
  }
  return triangles;
}

/// A connected part of a surface.
struct Sheet {
  std::vector<Facet> facets;
  double agreement = 0;  ///< the area that has kept its given winding, less the area that has not, m²

  [[nodiscard]] double volume() const {
    double sum = 0;
    for (const Facet& facet : facets) sum += glm::dot(facet.corners[0] - facets[0].corners[0], facet.area_vector()) / 3;
    return sum;
  }
  void reverse() {
    for (Facet& facet : facets) facet = {{facet.corners[0], facet.corners[2], facet.corners[1]}, -facet.normal};
    agreement = -agreement;
  }
};

/// Spreads the winding of one triangle of each part over the edges that have exactly two triangles.
std::vector<Sheet> wound_sheets(const std::vector<vec3>& vertices, const std::vector<Corners>& triangles) {
  std::vector<std::vector<std::pair<std::uint32_t, bool>>> neighbours(triangles.size());
  each_edge(triangles, [&](std::span<const HalfEdge> halves) {
    for (std::size_t i = 0; halves.size() == 2 && i < 2; ++i)
      neighbours[halves[i].triangle].emplace_back(halves[1 - i].triangle, halves[0].rises == halves[1].rises);
  });
  std::vector<Sheet> sheets;
  std::vector<bool> seen(triangles.size());
  for (std::uint32_t seed = 0; seed < triangles.size(); ++seed) {
    if (seen[seed]) continue;
    seen[seed] = true;
    Sheet sheet;
    for (std::vector<std::pair<std::uint32_t, bool>> open{{seed, false}}; !open.empty();) {
      const auto [index, flipped] = open.back();
      open.pop_back();
      const Corners& c = triangles[index];
      Facet facet{{vertices[c[0]], vertices[c[flipped ? 2 : 1]], vertices[c[flipped ? 1 : 2]]}};
      if (const double area = glm::length(facet.area_vector()); area > 0) {
        facet.normal = facet.area_vector() / area;
        sheet.facets.push_back(facet);
        sheet.agreement += flipped ? -area : area;
      }
      for (const auto& [other, disagrees] : neighbours[index]) {
        if (!seen[other]) open.emplace_back(other, flipped != disagrees);
        seen[other] = true;
      }
    }
    if (!sheet.facets.empty()) sheets.push_back(std::move(sheet));
  }
  return sheets;
}

/// Only the largest sheets are tested as cavities, since each test visits every facet.
void face_outward(std::vector<Sheet>& sheets) {
  constexpr std::size_t kMostCavities = 256;
  std::vector<std::pair<double, std::size_t>> order;
  for (Sheet& sheet : sheets) {
    if (sheet.volume() < 0) sheet.reverse();
    order.emplace_back(-sheet.volume(), order.size());
  }
  std::ranges::sort(order);
  for (std::size_t rank = 1; rank < std::min(order.size(), kMostCavities); ++rank) {
    Sheet& sheet = sheets[order[rank].second];
    if (sheet.agreement * sheets[order[0].second].agreement > 0) continue;
    int winding = 0;
    for (std::size_t larger = 0; larger < rank; ++larger) {
      for (const Facet& facet : sheets[order[larger].second].facets)
        winding += crossing(facet, sheet.facets[0].centroid());
    }
    if (winding > 0) sheet.reverse();
  }
}

}  // namespace

MendedMesh mend(const Mesh& mesh) {
  Aabb box{vec3(kUnlimited), vec3(-kUnlimited)};
  for (const glm::uvec3& triangle : mesh.triangles) {
    for (int i = 0; i < 3; ++i) box = merged(box, {mesh.vertices[triangle[i]], mesh.vertices[triangle[i]]});
  }
  MendedMesh mended{.size = glm::distance(dvec3(box.lower), dvec3(box.upper))};
  const std::vector<Corners> triangles = welded_triangles(mesh, 1e-5 * mended.size);
  mended.closed = border_vertices(triangles).empty();
  std::vector<Sheet> sheets = wound_sheets(mesh.vertices, triangles);
  if (mended.closed) face_outward(sheets);
  for (const Sheet& sheet : sheets) mended.facets.insert(mended.facets.end(), sheet.facets.begin(), sheet.facets.end());
  return mended;
}

// The ray is moved by a vanishing amount along y, and by far less along z, to settle the ties.
int crossing(const Facet& facet, const dvec3& point) {
  const auto side = [&](std::size_t edge) {
    const dvec3 from = facet.corners[edge] - point;
    const dvec3 to = facet.corners[(edge + 1) % 3] - point;
    const double turn = from.y * to.z - from.z * to.y;
    return glm::sign(turn != 0 ? turn : from.z != to.z ? from.z - to.z : to.y - from.y);
  };
  const double sign = side(0);
  const bool is_ahead = glm::dot(facet.corners[0] - point, facet.normal) * sign > 0;
  return is_ahead && side(1) == sign && side(2) == sign ? static_cast<int>(sign) : 0;
}

}  // namespace mulli
