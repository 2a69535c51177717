#include "tools/machines/gear_train.hpp"

#include "document/edit/connections.hpp"
#include "document/edit/field_edit.hpp"
#include "document/edit/transform.hpp"
#include "tools/machines/axles.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace mulli::app {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;
constexpr int kFewestTeeth = 6;
constexpr int kMostTeeth = 1000;

/// The geometry of a toothed gear. The middle of its first tooth is on its own x axis.
struct Disc {
  explicit Disc(const BodyDef& body)
      : centre(body.position),
        axis(glm::normalize(glm::dvec3(body.rotation * glm::vec3(0, 1, 0)))),
        first_tooth(body.rotation * glm::vec3(1, 0, 0)),
        radius(std::get<Cylinder>(body.shape).radius),
        thickness(std::get<Cylinder>(body.shape).length),
        teeth(body.teeth) {}

  /// Returns the module, which is the pitch diameter over the number of teeth, m.
  [[nodiscard]] double module() const { return 2 * radius / teeth; }
  [[nodiscard]] bool is_level_with(const Disc& other) const {
    return glm::length(glm::cross(axis, other.axis)) < 0.01 &&
           std::abs(glm::dot(other.centre - centre, axis)) < (thickness + other.thickness) / 2;
  }
  [[nodiscard]] double distance_from_axis(const glm::dvec3& point) const {
    return glm::length(glm::cross(point - centre, axis));
  }
  /// Returns the gap between the pitch circles, m.
  [[nodiscard]] double gap_to(const Disc& other) const {
    return distance_from_axis(other.centre) - radius - other.radius;
  }
  [[nodiscard]] bool meshes_with(const Disc& other) const {
    return is_level_with(other) && std::abs(gap_to(other)) < module() / 4;
  }

  glm::dvec3 centre;  ///< m
  glm::dvec3 axis;
  glm::dvec3 first_tooth;
  double radius;     ///< of the pitch circle, m
  double thickness;  ///< m
  int teeth;
};

Disc disc_of(const World& world, BodyId id) { return Disc(world.get(id)); }

std::vector<BodyId> toothed_gears(const World& world) {
  std::set<BodyId> found;
  for (const JointId id : world.all<JointId>()) {
    if (is_toothed_gear(world, world.get(id).a)) found.insert(world.get(id).a);
  }
  return {found.begin(), found.end()};
}

/// Returns the least turn of `second` that puts a tooth of one in a gap of the other. On the line between their
/// centres, the teeth that each has counted from its first must add up to a whole number and a half.
glm::quat turn_into_phase(const Disc& first, const Disc& second) {
  const auto teeth_up_to = [&](const Disc& gear, const glm::dvec3& way) {
    const double sine = glm::dot(glm::cross(gear.first_tooth, way), first.axis);
    return gear.teeth * std::atan2(sine, glm::dot(gear.first_tooth, way)) / kTurn;
  };
  const glm::dvec3 way = second.centre - first.centre;
  const double error = std::remainder(teeth_up_to(first, way) + teeth_up_to(second, -way) - 0.5, 1);
  return {glm::angleAxis(kTurn * error / second.teeth, first.axis)};
}

bool is_same_frame(const World& world, BodyId first, BodyId second) {
  return first == second || (is_fixed(world, first) && is_fixed(world, second));
}

/// Returns the hinge of `carrier` if that turns about the axle of `sun`, so that it can hold a planet.
JointId planet_carrier_hinge(const World& world, const JointDef& sun, BodyId carrier) {
  const JointId id = carrier ? mounting_of(world, carrier) : JointId{};
  if (!id || carrier == sun.a) return {};
  const JointDef hinge = world.get(id);
  return hinge.type == JointType::Hinge && is_same_frame(world, hinge.b, sun.b) && are_coaxial(hinge, sun) ? id
                                                                                                           : JointId{};
}

