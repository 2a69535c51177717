// Laying ropes, shaping cloth, and grabbing and cutting hair in a document.
#include "document/edit/transform.hpp"
#include "tests/support/pointer_tools.hpp"
#include "tools/support/cloth_making.hpp"

#include <glm/gtc/quaternion.hpp>

namespace mulli::app {
namespace {

class SoftTools : public PointerTools {
 protected:
  void open(const std::string& things) { open_on_floor(things, {0, 2, 6}); }

  /// Two weights of 3 kg and 2 kg hang at a height, on either side of a smooth beam that is 3 m up.
  void open_beam(const std::string& height) {
    open(R"(, {"type": "static", "shape": {"type": "cylinder", "radius": 0.3, "length": 1}, "position": [0, 3, 0],
               "rotation": [0.70711, 0, 0, 0.70711], "friction": 0}], "particles": [
      {"name": "heavy", "mass": 3, "position": [-0.6, )" +
         height + R"(, 0]},
      {"name": "light", "mass": 2, "position": [0.6, )" +
         height + ", 0]}]");
    use("Connect", "rope");
  }

  void expect_draped() {
    double top = 0;
    for (const ParticleId id : world().get(selected<AggregateId>()).particles) {
      EXPECT_GT(glm::distance(world().position(id), glm::dvec3(0, 3, 0)), 0.3);
      top = std::max(top, world().position(id).y);
    }
    EXPECT_NEAR(top, 3.33, 0.03);
    const auto heavy = find_named<ParticleId>(world(), "heavy");
    run(20);
    EXPECT_GT(world().velocity(heavy).y, -0.6 * 9.81 / 3) << "it falls freely";
  }

  void stroke(std::initializer_list<glm::dvec3> points) {
    pointer.press(Pointer::Button::Left, pixel_of(*points.begin()), {});
    for (const glm::dvec3& point : points) {
      pointer.move(pixel_of(point));
      pointer.update();
    }
    pointer.release(Pointer::Button::Left);
  }

  [[nodiscard]] double area_of(ClothId id) const {
    const std::vector<glm::dvec3> points = world().points(id);
    double area = 0;
    for (const glm::uvec3& at : world().triangles(id))
      area += glm::length(glm::cross(points[at.y] - points[at.x], points[at.z] - points[at.x])) / 2;
    return area;
  }

  [[nodiscard]] double lowest(HairId id) const {
    return std::ranges::min(world().points(id), {}, [](const glm::dvec3& point) { return point.y; }).y;
  }
};

TEST_F(SoftTools, ARopeThatIsDraggedOverABeamDrapesAndUndoesInOneStep) {
  open_beam("1.5");
  const std::string before = text();
  stroke({{-0.6, 1.5, 0}, {-0.9, 3, 0}, {-0.1, 3.2, 0}, {0.4, 3.8, 0}, {0.8, 3, 0}, {0.6, 1.5, 0}});
  expect_draped();
  document.undo();
  document.restart();
  EXPECT_EQ(text(), before);
}

TEST_F(SoftTools, ARopeGoesOverWhatIsClickedWithCtrl) {
  open_beam("1.5");
  click({-0.6, 1.5, 0});
  pointer.press(Pointer::Button::Left, pixel_of({0.1, 2.9, 0.5}), {.control = true});
  pointer.release(Pointer::Button::Left);
  click({0.6, 1.5, 0});
  expect_draped();
}

TEST_F(SoftTools, ARopeGoesOverWhatIsBetweenItsEnds) {
  open_beam("2.9");
  click({-0.6, 2.9, 0});
  click({0.6, 2.9, 0});
  EXPECT_FALSE(world().get(selected<AggregateId>()).path.empty());
  for (const ParticleId id : world().get(selected<AggregateId>()).particles)
    EXPECT_GT(glm::distance(world().position(id), glm::dvec3(0, 3, 0)), 0.3);
}

TEST_F(SoftTools, ADrawnClothHasItsOutlineWhenItIsTurnedAndCut) {
  open("]");
  use("Draw", "cloth");
  for (const glm::dvec3& corner : {glm::dvec3(-1, 1, 0), {1, 1, 0}, {0.5, 3, 0}, {0.5, 3, 0}}) click(corner);
  const auto sail = selected<ClothId>();
  EXPECT_NEAR(area_of(sail), 2, 0.03);
  document.edit(transformed(world(), {sail}, {.rotation = glm::angleAxis(0.5F, glm::vec3(0, 1, 0))}, "turn"));
  document.edit(SetField{{sail}, "resolution", glm::ivec2(30, 30)});
  EXPECT_NEAR(area_of(sail), 2, 0.03);
  use("Cut");
  stroke({{-2, 1.52, 0}, {2, 1.52, 0}});
  for (const glm::uvec3& at : world().triangles(sail)) {
    const std::vector<glm::dvec3> points = world().points(sail);
    const auto is_above = [&](std::uint32_t index) { return pixel_of(points[index]).y < pixel_of({0, 1.52, 0}).y; };
    ASSERT_TRUE(is_above(at.x) == is_above(at.y) && is_above(at.x) == is_above(at.z));
  }
  EXPECT_GT(area_of(sail), 1.7);
}

TEST_F(SoftTools, ABodyTurnsIntoACushionThatCollapsesWhenItIsCut) {
  for (const char* shape : {R"({"type": "box", "size": [1, 0.6, 1]})", R"({"type": "sphere", "radius": 0.3})"}) {
    open(R"(, {"name": "it", "position": [0, 0.35, 0], "shape": )" + std::string(shape) + "}]");
    const ClothId cushion = turn_into_cloth(document, find_named(world(), "it"));
    const auto top = [&] { return bounds_of(world(), cushion).max.y; };
    run(60);
    EXPECT_GT(top(), 0.45) << shape;
    use("Cut");
    stroke({{-1, 0.3, 0}, {1, 0.3, 0}});
    run(90);
    EXPECT_LT(top(), 0.35) << shape;
  }
}

TEST_F(SoftTools, WaterThatIsAddedOnATankLandsInIt) {
  for (const glm::dvec3& pointed : {glm::dvec3(0, 0.3, 0.54), {0.75, 0.7, 0.54}, {-0.7, 0.1, 0.54}}) {
    open("]");
    document.edit(AddScene{part_source("tank")});
    use_part("water");
    const auto count_outside = [&] {
      std::ptrdiff_t outside = 0;
      for (const MatterId id : world().all<MatterId>()) {
        outside += std::ranges::count_if(world().points(id), [](const glm::dvec3& drop) {
          return std::abs(drop.x) > 0.75 || std::abs(drop.z) > 0.5 || drop.y < 0.04;
        });
      }
      return outside;
    };
    for (int block = 0; block < 2; ++block) {
      click(pointed);
      EXPECT_GT(world().points(selected<MatterId>()).size(), 2700U) << "of 14³";
      EXPECT_EQ(count_outside(), 0);
      run(15);
      EXPECT_LT(count_outside(), 55) << "which is 1%, for the spray";
    }
  }
}

TEST_F(SoftTools, HairIsPulledAndCutAndARestartRegrowsIt) {
  open(R"(, {"name": "head", "type": "static", "shape": {"type": "sphere", "radius": 0.2}, "position": [0, 2.5, 0]}],
       "hair": [{"body": "head", "length": 1, "strands": 200, "spread": 1.6, "stiffness": 0.05}])");
  const HairId hair = world().all<HairId>().at(0);
  workspace.playback.paused = false;
  run(120);
  use("Grab");
  drag(pixel_of({0.18, 1.9, 0}), pixel_of({0.9, 2.4, 0}), 40);
  EXPECT_GT(bounds_of(world(), hair).max.x, 0.6);
  run(150);
  use("Cut");
  stroke({{-1, 2.1, 0}, {1, 2.1, 0}});
  run(30);
  EXPECT_NEAR(lowest(hair), 2.1, 0.06);
  EXPECT_EQ(load_scene({"", text()}).world.get(hair).remaining, world().get(hair).remaining);
  document.restart();
  EXPECT_TRUE(world().get(hair).remaining.empty());
}

}  // namespace
}  // namespace mulli::app
