// A large island is cut into tiles, which threads sweep at once.
#include "solver/iterative/tiling.hpp"
#include "support/worlds.hpp"

namespace mulli::test {
namespace {

TEST(Tiling, TilesCoverAllBodiesInWholeVectors) {
  for_seeds(200, [](Rng& rng) {
    const Tiling tiling(static_cast<std::uint32_t>(rng.scale(256, 4e6F)));
    EXPECT_EQ(tiling.first_body_of(0), 0U);
    for (std::uint32_t home = 0; home < 2 * tiling.tiles(); ++home) {
      ASSERT_LT(tiling.first_body_of(home), tiling.first_body_of(home + 1));
      ASSERT_EQ(tiling.first_body_of(home + 1) % kMaxLanes, 0U);
    }
    EXPECT_GT(tiling.first_body_of(2 * tiling.tiles()), tiling.bodies());
    EXPECT_LE(tiling.first_body_of(2 * tiling.tiles()), tiling.bodies() + kMaxLanes);
  });
}

/// The first tile that has both, or else the first seam, or else the rest.
std::uint32_t home_by_search(const Tiling& tiling, std::uint32_t a, std::uint32_t b) {
  for (const std::uint32_t layer : {0U, 1U}) {
    for (std::uint32_t home = layer; home < tiling.rest(); home += 2) {
      const auto has = [&](std::uint32_t body) {
        return body == 0 ||
               (body >= tiling.first_body_of(home) && body < tiling.first_body_of(home + 2) && body <= tiling.bodies());
      };
      if (has(a) && has(b)) return home;
    }
  }
  return tiling.rest();
}

TEST(Tiling, AConstraintsHomeHasBothItsBodies) {
  for_seeds(50, [](Rng& rng) {
    const int bodies = static_cast<int>(rng.scale(100, 2e5F));
    const Tiling tiling(bodies);
    for (int turn = 0; turn < 300; ++turn) {
      const int a = turn % 7 == 0 ? rng.whole(bodies - 20, bodies + 20) : rng.whole(1, bodies);
      const int b = turn % 5 == 0 ? 0 : std::max(a - static_cast<int>(rng.scale(1, 1e5F)), 0);
      const std::uint32_t home = tiling.home_of(a, b);
      ASSERT_EQ(tiling.home_of(b, a), home);
      ASSERT_EQ(home, home_by_search(tiling, a, b)) << a << " and " << b << " of " << bodies;
    }
  });
}

/// One island of 1,200 boxes of 1 kg, three deep, on a floor.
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
  vec3 mean(0);  // the contacts' squeeze pushes the layers apart
  for (const BodyId id : world.all<BodyId>()) mean += world.velocity(id) / 1200.0F;
  EXPECT_LT(glm::distance(mean, lift.velocity - kG * kUp), 0.001F);
}

}  // namespace
}  // namespace mulli::test
