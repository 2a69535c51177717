// An impact acts on the effective mass of everything that is jointed to, or rests behind, the bodies that meet.
#include "support/worlds.hpp"

namespace mulli::test {
namespace {

constexpr float kThickness = 0.04F;

/// Adds a smooth bar that is hinged at the origin and turns about z. Returns it, and its inertia about the hinge.
std::pair<BodyId, float> add_bar(World& world, float length, float mass, float angle, float spin) {
  const vec3 middle = rotation_by(kZ * angle) * vec3(length / 2, 0, 0);
  const BodyId bar = world.add(BodyDef{.shape = Box{{length, kThickness, length / 4}},
                                       .position = middle,
                                       .rotation = rotation_by(kZ * angle),
                                       .velocity = glm::cross(kZ * spin, middle),
                                       .angular_velocity = kZ * spin,
                                       .mass = mass,
                                       .friction = 0});
  world.add(JointDef{.type = JointType::Hinge, .a = bar, .axis = kZ});
  return {bar, mass * (square(length) / 3 + square(kThickness) / 12)};
}

TEST(JointedImpact, AHammerReboundsAtETimesItsRate) {
  for_seeds(20, [](TestRng& rng) {
    const float e = rng.between(0.2F, 1);
    const float spin = rng.log_between(1, 20);
    const float length = rng.log_between(0.3F, 3);
    World world = make_world(vec3(0));
    const BodyId hammer = add_bar(world, length, rng.log_between(0.01F, 1000), 0.4F, -spin).first;
    world.add(BodyDef{.type = BodyType::Static,
                      .shape = Sphere{0.05F},
                      .position = {rng.between(0.4F, 0.95F) * length, -0.07, 0},
                      .restitution = e});
    run(world, 0.4F / spin + 0.1F);
    EXPECT_NEAR(world.angular_velocity(hammer).z / (e * spin), 1, 0.01);
  });
}

TEST(JointedImpact, ABallOffADoorFollowsTheFormulaEvenAgainstAWeakMotor) {
  for_seeds(20, [](TestRng& rng) {
    const float e = rng.between(0.3F, 1);
    const float mass = rng.log_between(0.01F, 3);
    const float reach = rng.between(0.2F, 0.9F);
    const float speed = rng.log_between(1, 30);
    World world = make_world(vec3(0));
    const auto [door, inertia] = add_bar(world, 1, 5, 0, 0);
    // A motor's force is finite, so it takes no part in an impact.
    if (rng.integer(0, 1) == 0) world.set_motor(world.all<JointId>()[0], 0, 1e-4F * mass);
    const BodyId ball = world.add(BodyDef{.shape = Sphere{0.05F},
                                          .position = {reach, -0.07 - rng.between(0.02F, 0.04F) * speed, 0},
                                          .velocity = kUp * speed,
                                          .mass = mass,
                                          .restitution = e});
    run(world, 0.05F);
    const float impulse = (1 + e) * speed / (1 / mass + square(reach) / inertia);
    EXPECT_LT(glm::distance(world.velocity(ball), kUp * (speed - impulse / mass)), 0.01 * speed);
    EXPECT_NEAR(world.angular_velocity(door).z / (impulse * reach / inertia), 1, 0.01);
  });
}

TEST(JointedImpact, ALightThingThatCannotGiveWayIsAsGoodAsAFloor) {
  for_seeds(24, [](TestRng& rng) {
    const float e = rng.between(0.4F, 0.95F);
    const float height = rng.log_between(0.5F, 5);
    World world = make_world();
    const BodyId plate = world.add(BodyDef{.shape = Box{{0.4F, kThickness, 0.4F}},
                                           .position = {0, -kThickness / 2, 0},
                                           .mass = rng.log_between(0.01F, 10)});
    const int support = rng.integer(0, 2);
    if (support == 0) world.add(floor_def({0, -kThickness, 0}));
    if (support == 1) world.add(JointDef{.type = JointType::Weld, .a = plate, .anchor = {-0.2, 0, 0}});
    if (support == 2)
      world.add(
          JointDef{.type = JointType::Hinge, .a = plate, .anchor = {-0.2, 0, 0}, .axis = kZ, .limits = Range{0, 1}});
    const BodyId ball = world.add(BodyDef{.shape = Sphere{0.1F},
                                          .position = {0.05, height + 0.1, 0.02},
                                          .mass = rng.log_between(0.1F, 100),
                                          .friction = 0,
                                          .restitution = e});
    const float fall = std::sqrt(2 * height / kG);
    run(world, fall + 0.05F);
    EXPECT_NEAR((worst(world, 1.4F * e * fall, [&] { return world.position(ball).y; }) - 0.1) / (e * e * height), 1,
                0.02);
  });
}

TEST(JointedImpact, ALightBodyInFlightIsNotKnockedIntoTheFloor) {
  for_seeds(12, [](TestRng& rng) {
    World world = make_world();
    world.add(floor_def());
    const BodyId chip = world.add(BodyDef{
        .shape = Box{{0.05F, 0.02F, 0.05F}}, .position = {0, 0.017, 0}, .velocity = 0.5F * kUp, .mass = 0.005F});
    world.add(BodyDef{.shape = Box{vec3(0.1F)},
                      .position = {0, 0.08, 0},
                      .velocity = -rng.between(2, 6) * kUp,
                      .mass = rng.log_between(0.2F, 20)});
    EXPECT_LT(worst(world, 0.5F, [&] { return 0.01 - world.position(chip).y; }), 0.002);
  });
}

TEST(JointedImpact, ACradleOfHingedBallsPassesItsSwingToTheLast) {
  for_seeds(4, [](TestRng& rng) {
    const int count = rng.integer(3, 30);
    World world = make_world();
    std::vector<BodyId> balls;
    for (int i = 0; i < count; ++i) {
      const double x = 0.2002 * i - (i == 0 ? 0.01 : 0);
      const float speed = i == 0 ? 1 : 0;
      balls.push_back(world.add(BodyDef{.shape = Sphere{0.1F},
                                        .position = {x, -2, 0},
                                        .velocity = {speed, 0, 0},
                                        .angular_velocity = kZ * (speed / 2),
                                        .friction = 0,
                                        .restitution = 1}));
      world.add(JointDef{.type = JointType::Hinge, .a = balls.back(), .anchor = {x, 0, 0}, .axis = kZ});
    }
    run(world, 0.05F);
    for (const BodyId ball : balls) EXPECT_NEAR(world.velocity(ball).x, ball == balls.back() ? 1 : 0, 0.02);
  });
}

}  // namespace
}  // namespace mulli::test
