#include "tools/support/picking.hpp"

#include "document/edit/bounds.hpp"
#include "document/edit/connections.hpp"
#include "document/edit/groups.hpp"
#include "draw/markers.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace mulli::app {
namespace {

constexpr float kParticleReach = 9;  ///< pixels
constexpr float kLinkReach = 5;      ///< pixels
constexpr float kMarkerReach = 8;    ///< pixels

float cross(const glm::vec2& a, const glm::vec2& b) { return a.x * b.y - a.y * b.x; }

/// Picks a particle by its distance on screen, for particles, links and skins that a ray cast would miss.
class NearParticlePicker {
 public:
  /// `farthest` is the distance to the surface that occludes things at the pixel, m.
  NearParticlePicker(const Document& document, const View& view, const glm::vec2& pixel, float farthest)
      : world_(document.world()), hidden_(document.hidden()), view_(view), pixel_(pixel), farthest_(farthest) {}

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
      if (distance_to_segment(glm::vec2(0), *a, *b) < kLinkReach)
        offer(glm::length(*a) < glm::length(*b) ? *first : *second);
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

  /// Returns a particle's offset from the pixel on screen, or nothing if it is not visible.
  [[nodiscard]] std::optional<glm::vec2> offset(ParticleId id) const {
    const glm::dvec3 position = world_.position(id);
    const std::optional<glm::vec2> seen = view_.project(position);
    if (!seen || hidden_.contains(id) || glm::length(view_.relative(position)) > farthest_) return std::nullopt;
    return *seen - pixel_;
  }

  void offer(ParticleId id) {
    const float pixels = glm::length(offset(id).value());
    if (best_ && pixels >= best_pixels_) return;
    best_ = CastHit{id, world_.position(id)};
    best_pixels_ = pixels;
  }

  const World& world_;
  const std::set<Thing>& hidden_;
  const View& view_;
  glm::vec2 pixel_;
  float farthest_;
  std::optional<CastHit> best_;
  float best_pixels_ = 0;
};

/// Returns the joint or thruster nearest to a pixel. Occlusion is ignored, because they may be inside a body.
std::optional<Thing> nearest_joint_or_thruster(const World& world, const View& view, const glm::vec2& pixel) {
  std::optional<Thing> nearest;
  float least = kMarkerReach;
  for (const Thing& thing : all_things(world)) {
    if (!is_one_of<JointId, ThrusterId>(thing)) continue;
    const std::optional<glm::vec2> seen = view.project(bounds_of(world, thing).centre());
    const float pixels =
        seen ? glm::distance(*seen, pixel) / (std::holds_alternative<JointId>(thing) ? 1.0F : 2.0F) : least;
    if (pixels < least) std::tie(nearest, least) = std::pair(thing, pixels);
  }
  return nearest;
}

/// Returns whether a line passes a pixel nearer than `farthest`, m. Its ends are left to what they are tied to.
bool passes(const View& view, const glm::dvec3& a, const glm::dvec3& b, const glm::vec2& pixel, float farthest) {
  const auto from = view.project(a);
  const auto to = view.project(b);
  if (!from || !to || distance_to_segment(pixel, *from, *to) > kLinkReach) return false;
  const float end = std::min(glm::distance(pixel, *from), glm::distance(pixel, *to));
  const double share = glm::distance(pixel, *from) / std::max(glm::distance(*from, *to), 1.0F);
  return end >= kParticleReach && glm::length(view.relative(glm::mix(a, b, share))) <= farthest;
}

/// Returns the link or matter at a pixel, if it is nearer than `farthest`, m.
std::optional<Thing> thin_thing_at(const World& world, const View& view, const glm::vec2& pixel, float farthest) {
  for (const LinkId id : world.all<LinkId>()) {
    const std::vector<glm::dvec3> path = world.points(id);
    const auto is_hit = [&](const glm::dvec3& a, const glm::dvec3& b) { return passes(view, a, b, pixel, farthest); };
    if (std::ranges::adjacent_find(path, is_hit) == path.end()) continue;
    const LinkDef link = world.get(id);
    if (!link.via.empty()) return id;
    const Thing whole = top_level(world, thing_of(link.a));
    return whole == top_level(world, thing_of(link.b)) ? whole : id;
  }
  for (const MatterId id : world.all<MatterId>()) {
    for (const glm::dvec3& grain : world.points(id)) {
      const auto seen = view.project(grain);
      if (seen && glm::distance(*seen, pixel) < kMarkerReach && glm::length(view.relative(grain)) < farthest) return id;
    }
  }
  return std::nullopt;
}

}  // namespace

bool is_static(const World& world, const Target& target) {
  const BodyId* body = std::get_if<BodyId>(&target);
  return body != nullptr && world.get(*body).type == BodyType::Static;
}

std::optional<CastHit> surface_at(const Document& document, const View& view, const glm::vec2& pixel,
                                  const QueryFilter& filter) {
  if (document.hidden().empty()) return document.world().cast_ray(view.ray(pixel), filter);
  for (const CastHit& hit : document.world().cast_ray_all(view.ray(pixel), filter)) {
    if (!document.hidden().contains(owner(hit.target))) return hit;
  }
  return std::nullopt;
}

