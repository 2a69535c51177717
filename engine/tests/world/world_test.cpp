// Handles, sleep, events, queries and the grab.
#include "support/worlds.hpp"

#include <functional>

namespace mulli::test {
namespace {

std::string field_at_fault(const std::function<void()>& call) {
  try {
    call();
  } catch (const Error& error) {
    return error.field();
  }
  return "none";
}

TEST(World, RefusesBadDefinitionsAndChangesNothing) {
  World world = make_world();
  const BodyId box = world.add(BodyDef{});
  const std::uint64_t hash = world.hash();
  EXPECT_EQ(field_at_fault([&] { world.add(BodyDef{.shape = Sphere{-1}}); }), "shape.radius");
  EXPECT_EQ(field_at_fault([&] { world.set(box, {.velocity = vec3(std::nanf(""))}); }), "velocity");
  EXPECT_EQ(field_at_fault([&] { world.set(box, {.rotation = quat(0, 0, 0, 0)}); }), "rotation");
  EXPECT_EQ(field_at_fault([&] { world.add(ParticleDef{.mass = 0}); }), "mass");
  EXPECT_EQ(field_at_fault([&] { world.add(JointDef{.a = box, .limits = Range{1, -1}}); }), "limits");
  EXPECT_EQ(field_at_fault([&] { world.add(LinkDef{.b = box}); }), "a");
  EXPECT_EQ(field_at_fault([&] { world.add(ClothDef{.pins = {{16, 0}}}); }), "pins");
  EXPECT_EQ(field_at_fault([&] { world.add(AggregateDef{.type = AggregateType::Web, .count = 301}); }), "count");
  EXPECT_EQ(field_at_fault([&] { world.set(WorldDef{.rate = 0}); }), "rate");
  EXPECT_EQ(world.hash(), hash);
}

TEST(World, AHandleGoesStaleThoughItsSlotIsUsedAgain) {
  World world = make_world();
  const BodyId first = world.add(BodyDef{});
  const JointId joint = world.add(JointDef{.a = first});
  world.grab(first, dvec3(0));
  world.remove(first);
  const BodyId second = world.add(BodyDef{});
  EXPECT_EQ(second.index, first.index);
  EXPECT_FALSE(world.contains(first) || world.contains(joint) || world.grabbed_point());
  EXPECT_THROW(world.remove(first), Error);
  EXPECT_EQ(world.all<BodyId>(), std::vector{second});
}

TEST(World, PositionIsTheCentreOfMassAndTheTransformIsTheShapes) {
  World world = make_world();
  const BodyId body = world.add(BodyDef{
      .shape = Compound{{{Box{}, {2, 0, 0}}}}, .position = {1, 2, 3}, .rotation = rotation_by({0, 0, kPi / 2})});
  EXPECT_LT(glm::distance(world.position(body), dvec3(1, 4, 3)), 1e-5);
  EXPECT_LT(glm::distance(dvec3(world.transform(body) * glm::dvec4(2, 0, 0, 1)), world.position(body)), 1e-5);
  EXPECT_EQ(world.get(body).position, dvec3(1, 2, 3));
}

struct Shelf {
  World world = sleepy_world();
  BodyId shelf =
      world.add(BodyDef{.type = BodyType::Static, .shape = Box{{4, 0.2F, 2}}, .position = {0, -0.1, 0}, .friction = 0});
  BodyId lower = world.add(BodyDef{.position = {0, 0.5, 0}});
  BodyId upper = world.add(BodyDef{.position = {0, 1.5, 0}});
  ParticleId grain = world.add(ParticleDef{.position = {1.2, 0.05, 0}});

