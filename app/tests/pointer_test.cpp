#include "tools/pointer.hpp"
#include "assets/presets.hpp"
#include "tests/editing.hpp"

#include <glm/geometric.hpp>

namespace mulli::app {
namespace {

class Pointing : public Editing {
 protected:
  Pointing() { workspace.view_size = {800, 600}; }

  [[nodiscard]] glm::vec2 pixel_of(const glm::dvec3& point) const { return workspace.view().project(point).value(); }

  /// From where the pointer is pressed, in one frame of so many steps.
  void drag(const glm::vec2& from, const glm::vec2& to, int steps) {
    pointer.press(Pointer::Button::Left, from, {});
    pointer.move(to);
    pointer.update();
    for (int left = steps; left > 0; --left) {
      pointer.before_step(left);
      document.step();
    }
    pointer.release(Pointer::Button::Left);
  }

  Pointer pointer{workspace};
};

TEST_F(Pointing, AThrownBodyKeepsTheHandsSpeed) {
  drag(pixel_of({0, 0.5, 0.5}), pixel_of({0, 3.5, 0.5}), 30);
  EXPECT_NEAR(world().velocity(named("box")).y, 6, 1);
  EXPECT_FALSE(world().grabbed_point());
  EXPECT_FALSE(document.modified());
  EXPECT_TRUE(document.selection().empty());
}

TEST_F(Pointing, ADragWhilePausedIsAnEdit) {
  workspace.playback.paused = true;
  drag(pixel_of({0, 0.5, 0.5}), pixel_of({-1, 2.5, 0.5}), 0);
  document.restart();
  EXPECT_LT(glm::distance(world().position(named("box")), {-1, 2.5, 0}), 1e-3);
  EXPECT_EQ(document.undo_label(), "move");
}

TEST_F(Pointing, AClickSelectsEvenATinyParticleAndTheFloorIsNothing) {
  const glm::vec2 beside = pixel_of({1.5, 2, 0}) + glm::vec2(5, 0);
  drag(beside, beside, 0);
  EXPECT_THAT(document.selection(), testing::ElementsAre(Thing(named<ParticleId>("bob"))));
  drag(pixel_of({2, 0, 3}), pixel_of({2, 0, 3}), 0);
  EXPECT_TRUE(document.selection().empty());
}

TEST_F(Pointing, AnAggregateIsPickedByARodAndMovesWhole) {
  workspace.playback.paused = true;
  edit(AddScene{part_source("braced-square"), {-2, 0, 0}});
  const AggregateId square = named<AggregateId>("square");
  drag(pixel_of({-2, 2, 0}), pixel_of({-2, 2, 0}), 0);
  EXPECT_THAT(document.selection(), testing::ElementsAre(Thing(square)));
  drag(pixel_of({-2, 2, 0}), pixel_of({-1, 2, 0}), 0);
  EXPECT_LT(glm::distance(bounds_of(world(), square).centre(), {-1, 1.5, 0}), 1e-3);
}

TEST_F(Pointing, TheCameraFollowsOnlyWhatAKeyDrives) {
  workspace.follow_driven(10);
  EXPECT_EQ(workspace.camera.target, glm::dvec3(0, 0.5, 0));
  document.play(HeldKeys(1));
  workspace.follow_driven(10);
  EXPECT_LT(glm::distance(workspace.camera.target, world().position(named("wheel"))), 1);
}

TEST_F(Pointing, ADragOnTheFloorOrbits) {
  const CameraDef before = workspace.camera;
  drag(pixel_of({2, 0, 3}), pixel_of({2, 0, 3}) + glm::vec2(100, 0), 0);
  EXPECT_EQ(workspace.camera.target, before.target);
  EXPECT_LT(workspace.camera.eye.x, -1);
  EXPECT_NEAR(glm::distance(workspace.camera.eye, before.target), 10, 1e-9);
}

}  // namespace
}  // namespace mulli::app
