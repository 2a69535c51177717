#include "support/worlds.hpp"

#include <algorithm>

namespace mulli::test {
namespace {

std::vector<Runaway> frozen_in(World& world, int steps) {
  std::vector<Runaway> all;
  for (; steps > 0; --steps) {
    world.step();
    all.insert(all.end(), world.events().frozen.begin(), world.events().frozen.end());
  }
  return all;
}

TEST(Runaways, WhatFliesBeyond100KilometresIsFrozenAndNamedOnce) {
  World world = make_world(vec3(0));
  const dvec3 near_edge(99990, 0, 0);
  const vec3 outward(100, 0, 0);
  const BodyId body = world.add(BodyDef{.position = near_edge, .velocity = outward});
  const BodyId driven = world.add(BodyDef{.type = BodyType::Kinematic, .position = -near_edge, .velocity = -outward});
  const ParticleId particle = world.add(ParticleDef{.position = near_edge + dvec3(0, 9, 0), .velocity = outward});
  ClothDef sheet{.origin = near_edge + dvec3(0, 20, 0), .resolution = {4, 4}, .air_drag = 0};
  sheet.velocities.assign(16, outward);
  const ClothId cloth = world.add(sheet);
  const BodyId placed_beyond = world.add(BodyDef{.position = {0, 2e5, 0}, .velocity = {1, 0, 0}});
  const std::vector<Runaway> frozen = frozen_in(world, 60);
  const std::vector<Runaway> expected{body, driven, particle, cloth};
  EXPECT_TRUE(std::ranges::is_permutation(frozen, expected));
  for (const Target& target : {Target(body), Target(driven), Target(particle), Target(ClothPoint{cloth, 5})}) {
    EXPECT_NEAR(std::abs(world.position(target).x), 1e5, 5);
    EXPECT_EQ(world.velocity(target), vec3(0));
  }
  EXPECT_EQ(world.get(body).type, BodyType::Static);
  EXPECT_NEAR(world.position(placed_beyond).x, 1, 1e-4);
}

TEST(Runaways, WhatBreaksDownIsFrozenWhereItWasAndTheRestCarriesOn) {
  World world = make_world();
  world.add(floor_def());
  const BodyId victim = world.add(BodyDef{.position = {0, 0.5, 0}, .mass = 1e-9F});
  const BodyId partner = world.add(BodyDef{.position = {0, 1.5, 0}, .mass = 1e-9F});
  world.add(JointDef{.a = victim, .b = partner, .anchor = {0, 1, 0}});
  world.add(HairDef{.body = victim, .strands = 8});
  const BodyId bystander = world.add(BodyDef{.position = {5, 2, 0}});
  world.apply_force(victim, vec3(1e17F), {0, 0, 1});
  const std::vector<Runaway> frozen = frozen_in(world, 120);
  EXPECT_EQ(std::ranges::count(frozen, Runaway(victim)), 1);
  EXPECT_EQ(world.position(victim), dvec3(0, 0.5, 0));
  EXPECT_NEAR(world.position(bystander).y, 0.5, 0.01);
  for (const dvec3& point : world.points(world.all<HairId>()[0])) EXPECT_LT(glm::length(point), 3);

  for (const BodyId id : {victim, partner}) world.set(id, {.position = world.position(id)});
  EXPECT_TRUE(frozen_in(world, 60).empty()) << "an edit thaws it";
}

}  // namespace
}  // namespace mulli::test
