#include "mixed/scenery.hpp"

namespace mulli::test {
namespace {

struct Drum {
  float radius = 0.3F;  ///< m
  float friction = 0;
  float wrap = kPi;  ///< rad
  dvec3 at{0};       ///< m
};

/// Lays a rope over a fixed drum, with a mass on each end, and returns its particles.
std::vector<ParticleId> hang_over(World& world, const Drum& drum, const vec2& masses, float rope_mass) {
  constexpr float kThickness = 0.008F;
  const float spacing = drum.radius / 7;
  const float radius = (drum.radius + kThickness) / std::sqrt(1 - square(spacing / drum.radius) / 4);
  world.add(BodyDef{.type = BodyType::Static,
                    .shape = Cylinder{drum.radius, 1},
                    .position = drum.at,
                    .rotation = rotation_by({kPi / 2, 0, 0}),
                    .friction = drum.friction});
  AggregateDef def{.type = AggregateType::Rope,
                   .position = drum.at,
                   .mass = rope_mass,
                   .pinned = false,
                   .friction = drum.friction,
                   .radius = kThickness};
  def.path.emplace_back(-radius, -1, 0);
  for (int index = 0; index <= 200; ++index) {
    const float angle = drum.wrap * static_cast<float>(index) / 200;
    def.path.emplace_back(-radius * std::cos(angle), radius * std::sin(angle), drum.wrap > 4 ? 0.005F * angle : 0);
  }
  def.path.push_back(def.path.back() - kUp);
  def.count = static_cast<std::uint32_t>(std::lround((2 + radius * drum.wrap) / spacing));
  def.size = spacing * static_cast<float>(def.count);
  const std::vector<ParticleId> particles = world.get(world.add(def)).particles;
  for (const int end : {0, 1}) {
    const ParticleId id = end == 0 ? particles.front() : particles.back();
    ParticleDef weight = world.get(id);
    weight.mass += masses[end];
    world.set(id, weight);
  }
  return particles;
}

/// Returns the largest share by which a rod is off its length, which is in m.
double largest_strain(const World& world, const std::vector<ParticleId>& rope, double length) {
  double most = 0;
  for (std::size_t rod = 1; rod < rope.size(); ++rod)
    most = std::max(most, std::abs(apart(world, rope[rod - 1], rope[rod]) / length - 1));
  return most;
}

// The only way out of a narrow wedge is far along it.
TEST(Rope, KeepsItsLengthWhenItIsPinchedInAWedge) {
  for_seeds(40, [](TestRng& rng) {
    World world = make_world();
    world.add(floor_def());
    const AggregateDef def{.type = AggregateType::Rope,
                           .position = {-0.5, 0.008, 0},
                           .mass = 1,
                           .count = 10,
                           .pinned = false,
                           .friction = rng.between(0, 0.7F),
                           .radius = 0.008F};
    const std::vector<ParticleId> rope = world.get(world.add(def)).particles;
    world.add(BodyDef{.type = BodyType::Kinematic,
                      .shape = Box{{0.3F, 0.1F, 0.3F}},
                      .position = {0, 0.07, 0},
                      .rotation = rotation_by(rng.log_between(0.001F, 0.05F) * rng.direction()),
                      .velocity = -0.02F * kUp});
    EXPECT_LT(worst(world, 0.5F, [&] { return largest_strain(world, rope, 0.1); }), 0.02);
  });
}

// A blow whips a rope's particles through the floor within a step, or presses them into the body that struck. They are
// then moved back after the solver has finished.
TEST(Rope, KeepsItsLengthWhenItIsWhippedAgainstTheFloor) {
  for_seeds(40, [](TestRng& rng) {
    World world = make_world();
    const dvec3 at = rng.position();
    world.add(floor_def(at));
    const AggregateDef def{.type = AggregateType::Rope,
                           .position = at + dvec3(-0.2, rng.between(0.05F, 0.25F), 0),
                           .size = 0.4F,
                           .mass = 0.1F,
                           .count = 16,
                           .pinned = rng.integer(0, 1) == 0};
    const std::vector<ParticleId> rope = world.get(world.add(def)).particles;
    world.add(BodyDef{.shape = Sphere{rng.between(0.02F, 0.06F)},
                      .position = at + dvec3(rng.between(-0.1F, 0.1F), 0.5, rng.between(-0.01F, 0.01F)),
                      .velocity = -rng.between(8, 20) * kUp,
                      .mass = rng.log_between(0.05F, 5),
                      .restitution = 0.6F});
    EXPECT_LT(worst(world, 0.5F, [&] { return largest_strain(world, rope, 0.025); }), 0.02);
  });
}

TEST(Rope, RunsOverASmoothDrumAsAtwoodsMachine) {
  for_seeds(5, [](TestRng& rng) {
    World world = make_world();
    const float light = rng.log_between(0.1F, 100);
    const vec2 masses(light * rng.between(1.1F, 2), light);
    const Drum drum{.radius = rng.between(0.15F, 0.5F), .at = rng.position()};
    world.add(floor_def(drum.at - dvec3(0, 3, 0)));
    if (light > 10) add_long_wall(world, drum.at - dvec3(0, 3, 0));
    const std::vector<ParticleId> rope = hang_over(world, drum, masses, light / 100);
    const double start = world.position(rope.front()).y;
    const double pull = kG * (masses.x - masses.y) / (masses.x + masses.y + light / 100);
    run(world, static_cast<float>(std::sqrt(1 / pull)));
    EXPECT_NEAR((start - world.position(rope.front()).y) / (pull * world.time() * world.time() / 2), 1, 0.02);
  });
}

// At rest the rope holds up to a ratio of e^(μθ). Beyond that it slides with that ratio of its tensions.
TEST(Rope, FollowsTheCapstanEquation) {
  for (const auto& [friction, wrap] : {std::pair{0.2F, kPi}, {0.5F, kPi}, {0.2F, 3 * kPi}}) {
    const float limit = std::exp(friction * wrap);
    for (const float share : {0.9F, 1.3F}) {
      SCOPED_TRACE(testing::Message() << friction << " over " << wrap << " rad, at " << share << " of the limit");
      World world = make_world();
      const vec2 masses(5 * share * limit, 5);
      const ParticleId end = hang_over(world, {0.15F, friction, wrap}, masses, 0.05F).front();
      run(world, 0.3F);
      const double start = world.position(end).y;
      const float speed = world.velocity(end).y;
      run(world, share < 1 ? 1 : 0.25F);
      const float acceleration = (speed - world.velocity(end).y) / 0.25F;
      if (share < 1) {
        EXPECT_NEAR(world.position(end).y, start, 0.002);
        continue;
      }
      EXPECT_NEAR(masses.x * (kG - acceleration) / (masses.y * (kG + acceleration)) / limit, 1, 0.05);
    }
  }
}

// An open trefoil. If the rope passed through itself, it would hang at its whole length.
TEST(Rope, AKnotHoldsUnderAWeight) {
  for (const auto& [weight, friction] : {std::pair{20.0F, 0.5F}, {2.0F, 0.1F}}) {
    World world = make_world();
    AggregateDef def{
        .type = AggregateType::Rope, .mass = 0.3F, .weight = weight, .friction = friction, .radius = 0.012F};
    for (int index = -100; index <= 100; ++index) {
      const float t = 2.2F * static_cast<float>(index) / 100;
      def.path.push_back(0.04F * vec3(t * t * t - 3 * t, (10 * t - t * t * t * t * t) / -6, t * t * t * t - 4 * t * t) *
                         vec3(1.2F, -1, 0.7F));
    }
    def.path.insert(def.path.begin(), def.path.front() + 0.15F * kUp);
    def.path.push_back(def.path.back() - 0.3F * kUp);
    def.size = 0;
    for (std::size_t index = 1; index < def.path.size(); ++index)
      def.size += glm::distance(def.path[index], def.path[index - 1]);
    def.count = static_cast<std::uint32_t>(def.size / 0.02F);
    const std::vector<ParticleId> rope = world.get(world.add(def)).particles;
    EXPECT_LT(worst(world, 1.5F, [&] { return apart(world, rope.front(), rope.back()); }), def.size - 0.12)
        << weight << " kg";
    EXPECT_GT(apart(world, rope.front(), rope.back()), def.size - 0.45) << "it has been drawn tight";
  }
}

// A cantilever under its own weight w droops by wL⁴/8EI. Its first rod is held, so it starts at that rod's middle.
TEST(Rope, AStiffOneDroopsAsABeam) {
  for_seeds(5, [](TestRng& rng) {
    World world = make_world();
    AggregateDef def{.type = AggregateType::Rope,
                     .size = rng.log_between(0.3F, 3),
                     .mass = rng.log_between(0.05F, 20),
                     .count = static_cast<std::uint32_t>(rng.integer(20, 60))};
    const float spacing = def.size / static_cast<float>(def.count);
    const float weight = def.mass * kG / (def.size + spacing);
    const float droop = rng.log_between(0.002F, 0.05F) * def.size;
    def.bending = weight * square(square(def.size)) / (8 * droop);
    const std::vector<ParticleId> rope = world.get(world.add(def)).particles;
    ParticleDef second = world.get(rope[1]);
    second.pinned = true;
    world.set(rope[1], second);
    run(world, 12);
    EXPECT_NEAR(-world.position(rope.back()).y / droop, 1, 0.05);
  });
}

TEST(Rope, OnAFloorGivesABallNoEnergyAtAnyInstantOfImpact) {
  for_seeds(60, [](TestRng& rng) {
    World world = make_world();
    world.add(floor_def());
    world.add(AggregateDef{.type = AggregateType::Rope,
                           .position = {-0.18, 0.003, 0},
                           .size = 0.36F,
                           .mass = 0.04F,
                           .count = 17,
                           .pinned = false});
    const BodyId ball = world.add(BodyDef{.shape = Sphere{0.03F},
                                          .position = {rng.between(0, 0.02F), rng.between(0.04F, 0.11F), 0.0024},
                                          .velocity = {0, -4.2F, 0},
                                          .mass = 0.25F,
                                          .restitution = 0.6F});
    EXPECT_LT(worst(world, 0.1F, [&] { return world.velocity(ball).y; }), 0.7 * 4.5);
  });
}

TEST(Rope, StaysTiedWhenItIsChanged) {
  World world = make_world();
  const ParticleId hook = world.add(ParticleDef{.position = {2.1, 0, 0}, .pinned = true, .collide = false});
  const AggregateId id = world.add(AggregateDef{.type = AggregateType::Rope, .size = 2, .mass = 1});
  const LinkId tie =
      world.add(LinkDef{.name = "tie", .type = LinkType::Rod, .a = hook, .b = world.get(id).particles.back()});
  run(world, 0.2F);
  for (const auto& [size, mass, count] :
       {std::tuple{2.0F, 3.0F, 20U}, {3.0F, 3.0F, 20U}, {3.0F, 3.0F, 33U}, {2.4F, 1.0F, 12U}}) {
    AggregateDef def = world.get(id);
    std::tie(def.size, def.mass, def.count) = std::tie(size, mass, count);
    world.set(id, def);
    const std::vector<ParticleId> rope = world.get(id).particles;
    EXPECT_TRUE(world.get(tie).b == LinkEnd(rope.back()));
    EXPECT_LT(worst(world, 1, [&] { return glm::length(world.velocity(rope[count / 2])); }), 3) << size;
    EXPECT_NEAR(apart(world, hook, rope.back()), 0.1, 1e-3);
    EXPECT_NEAR(apart(world, rope[3], rope[4]), size / static_cast<float>(count), 1e-3);
  }
  EXPECT_EQ(world.all<LinkId>().size(), 13U);
}

TEST(Aggregate, OfAnyKindKeepsItsLinksWhenItIsRebuilt) {
  World world = make_world();
  const ParticleId hook = world.add(ParticleDef{.position = {0, 2, 0}, .pinned = true});
  const AggregateId id = world.add(AggregateDef{.type = AggregateType::Jelly});
  const ParticleId corner = world.get(id).particles.back();
  const dvec3 place = world.position(corner);
  const LinkId tie = world.add(LinkDef{.a = corner, .b = hook});
  AggregateDef def = world.get(id);
  def.cells = 3;
  world.set(id, def);
  EXPECT_LT(glm::distance(world.position(std::get<ParticleId>(world.get(tie).a)), place), 0.1);
}

TEST(Blob, ComesToRestWithinAFewSeconds) {
  for_seeds(8, [](TestRng& rng) {
    World world = make_world(-kG * kUp, {.planar = rng.integer(0, 3) == 0});
    world.add(floor_def());
    const float size = rng.log_between(0.4F, 1.5F);
    const float mass = rng.log_between(2, 20) * size * size;
    const AggregateId id = world.add(AggregateDef{.type = AggregateType::Blob,
                                                  .position = {0, size, 0},
                                                  .rotation = world.settings().planar ? kNoRotation : rng.rotation(),
                                                  .size = size,
                                                  .mass = mass,
                                                  .pressure = mass * kG / square(size) * rng.log_between(4, 16)});
    while (world.time() < 30 && !world.asleep(world.get(id).particles[0])) world.step();
    EXPECT_LT(world.time(), 6) << (world.settings().planar ? "a ring" : "a ball");
  });
}

HairId add_head_of_hair(World& world) {
  const BodyId head = world.add(BodyDef{.type = BodyType::Static, .shape = Sphere{0.1F}});
  const HairId hair = world.add(HairDef{.body = head, .strands = 200, .length = 0.4F, .stiffness = 0.1F});
  run(world, 2);
  return hair;
}

TEST(Hair, ALockFollowsAGrabAsFarAsItReaches) {
  World world = make_world();
  const HairId hair = add_head_of_hair(world);
  const dvec3 tip = world.points(hair).back();
  world.grab(hair, tip, 0.02F);
  const dvec3 goal = glm::normalize(tip * dvec3(1, 0, 1)) * 0.35;
  world.move_grab(goal);
  run(world, 1);
  EXPECT_LT(glm::distance(world.grabbed_point().value_or(dvec3(9)), goal), 0.02);
  world.move_grab(goal * 10.0);
  run(world, 1);
  EXPECT_LT(glm::length(world.points(hair).back()), 0.501);
  world.release_grab();
  run(world, 2);
  EXPECT_LT(world.points(hair).back().y, -0.2);
  world.grab(hair, {5, 0, 0}, 0.02F);
  EXPECT_FALSE(world.grabbed_point());
}

TEST(Hair, IsCutWithoutAJolt) {
  World world = make_world();
  const HairId hair = add_head_of_hair(world);
  HairDef def = world.get(hair);
  for (int strand = 0; strand < def.strands; ++strand)
    def.remaining.push_back(std::max(static_cast<float>(strand + 1) / 200, 0.02F));
  world.set(hair, def);
  const auto fastest = [&] { return glm::length(std::ranges::max(world.get(hair).velocities, {}, length_squared)); };
  EXPECT_LT(worst(world, 1, fastest), 2);
  const std::vector<dvec3> points = world.points(hair);
  for (std::size_t strand = 0; strand < 200; ++strand)
    EXPECT_NEAR(11 * glm::distance(points[12 * strand + 5], points[12 * strand + 6]), 0.4 * def.remaining[strand],
                1e-3);
}

}  // namespace
}  // namespace mulli::test
