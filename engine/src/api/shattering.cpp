#include "api/shattering.hpp"

#include <mulli/internal/solids.hpp>

#include "core/limits.hpp"
#include "geometry/solids/fracture.hpp"

#include <algorithm>
#include <map>

namespace mulli {
namespace {

/// A blow gives this many pieces for each multiple of the strength, up to the cap. The pieces do not break again.
constexpr float kPiecesPerStrength = 8;
constexpr float kMostPiecesOfABody = 24;

/// Returns the hardest blow on each body that has a strength, with that body as `a`. The hits that one other body makes
/// on several of its parts are one blow.
std::map<BodyId, HitEvent> hardest_blows(const WorldState& state) {
  std::map<std::pair<BodyId, BodyId>, HitEvent> by_pair;
  for (const HitEvent& hit : state.events.hits) {
    for (const HitEvent& taken : {hit, HitEvent{hit.b, hit.a, hit.point, -hit.normal, hit.speed, hit.impulse}}) {
      if (!state.bodies.contains(taken.a) || state.details[taken.a.index].strength == kUnlimited) continue;
      const auto [blow, is_first] = by_pair.try_emplace({taken.a, taken.b}, taken);
      if (!is_first) blow->second.impulse += taken.impulse;
    }
  }
  std::map<BodyId, HitEvent> hardest;
  for (const auto& [pair, blow] : by_pair) {
    if (blow.impulse > hardest[blow.a].impulse) hardest[blow.a] = blow;
  }
  return hardest;
}

/// Returns the speed that a unit impulse along the normal gives a body at the point of a blow, 1/kg.
float response_of(const World& world, const WorldState& state, BodyId id, const HitEvent& blow) {
  const Body& body = state.bodies[id.index];
  if (!body.dynamic()) return 0;
  const vec3 lever = glm::conjugate(body.rotation * body.principal_axes) *
                     glm::cross(vec3(blow.point - world.position(id)), blow.normal);
  return body.inverse_mass + glm::dot(lever, body.inverse_moments * lever);
}

/// The solver has stopped the blow in full, but the body could only have given its strength. This takes the rest back,
/// so that a ball goes on through a window. The two approach no faster than they did, so it adds no energy.
void take_back_excess(World& world, const WorldState& state, const HitEvent& blow) {
  const float response = response_of(world, state, blow.a, blow) + response_of(world, state, blow.b, blow);
  const float approach =
      glm::dot(world.velocity_at(blow.a, blow.point) - world.velocity_at(blow.b, blow.point), blow.normal);
  const float excess =
      std::min(blow.impulse - state.details[blow.a.index].strength, (blow.speed - approach) / response);
  if (!(response > 0 && excess > 0)) return;
  world.apply_impulse(blow.a, blow.normal * excess, blow.point);
  world.apply_impulse(blow.b, blow.normal * -excess, blow.point);
}

void break_attachments(World& world, WorldState& state, BodyId id) {
  const BodyDetails& details = state.details[id.index];
  while (!details.joints.empty())
    world.remove(state.events.broken_joints.emplace_back(state.joints.id<JointId>(details.joints.back())));
  for (const std::vector<std::uint32_t>* links : {&details.links, &details.guided_links}) {
    while (!links->empty()) world.remove(state.events.broken_links.emplace_back(state.links.id<LinkId>(links->back())));
  }
}

/// Returns the pieces, the largest first. Each has its share of the mass by volume, and the velocity that the body had
/// at its centre, which is measured from their common centre so that the momentum is kept.
std::vector<BodyDef> pieces_of(const BodyDef& whole, float mass, std::vector<Shape> shapes) {
  std::vector<BodyDef> pieces;
  double volume = 0;
  dvec3 moment(0);
  const auto geometry = [](const BodyDef& piece) -> const Geometry& {
    return *SharedShapeAccess::geometry(piece.shared_shape);
  };
  for (Shape& shape : shapes) {
    BodyDef& piece = pieces.emplace_back(whole);
    piece.shared_shape = SharedShape(std::move(shape));
    volume += geometry(piece).volume;
    moment += dvec3(geometry(piece).volume * geometry(piece).centre);
  }
  for (BodyDef& piece : pieces) {
    piece.mass =
        std::max(static_cast<float>(mass * (geometry(piece).volume / volume)), static_cast<float>(kSmallestMass));
    piece.velocity +=
        glm::cross(whole.angular_velocity, whole.rotation * (geometry(piece).centre - vec3(moment / volume)));
  }
  std::ranges::stable_sort(pieces, std::greater(), [](const BodyDef& piece) { return piece.mass.value_or(0); });
  return pieces;
}

/// Returns what all the pieces of a body have in common. They all move freely.
BodyDef debris_of(BodyDef def) {
  def.type = BodyType::Dynamic;
  def.strength = kUnlimited;
  if (!def.color && def.model) def.color = def.model.surfaces().front().color;
  def.model = {};
  if (!def.color && def.material == BodyMaterial::Plain) def.color = internal::kBrittleColor;
  def.centre_of_mass = def.inertia = std::nullopt;
  def.inertia_axes = kNoRotation;
  def.lock_position = def.lock_rotation = glm::bvec3(false);
  def.character = {};
  def.surface_velocity = vec3(0);
  def.teeth = 0;
  def.one_way = def.sticky = false;
  return def;
}

void shatter(World& world, WorldState& state, const HitEvent& blow) {
  const BodyDef before = world.get_shared(blow.a);
  const std::shared_ptr<const Geometry> solid =
      geometry_for_body(SharedShapeAccess::geometry(before.shared_shape), true);
  const dvec3 point = glm::conjugate(glm::dquat(before.rotation)) * (blow.point - before.position);
  const auto count =
      static_cast<int>(std::min(kPiecesPerStrength * blow.impulse / before.strength, kMostPiecesOfABody));
  std::vector<Shape> shapes = fractured(*solid, point, count, Rng(blow.a.index, 0));
  if (shapes.size() < 2) return;
  take_back_excess(world, state, blow);
  break_attachments(world, state, blow.a);
  std::vector<BodyDef> pieces = pieces_of(debris_of(world.get_shared(blow.a)),
                                          before.mass.value_or(solid->mass(before.density)), std::move(shapes));
  world.set(blow.a, pieces.front());
  ShatterEvent event{blow.a};
  for (BodyDef& piece : std::span(pieces).subspan(1)) {
    piece.name.clear();
    event.pieces.push_back(world.add(piece));
  }
  state.events.shattered.push_back(std::move(event));
}

}  // namespace

void shatter_overloaded(World& world, WorldState& state) {
  if (!state.any_breakable) return;
  for (const auto& [id, blow] : hardest_blows(state)) {
    if (blow.impulse > state.details[id.index].strength && state.bodies.contains(blow.b)) shatter(world, state, blow);
  }
}

}  // namespace mulli
