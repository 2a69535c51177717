#include <mulli/internal/bounds.hpp>
#include <mulli/internal/solids.hpp>

#include "geometry/convex.hpp"
#include "geometry/part_context.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

namespace mulli::internal {
namespace {

Bounds around(const std::vector<glm::vec3>& points) {
  Bounds bounds;
  for (const glm::vec3& point : points) bounds.add(point);
  return bounds;
}

Bounds placed(const Bounds& local, const glm::dvec3& position, const glm::quat& rotation) {
  const glm::dmat3 axes(glm::mat3_cast(rotation));
  const glm::dvec3 centre = position + axes * local.centre();
  const glm::dvec3 half = glm::dmat3(glm::abs(axes[0]), glm::abs(axes[1]), glm::abs(axes[2])) * local.size() / 2.0;
  return {centre - half, centre + half};
}

struct ShapeBounds {
  template <class Primitive>
  Bounds operator()(const Primitive& primitive) const {
    std::list<ConvexHull> hulls;
    PartContext context{"shape", hulls};
    const Part part = make_part(primitive, context);
    const Aabb box = bounds(part.convex, part.pose);
    return {box.lower, box.upper};
  }
  template <internal::Generated Solid>
  Bounds operator()(const Solid& solid) const {
    return around(internal::generated_mesh(solid).vertices);
  }
  Bounds operator()(const Hull& hull) const { return around(hull.points); }
  Bounds operator()(const Mesh& mesh) const { return around(mesh.vertices); }
  Bounds operator()(const Compound& compound) const {
    Bounds bounds;
    for (const CompoundPart& part : compound.parts) {
      bounds.add(placed(std::visit(*this, part.shape), part.position, part.rotation));
    }
    return bounds;
  }
};

struct ThingBounds {
  const World& world;
  Bounds bounds;

  void operator()(BodyId id) {
    const BodyDef body = world.get(id);
    bounds.add(placed(bounds_of(body.shape), body.position, body.rotation));
  }
  void operator()(ParticleId id) { bounds.add(world.position(id), world.get(id).radius); }
  void operator()(AggregateId id) {
    for (const ParticleId particle : world.get(id).particles) (*this)(particle);
  }
  void operator()(MatterId id) {
    const MatterDef matter = world.get(id);
    if (matter.points.empty()) bounds.add(matter.position, matter.radius);
    for (const glm::vec3& point : matter.points) bounds.add(matter.position + glm::dvec3(point), matter.radius);
  }
  void operator()(HairId id) {
    for (const glm::dvec3& point : world.points(id)) bounds.add(point);
  }
  void operator()(ClothId id) {
    for (const glm::dvec3& point : world.points(id)) bounds.add(point);
  }
  void operator()(JointId id) {
    const JointDef joint = world.get(id);
    bounds.add(joint.frames ? joint_point(world, joint.a, joint.frames->a) : joint.anchor);
  }
  void operator()(LinkId id) {
    const LinkDef link = world.get(id);
    bounds.add(anchor_point(world, link.a, link.anchor_a));
    bounds.add(anchor_point(world, link.b, link.anchor_b));
    if (link.via.empty()) return;
    for (const glm::dvec3& point : world.points(id)) bounds.add(point);
  }
  void operator()(GearId id) {
    for (const JointId joint : world.get(id).joints) (*this)(joint);
  }
  void operator()(ThrusterId id) {
    const ThrusterDef thruster = world.get(id);
    bounds.add(anchor_point(world, thruster.body, thruster.anchor));
  }
  /// An emitter's bounds cover the distance that its fastest particles travel in a quarter of a second.
  void operator()(EmitterId id) {
    const EmitterDef emitter = world.get(id);
    bounds.add(origin_of(emitter), std::abs(emitter.speed.max) / 4);
  }
  void operator()(ForceFieldId id) { bounds.add(origin_of(world.get(id)), 0.25); }

  template <class Def>
  [[nodiscard]] glm::dvec3 origin_of(const Def& def) const {
    return def.body ? anchor_point(world, def.body, def.anchor) : def.position;
  }
};

}  // namespace

bool Bounds::overlaps(const Bounds& other) const {
  return glm::all(glm::lessThanEqual(min, other.max)) && glm::all(glm::lessThanEqual(other.min, max));
}

void Bounds::add(const glm::dvec3& point, double radius) { add(Bounds{point - radius, point + radius}); }

void Bounds::add(const Bounds& other) {
  min = glm::min(min, other.min);
  max = glm::max(max, other.max);
}

Bounds bounds_of(const Shape& shape) { return std::visit(ShapeBounds{}, shape); }

Bounds bounds_of(const World& world, const Thing& thing) { return bounds_of(world, std::vector{thing}); }

Bounds bounds_of(const World& world, const std::vector<Thing>& things) {
  ThingBounds sum{world};
  for (const Thing& thing : things) std::visit(sum, thing);
  return sum.bounds;
}

glm::dvec3 anchor_point(const World& world, const LinkEnd& end, const glm::vec3& anchor) {
  const BodyId* body = std::get_if<BodyId>(&end);
  if (body == nullptr) return world.position(std::get<ParticleId>(end));
  return world.position(*body) + glm::dvec3(world.rotation(*body) * anchor);
}

glm::dvec3 joint_point(const World& world, BodyId body, const JointFrame& frame) {
  return body ? glm::dvec3(world.transform(body) * glm::dvec4(frame.position, 1)) : frame.position;
}

}  // namespace mulli::internal
