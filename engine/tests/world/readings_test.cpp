// What a program reads of one body or joint, and casts from a resting place.
#include "support/worlds.hpp"

namespace mulli::test {
namespace {

TEST(Readings, ACastSlidesAlongAndLeavesWhatItsShapeRestsOn) {
  const std::array<ConvexShape, 4> shapes{Box{}, Sphere{}, Capsule{}, Cylinder{}};
  for (const ConvexShape& shape : shapes) {
    World world = make_world();
    for (int tile = 0; tile < 4; ++tile) world.add(floor_def({2 * tile, 0, 0}, 2));
    const BodyId wall = world.add(BodyDef{.type = BodyType::Static, .position = {6, 0.5, 0}});
    const BodyId body = world.add(
        BodyDef{.shape = std::visit([](const auto& kind) { return Shape(kind); }, shape), .position = {0, 0.5, 0}});
    run(world, 0.2F);
    const auto cast = [&](const vec3& direction, double lower = 0) {
      return world.cast_shape(shape, kNoRotation, {world.position(body) - dvec3(0, lower, 0), direction},
                              {.ignore = {body}});
    };
    EXPECT_FALSE(cast(kUp));
    EXPECT_FALSE(cast({-1, 0.1F, 0}));
    EXPECT_EQ(cast({1, 0, 0}).value().target, Target(wall));
    EXPECT_LT(cast(-kUp).value().distance, 1e-3F);
    EXPECT_EQ(cast(kUp, 0.1).value().distance, 0);
  }
}

TEST(Readings, ABodysContactsCarryItsWeightAndPointAwayFromIt) {
  World world = make_world();
  world.add(floor_def());
  const BodyId lower = world.add(BodyDef{.position = {0, 0.5, 0}, .mass = 10});
  world.add(BodyDef{.shape = Sphere{0.2F}, .position = {0, 1.2, 0}, .mass = 5});
  world.add(BodyDef{.position = {3, 0.5, 0}});
  run(world, 1);
  vec3 push(0);
  for (const ContactPoint& point : world.contacts(lower)) {
    EXPECT_EQ(point.a, Target(lower));
    push += point.normal * point.force;
  }
  EXPECT_EQ(world.contacts(lower).size(), 5U);
  EXPECT_NEAR(push.y, -10 * kG, 1);
}

TEST(Readings, APointOfABodyMovesAtItsVelocity) {
  World world = make_world(vec3(0));
  const BodyId body = world.add(BodyDef{.position = {5, 0, 0}, .velocity = {1, 0, 0}, .angular_velocity = {0, 0, 2}});
  EXPECT_EQ(world.velocity_at(body, {5, 0.5, 0}), vec3(0));
  EXPECT_EQ(world.velocity_at(body, {6, 0, 0}), vec3(1, 2, 0));
}

TEST(Readings, AHingeCountsItsTurnsAtAnySpeedAndKeepsThemThroughAnEdit) {
  for_seeds(10, [](TestRng& rng) {
    World world = make_world(vec3(0));
    const float spin = rng.log_between(2, 400) * (rng.integer(0, 1) == 0 ? -1.0F : 1.0F);
    const BodyId wheel = world.add(BodyDef{.shape = Cylinder{}, .angular_velocity = spin * kUp});
    const JointId hinge = world.add(JointDef{.type = JointType::Hinge, .a = wheel});
    run(world, 2);
    world.set(hinge, world.get(hinge));
    run(world, 2);
    EXPECT_NEAR(world.total_angle(hinge), 4 * spin, 0.01 * std::abs(spin));
    EXPECT_LE(std::abs(world.coordinate(hinge)), 3.1416F);
  });
}

}  // namespace
}  // namespace mulli::test
