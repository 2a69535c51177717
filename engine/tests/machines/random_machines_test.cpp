// Passive machines that are put together at random must not gain energy or come apart.
#include "machines/workbench.hpp"

namespace mulli::test {
namespace {

BodyDef random_body(TestRng& rng, const dvec3& at) {
  return {.shape = all_shapes(rng.between(0.2F, 0.5F))[rng.integer(0, 5)],
          .position = at,
          .rotation = rng.rotation(),
          .mass = rng.log_between(0.3F, 30)};
}

JointDef random_joint(TestRng& rng, BodyId a, BodyId b, const dvec3& anchor) {
  JointDef def{
      .type = static_cast<JointType>(rng.integer(0, 8)), .a = a, .b = b, .anchor = anchor, .axis = rng.direction()};
  def.friction = rng.integer(0, 1) == 0 ? rng.log_between(0.01F, 10) : 0;
  def.ratchet = static_cast<Ratchet>(rng.integer(0, 7) / 6);
  if (def.type == JointType::Slider || def.type == JointType::Wheel) def.limits = Range{-0.3F, 0.3F};
  for (int index = 0; def.type == JointType::General && index < 6; ++index) {
    if (rng.integer(0, 1) == 0) def.freedoms.push_back({static_cast<Freedom>(index), Range{-0.5F, 0.5F}});
  }
  return def;
}

/// Returns the most energy that a world gains in 4 s, over what a fall of 1 m would give it.
double energy_gain(World& world) {
  const Totals start = totals(world);
  const double gain = worst(world, 4, [&] {
    EXPECT_TRUE(world.events().frozen.empty());
    return totals(world).energy - start.energy;
  });
  return gain / (start.mass * kG);
}

TEST(RandomMachines, GearedLinkagesGainNoEnergy) {
  for_seeds(20, [](TestRng& rng) {
    World world = make_world();
    world.add(floor_def({0, -2, 0}));
    std::vector<BodyId> bodies{BodyId{}};
    std::vector<JointId> shafts;
    for (int i = 0; i < 6; ++i) {
      const dvec3 at = dvec3(0.9 * i, 0, 0) + dvec3(rng.within(-0.1F, 0.1F));
      bodies.push_back(world.add(random_body(rng, at)));
      JointDef def =
          random_joint(rng, bodies.back(), bodies[rng.integer(std::max(i - 1, 0), i)], at - dvec3(0.3, 0, 0));
      if (i % 2 == 0) def = {.type = JointType::Hinge, .a = def.a, .b = def.b, .anchor = def.anchor, .axis = def.axis};
      const JointId joint = world.add(def);
      if (i % 2 == 0) shafts.push_back(joint);
    }
    shafts.resize(rng.integer(2, 3));
    GearDef gear{.joints = shafts};
    for (std::size_t i = 0; i < shafts.size(); ++i) gear.factors.push_back(rng.log_between(0.2F, 5));
    world.add(gear);
    EXPECT_LT(energy_gain(world), 0.01);
    double sum = 0;
    for (std::size_t i = 0; i < shafts.size(); ++i) sum += gear.factors[i] * world.total_angle(shafts[i]);
    EXPECT_LT(std::abs(sum), 0.005);
  });
}

// The lighter weight is often pulled right up to its wheel or eyelet.
TEST(RandomMachines, CablesOverWheelsAndEyeletsGainNoEnergy) {
  for_seeds(20, [](TestRng& rng) {
    World world = make_world();
    world.add(floor_def({0, -6, 0}));
    const int count = rng.integer(1, 3);
    LinkDef def{.type = LinkType::Cable};
    def.a = world.add(random_body(rng, dvec3(-0.5, -2, 0) + dvec3(rng.within(-0.3F, 0.3F))));
    def.b = world.add(random_body(rng, dvec3(count - 0.5, -2, 0) + dvec3(rng.within(-0.3F, 0.3F))));
    def.anchor_a = rng.within(-0.1F, 0.1F);
    for (int i = 0; i < count; ++i) {
      const dvec3 at(i, i % 2 == 0 ? 0 : -1.5, 0);
      BodyDef wheel = disc(at, rng.between(0.05F, 0.3F), rng.log_between(0.05F, 5));
      wheel.collide = true;
      if (rng.integer(0, 2) == 0) {
        def.via.push_back({.position = at});
      } else {
        def.via.push_back({.wheel = world.add(wheel)});
        world.add(JointDef{.type = JointType::Hinge, .a = def.via.back().wheel, .anchor = at, .axis = kZ});
      }
    }
    world.add(def);
    EXPECT_LT(energy_gain(world), 0.01);
  });
}

}  // namespace
}  // namespace mulli::test