/// Seen from the body that holds both axles, teeth × angle adds up to a constant for two meshing gears.
GearDef mesh_coupling(const World& world, BodyId first, BodyId second) {
  if (planet_carrier_hinge(world, world.get(mounting_of(world, second)), world.get(mounting_of(world, first)).b))
    std::swap(first, second);
  GearDef gear{.joints = {mounting_of(world, first), mounting_of(world, second)}};
  const JointDef sun = world.get(gear.joints[0]);
  const JointDef planet = world.get(gear.joints[1]);
  const double sun_teeth = world.get(first).teeth;
  gear.factors = {sun_teeth, sense(sun.axis, planet.axis) * static_cast<double>(world.get(second).teeth)};
  if (const JointId arm = planet_carrier_hinge(world, sun, planet.b)) {
    gear.joints.push_back(arm);
    gear.factors.push_back(-sense(sun.axis, world.get(arm).axis) * sun_teeth);
  }
  return gear;
}

std::set<Thing> geared_to(const World& world, BodyId gear) {
  std::vector<Connection> couplings = all_connections(world);
  std::erase_if(couplings, [](const Connection& connection) { return !is_one_of<GearId>(connection.by); });
  return connected_component(world, couplings, {gear});
}

/// Turns `gear` into phase with `fitted`, and then the gears that mesh with it in turn.
void turn_train(Document& document, BodyId fitted, BodyId gear) {
  const World& world = document.world();
  const std::vector<BodyId> all = toothed_gears(world);
  std::set<BodyId> done{fitted, gear};
  for (std::vector<std::pair<BodyId, BodyId>> open{{fitted, gear}}; !open.empty();) {
    const auto [leader, follower] = open.back();
    open.pop_back();
    const Disc disc = disc_of(world, follower);
    const glm::quat turn = turn_into_phase(disc_of(world, leader), disc);
    document.edit(transformed(world, {follower}, {.pivot = disc.centre, .rotation = turn}, ""));
    for (const BodyId other : all) {
      if (disc.meshes_with(disc_of(world, other)) && done.insert(other).second) open.emplace_back(follower, other);
    }
  }
}

/// Looks for the place of one gear among the others.
class MeshFinder {
 public:
  MeshFinder(const World& world, const Seat& gear, BodyId ignored)
      : world_(world), gear_(gear), others_(toothed_gears(world)) {
    std::erase(others_, ignored);
  }

  [[nodiscard]] std::optional<Seat> nearest(const Ray& ray) const {
    std::optional<Seat> best;
    double least = reach();
    for (const BodyId other : others_) {
      const Disc disc = disc_of(world_, other);
      const double along =
          glm::dot(disc.centre - ray.origin, disc.axis) / glm::dot(glm::dvec3(ray.direction), disc.axis);
      if (!(along > 0 && along < ray.max_distance)) continue;
      const glm::dvec3 point = ray.origin + glm::dvec3(ray.direction) * along;
      const double distance = disc.distance_from_axis(point);
      const double miss = std::abs(distance - disc.radius - Disc(gear_.body).radius);
      if (distance < disc.radius || miss >= least) continue;
      const Seat seat = beside(other, point);
      if (is_clear(Disc(seat.body))) std::tie(best, least) = std::pair(seat, miss);
    }
    return best;
  }

 private:
  [[nodiscard]] double reach() const { return Disc(gear_.body).radius; }

  [[nodiscard]] bool is_clear(const Disc& disc) const {
    return std::ranges::none_of(others_, [&](BodyId id) {
      const Disc other = disc_of(world_, id);
      return disc.is_level_with(other) && disc.gap_to(other) < -disc.module() / 4;
    });
  }

  /// The gear takes the module and the plane of its neighbour. Its direction from that snaps to 15°.
  [[nodiscard]] Seat beside(BodyId neighbour, const glm::dvec3& point) const {
    const BodyDef held = world_.get(neighbour);
    const Disc other(held);
    Seat seat{gear_.body, gear_.carrier, {neighbour}};
    seat.body.shape = Cylinder{static_cast<float>(other.radius), std::get<Cylinder>(seat.body.shape).length};
    seat.body.teeth = other.teeth;
    seat.body = with_radius(seat.body, static_cast<float>(Disc(gear_.body).radius));
    seat.body.rotation = held.rotation;
    seat.body.position = other.centre + snapped_direction(other, point) * (other.radius + Disc(seat.body).radius);
    const JointDef axle = world_.get(mounting_of(world_, neighbour));
    if (!planet_carrier_hinge(world_, axle, seat.carrier)) seat.carrier = axle.b;
    add_second_neighbour(seat);
    seat.body.rotation = glm::normalize(turn_into_phase(other, Disc(seat.body)) * seat.body.rotation);
    return seat;
  }

