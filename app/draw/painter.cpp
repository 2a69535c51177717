#include "draw/painter.hpp"

#include "document/things.hpp"
#include "draw/matter.hpp"
#include "draw/palette.hpp"
#include "draw/soft_meshes.hpp"
#include "draw/thrusters.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace mulli::app {
namespace {

/// Thinner lines and smaller dots flicker, and cannot be found.
constexpr float kThinnestLine = 0.55F;  ///< radius, pixels
constexpr float kSmallestDot = 1.5F;    ///< radius, pixels

/// At low quality.
constexpr std::size_t kMostHairPoints = 8000;

/// The selection, and the particles of its aggregates.
std::set<Thing> highlighted(const Document& document) {
  std::set<Thing> things = document.selection();
  for (const Thing& thing : with_particles(document.world(), things)) things.insert(thing);
  return things;
}

/// Adds each kind of thing to one draw list.
class Brush {
 public:
  Brush(const Document& document, const StockMeshes& stock, const Poses& poses, float lag, DrawList& list)
      : world_(document.world()),
        selection_(highlighted(document)),
        stock_(stock),
        poses_(poses),
        lag_(lag),
        list_(list) {}

  template <class Look>
  void paint_all(const std::vector<Look>& looks) {
    for (const Look& look : looks) {
      if (!world_.contains(look.id)) continue;  // it broke
      highlight_ = selection_.contains(look.id) ? 1 : 0;
      paint(look);
    }
  }

  void paint_all_matter() {
    for (const MatterId id : world_.all<MatterId>())
      paint_matter(world_.get(id), lag_, world_.settings().planar, selection_.contains(id) ? 1 : 0, list_);
  }

  /// Colours the links that follow by their tension, with the full colour at the greatest among these.
  void show_load(const std::vector<LinkLook>& links) {
    full_load_ = 1e-3F;
    for (const LinkLook& link : links) {
      if (world_.contains(link.id)) full_load_ = std::max(*full_load_, std::abs(world_.tension(link.id)));
    }
  }

  /// Lines of one colour are one mesh, which costs far less than an instance each.
  void finish() {
    for (auto& [color, mesh] : lines_) {
      list_.add(Material::Plain, std::make_shared<MeshData>(std::move(mesh)),
                {.color = {color[0], color[1], color[2]}});
    }
  }

 private:
  void paint(const BodyLook& body) {
    const Placement& placement = poses_.bodies[body.id.index];
    const float pixel = pixel_at(placement.position);
    for (const PartLook& part : body.parts) {
      Instance instance = part.instance;
      instance.position = list_.view.relative(placement.position) + placement.rotation * instance.position;
      instance.rotation = placement.rotation * instance.rotation;
      switch (part.form) {
        case PartLook::Form::Fixed: add(part.material, part.mesh, instance); break;
        case PartLook::Form::Capsule: add(part.material, stock_.capsule(instance.inflate / pixel), instance); break;
        case PartLook::Form::Cylinder: add(part.material, stock_.cylinder(instance.scale.x / pixel), instance); break;
      }
    }
  }

  void paint(const ParticleLook& particle) {
    if (particle.hidden) return;
    const glm::dvec3& position = poses_.particles[particle.id.index];
    if (!particle.pinned) return ball(position, particle.radius, particle.color);
    const glm::vec3 half(0.85F * std::max(particle.radius, kSmallestDot * pixel_at(position)));
    add(Material::Edged, stock_.box,
        {.position = list_.view.relative(position), .scale = half, .color = particle.color});
  }

  void paint(const SkinLook& skin) {
    const glm::dvec3 origin = poses_.particles[skin.particles[0].index];
    std::vector<glm::vec3> points(skin.particles.size());
    for (std::size_t i = 0; i < points.size(); ++i) points[i] = poses_.particles[skin.particles[i].index] - origin;
    add(skin.translucent ? Material::Gel : Material::Plain, skin_mesh(points, skin.triangles, skin.radius),
        {.position = list_.view.relative(origin), .color = skin.color});
  }

  void paint(const HairLook& hair) {
    const std::vector<glm::dvec3>& points = poses_.hair[hair.id.index];
    const std::size_t stride = list_.quality == Quality::Low ? 1 + points.size() / kMostHairPoints : 1;
    add(Material::Strand, strand_mesh(points, hair.resolution, stride, hair.width, list_.view), {.color = hair.color});
  }

  void paint(const ClothLook& cloth) {
    const std::vector<glm::dvec3>& points = poses_.cloths[cloth.id.index];
    auto mesh = std::make_shared<MeshData>(cloth.mesh);
    for (std::size_t i = 0; i < points.size(); ++i) mesh->vertices[i].position = points[i] - points[0];
    for (const glm::uvec3& triangle : world_.triangles(cloth.id)) {
      mesh->indices.insert(mesh->indices.end(), {triangle.x, triangle.y, triangle.z});
    }
    smooth_normals(*mesh);
    add(Material::Fabric, mesh, {.position = list_.view.relative(points[0]), .color = cloth.color});
    for (const std::uint32_t pin : cloth.pins) ball(points[pin], cloth.pin_radius, palette::kSteel);
  }

