// A reflection is no rotation, so a mirrored body is reflected twice: in the world, and along the same axis of its own.
// The second reflection goes into its shape and into everything that is given in its axes.
#include "document/arrange/mirror.hpp"

#include "document/edit/connections.hpp"
#include "document/edit/shape_edits.hpp"

#include <glm/gtc/quaternion.hpp>

#include <map>

namespace mulli::app {
namespace {

/// The reflection in a plane through the origin.
struct Reflection {
  glm::vec3 normal;

  [[nodiscard]] glm::vec3 vector(const glm::vec3& v) const { return v * (1.0F - 2.0F * normal); }
  /// Reflects a frame, and makes it right-handed again by reversing its own axis `reversed`. A reflection is minus a
  /// half turn about its normal, so the two make two half turns.
  [[nodiscard]] glm::quat frame(const glm::quat& rotation, const glm::vec3& reversed) const {
    return glm::normalize(glm::quat(0, normal) * rotation * glm::quat(0, -reversed));
  }
  [[nodiscard]] glm::quat frame(const glm::quat& rotation) const { return frame(rotation, normal); }

  void operator()(Hull& hull) const {
    for (glm::vec3& point : hull.points) point = vector(point);
  }
  void operator()(Mesh& mesh) const {
    for (glm::vec3& vertex : mesh.vertices) vertex = vector(vertex);
    for (glm::uvec3& triangle : mesh.triangles) std::swap(triangle.y, triangle.z);
  }
  void operator()(Compound& compound) const {
    for (CompoundPart& part : compound.parts) {
      part.position = vector(part.position);
      part.rotation = frame(part.rotation);
      std::visit(*this, part.shape);
    }
  }
  template <class Symmetric>
  void operator()(Symmetric& /*shape*/) const {}
};

/// A shape that is made from sizes becomes a mesh if it is not its own mirror image.
Shape reflected_shape(Shape shape, const Reflection& flip) {
  const bool keeps_x = flip.normal.x == 0;
  const bool keeps_y = flip.normal.y == 0;
  const bool is_symmetric = is_one_of<Ring, Tube>(shape) ||
                            (keeps_y && is_one_of<Cone, Bowl, Cup, Funnel, Arch>(shape)) ||
                            (keeps_x && keeps_y && is_one_of<Wedge, Stairs>(shape));
  if (std::optional<Mesh> mesh = is_symmetric ? std::nullopt : mesh_of(shape)) shape = *std::move(mesh);
  std::visit(flip, shape);
  return shape;
}

class Mirror {
 public:
  Mirror(const World& world, const std::set<Thing>& things, int axis)
      : world_(world),
        flip_{glm::mat3(1)[axis]},
        centre_(bounds_of(world, std::vector(things.begin(), things.end())).centre()) {
    for (const Thing& thing : with_particles(world, things)) moved_.insert(thing);
    for (const AggregateId id : only<AggregateId>(things)) {
      if (world.triangles(id).empty()) continue;
      const glm::dvec3 middle = bounds_of(world, id).centre();
      for (const ParticleId particle : world.get(id).particles) shifts_[particle] = reflected(middle) - middle;
    }
    for (const Thing& thing : all_things(world)) std::visit([this](auto id) { this->visit(id); }, thing);
  }

  std::vector<FieldChange> changes;

 private:
  [[nodiscard]] glm::dvec3 reflected(const glm::dvec3& point) const {
    return point - 2.0 * glm::dvec3(flip_.normal) * (point - centre_);
  }

  /// Returns where a point of a solid goes.
  [[nodiscard]] glm::dvec3 point_of(const Thing& solid, const glm::dvec3& point) const {
    if (shifts_.contains(solid)) return point + shifts_.at(solid);
    return moved_.contains(solid) ? reflected(point) : point;
  }

  void visit(BodyId id) {
    if (!moved_.contains(id)) return;
    BodyDef body = world_.get(id);
    body.shape = reflected_shape(body.shape, flip_);
    changes.insert(changes.end(), {{id, "position", reflected(body.position)},
                                   {id, "rotation", flip_.frame(body.rotation)},
                                   {id, "velocity", flip_.vector(body.velocity)},
                                   {id, "angular_velocity", -flip_.vector(body.angular_velocity)},
                                   {id, "surface_velocity", flip_.vector(body.surface_velocity)},
                                   {id, "shape", body.shape}});
    if (body.model) changes.push_back({id, "model_scale", flip_.vector(body.model_scale)});
    if (body.inertia) changes.push_back({id, "inertia_axes", flip_.frame(body.inertia_axes)});
    if (body.centre_of_mass)
      changes.push_back({id, "centre_of_mass", std::optional(flip_.vector(*body.centre_of_mass))});
  }

  void visit(ParticleId id) {
    if (!moved_.contains(id)) return;
    changes.insert(changes.end(), {{id, "position", point_of(id, world_.position(id))},
                                   {id, "velocity", flip_.vector(world_.velocity(id))}});
  }

