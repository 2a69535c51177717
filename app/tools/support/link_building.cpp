#include "tools/support/link_building.hpp"

#include "document/edit/connections.hpp"

#include <glm/geometric.hpp>

namespace mulli::app {

bool exists(const World& world, const PickPoint& picked) {
  return !picked.target || contains(world, owner(*picked.target));
}

glm::ivec2 grid_point(const ClothDef& cloth, ClothPoint point) {
  return {point.index % cloth.resolution.x, point.index / cloth.resolution.x};
}

void unpin(ClothDef& cloth, const glm::ivec2& place) {
  std::erase(cloth.pins, place);
  std::erase_if(cloth.clips, [&](const ClothClip& old) { return old.point == place; });
}

void clip(Document& document, ClothPoint point, BodyId body, const glm::dvec3& where) {
  ClothDef cloth = document.world().get(point.cloth);
  const glm::ivec2 place = grid_point(cloth, point);
  unpin(cloth, place);
  cloth.clips.push_back({place, body, anchor_at(document.world(), body, where)});
  document.edit(SetFields{"clip", {{point.cloth, "pins", cloth.pins}, {point.cloth, "clips", cloth.clips}}});
}

LinkEnd end_at(Document& document, const PickPoint& picked, const ParticleDef& in_air) {
  if (const auto* body = picked.on<BodyId>()) return *body;
  if (const auto* particle = picked.on<ParticleId>()) return *particle;
  ParticleDef def = in_air;
  def.position = picked.point;
  return std::get<ParticleId>(document.edit(Create{"add particle", {def}}).front());
}

LinkEnd link_end_at(Document& document, const PickPoint& picked) {
  return end_at(document, picked, {.radius = kPointRadius, .pinned = true, .collide = false});
}

LinkDef link_between(const World& world, LinkType type, const LinkEnd& a, const glm::dvec3& from, const LinkEnd& b,
                     const glm::dvec3& to) {
  return {.type = type, .a = a, .b = b, .anchor_a = anchor_at(world, a, from), .anchor_b = anchor_at(world, b, to)};
}

void draw_pick_point(const PickPoint& picked, Annotations& annotations) {
  annotations.dot(picked.point, picked.target ? kHighlightColor : kToolColor, picked.target ? 4.5F : 6,
                  picked.target ? 16 : 4);
}

void draw_span(const glm::dvec3& from, const glm::dvec3& to, Annotations& annotations) {
  annotations.line({from, to}, kToolColor);
  annotations.label((from + to) / 2.0, with_unit(snapped(glm::distance(from, to), 0.01), " m"));
}

}  // namespace mulli::app
