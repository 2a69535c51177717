// The parts of a compound may have their own density and surface.
#include "support/worlds.hpp"

namespace mulli::test {
namespace {

/// Two unit cubes at x = 0 and x = 3. Only the second has a density of its own.
Compound dumbbell(float density) { return {{{Box{}}, {.shape = Box{}, .position = {3, 0, 0}, .density = density}}}; }

TEST(CompoundParts, DensitiesGiveTheMassCentreAndInertia) {
  World world = make_world();
  const SharedShape shared(dumbbell(700));
  for_seeds(20, [&](TestRng& rng) {
    const float a = rng.log_between(10, 10000);
    const float b = 700;
    for (const BodyDef& def :
         {BodyDef{.shape = dumbbell(b), .density = a}, BodyDef{.density = a, .shared_shape = shared}}) {
      const BodyId body = world.add(def);
      const float moment = (a + b) / 6 + 9 * a * b / (a + b);
      EXPECT_NEAR(world.mass(body), a + b, 1e-5 * (a + b));
      EXPECT_NEAR(world.position(body).x, 3 * b / (a + b), 1e-5);
      EXPECT_NEAR(world.inertia(body)[0][0], (a + b) / 6, 1e-4 * moment);
      EXPECT_NEAR(world.inertia(body)[1][1], moment, 1e-4 * moment);
    }
  });
}

TEST(CompoundParts, AGivenMassIsSharedOutByDensityAndANewDensityMovesTheCentre) {
  World world = make_world();
  const BodyId body = world.add(BodyDef{.shape = dumbbell(2000), .mass = 6});
  EXPECT_EQ(world.mass(body), 6);
  EXPECT_NEAR(world.position(body).x, 2, 1e-6);
  BodyDef def = world.get_shared(body);
  def.density = 4000;
  world.set(body, def);
  EXPECT_NEAR(world.position(body).x, 1, 1e-6);
}

/// A floor of two slabs, on each side of z = 0. The one at positive z has the values that `change` gives it.
template <class Change>
World two_lanes(const Change& change) {
  Compound floor{{{Box{{100, 2, 4}}, {0, -1, -2}}, {Box{{100, 2, 4}}, {0, -1, 2}}}};
  change(floor.parts[1]);
  World world = make_world();
  world.add(BodyDef{.type = BodyType::Static, .shape = floor, .friction = 0.8F});
  return world;
}

TEST(CompoundParts, EachHasItsOwnFrictionForBodiesParticlesAndCloth) {
  World world = two_lanes([](CompoundPart& part) { part.friction = 0.2F; });
  std::vector<Target> sliders;
  for (const double z : {-2, 2}) {
    sliders.emplace_back(world.add(
        BodyDef{.shape = Box{{1, 0.2F, 1}}, .position = {0, 0.1, z}, .velocity = {4, 0, 0}, .friction = 0.2F}));
    sliders.emplace_back(world.add(ParticleDef{.position = {-10, 0.05, z}, .velocity = {4, 0, 0}, .friction = 0.2F}));
    ClothDef cloth{.origin = {-20, 0.01, z}, .resolution = {4, 4}, .friction = 0.2F};
    cloth.air_drag = 0;
    cloth.velocities.assign(16, {4, 0, 0});
    sliders.emplace_back(ClothPoint{world.add(cloth), 5});
  }
  run(world, 0.5F);
  for (std::size_t i = 0; i < sliders.size(); ++i)
    EXPECT_NEAR(world.velocity(sliders[i]).x, 4 - (i < 3 ? 0.4 : 0.2) * kG * 0.5, 0.1) << i;
}

TEST(CompoundParts, EachHasItsOwnRestitution) {
  World world = two_lanes([](CompoundPart& part) { part.restitution = 0.75F; });
  world.set(WorldDef{.gravity = vec3(0)});
  const BodyId dull = world.add(BodyDef{.shape = Sphere{}, .position = {0, 1, -2}, .velocity = {0, -4, 0}});
  const BodyId lively = world.add(BodyDef{.shape = Sphere{}, .position = {0, 1, 2}, .velocity = {0, -4, 0}});
  run(world, 0.3F);
  EXPECT_NEAR(world.velocity(dull).y, 0, 0.03);
  EXPECT_NEAR(world.velocity(lively).y, 3, 0.03);
}

// A resisting torque of μ·m·g·r slows a rolling ball by μ·g / (1 + 2/5).
TEST(CompoundParts, EachHasItsOwnRollingResistance) {
  World world = two_lanes([](CompoundPart& part) { part.rolling_resistance = 0.1F; });
  const auto roll = [&](double z) {
    return world.add(
        BodyDef{.shape = Sphere{}, .position = {0, 0.5, z}, .velocity = {2, 0, 0}, .angular_velocity = {0, 0, -4}});
  };
  const BodyId free = roll(-2);
  const BodyId resisted = roll(2);
  run(world, 1);
  EXPECT_NEAR(world.velocity(free).x, 2, 0.02);
  EXPECT_NEAR(world.velocity(resisted).x, 2 - 0.1 * kG / 1.4, 0.02);
}

TEST(CompoundParts, AMovingCompoundSlidesOnThePartThatTouches) {
  World world = make_world();
  BodyDef floor = floor_def();
  floor.friction = 1;
  world.add(floor);
  const Compound sledge{{{.shape = Box{{1, 0.1F, 1}}, .friction = 0.01F}, {Box{{1, 0.1F, 1}}, {0, 0.1F, 0}}}};
  const BodyId body =
      world.add(BodyDef{.shape = sledge, .position = {0, 0.05, 0}, .velocity = {3, 0, 0}, .friction = 1});
  run(world, 1);
  EXPECT_NEAR(world.velocity(body).x, 3 - 0.1 * kG, 0.03);
}

TEST(CompoundParts, ABadValueNamesItsPart) {
  using Member = std::optional<float> CompoundPart::*;
  const std::vector<std::pair<Member, std::string>> members{{&CompoundPart::density, "density"},
                                                            {&CompoundPart::friction, "friction"},
                                                            {&CompoundPart::restitution, "restitution"},
                                                            {&CompoundPart::rolling_resistance, "rolling_resistance"}};
  for (const auto& [member, key] : members) {
    for (const float bad : {-1.0F, kUnlimited, std::nanf("")}) {
      Compound compound = dumbbell(1);
      compound.parts[1].*member = bad;
      try {
        make_world().add(BodyDef{.shape = compound});
        ADD_FAILURE() << key;
      } catch (const Error& error) {
        EXPECT_EQ(error.field(), "shape.parts[1]." + key);
      }
    }
  }
}

}  // namespace
}  // namespace mulli::test
