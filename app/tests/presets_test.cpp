#include "assets/presets.hpp"
#include "document/edit/bounds.hpp"
#include "document/edit/things.hpp"
#include "draw/scene_painter.hpp"
#include "tests/support/names.hpp"

#include <gmock/gmock.h>
#include <glm/geometric.hpp>

#include <algorithm>

namespace mulli::app {
namespace {

Document preset_after(const std::string& name, int steps) {
  Document document(load_scene(preset_source(name)));
  for (int step = 0; step < steps; ++step) document.step();
  return document;
}

/// Returns the joints that no rule breaks.
std::vector<JointId> joints_that_should_hold(const Scene& scene) {
  std::vector<JointId> joints = scene.world.all<JointId>();
  for (const RuleDef& rule : scene.info.rules) {
    for (const ActionDef& action : rule.actions) {
      if (action.type == ActionType::Break) std::erase(joints, find_named<JointId>(scene.world, action.target));
    }
  }
  return joints;
}

class EachPreset : public testing::TestWithParam<std::string> {};

TEST_P(EachPreset, RunsStaysInPlaceAndSavesToTheSameBytes) {
  const Document document = preset_after(GetParam(), 180);
  EXPECT_FALSE(document.info().name.empty());
  EXPECT_FALSE(document.info().description.empty());
  EXPECT_FALSE(document.info().topic.empty());
  const Bounds bounds = bounds_of(document.world(), all_except_floors(document.world()));
  EXPECT_LT(glm::length(bounds.size()), 80);
  const DrawList list = ScenePainter().paint(document, View({}, {800, 600}), 1, Quality::Medium);
  EXPECT_FALSE(list.batches.empty() && list.effects.empty());
  // A challenge that is left alone is meant to be lost, as when its bridge falls.
  if (document.rules().state().outcome != Outcome::Lost) {
    EXPECT_EQ(document.world().all<JointId>(), joints_that_should_hold(preset_after(GetParam(), 0).scene()));
  }
  const std::string saved = write_scene(document.scene());
  EXPECT_TRUE(write_scene(load_scene({"saved", saved})) == saved);
}

INSTANTIATE_TEST_SUITE_P(Presets, EachPreset, testing::ValuesIn(preset_names()), name_after_preset);

TEST(Presets, TheSpringWebJoinsEveryPairAndSettles) {
  const Document document = preset_after("spring-web", 1800);
  const World& world = document.world();
  EXPECT_EQ(world.all<ParticleId>().size(), 20U);
  EXPECT_EQ(world.all<LinkId>().size(), 190U);
  for (const ParticleId id : world.all<ParticleId>()) EXPECT_LT(glm::length(world.velocity(id)), 0.05F);
}

TEST(Presets, TheRagdollFallsDownTheStairs) {
  const Document document = preset_after("ragdoll", 480);
  EXPECT_LT(document.world().position(find_named(document.world(), "pelvis")).y, 0.8);
}

TEST(Presets, TheDancersStayOnStage) {
  World world = load_scene(preset_source("stick-figure")).world;
  while (world.time() < 40) world.step();
  for (const ParticleId id : world.all<ParticleId>()) EXPECT_LT(glm::length(world.position(id)), 4);
}

TEST(Presets, TheCarDrivesForwardAndSteersLeft) {
  Document document = preset_after("car", 30);
  const BodyId chassis = find_named(document.world(), "chassis");
  const glm::dvec3 start = document.world().position(chassis);
  document.interact(KeySet().set(static_cast<int>(ControlKey::Up)).set(static_cast<int>(ControlKey::Left)));
  for (int step = 0; step < 90; ++step) document.step();
  const glm::dvec3 way = document.world().position(chassis) - start;
  EXPECT_GT(way.x, 2);
  EXPECT_LT(way.z, -1);
}

TEST(Presets, TheWalkerClimbsTheStairsAndRidesTheTurntable) {
  Document document = preset_after("walk", 0);
  const BodyId walker = find_named(document.world(), "walker");
  const auto hold = [&](ControlKey key, int steps) {
    document.interact(KeySet().set(static_cast<int>(key)));
    for (int step = 0; step < steps; ++step) document.step();
  };
  hold(ControlKey::Left, 60);
  hold(ControlKey::Up, 118);
  EXPECT_NEAR(document.world().position(walker).y, 1.85, 0.02);
  hold(ControlKey::Left, 40);
  hold(ControlKey::Z, 60);
  EXPECT_EQ(document.world().ground(walker).value().target, Target(find_named(document.world(), "turntable")));
  EXPECT_GT(glm::length(document.world().velocity(walker)), 0.1F);
}

TEST(Presets, TheBridgeBearsItsCrateAndTheSheetTears) {
  EXPECT_EQ(preset_after("bridge", 300).world().all<LinkId>().size(),
            preset_after("bridge", 0).world().all<LinkId>().size());
  const Document torn = preset_after("tearing", 90);
  EXPECT_FALSE(torn.world().get(torn.world().all<ClothId>().at(0)).torn.empty());
}

TEST(Presets, TheWashingStaysOnItsLine) {
  const Document document = preset_after("washing-line", 360);
  for (const char* name : {"sheet", "towel", "tablecloth"})
    EXPECT_GT(bounds_of(document.world(), find_named<ClothId>(document.world(), name)).max.y, 1.7) << name;
}

TEST(Presets, TheWindDrivesTheBoatAndTheWaterTurnsTheWheel) {
  const Document sailing = preset_after("sailing-boat", 120);
  EXPECT_GT(sailing.world().velocity(find_named(sailing.world(), "boat")).x, 0.15);
  const Document turning = preset_after("water-wheel", 240);
  EXPECT_LT(turning.world().get(find_named(turning.world(), "wheel")).angular_velocity.z, -0.5);
}

TEST(Presets, TheBridgeBreaksUnderTheDroppedBlock) {
  Document document = preset_after("bridge", 30);
  const std::size_t whole = document.world().all<LinkId>().size();
  document.edit(SetPositions{{find_named(document.world(), "block")}, {{0, 4, 0.5}}});
  for (int step = 0; step < 120; ++step) document.step();
  EXPECT_LT(document.world().all<LinkId>().size(), whole);
}

}  // namespace
}  // namespace mulli::app
