#include "runtime/sensors.hpp"

#include "collision/cast.hpp"
#include "collision/narrow_phase/collide.hpp"
#include "inspect/access.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace mulli::internal {
namespace {

constexpr double kLongestRay = 1e7;  // m

bool all_exist(const SensorCall& call) {
  return std::ranges::all_of(call.things, [&](const Thing& thing) { return contains(call.now.world, thing); });
}

std::uint32_t slot_of_solid(const Thing& thing) {
  return std::visit([](auto id) { return id.index; }, thing);
}

/// Returns whether `test(convex, pose)` holds for any convex part of a body or a particle. Poses are relative to
/// `origin`.
template <class Test>
bool any_part(const WorldState& state, const Body& body, const dvec3& origin, const Test& test) {
  const Pose frame{body.position - origin, body.rotation};
  if (body.particle) return test(make_sphere(body.inner_radius), frame);
  for (std::uint32_t index = body.first_collider; index != kNone; index = state.colliders[index].next) {
    const Collider& collider = state.colliders[index];
    if (collider.mesh == nullptr && test(collider.part.convex, frame * collider.part.pose)) return true;
  }
  return false;
}

/// The narrow phase sees a sensor only where the step begins, so a fast thing can pass through a thin one unseen. This
/// sweeps one of the two back along their relative travel in the last step.
bool passed_through(const WorldState& state, const Body& a, const Body& b) {
  if (!a.collide || !b.collide || (a.groups & b.collides_with) == 0 || (b.groups & a.collides_with) == 0) return false;
  const auto travel_of = [](const Body& body) {
    return body.moved && body.velocity != vec3(0) ? body.travel : vec3(0);
  };
  const vec3 back = travel_of(b) - travel_of(a);
  if (glm::distance(a.position, b.position) > a.outer_radius + b.outer_radius + glm::length(back)) return false;
  return any_part(state, a, a.position, [&](const Convex& moving, const Pose& start) {
    return any_part(state, b, a.position, [&](const Convex& target, const Pose& pose) {
      AxisCache axis;
      return collide(moving, start, target, pose, 0, axis).distance <= 0 ||
             (back != vec3(0) && cast_convex(moving, start, back, target, pose));
    });
  });
}

Thing thing_of_target(const Target& target) {
  return std::visit(Overloaded{[](ClothPoint point) { return Thing(point.cloth); }, [](auto id) { return Thing(id); }},
                    target);
}

/// An impact is listed too, since its two sides may have parted by the end of the step.
const TouchingPairs& touching_pairs(const FormulaContext& now) {
  if (now.touches) return *now.touches;
  TouchingPairs& pairs = now.touches.emplace();
  const auto add = [&](const Target& a, const Target& b) {
    pairs.emplace_back(thing_of_target(a), thing_of_target(b));
    pairs.emplace_back(thing_of_target(b), thing_of_target(a));
  };
  for (const ContactPoint& point : now.world.contacts()) add(point.a, point.b);
  for (const Impact& impact : impacts(now.world)) add(impact.a, impact.b);
  for (const HitEvent& hit : now.world.events().hits) add(hit.a, hit.b);
  std::sort(pairs.begin(), pairs.end());
  return pairs;
}

/// Returns the particles of an aggregate, or else the thing itself.
std::vector<Thing> pieces_of(const World& world, const Thing& thing) {
  const auto* aggregate = std::get_if<AggregateId>(&thing);
  if (aggregate == nullptr) return {thing};
  const std::vector<ParticleId> particles = world.get(*aggregate).particles;
  return {particles.begin(), particles.end()};
}

bool pieces_touch(const FormulaContext& now, const Thing& a, const Thing& b) {
  const WorldState& state = WorldAccess::state(now.world);
  if (as_solid(a) && as_solid(b)) {
    const Body& first = state.bodies[slot_of_solid(a)];
    const Body& second = state.bodies[slot_of_solid(b)];
    if (a == b) return false;
    const bool rigid = !first.particle && !second.particle;
    if (rigid && state.touches.contains(pair_key(slot_of_solid(a), slot_of_solid(b)))) return true;
    if (first.sensor || second.sensor) return passed_through(state, first, second);
    if (rigid) return false;
  }
  return std::ranges::binary_search(touching_pairs(now), std::pair(a, b));
}

bool touches_anything(const FormulaContext& now, const Thing& thing) {
  const std::vector<Thing> own = pieces_of(now.world, thing);
  if (const auto* body = std::get_if<BodyId>(&thing)) {
    const Body& record = WorldAccess::state(now.world).bodies[body->index];
    if (record.sensor) return is_zone(now.world, thing) && !things_inside(now.world, *body).empty();
  }
  return std::ranges::any_of(own, [&](const Thing& piece) {
    const auto pairs = std::ranges::equal_range(touching_pairs(now), piece, {}, &std::pair<Thing, Thing>::first);
    return std::ranges::any_of(pairs, [&](const auto& pair) { return std::ranges::count(own, pair.second) == 0; });
  });
}

double touching(const SensorCall& call) {
  if (!all_exist(call)) return 0;
  const Thing& a = call.things.front();
  const Thing& b = call.things.back();
  if (call.things.size() == 1) return touches_anything(call.now, a) ? 1 : 0;
  if (!is_one_of<AggregateId>(a) && !is_one_of<AggregateId>(b)) return pieces_touch(call.now, a, b) ? 1 : 0;
  const std::vector<Thing> others = pieces_of(call.now.world, b);
  const auto touches_other = [&](const Thing& piece) {
    return std::ranges::any_of(others, [&](const Thing& other) { return pieces_touch(call.now, piece, other); });
  };
  return std::ranges::any_of(pieces_of(call.now.world, a), touches_other) ? 1 : 0;
}

double gap(const SensorCall& call) {
  if (!all_exist(call) || call.things[0] == call.things[1]) return kUnknown;
  const PairTest test = test_pair(call.now.world, as_solid(call.things[0]).value(), as_solid(call.things[1]).value());
  return test.axes[test.winner].gap;
}

bool encloses_point(const World& world, BodyId zone, const dvec3& point) {
  const WorldState& state = WorldAccess::state(world);
  const Body& body = state.bodies[zone.index];
  if (glm::distance(point, body.position) > body.outer_radius) return false;
  const Convex dot = make_sphere(1e-4F * body.inner_radius);
  return any_part(state, body, point, [&](const Convex& convex, const Pose& pose) {
    AxisCache axis;
    return collide(dot, Pose{}, convex, pose, 0, axis).distance <= 0;
  });
}

/// Returns the centre of a body or a particle, or the points of anything that has many, m.
std::vector<dvec3> points_to_count(const World& world, const Thing& thing) {
  if (const auto* matter = std::get_if<MatterId>(&thing)) return world.points(*matter);
  if (const auto* cloth = std::get_if<ClothId>(&thing)) return world.points(*cloth);
  std::vector<dvec3> points;
  for (const Thing& piece : pieces_of(world, thing)) points.push_back(world.position(as_solid(piece).value()));
  return points;
}

double count_inside(const SensorCall& call) {
  if (!all_exist(call)) return 0;
  const World& world = call.now.world;
  const BodyId zone = std::get<BodyId>(call.things[0]);
  if (call.things.size() == 1) return static_cast<double>(things_inside(world, zone).size());
  const auto inside = [&](const dvec3& point) { return encloses_point(world, zone, point); };
  return static_cast<double>(std::ranges::count_if(points_to_count(world, call.things[1]), inside));
}

double ray(const SensorCall& call) {
  if (!all_exist(call)) return kUnknown;
  const World& world = call.now.world;
  const BodyId body = std::get<BodyId>(call.things[0]);
  const dvec3 local(call.numbers[0], call.numbers[1], call.numbers[2]);
  const double length = glm::length(local);
  const double range = call.numbers[3];
  if (!(length > 0 && std::isfinite(length) && range >= 0 && range <= kLongestRay)) return kUnknown;
  const Ray cast{world.position(body), world.rotation(body) * vec3(local / length), static_cast<float>(range)};
  const std::optional<CastHit> hit = world.cast_ray(cast, {.ignore = {body}});
  const double distance = hit ? hit->distance : range;
  if (call.now.rays != nullptr)
    call.now.rays->push_back({cast.origin, cast.origin + distance * dvec3(cast.direction), hit.has_value()});
  return distance;
}

constexpr auto kSensors = std::to_array<Sensor>({
    {"gap", "a, b", 2, 2, 0, "m", gap,
     [](const World&, const Thing& thing, std::size_t) { return is_one_of<BodyId, ParticleId>(thing); },
     "two bodies or particles"},
    {"touching", "a, b", 1, 2, 0, "", touching,
     [](const World&, const Thing& thing, std::size_t) {
       return is_one_of<BodyId, ParticleId, AggregateId, ClothId>(thing);
     },
     "bodies, particles, aggregates or cloth", 1},
    {"count", "zone", 1, 2, 0, "", count_inside,
     [](const World& world, const Thing& thing, std::size_t index) {
       return index == 0 ? is_zone(world, thing) : is_one_of<BodyId, ParticleId, AggregateId, ClothId, MatterId>(thing);
     },
     "a body of convex parts as its zone, and then may take a thing that has a place"},
    {"ray", "body, x, y, z, range", 1, 1, 4, "m", ray,
     [](const World&, const Thing& thing, std::size_t) { return is_one_of<BodyId>(thing); }, "a body"},
    {"exists", "thing", 1, 1, 0, "", [](const SensorCall& call) { return all_exist(call) ? 1.0 : 0.0; }},
    {"won", "", 0, 0, 0, "", [](const SensorCall& call) { return call.now.outcome == Outcome::Won ? 1.0 : 0.0; }},
    {"lost", "", 0, 0, 0, "", [](const SensorCall& call) { return call.now.outcome == Outcome::Lost ? 1.0 : 0.0; }},
});

}  // namespace

