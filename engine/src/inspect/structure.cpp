// Reports the engine's broad phase, pairs, islands, separating axes and impacts.
#include <mulli/inspect.hpp>

#include "api/checks.hpp"
#include "inspect/access.hpp"

#include <algorithm>
#include <map>

namespace mulli {
namespace {

constexpr std::size_t kMaxAxes = 64;

/// A convex part, with its pose relative to the origin of a separating axis test.
struct PlacedPart {
  Convex convex;
  Pose pose;

  /// Returns the interval that the part covers when it is projected onto an axis, m.
  [[nodiscard]] Range project(const vec3& axis) const {
    const vec3 local = glm::conjugate(pose.rotation) * axis;
    const float centre = glm::dot(pose.position, axis);
    return {centre + glm::dot(support(convex, -local), local), centre + glm::dot(support(convex, local), local)};
  }
};

bool parallel(const vec3& a, const vec3& b) { return length_squared(glm::cross(a, b)) < 1e-6F; }

void add_direction(std::vector<vec3>& directions, const vec3& direction) {
  const auto same = [&](const vec3& other) { return parallel(other, direction); };
  if (std::none_of(directions.begin(), directions.end(), same)) directions.push_back(direction);
}

/// A part's face normals and edge directions in world axes, with no two parallel.
struct Directions {
  std::vector<vec3> faces;
  std::vector<vec3> edges;

