#include "dynamics/contacts/coherence.hpp"

#include <algorithm>

namespace mulli {
namespace {

constexpr float kSlidAway = 0.05F;  // the tangential drift that drops a point, over the smaller inner radius
constexpr float kSamePoint = 0.2F;  // the distance within which a new point replaces an old one, likewise

/// The square of twice the area of the quadrilateral that four points span, whatever their order. m⁴
float spread(const std::array<ManifoldPoint, 4>& p) {
  const auto diagonals = [&](int a, int b, int c, int d) {
    return length_squared(glm::cross(p[a].position - p[b].position, p[c].position - p[d].position));
  };
  return std::max({diagonals(0, 1, 2, 3), diagonals(0, 2, 1, 3), diagonals(0, 3, 1, 2)});
}

/// Chooses the index of a new point: that of a point it duplicates, else a free one, else the one whose replacement
/// leaves the largest area.
int place_for(const ManifoldPoint& fresh, const Manifold& kept, float size) {
  for (int i = 0; i < kept.count; ++i) {
    if (glm::distance(kept.points[i].position, fresh.position) < kSamePoint * size) return i;
  }
  if (kept.count < 4) return kept.count;
  std::array<float, 4> spreads{};
  for (int i = 0; i < 4; ++i) {
    std::array<ManifoldPoint, 4> trial = kept.points;
    trial[i] = fresh;
    spreads[i] = spread(trial);
  }
  return static_cast<int>(std::max_element(spreads.begin(), spreads.end()) - spreads.begin());
}

}  // namespace

Manifold accumulate_points(Contact& contact, const TimeOfImpact& impact) {
  const Manifold& found = impact.manifold();
  Manifold kept{found.normal, found.distance};
  if (found.count == 0) return kept;
  if (contact.round_a || contact.round_b) return found;
  const int earlier = contact.anchors.empty() ? 0 : contact.count;
  contact.anchors.resize(4);
  for (int i = 0; i < earlier; ++i) {
    const vec3 on_a = impact.body_a().apply(contact.anchors[i].a);
    const vec3 gap = impact.body_b().apply(contact.anchors[i].b) - on_a;
    const float separation = glm::dot(gap, found.normal);
    const bool parted = separation > 2 * impact.margin();
    if (parted || glm::length(gap - separation * found.normal) > kSlidAway * impact.size()) continue;
    contact.anchors[kept.count] = contact.anchors[i];
    kept.points[kept.count++] = {on_a + 0.5F * gap, std::max(separation, found.distance)};
  }
  const ManifoldPoint& fresh = found.points[0];
  const int place = place_for(fresh, kept, impact.size());
  const vec3 half_gap = 0.5F * fresh.separation * found.normal;
  contact.anchors[place] = {impact.body_a().to_local(fresh.position - half_gap),
                            impact.body_b().to_local(fresh.position + half_gap)};
  kept.points[place] = fresh;
  kept.count = std::max(kept.count, place + 1);
  return kept;
}

}  // namespace mulli