std::span<const Sensor> sensors() { return kSensors; }

bool is_zone(const World& world, const Thing& thing) {
  const auto* body = std::get_if<BodyId>(&thing);
  return body != nullptr && (*world.get_shared(*body).shared_shape).index() <= Shape(Compound{}).index();
}

// The box of the query is widened a little, so that it is never flat.
std::vector<Thing> things_inside(const World& world, BodyId zone) {
  const WorldState& state = WorldAccess::state(world);
  const Body& body = state.bodies[zone.index];
  Aabb box = kEmptyAabb;
  for (std::uint32_t index = body.first_collider; index != kNone; index = state.colliders[index].next)
    box = merged(box, world_bounds(state.colliders[index], body));
  std::vector<Thing> inside;
  const Box room{glm::clamp(1.01F * (box.upper - box.lower), 0.01F, 1e4F)};
  for (const Target& target : world.overlap(room, dvec3(box.lower + box.upper) / 2.0, kNoRotation)) {
    const Thing thing = thing_of_target(target);
    if (thing != Thing(zone) && as_solid(thing) && state.bodies[slot_of_solid(thing)].dynamic() &&
        encloses_point(world, zone, world.position(target)))
      inside.push_back(thing);
  }
  return inside;
}

}  // namespace mulli::internal
