// The small setters, user data, and the edits that must leave the rest of a world alone.
#include "inspect/access.hpp"
#include "support/worlds.hpp"

namespace mulli::test {
namespace {

template <class Call>
std::string refused_field(const Call& call) {
  try {
    call();
  } catch (const Error& error) {
    return error.field();
  }
  return "";
}

/// Adds a floor with a row of short stacks, and lets them settle.
void add_stacks(World& world) {
  world.add(floor_def());
  for (int index = 0; index < 60; ++index) world.add(BodyDef{.position = {2 * (index / 3), 0.5 + index % 3, 0}});
  run(world, 1);
}

std::vector<dvec3> positions(const World& world, const std::vector<BodyId>& bodies) {
  std::vector<dvec3> all;
  all.reserve(bodies.size());
  for (const BodyId body : bodies) all.push_back(world.position(body));
  return all;
}

// A manifold that is computed again differs from the recycled one in its last bits, so equal bits show that none was.
TEST(Setters, AnEditLeavesTheManifoldsOfOtherBodiesAlone) {
  const auto stacks_after = [](const auto& edit) {
    World world = make_world();
    add_stacks(world);
    const std::vector<BodyId> stacks = world.all<BodyId>();
    const BodyId far = world.add(BodyDef{.position = {-50, 0.5, 0}});
    run(world, 1);
    edit(world, far);
    run(world, 0.1F);
    return positions(world, stacks);
  };
  const std::vector<dvec3> untouched = stacks_after([](World&, BodyId) {});
  EXPECT_EQ(untouched, stacks_after([](World& world, BodyId far) { world.set(far, world.get(far)); }));
  EXPECT_EQ(untouched, stacks_after([](World& world, BodyId far) { world.remove(far); }));
  EXPECT_EQ(untouched, stacks_after([](World& world, BodyId far) { world.set_pose(far, {-60, 0.5, 0}, kNoRotation); }));
}

TEST(Setters, NoneOfThemMakesTheNextStepPassOverThePairs) {
  World world = make_world();
  add_stacks(world);
  const BodyId wheel = world.add(BodyDef{.position = {0, 9, 0}});
  const BodyId lift = world.add(BodyDef{.type = BodyType::Kinematic, .position = {5, 9, 0}});
  const JointId axle = world.add(JointDef{.type = JointType::Hinge, .a = wheel, .anchor = {0, 9, 0}});
  const LinkId spring = world.add(LinkDef{.a = wheel, .b = lift});
  world.step();
  world.set_motor(axle, 1, 100);
  world.set_spring_rest(axle, 0.1F);
  world.set_rest_length(spring, 4);
  world.set_velocity(wheel, vec3(0), kUp);
  world.move_kinematic(lift, {5, 9.1, 0}, kNoRotation);
  world.set_pose(wheel, {0, 9, 0}, kNoRotation);
  const WorldState& state = WorldAccess::state(world);
  EXPECT_FALSE(state.pairs_stale);
  EXPECT_EQ(state.edited_bodies, std::vector<std::uint32_t>{wheel.index});
}

TEST(Setters, APoseReadsBackAndItsContactsFollow) {
  for_seeds(6, [](TestRng& rng) {
    World world = sleepy_world();
    const BodyId floor = world.add(floor_def());
    const BodyId body = world.add(BodyDef{.shape = all_shapes(1)[rng.integer(0, 5)], .position = {0, 1, 0}});
    const dvec3 place = dvec3(rng.within(-20, 20)) + dvec3(0, 22, 0);
    const quat rotation = rng.rotation();
    world.set_pose(body, place, rotation);
    EXPECT_EQ(world.get(body).position, place);
    EXPECT_EQ(world.rotation(body), rotation);
    world.remove(body);

    // A move that is too small for the recycling test to notice still reaches the contacts.
    const BodyId box = world.add(BodyDef{.position = {0, 0.5, 0}});
    run(world, 2);
    ASSERT_TRUE(world.asleep(box));
    const double rest = world.position(box).y;
    const double drop = rng.log_between(0.002F, 2);
    world.set_pose(floor, {0, -1 - drop, 0}, kNoRotation);
    run(world, 3);
    EXPECT_NEAR(world.position(box).y, rest - drop, 5e-4);
  });
}

TEST(Setters, AQueryFindsAParticleAtItsNewPosition) {
  World world = make_world();
  const ParticleId particle = world.add(ParticleDef{});
  const Ray ray{{5, 3, 0}, -kUp};
  EXPECT_FALSE(world.cast_ray(ray));
  world.set_position(particle, {5, 0, 0});
  EXPECT_TRUE(world.cast_ray(ray));
}

TEST(Setters, AVelocityWakesABodyOrParticleAndIsKept) {
  World world = make_world(vec3(0), {});
  const BodyId body = world.add(BodyDef{.shape = Sphere{}});
  const BodyId fixed = world.add(floor_def({0, -9, 0}));
  const ParticleId particle = world.add(ParticleDef{.position = {0, 5, 0}});
  run(world, 1);
  ASSERT_TRUE(world.asleep(body) && world.asleep(particle));
  world.set_velocity(body, {2, 0, 0}, {0, 3, 0});
  world.set_velocity(fixed, {2, 0, 0}, vec3(0));
  world.set_position(particle, {0, 6, 0});
  world.set_velocity(particle, {0, 0, 1});
  run(world, 1);
  EXPECT_NEAR(world.position(body).x, 2, 1e-5);
  EXPECT_EQ(world.angular_velocity(body), vec3(0, 3, 0));
  EXPECT_EQ(world.position(fixed).x, 0);
  EXPECT_LT(glm::distance(world.position(particle), dvec3(0, 6, 1)), 1e-5);
}

TEST(Setters, AKinematicBodyReachesItsTargetInOneStep) {
  for_seeds(20, [](TestRng& rng) {
    World world = make_world();
    const BodyId body = world.add(BodyDef{.type = BodyType::Kinematic,
                                          .shape = all_shapes(1)[5],
                                          .position = rng.position(),
                                          .rotation = rng.rotation()});
    const dvec3 place = world.get(body).position + dvec3(rng.within(-1, 1));
    const quat rotation = rng.rotation();
    world.move_kinematic(body, place, rotation);
    world.step();
    EXPECT_LT(glm::distance(world.get(body).position, place), 1e-5);
    EXPECT_NEAR(std::abs(glm::dot(world.rotation(body), rotation)), 1, 1e-6);
  });
}

TEST(Setters, AKinematicLiftWakesAndCarriesWhatSleepsOnIt) {
  World world = sleepy_world();
  const BodyId lift = world.add(BodyDef{.type = BodyType::Kinematic, .shape = Box{{4, 1, 4}}});
  const BodyId box = world.add(BodyDef{.position = {0, 1, 0}});
  run(world, 2);
  ASSERT_TRUE(world.asleep(box));
  for (int step = 1; step <= 120; ++step) {
    world.move_kinematic(lift, {0, -0.005 * step, 0}, kNoRotation);
    world.step();
  }
  EXPECT_NEAR(world.position(box).y, 0.4, 0.01);
}

TEST(Setters, TheyGiveTheSameRunAsTheWholeDefinition) {
  const auto hash_after = [](bool small) {
    World world = sleepy_world();
    const BodyId wheel = world.add(BodyDef{.shape = Sphere{}});
    const JointId axle = world.add(JointDef{.type = JointType::Hinge, .a = wheel, .stiffness = 30});
    const LinkId rod =
        world.add(LinkDef{.type = LinkType::Rod, .a = wheel, .b = world.add(ParticleDef{.position = {0, -2, 0}})});
    run(world, 2);
    JointDef joint = world.get(axle);
    LinkDef link = world.get(rod);
    std::tie(joint.motor_speed, joint.motor_force, joint.rest, link.length) = std::tuple(2.0F, 9.0F, 0.5F, 1.9F);
    if (small) {
      world.set_motor(axle, 2, 9);
      world.set_spring_rest(axle, 0.5F);
      world.set_rest_length(rod, 1.9F);
    } else {
      world.set(axle, joint);
      world.set(rod, link);
    }
    run(world, 1);
    EXPECT_GT(world.coordinate(axle), 0.1);
    return world.hash();
  };
  EXPECT_EQ(hash_after(true), hash_after(false));
}

TEST(Setters, BadArgumentsNameTheirFieldAndChangeNothing) {
  World world = make_world();
  const BodyId body = world.add(BodyDef{});
  const JointId weld = world.add(JointDef{.type = JointType::Weld, .a = body});
  const JointId hinge = world.add(JointDef{.type = JointType::Hinge, .a = body});
  const LinkId link = world.add(LinkDef{.a = body, .b = world.add(ParticleDef{.position = {2, 0, 0}})});
  const std::uint64_t hash = world.hash();
  const float nan = std::nanf("");
  EXPECT_EQ(refused_field([&] { world.set_pose(body, {nan, 0, 0}, kNoRotation); }), "position");
  EXPECT_EQ(refused_field([&] { world.set_pose(body, dvec3(1), quat(0, 0, 0, 0)); }), "rotation");
  EXPECT_EQ(refused_field([&] { world.set_velocity(body, kUp, vec3(nan)); }), "angular_velocity");
  EXPECT_EQ(refused_field([&] { world.move_kinematic(body, dvec3(0), kNoRotation); }), "body");
  EXPECT_EQ(refused_field([&] { world.set_motor(weld, 1, 1); }), "joint");
  EXPECT_EQ(refused_field([&] { world.set_motor(hinge, 1, -1); }), "motor_force");
  EXPECT_EQ(refused_field([&] { world.set_spring_rest(hinge, 4); }), "rest");
  EXPECT_EQ(refused_field([&] { world.set_rest_length(link, -1); }), "length");
  EXPECT_EQ(refused_field([&] { world.set_user_data(BodyId{}, 1); }), "body");
  EXPECT_EQ(world.hash(), hash);
  EXPECT_EQ(world.get(hinge).motor_speed, 0);
}

TEST(UserData, EveryKindOfThingKeepsIt) {
  World world = make_world();
  const BodyId body = world.add(BodyDef{});
  const auto check = [&](auto def) {
    def.user_data = 0xFEEDFACE12345678;
    const auto id = world.add(def);
    world.step();
    EXPECT_EQ(world.user_data(id), def.user_data);
    const Snapshot before = world.snapshot();
    world.set_user_data(id, 7);
    world.set(id, world.get(id));
    EXPECT_EQ(world.get(id).user_data, 7U);
    world.restore(before);
    EXPECT_EQ(world.user_data(id), def.user_data);
  };
  check(BodyDef{.position = {3, 0, 0}});
  check(ParticleDef{.position = {6, 0, 0}});
  check(JointDef{.a = body});
  check(LinkDef{.a = body, .b = world.all<ParticleId>()[0]});
  check(ThrusterDef{.body = body});
  check(AggregateDef{.position = {9, 0, 0}});
  check(ClothDef{.origin = {12, 0, 0}});
  check(HairDef{.body = body, .strands = 4});
  check(MatterDef{.position = {15, 0, 0}, .size = vec3(0.2F)});
  check(EmitterDef{});
  check(ForceFieldDef{});
}

TEST(JointEdits, AnEditedAnchorOrAxisMovesTheJointAndKeepsItsCoordinate) {
  World world = make_world();
  const BodyId door = world.add(BodyDef{.position = {1, 0, 0}});
  const JointId hinge = world.add(JointDef{.type = JointType::Hinge, .a = door, .axis = {0, 0, 1}});
  run(world, 0.3F);
  const float angle = world.coordinate(hinge);
  const dvec3 place = world.position(door);
  JointDef def = world.get(hinge);
  def.anchor = {0.5, 2, 0};
  def.axis = {0, 1, 1};
  world.set(hinge, def);
  EXPECT_LT(glm::distance(world.get(hinge).anchor, def.anchor), 1e-5);
  EXPECT_LT(glm::distance(world.get(hinge).axis, glm::normalize(def.axis)), 1e-5);
  EXPECT_NEAR(world.coordinate(hinge), angle, 1e-5);
  const double radius = glm::distance(place, def.anchor);
  EXPECT_LT(worst(world, 1, [&] { return std::abs(glm::distance(world.position(door), def.anchor) - radius); }), 2e-3);
}

TEST(JointEdits, AnAnchorThatHasOnlyGoneStaleIsNoEdit) {
  World world = make_world();
  const BodyId a = world.add(BodyDef{});
  const JointId joint =
      world.add(JointDef{.a = a, .b = world.add(BodyDef{.position = {2, 0, 0}}), .anchor = {1, 0, 0}});
  const JointDef old = world.get(joint);
  run(world, 1);
  world.set(joint, old);
  EXPECT_EQ(world.get(joint).frames, old.frames);
}

}  // namespace
}  // namespace mulli::test
