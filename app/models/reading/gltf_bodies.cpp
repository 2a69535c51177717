#include "models/reading/gltf_bodies.hpp"

#include "document/edit/bounds.hpp"
#include "models/reading/gltf_colliders.hpp"
#include "models/reading/gltf_joints.hpp"
#include "models/reading/model_file.hpp"

#include <glm/gtc/quaternion.hpp>
#include <mulli/internal/solids.hpp>

#include <algorithm>
#include <set>

namespace mulli::app {
namespace {

/// Gives a body the shape and the surface of its colliders. Its own values are those of the first.
void take_colliders(BodyDef& body, const std::vector<GltfCollider>& colliders) {
  const GltfCollider& first = colliders.front();
  const BodyDef plain;
  body.friction = first.part.friction.value_or(plain.friction);
  body.restitution = first.part.restitution.value_or(plain.restitution);
  body.friction_combine = first.friction_combine;
  body.restitution_combine = first.restitution_combine;
  body.groups = body.collides_with = 0;
  for (const GltfCollider& collider : colliders) {
    body.groups |= collider.part.groups;
    body.collides_with |= collider.part.collides_with;
  }
  if (colliders.size() == 1 && first.mesh) {
    body.shape = *first.mesh;
    return;
  }
  Compound compound;
  for (const GltfCollider& collider : colliders) {
    CompoundPart own = collider.part;
    const auto unless_the_bodys = [](float value, float of_body) {
      return value != of_body ? std::optional(value) : std::nullopt;
    };
    own.friction = unless_the_bodys(own.friction.value_or(plain.friction), body.friction);
    own.restitution = unless_the_bodys(own.restitution.value_or(plain.restitution), body.restitution);
    if (own.groups == body.groups) own.groups = kAllGroups;
    if (own.collides_with == body.collides_with) own.collides_with = kAllGroups;
    const Compound pieces = collider.mesh ? internal::convex_pieces(SharedShape(*collider.mesh)) : Compound{{own}};
    for (const CompoundPart& piece : pieces.parts) {
      std::tie(own.shape, own.position, own.rotation) = std::tie(piece.shape, piece.position, piece.rotation);
      compound.parts.push_back(own);
    }
  }
  const CompoundPart& part = compound.parts.front();
  const bool is_alone = compound.parts.size() == 1 && part.position == glm::vec3(0) && !part.density &&
                        !part.rolling_resistance &&
                        glm::length(glm::vec3(part.rotation.x, part.rotation.y, part.rotation.z)) < 1e-6F;
  body.shape = is_alone ? std::visit([](const auto& convex) { return Shape(convex); }, part.shape) : Shape(compound);
}

/// A moment of 0 stands for an infinite one. Unless all three are, it becomes a very large one.
void take_inertia(BodyDef& body, const GltfJson& motion) {
  constexpr float kNearlyInfinite = 1e5F;
  if (!motion.contains("inertiaDiagonal")) return;
  const glm::vec3 moments = vector_from(motion, "inertiaDiagonal");
  if (moments == glm::vec3(0)) {
    body.lock_rotation = glm::bvec3(true);
    return;
  }
  const auto [x, y, z, w] = motion.value("inertiaOrientation", std::array{0.0F, 0.0F, 0.0F, 1.0F});
  body.inertia_axes = glm::quat(w, x, y, z);
  body.inertia =
      glm::mix(moments, glm::vec3(kNearlyInfinite * glm::length(moments)), glm::equal(moments, glm::vec3(0)));
}

/// `scale` takes the node's axes to the body's.
void take_motion(BodyDef& body, const GltfJson& motion, const glm::mat3& scale) {
  const glm::mat3 mirror(glm::normalize(scale[0]), glm::normalize(scale[1]), glm::normalize(scale[2]));
  body.velocity = body.rotation * (mirror * vector_from(motion, "linearVelocity"));
  body.angular_velocity = body.rotation * (mirror * vector_from(motion, "angularVelocity"));
  body.gravity_scale = motion.value("gravityFactor", 1.0F);
  if (motion.contains("centerOfMass")) body.centre_of_mass = scale * vector_from(motion, "centerOfMass");
  if (motion.contains("mass")) body.mass = motion.at("mass").get<float>();
  if (body.mass == 0) {
    body.mass.reset();
    body.lock_position = glm::bvec3(true);
  }
  take_inertia(body, motion);
}

/// Returns a box round some surfaces, for a body that collides with nothing.
Shape box_round(std::span<const ModelSurface> surfaces) {
  constexpr float kSmallest = 0.1F;  // m
  if (surfaces.empty()) return Box{glm::vec3(kSmallest)};
  const Bounds bounds = bounds_of(merged_mesh(surfaces));
  return Compound{{{Box{glm::max(glm::vec3(bounds.size()), kSmallest)}, bounds.centre()}}};
}

class SceneBuilder {
 public:
  explicit SceneBuilder(GltfFile& file) : file_(file), colliders_(file) {}

