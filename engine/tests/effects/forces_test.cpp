// Force fields, and the forces between particles.
#include <mulli/fields.hpp>

#include "effects/particles.hpp"

#include <gtest/gtest.h>

#include <numbers>
#include <random>

namespace mulli {
namespace {

using namespace effect_tests;
using enum ForceFieldType;

World weightless(float rate = 60) { return World({.gravity = vec3(0), .rate = rate}); }

/// The acceleration that one short step gives a particle at rest at each position, m/s².
std::vector<dvec3> accelerations(const ForceFieldDef& field, const std::vector<dvec3>& places) {
  World world = weightless(1000);
  world.add(field);
  std::vector<EmitterId> ids;
  ids.reserve(places.size());
  for (const dvec3& place : places) ids.push_back(world.add(burst(1, place)));
  world.step();
  std::vector<dvec3> all;
  all.reserve(ids.size());
  for (const EmitterId id : ids) all.push_back(particles(world, id).at(0).velocity * 1000.0);
  return all;
}

dvec3 acceleration(const ForceFieldDef& field, const dvec3& place) { return accelerations(field, {place})[0]; }

TEST(Fields, TerminalVelocityIsExactForEffectsAndBodies) {
  const auto terminal = [](double linear, double quadratic) {
    return quadratic == 0 ? kGravity / linear
                          : (std::sqrt(linear * linear + 4 * quadratic * kGravity) - linear) / (2 * quadratic);
  };
  for (const float rate : {10.0F, 60.0F}) {
    for (const auto& [linear, quadratic] : std::vector<std::pair<float, float>>{{8, 0}, {9000, 0}, {0, 2}, {4, 400}}) {
      World world({.rate = rate});
      world.add(ForceFieldDef{.type = Wind,
                              .direction = {2, 0, 0},
                              .strength = linear,
                              .quadratic = quadratic,
                              .speed = 3,
                              .as_force = true,
                              .bodies = true});
      EmitterDef def = burst(1, {0, 0, 9}, {3, 0, 0});
      def.mass = {4, 4};
      const EmitterId id = world.add(def);
      const BodyId body = world.add(BodyDef{.velocity = {3, 0, 0}, .mass = 4});
      run(world, static_cast<int>(8 * rate));
      const dvec3 expected(3, -terminal(linear / 4, quadratic / 4), 0);
      EXPECT_LT(glm::distance(particles(world, id).at(0).velocity, expected), -0.002 * expected.y);
      EXPECT_LT(glm::distance(dvec3(world.velocity(body)), expected), -0.002 * expected.y);
    }
  }
}

/// The period follows Kepler's third law, and a hundred orbits lose no energy.
TEST(Fields, AnEllipticOrbitCloses) {
  constexpr double kPeriod = 5;
  constexpr double kAxis = 3;
  constexpr double kGm = 4 * std::numbers::pi * std::numbers::pi * kAxis * kAxis * kAxis / (kPeriod * kPeriod);
  const dvec3 centre(100, 200, 300);
  const dvec3 start = centre + dvec3(4, 0, 0);
  const vec3 velocity(0, 0, std::sqrt(kGm * (2.0 / 4 - 1 / kAxis)));
  World world = weightless();
  world.add(ForceFieldDef{.position = centre, .strength = 4 * kGm, .radius = 0.5F, .particles = true});
  const EmitterId id = world.add(burst(1, start, velocity));
  const ParticleId planet = world.add(ParticleDef{.position = start, .velocity = velocity, .collide = false});
  const auto expect = [&](const auto& check) {
    check(particles(world, id).at(0).position, particles(world, id).at(0).velocity);
    check(world.position(planet), dvec3(world.velocity(planet)));
  };
  run(world, 300);
  expect([&](const dvec3& place, const dvec3&) { EXPECT_LT(glm::distance(place, start), 0.01); });
  run(world, 99 * 300);
  expect([&](const dvec3& place, const dvec3& motion) {
    const double energy = glm::dot(motion, motion) / 2 - kGm / glm::distance(place, centre);
    EXPECT_NEAR(energy * 2 * kAxis / -kGm, 1, 0.003);
  });
}

TEST(Fields, EachKindGivesItsOwnAcceleration) {
  const auto expect = [](const ForceFieldDef& field, const dvec3& place, const dvec3& expected) {
    EXPECT_LT(glm::distance(acceleration(field, place), expected), 1e-3 * glm::length(expected) + 1e-6)
        << static_cast<int>(field.type);
  };
  expect({.type = Gravity, .direction = {0, 0, 5}, .strength = 3}, {1, 2, 3}, {0, 0, 3});
  expect({.strength = -8, .radius = 2}, {4, 0, 0}, {2, 0, 0});
  expect({.strength = 8, .radius = 2, .falloff = 1}, {4, 0, 0}, {-4, 0, 0});
  expect({.strength = 8, .radius = 2}, {1, 0, 0}, {-4, 0, 0});
  expect({.type = Seek, .position = {1, 0, 0}, .strength = 3}, {1, 2, 0}, {0, -6, 0});
  expect({.type = Vortex, .strength = 0.5F, .speed = 6, .inflow = 9, .lift = 2, .flare = 0.5F}, {2, 2, 0}, {0, 1, -3});
  expect({.type = Vortex, .strength = 1, .speed = 5, .inflow = 5}, {3, 0, 0}, {-4, 0, -3});
  expect({.type = Gravity, .enabled = false}, dvec3(0), dvec3(0));
  expect({.type = Gravity, .effects = false}, dvec3(0), dvec3(0));
  expect({.type = Gravity, .groups = 2}, dvec3(0), dvec3(0));
  const Zone cone{.type = ZoneType::Cone, .radius = 1, .length = 2};
  expect({.type = Gravity, .position = {5, 0, 0}, .zone = cone}, {5.4, 1, 0}, {0, 10, 0});
  expect({.type = Gravity, .position = {5, 0, 0}, .zone = cone}, {5.6, 1, 0}, dvec3(0));
}

TEST(Fields, TurbulenceHasNoDivergence) {
  constexpr double kStep = 0.004;
  double divergence = 0;
  double stretch = 0;
  for (int i = 0; i < 40; ++i) {
    const dvec3 place(0.37 * i - 7, std::sin(i) * 5, 0.11 * i);
    std::vector<dvec3> places;
    places.reserve(6);
    for (int side = 0; side < 6; ++side)
      places.push_back(place + glm::dmat3(1)[side / 2] * (side % 2 == 0 ? kStep : -kStep));
    const std::vector<dvec3> at = accelerations({.type = Turbulence, .radius = 2}, places);
    const dvec3 slopes(at[0].x - at[1].x, at[2].y - at[3].y, at[4].z - at[5].z);
    divergence += std::abs(slopes.x + slopes.y + slopes.z) / (2 * kStep);
    stretch += glm::length(slopes) / (2 * kStep);
  }
  EXPECT_GT(stretch, 40 * 3);
  EXPECT_LT(divergence, 0.003 * stretch);
}

TEST(Fields, KicksAddUpAlikeAtAnyStepRate) {
  for (const float rate : {20.0F, 200.0F}) {
    World world = weightless(rate);
    world.add(ForceFieldDef{.type = Drift, .strength = 3, .groups = 1});
    world.add(ForceFieldDef{.type = Explosion, .radius = 100, .bodies = true, .groups = 2, .start = 3.93F});
    world.add(
        ForceFieldDef{.type = Gravity, .strength = 1, .groups = 4, .start = 0.5F, .duration = 0.25F, .period = 2});
    world.add(ForceFieldDef{.type = Gravity, .groups = 8});
    world.add(ForceFieldDef{.type = SpeedLimit, .speed = 2, .groups = 8});
    std::vector<EmitterId> ids;
    for (const std::uint32_t group : {1, 2, 4, 8}) {
      EmitterDef def = burst(group == 1 ? 5000 : 1, {25, 0, 0});
      def.groups = group;
      ids.push_back(world.add(def));
    }
    const BodyId body = world.add(BodyDef{.position = {0, 0, -50}, .groups = 2});
    run(world, static_cast<int>(4 * rate));
    dvec3 variance(0);
    for (const Particle& particle : particles(world, ids[0]))
      variance += particle.velocity * particle.velocity / 5000.0;
    for (int axis = 0; axis < 3; ++axis) EXPECT_NEAR(variance[axis], 36, 2.5);
    EXPECT_NEAR(particles(world, ids[1]).at(0).velocity.x, 7.5, 1e-3);
    EXPECT_NEAR(world.velocity(body).z, -5, 1e-3);
    EXPECT_NEAR(particles(world, ids[2]).at(0).velocity.y, 0.5, 1e-3);
    EXPECT_NEAR(particles(world, ids[3]).at(0).velocity.y, 2, 1e-3);
  }
}

TEST(Fields, AViolentOneDrivesNothingThroughAWall) {
  World world = weightless();
  world.add(fixed(Box{{0.01F, 9, 9}}, {3, 0, 0}));
  const EmitterId id = world.add(burst(1));
  world.add(ForceFieldDef{.type = Gravity, .direction = {1, 0, 0}, .strength = 1e5F, .start = 0.1F});
  world.add(ForceFieldDef{.type = Seek, .strength = 1e6F, .start = 0.3F});
  for (int step = 0; step < 60; ++step) {
    world.step();
    ASSERT_LT(particles(world, id).at(0).position.x, 3);
    ASSERT_GT(particles(world, id).at(0).position.x, -1000);
  }
}

TEST(Fields, TheyWakeAndMoveOnlyTheKindsThatAreAsked) {
  using Def = ForceFieldDef;
  const std::array kinds{&Def::bodies, &Def::particles, &Def::cloth, &Def::matter, &Def::hair};
  for (const auto kind : kinds) {
    World world = weightless();
    const BodyId body = world.add(BodyDef{});
    const ParticleId particle = world.add(ParticleDef{.position = {5, 0, 0}});
    const ClothId cloth = world.add(ClothDef{.origin = {10, 0, 0}, .resolution = {4, 4}, .air_drag = 0});
    const MatterId sand = world.add(MatterDef{.position = {15, 0, 0}, .size = vec3(0.09F)});
    const HairId hair = world.add(HairDef{.body = world.add(fixed(Sphere{}, {20, 0, 0})), .strands = 1, .spread = 0});
    run(world, 60);
    ASSERT_TRUE(world.asleep(body) && world.asleep(hair));
    const auto depths = [&] {
      return std::array{world.position(body).z, world.position(particle).z, world.points(cloth)[5].z,
                        world.points(sand).at(0).z, world.points(hair).back().z};
    };
    const auto before = depths();
    Def field{.type = Gravity, .direction = {0, 0, 1}, .strength = 4};
    field.*kind = true;
    world.add(field);
    run(world, 60);
    for (std::size_t i = 0; i < kinds.size(); ++i) {
      const double moved = depths().at(i) - before.at(i);
      if (kinds.at(i) != kind) {
        EXPECT_EQ(moved, 0);
      } else if (kind == &Def::hair) {
        EXPECT_GT(moved, 0.02);
      } else {
        EXPECT_NEAR(moved, 2, 0.04) << i;
      }
    }
  }
}

TEST(Fields, OneOnABodyTakesItsAxesAndSparesIt) {
  World world = weightless();
  const BodyId fan = world.add(BodyDef{.position = {9, 0, 0}, .rotation = rotation_by({0, 0, kPi / 2})});
  const BodyId near = world.add(BodyDef{.position = {9, 0, 2}});
  const BodyId far = world.add(BodyDef{.position = {9, 0, -4}});
  world.add(ForceFieldDef{
      .type = Gravity, .body = fan, .zone = Zone{.type = ZoneType::Surface, .thickness = 4}, .bodies = true});
  run(world, 6);
  EXPECT_LT(glm::distance(world.velocity(near), vec3(-1, 0, 0)), 1e-4);
  EXPECT_EQ(world.velocity(fan), vec3(0));
  EXPECT_EQ(world.velocity(far), vec3(0));
}

/// Sets about a third of the numbers and choices to extremes, and keeps each change that the world allows.
template <class IdType>
void scramble_fields(World& world, IdType id, std::mt19937& random) {
  constexpr std::array kExtremes{0.0F, 1e-9F, 1e-4F, 0.01F, 1.0F, 1e3F, 1e5F, 1e6F, 1e15F, -1.0F, -1e5F, -1e6F};
  auto def = world.get(id);
  for (const Field& field : fields(def)) {
    if (random() % 3 != 0 && field.key != "type") continue;
    const float x = kExtremes.at(random() % kExtremes.size());
    if (const auto* number = std::get_if<float*>(&field.value)) **number = x;
    if (const auto* range = std::get_if<Range*>(&field.value)) **range = {x, x};
    if (const auto* flag = std::get_if<bool*>(&field.value)) **flag = true;
    if (const auto* choice = std::get_if<Choice>(&field.value)) *choice->value = random() % choice->words.size();
    if (const auto* zone = std::get_if<Zone*>(&field.value))
      **zone = {.type = static_cast<ZoneType>(random() % 10), .radius = x};
    try {
      world.set(id, def);
    } catch (const Error&) {
      def = world.get(id);
    }
  }
}

TEST(Fields, WhateverIsAllowedStaysFinite) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    World world;
    world.set_threads(1);
    world.add(floor_box());
    const BodyId body = world.add(BodyDef{.position = {1, 2, 0}});
    const EmitterId id = world.add(EmitterDef{.position = {0, 1, 0}, .rate = 900, .cap = 40});
    scramble_fields(world, id, random);
    for (int field = 0; field < 3; ++field) scramble_fields(world, world.add(ForceFieldDef{}), random);
    run(world, 20);
    ASSERT_TRUE(std::isfinite(glm::length(world.position(body)))) << seed;
    for (const Particle& particle : particles(world, id))
      ASSERT_TRUE(std::isfinite(glm::length(particle.position) + glm::length(particle.velocity))) << seed;
  }
}

