#include "draw/scene_painter.hpp"

#include "document/edit/things.hpp"
#include "draw/list/palette.hpp"
#include "draw/matter.hpp"
#include "draw/soft_meshes.hpp"
#include "draw/thrusters.hpp"

#include <glm/gtc/quaternion.hpp>
#include <mulli/inspect.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>

namespace mulli::app {
namespace {

/// Lines and dots have these minimum sizes, because smaller ones flicker and are hard to see.
constexpr float kMinLineRadius = 0.55F;  ///< radius, pixels
constexpr float kMinDotRadius = 1.5F;    ///< radius, pixels

/// At low quality, hair is thinned out to about this many points.
constexpr std::size_t kMaxHairPoints = 8000;

/// Returns the selected things and the particles of selected aggregates.
std::set<Thing> highlighted(const Document& document) {
  std::set<Thing> things = document.selection();
  for (const Thing& thing : with_particles(document.world(), things)) things.insert(thing);
  return things;
}

Color color_of(const std::vector<std::optional<Color>>& given, std::uint32_t index, const Color& own) {
  return index < given.size() ? given[index].value_or(own) : own;
}

/// Transforms a part from its body's local space to eye-relative space. Most parts have no local offset, so that case
/// skips the arithmetic.
void place(Instance& part, const glm::vec3& origin, const glm::quat& rotation) {
  part.position = part.position == glm::vec3(0) ? origin : origin + rotation * part.position;
  part.rotation = part.rotation.w == 1 ? rotation : rotation * part.rotation;
}

/// Returns the mesh for a part at its size on screen. `origin` is the body's position relative to the eye.
const MeshHandle& mesh_of(const PartVisual& part, const glm::vec3& origin, const PrimitiveMeshes& primitives,
                          const View& view) {
  if (part.form == PartVisual::Form::Fixed) return part.mesh;
  const float pixel = view.pixel_size(glm::length(origin));
  return part.form == PartVisual::Form::Capsule ? primitives.capsule(part.instance.inflate / pixel)
                                                : primitives.cylinder(part.instance.scale.x / pixel);
}

/// A small linear cache of a draw list's batches, which is faster than a look-up in the list's map.
class RecentBatches {
 public:
  RecentBatches(DrawList& list, std::size_t instances) : list_(list), instances_(instances) {}

  std::vector<Instance>& find(Shading shading, const MeshHandle& mesh) {
    for (const Entry& entry : entries_) {
      if (entry.mesh == mesh.get() && entry.shading == shading) return *entry.batch;
    }
    std::vector<Instance>& batch = list_.batches[{shading, mesh}];
    if (entries_.size() == DrawList::kMaxMeshes) return batch;
    if (shading == Material::Edged) batch.reserve(instances_);
    entries_.push_back({shading, mesh.get(), &batch});
    return batch;
  }

 private:
  struct Entry {
    Shading shading;
    const MeshData* mesh;
    std::vector<Instance>* batch;
  };

  DrawList& list_;
  std::size_t instances_;
  std::vector<Entry> entries_;
};

/// Adds the things of one frame to a draw list.
class DrawListBuilder {
 public:
  DrawListBuilder(const Document& document, const RenderCache& cache, const Poses& poses, const Coloring& coloring,
                  DrawList& list)
      : world_(document.world()),
        selection_(coloring.selection ? highlighted(document) : std::set<Thing>()),
        primitives_(cache.primitives),
        floors_(cache.floors),
        poses_(poses),
        coloring_(coloring),
        lag_((1 - poses.blend) / world_.settings().rate),
        list_(list) {}

  template <class Visual>
  void paint_all(const std::vector<Visual>& cache) {
    for (const Visual& visual : cache) {
      if (!world_.contains(visual.id)) continue;  // a joint or link may have broken since the cache was built
      highlight_ = selection_.contains(visual.id) ? 1 : 0;
      paint(visual);
    }
  }