  Scene build() && {
    WorldDef settings;
    apply_extras(member(file_.extras(), "mulli"), fields(settings));
    scene_.world = World(settings);
    find_roots();
    std::map<int, std::vector<int>> members;
    for (const int node : file_.scene_nodes()) members[root_of(node)].push_back(node);
    for (const int node : file_.scene_nodes()) {
      if (roots_.contains(node)) add_body(node, members.at(node));
    }
    for (const int node : members[-1]) add_scenery(node);
    for (const int node : file_.scene_nodes()) {
      if (file_.node(node).physics.contains("joint"))
        file_.at_node(node, [&] {
          add_gltf_joint(file_, node, scene_.world, [this](int end) { return bodies_[root_of(end)]; });
        });
    }
    return std::move(scene_);
  }

 private:
  [[nodiscard]] int root_of(int node) const {
    while (node >= 0 && !roots_.contains(node)) node = file_.node(node).parent;
    return node;
  }

  /// A node is a body if it moves, or if an export has marked it. A collider outside those belongs to the nearest node
  /// above it that is drawn, or else is a body itself.
  void find_roots() {
    for (const int node : file_.scene_nodes()) {
      if (file_.node(node).physics.contains("motion") || file_.node(node).extras.contains("mulli")) roots_.insert(node);
    }
    std::set<int> fixed;
    for (const int node : file_.scene_nodes()) {
      const GltfJson& physics = file_.node(node).physics;
      if (root_of(node) >= 0 || !(physics.contains("collider") || physics.contains("trigger"))) continue;
      int drawn = node;
      while (drawn >= 0 && file_.node(drawn).mesh < 0) drawn = file_.node(drawn).parent;
      fixed.insert(drawn >= 0 ? drawn : node);
    }
    roots_.merge(fixed);
  }

  std::vector<GltfCollider> read_all(const std::vector<int>& nodes, const char* kind, const RigidPose& pose) {
    std::vector<GltfCollider> found;
    for (const int node : nodes) {
      file_.at_node(node, [&] {
        if (std::optional<GltfCollider> collider = colliders_.read(node, kind, pose))
          found.push_back(*std::move(collider));
      });
    }
    for (const GltfCollider& collider : found) {
      if (collider.friction_combine != found[0].friction_combine ||
          collider.restitution_combine != found[0].restitution_combine)
        file_.warn(collider.node,
                   "it takes the combine modes of " + file_.node(found[0].node).name + ", on the same body");
    }
    return found;
  }

  /// A body that the engine refuses is left out, with a warning.
  BodyId try_add(int node, BodyDef body, const std::vector<GltfCollider>& colliders, const GltfJson& extras = {}) {
    try {
      if (!colliders.empty()) take_colliders(body, colliders);
      apply_extras(extras, fields(body));
      return scene_.world.add(body);
    } catch (const Error& error) {
      file_.warn(node, std::string("it is left out: ") + error.what());
      return {};
    }
  }

