// Results must be bit-identical for any thread count, SIMD width and broad phase, and after restoring a snapshot.
#include "support/worlds.hpp"

#include <cstdlib>

namespace mulli::test {
namespace {

void add_joints(World& world, TestRng& rng) {
  BodyId last;
  for (int i = 0; i < 20; ++i) {
    const BodyId next = world.add(
        BodyDef{.shape = Capsule{0.1F, 0.3F}, .position = {-8, 3 + 0.6 * i, 0}, .velocity = rng.within(-1, 1)});
    if (last)
      world.add(JointDef{.type = static_cast<JointType>(i % 4),
                         .a = next,
                         .b = last,
                         .anchor = {-8, 2.7 + 0.6 * i, 0},
                         .axis = rng.direction(),
                         .limits = Range{-0.3F, 0.3F},
                         .motor_speed = 1,
                         .motor_force = 5,
                         .break_force = 3e4F});
    last = next;
  }
}

/// Returns a world with many kinds of object, and one island that is large enough to be shared among threads.
World busy_world(const WorldDef& def = {}) {
  World world(def);
  TestRng rng(1);
  world.add(floor_def());
  world.add(BodyDef{.type = BodyType::Kinematic,
                    .shape = Box{{3, 0.4F, 0.2F}},
                    .position = {5, 0.3, -6},
                    .angular_velocity = {0, 2, 0}});
  for (int i = 0; i < 1120; ++i)
    world.add(BodyDef{.shape = Box{vec3(0.5F)},
                      .position = vec3(glm::ivec3(i % 16 + 24, i / 160, i / 16 % 10)) * 0.501F + 0.25F * kUp});
  for (int i = 0; i < 48; ++i) {
    world.add(BodyDef{.shape = all_shapes(0.5F)[i % 6],
                      .position = dvec3(5, 1 + 0.2 * i, -6) + dvec3(rng.within(-1, 1)),
                      .rotation = rng.rotation(),
                      .restitution = i % 3 == 0 ? 0.6F : 0,
                      .rolling_resistance = i % 5 == 0 ? 0.05F : 0});
  }
  world.add(BodyDef{.shape = Sphere{0.3F}, .position = {-40, 1.5, 2}, .velocity = {60, 5, 0}});
  add_joints(world, rng);
  world.add(BodyDef{.shape = Box{{1.5F, 0.1F, 1.5F}}, .position = {-4, 0.05, 6}});
  for (int i = 0; i < 400; ++i)
    world.add(ParticleDef{.position = dvec3(-4, 1, 6) + dvec3(rng.within(-0.6F, 0.6F)),
                          .restitution = i % 20 == 0 ? 0.5F : 0});
  world.add(MatterDef{.type = MatterType::Liquid, .position = {-3.4, 0.5, 6}, .size = vec3(0.5F), .viscosity = 20});
  world.add(MatterDef{.position = {-3.4, 1.2, 6}, .size = vec3(0.3F)});
  for (int type = 0; type < 8; ++type) {
    world.add(AggregateDef{
        .type = static_cast<AggregateType>(type), .position = {-10 + 2.5 * type, 1.2, -12}, .count = 8, .cells = 2});
  }
  world.add(ClothDef{
      .origin = {-1, 1, -1}, .u = {2, 0, 0}, .v = {0, 0, 2}, .resolution = {19, 13}, .pins = {{0, 0}, {18, 0}}});
  world.add(BodyDef{.position = {0, 1.7, 0}, .mass = 2});
  return world;
}

std::uint64_t hash_after(World world, int threads) {
  world.set_threads(threads);
  run(world, 1.2F);
  return world.hash();
}

TEST(Determinism, ThreadsLanesAndBroadPhasesChangeNothing) {
  const std::uint64_t expected = hash_after(busy_world(), 1);
  EXPECT_NE(expected, busy_world().hash());
  EXPECT_EQ(hash_after(busy_world(), 2), expected);
  EXPECT_EQ(hash_after(busy_world({.broad_phase = BroadPhaseType::Octree}), 5), expected);
  EXPECT_EQ(hash_after(busy_world({.broad_phase = BroadPhaseType::Grid}), 1), expected);
  for (const char* level : {"scalar", "sse4", "neon", "avx2", "avx512"}) {
    setenv("MULLI_SIMD", level, 1);
    EXPECT_EQ(hash_after(busy_world(), 1), expected) << level;
  }
  setenv("MULLI_SIMD", "mmx", 1);
  EXPECT_THROW(World(), Error);
  unsetenv("MULLI_SIMD");
}

// The cloths are large enough for several bands of rows. The rows of one end inside a SIMD vector, and those of the
// other fill their last vector exactly.
TEST(Determinism, ThreadsAndLanesDoNotChangeACloth) {
  for (const glm::ivec2 resolution : {glm::ivec2(47, 51), glm::ivec2(64, 38)}) {
    const auto draped = [&] {
      World world({.wind = {2, 0, 1}});
      world.add(floor_def());
      world.add(BodyDef{.type = BodyType::Static, .shape = Sphere{0.3F}, .position = {-0.3, 0.3, 0}});
      world.add(BodyDef{.type = BodyType::Static, .shape = Cylinder{0.2F, 0.6F}, .position = {0.5, 0.3, 0}});
      ClothDef sheet{.origin = {-1, 0.7, -1}, .u = {2, 0, 0}, .v = {0, 0, 2}, .resolution = resolution};
      sheet.pins = {{0, 0}, resolution - 1};
      sheet.self_collision = false;
      if (resolution.x == 64) sheet.tear_force = 1;
      world.add(sheet);
      return world;
    };
    const std::uint64_t expected = hash_after(draped(), 1);
    for (const char* level : {"scalar", "sse4", "avx2", "avx512"}) {
      setenv("MULLI_SIMD", level, 1);
      EXPECT_EQ(hash_after(draped(), 2), expected) << level;
    }
    unsetenv("MULLI_SIMD");
  }
}

TEST(Determinism, ARestoredSnapshotGoesOnAsTheUnbrokenRun) {
  World world = busy_world();
  run(world, 0.7F);
  const BodyId held = world.all<BodyId>()[5];
  world.grab(held, world.position(held));
  world.move_grab({12, 4, 0});
  world.remove(world.all<BodyId>()[9]);
  const Snapshot snapshot = world.snapshot();
  run(world, 0.6F);
  const std::uint64_t expected = world.hash();

  World other = make_world();
  for (World* again : {&world, &other}) {
    again->restore(snapshot);
    run(*again, 0.3F);
    WorldDef settings = again->settings();
    settings.broad_phase = BroadPhaseType::Grid;
    again->set(settings);
    EXPECT_FALSE(again->contacts().empty());
    EXPECT_TRUE(again->cast_ray({.origin = {0, 9, 0}}));
    run(*again, 0.3F);
    EXPECT_EQ(again->hash(), expected);
  }
}

template <class Id>
void edit_one(World& world, TestRng& rng) {
  const std::vector<Id> ids = world.all<Id>();
  if (ids.empty()) return;
  const Id id = ids[rng.integer(0, static_cast<int>(ids.size()) - 1)];
  auto def = world.get(id);
  if constexpr (std::is_same_v<Id, BodyId>) {
    def.position += rng.within(-0.3F, 0.3F);
    def.type = static_cast<BodyType>(rng.integer(0, 2));
    def.sensor = rng.integer(0, 5) == 0;
    def.collide = rng.integer(0, 5) != 0;
    if (rng.integer(0, 1) == 0) def.shape = all_shapes(0.5F)[rng.integer(0, 5)];
  }
  if constexpr (std::is_same_v<Id, ParticleId>) def.pinned = !def.pinned;
  rng.integer(0, 2) == 0 ? world.remove(id) : world.set(id, def);
}

void edit_at_random(World& world, TestRng& rng) {
  const dvec3 place = rng.within(-1.5F, 1.5F) + 2.0F * kUp;
  const std::vector<BodyId> bodies = world.all<BodyId>();
  const BodyId some =
      bodies.empty() ? world.add(floor_def()) : bodies[rng.integer(0, static_cast<int>(bodies.size()) - 1)];
  switch (rng.integer(0, 12)) {
    case 0: return edit_one<BodyId>(world, rng);
    case 1: return edit_one<ParticleId>(world, rng);
    case 2: return edit_one<JointId>(world, rng);
    case 3: return edit_one<LinkId>(world, rng);
    case 4: return edit_one<ClothId>(world, rng);
    case 5: return edit_one<AggregateId>(world, rng);
    case 6: return world.grab(some, world.position(some));
    case 7:
      world.add(JointDef{.type = static_cast<JointType>(rng.integer(0, 3)),
                         .a = world.add(BodyDef{.position = place}),
                         .b = some,
                         .anchor = place});
      return;
    case 8:
      world.add(LinkDef{.type = static_cast<LinkType>(rng.integer(0, 2)),
                        .a = world.add(ParticleDef{.position = place}),
                        .b = some,
                        .collide = true});
      return;
    case 9: world.add(ClothDef{.origin = place, .resolution = {4, 5}, .clips = {{{0, 0}, some}}}); return;
    case 10:
      world.add(AggregateDef{
          .type = static_cast<AggregateType>(rng.integer(0, 7)), .position = place, .count = 4, .cells = 1});
      return;
    default: world.add(BodyDef{.shape = all_shapes(0.5F)[rng.integer(0, 5)], .position = place});
  }
}

TEST(Determinism, RandomEditsReplayToTheSameFiniteState) {
  for (unsigned seed = 1; seed <= 12; ++seed) {
    std::array<std::uint64_t, 2> hashes{};
    for (int replay = 0; replay < 2; ++replay) {
      TestRng rng(seed);
      World world = make_world(-kG * kUp, {.broad_phase = static_cast<BroadPhaseType>(replay)});
      world.add(floor_def());
      for (int edit = 0; edit < 40; ++edit) {
        edit_at_random(world, rng);
        EXPECT_LT(world.contacts().size(), 10000U);
        if (replay == 1) world.restore(world.snapshot());
        run(world, edit < 10 ? rng.between(0, 1) : rng.between(0, 0.04F));
      }
      EXPECT_TRUE(std::isfinite(totals(world).energy)) << seed;
      hashes[replay] = world.hash();
    }
    EXPECT_EQ(hashes[0], hashes[1]) << seed;
  }
}

}  // namespace
}  // namespace mulli::test
