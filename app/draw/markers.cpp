#include "draw/markers.hpp"

#include "document/edit/connections.hpp"
#include "draw/list/palette.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace mulli::app {
namespace {

using glm::vec3;

constexpr float kMarker = 7;      ///< radius, pixels
constexpr float kPickReach = 10;  ///< pixels
constexpr vec3 kX{1, 0, 0};
constexpr vec3 kY{0, 1, 0};
constexpr vec3 kZ{0, 0, 1};

struct Marker {
  Thing thing;
  glm::dvec3 place{0};  ///< m
  glm::quat rotation = kNoRotation;
};

template <class IdType, class Def>
Marker marker_of(const World& world, IdType id, const Def& def) {
  if (!def.body) return {id, def.position};
  return {id, anchor_point(world, def.body, def.anchor), world.rotation(def.body)};
}

/// Returns whether an emitter has a position to mark. One that emits at impacts or from other particles has none,
/// unless it is attached to a body.
bool has_marker(const EmitterDef& def) { return def.body || def.when < EmitterTrigger::Impact; }

/// Builds a wireframe mesh in local space.
class Wire {
 public:
  void line(const vec3& from, const vec3& to) {
    for (const vec3& end : {from, to}) {
      mesh_.indices.push_back(mesh_.vertices.size());
      mesh_.vertices.push_back({end, kY});
    }
  }

  void polygon(const vec3& centre, const vec3& u, const vec3& v, int sides = 48) {
    const auto at = [&](int corner) {
      const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(corner) / static_cast<float>(sides);
      return centre + u * std::cos(angle) + v * std::sin(angle);
    };
    for (int side = 0; side < sides; ++side) line(at(side), at(side + 1));
  }

  void ball(float radius) {
    polygon(vec3(0), kX * radius, kY * radius);
    polygon(vec3(0), kY * radius, kZ * radius);
    polygon(vec3(0), kZ * radius, kX * radius);
  }

  /// Adds a truncated cone about y. Each end is given as (radius, height).
  void tube(const glm::vec2& bottom, const glm::vec2& top) {
    for (const glm::vec2& end : {bottom, top}) polygon(kY * end.y, kX * end.x, kZ * end.x);
    for (const vec3& out : {kX, -kX, kZ, -kZ}) line(out * bottom.x + kY * bottom.y, out * top.x + kY * top.y);
  }

  void box(const vec3& half) {
    for (int edge = 0; edge < 12; ++edge) {
      vec3 from = half;
      from[(edge / 4 + 1) % 3] *= (edge & 1) != 0 ? -1 : 1;
      from[(edge / 4 + 2) % 3] *= (edge & 2) != 0 ? -1 : 1;
      vec3 to = from;
      to[edge / 4] *= -1;
      line(from, to);
    }
  }

  void zone(const Zone& zone) {
    const float skin = zone.thickness / 2;
    const auto drum = [&](float radius, float half) { tube({radius, -half}, {radius, half}); };
    switch (zone.type) {
      case ZoneType::Point: return ball(skin);
      case ZoneType::Line: return drum(skin, zone.length / 2);
      case ZoneType::Disc: return drum(zone.radius, skin);
      case ZoneType::Ring: drum(std::max(zone.radius - skin, 0.0F), skin); return drum(zone.radius + skin, skin);
      case ZoneType::Rectangle: return box({zone.size.x / 2, skin, zone.size.z / 2});
      case ZoneType::Sphere: return ball(zone.radius);
      case ZoneType::Shell: ball(std::max(zone.radius - skin, 0.0F)); return ball(zone.radius + skin);
      case ZoneType::Box: return box(zone.size / 2.0F);
      case ZoneType::Cone: return tube({0, 0}, {zone.radius, zone.length});
      case ZoneType::Cylinder: return drum(zone.radius, zone.length / 2);
      case ZoneType::Surface: return;
    }
  }

  void add_to(DrawList& list, const vec3& position, const glm::quat& rotation, const Color& color) {
    if (mesh_.indices.empty()) return;
    list.add(Material::Overlay, std::make_shared<MeshData>(std::move(mesh_)),
             {.position = position, .rotation = rotation, .color = color});
  }

 private:
  MeshData mesh_{.lines = true};
};

class MarkerBuilder {
 public:
  MarkerBuilder(const Marker& marker, bool selected, const PrimitiveMeshes& meshes, DrawList& list)
      : marker_(marker),
        selected_(selected),
        meshes_(meshes),
        list_(list),
        position_(list.view.relative(marker.place)),
        pixel_(list.view.pixel_size(list.view.depth(marker.place))) {}

