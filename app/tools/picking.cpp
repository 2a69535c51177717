#include "tools/picking.hpp"

#include "document/bounds.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace mulli::app {
namespace {

constexpr float kParticleReach = 9;  ///< pixels
constexpr float kLinkReach = 5;      ///< pixels

float cross(const glm::vec2& a, const glm::vec2& b) { return a.x * b.y - a.y * b.x; }

/// Looks on screen for the particle that a pixel is meant for, where a ray would slip past it.
class NearMiss {
 public:
  /// `farthest` is the distance of what hides things at the pixel, m.
  NearMiss(const World& world, const View& view, const glm::vec2& pixel, float farthest)
      : world_(world), view_(view), pixel_(pixel), farthest_(farthest) {}

  std::optional<CastHit> find() {
    for (const ParticleId id : world_.all<ParticleId>()) {
      if (const auto at = offset(id); at && glm::length(*at) < kParticleReach) offer(id);
    }
    if (!best_) try_links();
    if (!best_) try_skins();
    return best_;
  }

 private:
  void try_links() {
    for (const LinkId id : world_.all<LinkId>()) {
      const LinkDef link = world_.get(id);
      const ParticleId* first = std::get_if<ParticleId>(&link.a);
      const ParticleId* second = std::get_if<ParticleId>(&link.b);
      const auto a = first != nullptr ? offset(*first) : std::nullopt;
      const auto b = second != nullptr ? offset(*second) : std::nullopt;
      if (!a || !b || a == b) continue;
      const float share = std::clamp(glm::dot(*a, *a - *b) / glm::dot(*a - *b, *a - *b), 0.0F, 1.0F);
      if (glm::length(glm::mix(*a, *b, share)) < kLinkReach) offer(share < 0.5F ? *first : *second);
    }
  }

  void try_skins() {
    for (const AggregateId id : world_.all<AggregateId>()) {
      const std::vector<ParticleId> particles = world_.get(id).particles;
      for (const glm::uvec3& triangle : world_.triangles(id)) {
        const std::array corners{particles[triangle.x], particles[triangle.y], particles[triangle.z]};
        const auto a = offset(corners[0]);
        const auto b = offset(corners[1]);
        const auto c = offset(corners[2]);
        if (!a || !b || !c || cross(*a, *b) * cross(*b, *c) <= 0 || cross(*b, *c) * cross(*c, *a) <= 0) continue;
        for (const ParticleId corner : corners) offer(corner);
      }
    }
  }

  /// From the pixel; nothing for a particle that cannot be seen.
  [[nodiscard]] std::optional<glm::vec2> offset(ParticleId id) const {
    const glm::dvec3 position = world_.position(id);
    const std::optional<glm::vec2> seen = view_.project(position);
    if (!seen || glm::length(view_.relative(position)) > farthest_) return std::nullopt;
    return *seen - pixel_;
  }

  void offer(ParticleId id) {
    const float pixels = glm::length(offset(id).value());
    if (best_ && pixels >= best_pixels_) return;
    best_ = CastHit{id, world_.position(id)};
    best_pixels_ = pixels;
  }

  const World& world_;
  const View& view_;
  glm::vec2 pixel_;
  float farthest_;
  std::optional<CastHit> best_;
  float best_pixels_ = 0;
};

}  // namespace

bool is_static(const World& world, const Target& target) {
  const BodyId* body = std::get_if<BodyId>(&target);
  return body != nullptr && world.get(*body).type == BodyType::Static;
}

std::optional<CastHit> pick(const World& world, const View& view, const glm::vec2& pixel) {
  const std::optional<CastHit> solid = world.cast_ray(view.ray(pixel));
  std::optional<CastHit> any = world.cast_ray(view.ray(pixel), {.intangible = true});
  for (const std::optional<CastHit>& hit : {any, solid}) {
    if (hit && !is_static(world, hit->target)) return hit;
  }
  if (auto near = NearMiss(world, view, pixel, solid ? 1.05F * solid->distance : kUnlimited).find()) return near;
  if (any && is_floor(world.get(std::get<BodyId>(any->target)))) return std::nullopt;
  return any;
}

}  // namespace mulli::app
