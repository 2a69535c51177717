#include "draw/markers.hpp"
#include "draw/matter.hpp"
#include "draw/placement_preview.hpp"
#include "draw/scene_painter.hpp"

#include <gtest/gtest.h>
#include <glm/geometric.hpp>

#include <cmath>
#include <numbers>

namespace mulli::app {
namespace {

const View kView({{0, 0, 10}, {0, 0, 0}}, {800, 600});

Document after(int steps, const std::string& lists) {
  Document document(load_scene({"", R"({"mulli": 1, "world": {"gravity": [0, 0, 0]}, )" + lists + "}"}));
  for (int step = 0; step < steps; ++step) document.step();
  return document;
}

TEST(EffectDrawing, AParticleTakesItsAppearanceFromItsAge) {
  const Document document = after(30, R"("emitters": [{"when": "burst", "count": 1, "speed": 0, "life": 2, "size": 0.02,
      "color": [1, 1, 0.5], "gradient": [{"at": 0, "color": [0, 1, 1]}, {"at": 0.5, "color": [1, 1, 1]}],
      "size_curve": [[0, 1], [1, 5]], "opacity": 0.8, "opacity_curve": [[0, 0], [1, 1]]}])");
  const Sprite dot = ScenePainter().paint(document, kView, 1).effects.at(0).dots.at(0);
  EXPECT_LT(glm::distance(glm::vec4(dot.color) / 255.0F, glm::vec4(0.5, 1, 0.5, 0.2)), 0.02);
  EXPECT_NEAR(dot.radius, 1.5 * 0.04, 0.002);
}

TEST(EffectDrawing, AStainMovesWithItsBody) {
  Document document = after(60, R"("emitters": [{"when": "burst", "count": 1, "spread": 0, "on_hit": "stick"}],
      "bodies": [{"type": "kinematic", "shape": {"type": "compound", "parts": [
        {"shape": {"type": "box", "size": [9, 1, 9]}, "position": [0, 2, 0]}]}, "velocity": [1, 0, 0]}])");
  const auto middle = [&] {
    const std::vector<QuadVertex> corners = ScenePainter().paint(document, kView, 1).effects.at(0).corners;
    return (corners.at(0).position + corners.at(3).position) / 2.0F;
  };
  const glm::vec3 before = middle();
  EXPECT_NEAR(before.y, 1.5, 1e-3);
  for (int step = 0; step < 30; ++step) document.step();
  EXPECT_LT(glm::distance(middle() - before, glm::vec3(0.5, 0, 0)), 1e-3);
}

TEST(EffectDrawing, ALiquidsSurfaceIsClosedAndHoldsItsVolume) {
  constexpr float kSpacing = 0.1F;
  std::vector<glm::vec3> drops{{9, 9, 9}};
  for (int i = 0; i < 40 * 40 * 40; ++i) {
    const glm::vec3 at = kSpacing * (glm::vec3(i % 40, i / 40 % 40, i / 1600) - 19.3F);
    if (glm::length(at) < 1.8F) drops.push_back(at);
  }
  const LiquidSurface surface = liquid_surface(drops, kSpacing);
  EXPECT_EQ(surface.spray, std::vector<std::uint32_t>{0});
  double volume = 0;
  glm::dvec3 area(0);
  for (std::size_t i = 0; i < surface.mesh.indices.size(); i += 3) {
    const auto corner = [&](int k) { return glm::dvec3(surface.mesh.vertices[surface.mesh.indices[i + k]].position); };
    volume += glm::dot(corner(0), glm::cross(corner(1), corner(2))) / 6;
    area += glm::cross(corner(1) - corner(0), corner(2) - corner(0));
  }
  EXPECT_LT(glm::length(area), 1e-4);
  EXPECT_NEAR(volume / (4 * std::numbers::pi / 3 * std::pow(1.8, 3)), 1, 0.05);
  for (const Vertex& vertex : surface.mesh.vertices)
    ASSERT_GT(glm::dot(vertex.normal, glm::normalize(vertex.position)), 0.9);
}

TEST(EffectDrawing, ASlowRendererDrawsDropsAndFewerParticles) {
  const Document document = after(
      1,
      R"("matter": [{"type": "liquid", "size": [1.5, 1.5, 1.5]}], "emitters": [{"when": "burst", "count": 100000}])");
  const DrawList low = ScenePainter().paint(document, kView, 1, Quality::Low);
  EXPECT_TRUE(low.batches.empty());
  EXPECT_NEAR(static_cast<double>(low.balls.size()), 6000, 300);
  EXPECT_LT(low.effects.at(0).dots.size(), 50000U);
  const DrawList high = ScenePainter().paint(document, kView, 1, Quality::High);
  EXPECT_EQ(high.batches.begin()->first.first.material, Material::Liquid);
  EXPECT_EQ(high.effects.at(0).dots.size(), 100000U);
}

