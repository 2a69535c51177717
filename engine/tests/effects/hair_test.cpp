#include <mulli/world.hpp>

#include "core/math.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>

namespace mulli {
namespace {

constexpr float kHead = 0.11F;  // m

void run(World& world, int steps) {
  for (int step = 0; step < steps; ++step) world.step();
}

BodyId add_head(World& world, BodyType type, const Shape& shape = Sphere{kHead}) {
  return world.add(BodyDef{.type = type, .shape = shape, .position = {0, 1, 0}});
}

/// The worst relative error of a segment's length.
double stretch(const World& world, HairId id) {
  const HairDef def = world.get(id);
  const std::vector<dvec3> points = world.points(id);
  double worst = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (i % def.resolution == 0) continue;
    const double error = std::abs(glm::distance(points[i], points[i - 1]) * (def.resolution - 1) / def.length - 1);
    worst = error <= worst ? worst : error;
  }
  return worst;
}

template <class Measure>
double least(const std::vector<dvec3>& points, const Measure& measure) {
  double lowest = measure(points[0]);
  for (const dvec3& point : points) lowest = std::min(lowest, measure(point));
  return lowest;
}

TEST(Hair, RootsLieOnThePatchAndTheRestShapeHoldsWithoutGravity) {
  World world({.gravity = vec3(0)});
  const BodyId head =
      world.add(BodyDef{.shape = Sphere{kHead}, .position = {800, 0, 0}, .rotation = rotation_by({0, 0, -kPi / 2})});
  const HairId id = world.add(HairDef{.body = head, .strands = 50, .spread = 1, .comb = {0, 0, -0.5F}, .curls = 2});
  const std::vector<dvec3> before = world.points(id);
  ASSERT_EQ(before.size(), 50U * 12);
  for (std::size_t i = 0; i < before.size(); i += 12) {
    const dvec3 root = before[i] - world.position(head);
    EXPECT_NEAR(glm::length(root), kHead, 1e-5);
    EXPECT_GT(root.x, kHead * std::cos(1.0));
  }
  run(world, 25);
  const std::vector<dvec3> after = world.points(id);
  for (std::size_t i = 0; i < before.size(); ++i) ASSERT_LT(glm::distance(before[i], after[i]), 1e-4);
}

TEST(Hair, AStiffStrandDroopsAsACantilever) {
  for (const float length : {0.05F, 1.0F}) {
    World world({.sleep = false});
    const HairId id = world.add(HairDef{.body = add_head(world, BodyType::Static),
                                        .strands = 1,
                                        .resolution = 32,
                                        .length = length,
                                        .crown = {1, 0, 0},
                                        .stiffness = 1.5F,
                                        .air_drag = 5});
    run(world, 240);
    // wL⁴/8EI, for a load that is centred half a segment farther out than a uniform one.
    const double expected = length / (8 * 1.5 * 1.5 * 1.5) * (1 + 4 / (3 * 31.0));
    EXPECT_NEAR(1 - world.points(id).back().y, expected, 0.02 * expected);
  }
}

TEST(Hair, ALimpStrandSwingsAsAHangingChain) {
  World world({.sleep = false});
  HairDef def{.body = add_head(world, BodyType::Static),
              .strands = 1,
              .resolution = 32,
              .length = 1,
              .crown = {0, -1, 0},
              .stiffness = 0,
              .air_drag = 0};
  constexpr double kFirstZero = 2.404826;  // of the Bessel function J₀, which gives the chain's lowest mode
  for (int j = 0; j < 32; ++j)
    def.velocities.emplace_back(0.05 * std::cyl_bessel_j(0, kFirstZero * std::sqrt(1 - j / 31.0)), 0, 0);
  const HairId id = world.add(def);
  int crossings = 0;
  double last = 1;
  while (crossings < 8 && world.time() < 10) {
    world.step();
    crossings += std::exchange(last, world.points(id).back().x) * world.points(id).back().x < 0 ? 1 : 0;
  }
  const double period = 4 * kPi / kFirstZero * std::sqrt(1 / 9.81);
  EXPECT_NEAR(world.time() / 4, period, 0.02 * period);
}

TEST(Hair, DrapesOverEveryShapeOfHeadAndTheFloorAndSleeps) {
  Hull cube;
  for (int i = 0; i < 8; ++i) cube.points.push_back(kHead * vec3((i & 1) * 2 - 1, (i & 2) - 1, (i >> 2) * 2 - 1));
  for (const Shape& shape : std::vector<Shape>{Sphere{kHead}, Capsule{kHead, 0.05F}, Box{vec3(2 * kHead)},
                                               Cylinder{kHead, 2 * kHead}, cube, triangulate(cube)}) {
    SCOPED_TRACE(shape.index());
    World world;
    world.add(BodyDef{.type = BodyType::Static, .shape = Box{{4, 1, 4}}, .position = {0, 0.35, 0}});
    const HairId id = world.add(
        HairDef{.body = add_head(world, BodyType::Static, shape), .strands = 48, .resolution = 16, .length = 0.4F});
    run(world, 600);
    const std::vector<dvec3> points = world.points(id);
    EXPECT_GT(least(points, [](const dvec3& p) { return glm::distance(p, dvec3(0, 1, 0)); }), kHead - 1e-4);
    EXPECT_NEAR(least(points, [](const dvec3& p) { return p.y; }), 0.855, 0.005);
    EXPECT_LT(stretch(world, id), 1e-4);
    EXPECT_TRUE(world.asleep(id));
  }
}

TEST(Hair, StrandsThatStandOnTheirTipsComeToRest) {
  World world;
  world.add(BodyDef{.type = BodyType::Static, .shape = Box{{0.45F, 0.1F, 0.2F}}, .position = {0, 0.78, 0}});
  const HairId id =
      world.add(HairDef{.body = add_head(world, BodyType::Static), .strands = 300, .resolution = 16, .length = 0.35F});
  run(world, 720);
  EXPECT_TRUE(world.asleep(id));
}

TEST(Hair, KeepsItsLengthAndStaysOutOfAHeadThatIsShakenHard) {
  for (const float stiffness : {0.0F, 0.2F, 3.0F}) {
    for (const float length : {0.02F, 0.6F}) {
      SCOPED_TRACE(testing::Message() << stiffness << " " << length);
      World world;
      const BodyId head = add_head(world, BodyType::Kinematic);
      const HairId id =
          world.add(HairDef{.body = head, .strands = 32, .resolution = 16, .length = length, .stiffness = stiffness});
      for (int turn = 0; turn < 12; ++turn) {
        BodyDef def = world.get(head);
        def.velocity = {turn % 2 == 0 ? 5 : -5, 0, 0};
        def.angular_velocity = {0, turn % 3 == 0 ? 20 : -10, 4};
        world.set(head, def);
        run(world, 9);
        ASSERT_LT(stretch(world, id), 1e-3);
        ASSERT_GT(least(world.points(id), [&](const dvec3& p) { return glm::distance(p, world.position(head)); }),
                  0.9 * kHead);
        for (const vec3& velocity : world.get(id).velocities) ASSERT_LT(glm::length(velocity), 100);
      }
    }
  }
}

/// The linear momentum (kg·m/s), and the angular momentum about the origin (kg·m²/s).
std::array<dvec3, 2> momentum(const World& world, HairId id) {
  std::array<dvec3, 2> sum{dvec3(0), dvec3(0)};
  const auto add = [&](const dvec3& position, const dvec3& linear) {
    sum = {sum[0] + linear, sum[1] + glm::cross(position, linear)};
  };
  for (const BodyId body : world.all<BodyId>()) {
    add(world.position(body), world.mass(body) * world.velocity(body));
    sum[1] += dvec3(world.inertia(body) * world.angular_velocity(body));
  }
  const HairDef def = world.get(id);
  const std::vector<dvec3> points = world.points(id);
  const float mass = def.mass / static_cast<float>(def.strands * (def.resolution - 1));
  for (std::size_t i = 0; i < points.size(); ++i) add(points[i], mass * def.velocities[i]);
  return sum;
}

TEST(Hair, KeepsMomentumWithItsBodyAndWithABallThatPassesThroughIt) {
  for (const float head_mass : {0.02F, 0.5F, 5.0F}) {
    SCOPED_TRACE(head_mass);
    World world({.gravity = vec3(0)});
    const BodyId head = world.add(BodyDef{.shape = Sphere{kHead}, .mass = head_mass});
    const HairId id = world.add(HairDef{.body = head, .strands = 100, .stiffness = 0.5F, .mass = 0.5F, .air_drag = 0});
    const BodyId ball =
        world.add(BodyDef{.shape = Sphere{0.08F}, .position = {-0.6, 0.3, 0}, .velocity = {2, 0, 0}, .mass = 0.2F});
    world.apply_impulse(head, {0, 0, 0.1F}, {0.05, 0, 0});
    const std::array<dvec3, 2> before = momentum(world, id);
    run(world, 60);
    const std::array<dvec3, 2> after = momentum(world, id);
    EXPECT_LT(world.velocity(ball).x, 1.7F);
    EXPECT_LT(glm::distance(after[0], before[0]), 1e-3 * glm::length(before[0]));
    if (head_mass >= 0.5F) {  // a body much lighter than its hair does not keep angular momentum so well
      EXPECT_LT(glm::distance(after[1], before[1]), 1e-3 * glm::length(before[1]));
    }
  }
}

TEST(Hair, ItsBodyBearsItsWeight) {
  World world({.sleep = false});
  const BodyId head = world.add(BodyDef{.shape = Sphere{kHead}, .mass = 1});
  const JointId neck = world.add(JointDef{.type = JointType::Weld, .a = head});
  world.add(HairDef{.body = head, .strands = 40, .mass = 2});
  run(world, 300);
  EXPECT_NEAR(world.force(neck), 3 * 9.81, 0.3);
}

TEST(Hair, WindAndParticlesWakeItAndItGoesWithItsBody) {
  World world;
  const BodyId head = add_head(world, BodyType::Static);
  const HairId id = world.add(HairDef{.body = head, .strands = 200, .crown = {0, -1, 0}, .spread = 0.5F});
  run(world, 400);
  ASSERT_TRUE(world.asleep(id));
  const ParticleId shot = world.add(ParticleDef{.position = {-0.8, 0.9, 0}, .velocity = {4, 0, 0}, .mass = 0.02F});
  run(world, 20);
  EXPECT_FALSE(world.asleep(id));
  EXPECT_LT(world.velocity(shot).x, 3);

  world.set({.wind = {0, 0, 12}});
  run(world, 120);
  const std::vector<dvec3> points = world.points(id);
  for (std::size_t root = 0; root < points.size(); root += 12) ASSERT_GT(points[root + 11].z - points[root].z, 0.2);
  world.remove(head);
  EXPECT_FALSE(world.contains(id));
  world.step();
}

TEST(Hair, FollowsEditsOfItsBodyAndReadsBackAsItIs) {
  World world;
  const BodyId head = add_head(world, BodyType::Static);
  const HairId id = world.add(HairDef{.body = head, .strands = 20});
  run(world, 10);
  const HairId copy = world.add(world.get(id));
  EXPECT_EQ(world.get(copy).points, world.get(id).points);
  EXPECT_EQ(world.get(copy).velocities, world.get(id).velocities);
  const dvec3 tip = world.points(id).back();
  BodyDef def = world.get(head);
  def.position = {5, 1, 0};
  def.rotation = rotation_by({0, kPi, 0});
  world.set(head, def);
  EXPECT_LT(glm::distance(world.points(id).back(), dvec3(5 - tip.x, tip.y, -tip.z)), 1e-5);
  run(world, 10);
  for (std::size_t i = 0; i < 240; ++i) ASSERT_LT(glm::distance(world.points(id)[i], world.points(copy)[i]), 1e-3);
  def.shape = Sphere{1};
  world.set(head, def);
  EXPECT_NEAR(glm::distance(world.points(id)[0], def.position), 1, 1e-5);
}

TEST(Hair, BadDefinitionsNameTheirField) {
  World world;
  const BodyId head = add_head(world, BodyType::Static);
  const std::vector<std::pair<HairDef, std::string>> cases{{{}, "body"},
                                                           {{.body = head, .strands = 0}, "strands"},
                                                           {{.body = head, .resolution = 33}, "resolution"},
                                                           {{.body = head, .crown = vec3(0)}, "crown"},
                                                           {{.body = head, .points = {vec3(0)}}, "points"}};
  for (const auto& [def, field] : cases) {
    try {
      world.add(def);
      ADD_FAILURE() << "accepted a bad " << field;
    } catch (const Error& error) {
      EXPECT_EQ(error.field(), field);
    }
  }
  EXPECT_TRUE(world.all<HairId>().empty());
}

TEST(Hair, TheHashDependsOnNeitherThreadsLanesNorASnapshot) {
  const auto hash = [](int threads) {
    World world({.wind = {2, 0, 0}});
    world.set_threads(threads);
    world.add(BodyDef{.type = BodyType::Static, .shape = Box{{4, 1, 4}}});
    world.add(BodyDef{.shape = Cylinder{0.1F, 0.2F}, .position = {0.25, 0.6, 0}});
    world.add(HairDef{.body = add_head(world, BodyType::Dynamic), .strands = 300, .spread = 3, .curls = 1});
    run(world, 25);
    if (threads > 1) {
      const Snapshot snapshot = world.snapshot();
      run(world, 2);
      world.restore(snapshot);
    }
    run(world, 15);
    return world.hash();
  };
  const std::uint64_t expected = hash(1);
  for (const char* lanes : {"scalar", "sse4", "avx2"}) {
    setenv("MULLI_SIMD", lanes, 1);
    EXPECT_EQ(hash(3), expected) << lanes;
  }
  unsetenv("MULLI_SIMD");
}

}  // namespace
}  // namespace mulli