  static glm::dvec3 snapped_direction(const Disc& from, const glm::dvec3& point) {
    constexpr double kStep = kTurn / 24;
    const glm::dvec3 up = std::abs(from.axis.y) < 0.9 ? glm::dvec3(0, 1, 0) : glm::dvec3(0, 0, 1);
    const glm::dvec3 u = glm::normalize(glm::cross(up, from.axis));
    const glm::dvec3 v = glm::cross(from.axis, u);
    const glm::dvec3 way = point - from.centre;
    const double angle = kStep * std::round(std::atan2(glm::dot(way, v), glm::dot(way, u)) / kStep);
    return u * std::cos(angle) + v * std::sin(angle);
  }

  /// Moves the seat round its neighbour to where it also touches a near gear of another train, if there is one.
  void add_second_neighbour(Seat& seat) const {
    const Disc first = disc_of(world_, seat.neighbours.front());
    const Disc disc(seat.body);
    const std::set<Thing> train = geared_to(world_, seat.neighbours.front());
    for (const BodyId id : others_) {
      const Disc second = disc_of(world_, id);
      const bool suits = !train.contains(id) && disc.is_level_with(second) &&
                         std::abs(second.module() / first.module() - 1) < 0.01 &&
                         is_same_frame(world_, world_.get(mounting_of(world_, id)).b, seat.carrier);
      if (!suits || std::abs(disc.gap_to(second)) > reach() / 2) continue;
      const std::optional<glm::dvec3> centre = touching_both(first, second, disc);
      if (!centre) continue;
      seat.body.position = *centre;
      return seat.neighbours.push_back(id);
    }
  }

  /// Intersects the two circles on which the centre may lie, and returns the point that is nearer to the present one.
  static std::optional<glm::dvec3> touching_both(const Disc& first, const Disc& second, const Disc& disc) {
    const glm::dvec3 across = glm::normalize(glm::cross(first.axis, second.centre - first.centre));
    const double apart = first.distance_from_axis(second.centre);
    const double to_first = first.radius + disc.radius;
    const double to_second = second.radius + disc.radius;
    if (!(apart > 0 && apart < to_first + to_second + disc.module() / 8)) return std::nullopt;
    const double along = (apart * apart + to_first * to_first - to_second * to_second) / (2 * apart);
    const double aside = std::sqrt(std::max(to_first * to_first - along * along, 0.0));
    return first.centre + glm::cross(across, first.axis) * along +
           across * std::copysign(aside, glm::dot(disc.centre - first.centre, across));
  }

  const World& world_;
  const Seat& gear_;
  std::vector<BodyId> others_;
};

/// Returns whether two gears mesh, or share a shaft.
bool are_engaged(const World& world, BodyId first, BodyId second) {
  const Disc a = disc_of(world, first);
  const Disc b = disc_of(world, second);
  return a.meshes_with(b) || (a.distance_from_axis(b.centre) < a.module() / 4 &&
                              glm::distance(a.centre, b.centre) < a.thickness + b.thickness);
}

/// Returns the couplings between a moved gear and one that stayed, which were engaged before the move.
std::vector<Thing> parted_couplings(const World& before, const std::set<Thing>& moved) {
  std::vector<Thing> parted;
  for (const GearId id : before.all<GearId>()) {
    const std::vector<JointId> joints = before.get(id).joints;
    const BodyId a = before.get(joints[0]).a;
    const BodyId b = before.get(joints[1]).a;
    if (moved.contains(a) != moved.contains(b) && is_toothed_gear(before, a) && is_toothed_gear(before, b) &&
        are_engaged(before, a, b))
      parted.emplace_back(id);
  }
  return parted;
}