  void paint(const JointLook& joint) {
    const Placement a = poses_.bodies[joint.a.index];
    const Placement b = joint.b ? poses_.bodies[joint.b.index] : Placement{};
    const glm::dvec3 on_a = a.apply(joint.frames.a.position);
    const glm::dvec3 on_b = b.apply(joint.frames.b.position);
    ball(on_b, 2 * joint.radius, palette::kSteel);
    bar(on_a, a.apply(joint.centre_a), joint.radius, palette::kSteel);
    bar(on_a, on_b, joint.radius, palette::kSteel);  // a slider's rail
    if (joint.b) bar(on_b, b.apply(joint.centre_b), joint.radius, palette::kSteel);
  }

  void paint(const LinkLook& link) {
    if (link.style == LinkLook::Style::Hidden) return;
    const LinkDef& def = link.def;
    const glm::dvec3 a = end_point(def.a, def.anchor_a);
    const glm::dvec3 b = end_point(def.b, def.anchor_b);
    const Color color = highlight_ > 0 ? palette::kHand
                        : full_load_   ? load_color(link)
                                       : def.color.value_or(palette::kSteel);
    if (link.style == LinkLook::Style::Line) return line(a, b, color);
    switch (def.type) {
      case LinkType::Spring: coil(a, b, def.radius, color); break;
      case LinkType::Rod: bar(a, b, def.radius, color); break;
      case LinkType::Cable: cable(a, b, def.length.value_or(0), def.radius, color); break;
    }
  }

  void paint(const EmitterLook& emitter) { paint_effect(world_, emitter, poses_, lag_, list_); }

  [[nodiscard]] Color load_color(const LinkLook& link) const {
    constexpr float kShades = 16;
    const float load = world_.tension(link.id) / *full_load_;
    const float shade = std::round(kShades * std::sqrt(std::min(std::abs(load), 1.0F))) / kShades;
    return glm::mix(palette::kSteel, load > 0 ? palette::kPulled : palette::kPushed, shade);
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
    return std::visit(Overloaded{[&](BodyId id) { return poses_.bodies[id.index].apply(anchor); },
                                 [&](ParticleId id) { return poses_.particles[id.index]; }},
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
    add(Material::Plain, stock_.capsule(radius / pixel),
        {list_.view.relative(centre), kNoRotation, glm::vec3(0), std::max(radius, kSmallestDot * pixel), color});
  }

  void bar(const glm::dvec3& from, const glm::dvec3& to, float radius, const Color& color) {
    if (glm::distance(from, to) < radius) return;
    const float pixel = pixel_at((from + to) / 2.0);
    add(Material::Plain, stock_.cylinder(radius / pixel),
        between(list_.view, from, to, std::max(radius, kThinnestLine * pixel), color));
  }

  void coil(const glm::dvec3& from, const glm::dvec3& to, float radius, const Color& color) {
    Instance instance = between(list_.view, from, to, 2 * radius, color);
    instance.inflate = radius / 3;
    add(Material::Plain, stock_.coil(instance.inflate / pixel_at((from + to) / 2.0)), instance);
  }

  /// A slack cable hangs as the parabola that has its length.
  void cable(const glm::dvec3& from, const glm::dvec3& to, double length, float radius, const Color& color) {
    constexpr int kPieces = 16;
    const double span = glm::distance(from, to);
    if (span > 0.998 * length) return bar(from, to, radius, color);
    const double sag = std::sqrt((length - span) * (3 * span + 2 * (length - span)) / 8);
    const auto at = [&](double t) { return glm::mix(from, to, t) - glm::dvec3(0, 4 * sag * t * (1 - t), 0); };
    for (int piece = 0; piece < kPieces; ++piece)
      bar(at(1.0 * piece / kPieces), at((piece + 1.0) / kPieces), radius, color);
  }

  const World& world_;
  std::set<Thing> selection_;
  const StockMeshes& stock_;
  const Poses& poses_;
  float lag_;  ///< of the picture behind the world, s
  DrawList& list_;
  float highlight_ = 0;
  std::optional<float> full_load_;  ///< N
  std::map<std::array<float, 3>, MeshData> lines_;
};

}  // namespace

void Painter::follow_edits(const Document& document) {
  if (revision_ == document.revision()) return;
  revision_ = document.revision();
  looks_.update(document.world());
  earlier_.reset();
}

void Painter::remember(const Document& document) {
  follow_edits(document);
  earlier_.emplace(document.world());
}

DrawList Painter::paint(const Document& document, const View& view, float blend, Quality quality) {
  follow_edits(document);
  Poses poses(document.world());
  const bool between_steps = blend < 1 && earlier_ && earlier_->step + 1 == poses.step;
  if (between_steps) poses.blend_from(*earlier_, blend);

  DrawList list{.view = view, .quality = quality, .daylight = document.info().daylight};
  Brush brush(document, looks_.stock, poses, between_steps ? (1 - blend) / document.world().settings().rate : 0, list);
  if (document.info().show_load) brush.show_load(looks_.links);
  brush.paint_all(looks_.bodies);
  brush.paint_all(looks_.particles);
  brush.paint_all(looks_.skins);
  brush.paint_all(looks_.cloths);
  brush.paint_all(looks_.hair);
  brush.paint_all(looks_.joints);
  paint_thrusters(document, poses, looks_.stock, list);
  brush.paint_all(looks_.links);
  brush.paint_all(looks_.emitters);
  brush.paint_all_matter();
  brush.finish();
  return list;
}

}  // namespace mulli::app
