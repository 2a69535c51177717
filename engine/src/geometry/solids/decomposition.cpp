// An approximate convex decomposition, after Lien and Amato, and Wei et al. (CoACD). The piece whose hull is worst is
// cut in two until there are more than enough, and then the neighbours that fit best in one hull are joined again.
#include "geometry/solids/decomposition.hpp"

#include "geometry/solids/capsule_fit.hpp"
#include "geometry/solids/cutting.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

namespace mulli {
namespace {

constexpr std::size_t kMostCuts = 2 * kMostPieces;
constexpr std::size_t kMostVerticesAlone = 512;  ///< of the hull of a solid that is convex
constexpr std::size_t kMostJoinedFacets = 256;   ///< that the error of a joined piece is measured on

/// Where closed parts of a mesh overlap, a facet that is buried bounds nothing.
Piece whole_of(const SolidSurface& surface, const HullFit& fit) {
  Piece piece{surface.facets()};
  for (Facet& facet : piece.facets) {
    if (surface.contains(facet.centroid() + facet.normal * (10 * fit.slack))) facet.normal = dvec3(0);
  }
  piece.hull = fit.hull_of(fit.points_of(piece));
  piece.error = fit.error_of(piece.hull, piece.facets);
  return piece;
}

std::vector<Piece> cut_up(const SolidSurface& surface, const HullFit& fit, const std::function<void(float)>& progress) {
  std::vector<Piece> open{whole_of(surface, fit)};
  std::vector<Piece> uncut;
  for (std::size_t cuts = 0; cuts < kMostCuts && !open.empty(); ++cuts) {
    if (progress) progress(static_cast<float>(cuts) / kMostCuts);
    const auto worst = std::ranges::max_element(open, {}, &Piece::error);
    if (worst->error <= fit.tolerance) break;
    std::vector<Piece> halves = cut_in_two(*worst, surface, fit);
    if (halves.empty()) uncut.push_back(std::move(*worst));
    open.erase(worst);
    std::ranges::move(halves, std::back_inserter(open));
  }
  std::ranges::move(uncut, std::back_inserter(open));
  return open;
}

/// Joins pieces in the order of the error that this gives.
class Joiner {
 public:
  Joiner(std::vector<Piece> pieces, const HullFit& fit) : fit_(fit) {
    for (Piece& piece : pieces) add(std::move(piece));
  }

  std::vector<Piece> join() {
    while (!pairs_.empty() && (pairs_.begin()->error <= fit_.tolerance || alive_.size() > kMostPieces)) {
      const Pair pair = pairs_.extract(pairs_.begin()).value();
      if (!alive_.contains(pair.first) || !alive_.contains(pair.second)) continue;
      Piece joined = joined_piece(pair.first, pair.second);
      if (!pair.checked) {
        pairs_.insert({std::max(joined.error, error_on_neighbours(joined, pair)), true, pair.first, pair.second});
        continue;
      }
      alive_.erase(pair.first);
      alive_.erase(pair.second);
      joined.error = pair.error;
      add(std::move(joined));
    }
    std::vector<Piece> left;
    left.reserve(alive_.size());
    for (const std::size_t index : alive_) left.push_back(std::move(pieces_[index]));
    return left;
  }

 private:
  struct Pair {
    double error = 0;      ///< m
    bool checked = false;  ///< whether that includes the surface of other pieces, whose hollows the hull might fill
    std::size_t first = 0;
    std::size_t second = 0;

    friend auto operator<=>(const Pair&, const Pair&) = default;
  };

  [[nodiscard]] Aabb box_of(const Piece& piece) const {
    Aabb box{vec3(kUnlimited), vec3(-kUnlimited)};
    for (const dvec3& vertex : piece.hull.vertices) box = merged(box, {vertex, vertex});
    return grown(box, static_cast<float>(fit_.tolerance));
  }

  void add(Piece piece) {
    piece.facets = thinned(std::move(piece.facets), kMostJoinedFacets);
    boxes_.push_back(box_of(piece));
    pieces_.push_back(std::move(piece));
    const std::size_t index = pieces_.size() - 1;
    for (const std::size_t other : alive_) {
      if (overlaps(boxes_[other], boxes_[index]))
        pairs_.insert({joined_piece(other, index).error, false, other, index});
    }
    alive_.insert(index);
  }

  [[nodiscard]] Piece joined_piece(std::size_t first, std::size_t second) const {
    Piece joined;
    std::vector<dvec3> points;
    for (const Piece* piece : {&pieces_[first], &pieces_[second]}) {
      joined.facets.insert(joined.facets.end(), piece->facets.begin(), piece->facets.end());
      points.insert(points.end(), piece->hull.vertices.begin(), piece->hull.vertices.end());
    }
    joined.hull = fit_.hull_of(points);
    joined.error = std::max({fit_.error_of(joined.hull, joined.facets), pieces_[first].error, pieces_[second].error});
    return joined;
  }

  [[nodiscard]] double error_on_neighbours(const Piece& joined, const Pair& pair) const {
    const Aabb box = merged(boxes_[pair.first], boxes_[pair.second]);
    double error = 0;
    for (const std::size_t other : alive_) {
      if (overlaps(boxes_[other], box)) error = std::max(error, fit_.error_of(joined.hull, pieces_[other].facets));
    }
    return error;
  }

  const HullFit& fit_;
  std::vector<Piece> pieces_;
  std::vector<Aabb> boxes_;
  std::set<std::size_t> alive_;
  std::set<Pair> pairs_;
};

}  // namespace

Decomposition decompose(const SolidSurface& surface, const std::function<void(float)>& progress) {
  const HullFit fit(surface);
  std::vector<Piece> pieces = cut_up(surface, fit, progress);
  if (pieces.size() == 1) pieces[0].hull = inner_hull(fit.points_of(pieces[0]), fit.slack, kMostVerticesAlone);
  Decomposition result;
  for (const Piece& piece : Joiner(std::move(pieces), fit).join()) {
    const Hull hull{{piece.hull.vertices.begin(), piece.hull.vertices.end()}};
    result.parts.push_back(capsule_for(piece, surface, fit).value_or(CompoundPart{hull}));
    result.error = std::max(result.error, static_cast<float>(piece.error));
  }
  return result;
}

}  // namespace mulli