TEST(Swarms, BarnesHutAgreesWithTheDirectSum) {
  for (const ZoneType type : {ZoneType::Sphere, ZoneType::Disc, ZoneType::Cone}) {
    World world = weightless(1000);
    EmitterDef def = burst(2000);
    def.zone = {.type = type, .radius = 2, .length = 9};
    def.mass = {0.1F, 3};
    def.attraction = 0.01F;
    const EmitterId id = world.add(def);
    run(world, 2);
    const EffectView view = world.effects(id);
    const auto place = [&](std::size_t i) { return dvec3(view.x[i], view.y[i], view.z[i]); };
    double error = 0;
    double total = 0;
    for (std::size_t i = 0; i < view.x.size(); i += 7) {
      dvec3 sum(0);
      for (std::size_t j = 0; j < view.x.size(); ++j) {
        const dvec3 to = place(j) - place(i);
        sum += to * (0.01 * view.mass[j] / std::pow(glm::dot(to, to) + 0.05 * 0.05, 1.5));
      }
      error += std::pow(glm::distance(sum, 1000.0 * dvec3(view.vx[i], view.vy[i], view.vz[i])), 2);
      total += glm::dot(sum, sum);
    }
    EXPECT_LT(std::sqrt(error / total), 0.01) << static_cast<int>(type);
  }
}

