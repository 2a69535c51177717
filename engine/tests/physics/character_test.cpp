#include "support/worlds.hpp"

namespace mulli::test {
namespace {

constexpr float kHalfHeight = 0.9F;  // m

BodyId add_walker(World& world, const dvec3& feet, const Shape& shape = Capsule{0.3F, 1.2F}) {
  return world.add(
      BodyDef{.shape = shape, .position = feet + dvec3(0, kHalfHeight, 0), .mass = 70, .character = {true}});
}

BodyId add_block(World& world, const dvec3& low, const dvec3& high, BodyType type = BodyType::Static) {
  return world.add(BodyDef{.type = type, .shape = Box{high - low}, .position = (low + high) / 2.0});
}

/// Adds a ramp that rises along x from the origin.
void add_ramp(World& world, float slope) {
  const quat tilt = rotation_by(vec3(0, 0, slope));
  world.add(BodyDef{
      .type = BodyType::Static, .shape = Box{{40, 2, 10}}, .position = tilt * vec3(20, -1, 0), .rotation = tilt});
}

/// Returns the share of the steps after which it was on the ground.
float walk(World& world, BodyId walker, const vec3& velocity, float seconds) {
  const long steps = std::lround(seconds * world.settings().rate);
  float grounded = 0;
  for (long step = 0; step < steps; ++step) {
    world.walk(walker, velocity);
    world.step();
    grounded += world.ground(walker) ? 1 : 0;
  }
  return grounded / static_cast<float>(steps);
}

double feet_of(const World& world, BodyId walker) { return world.position(walker).y - kHalfHeight; }

TEST(Character, ReachesItsSpeedAtItsAccelerationAndStopsAndSleeps) {
  World world = sleepy_world();
  world.add(floor_def());
  const BodyId walker = add_walker(world, dvec3(0));
  EXPECT_EQ(walk(world, walker, {3, 0, 4}, 2), 1);
  EXPECT_NEAR(glm::length(world.position(walker) * dvec3(1, 0, 1)), 5 * 2 - 5.0 * 5 / (2 * 25), 0.06);
  run(world, 3);
  EXPECT_TRUE(world.asleep(walker));
  EXPECT_NEAR(feet_of(world, walker), 0, 0.005);
  EXPECT_EQ(world.get(walker).friction, BodyDef{}.friction);
}

TEST(Character, WalksUpAndDownStairsOnTheGroundAndStopsAtATallerStep) {
  for_seeds(12, [](TestRng& rng) {
    World world = make_world(-kG * kUp, {.sleep = false, .rate = rng.integer(0, 1) == 0 ? 60.0F : 240.0F});
    world.add(floor_def());
    const double rise = rng.between(0.1F, 0.28F);
    const float speed = rng.between(1, 4);
    for (int step = 0; step < 5; ++step) add_block(world, {1 + 0.4 * step, 0, -3}, {6, rise * (step + 1), 3});
    add_block(world, {5, 0, -3}, {6, 5 * rise + 0.4, 3});
    const std::array<Shape, 3> shapes{Capsule{0.3F, 1.2F}, Cylinder{0.3F, 1.8F}, Box{{0.6F, 1.8F, 0.6F}}};
    const BodyId walker = add_walker(world, dvec3(0), shapes.at(rng.integer(0, 2)));
    EXPECT_GT(walk(world, walker, {speed, 0, 0}, 5 / speed + 0.5F), 0.97F);
    EXPECT_NEAR(world.position(walker).x, 4.7, 0.03);
    EXPECT_NEAR(feet_of(world, walker), 5 * rise, 0.01);
    EXPECT_GT(walk(world, walker, {-speed, 0, 0}, 5 / speed + 0.5F), 0.9F);
    EXPECT_NEAR(feet_of(world, walker), 0, 0.01);
  });
}

TEST(Character, ClimbsAndHoldsOnAGentleSlopeButNotASteepOne) {
  for_seeds(8, [](TestRng& rng) {
    const bool gentle = rng.integer(0, 1) == 0;
    const float slope = gentle ? rng.between(0.1F, 0.75F) : rng.between(0.87F, 1.3F);
    World world = make_world();
    world.add(floor_def());
    add_ramp(world, slope);
    const BodyId walker = add_walker(world, {-1, 0, 0});
    EXPECT_GT(walk(world, walker, {3, 0, 0}, 2), 0.97F);
    if (!gentle) {
      EXPECT_LT(feet_of(world, walker), 0.05);
      return;
    }
    EXPECT_NEAR(world.position(walker).x, 4.82, 0.2);
    run(world, 1);
    const dvec3 place = world.position(walker);
    run(world, 10);
    EXPECT_LT(glm::distance(world.position(walker), place), 0.02);
    EXPECT_GT(walk(world, walker, {-3, 0, 0}, 1.5F), 0.97F);
  });
}

TEST(Character, SlidesAlongAWallAndJumpsAsHighAsItsSpeedGives) {
  World world = make_world();
  world.add(floor_def());
  add_block(world, {1, 0, -20}, {2, 3, 20});
  const BodyId walker = add_walker(world, dvec3(0));
  walk(world, walker, {2, 0, 2}, 2);
  EXPECT_NEAR(world.position(walker).x, 0.7, 0.02);
  EXPECT_NEAR(world.velocity(walker).z, 2, 0.05);
  double highest = 0;
  for (int step = 0; step < 50; ++step) {
    world.walk(walker, vec3(0), true);  // the key stays down, which does nothing in the air
    world.step();
    highest = std::max(highest, feet_of(world, walker));
  }
  EXPECT_NEAR(highest, 4.5 * 4.5 / (2 * kG), 0.05);
}

TEST(Character, RidesAPlatformThatMovesRisesAndTurns) {
  World world = make_world();
  const BodyId platform = add_block(world, {-3, -1, -3}, {3, 0, 3}, BodyType::Kinematic);
  world.set_velocity(platform, {1, 0.3F, 0}, {0, 0.5F, 0});
  const BodyId walker = add_walker(world, {2, 0, 0});
  run(world, 0.5F);
  const auto on_platform = [&] {
    return glm::conjugate(world.rotation(platform)) * vec3(world.position(walker) - world.position(platform));
  };
  const vec3 place = on_platform();
  run(world, 5);
  EXPECT_LT(glm::distance(on_platform(), place), 0.03F);
  EXPECT_EQ(world.ground(walker).value().target, Target(platform));
}

TEST(Character, PushesWhatItsStrengthAllows) {
  for (const float mass : {20.0F, 200.0F, 1000.0F}) {
    World world = make_world();
    world.add(floor_def());
    const BodyId crate = world.add(BodyDef{.shape = Box{{2, 1, 2}}, .position = {2, 0.5, 0}, .mass = mass});
    walk(world, add_walker(world, dvec3(0)), {2, 0, 0}, 3);
    const bool moves = 0.5F * mass * kG < 70 * 25;
    EXPECT_TRUE(moves ? world.position(crate).x > 4 : world.position(crate).x < 2.1) << mass;
  }
}

TEST(Character, PushesARaftBackAndKeepsTheMomentum) {
  World world = make_world();
  BodyDef ice = floor_def();
  ice.friction = 0;
  world.add(ice);
  const BodyId raft = world.add(BodyDef{.shape = Box{{12, 0.2F, 4}}, .position = {0, 0.1, 0}, .mass = 140});
  const BodyId walker = add_walker(world, {0, 0.2, 0});
  walk(world, walker, {3, 0, 0}, 1.5F);
  EXPECT_NEAR(world.velocity(walker).x, 2, 0.05);
  EXPECT_NEAR(70 * world.velocity(walker).x + 140 * world.velocity(raft).x, 0, 0.5);
}

TEST(Character, WalksTheSameOnAMeshBesideAThousandBodiesAndAfterARestore) {
  World world = make_world();
  Mesh hills;
  for (std::uint32_t row = 0; row <= 40; ++row) {
    const float x = 0.5F * static_cast<float>(row) - 2;
    for (const float z : {-2.0F, 2.0F}) hills.vertices.emplace_back(x, 0.3F * std::sin(x), z);
    if (row > 0)
      hills.triangles.insert(hills.triangles.end(),
                             {{2 * row - 2, 2 * row - 1, 2 * row}, {2 * row - 1, 2 * row + 1, 2 * row}});
  }
  world.add(BodyDef{.type = BodyType::Static, .shape = hills});
  world.add(floor_def({0, -1, 0}));
  for (int box = 0; box < 1000; ++box)
    world.add(
        BodyDef{.position = glm::dvec3(glm::ivec3(box % 40, box / 200, 5 + box / 40 % 5)) - glm::dvec3(0, 0.5, 0)});
  const BodyId walker = add_walker(world, {0, 0.02, 0});
  const Snapshot start = world.snapshot();
  EXPECT_GT(walk(world, walker, {4, 0, 0}, 2), 0.95F);
  EXPECT_NEAR(world.position(walker).x, 7.68, 0.3);
  const std::uint64_t hash = world.hash();
  world.restore(start);
  walk(world, walker, {4, 0, 0}, 2);
  EXPECT_EQ(world.hash(), hash);
}

TEST(Character, NeedsOneConvexShapeAndOnlyACharacterWalks) {
  World world = make_world();
  EXPECT_THROW(add_walker(world, dvec3(0), Compound{{{Box{}}}}), Error);
  EXPECT_THROW(world.walk(world.add(BodyDef{}), vec3(1)), Error);
}

}  // namespace
}  // namespace mulli::test