  void paint_all_matter(const std::set<Thing>& hidden) {
    for (const MatterId id : world_.all<MatterId>()) {
      if (hidden.contains(id)) continue;
      paint_matter(world_.get(id), lag_, world_.settings().planar, selection_.contains(id) ? 1 : 0, list_);
    }
  }

  /// Finds the greatest tension among the links and among the cloths, which get the full load colour. Call it before
  /// they are drawn.
  void show_load(const RenderCache& cache) {
    constexpr float kLeast = 1e-3F;  // N
    for (const LinkVisual& link : cache.links) {
      if (world_.contains(link.id))
        list_.link_load = std::max({list_.link_load, kLeast, std::abs(world_.tension(link.id))});
    }
    for (const ClothVisual& cloth : cache.cloths) {
      const std::vector<float>& tension = cloth_tensions_[cloth.id] = cloth_tension(world_, cloth.id);
      list_.cloth_load = std::max({list_.cloth_load, kLeast, std::ranges::max(tension)});
    }
  }

  /// Adds every body part. This is the hot loop in a large scene.
  void paint_bodies(const std::vector<PartVisual>& parts) {
    std::vector<bool> selected(poses_.later.bodies.size());
    for (const BodyId id : only<BodyId>(selection_)) selected[id.index] = true;
    RecentBatches batches(list_, parts.size());
    for (const PartVisual& part : parts) {
      const Pose pose = poses_.body(part.body);
      const glm::vec3 origin = list_.view.relative(pose.position);
      Instance& instance =
          batches
              .find({part.material, part.texture, part.stripe_rate > 0}, mesh_of(part, origin, primitives_, list_.view))
              .emplace_back(part.instance);
      place(instance, origin, pose.rotation);
      if (part.stripe_rate > 0)
        instance.stripes.w = static_cast<float>(glm::fract(part.stripe_rate * (world_.time() - lag_)));
      instance.highlight = selected[part.body.index] ? 1 : 0;
      instance.color = color_of(coloring_.bodies, part.body.index, instance.color);
    }
  }

  /// Adds the collected lines. Lines of one colour form one mesh, which costs far less than an instance for each.
  void finish() {
    for (auto& [color, mesh] : lines_) {
      list_.add(Material::Plain, std::make_shared<MeshData>(std::move(mesh)),
                {.color = {color[0], color[1], color[2]}});
    }
  }

 private:
  void paint(const ParticleVisual& particle) {
    if (particle.hidden) return;
    const glm::dvec3& position = poses_.particle(particle.id);
    if (!particle.pinned)
      return ball(position, particle.radius, color_of(coloring_.particles, particle.id.index, particle.color));
    const glm::vec3 half(0.85F * std::max(particle.radius, kMinDotRadius * pixel_at(position)));
    add(Material::Edged, primitives_.box,
        {.position = list_.view.relative(position), .scale = half, .color = particle.color});
  }

  void paint(const SkinVisual& skin) {
    const glm::dvec3 origin = poses_.particle(skin.particles[0]);
    std::vector<glm::vec3> points(skin.particles.size());
    for (std::size_t i = 0; i < points.size(); ++i) points[i] = poses_.particle(skin.particles[i]) - origin;
    add(skin.translucent ? Material::Gel : Material::Plain, skin_mesh(points, skin.triangles, skin.radius),
        {.position = list_.view.relative(origin),
         .color = color_of(coloring_.particles, skin.particles[0].index, skin.color)});
  }

  void paint(const HairVisual& hair) {
    const std::vector<glm::dvec3> points = poses_.points(hair.id);
    const std::size_t stride = list_.quality == Quality::Low ? 1 + points.size() / kMaxHairPoints : 1;
    add(Material::Strand, strand_mesh(points, hair.resolution, stride, hair.width, list_.view), {.color = hair.color});
  }