  void paint(const EmitterDef& def, bool full) {
    badge(24, full ? palette::kContactDeep : palette::kEmitter, def.enabled);
    if (!selected_) return;
    outline(def.zone, palette::kEmitter);
    for (const Zone& zone : def.kill_zones) outline(zone, palette::kContactDeep);
    if (def.aim == EmitterAim::Direction && !def.velocity_zone) arrow(def.direction, palette::kEmitter);
  }

  void paint(const ForceFieldDef& def) {
    using enum ForceFieldType;
    badge(4, palette::kField, def.enabled);
    if (!selected_) return;
    if (def.zone) outline(*def.zone, palette::kField);
    const Color faint = 0.6F * palette::kField;
    if (def.type == Attractor || def.type == Explosion)
      outline({.type = ZoneType::Sphere, .radius = def.radius}, faint);
    if (def.type == Vortex) {
      const glm::quat turn(kY, glm::normalize(def.direction));
      outline({.type = ZoneType::Disc, .rotation = turn, .radius = def.radius}, faint);
    }
    if (def.type == Gravity || def.type == Wind || def.type == Vortex) arrow(def.direction, palette::kField);
  }

 private:
  /// Draws the marker's icon: a ring or a diamond, with a dot in it if the thing is enabled.
  void badge(int sides, const Color& own, bool on) {
    if (pixel_ <= 0) return;
    const Color color = selected_ ? palette::kPointer : own;
    Wire wire;
    wire.polygon(vec3(0), list_.view.right() * (kMarker * pixel_), list_.view.up() * (kMarker * pixel_), sides);
    wire.add_to(list_, position_, kNoRotation, color);
    if (on) list_.add(Material::Overlay, meshes_.capsule(2), {position_, kNoRotation, vec3(0), 2 * pixel_, own});
  }

  void outline(const Zone& zone, const Color& color) {
    Wire wire;
    wire.zone(zone);
    wire.add_to(list_, position_ + marker_.rotation * zone.position, marker_.rotation * glm::normalize(zone.rotation),
                color);
  }

  void arrow(const vec3& direction, const Color& color) {
    if (pixel_ <= 0) return;
    const auto along = [&](float pixels) {
      return marker_.place + glm::dvec3(marker_.rotation * glm::normalize(direction) * (pixels * pixel_));
    };
    list_.add(Material::Overlay, meshes_.cylinder(1),
              between(list_.view, along(kMarker), along(34), 0.8F * pixel_, color));
    list_.add(Material::Overlay, meshes_.cone, between(list_.view, along(34), along(44), 3.5F * pixel_, color));
  }

  const Marker& marker_;
  bool selected_;
  const PrimitiveMeshes& meshes_;
  DrawList& list_;
  vec3 position_;
  float pixel_;  ///< m
};

}  // namespace

void paint_markers(const Document& document, const PrimitiveMeshes& meshes, DrawList& list) {
  const World& world = document.world();
  for (const EmitterId id : world.all<EmitterId>()) {
    const EmitterDef def = world.get(id);
    const bool selected = document.selection().contains(id);
    if (selected || (has_marker(def) && !document.hidden().contains(id)))
      MarkerBuilder(marker_of(world, id, def), selected, meshes, list).paint(def, world.effects(id).full);
  }
  for (const ForceFieldId id : world.all<ForceFieldId>()) {
    if (document.hidden().contains(id)) continue;
    const ForceFieldDef def = world.get(id);
    MarkerBuilder(marker_of(world, id, def), document.selection().contains(id), meshes, list).paint(def);
  }
}

std::optional<Thing> pick_marker(const World& world, const View& view, const glm::vec2& pixel,
                                 const std::set<Thing>& selected) {
  std::vector<Thing> near;
  const auto offer = [&](const Marker& marker) {
    const std::optional<glm::vec2> seen = view.project(marker.place);
    if (seen && glm::distance(*seen, pixel) < kPickReach) near.push_back(marker.thing);
  };
  for (const EmitterId id : world.all<EmitterId>()) {
    const EmitterDef def = world.get(id);
    if (has_marker(def) || selected.contains(id)) offer(marker_of(world, id, def));
  }
  for (const ForceFieldId id : world.all<ForceFieldId>()) offer(marker_of(world, id, world.get(id)));
  if (near.empty()) return std::nullopt;
  const auto current = std::ranges::find_if(near, [&](const Thing& thing) { return selected.contains(thing); });
  return near.end() - current > 1 ? *std::next(current) : near.front();
}

}  // namespace mulli::app