  explicit Directions(const PlacedPart& part) {
    const CandidateAxes local = kind_of(part.convex).candidate_axes(part.convex);
    for (const vec3& face : local.faces) add_direction(faces, part.pose.rotation * face);
    for (const vec3& edge : local.edges) add_direction(edges, part.pose.rotation * edge);
  }
};

AxisTest test_axis(AxisSource kind, const vec3& axis, const PlacedPart& a, const PlacedPart& b) {
  const Range first = a.project(axis);
  const Range second = b.project(axis);
  if (second.min - first.max >= first.min - second.max) return {kind, axis, first, second, second.min - first.max};
  return {kind, -axis, {-first.max, -first.min}, {-second.max, -second.min}, first.min - second.max};
}

std::vector<AxisTest> test_axes(const PlacedPart& a, const PlacedPart& b) {
  const Directions first(a);
  const Directions second(b);
  std::vector<AxisTest> axes;
  axes.reserve(kMaxAxes);
  for (const vec3& face : first.faces) axes.push_back(test_axis(AxisSource::FaceOfA, face, a, b));
  for (const vec3& face : second.faces) axes.push_back(test_axis(AxisSource::FaceOfB, face, a, b));
  for (const vec3& one : first.edges) {
    for (const vec3& two : second.edges) {
      if (!parallel(one, two)) axes.push_back(test_axis(AxisSource::Edges, glm::normalize(glm::cross(one, two)), a, b));
    }
  }
  if (axes.size() < kMaxAxes) return axes;
  std::stable_sort(axes.begin(), axes.end(), [](const AxisTest& x, const AxisTest& y) { return x.gap > y.gap; });
  axes.resize(kMaxAxes - 1);
  std::stable_sort(axes.begin(), axes.end(), [](const AxisTest& x, const AxisTest& y) { return x.kind < y.kind; });
  return axes;
}

std::uint32_t solid_slot(const WorldState& state, const Target& target, const char* field) {
  if (const auto* body = std::get_if<BodyId>(&target)) return slot_of(state, *body, field);
  if (const auto* particle = std::get_if<ParticleId>(&target)) return slot_of(state, *particle, field);
  throw Error(field, "is a point of a cloth, which has no axes to test");
}

std::vector<PlacedPart> parts_of(const WorldState& state, std::uint32_t slot, const dvec3& origin) {
  const Body& body = state.bodies[slot];
  const Pose pose{body.position - origin, body.rotation};
  if (body.particle) return {{make_sphere(body.inner_radius), pose}};
  std::vector<PlacedPart> parts;
  const Geometry& geometry = *state.details[slot].geometry;
  for (std::size_t index = 0; index < geometry.part_count(); ++index) {
    const Part part = geometry.part(index);
    parts.push_back({part.convex, pose * part.pose});
  }
  return parts;
}

/// Describes a hit that was not resolved as an isolated impact, but by the contact solver, together with the other
/// contacts of its island.
Impact solver_impact(const WorldState& state, const Contact& contact) {
  const Body& a = state.bodies[contact.body_a];
  const Body& b = state.bodies[contact.body_b];
  const auto turning = [&](const Body& body, const vec3& arm) {
    const vec3 lever = glm::cross(arm + centre_of_pressure(contact), contact.normal);
    return glm::dot(lever, inverse_inertia(body, state.settings.planar) * lever);
  };
  return {state.target(contact.body_a),
          state.target(contact.body_b),
          b.position + dvec3(contact.arm_b),
          contact.normal,
          -contact.approach,
          contact.restitution,
          a.inverse_mass,
          b.inverse_mass,
          turning(a, contact.arm_a),
          turning(b, contact.arm_b),
          contact.impulse,
          false};
}

}  // namespace

std::vector<Extent> bounding_boxes(const World& world) {
  const WorldState& state = WorldAccess::state(world);
  std::vector<Extent> boxes;
  state.colliders.each([&](std::uint32_t slot) {
    const Collider& collider = state.colliders[slot];
    if (!collider.removed) boxes.push_back({collider.fat.lower, collider.fat.upper});
  });
  return boxes;
}

std::vector<Extent> broad_phase_cells(const World& world) {
  BroadPhase& broad_phase = *WorldAccess::simulation(world).broad_phase;
  broad_phase.commit();
  std::vector<Extent> cells;
  broad_phase.each_cell([&](const Aabb& box, int depth) { cells.push_back({box.lower, box.upper, depth}); });
  return cells;
}

std::vector<CandidatePair> candidate_pairs(const World& world) {
  const WorldState& state = WorldAccess::state(world);
  const auto centre = [&](const Collider& collider, std::uint32_t triangle) {
    const Body& body = state.bodies[collider.owner.index];
    return body.position + rotate(body.rotation, collider.part_at(triangle).pose.position);
  };
  std::vector<CandidatePair> pairs;
  state.contacts.each_pair([&](const Pair& pair) {
    if (!state.pair_exists(pair)) return;
    const Collider& a = state.colliders[pair.collider_a];
    const Collider& b = state.colliders[pair.collider_b];
    pairs.push_back({a.owner, b.owner, centre(a, pair.triangle), centre(b, pair.triangle), pair.touching});
  });
  return pairs;
}

std::vector<Island> islands(const World& world) {
  const WorldState& state = WorldAccess::state(world);
  std::map<std::pair<bool, std::uint32_t>, std::size_t> places;
  std::vector<Island> all;
  state.bodies.each([&](std::uint32_t slot) {
    const Body& body = state.bodies[slot];
    const bool asleep = body.sleeping_island != kNone;
    if (!body.dynamic() || body.matter != kNone || (!asleep && body.island == kNone)) return;
    const auto [place, fresh] = places.try_emplace({asleep, asleep ? body.sleeping_island : body.island}, all.size());
    if (fresh) all.push_back({{}, asleep});
    all[place->second].members.push_back(state.target(slot));
  });
  for (Island& island : all) std::sort(island.members.begin(), island.members.end());
  return all;
}

PairTest test_pair(const World& world, const Target& a, const Target& b) {
  const WorldState& state = WorldAccess::state(world);
  const std::uint32_t first = solid_slot(state, a, "a");
  const std::uint32_t second = solid_slot(state, b, "b");
  if (first == second) throw Error("b", "is the same thing as a");
  const dvec3 near =
      state.bodies[state.bodies[first].outer_radius < state.bodies[second].outer_radius ? first : second].position;
  const std::vector<PlacedPart> others = parts_of(state, second, near);
  std::pair<PlacedPart, PlacedPart> pair;
  Manifold nearest{.distance = kHuge};
  for (const PlacedPart& one : parts_of(state, first, near)) {
    for (const PlacedPart& two : others) {
      const float least =
          glm::distance(one.pose.position, two.pose.position) - one.convex.outer_radius - two.convex.outer_radius;
      if (least >= nearest.distance) continue;
      AxisCache cache;
      const Manifold manifold = collide(one.convex, one.pose, two.convex, two.pose, 1e4F, cache);
      if (manifold.distance >= nearest.distance) continue;
      nearest = manifold;
      pair = {one, two};
    }
  }
  vec3 between(0);
  for (int i = 0; i < nearest.count; ++i) between += nearest.points[i].position / static_cast<float>(nearest.count);
  pair.first.pose.position -= between;
  pair.second.pose.position -= between;
  PairTest test{near + dvec3(between), test_axes(pair.first, pair.second)};
  const auto off = [&](const AxisTest& axis) { return length_squared(axis.axis - nearest.normal); };
  for (std::size_t index = 1; index < test.axes.size(); ++index) {
    if (off(test.axes[index]) < 0.5F * off(test.axes[test.winner]) - 1e-12F) test.winner = index;
  }
  if (test.axes.empty() || off(test.axes[test.winner]) > 1e-6F) {
    test.winner = test.axes.size();
    test.axes.push_back(test_axis(AxisSource::Nearest, nearest.normal, pair.first, pair.second));
  }
  return test;
}

std::vector<Impact> impacts(const World& world) {
  const WorldState& state = WorldAccess::state(world);
  const auto listed = [&](std::uint32_t body) { return state.bodies.used(body) && state.bodies[body].matter == kNone; };
  std::vector<Impact> all;
  for (const ImpactRecord& record : state.log.impacts) {
    if (!listed(record.a) || !listed(record.b)) continue;
    Impact& impact = all.emplace_back(record.impact);
    impact.a = state.target(record.a);
    impact.b = state.target(record.b);
  }
  each_contact(state, [&](const Contact& contact) {
    const bool awake = state.is_awake(contact.body_a) || state.is_awake(contact.body_b);
    if (awake && is_hit(contact, state.contact_settings()) && contact.struck == 0 && listed(contact.body_a) &&
        listed(contact.body_b))
      all.push_back(solver_impact(state, contact));
  });
  std::stable_sort(all.begin(), all.end(), [](const Impact& x, const Impact& y) { return x.impulse > y.impulse; });
  return all;
}

}  // namespace mulli
