// One-way and sticky bodies.
#include "support/worlds.hpp"

#include <mulli/energy.hpp>

namespace mulli::test {
namespace {

TEST(OneWay, LetsThingsUpThroughAndCatchesThemOnTop) {
  for_seeds(12, [](TestRng& rng) {
    World world = make_world();
    const float thickness = rng.log_between(0.02F, 0.6F);
    const float speed = rng.between(7, 20);
    const float radius = rng.between(0.05F, 0.3F);
    world.add(BodyDef{.type = BodyType::Static,
                      .shape = Box{{20, thickness, 20}},
                      .position = {0, 1 - thickness / 2, 0},
                      .one_way = true});
    const std::array<Target, 3> thrown{
        world.add(BodyDef{.shape = Sphere{radius}, .velocity = speed * kUp}),
        world.add(BodyDef{.shape = Box{vec3(2 * radius)}, .position = {2, 0, 0}, .velocity = speed * kUp}),
        world.add(ParticleDef{.position = {4, 0, 0}, .velocity = speed * kUp, .radius = radius})};
    run(world, speed / kG);
    for (const Target& thing : thrown) EXPECT_NEAR(world.position(thing).y, speed * speed / (2 * kG), 0.03 * speed);
    run(world, speed / kG + 1);
    for (const Target& thing : thrown) EXPECT_NEAR(world.position(thing).y, 1 + radius, 0.01);
  });
}

TEST(OneWay, DropsWhatOnlyGetsHalfWayAndLetsACharacterJumpOnIt) {
  World world = make_world();
  world.add(floor_def());
  world.add(BodyDef{.type = BodyType::Static, .shape = Box{{20, 0.1F, 20}}, .position = {0, 0.75, 0}, .one_way = true});
  const BodyId ball = world.add(BodyDef{.shape = Sphere{0.2F}, .position = {3, 0.2, 0}, .velocity = {0, 3.6F, 0}});
  const BodyId walker = world.add(BodyDef{.shape = Capsule{0.3F, 1.2F}, .position = {0, 0.9, 0}, .character = {true}});
  run(world, 0.2F);
  world.walk(walker, vec3(0), true);
  run(world, 2);
  EXPECT_NEAR(world.position(ball).y, 0.2, 0.01);
  EXPECT_NEAR(world.position(walker).y, 1.7, 0.01);
}

TEST(Sticky, HoldsWhatHitsItAndKeepsTheMomentum) {
  for_seeds(10, [](TestRng& rng) {
    World world = make_world(vec3(0));
    const float mass = rng.log_between(0.1F, 50);
    const float speed = rng.between(1, 30);
    const BodyId pad = world.add(BodyDef{.mass = 10, .sticky = true});
    const bool particle = rng.integer(0, 1) == 0;
    const Target shot = particle
                            ? Target(world.add(ParticleDef{
                                  .position = {-1, 0, 0}, .velocity = {speed, 0, 0}, .mass = mass, .restitution = 1}))
                            : world.add(BodyDef{.shape = Sphere{0.1F},
                                                .position = {-1, 0, 0},
                                                .velocity = {speed, 0, 0},
                                                .mass = mass,
                                                .restitution = 1});
    run(world, 1);
    EXPECT_EQ(world.all<JointId>().size() + world.all<LinkId>().size(), 1U);
    for (const Target& thing : {Target(pad), shot})
      EXPECT_NEAR(world.velocity(thing).x, speed * mass / (mass + 10), 0.01 * speed);
    EXPECT_LT(glm::distance(world.position(pad), world.position(shot)), 0.62);
  });
}

TEST(Sticky, TheEnergyAccountCoversTheStepInWhichThingsStick) {
  World world = make_world();
  BodyDef floor = floor_def();
  floor.sticky = true;
  world.add(floor);
  world.add(BodyDef{.shape = Sphere{0.5F}, .position = {0, 1.5, 0}, .mass = 1});
  world.add(ParticleDef{.position = {3, 1.05, 0}});
  EnergyAccount account = open_account(world);
  Bookkeeper bookkeeper;
  for (int step = 0; step < 60; ++step) {
    bookkeeper.before_step(world, account);
    world.step();
    bookkeeper.after_step(world, account);
  }
  EXPECT_EQ(world.all<JointId>().size() + world.all<LinkId>().size(), 2U);
  EXPECT_NEAR(account.taken_out(), 2 * kG, 0.02 * kG);
}

TEST(Sticky, ACeilingHoldsEachOfManyBallsThatIsLightEnough) {
  World world = sleepy_world();
  world.add(BodyDef{.type = BodyType::Static,
                    .shape = Box{{40, 1, 40}},
                    .position = {0, 1.5, 0},
                    .sticky = true,
                    .stick_force = 200});
  std::vector<BodyId> balls;
  balls.reserve(900);
  for (int i = 0; i < 900; ++i) {
    balls.push_back(world.add(BodyDef{.shape = Sphere{0.1F},
                                      .position = {i % 30 - 15, 0, i / 30 - 15},
                                      .velocity = 5.0F * kUp,
                                      .mass = i % 2 == 0 ? 10 : 40}));
  }
  run(world, 2);
  for (const BodyId ball : balls) ASSERT_EQ(world.position(ball).y > 0.88, world.mass(ball) * kG < 200) << ball.index;
}

}  // namespace
}  // namespace mulli::test