/// A gear that is near the shaft of another joins that shaft. Otherwise it meshes with a gear in about its own plane.
Seat seat_after_move(const World& world, BodyId id, const Seat& gear) {
  const Disc disc(gear.body);
  for (const BodyId other : toothed_gears(world)) {
    const Disc near = disc_of(world, other);
    if (other != id && glm::distance(near.centre, disc.centre) < near.thickness + disc.thickness + near.radius / 4)
      return seat_on_shaft(world, gear.body, other, disc.centre - near.centre);
  }
  const double depth = disc.thickness + disc.radius / 2;
  const Ray along_axis{disc.centre + disc.axis * depth, -disc.axis, static_cast<float>(2 * depth)};
  return seat_in_mesh(world, gear, along_axis, id).value_or(gear);
}

void move_to(Document& document, BodyId id, const Seat& seat) {
  const World& world = document.world();
  const BodyDef old = world.get(id);
  const Transform move{old.position, seat.body.position - old.position,
                       seat.body.rotation * glm::conjugate(old.rotation)};
  document.edit(transformed(world, {id}, move, ""));
  document.edit(SetFields{"", {{id, "shape", seat.body.shape}, {id, "teeth", seat.body.teeth}}});
  const JointId axle = mounting_of(world, id);
  if (world.get(axle).b != seat.carrier) document.edit(field_edit(world, {axle}, "b", seat.carrier));
}

}  // namespace

bool is_toothed_gear(const World& world, BodyId body) {
  return world.get_shared(body).teeth > 0 && is_on_axle(world, body);
}

BodyDef with_radius(BodyDef wheel, float radius) {
  auto& cylinder = std::get<Cylinder>(wheel.shape);
  if (wheel.teeth > 0) {
    const float per_tooth = cylinder.radius / static_cast<float>(wheel.teeth);
    wheel.teeth = std::clamp(static_cast<int>(std::lround(radius / per_tooth)), kFewestTeeth, kMostTeeth);
    radius = per_tooth * static_cast<float>(wheel.teeth);
  }
  cylinder.radius = radius;
  return wheel;
}

std::optional<Seat> seat_in_mesh(const World& world, const Seat& gear, const Ray& ray, BodyId ignored) {
  return MeshFinder(world, gear, ignored).nearest(ray);
}

Seat seat_on_shaft(const World& world, const BodyDef& wheel, BodyId other, const glm::vec3& toward) {
  const Disc held = disc_of(world, other);
  Seat seat{wheel, world.get(mounting_of(world, other)).b, {other}};
  const double offset = 0.6 * (held.thickness + Disc(wheel).thickness) * sense(held.axis, toward);
  seat.body.position = held.centre + held.axis * offset;
  seat.body.rotation = world.rotation(other);
  return seat;
}

void engage(Document& document, BodyId gear, const std::vector<BodyId>& neighbours) {
  const World& world = document.world();
  for (const BodyId other : neighbours) {
    const std::vector<JointId> axles{mounting_of(world, other), mounting_of(world, gear)};
    if (are_coaxial(world.get(axles[0]), world.get(axles[1]))) {
      const double same_way = sense(world.get(axles[0]).axis, world.get(axles[1]).axis);
      document.edit(Create{"", {GearDef{.joints = axles, .factors = {1, -same_way}}}});
      continue;
    }
    if (other != neighbours.front()) turn_train(document, gear, other);
    document.edit(Create{"", {mesh_coupling(world, other, gear)}});
  }
}

void remesh(Document& document, const World& before, const std::set<Thing>& moved) {
  const World& world = document.world();
  document.edit(Remove{parted_couplings(before, moved)});
  std::vector<BodyId> gears = only<BodyId>(moved);
  std::erase_if(gears, [&](BodyId id) { return !is_toothed_gear(world, id); });
  if (gears.size() != 1) return;
  const BodyId id = gears.front();
  Seat gear{world.get(id), world.get(mounting_of(world, id)).b};
  if (moved.contains(gear.carrier)) return;
  const Cylinder size = std::get<Cylinder>(gear.body.shape);
  gear.body.shape = Cylinder{std::get<Cylinder>(before.get(id).shape).radius, size.length};
  gear.body = with_radius(gear.body, size.radius);
  const Seat seat = seat_after_move(world, id, gear);
  move_to(document, id, seat);
  engage(document, id, seat.neighbours);
}

}  // namespace mulli::app