  void change_shelf(const std::function<void(BodyDef&)>& change) {
    BodyDef def = world.get(shelf);
    change(def);
    world.set(shelf, def);
  }
};

TEST(Sleep, WhatSleepsIsNotWorkedOn) {
  Shelf scene;
  run(scene.world, 2);
  const StepStats& stats = scene.world.stats();
  EXPECT_TRUE(scene.world.asleep(scene.upper) && scene.world.asleep(scene.grain));
  EXPECT_EQ(stats.awake + stats.pairs + stats.islands, 0U);
  EXPECT_EQ(scene.world.contacts().size(), 9U);
}

TEST(Sleep, EndsWhenTheSupportOrGravityChanges) {
  const std::vector<std::function<void(Shelf&)>> changes{
      [](Shelf& s) { s.world.remove(s.shelf); },
      [](Shelf& s) { s.change_shelf([](BodyDef& def) { def.position.y = -5; }); },
      [](Shelf& s) { s.change_shelf([](BodyDef& def) {
                       def.shape = Box{{0.1F, 0.01F, 0.1F}};
                     }); },
      [](Shelf& s) { s.change_shelf([](BodyDef& def) { def.collides_with = 0; }); },
      [](Shelf& s) { s.change_shelf([](BodyDef& def) { def.collide = false; }); },
      [](Shelf& s) { s.change_shelf([](BodyDef& def) { def.type = BodyType::Kinematic, def.velocity.x = -5; }); },
      [](Shelf& s) {
        s.world.set(WorldDef{.gravity = {0, 5, 0}});
      }};
  for (std::size_t index = 0; index < changes.size(); ++index) {
    Shelf scene;
    run(scene.world, 2);
    changes[index](scene);
    run(scene.world, 1);
    EXPECT_GT(std::abs(scene.world.position(scene.upper).y - 1.5), 0.08) << index;
    EXPECT_GT(std::abs(scene.world.position(scene.grain).y - 0.05), 0.5) << index;
  }
}

TEST(Sleep, AHitOrALostNeighbourWakesTheWholeIsland) {
  Shelf scene;
  run(scene.world, 2);
  scene.world.add(ParticleDef{.position = {-1, 0.5, 0}, .velocity = {50, 0, 0}, .mass = 10});
  scene.world.step();
  EXPECT_FALSE(scene.world.asleep(scene.upper));
  EXPECT_GT(scene.world.velocity(scene.lower).x, 0.1);
  Shelf other;
  run(other.world, 2);
  other.world.remove(other.lower);
  run(other.world, 1);
  EXPECT_NEAR(other.world.position(other.upper).y, 0.5, 0.01);
}

TEST(Sleep, ASlowDriftInSpaceGoesOn) {
  World world = make_world(vec3(0), {});
  const BodyId box = world.add(BodyDef{.velocity = {0.001F, 0, 0}});
  run(world, 10);
  EXPECT_NEAR(world.position(box).x, 0.01, 1e-6);
}

/// Runs the world, and returns the numbers of begin, end and hit events.
glm::uvec3 count_events(World& world, float seconds) {
  glm::uvec3 counts(0);
  worst(world, seconds, [&] {
    return counts += glm::uvec3(world.events().begin.size(), world.events().end.size(), world.events().hits.size()), 0;
  });
  return counts;
}

TEST(Events, ATouchBeginsOnceAndEndsOnce) {
  World world = sleepy_world();
  const BodyId floor = world.add(BodyDef{.type = BodyType::Static, .shape = flat_mesh(30, 0.4F)});
  const BodyId box = world.add(BodyDef{.position = {0, 1, 0}, .velocity = {4, 0, 0}});
  const glm::uvec3 landing = count_events(world, 4);
  EXPECT_EQ(glm::uvec2(landing), glm::uvec2(1, 0));
  EXPECT_GE(landing.z, 1U);
  world.remove(box);
  world.step();
  ASSERT_EQ(world.events().end.size(), 1U);
  EXPECT_EQ(std::minmax(world.events().end[0].a, world.events().end[0].b), std::minmax(floor, box));
}

TEST(Events, ASensorSeesEvenABulletAndStopsNothing) {
  for (const float speed : {2.0F, 400.0F}) {
    World world = make_world(vec3(0));
    world.add(BodyDef{.type = BodyType::Static, .sensor = true});
    const BodyId ball = world.add(BodyDef{.shape = Sphere{0.1F}, .position = {-1.5, 0, 0}, .velocity = {speed, 0, 0}});
    EXPECT_EQ(count_events(world, 2), glm::uvec3(1, 1, 0));
    EXPECT_EQ(world.velocity(ball).x, speed);
  }
}

TEST(Groups, BothSidesMustAgree) {
  World world = make_world();
  BodyDef floor = floor_def();
  floor.groups = 2;
  floor.collides_with = 1 | 4;
  world.add(floor);
  const BodyId rests = world.add(BodyDef{.position = {0, 0.5, 0}, .groups = 4, .collides_with = 2});
  const BodyId refuses = world.add(BodyDef{.position = {3, 0.5, 0}, .collides_with = 1});
  const ParticleId refused = world.add(ParticleDef{.position = {6, 0.05, 0}, .groups = 8});
  run(world, 1);
  EXPECT_GT(world.position(rests).y, 0.49);
  EXPECT_LT(world.position(refuses).y, -4);
  EXPECT_LT(world.position(refused).y, -4);
}

TEST(Queries, FindTheNearestThatTheFilterLetsThrough) {
  World world = make_world(vec3(0));
  const dvec3 far(800, 0, 0);
  const BodyId floor = world.add(floor_def(far));
  const BodyId ball = world.add(
      BodyDef{.shape = Sphere{0.5F}, .position = far + dvec3(-60, 2, 0), .velocity = {60, 0, 0}, .groups = 2});
  const ParticleId ghost = world.add(ParticleDef{.position = far + dvec3(0, 4, 0), .collide = false});
  run(world, 1);
  const Ray down{.origin = far + dvec3(0, 10, 0), .direction = {0, -3, 0}};
  const CastHit hit = world.cast_ray(down).value_or(CastHit{});
  EXPECT_EQ(hit.target, Target(ball));
  EXPECT_NEAR(hit.distance, 7.5, 1e-3);
  EXPECT_NEAR(hit.normal.y, 1, 1e-4);
  EXPECT_EQ(world.cast_ray(down, {.groups = 1}).value_or(CastHit{}).target, Target(floor));
  EXPECT_EQ(world.cast_ray(down, {.intangible = true}).value_or(CastHit{}).target, Target(ghost));
  EXPECT_FALSE(world.cast_ray({.origin = down.origin, .max_distance = 7}));
  EXPECT_NEAR(world.cast_shape(Box{}, kNoRotation, down).value_or(CastHit{}).distance, 7, 5e-3);
  EXPECT_EQ(world.overlap(Capsule{0.1F, 1.6F}, far + dvec3(0, 0.8, 0), kNoRotation),
            (std::vector<Target>{floor, ball}));
  EXPECT_TRUE(world.overlap(Sphere{0.6F}, far + dvec3(0, 0.8, 0), kNoRotation).empty());
}

TEST(Grab, AnyMassHangsFromTheHeldPointAndFliesOnWhenThrown) {
  for_seeds(8, [](TestRng& rng) {
    World world = sleepy_world();
    const BodyId box = world.add(BodyDef{.mass = rng.log_between(1e-3F, 1e6F)});
    world.grab(box, {0.5, 0.5, 0.5});
    world.move_grab({1, 2, 0});
    run(world, 10);
    EXPECT_LT(glm::distance(world.grabbed_point().value_or(dvec3(0)), dvec3(1, 2, 0)), 0.002);
    EXPECT_LT(glm::distance(world.position(box), dvec3(1, 2 - std::sqrt(0.75), 0)), 0.03);
    worst(world, 6, [&] { return world.move_grab({1 + 6 * (world.time() - 10), 2, 0}), 0; });
    world.release_grab();
    run(world, 0.5F);
    EXPECT_NEAR(world.velocity(box).x, 6, 0.3);
  });
}

TEST(Grab, CannotPushThroughTheFloorOrStretchACloth) {
  World world = make_world();
  world.add(floor_def());
  const BodyId box = world.add(BodyDef{.shape = Box{vec3(0.3F)}, .position = {5, 0.15, 0}});
  world.grab(box, world.position(box));
  world.move_grab({5, -10, 0});
  EXPECT_LT(worst(world, 2, [&] { return -world.position(box).y; }), -0.14);
  const ClothId cloth = world.add(ClothDef{.origin = {0, 1, 0}, .pins = {{0, 0}}});
  const ClothPoint corner{cloth, 255};
  world.grab(corner, world.position(corner));
  world.move_grab({0, 9, 0});
  run(world, 2);
  EXPECT_NEAR(world.position(corner).y, 1 + std::sqrt(2), 0.03);
}

}  // namespace
}  // namespace mulli::test