  [[nodiscard]] BodyDef bare_body(int node) const {
    const GltfNode& given = file_.node(node);
    const RigidPose pose(given.world);
    const BodyType moving =
        member(given.physics, "motion").value("isKinematic", false) ? BodyType::Kinematic : BodyType::Dynamic;
    return {.name = given.name,
            .type = given.physics.contains("motion") ? moving : BodyType::Static,
            .position = pose.position,
            .rotation = pose.rotation};
  }

  void add_body(int root, const std::vector<int>& nodes) {
    const GltfNode& given = file_.node(root);
    const RigidPose pose(given.world);
    std::vector<GltfCollider> solids = read_all(nodes, "collider", pose);
    const std::vector<GltfCollider> triggers = read_all(nodes, "trigger", pose);
    std::vector<ModelSurface> surfaces;
    for (const int node : given.extras.contains("mulli_plain") ? std::vector<int>() : nodes)
      file_.add_surfaces(node, pose.within(file_.node(node).world), surfaces);
    file_.at_node(root, [&] {
      BodyDef body = bare_body(root);
      if (body.type == BodyType::Static) split_off_meshes(body, solids);
      if (body.type != BodyType::Static)
        take_motion(body, given.physics.at("motion"), glm::dmat3(pose.within(given.world)));
      body.sensor = solids.empty() && !triggers.empty();
      body.collide = !solids.empty() || !triggers.empty();
      if (!body.collide) body.shape = box_round(surfaces);
      if (!surfaces.empty()) body.model = Model(std::move(surfaces));
      bodies_[root] = try_add(root, body, body.sensor ? triggers : solids, member(given.extras, "mulli"));
      if (bodies_[root] && !body.sensor && !triggers.empty()) add_triggers(root, triggers);
    });
  }

  /// A compound can hold no mesh, and cutting up a fixed one would only make it less exact.
  void split_off_meshes(BodyDef fixed, std::vector<GltfCollider>& solids) {
    for (std::size_t i = solids.size(); i-- > 0 && solids.size() > 1;) {
      if (!solids[i].mesh) continue;
      fixed.name = file_.node(solids[i].node).name;
      try_add(solids[i].node, fixed, {solids[i]});
      solids.erase(solids.begin() + static_cast<std::ptrdiff_t>(i));
    }
  }

  /// The triggers of a solid body are a sensor of their own. On one that moves, it is light and is welded to it.
  void add_triggers(int root, const std::vector<GltfCollider>& triggers) {
    const BodyId carrier = bodies_.at(root);
    BodyDef sensor = bare_body(root);
    sensor.name = file_.node(triggers.front().node).name;
    sensor.sensor = true;
    const bool moves = sensor.type != BodyType::Static;
    if (moves)
      std::tie(sensor.type, sensor.mass, sensor.gravity_scale) =
          std::tuple(BodyType::Dynamic, 1e-3F * scene_.world.mass(carrier), 0.0F);
    const BodyId id = try_add(triggers.front().node, sensor, triggers);
    if (id && moves)
      scene_.world.add(JointDef{.type = JointType::Weld, .a = id, .b = carrier, .anchor = sensor.position});
  }

  /// A mesh that belongs to no body is only drawn.
  void add_scenery(int node) {
    std::vector<ModelSurface> surfaces;
    file_.add_surfaces(node, RigidPose(file_.node(node).world).within(file_.node(node).world), surfaces);
    if (surfaces.empty()) return;
    BodyDef body = bare_body(node);
    body.shape = box_round(surfaces);
    body.collide = false;
    body.model = Model(std::move(surfaces));
    try_add(node, body, {});
  }

  GltfFile& file_;
  GltfColliderReader colliders_;
  Scene scene_;
  std::set<int> roots_;           ///< the nodes that are bodies
  std::map<int, BodyId> bodies_;  ///< by root
};

}  // namespace

Scene scene_from(GltfFile& file) {
  try {
    return SceneBuilder(file).build();
  } catch (const GltfJson::exception& error) {
    throw Error(error.what());
  }
}

}  // namespace mulli::app
