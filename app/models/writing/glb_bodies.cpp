#include "models/writing/glb_bodies.hpp"

#include "document/edit/connections.hpp"
#include "document/edit/shape_edits.hpp"
#include "draw/render_cache.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>

namespace mulli::app {
namespace {

std::string physics_list(const char* list) { return std::string("/extensions/") + kPhysicsExtension + "/" + list; }

GltfJson systems_of(std::uint32_t bits) {
  GltfJson names;
  for (unsigned bit = 0; bit < 32; ++bit) {
    if ((bits >> bit & 1U) != 0) names.push_back("group " + std::to_string(bit + 1));
  }
  return names;
}

ModelSurface baked(const PartVisual& part, const PrimitiveMeshes& primitives) {
  constexpr float kDetail = 60;  // the radius in pixels at which round shapes look round
  const MeshData& mesh = *(part.form == PartVisual::Form::Fixed     ? part.mesh
                           : part.form == PartVisual::Form::Capsule ? primitives.capsule(kDetail)
                                                                    : primitives.cylinder(kDetail));
  const Instance& at = part.instance;
  ModelSurface surface{.color = at.color};
  for (const Vertex& vertex : mesh.vertices) {
    surface.mesh.vertices.push_back(at.position +
                                    at.rotation * (vertex.position * at.scale + vertex.normal * at.inflate));
    surface.normals.push_back(unit_or_up(at.rotation * vertex.normal));
  }
  for (std::size_t i = 0; i + 2 < mesh.indices.size(); i += 3)
    surface.mesh.triangles.emplace_back(mesh.indices[i], mesh.indices[i + 1], mesh.indices[i + 2]);
  return surface;
}

class BodyWriter {
 public:
  BodyWriter(GlbWriter& writer, const World& world) : writer_(writer), world_(world) {
    visuals_.update(world, {});
    for (const BodyId id : world.all<BodyId>()) {
      const BodyDef body = world.get_shared(id);
      groups_ |= body.groups;
      has_friction_modes_ = has_friction_modes_ || body.friction_combine != Combine::Default;
      has_restitution_modes_ = has_restitution_modes_ || body.restitution_combine != Combine::Default;
    }
  }

  std::size_t write(BodyId id) {
    const BodyDef body = world_.get_shared(id);
    GltfJson node{{"translation", json_of(body.position)},
                  {"rotation", rotation_json(body.rotation)},
                  {"mesh", looks_of(id, body)}};
    if (!body.name.empty()) node["name"] = body.name;
    node["extras"]["mulli"] = extras_of(body);
    if (!body.model) node["extras"]["mulli_plain"] = true;
    GltfJson& physics = node["extensions"][kPhysicsExtension] = GltfJson::object();
    if (body.type != BodyType::Static) physics["motion"] = motion_of(id, body);
    const auto* compound = std::get_if<Compound>(&*body.shared_shape);
    if (compound == nullptr) physics.update(collider_of(body, *body.shared_shape, {}));
    const std::size_t index = writer_.add_node(std::move(node), std::nullopt);
    if (compound == nullptr) return index;
    for (const CompoundPart& part : compound->parts) {
      GltfJson child{{"translation", json_of(part.position)}, {"rotation", rotation_json(part.rotation)}};
      child["extensions"][kPhysicsExtension] =
          collider_of(body, std::visit([](const auto& convex) { return Shape(convex); }, part.shape), part);
      if (!extras_of(part).empty()) child["extras"]["mulli_part"] = extras_of(part);
      writer_.add_node(std::move(child), index);
    }
    return index;
  }

 private:
  std::size_t looks_of(BodyId id, const BodyDef& body) {
    std::vector<ModelSurface> surfaces;
    const glm::vec3& scale = body.model_scale;
    for (const PartVisual& part : std::ranges::equal_range(visuals_.parts, id, {}, &PartVisual::body)) {
      surfaces.push_back(body.model ? mapped(body.model.surfaces()[surfaces.size()],
                                             glm::mat3(scale.x, 0, 0, 0, scale.y, 0, 0, 0, scale.z))
                                    : baked(part, visuals_.primitives));
      surfaces.back().color = part.instance.color;
    }
    return writer_.mesh(surfaces, body.sensor || body.glass || body.material == BodyMaterial::Glass);
  }

