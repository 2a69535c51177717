#include "effects/allocations.hpp"
#include "effects/particles.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>

namespace mulli {
namespace {

using namespace effect_tests;

Mesh sheet(float half) {
  return {{{-half, 0, -half}, {half, 0, -half}, {half, 0, half}, {-half, 0, half}}, {{0, 1, 2}, {0, 2, 3}}};
}

TEST(Effects, FlightMatchesTheClosedFormAtAnyDragAndStepRate) {
  for (const float rate : {10.0F, 60.0F, 240.0F}) {
    for (const double drag : {0.0, 0.3, 5.0, 2000.0}) {
      World world({.rate = rate});
      const dvec3 origin(900, 2, -300);
      const EmitterId id = world.add(EmitterDef{.position = origin,
                                                .rate = 37,
                                                .direction = {3, 4, 0},
                                                .spread = 0,
                                                .speed = {10, 10},
                                                .life = {9, 9},
                                                .drag = static_cast<float>(drag)});
      run(world, static_cast<int>(2 * rate));
      const std::vector<Particle> all = particles(world, id);
      ASSERT_EQ(all.size(), 74U);
      for (std::size_t i = 0; i < all.size(); ++i) {
        const double t = 2 - (static_cast<double>(i) + 0.5) / 37;
        const double first = drag > 0 ? -std::expm1(-drag * t) / drag : t;
        const double second = drag > 0 ? (t - first) / drag : t * t / 2;
        const dvec3 start(6, 8, 0);
        const dvec3 gravity(0, -kGravity, 0);
        EXPECT_NEAR(all[i].age, t, 1e-4);
        EXPECT_LT(glm::distance(all[i].position, origin + start * first + gravity * second), 3e-4);
        EXPECT_LT(glm::distance(all[i].velocity, start * std::exp(-drag * t) + gravity * first), 3e-4);
      }
    }
  }
}

TEST(Effects, TheConeIsFilledEvenlyAndThePopulationIsRateTimesLife) {
  World world({.gravity = vec3(0)});
  const EmitterId id = world.add(EmitterDef{.rate = 50000, .direction = {0, 0, 2}, .spread = 1, .life = {0.1F, 0.7F}});
  run(world, 60);
  const std::vector<Particle> all = particles(world, id);
  EXPECT_NEAR(static_cast<double>(all.size()), 50000 * 0.4, 300);
  dvec3 mean(0);
  for (const Particle& particle : all) {
    ASSERT_GE(glm::normalize(particle.velocity).z, std::cos(1.0) - 1e-5);
    ASSERT_LT(glm::distance(particle.position, particle.velocity * particle.age), 1e-4);
    mean += particle.velocity / static_cast<double>(all.size());
  }
  EXPECT_LT(glm::distance(mean, dvec3(0, 0, 4.5 * (1 + std::cos(1.0)) / 2)), 0.05);
}

TEST(Effects, TheCapHoldsAndEditsLeaveParticlesInPlace) {
  World world;
  const EmitterId id = world.add(EmitterDef{.rate = 1e6F, .life = {0.02F, 0.1F}, .cap = 5000});
  run(world, 20);
  const std::vector<Particle> before = particles(world, id);
  EXPECT_EQ(before.size(), 5000U);
  EmitterDef def = world.get(id);
  def.position = {3, 1, 0};
  world.set(id, def);
  EXPECT_LT(glm::distance(particles(world, id)[0].position, before[0].position), 1e-5);
  def.cap = 10;
  world.set(id, def);
  EXPECT_EQ(particles(world, id).size(), 10U);
  def.rate = 0;
  world.set(id, def);
  run(world, 7);
  EXPECT_TRUE(particles(world, id).empty());
}

TEST(Effects, ClockAndSeedAloneDecideWhatComesNext) {
  World first;
  const EmitterId id = first.add(EmitterDef{.life = {0.2F, 0.4F}});
  run(first, 50);
  World second;
  const EmitterId copy = second.add(first.get(id));
  EmitterDef reseeded = first.get(id);
  reseeded.seed = 2;
  const EmitterId other = second.add(reseeded);
  run(first, 30);
  run(second, 30);
  const std::vector<Particle> expected = particles(first, id);
  ASSERT_EQ(particles(second, copy).size(), expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i)
    EXPECT_EQ(particles(second, copy)[i].position, expected[i].position);
  EXPECT_NE(particles(second, other).back().position, expected.back().position);
}

TEST(Effects, ABounceKeepsRestitutionSquaredOfTheHeight) {
  for (const BodyDef& floor :
       {fixed(Box{{9, 1, 9}}, {0, -0.5, 0}), fixed(Cylinder{4, 1}, {0, -0.5, 0}), fixed(sheet(4), dvec3(0))}) {
    World world;
    world.add(floor);
    const EmitterId id = world.add(EmitterDef{.position = {0, 2.02, 0},
                                              .rate = 211,
                                              .speed = {0, 0},
                                              .life = {6, 6},
                                              .size = {0.02F, 0.02F},
                                              .restitution = 0.6F});
    run(world, 360);
    const double fall = std::sqrt(4 / kGravity);
    for (const Particle& particle : particles(world, id)) {
      const double peak = particle.position.y - 0.02 + particle.velocity.y * particle.velocity.y / (2 * kGravity);
      if (particle.age > 1.01 * fall && particle.age < 2.19 * fall) {
        ASSERT_NEAR(peak, 0.36 * 2, 1e-3);
      } else if (particle.age > 4.1 * fall) {
        ASSERT_NEAR(peak, 0, 1e-3);
      }
    }
  }
}

TEST(Effects, FastParticlesStayInsideThinWalls) {
  const quat tilt = rotation_by({0.3F, 0.2F, 0.5F});
  Compound room;
  Hull corners;
  for (int i = 0; i < 6; ++i) {
    const vec3 axis = mat3(1)[i % 3];
    room.parts.push_back({Box{2.1F - 2.09F * axis}, axis * (i < 3 ? 1.005F : -1.005F)});
  }
  for (int i = 0; i < 8; ++i) corners.points.emplace_back((i & 1) * 2 - 1, (i & 2) - 1, (i >> 2) * 2 - 1);
  for (const Shape& shape : std::vector<Shape>{room, triangulate(corners)}) {
    World world;
    world.add(fixed(shape, {500, 0, 0}, tilt));
    const EmitterId id = world.add(EmitterDef{.position = {500, 0, 0},
                                              .rate = 600,
                                              .spread = kPi,
                                              .speed = {0, 500},
                                              .life = {9, 9},
                                              .size = {0.002F, 0.05F},
                                              .restitution = 0.7F});
    run(world, 120);
    for (const Particle& particle : particles(world, id)) {
      const vec3 local = glm::conjugate(tilt) * vec3(particle.position - dvec3(500, 0, 0));
      ASSERT_LT(max_component(glm::abs(local)), 1 - 0.9 * particle.size);
    }
  }
}

TEST(Effects, AMovingBodyBatsParticlesAndIsNotPushed) {
  World world({.gravity = vec3(0)});
  const EmitterId id =
      world.add(EmitterDef{.rate = 600, .speed = {0, 0}, .life = {9, 9}, .restitution = 0.5F, .cap = 10});
  const BodyId bat =
      world.add(BodyDef{.shape = Box{{0.02F, 1, 1}}, .position = {-2.1, 0, 0}, .velocity = {30, 0, 0}, .mass = 0.001F});
  run(world, 10);
  for (const Particle& particle : particles(world, id))
    EXPECT_LT(glm::distance(particle.velocity, dvec3(45, 0, 0)), 1e-3);
  EXPECT_EQ(world.velocity(bat), vec3(30, 0, 0));
}

TEST(Effects, ParticlesPassWhatDoesNotCollideAndLeaveABodyTheyStartIn) {
  World world({.gravity = vec3(0), .planar = true});
  world.add(fixed(Box{}, dvec3(0)));
  world.add(BodyDef{.type = BodyType::Static, .shape = Box{{9, 0.1F, 9}}, .position = {0, 1, 0}, .sensor = true});
  world.add(BodyDef{.type = BodyType::Static, .shape = Box{{9, 0.1F, 9}}, .position = {0, 2, 0}, .collide = false});
  const EmitterId id = world.add(EmitterDef{.speed = {5, 5}});
  run(world, 50);
  EXPECT_GT(particles(world, id)[0].position.y, 4);
  for (const Particle& particle : particles(world, id)) EXPECT_EQ(particle.position.z, 0);
}

/// A fountain over a floor with one of each shape on it.
World fountain(int threads, BroadPhaseType broad_phase) {
  World world({.broad_phase = broad_phase});
  world.set_threads(threads);
  world.add(fixed(Box{{20, 1, 20}}, {0, -0.5, 0}));
  double x = -2;
  for (const Shape& shape : std::vector<Shape>{Box{}, Sphere{}, Capsule{}, Cylinder{}, sheet(0.5F)})
    world.add(fixed(shape, {x++, 0.4, 1}));
  world.add(EmitterDef{.position = {0, 0.5, 0}, .rate = 6007, .spread = 0.8F, .life = {0.5F, 1.5F}, .drag = 0.2F});
  return world;
}

/// The fountain, with every trigger, every field and every response to a hit.
World every_feature(int threads, BroadPhaseType broad_phase) {
  World world = fountain(threads, broad_phase);
  const BodyId carrier = world.add(
      BodyDef{.type = BodyType::Kinematic, .shape = Capsule{}, .position = {0, 2, 0}, .angular_velocity = {1, 2, 3}});
  const EmitterId parent = world.add(EmitterDef{.rate = 1511,
                                                .life = {0.01F, 0.9F},
                                                .body = carrier,
                                                .inherit = 1,
                                                .zone = {ZoneType::Surface},
                                                .aim = EmitterAim::Outward,
                                                .kill_zones = {{.type = ZoneType::Disc, .position = {0, 1, 0}}},
                                                .mass = {0.5F, 2},
                                                .friction = 0.4F,
                                                .style = EffectStyle::Trail});
  for (const EmitterTrigger when : {EmitterTrigger::Death, EmitterTrigger::Collision}) {
    world.add(EmitterDef{.spread = kPi,
                         .life = {0.1F, 0.3F},
                         .when = when,
                         .count = 2,
                         .parent = parent,
                         .on_hit = EffectHit::Stick,
                         .stain_life = 0.2F});
  }
  world.add(EmitterDef{.position = {0, 3, 0},
                       .life = {0.3F, 0.6F},
                       .when = EmitterTrigger::Pulses,
                       .count = 101,
                       .period = 0.1F,
                       .zone = {ZoneType::Shell},
                       .attraction = 0.01F,
                       .flock_radius = 0.4F,
                       .on_hit = EffectHit::Die});
  for (int type = 0; type <= static_cast<int>(ForceFieldType::Seek); ++type) {
    world.add(ForceFieldDef{.type = static_cast<ForceFieldType>(type),
                            .position = {0.1 * type, 1, 0},
                            .strength = 2,
                            .quadratic = 0.5F,
                            .as_force = type % 2 == 0,
                            .zone = Zone{.type = static_cast<ZoneType>(type), .radius = 1.5F, .thickness = 1},
                            .period = 0.4F});
  }
  return world;
}

TEST(Effects, TheHashDependsOnNeitherThreadsLanesBroadPhaseNorASnapshot) {
  const auto hash = [](int threads, BroadPhaseType broad_phase) {
    World world = every_feature(threads, broad_phase);
    run(world, 45);
    if (threads > 1) {
      const Snapshot snapshot = world.snapshot();
      run(world, 3);
      world.restore(snapshot);
    }
    run(world, 45);
    return world.hash();
  };
  const std::uint64_t expected = hash(1, BroadPhaseType::Bvh);
  EXPECT_NE(every_feature(1, BroadPhaseType::Bvh).hash(), expected);
  EXPECT_EQ(hash(3, BroadPhaseType::Octree), expected);
  for (const char* lanes : {"scalar", "sse4", "avx2"}) {
    setenv("MULLI_SIMD", lanes, 1);
    EXPECT_EQ(hash(2, BroadPhaseType::Grid), expected) << lanes;
  }
  unsetenv("MULLI_SIMD");
}

TEST(Effects, ASteadyStepDoesNotAllocate) {
  World world = fountain(2, BroadPhaseType::Bvh);
  EXPECT_EQ(test::steady_allocations(world, 2), 0U);
  world = every_feature(2, BroadPhaseType::Bvh);
  BodyDef carrier = world.get(world.all<BodyId>().back());
  carrier.type = BodyType::Static;  // the step of bodies is not under test
  world.set(world.all<BodyId>().back(), carrier);
  EXPECT_EQ(test::steady_allocations(world, 2), 0U);
}

TEST(Effects, AParticleTakesAtMost64BytesWithoutATrail) {
  World world;
  const EmitterId id = world.add(
      EmitterDef{.when = EmitterTrigger::Burst, .count = 100000, .mass = {1, 2}, .spin = {0, 1}, .palette = {{}}});
  world.step();
  const EffectView view = world.effects(id);
  const std::ptrdiff_t column = view.y.data() - view.x.data();
  EXPECT_LE((view.shade.data() + column - view.x.data()) * sizeof(float), 64 * view.x.size());
}

}  // namespace
}  // namespace mulli
