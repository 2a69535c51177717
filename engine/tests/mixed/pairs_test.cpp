// Tests each kind of thing against each other kind, as docs/meeting.md lists them. In empty space, the narrower of the
// two flies along x at the other, which is heavier and lies across the plane x = 0.
#include "mixed/scenery.hpp"

#include <mulli/energy.hpp>

#include <functional>

namespace mulli::test {
namespace {

enum class Kind : std::uint8_t { Effects, Particle, Grains, Liquid, Link, Hair, Body, Blob, Jelly, Cloth };
constexpr std::array kKindNames{"effects", "particle", "grains", "liquid", "link",
                                "hair",    "body",     "blob",   "jelly",  "cloth"};

using Points = std::function<std::vector<dvec3>()>;

struct Role {
  bool flies = false;
  dvec3 at{0};
  vec3 velocity{0};
  float mass = 0;  ///< kg
  float size = 0;  ///< m
};

Points particles_of(const World& world, const std::vector<ParticleId>& ids) {
  return [&world, ids] {
    std::vector<dvec3> points;
    points.reserve(ids.size());
    for (const ParticleId id : ids) points.push_back(world.position(id));
    return points;
  };
}

Points add_aggregate(World& world, const Role& role, AggregateDef def) {
  def.position += role.at;
  def.velocity = role.velocity;
  def.mass = role.mass;
  return particles_of(world, world.get(world.add(def)).particles);
}

// One grain or drop flies, so that it cannot go round. A block of them is hit.
Points add_matter(World& world, const Role& role, MatterType type, float radius) {
  MatterDef def{.type = type, .position = role.at, .size = {0.4F, 0.5F, 0.5F}, .radius = radius, .density = 8000};
  if (role.flies) std::tie(def.points, def.velocities) = std::pair(std::vector{vec3(0)}, std::vector{role.velocity});
  if (!role.flies) def.position.x += 0.15;
  return [&world, id = world.add(def)] { return world.points(id); };
}

// Flying hair leads its head, and hair that is hit stands up from a head below.
Points add_hair(World& world, const Role& role) {
  const vec3 way = role.flies ? vec3(1, 0, 0) : kUp;
  const float length = role.flies ? 0.7F : 0.4F;
  const BodyId head = world.add(BodyDef{.shape = Box{vec3(0.2F)},
                                        .position = role.at - dvec3(way * (role.flies ? 0.8F : 0.3F)),
                                        .velocity = role.velocity,
                                        .mass = role.mass / 2});
  const HairId id = world.add(HairDef{.body = head,
                                      .strands = role.flies ? 16 : 400,
                                      .resolution = 20,
                                      .length = length,
                                      .crown = way,
                                      .spread = role.flies ? 0.02F : 0.7F,
                                      .stiffness = role.flies ? 0.3F : 2,
                                      .mass = role.mass / 2,
                                      .air_drag = 0});
  return [&world, id] { return world.points(id); };
}

Points add_effects(World& world, const Role& role) {
  const EmitterId id = world.add(EmitterDef{.position = role.at,
                                            .direction = {1, 0, 0},
                                            .spread = 0,
                                            .speed = {role.velocity.x, role.velocity.x},
                                            .size = {0.002F, 0.002F},
                                            .when = EmitterTrigger::Burst,
                                            .count = 4});
  return [&world, id] { return effect_points(world, id); };
}

/// `radius` is that of a flying particle, grain, drop or body, m.
Points add_kind(World& world, Kind kind, const Role& role, float radius) {
  const quat upright = rotation_by(role.flies ? vec3(0, 0, kPi / 2) : vec3(0, -kPi / 2, 0));
  const vec3 across = upright * vec3(role.size, 0, 0);
  const float own = role.flies ? radius : 0.05F;
  switch (kind) {
    case Kind::Effects: return add_effects(world, role);
    case Kind::Particle:
      return particles_of(
          world,
          {world.add(ParticleDef{.position = role.at, .velocity = role.velocity, .mass = role.mass, .radius = own})});
    case Kind::Grains: return add_matter(world, role, MatterType::Grains, role.flies ? radius : 0.025F);
    case Kind::Liquid: return add_matter(world, role, MatterType::Liquid, role.flies ? radius : 0.025F);
    case Kind::Link:
      return add_aggregate(world, role,
                           {.type = AggregateType::Rope,
                            .position = across / -2.0F,
                            .rotation = upright,
                            .size = role.size,
                            .count = 3,
                            .pinned = false,
                            .radius = 0.01F});
    case Kind::Hair: return add_hair(world, role);
    case Kind::Body: {
      const vec3 size = role.flies ? vec3(2 * radius) : vec3(0.02F, role.size, role.size);
      const BodyId id =
          world.add(BodyDef{.shape = Box{size}, .position = role.at, .velocity = role.velocity, .mass = role.mass});
      return [&world, id] { return std::vector{world.position(id)}; };
    }
    case Kind::Blob:
      return add_aggregate(world, role,
                           {.type = AggregateType::Blob,
                            .position = {role.flies ? 0 : 0.45, 0.03, 0.05},
                            .size = role.size,
                            .pressure = 2000 * role.size});
    case Kind::Jelly:
      return add_aggregate(world, role,
                           {.type = AggregateType::Jelly,
                            .position = {role.flies ? 0 : 0.45, 0.1, 0.1},
                            .stiffness = 100 * role.mass,
                            .shape = Box{vec3(role.size)}});
    case Kind::Cloth: break;
  }
  ClothDef def{.origin = role.at - dvec3(0, role.size / 2, role.size / 2),
               .u = {0, role.size, 0},
               .v = {0, 0, role.size},
               .resolution = {10, 10},
               .mass = role.mass,
               .shear = 1,
               .bending = 1,
               .air_drag = 0};
  def.velocities.assign(100, role.velocity);
  return [&world, id = world.add(def)] { return world.points(id); };
}

/// Returns how far the foremost flying point that is in line with the other thing has got beyond that thing's back, m.
double beyond(const std::vector<dvec3>& flying, const std::vector<dvec3>& other, double width, double thickness) {
  const dvec3 middle = centre_of(other);
  const double back = std::min(std::ranges::max(other, {}, [](const dvec3& p) { return p.x; }).x, middle.x + thickness);
  double most = -1;
  for (const dvec3& point : flying) {
    if (std::abs(point.y - middle.y) < width && std::abs(point.z - middle.z) < width)
      most = std::max(most, point.x - back);
  }
  return most;
}

class Pair : public testing::TestWithParam<std::pair<Kind, Kind>> {};

TEST_P(Pair, DoesNotPassThroughAndKeepsMomentum) {
  const auto [flying, struck] = GetParam();
  World world = make_world(vec3(0));
  // Grains, drops and strands have gaps between them, so what flies at those is larger than the gaps.
  const bool porous = struck == Kind::Grains || struck == Kind::Liquid || struck == Kind::Hair;
  const bool solid = struck == Kind::Blob || struck == Kind::Jelly;
  const Points other = add_kind(world, struck, {.mass = struck == Kind::Cloth ? 2.0F : 40.0F, .size = 1}, 0);
  const Points own = add_kind(world, flying, {true, {-0.3, 0, 0}, {2, 0, 0}, 0.3F, 0.3F}, porous ? 0.025F : 0.008F);
  const double start = centre_of(other()).x;
  const dvec3 before = open_account(world).momentum;
  const double width = struck == Kind::Particle || struck == Kind::Link ? 0.005 : 0.15;
  const auto overshoot = [&] { return beyond(own(), other(), width, solid ? -0.25 : porous ? 0.1 : 1); };
  EXPECT_LT(worst(world, flying == Kind::Hair ? 0.4F : 0.6F, overshoot), 0);
  ASSERT_FALSE(own().empty());
  if (flying == Kind::Effects) return;
  EXPECT_GT(centre_of(other()).x, start + 1e-6) << "it was not pushed";
  // A cloth's points are in single precision, whose rounding can move it by a millimetre a second.
  const double rounding = struck == Kind::Cloth ? 2e-3 : 0;
  EXPECT_LT(glm::distance(open_account(world).momentum, before), 0.01 * glm::length(before) + rounding);
}

/// Effects pass each other and between strands of hair, and strands pass each other.
std::vector<std::pair<Kind, Kind>> pairs_that_meet() {
  std::vector<std::pair<Kind, Kind>> pairs;
  for (std::size_t second = 1; second < kKindNames.size(); ++second) {
    for (std::size_t first = 0; first <= second; ++first) {
      const std::pair pair(static_cast<Kind>(first), static_cast<Kind>(second));
      if (pair.second != Kind::Hair || (pair.first != Kind::Effects && pair.first != Kind::Hair)) pairs.push_back(pair);
    }
  }
  return pairs;
}

INSTANTIATE_TEST_SUITE_P(Every, Pair, testing::ValuesIn(pairs_that_meet()), [](const auto& one) {
  return std::string(kKindNames.at(static_cast<std::size_t>(one.param.first))) + "_on_" +
         kKindNames.at(static_cast<std::size_t>(one.param.second));
});

}  // namespace
}  // namespace mulli::test
