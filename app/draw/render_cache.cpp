#include "draw/render_cache.hpp"

#include "document/edit/bounds.hpp"
#include "draw/list/palette.hpp"
#include "draw/poses.hpp"

#include <glm/gtc/quaternion.hpp>
#include <mulli/internal/solids.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace mulli::app {
namespace {

/// With more springs than this, coils would be a blur and slow to draw, so all are drawn as lines.
constexpr int kMaxCoils = 500;

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// Gives a part of a body its colour, its texture and its shader.
void style(PartVisual& part, BodyId id, const BodyDef& body) {
  constexpr double kGoldenRatio = 1.618033988749895;  // its multiples spread evenly modulo 1
  part.body = id;
  part.instance.color = body_color(id, body);
  part.instance.seed = static_cast<float>(std::fmod(kGoldenRatio * id.index, 1));
  part.texture = body.material;
  const bool shows_spin = body.type != BodyType::Static && body.material == BodyMaterial::Plain;
  if (part.material == Material::Marked && !shows_spin) part.material = Material::Plain;
  if (is_floor(body)) part.material = Material::Floor;
  if (body.material == BodyMaterial::Glass && !is_floor(body)) part.material = Material::Gel;
  if (!body.sensor && !body.glass) return;
  part.material = Material::Glass;
  part.texture = BodyMaterial::Plain;
}

/// Returns the part for one surface of a body's model. The body's own colour, if it has one, replaces the surface's.
PartVisual surface_part(BodyId id, const BodyDef& body, const ModelSurface& surface, const MeshHandle& mesh) {
  PartVisual part{.material = Material::Faceted, .mesh = mesh};
  style(part, id, body);
  if (surface.color && !body.color) part.instance.color = *surface.color;
  if (part.material == Material::Floor) part.material = Material::Faceted;
  if (part.material != Material::Faceted || !mesh->texture) return part;
  part.material = Material::Painted;
  part.texture = BodyMaterial::Plain;
  return part;
}

/// Gives a conveyor stripes across its motion, about twelve along its length.
void add_stripes(PartVisual& part, const BodyDef& body) {
  const float speed = glm::length(body.surface_velocity);
  if (!(speed > 1e-6F)) return;
  const glm::vec3 way = body.surface_velocity / speed;
  const float period = std::min(glm::dot(glm::vec3(bounds_of(body.shape).size()), glm::abs(way)) / 12, 1.0F);
  if (!(period > 0)) return;
  part.instance.stripes = {glm::conjugate(part.instance.rotation) * way / period, 0};
  part.stripe_rate = speed / period;
}

ParticleVisual visual_of(const World& world, ParticleId id) {
  const ParticleDef def = world.get(id);
  return {id, def.radius, def.pinned, def.color.value_or(def.pinned ? palette::kSteel : palette::kThings[0])};
}

ClothVisual visual_of(const World& world, ClothId id) {
  constexpr float kSquares = 10;  // chequer squares along the longer edge
  const ClothDef def = world.get(id);
  const bool is_mesh = !def.vertices.empty();
  const glm::vec3 edges =
      is_mesh ? glm::vec3(bounds_of(Hull{def.vertices}).size()) : glm::vec3(glm::length(def.u), glm::length(def.v), 0);
  const float longer = std::max({edges.x, edges.y, edges.z});
  const glm::vec2 squares = glm::max(glm::round(kSquares * edges / longer), 1.0F);
  ClothVisual visual{
      .id = id, .pin_radius = longer / 110, .color = def.color.value_or(palette::for_index(id.index + 3))};
  // A mesh gets its chequer by a slanting projection, which no face that lies along the axes is edge on to.
  for (const glm::vec3& at : def.vertices)
    visual.mesh.vertices.push_back({.uv = glm::vec3(at.x + at.z / 2, at.y + at.z, 0) * (kSquares / longer)});
  for (int j = 0; j < def.resolution.y && !is_mesh; ++j) {
    for (int i = 0; i < def.resolution.x; ++i) {
      visual.mesh.vertices.push_back({.uv = {squares * glm::vec2(i, j) / glm::vec2(def.resolution - 1), 0}});
    }
  }
  for (const ClothClip& clip : def.clips) visual.pins.push_back(clip.point.y * def.resolution.x + clip.point.x);
  for (const glm::ivec2& pin : def.pins) visual.pins.push_back(pin.y * def.resolution.x + pin.x);
  return visual;
}

/// Hair with fewer strands gets wider ones, so that it covers the same area.
HairVisual visual_of(const World& world, HairId id) {
  const HairDef def = world.get(id);
  const auto diagonal = static_cast<float>(glm::length(bounds_of(world.get(def.body).shape).size()));
  const float width = std::min(0.3F * diagonal / std::sqrt(static_cast<float>(def.strands)), def.length / 40);
  return {id, static_cast<std::size_t>(def.resolution), width, def.color.value_or(palette::kHair)};
}

JointVisual visual_of(const World& world, JointId id) {
  constexpr float kMaxArmRadius = 0.04F;  // m
  const JointDef def = world.get(id);
  JointVisual visual{
      .id = id, .a = def.a, .b = def.b, .frames = def.frames.value_or(JointFrames{}), .radius = kUnlimited};
  // A joint is drawn with an arm to the centre of mass of each moving body. A static body gets no arm.
  const auto arm_end = [&](BodyId body, const JointFrame& frame) {
    if (!body) return glm::vec3(frame.position);
    const BodyDef held = world.get(body);
    const glm::vec3 size(bounds_of(held.shape).size());
    const float middle_extent =
        size.x + size.y + size.z - std::max({size.x, size.y, size.z}) - std::min({size.x, size.y, size.z});
    visual.radius = std::min({visual.radius, middle_extent / 32, kMaxArmRadius});
    return held.type == BodyType::Static ? glm::vec3(frame.position) : local_centre(world, body);
  };
  visual.centre_a = arm_end(def.a, visual.frames.a);
  visual.centre_b = arm_end(def.b, visual.frames.b);
  return visual;
}

LinkVisual visual_of(const World& world, LinkId id) {
  LinkDef def = world.get(id);
  if (const auto* body = std::get_if<BodyId>(&def.a)) def.anchor_a += local_centre(world, *body);
  if (const auto* body = std::get_if<BodyId>(&def.b)) def.anchor_b += local_centre(world, *body);
  return {id, def};
}

EmitterVisual visual_of(const World& world, EmitterId id) { return {id, world.get(id)}; }

template <class Visual>
void fill(std::vector<Visual>& visuals, const World& world) {
  visuals.clear();
  for (const auto id : world.all<decltype(Visual::id)>()) visuals.push_back(visual_of(world, id));
}

}  // namespace

