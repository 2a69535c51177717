#include "scene/limit_check.hpp"

#include <mulli/internal/solids.hpp>

#include "api/checks.hpp"
#include "geometry/solids/decomposition.hpp"
#include "soft/aggregates/blueprint.hpp"
#include "step/pouring.hpp"

#include <algorithm>

namespace mulli::scene {
namespace {

template <class List>
double length_of(const List& list) {
  return static_cast<double>(list.size());
}

double parts_of(const Shape& shape) {
  if (const auto* mesh = std::get_if<Mesh>(&shape)) return length_of(mesh->triangles);
  if (const auto* hull = std::get_if<Hull>(&shape)) return length_of(hull->points);
  if (const auto* compound = std::get_if<Compound>(&shape)) return length_of(compound->parts);
  return 1;
}

/// Each use of a compound makes a collider for each part, and each use of a hull visits its points. A body's mesh is
/// one collider whose bounds are known, and nothing else may use a mesh.
double cost_of_use(const Shape& shape) {
  if (const auto* hull = std::get_if<Hull>(&shape)) return length_of(hull->points);
  double cost = 0;
  if (const auto* compound = std::get_if<Compound>(&shape)) {
    for (const CompoundPart& part : compound->parts) {
      const auto* hull = std::get_if<Hull>(&part.shape);
      cost += hull != nullptr ? length_of(hull->points) : 1;
    }
  }
  return cost;
}

}  // namespace

double most_alive(const EmitterDef& def) {
  constexpr double kCausesInASecond = 60;  // hits, deaths or metres
  const double life = def.life.max + (def.on_hit == EffectHit::Stick ? def.stain_life : 0.0);
  double peak = def.rate_curve.empty() ? 1 : 0;
  for (const vec2& point : def.rate_curve) peak = std::max<double>(peak, point.y);
  double births = std::max<double>(def.count, def.rate) * kCausesInASecond * (life + 1);
  if (def.when == EmitterTrigger::Steady) births = def.rate * peak * (life + 1);  // a step lasts up to a second
  if (def.when == EmitterTrigger::Burst) births = def.count;
  if (def.when == EmitterTrigger::Pulses && def.period > 0) births = def.count * ((life + 1) / def.period + 1);
  return std::clamp<double>(births, 0, def.cap);
}

template <class Def, class Visit>
void SceneLimitCheck::each(std::string_view key, const Visit& visit) const {
  for (const Json& entry : reader_.entries(key)) {
    Def def;
    reader_.read_object(entry, fields(def));
    // An emitter cannot be checked without the body that it rides on.
    if constexpr (!std::is_same_v<Def, EmitterDef>) reader_.with_location(entry, [&] { check(def); });
    visit(entry, def);
  }
}

void SceneLimitCheck::add(const Json& entry, double amount, std::size_t Limits::*limit, std::string_view what,
                          double& sum) const {
  sum += amount;
  if (sum > static_cast<double>(limits_.*limit)) reader_.fail(entry, past_limit(limits_.*limit, what));
}

void SceneLimitCheck::count_ahead(bool planar) {
  // `prescan_json` has checked the text, but not what overrides have added to it.
  for (const Json& list : reader_.root().items) {
    const std::size_t most = limits_.entries(list.key);
    if (list.items.size() > most) reader_.fail(list, past_limit(most, "entries in this list"));
  }
  for (const char* key : {"bodies", "aggregates"}) {
    for (const Json& entry : reader_.entries(key)) count_shape(entry);
  }
  reader_.defer_references_from(0);  // nothing is there to refer to yet
  count_cloth_and_hair();
  count_matter_and_effects(planar);
  count_aggregates(planar);
}

void SceneLimitCheck::count_roots(const Json& entry, const HairDef& def, const Shape& scalp) {
  add(entry, def.strands * parts_of(scalp), &Limits::root_searches,
      "for strands of hair times the triangles, points or parts of their bodies", root_searches_);
}

void SceneLimitCheck::count_solid(const Json& entry, const BodyDef& def) {
  constexpr double kMostGenerated = 2304;  // the triangles of a ring
  const Shape& shape = def.shared_shape ? *def.shared_shape : def.shape;
  const auto* field = std::get_if<HeightField>(&shape);
  if (!internal::has_mesh(shape)) return;
  const bool is_generated = !def.shared_shape && !std::holds_alternative<Mesh>(shape);
  const double triangles =
      field != nullptr ? 2.0 * std::clamp(field->resolution.x, 0, 1024) * std::clamp(field->resolution.y, 0, 1024)
                       : kMostGenerated;
  add(entry, (is_generated ? triangles : 0) + (def.type != BodyType::Static ? double{kMostPieces} : 0),
      &Limits::named_shape_uses,
      "parts, points and triangles of named, generated and moving concave shapes, counted at each use",
      named_shape_uses_);
}

void SceneLimitCheck::count_shape(const Json& owner) {
  const Json* shape = owner.find("shape");
  if (shape == nullptr) return;
  if (shape->kind == Json::Kind::Text) {
    add(*shape, cost_of_use(*reader_.named_shape(*shape)), &Limits::named_shape_uses,
        "parts and points of named shapes, counted at each use", named_shape_uses_);
  }
  if (const Json* file = shape->find("file")) {
    const Mesh& mesh = reader_.obj_file(*file);
    add(*file, length_of(mesh.vertices) + length_of(mesh.triangles), &Limits::obj_elements,
        "vertices and triangles from OBJ files", obj_elements_);
  }
  if (const Json* parts = shape->find("parts")) {
    for (const Json& part : parts->items) count_shape(part);
  }
}

void SceneLimitCheck::count_aggregates(bool planar) const {
  double particles = length_of(reader_.entries("particles"));
  double links = length_of(reader_.entries("links"));
  each<AggregateDef>("aggregates", [&](const Json& entry, const AggregateDef& def) {
    if (!def.particles.empty()) return;
    const Blueprint blueprint = reader_.with_location(entry, [&] { return make_blueprint(def, planar); });
    add(entry, length_of(blueprint.particles), &Limits::things, "particles in a scene", particles);
    add(entry, length_of(blueprint.links), &Limits::things, "links in a scene", links);
  });
}

void SceneLimitCheck::count_cloth_and_hair() const {
  double cloth = 0;
  each<ClothDef>("cloths", [&](const Json& entry, const ClothDef& def) {
    const double points = def.vertices.empty()
                              ? def.resolution.x * def.resolution.y
                              : static_cast<double>(std::max(def.vertices.size(), def.triangles.size() / 2));
    add(entry, points, &Limits::cloth_points, "points of cloth in a scene", cloth);
  });
  double hair = 0;
  each<HairDef>("hair", [&](const Json& entry, const HairDef& def) {
    add(entry, def.strands * def.resolution, &Limits::hair_points, "points of hair in a scene", hair);
  });
}

void SceneLimitCheck::count_matter_and_effects(bool planar) const {
  double grains = 0;
  double room = 0;  // the grains that emitters may still pour
  double largest_room = 0;
  each<MatterDef>("matter", [&](const Json& entry, const MatterDef& def) {
    const dvec3 block = block_counts(def, planar);
    const double count =
        std::min<double>(def.points.empty() ? block.x * block.y * block.z : length_of(def.points), def.cap);
    add(entry, count, &Limits::grains, "grains and drops in a scene", grains);
    room += def.cap - count;
    largest_room = std::max(largest_room, def.cap - count);
  });
  double effects = 0;
  each<EmitterDef>("emitters", [&](const Json& entry, const EmitterDef& def) {
    if (entry.find("pours") == nullptr) {
      return add(entry, most_alive(def), &Limits::effect_particles,
                 R"(effect particles alive at once; give emitters a lower "cap")", effects);
    }
    const double poured = std::min(room, largest_room);
    room -= poured;
    add(entry, poured, &Limits::grains, R"(grains and drops in a scene; give poured matter a lower "cap")", grains);
  });
}

}  // namespace mulli::scene