  void paint(const ClothVisual& cloth) {
    const std::vector<glm::dvec3> points = poses_.points(cloth.id);
    auto mesh = std::make_shared<MeshData>(cloth.mesh);
    for (std::size_t i = 0; i < points.size(); ++i) mesh->vertices[i].position = points[i] - points[0];
    for (const glm::uvec3& triangle : world_.triangles(cloth.id)) {
      mesh->indices.insert(mesh->indices.end(), {triangle.x, triangle.y, triangle.z});
    }
    smooth_normals(*mesh);
    if (coloring_.load) tint_by_load(cloth.id, *mesh);
    add(Material::Fabric, mesh,
        {.position = list_.view.relative(points[0]), .color = coloring_.load ? Color(1) : cloth.color});
    for (const std::uint32_t pin : cloth.pins) ball(points[pin], cloth.pin_radius, palette::kSteel);
  }

  void paint(const JointVisual& joint) {
    const Pose a = poses_.body(joint.a);
    const Pose b = joint.b ? poses_.body(joint.b) : Pose{};
    const glm::dvec3 on_a = a.apply(joint.frames.a.position);
    const glm::dvec3 on_b = b.apply(joint.frames.b.position);
    ball(on_b, 2 * joint.radius, palette::kSteel);
    bar(on_a, a.apply(joint.centre_a), joint.radius, palette::kSteel);
    bar(on_a, on_b, joint.radius, palette::kSteel);  // a slider's rail
    if (joint.b) bar(on_b, b.apply(joint.centre_b), joint.radius, palette::kSteel);
  }

  void paint(const LinkVisual& link) {
    if (link.style == LinkVisual::Style::Hidden) return;
    const LinkDef& def = link.def;
    const glm::dvec3 a = end_point(def.a, def.anchor_a);
    const glm::dvec3 b = end_point(def.b, def.anchor_b);
    const bool on_dark = list_.backdrop == Backdrop::Dark || list_.daylight < 0.7F;
    const Color plain = on_dark ? palette::kSteel : palette::kDarkSteel;
    const Color color = highlight_ > 0   ? palette::kPointer
                        : coloring_.load ? color_by_load(link)
                                         : def.color.value_or(plain);
    if (link.style == LinkVisual::Style::Line) return line(a, b, color);
    switch (def.type) {
      case LinkType::Spring: coil(a, b, def.radius, color); break;
      case LinkType::Rod: bar(a, b, def.radius, color); break;
      case LinkType::Cable: routed_cable(link, a, b, color); break;
    }
  }

  /// Draws a cable along its path. Its longest straight part shows all of its slack.
  void routed_cable(const LinkVisual& link, const glm::dvec3& a, const glm::dvec3& b, const Color& color) {
    const float radius = link.def.radius;
    if (link.def.via.empty() && link.def.winch_speed == 0)
      return cable(a, b, link.def.length.value_or(0), radius, color);
    std::vector<glm::dvec3> points = world_.points(link.id);
    std::vector<double> lengths;
    for (std::size_t i = 1; i < points.size(); ++i) lengths.push_back(glm::distance(points[i - 1], points[i]));
    const double slack = world_.get(link.id).length.value_or(0) - std::accumulate(lengths.begin(), lengths.end(), 0.0);
    const auto longest = static_cast<std::size_t>(std::ranges::max_element(lengths) - lengths.begin());
    points.front() = a;
    points.back() = b;
    for (std::size_t i = 0; i < lengths.size(); ++i) {
      const double span = glm::distance(points[i], points[i + 1]);
      // `bar` leaves out a piece that is shorter than it is thick, as one round a small wheel is.
      span < radius ? ball(points[i], radius, color)
                    : cable(points[i], points[i + 1], span + (i == longest ? slack : 0), radius, color);
    }
  }

  void paint(const BeltVisual& belt) {
    const Pose a = poses_.body(belt.a);
    const std::vector<glm::dvec3> path =
        belt_path(belt, a.position, poses_.body(belt.b).position, a.rotation * glm::vec3(0, 1, 0));
    for (std::size_t i = 1; i < path.size(); ++i) {
      add(Material::Plain, primitives_.capsule(belt.thickness / 2 / pixel_at(path[i])),
          belt_piece(path[i - 1], path[i], belt.thickness / 2));
    }
  }