Color body_color(BodyId id, const BodyDef& body) {
  if (body.color) return *body.color;
  if (body.sensor) return palette::kSensor;
  for (const ModelSurface& surface : body.model.surfaces()) {
    if (surface.color) return *surface.color;
  }
  if (body.material != BodyMaterial::Plain) return palette::kMaterials.at(static_cast<std::size_t>(body.material) - 1);
  if (body.strength != kUnlimited) return internal::kBrittleColor;
  if (body.type != BodyType::Static) return palette::for_index(id.index);
  return is_floor(body) ? palette::kFloor : palette::kStatic;
}

/// A visitor that returns the drawable parts of a shape.
class RenderCache::ShapeVisitor {
 public:
  using Parts = std::vector<PartVisual>;
  using Form = PartVisual::Form;

  explicit ShapeVisitor(RenderCache& visuals) : cache_(visuals), old_meshes_(std::exchange(visuals.meshes_, {})) {}

  Parts operator()(const BodyDef& body) {
    const auto* pitch = std::get_if<Cylinder>(&body.shape);
    if (pitch == nullptr || body.teeth == 0) return std::visit(*this, body.shape);
    return cached("gear" + std::to_string(body.teeth) + bytes_of(std::vector{pitch->radius, pitch->length}),
                  [&] { return gear_mesh(*pitch, body.teeth); });
  }
  Parts operator()(const Box& box) {
    return {{Form::Fixed, Material::Edged, cache_.primitives.box, {.scale = box.size / 2.0F}}};
  }
  Parts operator()(const Sphere& sphere) {
    return {{Form::Capsule, Material::Marked, {}, {.scale = glm::vec3(0), .inflate = sphere.radius}}};
  }
  Parts operator()(const Capsule& capsule) {
    return {{Form::Capsule, Material::Plain, {}, {.scale = {0, capsule.length / 2, 0}, .inflate = capsule.radius}}};
  }
  Parts operator()(const Cylinder& c) {
    return {{Form::Cylinder, Material::Marked, {}, {.scale = {c.radius, c.length / 2, c.radius}}}};
  }
  Parts operator()(const Hull& hull) {
    constexpr std::size_t kFewestCurved = 48;  // points; a hull with fewer is taken to have flat faces
    return cached("hull" + bytes_of(hull.points),
                  [&] { return faceted_mesh(triangulate(hull), hull.points.size() >= kFewestCurved); });
  }
  Parts operator()(const Mesh& mesh) {
    return cached("mesh" + bytes_of(mesh.vertices) + bytes_of(mesh.triangles),
                  [&] { return faceted_mesh(mesh, true); });
  }
  template <internal::Generated Solid>
  Parts operator()(const Solid& solid) {
    return (*this)(internal::generated_mesh(solid));
  }
  Parts operator()(const Compound& compound) {
    Parts pieces;
    for (const CompoundPart& part : compound.parts) {
      pieces.push_back(std::visit(*this, part.shape).front());
      pieces.back().instance.position = part.position;
      pieces.back().instance.rotation = part.rotation;
    }
    return pieces;
  }

