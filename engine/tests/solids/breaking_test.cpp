#include "solids/models.hpp"

#include <mulli/energy.hpp>

namespace mulli::test {
namespace {

BodyDef bullet(float mass, float speed, const vec2& aim = vec2(0)) {
  return {.shape = Sphere{0.1F}, .position = vec3(aim, 1), .velocity = -speed * kZ, .mass = mass};
}

/// Steps until something shatters, for at most a second.
std::optional<ShatterEvent> first_shatter(World& world) {
  for (int step = 0; step < 60; ++step) {
    world.step();
    if (!world.events().shattered.empty()) return world.events().shattered.front();
  }
  return std::nullopt;
}

// A ball of mass m that is stopped dead gives the impulse m·v.
TEST(Breaking, ABodyBreaksOnlyPastItsStrengthAndTheBlowGoesOnWithTheRest) {
  for (const float speed : {4.8F, 5.2F, 20.0F}) {
    World world = make_world(vec3(0));
    world.add(BodyDef{.type = BodyType::Static, .shape = Box{{2, 2, 0.02F}}, .strength = 10});
    const BodyId ball = world.add(bullet(2, speed));
    ASSERT_EQ(first_shatter(world).has_value(), speed > 5);
    EXPECT_NEAR(world.velocity(ball).z, std::min(5 - speed, 0.0F), 0.05) << speed;
  }
}

TEST(Breaking, ThePiecesKeepTheMassTheMomentumAndTheLookAndGainNoEnergy) {
  for_seeds(12, [](TestRng& rng) {
    const std::vector<Shape> shapes{Box{rng.within(0.4F, 1)}, Sphere{0.4F},         Cylinder{0.4F, 0.6F}, Cup{},
                                    Ring{0.2F, 0.3F},         Stairs{vec3(0.8F), 3}};
    World world = make_world(vec3(0));
    world.add(BodyDef{.shape = shapes[rng.integer(0, 5)],
                      .rotation = rng.rotation(),
                      .angular_velocity = rng.within(-1, 1),
                      .mass = rng.log_between(2, 50),
                      .material = BodyMaterial::Ice,
                      .strength = 1});
    world.add(bullet(5, 10));
    const Totals before = totals(world);
    const ShatterEvent event = first_shatter(world).value();
    const Totals after = totals(world);
    EXPECT_THAT(event.pieces.size(), testing::AllOf(testing::Ge(4U), testing::Lt(24U)));
    EXPECT_NEAR(after.mass, before.mass, 1e-4 * before.mass);
    EXPECT_LT(glm::distance(after.momentum, before.momentum), 0.01);
    EXPECT_LT(after.kinetic, before.kinetic);
    for (const BodyId piece : event.pieces) EXPECT_EQ(world.get(piece).material, BodyMaterial::Ice);
    EXPECT_LT(worst(world, 0.5F, [&] { return totals(world).kinetic; }), 1.01 * before.kinetic);
  });
}

TEST(Breaking, PiecesAreSmallerNearTheBlow) {
  World world = make_world(vec3(0));
  world.add(BodyDef{.type = BodyType::Static, .shape = Box{{2, 2, 0.02F}}, .strength = 1});
  world.add(bullet(2, 10, {0.4F, -0.3F}));
  std::vector<BodyId> pieces = first_shatter(world).value().pieces;
  std::ranges::sort(pieces, {}, [&](BodyId id) { return glm::distance(world.position(id), {0.4, -0.3, 0}); });
  double nearest = 0;
  double farthest = 0;
  for (std::size_t i = 0; i < 5; ++i) {
    nearest += world.mass(pieces[i]);
    farthest += world.mass(pieces[pieces.size() - 1 - i]);
  }
  EXPECT_LT(3 * nearest, farthest);
}

TEST(Breaking, ItLetsGoOfItsJointsAndRepeatsAfterARestoreOnAnyThreadsInALargeScene) {
  World world = make_world();
  add_large_scene(world);
  const BodyId vase = world.add(BodyDef{.shape = Cup{}, .position = {0, 1.3, 0}, .strength = 20});
  const JointId pivot =
      world.add(JointDef{.a = vase, .b = world.add(BodyDef{.position = {0, 2.5, 0}, .mass = 1}), .anchor = {0, 2, 0}});
  run(world, 0.3F);
  const Snapshot before = world.snapshot();
  ASSERT_EQ(first_shatter(world).value().body, vase);
  EXPECT_THAT(world.events().broken_joints, testing::ElementsAre(pivot));
  run(world, 0.3F);
  const std::uint64_t hash = world.hash();
  const std::uint64_t steps = world.step_count();
  world.restore(before);
  world.set_threads(3);
  while (world.step_count() < steps) world.step();
  EXPECT_EQ(world.hash(), hash);
}

TEST(Breaking, TheEnergyOfTheFallIsBookedAsImpactsAndFriction) {
  World world = make_world();
  world.add(BodyDef{.type = BodyType::Static, .shape = Box{{50, 1, 50}}, .position = {0, -0.5, 0}});
  world.add(BodyDef{.shape = Cup{}, .position = {0, 1.3, 0}, .strength = 20});
  EnergyAccount account = open_account(world);
  const double held = account.held();
  Bookkeeper bookkeeper;
  bookkeeper.before_step(world, account);
  for (int step = 0; step < 120; ++step) {
    world.step();
    bookkeeper.after_step(world, account);
  }
  EXPECT_GT(world.all<BodyId>().size(), 8U);
  const double lost = held - account.held();
  EXPECT_GT(lost, 0);
  EXPECT_NEAR(account.impacts + account.friction, lost, 0.1 * lost);
}

}  // namespace
}  // namespace mulli::test
