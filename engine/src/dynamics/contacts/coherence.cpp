#include "dynamics/contacts/coherence.hpp"

#include <algorithm>

namespace mulli {
namespace {

constexpr float kSlidAway = 0.05F;  // of the thinner solid's size
constexpr float kSamePoint = 0.2F;

/// Grows with the area that four points span, whatever their order.
float spread(const std::array<ManifoldPoint, 4>& p) {
  const auto diagonals = [&](int a, int b, int c, int d) {
    return length_squared(glm::cross(p[a].position - p[b].position, p[c].position - p[d].position));
  };
  return std::max({diagonals(0, 1, 2, 3), diagonals(0, 2, 1, 3), diagonals(0, 3, 1, 2)});
}

/// Where a new point goes: over one that it repeats, else at the end, else where it leaves the widest support.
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

Manifold accumulate_points(Contact& contact, const TimeOfImpact& encounter) {
  const Manifold& found = encounter.manifold();
  Manifold kept{found.normal, found.distance};
  if (found.count == 0) return kept;
  if (contact.round_a || contact.round_b) return found;
  const int earlier = contact.anchors.empty() ? 0 : contact.count;
  contact.anchors.resize(4);
  for (int i = 0; i < earlier; ++i) {
    const vec3 on_a = encounter.body_a().apply(contact.anchors[i].a);
    const vec3 gap = encounter.body_b().apply(contact.anchors[i].b) - on_a;
    const float separation = glm::dot(gap, found.normal);
    const bool parted = separation > 2 * encounter.margin();
    if (parted || glm::length(gap - separation * found.normal) > kSlidAway * encounter.size()) continue;
    contact.anchors[kept.count] = contact.anchors[i];
    kept.points[kept.count++] = {on_a + 0.5F * gap, std::max(separation, found.distance)};
  }
  const ManifoldPoint& fresh = found.points[0];
  const int place = place_for(fresh, kept, encounter.size());
  const vec3 half_gap = 0.5F * fresh.separation * found.normal;
  contact.anchors[place] = {encounter.body_a().to_local(fresh.position - half_gap),
                            encounter.body_b().to_local(fresh.position + half_gap)};
  kept.points[place] = fresh;
  kept.count = std::max(kept.count, place + 1);
  return kept;
}

}  // namespace mulli
