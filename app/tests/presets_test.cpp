#include "assets/presets.hpp"
#include "document/bounds.hpp"
#include "document/things.hpp"
#include "draw/painter.hpp"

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

BodyId body_named(const World& world, const std::string& name) {
  const std::vector<BodyId> ids = world.all<BodyId>();
  return ids.at(std::ranges::find(ids, name, [&](BodyId id) { return world.get(id).name; }) - ids.begin());
}

class EachPreset : public testing::TestWithParam<std::string> {};

TEST_P(EachPreset, RunsStaysInPlaceAndSavesToTheSameBytes) {
  const Document document = preset_after(GetParam(), 180);
  EXPECT_FALSE(document.info().name.empty());
  EXPECT_FALSE(document.info().description.empty());
  EXPECT_FALSE(document.info().topic.empty());
  const Bounds bounds = bounds_of(document.world(), all_but_floors(document.world()));
  EXPECT_LT(glm::length(bounds.size()), 80);
  const DrawList list = Painter().paint(document, View({}, {800, 600}), 1, Quality::Medium);
  EXPECT_FALSE(list.batches.empty() && list.effects.empty());
  EXPECT_EQ(document.world().all<JointId>(), preset_after(GetParam(), 0).world().all<JointId>());
  const std::string saved = write_scene(document.scene());
  EXPECT_TRUE(write_scene(load_scene({"saved", saved})) == saved);
}

INSTANTIATE_TEST_SUITE_P(Presets, EachPreset, testing::ValuesIn(preset_names()), [](const auto& test) {
  std::string name = test.param;
  std::ranges::replace(name, '-', '_');
  return name;
});

TEST(Presets, TheSpringWebJoinsEveryPairAndSettles) {
  const Document document = preset_after("spring-web", 1800);
  const World& world = document.world();
  EXPECT_EQ(world.all<ParticleId>().size(), 20U);
  EXPECT_EQ(world.all<LinkId>().size(), 190U);
  for (const ParticleId id : world.all<ParticleId>()) EXPECT_LT(glm::length(world.velocity(id)), 0.05F);
}

TEST(Presets, TheRagdollFallsDownTheStairs) {
  const Document document = preset_after("ragdoll", 480);
  EXPECT_LT(document.world().position(body_named(document.world(), "pelvis")).y, 0.8);
}

TEST(Presets, TheDancersStayOnStage) {
  World world = load_scene(preset_source("stick-figure")).world;
  while (world.time() < 40) world.step();
  for (const ParticleId id : world.all<ParticleId>()) EXPECT_LT(glm::length(world.position(id)), 4);
}

TEST(Presets, TheCarDrivesForwardAndSteersLeft) {
  Document document = preset_after("car", 30);
  const BodyId chassis = body_named(document.world(), "chassis");
  const glm::dvec3 start = document.world().position(chassis);
  document.play(HeldKeys().set(static_cast<int>(ControlKey::Up)).set(static_cast<int>(ControlKey::Left)));
  for (int step = 0; step < 90; ++step) document.step();
  const glm::dvec3 way = document.world().position(chassis) - start;
  EXPECT_GT(way.x, 2);
  EXPECT_LT(way.z, -1);
}

TEST(Presets, TheBridgeBearsItsCrateAndTheSheetTears) {
  EXPECT_EQ(preset_after("bridge", 300).world().all<LinkId>().size(),
            preset_after("bridge", 0).world().all<LinkId>().size());
  const Document torn = preset_after("tearing", 90);
  EXPECT_FALSE(torn.world().get(torn.world().all<ClothId>().at(0)).torn.empty());
}

TEST(Presets, TheBridgeBreaksUnderTheDroppedBlock) {
  Document document = preset_after("bridge", 30);
  const std::size_t whole = document.world().all<LinkId>().size();
  document.edit(Place{{body_named(document.world(), "block")}, {{0, 4, 0.5}}});
  for (int step = 0; step < 120; ++step) document.step();
  EXPECT_LT(document.world().all<LinkId>().size(), whole);
}

TEST(Painting, DrawCallsDoNotGrowWithTheNumberOfBodies) {
  Scene scene;
  for (int i = 0; i < 500; ++i) {
    scene.world.add(BodyDef{.position = {3 * i, 0, 0}});
    scene.world.add(BodyDef{.shape = Hull{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, .position = {3 * i, 3, 0}});
  }
  const DrawList list = Painter().paint(Document(std::move(scene)), View({}, {800, 600}), 1);
  ASSERT_EQ(list.batches.size(), 2U);
  for (const auto& batch : list.batches) EXPECT_EQ(batch.second.size(), 500U);
}

TEST(Painting, APictureLiesBetweenTwoSteps) {
  Document document(load_scene(
      {"", R"({"mulli": 1, "bodies": [{"type": "kinematic", "shape": {"type": "box"}, "velocity": [60, 0, 0]}]})"}));
  Painter painter;
  painter.remember(document);
  document.step();
  const DrawList list = painter.paint(document, View({}, {800, 600}), 0.25F);
  EXPECT_NEAR(list.batches.begin()->second.at(0).position.x, 0.25, 1e-5);
}

}  // namespace
}  // namespace mulli::app
