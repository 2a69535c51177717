// When and where particles are born, and what becomes of them.
#include <mulli/scene.hpp>

#include "effects/particles.hpp"

#include <gmock/gmock.h>

#include <numbers>

namespace mulli {
namespace {

using namespace effect_tests;
using enum EmitterTrigger;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr Range kLong{1000, 1000};

std::size_t live(const World& world, EmitterId id) { return world.effects(id).x.size(); }

template <class Of>
double mean(const std::vector<Particle>& all, const Of& of) {
  double sum = 0;
  for (const Particle& particle : all) sum += of(particle);
  return sum / static_cast<double>(all.size());
}

TEST(Emitters, CountsAreTheSameAtAnyStepRate) {
  const std::vector<std::pair<EmitterDef, std::size_t>> cases{
      {{.rate = 333}, 999},
      {{.rate = 100, .start = 0.51F, .duration = 1.27F}, 127},
      {{.when = Burst, .count = 77, .start = 1}, 77},
      {{.when = Pulses, .count = 10, .start = 0.05F, .period = 0.07F}, 430},
      {{.when = Pulses, .count = 10, .duration = 1.1F, .period = 0.5F}, 30},
      // A triangle of area 1 in each period, and half of the next.
      {{.rate = 200, .period = 2, .rate_curve = {{0, 0}, {0.5F, 2}, {1, 0}}}, 600},
      {{.rate = 100, .period = 4, .rate_curve = {{0.25F, 1}, {1, 4}}}, 500},
      {{.enabled = false}, 0}};
  for (const float rate : {7.0F, 60.0F, 333.0F}) {
    for (auto [def, expected] : cases) {
      World world({.rate = rate});
      def.life = kLong;
      const EmitterId id = world.add(def);
      run(world, static_cast<int>(3 * rate));
      EXPECT_EQ(live(world, id), expected) << rate;
    }
  }
}

TEST(Emitters, AProjectileHasTheTextbookRange) {
  for (const float rate : {30.0F, 240.0F}) {
    World world({.rate = rate});
    world.add(floor_box());
    EmitterDef def = burst(1, {0, 0.001, 0}, {12, 9, 0});
    def.size = {0.001F, 0.001F};
    def.on_hit = EffectHit::Stick;
    const EmitterId id = world.add(def);
    run(world, static_cast<int>(2 * rate));
    ASSERT_EQ(world.effects(id).stains.size(), 1U);
    EXPECT_EQ(live(world, id), 0U);
    EXPECT_NEAR(world.effects(id).stains[0].position.x, 2 * 12 * 9 / kGravity, 0.003);
  }
}

TEST(Emitters, BirthsByDistanceLieEvenlyAlongTheWay) {
  for (const float rate : {10.0F, 60.0F, 240.0F}) {
    World world({.gravity = vec3(0), .rate = rate});
    const BodyId body =
        world.add(BodyDef{.type = BodyType::Kinematic, .position = {5000, 0, 0}, .velocity = {50, 0, 0}});
    const EmitterId id = world.add(
        EmitterDef{.rate = 4, .speed = {0, 0}, .life = kLong, .when = Distance, .body = body, .anchor = {0, 2, 0}});
    run(world, static_cast<int>(2 * rate));
    const std::vector<Particle> all = particles(world, id);
    ASSERT_EQ(all.size(), 400U);
    for (std::size_t i = 0; i < all.size(); ++i)
      ASSERT_LT(glm::distance(all[i].position, dvec3(5000 + (static_cast<double>(i) + 0.5) / 4, 2, 0)), 1e-3);
  }
}

TEST(Emitters, OneOnAWheelThrowsParticlesAlongItsTangentsWithoutBands) {
  World world({.gravity = vec3(0)});
  const BodyId wheel =
      world.add(BodyDef{.type = BodyType::Kinematic, .shape = Sphere{0.1F}, .angular_velocity = {0, 0, 40}});
  const EmitterId id =
      world.add(EmitterDef{.rate = 1000, .speed = {0, 0}, .body = wheel, .anchor = {1, 0, 0}, .inherit = 1});
  run(world, 12);
  for (const Particle& particle : particles(world, id)) {
    const double angle = 40 * (0.2 - particle.age);
    const dvec3 out(std::cos(angle), std::sin(angle), 0);
    ASSERT_LT(glm::distance(particle.velocity, glm::cross(dvec3(0, 0, 40), out)), 0.01);
    ASSERT_LT(glm::distance(particle.position - particle.velocity * particle.age, out), 0.002);
  }
}

TEST(Emitters, AnImpactMakesParticlesAtItsPointByItsImpulse) {
  World world({.gravity = vec3(0)});
  world.add(floor_box());
  const BodyId ball =
      world.add(BodyDef{.shape = Sphere{}, .position = {3, 1, 0}, .velocity = {0, -4, 0}, .mass = 5, .groups = 2});
  const EmitterDef def{
      .rate = 10, .spread = 0, .life = kLong, .collide = false, .when = Impact, .aim = EmitterAim::Outward};
  const auto with = [&](BodyId body, std::uint32_t groups, float least) {
    EmitterDef changed = def;
    std::tie(changed.body, changed.impact_groups, changed.least_impulse) = std::tie(body, groups, least);
    return world.add(changed);
  };
  const std::array hit{with(ball, 0, 0), with({}, 2, 19)};
  const std::array missed{with({}, 4, 0), with(ball, 2, 21)};
  run(world, 30);
  for (const EmitterId id : hit) {
    EXPECT_NEAR(static_cast<double>(live(world, id)), 10 * 5 * 4, 4);
    for (const Particle& particle : particles(world, id))
      ASSERT_LT(glm::distance(particle.position - particle.velocity * particle.age, dvec3(3, particle.size, 0)), 0.01);
    EXPECT_GT(particles(world, id).at(0).velocity.y, 3.9);
  }
  for (const EmitterId id : missed) EXPECT_EQ(live(world, id), 0U);
}

TEST(Emitters, OffspringAreBornWhereAndWhenTheParentDiesOrHits) {
  World world({.gravity = vec3(0)});
  world.add(fixed(Box{}, {3.5, 0, 0}));
  const EmitterId early =
      world.add(EmitterDef{.speed = {0, 0}, .life = kLong, .when = Death, .count = 3, .inherit = 0.5F});
  EmitterDef def = burst(5, dvec3(0), {8, 0, 0});
  def.life = {0.51F, 0.51F};
  def.size = {0.1F, 0.1F};
  def.restitution = 1;
  const EmitterId parent = world.add(def);
  def = world.get(early);
  def.parent = parent;
  world.set(early, def);
  const EmitterId splash = world.add(EmitterDef{
      .speed = {0, 0}, .life = kLong, .size = {0.01F, 0.01F}, .when = Collision, .count = 2, .parent = parent});
  run(world, 60);
  ASSERT_EQ(live(world, early), 15U);
  ASSERT_EQ(live(world, splash), 10U);
  const Particle child = particles(world, early)[0];
  EXPECT_NEAR(child.age, 0.49, 1e-4);
  EXPECT_NEAR(child.position.x, 2 * 2.9 - 8 * 0.51 - 4 * 0.49, 1e-3);
  EXPECT_NEAR(particles(world, splash)[0].position.x, 2.99, 1e-3);
  EXPECT_NEAR(particles(world, splash)[0].age, 1 - 2.9 / 8, 1e-3);
}

TEST(Emitters, AChainReactionStopsAtTheCapAndShowsIt) {
  World world;
  const EmitterId id = world.add(EmitterDef{.life = {0.05F, 0.1F}, .cap = 900, .when = Burst});
  world.step();
  EXPECT_FALSE(world.effects(id).full);
  EmitterDef def = world.get(id);
  def.when = Death;
  def.parent = id;
  world.set(id, def);
  run(world, 60);
  EXPECT_EQ(live(world, id), 900U);
  EXPECT_TRUE(world.effects(id).full);
  def.enabled = false;
  world.set(id, def);
  run(world, 70);
  EXPECT_FALSE(world.effects(id).full);
}

TEST(Emitters, SwitchingABurstOnSetsItOffAgain) {
  World world;
  const EmitterId id = world.add(burst(10));
  for (const bool enabled : {true, true, false, true}) {
    EmitterDef def = world.get(id);
    def.enabled = enabled;
    world.set(id, def);
    run(world, 3);
  }
  EXPECT_EQ(live(world, id), 20U);
}

TEST(Emitters, ASavedBurstHappensAgainOnlyWhileItsParticlesWouldLive) {
  Scene scene;
  scene.world.add(burst(10));
  scene.world.add(EmitterDef{.life = {0.1F, 0.2F}, .when = Burst});
  run(scene.world, 30);
  World reopened = load_scene({"saved", write_scene(scene)}).world;
  reopened.step();
  EXPECT_EQ(live(reopened, reopened.all<EmitterId>()[0]), 10U);
  EXPECT_EQ(live(reopened, reopened.all<EmitterId>()[1]), 0U);
}

/// The means of r² about y and of y² are those of an even spread, and the same zone kills all that it gives birth to.
TEST(Zones, EachIsFilledEvenlyAndHoldsItsOwnPoints) {
  using enum ZoneType;
  const std::vector<std::tuple<ZoneType, double, double>> cases{{Point, 0, 0},
                                                                {Line, 0, 0.75},
                                                                {Disc, 2, 0},
                                                                {Ring, 4, 0},
                                                                {Rectangle, 10.0 / 12, 0},
                                                                {Sphere, 1.6, 0.8},
                                                                {Shell, 8.0 / 3, 4.0 / 3},
                                                                {Box, 10.0 / 12, 1.0 / 3},
                                                                {Cone, 1.2, 27.0 / 5},
                                                                {Cylinder, 2, 0.75}};
  for (const auto& [type, across, along] : cases) {
    World world({.gravity = vec3(0)});
    EmitterDef def = burst(20000, {7, 8, 9});
    def.zone = {type, {1, 0, 0}, rotation_by({1, 2, 3}), 2, 3, {1, 2, 3}};
    const EmitterId id = world.add(def);
    def.zone.thickness = 0.2F;
    def.kill_zones = {def.zone};
    const EmitterId doomed = world.add(def);
    def.kill_zones[0].position.x += 0.1F;
    const EmitterId spared = world.add(def);
    world.step();
    const auto local = [&](const Particle& p) {
      return glm::conjugate(def.zone.rotation) * vec3(p.position - dvec3(8, 8, 9));
    };
    const std::vector<Particle> all = particles(world, id);
    EXPECT_NEAR(mean(all, [&](const Particle& p) { return square(local(p).x) + square(local(p).z); }), across,
                0.02 * across + 1e-4);
    EXPECT_NEAR(mean(all, [&](const Particle& p) { return square(local(p).y); }), along, 0.025 * along + 1e-4);
    EXPECT_LT(live(world, doomed), 4U) << static_cast<int>(type);  // rounding on the boundary
    EXPECT_GT(live(world, spared), 100U) << static_cast<int>(type);
  }
}

TEST(Zones, ASurfaceIsCoveredByArea) {
  World world({.gravity = vec3(0)});
  const Compound shape{{{Box{{1, 2, 3}}, {-5, 0, 0}}, {Capsule{0.5F, 2}, {0, 0, 0}}, {Cylinder{1, 1}, {5, 0, 0}}}};
  EmitterDef def = burst(30000);
  def.size = {1e-4F, 1e-4F};
  def.body = world.add(fixed(shape, {0, 0, 0}));
  def.anchor = {1, 2, 3};
  def.zone.type = ZoneType::Surface;
  const EmitterId id = world.add(def);
  world.step();
  const std::vector<Particle> all = particles(world, id);
  constexpr double kHalfTurn = std::numbers::pi;
  const auto expect_area = [&](double area, const auto& on) {
    EXPECT_NEAR(mean(all, [&](const Particle& p) { return on(p.position); }), area / (22 + 7 * kHalfTurn), 0.008);
  };
  expect_area(22, [](const dvec3& p) { return p.x < -4; });
  expect_area(6, [](const dvec3& p) { return std::abs(p.x + 5.5) < 2e-4; });
  expect_area(3 * kHalfTurn, [](const dvec3& p) {
    return std::abs(glm::distance(p, {0, glm::clamp(p.y, -1.0, 1.0), 0}) - 0.5) < 2e-4;
  });
  expect_area(kHalfTurn, [](const dvec3& p) { return p.x > 3 && std::abs(p.y - 0.5) < 2e-4; });
}

TEST(Zones, TheyGiveVelocitiesAndAFlatOneKillsWhatCrossesIt) {
  World world({.gravity = vec3(0)});
  EmitterDef def = burst(20000);
  def.velocity_zone = Zone{.type = ZoneType::Disc, .position = {0, 100, 0}, .radius = 20};
  def.kill_zones = {{.type = ZoneType::Disc, .position = {0, 10, 0}, .radius = 1}};
  const EmitterId id = world.add(def);
  run(world, 10);
  EXPECT_NEAR(static_cast<double>(live(world, id)), 15000, 200);
  for (const Particle& particle : particles(world, id))
    ASSERT_GT(std::hypot(particle.velocity.x, particle.velocity.z), 9.99);
}

TEST(Emitters, FrictionStopsASlideInTheTextbookDistance) {
  World world;
  world.add(floor_box());
  EmitterDef def = burst(1, {0, 0.02, 0}, {6, 0, 0});
  def.size = {0.02F, 0.02F};
  def.friction = 0.5F;
  const EmitterId id = world.add(def);
  run(world, 120);
  EXPECT_NEAR(particles(world, id).at(0).position.x, 36 / (2 * 0.5 * kGravity), 0.01);
}

TEST(Emitters, AStainLiesOnItsBodyAndGoesWithItOrWithTime) {
  World world({.gravity = vec3(0)});
  const BodyId ball = world.add(
      BodyDef{.shape = Sphere{}, .position = {3, -1, 0}, .velocity = {0, 2, 0}, .angular_velocity = {0, 0, 1}});
  EmitterDef def = burst(4, dvec3(0), {4.96F, 0, 0});
  def.size = {0.02F, 0.02F};
  def.on_hit = EffectHit::Stick;
  const EmitterId lasting = world.add(def);
  def.stain_life = 0.3F;
  const EmitterId brief = world.add(def);
  def.on_hit = EffectHit::Die;
  const EmitterId dying = world.add(def);
  run(world, 60);
  ASSERT_EQ(world.effects(lasting).stains.size(), 4U);
  const Stain stain = world.effects(lasting).stains[0];
  EXPECT_EQ(stain.body, ball);
  EXPECT_LT(glm::distance(stain.position, 0.5F * vec3(-std::cos(0.5F), std::sin(0.5F), 0)), 0.005);
  EXPECT_LT(glm::distance(stain.normal, 2.0F * stain.position), 1e-3);
  for (const EmitterId id : {brief, dying}) EXPECT_EQ(world.effects(id).stains.size() + live(world, id), 0U);
  world.remove(ball);
  EXPECT_TRUE(world.effects(lasting).stains.empty());
}

TEST(Emitters, ATrailHoldsEarlierPlacesAndOutlastsAnEdit) {
  World world({.gravity = vec3(0)});
  EmitterDef def = burst(1, dvec3(0), {6, 0, 0});
  def.style = EffectStyle::Trail;
  def.trail = 0.35F;
  const EmitterId id = world.add(def);
  run(world, 61);
  def = world.get(id);
  def.mass = {1, 3};
  def.position.x = -4;
  world.set(id, def);
  const EffectView view = world.effects(id);
  EXPECT_EQ(view.mass[0], 2);
  for (std::size_t k = 0; k < kTrailPoints; ++k)
    EXPECT_NEAR(view.origin.x + view.trail.at(k)[0][0], 6.1 - 0.3 * (static_cast<double>(k) + view.trail_phase), 1e-4);
}

TEST(Emitters, OnePoursMatterAndItsKillZoneDrainsIt) {
  World world;
  const MatterId sand = world.add(MatterDef{.size = vec3(0)});
  EmitterDef def{.rate = 30, .direction = {0, -1, 0}, .spread = 0, .speed = {4, 4}};
  def.kill_zones = {{.type = ZoneType::Disc, .position = {0, -4 - kGravity / 2, 0}}};
  def.pours = sand;
  const EmitterId id = world.add(def);
  run(world, 120);
  EXPECT_EQ(live(world, id), 0U);
  EXPECT_NEAR(static_cast<double>(world.points(sand).size()), 30, 1);
  world.remove(sand);
  run(world, 10);
  EXPECT_EQ(live(world, id), 0U);
}

TEST(Emitters, RemovingABodyTakesItsRidersAndLeavesAWorldThatSaves) {
  Scene scene;
  World& world = scene.world;
  const BodyId body = world.add(BodyDef{});
  const EmitterId rider = world.add(EmitterDef{.body = body, .zone = {ZoneType::Surface}});
  const EmitterId child = world.add(EmitterDef{.when = Death, .parent = rider});
  const ForceFieldId field = world.add(ForceFieldDef{.body = body, .zone = Zone{ZoneType::Surface}});
  run(world, 5);
  world.remove(body);
  run(world, 5);
  EXPECT_FALSE(world.contains(rider) || world.contains(field) || world.get(child).parent);
  EXPECT_EQ(load_scene({"saved", write_scene(scene)}).world.all<EmitterId>().size(), 1U);
  EXPECT_THAT([&] { world.add(EmitterDef{.body = body}); },
              ThrowsMessage<Error>(HasSubstr("body: the handle is stale")));
}

TEST(Emitters, AFileMayNameWhatComesLaterAndAMistakeIsPlaced) {
  const auto source = [](const std::string& entry) {
    return SceneSource{"a",
                       R"({"mulli": 1, "matter": [{"name": "m"}], "emitters": [)" + entry + R"(, {"name": "e"}]})"};
  };
  Scene scene = load_scene(source(R"({"parent": "e", "pours": "m"})"));
  const std::vector<Thing> added = add_scene(scene, source(R"({"name": "f", "parent": "e", "pours": "m"})"), {1, 0, 0});
  const EmitterDef def = scene.world.get(std::get<EmitterId>(added[0]));
  EXPECT_EQ(scene.world.get(def.parent).name, "e 2");
  EXPECT_EQ(scene.world.get(def.pours).name, "m 2");
  EXPECT_EQ(def.position.x, 1);
  for (const auto& [entry, message] : std::vector<std::pair<std::string, std::string>>{
           {R"({"parent": "f"})", R"(emitters[0].parent: nothing that it can refer to is named "f")"},
           {R"({"parent": "m"})", "emitters[0].parent: expected an emitter"},
           {R"({"zone": {"type": "surface"}})", R"(emitters[0].zone.type: a surface needs a "body")"},
           {R"({"kill_zones": [{}, {"radius": -1}]})", "emitters[0].kill_zones[1].radius: must be from 0"},
           {R"({"size_curve": [[0.5, 1], [0.2, 1]]})", "emitters[0].size_curve: its points must be in order"}}) {
    const SceneSource bad = source(entry);
    EXPECT_THAT([&] { load_scene(bad); }, ThrowsMessage<Error>(HasSubstr(message)));
  }
}

}  // namespace
}  // namespace mulli