 private:
  template <class Make>
  Parts cached(const std::string& key, const Make& make) {
    MeshHandle& mesh = cache_.meshes_[key];
    if (!mesh) mesh = old_meshes_.contains(key) ? old_meshes_.at(key) : make();
    return {{Form::Fixed, Material::Faceted, mesh}};
  }

  RenderCache& cache_;
  MeshCache old_meshes_;
};

glm::dvec3 FloorVisual::rest(const glm::dvec3& point, double hung_at, double radius) const {
  const double top = pose.position.y + half.y;
  if (hung_at < top || point.y > top + radius) return point;
  const glm::dvec3 local = glm::abs(glm::conjugate(glm::dquat(pose.rotation)) * (point - pose.position));
  return local.x > half.x || local.z > half.z ? point : glm::dvec3(point.x, std::min(top + radius, hung_at), point.z);
}

void RenderCache::update(const World& world, const std::set<Thing>& hidden) {
  ShapeVisitor make_parts(*this);
  bodies.clear();
  parts.clear();
  floors.clear();
  for (const BodyId id : world.all<BodyId>()) {
    const BodyDef def = world.get(id);
    bodies.push_back({id, local_centre(world, id)});
    if (is_floor(def)) floors.push_back({pose_of(world, id), std::get<Box>(def.shape).size / 2.0F});
    for (const ModelSurface& surface : def.model.surfaces())
      parts.push_back(surface_part(id, def, surface, models_.mesh_of(def.model, surface, def.model_scale)));
    if (def.model) continue;
    for (PartVisual& part : make_parts(def)) {
      style(part, id, def);
      add_stripes(part, def);
      parts.push_back(std::move(part));
    }
  }
  models_.drop_unused();
  fill(particles, world);
  fill(cloths, world);
  fill(joints, world);
  fill(links, world);
  fill(hair, world);
  fill(emitters, world);
  belts.clear();
  for (const GearId id : world.all<GearId>()) {
    if (const std::optional<BeltVisual> belt = belt_of(world, id)) belts.push_back(*belt);
  }
  style_aggregates(world);
  if (!hidden.empty()) hide(hidden);

  const auto is_spring = [](const LinkVisual& link) { return link.def.type == LinkType::Spring; };
  const auto is_coil = [&](const LinkVisual& link) {
    return is_spring(link) && link.style == LinkVisual::Style::Solid;
  };
  if (std::ranges::count_if(links, is_coil) <= kMaxCoils) return;
  for (LinkVisual& link : links) {
    if (is_coil(link)) link.style = LinkVisual::Style::Line;
  }
}

void RenderCache::hide(const std::set<Thing>& hidden) {
  std::erase_if(parts, [&](const PartVisual& part) { return hidden.contains(part.body); });
  for (ParticleVisual& particle : particles) particle.hidden = particle.hidden || hidden.contains(particle.id);
  const auto drop = [&](auto&... lists) {
    (std::erase_if(lists, [&](const auto& visual) { return hidden.contains(visual.id); }), ...);
  };
  drop(skins, cloths, hair, joints, links, belts, emitters);
}

/// Adjusts the look of aggregates: a blob shows only its skin, a jelly its skin and lattice, and a stick figure only
/// its bones.
void RenderCache::style_aggregates(const World& world) {
  struct Member {
    AggregateId whole;
    AggregateType type;
  };
  std::map<LinkEnd, Member> members;
  skins.clear();
  for (const AggregateId id : world.all<AggregateId>()) {
    const AggregateDef def = world.get(id);
    const std::vector<glm::uvec3> triangles = world.triangles(id);
    const Color color = def.color.value_or(palette::for_index(id.index));
    for (const ParticleId particle : def.particles) {
      members[particle] = {id, def.type};
      ParticleVisual& visual = *std::ranges::lower_bound(particles, particle, {}, &ParticleVisual::id);
      visual.hidden = !triangles.empty();
      visual.color = world.get(particle).color.value_or(color);
    }
    if (triangles.empty()) continue;
    skins.push_back(
        {id, def.particles, triangles, world.get(def.particles[0]).radius, def.type == AggregateType::Jelly, color});
  }
  for (LinkVisual& link : links) {
    const auto a = members.find(link.def.a);
    const auto b = members.find(link.def.b);
    if (a == members.end() || b == members.end() || a->second.whole != b->second.whole) continue;
    const AggregateType type = a->second.type;
    const bool muscle = type == AggregateType::StickFigure && link.def.type == LinkType::Spring;
    if (type == AggregateType::Blob || muscle) link.style = LinkVisual::Style::Hidden;
    if (type != AggregateType::Jelly) continue;
    link.style = LinkVisual::Style::Line;
    link.def.color = palette::kSteel;  // the link's own colour would not show through the skin
  }
}

}  // namespace mulli::app