  [[nodiscard]] GltfJson motion_of(BodyId id, const BodyDef& body) const {
    const glm::quat back = glm::conjugate(body.rotation);
    GltfJson motion{{"mass", world_.mass(id)},
                    {"linearVelocity", json_of(back * body.velocity)},
                    {"angularVelocity", json_of(back * body.angular_velocity)}};
    if (body.type == BodyType::Kinematic) motion["isKinematic"] = true;
    if (body.gravity_scale != 1) motion["gravityFactor"] = body.gravity_scale;
    if (body.centre_of_mass) motion["centerOfMass"] = json_of(*body.centre_of_mass);
    if (body.inertia)
      motion.update(
          {{"inertiaDiagonal", json_of(*body.inertia)}, {"inertiaOrientation", rotation_json(body.inertia_axes)}});
    if (glm::all(body.lock_rotation)) motion["inertiaDiagonal"] = {0, 0, 0};
    return motion;
  }

  GltfJson collider_of(const BodyDef& body, const Shape& shape, const CompoundPart& part) {
    GltfJson collider{{"geometry", geometry_of(shape)}};
    if (!body.sensor) collider["physicsMaterial"] = material_of(body, part);
    const std::uint32_t groups = body.groups & part.groups;
    const std::uint32_t refused =
        groups_ & ~(body.collide && groups != 0 ? body.collides_with & part.collides_with : 0);
    GltfJson filter = GltfJson::object();
    if (groups != 0) filter["collisionSystems"] = systems_of(groups);
    if (refused != 0) filter["notCollideWithSystems"] = systems_of(refused);
    collider["collisionFilter"] = writer_.shared(physics_list("collisionFilters"), filter);
    return {{body.sensor ? "trigger" : "collider", collider}};
  }

  /// The extension has no mode for √(a·b), but that is the product of the two roots. The default modes are only written
  /// where no body has another, since they would take precedence over some.
  std::size_t material_of(const BodyDef& body, const CompoundPart& part) {
    const float own = part.friction.value_or(body.friction);
    const float friction = has_friction_modes_ ? own : std::sqrt(own);
    GltfJson material{{"staticFriction", friction},
                      {"dynamicFriction", friction},
                      {"restitution", part.restitution.value_or(body.restitution)}};
    const auto put = [&](const char* key, Combine mode) {
      if (mode != Combine::Default) material[key] = kCombineWords.at(static_cast<std::size_t>(mode));
    };
    put("frictionCombine", has_friction_modes_ ? body.friction_combine : Combine::Multiply);
    put("restitutionCombine", has_restitution_modes_ ? body.restitution_combine : Combine::Maximum);
    return writer_.shared(physics_list("physicsMaterials"), material);
  }

  GltfJson geometry_of(const Shape& shape) {
    const auto implicit = [&](const char* type, const GltfJson& sizes) {
      return GltfJson{{"shape", writer_.shared(std::string("/extensions/") + kShapesExtension + "/shapes",
                                               {{"type", type}, {type, sizes}})}};
    };
    const auto round = [](const auto& bar) {
      return GltfJson{{"height", bar.length}, {"radiusBottom", bar.radius}, {"radiusTop", bar.radius}};
    };
    if (const auto* box = std::get_if<Box>(&shape)) return implicit("box", {{"size", json_of(box->size)}});
    if (const auto* sphere = std::get_if<Sphere>(&shape)) return implicit("sphere", {{"radius", sphere->radius}});
    if (const auto* capsule = std::get_if<Capsule>(&shape)) return implicit("capsule", round(*capsule));
    if (const auto* cylinder = std::get_if<Cylinder>(&shape)) return implicit("cylinder", round(*cylinder));
    const auto* hull = std::get_if<Hull>(&shape);
    const std::array surface{ModelSurface{hull != nullptr ? triangulate(*hull) : mesh_of(shape).value_or(Mesh{})}};
    return {{"node", writer_.shared("/nodes", {{"mesh", writer_.mesh(surface, false)}})},
            {"convexHull", is_one_of<Hull, Cone, Wedge>(shape)}};
  }

  GlbWriter& writer_;
  const World& world_;
  RenderCache visuals_;
  std::uint32_t groups_ = 0;  ///< that any body is in
  bool has_friction_modes_ = false;
  bool has_restitution_modes_ = false;
};

}  // namespace

std::map<BodyId, std::size_t> write_glb_bodies(GlbWriter& writer, const World& world) {
  BodyWriter bodies(writer, world);
  std::map<BodyId, std::size_t> nodes;
  for (const BodyId id : world.all<BodyId>()) nodes[id] = bodies.write(id);
  return nodes;
}

}  // namespace mulli::app