  [[nodiscard]] Instance belt_piece(const glm::dvec3& from, const glm::dvec3& to, float radius) const {
    Instance piece = between(list_.view, from, to, 0, palette::rgb(0x30343C));
    piece.inflate = radius;
    return piece;
  }

  void paint(const EmitterVisual& emitter) { paint_effect(world_, emitter, poses_, lag_, list_); }

  [[nodiscard]] Color color_by_load(const LinkVisual& link) const {
    constexpr float kShades = 64;  // the colour is quantised so that lines share meshes
    return load_color(std::round(kShades * world_.tension(link.id) / list_.link_load) / kShades);
  }

  void tint_by_load(ClothId id, MeshData& mesh) const {
    const std::vector<float>& tension = cloth_tensions_.at(id);
    for (std::size_t i = 0; i < tension.size(); ++i)
      mesh.vertices[i].tint = glm::vec4(255.0F * load_color(tension[i] / list_.cloth_load), 0);
  }

  void line(const glm::dvec3& from, const glm::dvec3& to, const Color& color) {
    MeshData& mesh = lines_[{color.r, color.g, color.b}];
    mesh.lines = true;
    for (const glm::dvec3& end : {from, to}) {
      mesh.indices.push_back(mesh.vertices.size());
      mesh.vertices.push_back({list_.view.relative(end), {0, 1, 0}});
    }
  }

  [[nodiscard]] glm::dvec3 end_point(const LinkEnd& end, const glm::vec3& anchor) const {
    return std::visit(Overloaded{[&](BodyId id) { return poses_.body(id).apply(anchor); },
                                 [&](ParticleId id) { return poses_.particle(id); }},
                      end);
  }

  [[nodiscard]] float pixel_at(const glm::dvec3& point) const {
    return list_.view.pixel_size(glm::length(list_.view.relative(point)));
  }

  void add(Material material, const MeshHandle& mesh, Instance instance) {
    instance.highlight = highlight_;
    list_.add(material, mesh, instance);
  }

  void ball(const glm::dvec3& centre, float radius, const Color& color) {
    const float pixel = pixel_at(centre);
    add(Material::Plain, primitives_.capsule(radius / pixel),
        {list_.view.relative(centre), kNoRotation, glm::vec3(0), std::max(radius, kMinDotRadius * pixel), color});
  }

  void bar(const glm::dvec3& from, const glm::dvec3& to, float radius, const Color& color) {
    if (glm::distance(from, to) < radius) return;
    const float pixel = pixel_at((from + to) / 2.0);
    add(Material::Plain, primitives_.cylinder(radius / pixel),
        between(list_.view, from, to, std::max(radius, kMinLineRadius * pixel), color));
  }

  void coil(const glm::dvec3& from, const glm::dvec3& to, float radius, const Color& color) {
    Instance instance = between(list_.view, from, to, 2 * radius, color);
    instance.inflate = radius / 3;
    add(Material::Plain, primitives_.coil(instance.inflate / pixel_at((from + to) / 2.0)), instance);
  }

  /// Draws a cable. A slack one hangs as a parabola of the cable's length, and rests on any floor below it.
  void cable(const glm::dvec3& from, const glm::dvec3& to, double length, float radius, const Color& color) {
    constexpr int kPieces = 16;
    const double span = glm::distance(from, to);
    if (span > 0.998 * length) return bar(from, to, radius, color);
    const double sag = std::sqrt((length - span) * (3 * span + 2 * (length - span)) / 8);
    const auto at = [&](double t) {
      const glm::dvec3 straight = glm::mix(from, to, t);
      glm::dvec3 point = straight - glm::dvec3(0, 4 * sag * t * (1 - t), 0);
      for (const FloorVisual& floor : floors_) point = floor.rest(point, straight.y, radius);
      return point;
    };
    for (int piece = 0; piece < kPieces; ++piece)
      bar(at(1.0 * piece / kPieces), at((piece + 1.0) / kPieces), radius, color);
  }

