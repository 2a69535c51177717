#include "geometry/convex_hull.hpp"

#include <mulli/error.hpp>

#include "core/pool.hpp"
#include "geometry/mass.hpp"
#include "geometry/qhull_faces.hpp"
#include "geometry/shape_limits.hpp"
#include "platform/files.hpp"

#include <fmt/core.h>
#include <libqhull_r/qhull_ra.h>

#include <algorithm>
#include <cstdio>
#include <map>

namespace mulli {
namespace {

/// Vertices, and each face's loop of them, anticlockwise from outside.
struct HullFaces {
  std::vector<vec3> vertices;
  std::vector<std::vector<std::uint32_t>> loops;
};

/// Owns the state of one run of Qhull.
struct Qhull {
  qhT state{};
  std::FILE* log = platform::open_discarding_stream();  ///< for messages, which would otherwise go to standard error

  Qhull() { qh_zero(&state, log); }
  Qhull(const Qhull&) = delete;
  Qhull& operator=(const Qhull&) = delete;
  ~Qhull() {
    int pieces = 0;
    int bytes = 0;
    qh_freeqhull(&state, False);
    qh_memfreeshort(&state, &pieces, &bytes);
    if (log != nullptr) std::fclose(log);
  }
};

/// Twice the area of a loop, along its normal.
dvec3 area_of(const std::vector<vec3>& vertices, const std::vector<std::uint32_t>& loop) {
  const auto from_first = [&](std::size_t i) { return dvec3(vertices[loop[i]]) - dvec3(vertices[loop[0]]); };
  dvec3 area(0);
  for (std::size_t i = 2; i < loop.size(); ++i) area += glm::cross(from_first(i - 1), from_first(i));
  return area;
}

/// The greatest distance from the first point. Throws unless the points fill some volume.
double checked_extent(std::span<const vec3> points, const std::string& field) {
  if (points.size() < 4) throw Error(field, fmt::format("a hull needs at least 4 points, not {}", points.size()));
  std::vector<dvec3> offsets;
  for (const vec3& p : points) {
    check_vertex(p, field, offsets.size());
    offsets.push_back(dvec3(p) - dvec3(points[0]));
  }
  // Gram-Schmidt with pivoting finds the length, width and thickness in turn. The thickness must be four times the
  // greatest tolerance within which faces are merged, or the top and bottom could merge.
  double extent = 0;
  for (int dimension = 0; dimension < 3; ++dimension) {
    const dvec3 longest = *std::max_element(
        offsets.begin(), offsets.end(), [](const dvec3& a, const dvec3& b) { return glm::dot(a, a) < glm::dot(b, b); });
    extent = std::max(extent, glm::length(longest));
    if (glm::length(longest) <= 2e-5 * extent) throw Error(field, "the points lie in one plane, so the hull is flat");
    for (dvec3& offset : offsets) offset -= longest * (glm::dot(offset, longest) / glm::dot(longest, longest));
  }
  if (extent < kShortestShape || extent > 2 * kLongestShape) {
    throw Error(field,
                fmt::format("must span from {:g} to {:g} m, not {:g}", kShortestShape, 2 * kLongestShape, extent));
  }
  return extent;
}

/// Orders the faces and their corners by their coordinates, and keeps only the vertices that are used. Qhull's own
/// order depends on its rounding, which differs between processors.
HullFaces in_canonical_order(HullFaces given) {
  const auto place = [&](std::uint32_t at) {
    return std::array{given.vertices[at].x, given.vertices[at].y, given.vertices[at].z};
  };
  for (std::vector<std::uint32_t>& loop : given.loops)
    std::ranges::rotate(loop, std::ranges::min_element(loop, {}, place));
  std::ranges::sort(given.loops, {}, [&](const auto& loop) { return std::pair(place(loop[0]), place(loop[1])); });
  HullFaces faces{.loops = std::move(given.loops)};
  std::vector<std::uint32_t> numbers(given.vertices.size(), kNone);
  for (std::vector<std::uint32_t>& loop : faces.loops) {
    for (std::uint32_t& corner : loop) {
      if (numbers[corner] == kNone) {
        numbers[corner] = static_cast<std::uint32_t>(faces.vertices.size());
        faces.vertices.push_back(given.vertices[corner]);
      }
      corner = numbers[corner];
    }
  }
  return faces;
}

HullFaces run_qhull(std::span<const vec3> points, const std::string& field) {
  const double extent = checked_extent(points, field);
  std::vector<double> coordinates;
  for (const vec3& p : points) {
    for (int axis = 0; axis < 3; ++axis) coordinates.push_back(double{p[axis]} - points[0][axis]);
  }
  // Faces are merged where they are flat to within the rounding of the points.
  const double rounding = std::min(2e-6 * extent + 2e-7 * max_component(glm::abs(points[0])), 5e-6 * extent);
  // Qhull reads numbers by the process's locale, so this one is written with no point.
  const std::string digits = fmt::format("{:e}", rounding);
  std::string options =
      fmt::format("qhull Pp Q12 C-{}{}e{}", digits[0], digits.substr(2, 6), std::stoi(digits.substr(9)) - 6);
  const auto qhull = std::make_unique<Qhull>();
  qhT* qh = &qhull->state;
  constexpr const char* kFailure = "the points are too nearly flat or coincident to wrap in a hull";
  if (qh_new_qhull(qh, 3, static_cast<int>(points.size()), coordinates.data(), False, options.data(), nullptr,
                   qhull->log) != 0) {
    throw Error(field, kFailure);
  }
  std::vector<int> corners;
  HullFaces faces{{points.begin(), points.end()}};
  for (facetT* facet = qh->facet_list; facet->next != nullptr; facet = facet->next) {
    if (!list_corners(qh, facet, corners)) throw Error(field, kFailure);
    std::vector<std::uint32_t>& loop = faces.loops.emplace_back(corners.begin(), corners.end());
    if (glm::dot(area_of(faces.vertices, loop), dvec3(facet->normal[0], facet->normal[1], facet->normal[2])) < 0) {
      std::reverse(loop.begin(), loop.end());
    }
  }
  return in_canonical_order(std::move(faces));
}

}  // namespace

ConvexHull::ConvexHull(std::span<const vec3> points, const std::string& field) {
  const HullFaces faces = run_qhull(points, field);
  vertices_ = faces.vertices;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> open_edges;
  for (const std::vector<std::uint32_t>& loop : faces.loops) {
    const auto face = static_cast<std::uint32_t>(faces_.size());
    faces_.push_back({vec3(glm::normalize(area_of(vertices_, loop))), 0, static_cast<std::uint32_t>(corners_.size()),
                      static_cast<std::uint32_t>(loop.size())});
    corners_.insert(corners_.end(), loop.begin(), loop.end());
    for (std::size_t from = loop.size() - 1, to = 0; to < loop.size(); from = to++) {
      const auto [entry, added] = open_edges.try_emplace(std::minmax(loop[from], loop[to]), face);
      if (!added) edges_.push_back({loop[from], loop[to], face, entry->second});
    }
  }
  vertex_edges_.resize(vertices_.size() + 1 + 2 * edges_.size());
  list_vertex_edges(edges_, vertex_edges_);
  polytope_ = {vertices_, faces_, edges_, corners_, vertex_edges_};

  centroid_ = mass_properties(polytope_).centroid;
  for (vec3& vertex : vertices_) vertex -= centroid_;
  for (Polytope::Face& face : faces_) {
    for (std::uint32_t i = 0; i < face.count; ++i) {
      face.offset = std::max(face.offset, glm::dot(face.normal, polytope_.corner(face, i)));
    }
  }
}

Part ConvexHull::part() const {
  Convex convex{.type = ConvexType::Hull, .inner_radius = kUnlimited, .hull = &polytope_};
  for (const Polytope::Face& face : faces_) convex.inner_radius = std::min(convex.inner_radius, face.offset);
  for (const vec3& vertex : vertices_) convex.outer_radius = std::max(convex.outer_radius, glm::length(vertex));
  return {convex, {centroid_}};
}

bool can_be_wrapped(std::span<const vec3> points) {
  try {
    run_qhull(points, "points");
  } catch (const Error&) {
    return false;
  }
  return true;
}

Mesh triangulate(const Hull& hull) {
  const HullFaces faces = run_qhull(hull.points, "shape.points");
  Mesh mesh{.vertices = faces.vertices};
  for (const std::vector<std::uint32_t>& loop : faces.loops) {
    for (std::size_t i = 2; i < loop.size(); ++i) mesh.triangles.emplace_back(loop[0], loop[i - 1], loop[i]);
  }
  return mesh;
}

}  // namespace mulli