  void visit(ClothId id) {
    ClothDef cloth = world_.get(id);
    bool clipped = false;
    for (ClothClip& clip : cloth.clips) {
      if (!moved_.contains(id) && !moved_.contains(clip.body)) continue;
      const glm::dvec3 held = point_of(id, anchor_point(world_, clip.body, clip.anchor.value_or(glm::vec3(0))));
      const glm::vec3 anchor = anchor_at(world_, clip.body, point_of(clip.body, held));
      clip.anchor = moved_.contains(clip.body) ? flip_.vector(anchor) : anchor;
      clipped = true;
    }
    if (clipped) changes.push_back({id, "clips", cloth.clips});
    if (!moved_.contains(id)) return;
    for (std::vector<glm::vec3>* vectors : {&cloth.points, &cloth.velocities, &cloth.outline, &cloth.vertices}) {
      for (glm::vec3& vector : *vectors) vector = flip_.vector(vector);
    }
    changes.insert(changes.end(), {{id, "origin", reflected(cloth.origin)},
                                   {id, "u", flip_.vector(cloth.u)},
                                   {id, "v", flip_.vector(cloth.v)},
                                   {id, "outline", cloth.outline},
                                   {id, "vertices", cloth.vertices},
                                   {id, "points", cloth.points},
                                   {id, "velocities", cloth.velocities}});
  }

  /// The mirror image of a turn about an axis is the same turn about the reversed image of that axis, while a slide
  /// keeps its sense. With frames that are reversed accordingly, limits and motors need no change.
  void visit(JointId id) {
    const JointDef joint = world_.get(id);
    if (!moved_.contains(joint.a) && !moved_.contains(joint.b)) return;
    const JointFrames frames = joint.frames.value_or(JointFrames{});
    const glm::vec3 axis =
        glm::round(glm::conjugate(frame_in_world(world_, joint.a, frames.a).rotation) * glm::normalize(joint.axis));
    const glm::vec3 reversed = joint.type == JointType::Slider ? glm::vec3(axis.z, axis.x, axis.y) : axis;
    const auto reflect = [&](const JointFrame& frame) {
      return JointFrame{reflected(frame.position), flip_.frame(frame.rotation, reversed)};
    };
    const auto on = [&](BodyId body, const JointFrame& own) {
      JointFrame frame = frame_in_world(world_, body, own);
      if (moved_.contains(joint.a) != moved_.contains(body)) frame = reflect(frame);
      frame = frame_on_body(world_, body, frame);
      if (!moved_.contains(body)) return frame;
      return JointFrame{flip_.vector(frame.position), flip_.frame(frame.rotation, reversed)};
    };
    changes.push_back({id, "frames", std::optional(JointFrames{on(joint.a, frames.a), on(joint.b, frames.b)})});
  }

  /// A cable's eyelets in the world go along when both of its ends do. A wheel's own reflection reverses the way round
  /// its y axis, unless it is along that axis.
  void reflect_guides(LinkId id, LinkDef link) {
    const bool ends_move = moved_.contains(thing_of(link.a)) && moved_.contains(thing_of(link.b));
    bool any = ends_move;
    for (CableGuide& guide : link.via) {
      if (!guide.body && !guide.wheel && ends_move) guide.position = reflected(guide.position);
      if (moved_.contains(guide.body)) guide.anchor = flip_.vector(guide.anchor);
      if (moved_.contains(guide.wheel) && flip_.normal.y == 0) guide.side = -guide.side;
      any = any || moved_.contains(guide.body) || moved_.contains(guide.wheel);
    }
    if (any) changes.insert(changes.end(), {{id, "via", link.via}, {id, "length", std::optional<float>()}});
  }

  void visit(LinkId id) {
    const LinkDef link = world_.get(id);
    if (!link.via.empty()) reflect_guides(id, link);
    const Thing a = thing_of(link.a);
    const Thing b = thing_of(link.b);
    if (moved_.contains(a)) changes.push_back({id, "anchor_a", flip_.vector(link.anchor_a)});
    if (moved_.contains(b)) changes.push_back({id, "anchor_b", flip_.vector(link.anchor_b)});
    if (moved_.contains(a) == moved_.contains(b) && shifts_.contains(a) == shifts_.contains(b)) return;
    const double span = glm::distance(point_of(a, anchor_point(world_, link.a, link.anchor_a)),
                                      point_of(b, anchor_point(world_, link.b, link.anchor_b)));
    changes.push_back({id, "length", unstrained_length(world_, link, static_cast<float>(span))});
  }

  void visit(MatterId id) {
    if (moved_.contains(id)) changes.push_back({id, "position", reflected(world_.get(id).position)});
  }

  void visit(HairId id) {
    const HairDef hair = world_.get(id);
    if (moved_.contains(hair.body)) changes.push_back({id, "crown", flip_.vector(hair.crown)});
  }

  /// Thrusters, emitters and force fields go with their body, or alone if they have none.
  template <class Tag>
  void visit(Id<Tag> id) {
    if constexpr (requires { world_.get(id).anchor + world_.get(id).direction; }) {
      const auto def = world_.get(id);
      if (!moved_.contains(def.body ? Thing(def.body) : Thing(id))) return;
      changes.insert(changes.end(),
                     {{id, "anchor", flip_.vector(def.anchor)}, {id, "direction", flip_.vector(def.direction)}});
      if constexpr (requires { def.position; }) {
        if (!def.body) changes.push_back({id, "position", reflected(def.position)});
      }
    }
  }

  const World& world_;
  Reflection flip_;
  glm::dvec3 centre_;  ///< m
  std::set<Thing> moved_;
  /// The particles of a blob or a jelly are shifted instead, because a reflection would turn its skin inside out. m
  std::map<Thing, glm::dvec3> shifts_;
};

}  // namespace

SetFields mirrored(const World& world, const std::set<Thing>& things, int axis) {
  return {"mirror", Mirror(world, things, axis).changes};
}

}  // namespace mulli::app