  const World& world_;
  std::set<Thing> selection_;
  const PrimitiveMeshes& primitives_;
  const std::vector<FloorVisual>& floors_;
  const Poses& poses_;
  const Coloring& coloring_;
  float lag_;  ///< how far the frame is behind the world, s
  DrawList& list_;
  float highlight_ = 0;
  std::map<ClothId, std::vector<float>> cloth_tensions_;
  std::map<std::array<float, 3>, MeshData> lines_;
};

}  // namespace

Color load_color(float share) {
  return glm::mix(palette::kSteel, share > 0 ? palette::kPulled : palette::kPushed,
                  std::sqrt(std::min(std::abs(share), 1.0F)));
}

void Coloring::set(const Target& solid, const Color& color) {
  std::vector<std::optional<Color>>& colors = std::holds_alternative<BodyId>(solid) ? bodies : particles;
  const std::size_t index = std::visit([](auto id) { return id.index; }, owner(solid));
  colors.resize(std::max(colors.size(), index + 1));
  colors[index] = color;
}

void ScenePainter::capture_poses(const Document& document) {
  const World& world = document.world();
  if (std::exchange(revision_, document.revision()) != document.revision()) {
    cache_.update(world, document.hidden());
    earlier_.step = now_.step = std::nullopt;
  }
  if (now_.step == world.step_count()) return;
  std::swap(earlier_, now_);
  now_.read(world, cache_.bodies);
}

void ScenePainter::paint_strobe_image(const Target& solid, const glm::dvec3& centre, const glm::quat& rotation,
                                      float age, DrawList& list) const {
  const auto faded = [&](const Color& color) { return glm::mix(color, palette::kFloor, 0.7F * std::min(age, 1.0F)); };
  const glm::vec3 seen = list.view.relative(centre);
  if (const ParticleId* id = std::get_if<ParticleId>(&solid)) {
    const ParticleVisual& visual = *std::ranges::lower_bound(cache_.particles, *id, {}, &ParticleVisual::id);
    return list.add(Material::Image, cache_.primitives.capsule(visual.radius / list.view.pixel_size(glm::length(seen))),
                    {seen, kNoRotation, glm::vec3(0), visual.radius, faded(visual.color)});
  }
  const BodyId id = std::get<BodyId>(solid);
  const glm::vec3 origin = seen - rotation * std::ranges::lower_bound(cache_.bodies, id, {}, &BodyCentre::id)->centre;
  for (const PartVisual& part : std::ranges::equal_range(cache_.parts, id, {}, &PartVisual::body)) {
    Instance instance = part.instance;
    place(instance, origin, rotation);
    instance.color = faded(instance.color);
    list.add(Material::Image, mesh_of(part, origin, cache_.primitives, list.view), instance);
  }
}

DrawList ScenePainter::paint(const Document& document, const View& view, float blend, Quality quality,
                             const Coloring& coloring) {
  capture_poses(document);
  const bool between_steps = earlier_.step && *earlier_.step + 1 == now_.step;
  const Poses poses{earlier_, now_, between_steps ? blend : 1};

  DrawList list{
      .view = view, .quality = quality, .daylight = document.info().daylight, .backdrop = document.info().backdrop};
  DrawListBuilder builder(document, cache_, poses, coloring, list);
  if (coloring.load) builder.show_load(cache_);
  builder.paint_bodies(cache_.parts);
  builder.paint_all(cache_.particles);
  builder.paint_all(cache_.skins);
  builder.paint_all(cache_.cloths);
  builder.paint_all(cache_.hair);
  builder.paint_all(cache_.joints);
  paint_thrusters(document, poses, cache_.primitives, list);
  builder.paint_all(cache_.links);
  builder.paint_all(cache_.belts);
  builder.paint_all(cache_.emitters);
  builder.paint_all_matter(document.hidden());
  builder.finish();
  return list;
}

}  // namespace mulli::app