TEST(Swarms, AFlockLinesUpAndKeepsItsDistance) {
  World world = weightless();
  const EmitterId id = world.add(EmitterDef{.spread = kPi,
                                            .speed = {0.5F, 1},
                                            .life = {99, 99},
                                            .when = EmitterTrigger::Burst,
                                            .count = 150,
                                            .zone = {ZoneType::Sphere},
                                            .flock_radius = 3,
                                            .separation = 2,
                                            .alignment = 6});
  run(world, 600);
  const std::vector<Particle> all = particles(world, id);
  dvec3 mean(0);
  for (const Particle& bird : all) {
    mean += bird.velocity / 150.0;
    double nearest = 1e9;
    for (const Particle& other : all)
      nearest = &other == &bird ? nearest : std::min(nearest, glm::distance(bird.position, other.position));
    EXPECT_GT(nearest, 0.2);
    EXPECT_LT(nearest, 3);
  }
  EXPECT_NEAR(glm::length(mean), 3, 0.15);
}

TEST(Swarms, ACrowdAtOnePointStaysFinite) {
  World world = weightless();
  EmitterDef def = burst(20000);
  def.attraction = 1;
  def.flock_radius = 1;
  const EmitterId id = world.add(def);
  run(world, 3);
  for (const Particle& particle : particles(world, id)) ASSERT_EQ(particle.position, dvec3(0));
}

}  // namespace
}  // namespace mulli
