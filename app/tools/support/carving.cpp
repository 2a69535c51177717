#include "tools/support/carving.hpp"

#include "document/edit/connections.hpp"
#include "document/edit/field_edit.hpp"
#include "draw/render_cache.hpp"

#include <glm/gtc/quaternion.hpp>
#include <mulli/internal/solids.hpp>

#include <algorithm>

namespace mulli::app {
namespace {

/// Returns the volume of a shape, m³, and its centre.
std::pair<float, glm::dvec3> measure_solid(const SharedShape& shape) {
  World alone;
  const BodyId id = alone.add(BodyDef{.density = 1, .shared_shape = shape});
  return {alone.mass(id), alone.position(id)};
}

/// Returns the definition of a body that is cut down to a part of its shape.
BodyDef cut_down(const World& world, BodyId id, const Shape& shape) {
  BodyDef part = world.get_shared(id);
  const auto [volume, centre] = measure_solid(SharedShape(shape));
  if (part.mass) *part.mass *= volume / measure_solid(part.shared_shape).first;
  part.color = body_color(id, world.get(id));
  part.velocity = world.velocity_at(id, joint_point(world, id, {centre}));
  part.centre_of_mass = part.inertia = std::nullopt;
  part.character.enabled = false;
  part.model = {};
  part.shared_shape = {};
  part.shape = shape;
  return part;
}

void reshape(Document& document, BodyId id, const BodyDef& part) {
  document.edit(SetFields{
      "",
      {{id, "character", false}, {id, "inertia", part.inertia}, {id, "color", part.color}, {id, "model", part.model}}});
  document.edit(field_edit(document.world(), {id}, "centre_of_mass", part.centre_of_mass));
  document.edit(field_edit(document.world(), {id}, "shape", part.shape));
  document.edit(SetField{{id}, "mass", part.mass});
  if (document.world().step_count() > 0) return;  // an edit of the velocity would reach back to time 0
  document.edit(SetField{{id}, "velocity", part.velocity});
}

}  // namespace

bool slice(Document& document, BodyId body, const glm::dvec3& point, const glm::vec3& normal) {
  const World& world = document.world();
  const BodyDef whole = world.get_shared(body);
  const glm::vec3 local = glm::conjugate(whole.rotation) * normal;
  const float offset = glm::dot(glm::vec3(point - whole.position), normal);
  std::optional<Shape> larger = internal::part_below(whole.shared_shape, local, offset);
  std::optional<Shape> smaller = internal::part_below(whole.shared_shape, -local, -offset);
  if (!larger || !smaller) return false;
  if (measure_solid(SharedShape(*larger)).first < measure_solid(SharedShape(*smaller)).first)
    std::swap(larger, smaller);
  BodyDef other = cut_down(world, body, *smaller);
  other.name.clear();
  reshape(document, body, cut_down(world, body, *larger));
  document.edit(Create{"", {other}});
  return true;
}

BodyId subtract(Document& document, const std::set<Thing>& things) {
  const World& world = document.world();
  std::vector<BodyId> bodies = only<BodyId>(things);
  std::ranges::stable_sort(bodies, std::greater(),
                           [&](BodyId id) { return measure_solid(world.get_shared(id).shared_shape).first; });
  const BodyId kept = bodies.at(0);
  bodies.erase(bodies.begin());
  SharedShape left = world.get_shared(kept).shared_shape;
  for (const BodyId id : bodies) {
    const JointFrame pose = frame_on_body(world, kept, frame_in_world(world, id, {}));
    const std::optional<Shape> rest =
        internal::part_outside(left, world.get_shared(id).shared_shape, pose.position, pose.rotation);
    if (!rest) throw Error("Nothing would be left");
    left = SharedShape(*rest);
  }
  document.edit_group("subtract", [&] {
    reshape(document, kept, cut_down(world, kept, *left));
    document.edit(Remove{{bodies.begin(), bodies.end()}});
  });
  return kept;
}

}  // namespace mulli::app
