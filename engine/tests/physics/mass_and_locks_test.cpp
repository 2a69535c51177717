// A given centre of mass and inertia, locked axes, and the reactions of joints, against closed forms.
#include <mulli/inspect.hpp>

#include "support/worlds.hpp"

namespace mulli::test {
namespace {

TEST(GivenMass, AnImpulseMeetsTheGivenCentreAndInertia) {
  for_seeds(20, [](TestRng& rng) {
    World world = make_world(vec3(0));
    const BodyDef def{.shape = all_shapes(1)[rng.integer(0, 5)],
                      .rotation = rng.rotation(),
                      .mass = rng.log_between(0.1F, 100),
                      .centre_of_mass = rng.within(-1, 1),
                      .inertia = rng.within(1, 2),
                      .inertia_axes = rng.rotation()};
    const BodyId body = world.add(def);
    const vec3 centre = def.rotation * *def.centre_of_mass;
    EXPECT_LT(glm::distance(vec3(world.position(body)), centre), 1e-6);
    const vec3 impulse = rng.within(-1, 1);
    const vec3 point = rng.within(-1, 1);
    world.apply_impulse(body, impulse, point);
    const quat axes = def.rotation * def.inertia_axes;
    const vec3 spin = axes * (glm::conjugate(axes) * glm::cross(point - centre, impulse) / *def.inertia);
    EXPECT_LT(glm::distance(world.angular_velocity(body), spin), 1e-5);
    EXPECT_EQ(world.get(body).centre_of_mass, def.centre_of_mass);
    EXPECT_EQ(world.get(body).inertia, def.inertia);
    EXPECT_EQ(world.get(body).position, dvec3(0));
  });
}

// A ball of radius r whose centre of mass lies d under its centre rocks at ω² = m·g·d / (I + m·(r − d)²).
TEST(GivenMass, AWeightedBallRocksAtItsPeriod) {
  for_seeds(4, [](TestRng& rng) {
    const float r = rng.log_between(0.2F, 1);
    const float d = r * rng.between(0.2F, 0.6F);
    const float moment = 0.3F * r * r;
    World world = make_world();
    world.add(floor_def());
    const BodyId ball = world.add(BodyDef{.shape = Sphere{r},
                                          .position = {0, r, 0},
                                          .rotation = rotation_by({0, 0, 0.05F}),
                                          .mass = 1,
                                          .centre_of_mass = vec3(0, -d, 0),
                                          .inertia = vec3(moment)});
    const double expected = 2 * kPi * std::sqrt((moment + square(r - d)) / (kG * d));
    EXPECT_NEAR(period(world, 10, [&] { return world.rotation(ball).z; }) / expected, 1, 0.01);
  });
}

TEST(GivenMass, ABodyOfTheSameShapeKeepsItsOwn) {
  World world = make_world();
  const BodyId loaded = world.add(BodyDef{.centre_of_mass = vec3(0.2F)});
  const BodyId plain = world.add(BodyDef{.position = {3, 0, 0}});
  EXPECT_EQ(world.position(plain), dvec3(3, 0, 0));
  BodyDef def = world.get(loaded);
  def.centre_of_mass.reset();
  world.set(loaded, def);
  EXPECT_EQ(world.position(loaded), dvec3(0));
}

TEST(LockedAxes, ABodyFallsOnlyAlongItsFreeAxes) {
  for (int mask = 0; mask < 8; ++mask) {
    const glm::bvec3 locked(mask & 1, mask & 2, mask & 4);
    const vec3 gravity(3, -9, 2);
    World world = make_world(gravity);
    const BodyId body = world.add(BodyDef{.velocity = vec3(1), .lock_position = locked});
    run(world, 2);
    const vec3 expected = glm::mix(2.0F + 2.0F * gravity, vec3(0), locked);
    EXPECT_LT(glm::distance(vec3(world.position(body)), expected), 1e-3) << mask;
    vec3 total(0);
    for (const Force& force : forces_on(world, body)) total += force.force;
    EXPECT_LT(glm::distance(total / world.mass(body), glm::mix(gravity, vec3(0), locked)), 0.01) << mask;
  }
}

// A body that is free to turn only about the axis n has the moment of inertia n·I·n.
TEST(LockedAxes, ATiltedBodyTurnsOnlyAboutItsFreeAxis) {
  for_seeds(9, [](TestRng& rng) {
    World world = make_world(vec3(0));
    const int free = rng.integer(0, 2);
    glm::bvec3 locked(true);
    locked[free] = false;
    const BodyId body = world.add(
        BodyDef{.shape = Box{rng.within(0.2F, 2)}, .rotation = rng.rotation(), .mass = 1, .lock_rotation = locked});
    const vec3 torque = rng.within(-1, 1);
    vec3 expected(0);
    expected[free] = torque[free] / world.inertia(body)[free][free];
    for (int step = 0; step < 60; ++step) {
      world.apply_torque(body, torque);
      world.step();
    }
    EXPECT_LT(glm::distance(world.angular_velocity(body), expected), 1e-3 * glm::length(expected));
  });
}

TEST(LockedAxes, AnUprightCapsuleIsHitAndDoesNotTopple) {
  World world = make_world();
  world.add(floor_def());
  const BodyId figure =
      world.add(BodyDef{.shape = Capsule{0.2F, 1.4F}, .position = {0, 0.9, 0}, .lock_rotation = glm::bvec3(true)});
  world.add(BodyDef{.shape = Sphere{0.3F}, .position = {-1, 1.6, 0}, .velocity = {12, 0, 0}, .restitution = 0.5F});
  run(world, 3);
  EXPECT_EQ(world.rotation(figure), kNoRotation);
  EXPECT_GT(world.position(figure).x, 0.5);
  EXPECT_NEAR(world.position(figure).y, 0.9, 0.005);
}

TEST(LockedAxes, AShelfThatIsLockedInHeightBearsALoadAndSlides) {
  World world = make_world();
  const BodyId shelf = world.add(BodyDef{.shape = Box{{4, 0.2F, 4}},
                                         .velocity = {1, 0, 0},
                                         .mass = 10,
                                         .lock_position = {false, true, false},
                                         .lock_rotation = glm::bvec3(true)});
  const BodyId load = world.add(BodyDef{.position = {0, 0.6, 0}, .mass = 30});
  run(world, 3);
  EXPECT_NEAR(world.position(shelf).y, 0, 1e-3);
  EXPECT_NEAR(world.velocity(load).x, 0.25, 0.005);
}

TEST(Reactions, AWeldedBeamIsHeldByItsWeightTimesItsArm) {
  for_seeds(8, [](TestRng& rng) {
    World world = make_world();
    const vec3 arm = rng.within(-2, 2);
    const float mass = rng.log_between(0.1F, 1000);
    const BodyId beam = world.add(BodyDef{.position = arm, .rotation = rng.rotation(), .mass = mass});
    const JointId weld = world.add(JointDef{.type = JointType::Weld, .a = beam, .axis = rng.direction()});
    run(world, 1);
    const vec3 lift = kUp * (mass * kG);
    EXPECT_LT(glm::distance(world.reaction(weld).force, lift), 0.005 * mass * kG);
    EXPECT_LT(glm::distance(world.reaction(weld).torque, glm::cross(arm, lift)), 0.01 * mass * kG);
    EXPECT_EQ(world.force(weld), glm::length(world.reaction(weld).force));
  });
}

TEST(Reactions, ALimitCountsAndAMotorDoesNot) {
  for (const bool limited : {false, true}) {
    World world = make_world();
    JointDef def{
        .type = JointType::Hinge, .a = world.add(BodyDef{.position = {2, 0, 0}, .mass = 3}), .axis = {0, 0, 1}};
    if (limited) def.limits = Range{0, 1};
    def.motor_force = limited ? 0 : 1000;
    const JointId hinge = world.add(def);
    run(world, 1);
    EXPECT_NEAR(world.reaction(hinge).torque.z, limited ? 6 * kG : 0, 0.3);
  }
}

TEST(Reactions, AJointBreaksAtItsTorque) {
  for (const float share : {0.9F, 2.5F}) {
    World world = make_world();
    const BodyId beam = world.add(BodyDef{.position = {2, 0, 0}, .mass = 3});
    const JointId weld = world.add(JointDef{.type = JointType::Weld, .a = beam, .break_torque = share * 6 * kG});
    run(world, 1);
    EXPECT_EQ(world.contains(weld), share > 1);
  }
}

}  // namespace
}  // namespace mulli::test