std::optional<CastHit> pick(const Document& document, const View& view, const glm::vec2& pixel) {
  const World& world = document.world();
  const std::optional<CastHit> solid = surface_at(document, view, pixel);
  std::optional<CastHit> any = surface_at(document, view, pixel, {.intangible = true});
  for (const std::optional<CastHit>& hit : {any, solid}) {
    if (hit && !is_static(world, hit->target)) return hit;
  }
  if (auto near = NearParticlePicker(document, view, pixel, solid ? 1.05F * solid->distance : kUnlimited).find())
    return near;
  if (any && is_floor(world.get(std::get<BodyId>(any->target)))) return std::nullopt;
  return any;
}

std::optional<GrabHair> pick_hair(const Document& document, const View& view, const glm::vec2& pixel) {
  constexpr float kLockRadius = 14;  // pixels
  const World& world = document.world();
  const std::optional<CastHit> solid = surface_at(document, view, pixel);
  std::optional<GrabHair> nearest;
  float least = kUnlimited;
  for (const HairId id : world.all<HairId>()) {
    if (document.hidden().contains(id)) continue;
    const HairDef def = world.get(id);
    const float farthest =
        solid ? solid->distance - (is_static(world, solid->target) ? 0 : def.length / 3) : kUnlimited;
    const std::vector<glm::dvec3> points = world.points(id);
    for (std::size_t i = 1; i < points.size(); ++i) {
      const float distance = glm::length(view.relative(points[i]));
      if (i % def.resolution == 0 || distance > std::min(farthest, least)) continue;
      const auto from = view.project(points[i - 1]);
      const auto to = view.project(points[i]);
      if (!from || !to || distance_to_segment(pixel, *from, *to) > kLinkReach) continue;
      least = distance;
      nearest = {id, points[i], kLockRadius * view.pixel_size(view.depth(points[i]))};
    }
  }
  return nearest;
}

std::optional<Thing> pick_thing(const Document& document, const View& view, const glm::vec2& pixel) {
  const World& world = document.world();
  const auto shown = [&](const std::optional<Thing>& thing) {
    return thing && document.hidden().contains(*thing) ? std::nullopt : thing;
  };
  if (const auto marker = shown(pick_marker(world, view, pixel, document.selection()))) return marker;
  if (const auto fitting = shown(nearest_joint_or_thruster(world, view, pixel))) return fitting;
  const std::optional<CastHit> solid = surface_at(document, view, pixel);
  const std::optional<CastHit> hit = pick(document, view, pixel);
  const std::optional<Thing> thin =
      shown(thin_thing_at(world, view, pixel, solid.value_or(CastHit{.distance = kUnlimited}).distance));
  if (!hit) return thin;
  return thin && !std::holds_alternative<AggregateId>(*thin) ? *thin : owner(hit->target);
}

bool is_selected(const Document& document, const Thing& thing) {
  return document.selection().contains(thing) || document.selection().contains(top_level(document.world(), thing));
}

void select_at(Document& document, const View& view, const glm::vec2& pixel, bool extend, bool double_click) {
  const World& world = document.world();
  const std::optional<Thing> thing = pick_thing(document, view, pixel);
  if (!thing) return extend ? void() : document.select({});
  const Thing whole = top_level(world, *thing);
  if (double_click && is_solid(whole)) {
    const std::set<Thing> connected = connected_component(world, all_connections(world), {whole});
    std::set<Thing> top_levels = top_level_things(world, {connected.begin(), connected.end()});
    if (extend) top_levels.insert(document.selection().begin(), document.selection().end());
    return document.select(std::move(top_levels));
  }
  std::set<Thing> group = whole_of(document, *thing);
  if (group.size() > 1 && !document.selection().contains(whole)) {
    if (extend) group.insert(document.selection().begin(), document.selection().end());
    return document.select(std::move(group));
  }
  document.pick(!extend && document.selection() == std::set{whole} ? *thing : whole, extend);
}

std::set<Thing> whole_of(const Document& document, const Thing& thing) {
  const Thing whole = top_level(document.world(), thing);
  const GroupDef* group = group_of(document.info(), whole);
  return group != nullptr ? members_of(document.world(), *group) : std::set{whole};
}

std::set<Thing> things_within(const World& world, const View& view, const glm::vec2& from, const glm::vec2& to) {
  std::set<Thing> found = top_level_things(world, all_except_floors(world));
  std::erase_if(found, [&](const Thing& thing) {
    const std::optional<glm::vec2> seen = view.project(bounds_of(world, thing).centre());
    return !seen || glm::clamp(*seen, glm::min(from, to), glm::max(from, to)) != *seen;
  });
  return found;
}

float distance_to_segment(const glm::vec2& pixel, const glm::vec2& from, const glm::vec2& to) {
  const glm::vec2 along = to - from;
  const float share = glm::dot(pixel - from, along) / std::max(glm::dot(along, along), 1e-6F);
  return glm::distance(pixel, from + std::clamp(share, 0.0F, 1.0F) * along);
}

}  // namespace mulli::app
