// Things that spin, ride on what turns, or run fast along what is concave.
#include "support/worlds.hpp"

namespace mulli::test {
namespace {

vec3 polar(float radius, float angle) { return {radius * std::cos(angle), radius * std::sin(angle), 0}; }

TEST(Turning, AStackKeepsItsSpotOnATurntable) {
  for_seeds(9, [](TestRng& rng) {
    const float spin = rng.log_between(0.5F, 5);
    const float reach = rng.between(1, 4) / square(spin);
    const bool driven = rng.integer(0, 1) == 0;
    World world = make_world();
    const BodyId table = world.add(BodyDef{.type = driven ? BodyType::Dynamic : BodyType::Kinematic,
                                           .shape = Cylinder{2 * reach + 0.2F, 0.1F},
                                           .position = {0, -0.05, 0},
                                           .angular_velocity = kUp * spin,
                                           .friction = 0.8F});
    if (driven)
      world.add(JointDef{.type = JointType::Hinge, .a = table, .axis = kUp, .motor_speed = spin, .motor_force = 1e6F});
    BodyId rider;
    for (const vec3& at : {vec3(reach, 0.02F, 0), vec3(reach + 0.02F, 0.06F, 0)}) {
      rider = world.add(BodyDef{.shape = Box{{0.15F, 0.04F, 0.15F}},
                                .position = at,
                                .velocity = glm::cross(kUp * spin, at),
                                .angular_velocity = kUp * spin,
                                .friction = 0.8F});
    }
    const auto spot = [&] { return glm::conjugate(world.rotation(table)) * vec3(world.position(rider)); };
    run(world, 0.5F);
    const vec3 start = spot();
    run(world, 5);
    EXPECT_LT(glm::distance(spot(), start), 0.002);
  });
}

TEST(Turning, AGyroscopeKeepsItsSpinAndPrecessesAtTheTorqueOverTheMomentum) {
  for_seeds(3, [](TestRng& rng) {
    const float spin = rng.log_between(50, 200);
    const float arm = rng.between(0.02F, 0.06F);
    const float rate = kG * arm / (square(0.15F) / 2 * spin);
    World world = make_world();
    const BodyId wheel = world.add(BodyDef{.shape = Cylinder{0.15F, 0.02F},
                                           .position = {arm, 0, 0},
                                           .rotation = rotation_by(kZ * (-kPi / 2)),
                                           .velocity = {0, 0, -rate * arm},
                                           .angular_velocity = {spin, rate, 0}});
    world.add(JointDef{.a = wheel});
    EXPECT_NEAR(period(world, 90, [&] { return world.position(wheel).x; }) * rate / (2 * kPi), 1, 0.01);
    EXPECT_NEAR(glm::dot(world.angular_velocity(wheel), world.rotation(wheel) * kUp) / spin, 1, 0.005);
    EXPECT_NEAR(world.position(wheel).y / arm, 0, 0.01);
  });
}

// The top is not started in steady precession, so it nutates. Its mean lean has to stay as it is.
TEST(Turning, ATopKeepsItsLean) {
  for_seeds(4, [](TestRng& rng) {
    const quat lean = rotation_by(kZ * rng.between(0.15F, 0.4F));
    World world = make_world();
    world.add(floor_def());
    const BodyId top = world.add(BodyDef{.shape = Compound{{{Sphere{0.005F}}, {Cylinder{0.05F, 0.01F}, {0, 0.03F, 0}}}},
                                         .position = {0, 0.005, 0},
                                         .rotation = lean,
                                         .angular_velocity = lean * kUp * rng.between(120, 250),
                                         .friction = 1});
    const auto mean_lean = [&] {
      double sum = 0;
      worst(world, 1, [&] { return sum += std::acos((world.rotation(top) * kUp).y); });
      return sum / 60;
    };
    run(world, 0.5F);
    const double first = mean_lean();
    run(world, 4);
    EXPECT_NEAR(mean_lean(), first, 0.005);
  });
}

// With the ellipsoid, v′ = −μg·v/s and u′ = −2μg·u/s for a disc that bears on its rim, where u = ωr and s = |(v, u)|.
TEST(Turning, ADiscThatWobblesOnItsRimGainsNoEnergy) {
  for_seeds(12, [](TestRng& rng) {
    const float radius = rng.log_between(0.03F, 0.5F);
    const float thickness = radius * rng.between(0.1F, 0.5F);
    const float lean = rng.between(0.5F, 1.2F);
    const quat rotation = rotation_by(kZ * lean);
    const vec3 rim = rotation * vec3(-radius, -thickness / 2, 0);
    const vec3 spin = (rotation * kUp * rng.between(0.5F, 2) - kUp * rng.between(0.5F, 2)) * std::sqrt(kG / radius);
    World world = make_world();
    world.add(floor_def());
    world.add(BodyDef{.shape = Cylinder{radius, thickness},
                      .position = {0, -rim.y, 0},
                      .rotation = rotation,
                      .velocity = glm::cross(rim, spin),
                      .angular_velocity = spin,
                      .friction = 1});
    const double start = totals(world).energy;
    double least = start;
    const auto gain = [&] {
      const double energy = totals(world).energy;
      return energy - (least = std::min(least, energy));
    };
    EXPECT_LT(worst(world, 4, gain), 0.02 * start);
  });
}

TEST(Turning, ASpinningPuckSlidesFurtherAndStopsAllAtOnce) {
  for_seeds(6, [](TestRng& rng) {
    const float radius = rng.log_between(0.05F, 0.3F);
    const float friction = rng.between(0.1F, 0.3F);
    vec2 speeds(rng.between(0.5F, 2), rng.between(2, 5));
    World world = make_world();
    BodyDef floor = floor_def();
    floor.friction = friction;
    world.add(floor);
    const BodyId puck = world.add(BodyDef{.shape = Cylinder{radius, radius / 10},
                                          .position = {0, radius / 20, 0},
                                          .velocity = {speeds.x, 0, 0},
                                          .angular_velocity = kUp * (speeds.y / radius),
                                          .friction = friction});
    double distance = 0;
    float time = 0;
    for (constexpr float kStep = 1e-3F; speeds.x > 0.01F; time += kStep) {
      speeds -= friction * kG * kStep * glm::normalize(speeds) * vec2(1, 2);
      distance += speeds.x * kStep;
    }
    run(world, 0.8F * time);
    EXPECT_GT(world.velocity(puck).x, 0.01);
    EXPECT_GT(world.angular_velocity(puck).y * radius, 0.01);
    run(world, 0.3F * time);
    EXPECT_NEAR(world.position(puck).x / distance, 1, 0.05);
  });
}

TEST(Turning, AKinematicBatSendsABallOffSquarely) {
  for_seeds(40, [](TestRng& rng) {
    const float spin = rng.log_between(3, 40);
    const float reach = rng.log_between(0.3F, 1.5F);
    const float e = rng.between(0.5F, 1);
    const float angle = rng.between(0.5F, 2);
    const vec3 normal = polar(1, angle + kPi / 2);
    World world = make_world(vec3(0));
    world.add(BodyDef{.type = BodyType::Kinematic,
                      .shape = Box{{2.4F * reach, 0.04F, 0.1F}},
                      .angular_velocity = kZ * spin,
                      .friction = 0});
    const BodyId ball =
        world.add(BodyDef{.shape = Sphere{0.03F}, .position = polar(reach, angle) + 0.05F * normal, .restitution = e});
    run(world, angle / spin + 0.1F);
    EXPECT_LT(glm::distance(world.velocity(ball) / ((1 + e) * spin * reach), normal), 0.02);
  });
}

TEST(Turning, AMarbleLoopsTheLoop) {
  for_seeds(8, [](TestRng& rng) {
    const float radius = rng.log_between(0.15F, 1.5F);
    const float marble = radius * rng.between(0.02F, 0.1F);
    const auto facets = static_cast<unsigned>(rng.integer(48, 160));
    const float corner = 2 * kPi / static_cast<float>(facets);
    Mesh loop;
    for (unsigned k = 0; k < facets; ++k) {
      const vec3 vertex = polar(radius / std::cos(corner / 2), corner * (static_cast<float>(k) + 0.5F) - kPi / 2);
      loop.vertices.insert(loop.vertices.end(), {vertex - kZ * (7 * marble), vertex + kZ * (9 * marble)});
      const unsigned next = 2 * ((k + 1) % facets);
      loop.triangles.insert(loop.triangles.end(), {{2 * k, 2 * k + 1, next}, {2 * k + 1, next + 1, next}});
    }
    World world = make_world();
    world.add(BodyDef{.type = BodyType::Static, .shape = loop});
    const float speed = std::sqrt(kG * radius) * rng.between(3.5F, 5);
    const BodyId ball = world.add(BodyDef{
        .shape = Sphere{marble}, .position = {0, marble - radius, 0}, .velocity = {speed, 0, 0}, .friction = 0});
    double highest = -radius;
    const auto reach = [&] {
      return highest = std::max(highest, world.position(ball).y), glm::length(world.position(ball));
    };
    EXPECT_LT(worst(world, 9 * radius / speed, reach), (radius - marble) / std::cos(corner / 2) + 0.1 * marble);
    EXPECT_GT(highest, 0.9 * (radius - marble));
  });
}

TEST(Turning, AChainOfRingsHoldsWithNoJoints) {
  for_seeds(4, [](TestRng& rng) {
    const float major = rng.log_between(0.03F, 0.3F);
    const float minor = major * rng.between(0.12F, 0.18F);
    Compound ring;
    for (int k = 0; k < 8; ++k) {
      const float angle = kPi / 4 * (static_cast<float>(k) + 0.5F);
      ring.parts.push_back({Capsule{minor, 2 * major * std::sin(kPi / 8)}, polar(major * std::cos(kPi / 8), angle),
                            rotation_by(kZ * angle)});
    }
    const int count = rng.integer(5, 10);
    const float pitch = 2 * (major - minor);
    World world = make_world();
    for (int i = 0; i < count; ++i) {
      world.add(BodyDef{.type = i == 0 ? BodyType::Static : BodyType::Dynamic,
                        .shape = ring,
                        .position = {0.92 * pitch * i, 0, 0},
                        .rotation = rotation_by({i % 2 == 0 ? 0 : kPi / 2, 0, 0}),
                        .mass = i == count - 1 ? rng.log_between(0.1F, 10) : 0.1F});
    }
    const std::vector<BodyId> rings = world.all<BodyId>();
    const auto widest = [&] {
      double most = 0;
      for (int i = 1; i < count; ++i) most = std::max(most, apart(world, rings[i - 1], rings[i]));
      return most;
    };
    EXPECT_LT(worst(world, 2, widest), 1.02 * pitch);
  });
}

}  // namespace
}  // namespace mulli::test
