#include "tools/support/link_building.hpp"

#include "document/edit/connections.hpp"

#include <glm/geometric.hpp>

namespace mulli::app {

bool exists(const World& world, const Spot& spot) { return !spot.target || contains(world, owner(*spot.target)); }

glm::ivec2 grid_point(const ClothDef& cloth, ClothPoint point) {
  return {point.index % cloth.resolution.x, point.index / cloth.resolution.x};
}

void let_go_of(ClothDef& cloth, const glm::ivec2& place) {
  std::erase(cloth.pins, place);
  std::erase_if(cloth.clips, [&](const ClothClip& old) { return old.point == place; });
}

void clip(Document& document, ClothPoint point, BodyId body, const glm::dvec3& where) {
  ClothDef cloth = document.world().get(point.cloth);
  const glm::ivec2 place = grid_point(cloth, point);
  let_go_of(cloth, place);
  cloth.clips.push_back({place, body, anchor_at(document.world(), body, where)});
  document.edit(SetFields{"clip", {{point.cloth, "pins", cloth.pins}, {point.cloth, "clips", cloth.clips}}});
}

LinkEnd end_at(Document& document, const Spot& spot, const ParticleDef& in_air) {
  if (const auto* body = spot.on<BodyId>()) return *body;
  if (const auto* particle = spot.on<ParticleId>()) return *particle;
  ParticleDef def = in_air;
  def.position = spot.point;
  return std::get<ParticleId>(document.edit(Create{"add particle", {def}}).front());
}

LinkDef link_between(const World& world, LinkType type, const LinkEnd& a, const glm::dvec3& from, const LinkEnd& b,
                     const glm::dvec3& to) {
  return {.type = type, .a = a, .b = b, .anchor_a = anchor_at(world, a, from), .anchor_b = anchor_at(world, b, to)};
}

void draw_spot(const Spot& spot, Marks& marks) {
  marks.dot(spot.point, spot.target ? kHotColor : kToolColor, spot.target ? 4.5F : 6, spot.target ? 16 : 4);
}

void draw_span(const glm::dvec3& from, const glm::dvec3& to, Marks& marks) {
  marks.line({from, to}, kToolColor);
  marks.label((from + to) / 2.0, with_unit(snapped(glm::distance(from, to), 0.01), " m"));
}

}  // namespace mulli::app