TEST(EffectDrawing, ClicksGoRoundMarkersThatLieOnEachOther) {
  const Document document = after(0, R"("emitters": [{}], "fields": [{}, {"position": [1, 0, 0]}])");
  const World& world = document.world();
  const Thing emitter = world.all<EmitterId>()[0];
  const Thing field = world.all<ForceFieldId>()[0];
  EXPECT_EQ(pick_marker(world, kView, {403, 300}), emitter);
  EXPECT_EQ(pick_marker(world, kView, {403, 300}, {emitter}), field);
  EXPECT_EQ(pick_marker(world, kView, {403, 300}, {field}), emitter);
  EXPECT_FALSE(pick_marker(world, kView, {430, 300}));
}

TEST(MatterDrawing, MuchLiquidThatHasNotMovedYetIsDrawnAsDrops) {
  const Document document =
      after(0, R"("matter": [{"type": "liquid", "size": [3, 3, 3], "radius": 0.05, "cap": 30000}])");
  EXPECT_NEAR(ScenePainter().paint(document, kView, 1, Quality::Low).balls.size(), 6000, 600);
}

TEST(MatterDrawing, GrainsHaveAPreviewWhereTheyWouldGo) {
  const auto sand = std::make_shared<Document>(after(0, R"("matter": [{"points": [[0, 1, 0]]}])"));
  DrawList list{.view = kView};
  PreviewPainter().paint({sand, {2, 0, 0}}, list);
  EXPECT_EQ(list.balls.at(0).position, kView.relative({2, 1, 0}));
}

TEST(LinkDrawing, ASlackCableLiesOnAFloorAndHangsFreeBesideOrUnderIt) {
  const auto lowest = [](double x, double y) {
    Scene scene;
    scene.world.add(BodyDef{.type = BodyType::Static, .shape = Box{{20, 1, 20}}, .position = {0, -0.5, 0}});
    const ParticleId a = scene.world.add(ParticleDef{.position = {x - 1, y, 0}});
    const ParticleId b = scene.world.add(ParticleDef{.position = {x + 1, y, 0}});
    scene.world.add(LinkDef{.type = LinkType::Cable, .a = a, .b = b, .length = 6, .radius = 0.02F});
    float least = kUnlimited;
    for (const auto& [key, instances] : ScenePainter().paint(Document(std::move(scene)), kView, 1).batches) {
      for (const Instance& instance : instances) {
        if (key.first == Material::Plain) least = std::min(least, instance.position.y);
      }
    }
    return least;
  };
  EXPECT_NEAR(lowest(0, 1), 0.02, 1e-6);
  EXPECT_LT(lowest(15, 1), -1.5);
  EXPECT_NEAR(lowest(0, -2), lowest(15, 1) - 3, 1e-5);
}

TEST(Painting, DrawCallsDoNotGrowWithTheNumberOfBodies) {
  Scene scene;
  for (int i = 0; i < 500; ++i) {
    scene.world.add(BodyDef{.position = {3 * i, 0, 0}});
    scene.world.add(BodyDef{.shape = Hull{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, .position = {3 * i, 3, 0}});
  }
  const DrawList list = ScenePainter().paint(Document(std::move(scene)), kView, 1);
  ASSERT_EQ(list.batches.size(), 2U);
  for (const auto& batch : list.batches) EXPECT_EQ(batch.second.size(), 500U);
}

TEST(Painting, APictureLiesBetweenTwoSteps) {
  Document document(load_scene(
      {"", R"({"mulli": 1, "bodies": [{"type": "kinematic", "shape": {"type": "box"}, "velocity": [60, 0, 0]}]})"}));
  ScenePainter painter;
  painter.capture_poses(document);
  document.step();
  const DrawList list = painter.paint(document, kView, 0.25F);
  EXPECT_NEAR(list.batches.begin()->second.at(0).position.x, 0.25, 1e-5);
}

TEST(Painting, DrawCallsDoNotGrowWithTheNumberOfDifferentThings) {
  const auto calls = [](int count) {
    Scene scene;
    for (int i = 0; i < count; ++i) {
      const float size = 1 + 0.01F * static_cast<float>(i);
      scene.world.add(
          BodyDef{.shape = Hull{{{0, 0, 0}, {size, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, .position = {3 * i, 3, 0}});
      scene.world.add(ClothDef{.origin = {3 * i, 9, 0}, .resolution = {3, 3}});
      scene.world.add(EmitterDef{});
    }
    Document document(std::move(scene));
    for (int step = 0; step < 5; ++step) document.step();
    DrawList list = ScenePainter().paint(document, kView, 1);
    const auto corners = [&] {
      std::size_t sum = 0;
      for (const auto& [key, instances] : list.batches) sum += key.second->indices.size() * instances.size();
      return sum;
    };
    const std::size_t before = corners();
    list.merge();
    EXPECT_EQ(corners(), before);
    return list.batches.size() + list.effects.size();
  };
  EXPECT_EQ(calls(100), calls(20));
}

}  // namespace
}  // namespace mulli::app
