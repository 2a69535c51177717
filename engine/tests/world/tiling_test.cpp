// A large island is divided into tiles, which threads solve in parallel.
#include "solver/iterative/tiling.hpp"
#include "support/worlds.hpp"

namespace mulli::test {
namespace {

TEST(Tiling, TilesCoverAllBodiesInWholeVectors) {
  for_seeds(200, [](TestRng& rng) {
    const Tiling tiling(static_cast<std::uint32_t>(rng.log_between(256, 4e6F)));
    EXPECT_EQ(tiling.first_body_of(0), 0U);
    for (std::uint32_t partition = 0; partition < 2 * tiling.tiles(); ++partition) {
      ASSERT_LT(tiling.first_body_of(partition), tiling.first_body_of(partition + 1));
      ASSERT_EQ(tiling.first_body_of(partition + 1) % kMaxLanes, 0U);
    }
    EXPECT_GT(tiling.first_body_of(2 * tiling.tiles()), tiling.bodies());
    EXPECT_LE(tiling.first_body_of(2 * tiling.tiles()), tiling.bodies() + kMaxLanes);
  });
}

/// Returns the first tile that has both bodies, or else the first such seam, or else the last partition.
std::uint32_t partition_by_search(const Tiling& tiling, std::uint32_t a, std::uint32_t b) {
  for (const std::uint32_t layer : {0U, 1U}) {
    for (std::uint32_t partition = layer; partition < tiling.rest(); partition += 2) {
      const auto has = [&](std::uint32_t body) {
        return body == 0 || (body >= tiling.first_body_of(partition) && body < tiling.first_body_of(partition + 2) &&
                             body <= tiling.bodies());
      };
      if (has(a) && has(b)) return partition;
    }
  }
  return tiling.rest();
}

TEST(Tiling, AConstraintsPartitionHasBothItsBodies) {
  for_seeds(50, [](TestRng& rng) {
    const int bodies = static_cast<int>(rng.log_between(100, 2e5F));
    const Tiling tiling(bodies);
    for (int turn = 0; turn < 300; ++turn) {
      const int a = turn % 7 == 0 ? rng.integer(bodies - 20, bodies + 20) : rng.integer(1, bodies);
      const int b = turn % 5 == 0 ? 0 : std::max(a - static_cast<int>(rng.log_between(1, 1e5F)), 0);
      const std::uint32_t partition = tiling.partition_of(a, b);
      ASSERT_EQ(tiling.partition_of(b, a), partition);
      ASSERT_EQ(partition, partition_by_search(tiling, a, b)) << a << " and " << b << " of " << bodies;
    }
  });
}

/// Adds a floor and one island of 1,200 boxes of 1 kg in three layers. Returns the floor.
BodyId add_block(World& world, BodyDef floor) {
  floor.friction = 1;
  const BodyId id = world.add(floor);
  for (int i = 0; i < 1200; ++i) {
    const vec3 cell(glm::ivec3(i % 20, i / 400, i / 20 % 20));
    world.add(BodyDef{.position = cell + vec3(cell.y == 1 ? 0.25F : 0, 0.5F, cell.y == 1 ? 0.25F : 0), .mass = 1});
  }
  return id;
}

TEST(Tiling, ATiledIslandRidesOnAFloorThatStartsStopsAndChangesItsType) {
  World world = make_world();
  BodyDef lift = floor_def();
  lift.type = BodyType::Kinematic;
  lift.velocity = {0.2F, 0.1F, 0};
  const BodyId floor = add_block(world, lift);
  const auto expect_all_at = [&](const vec3& velocity) {
    run(world, 1);
    float most = 0;
    for (const BodyId id : world.all<BodyId>()) most = std::max(most, glm::distance(world.velocity(id), velocity));
    EXPECT_LT(most, 0.005F) << "at " << world.time() << " s";
  };
  expect_all_at(lift.velocity);
  for (const BodyType type : {BodyType::Static, BodyType::Kinematic}) {
    lift = world.get(floor);
    lift.type = type;
    lift.velocity = type == BodyType::Static ? vec3(0) : vec3(0, 0, -0.2F);
    world.set(floor, lift);
    expect_all_at(lift.velocity);
    EXPECT_NEAR(glm::distance(world.position(floor), lift.position), glm::length(lift.velocity), 1e-5);
  }
  world.remove(floor);
  run(world, 1);
  vec3 mean(0);  // only the mean is checked, as the compressed contacts push the layers apart
  for (const BodyId id : world.all<BodyId>()) mean += world.velocity(id) / 1200.0F;
  EXPECT_LT(glm::distance(mean, lift.velocity - kG * kUp), 0.001F);
}

}  // namespace
}  // namespace mulli::test
