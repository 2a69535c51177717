#include "document/edit/connections.hpp"
#include "document/edit/field_edit.hpp"
#include "document/selection_ops.hpp"
#include "tests/support/pointer_tools.hpp"

#include <glm/geometric.hpp>

namespace mulli::app {
namespace {

TEST_F(PointerTools, AThrownBodyKeepsTheHandsSpeed) {
  drag(pixel_of({0, 0.5, 0.5}), pixel_of({0, 3.5, 0.5}), 30);
  EXPECT_NEAR(world().velocity(named("box")).y, 6, 1);
  EXPECT_FALSE(world().grabbed_point());
  EXPECT_FALSE(document.modified());
  EXPECT_TRUE(document.selection().empty());
}

TEST_F(PointerTools, ADragWhilePausedIsAnEdit) {
  workspace.playback.paused = true;
  drag(pixel_of({0, 0.5, 0.5}), pixel_of({-1, 2.5, 0.5}), 0);
  document.restart();
  EXPECT_LT(glm::distance(world().position(named("box")), {-1, 2.5, 0}), 1e-3);
  EXPECT_EQ(document.undo_label(), "move");
}

TEST_F(PointerTools, ALongDragEndsAsOneEditAndDoesNotCopyTheWorldInEachFrame) {
  workspace.playback.paused = true;
  const glm::vec2 from = pixel_of({-3, 3, 0.5});
  drag(from, from + glm::vec2(100, 0), 0);
  const std::string in_one_frame = text();
  document.undo();

  const std::uint64_t copies = document.timeline().simulation().world_copies();
  pointer.press(Pointer::Button::Left, from, {});
  for (int frame = 1; frame <= 50; ++frame) {
    pointer.move(from + glm::vec2(2 * frame, 0));
    pointer.update();
  }
  pointer.release(Pointer::Button::Left);
  EXPECT_EQ(text(), in_one_frame);
  EXPECT_LE(document.timeline().simulation().world_copies() - copies, 2U);
  document.undo();
  EXPECT_FALSE(document.modified());
}

TEST_F(PointerTools, AClickSelectsEvenATinyParticleAndTheFloorIsNothing) {
  const glm::vec2 beside = pixel_of({1.5, 2, 0}) + glm::vec2(5, 0);
  drag(beside, beside, 0);
  EXPECT_THAT(document.selection(), testing::ElementsAre(Thing(named<ParticleId>("bob"))));
  drag(pixel_of({2, 0, 3}), pixel_of({2, 0, 3}), 0);
  EXPECT_TRUE(document.selection().empty());
}

TEST_F(PointerTools, AnAggregateIsPickedByARodAndMovesWhole) {
  workspace.playback.paused = true;
  edit(AddScene{part_source("braced-square"), {-2, 0, 0}});
  const AggregateId square = named<AggregateId>("square");
  drag(pixel_of({-2, 2, 0}), pixel_of({-2, 2, 0}), 0);
  EXPECT_THAT(document.selection(), testing::ElementsAre(Thing(square)));
  drag(pixel_of({-2, 2, 0}), pixel_of({-1, 2, 0}), 0);
  EXPECT_LT(glm::distance(bounds_of(world(), square).centre(), {-1, 1.5, 0}), 1e-3);
}

TEST_F(PointerTools, TheCameraFollowsOnlyWhatAKeyDrives) {
  workspace.follow_driven(10);
  EXPECT_EQ(workspace.camera.target, glm::dvec3(0, 0.5, 0));
  document.interact(KeySet(1));
  workspace.follow_driven(10);
  EXPECT_EQ(workspace.camera.target, glm::dvec3(0, 0.5, 0));  // the wheel is hinged to the world
  edit(field_edit(world(), {named<JointId>("axle")}, "b", named("ball")));
  workspace.follow_driven(10);
  EXPECT_LT(glm::distance(workspace.camera.target, world().position(named("ball"))), 1);
}

TEST_F(PointerTools, ADragOnTheFloorOrbits) {
  const CameraDef before = workspace.camera;
  drag(pixel_of({2, 0, 3}), pixel_of({2, 0, 3}) + glm::vec2(100, 0), 0);
  EXPECT_EQ(workspace.camera.target, before.target);
  EXPECT_LT(workspace.camera.eye.x, -1);
  EXPECT_NEAR(glm::distance(workspace.camera.eye, before.target), 10, 1e-9);
}

TEST_F(PointerTools, EachPartLandsWhereItsPreviewWasAndIsOneUndoStep) {
  const std::string first = text();
  for (const std::string& part : part_names()) {
    SCOPED_TRACE(part);
    use_part(part);
    pointer.move(pixel_of({0, 0, 5}));
    const PlacementPreview preview = pointer.annotations(true).preview.value();
    const Bounds promised = bounds_of(preview.things->world(), all_things(preview.things->world()));
    click({0, 0, 5});
    const Bounds landed = bounds_of(world(), std::vector(document.selection().begin(), document.selection().end()));
    EXPECT_LT(glm::distance(landed.centre(), promised.centre() + preview.offset), 0.05);
    document.undo();
    drag(pixel_of({0, 0, 5}), pixel_of({0.4, 0, 5}), 0);
    document.undo();
    ASSERT_EQ(text(), first);
  }
}

TEST_F(PointerTools, ADraggedBoxGetsItsSizeAndRestsOnWhatIsUnderThePointer) {
  workspace.camera.eye.y = 5;
  use_part("box");
  drag(pixel_of({0, 1, 0}), pixel_of({0.2, 1, 0}), 0);
  const BodyDef box = world().get(selected<BodyId>());
  EXPECT_NEAR(std::get<Box>(box.shape).size.x, 0.4, 1e-6);
  EXPECT_LT(glm::distance(box.position, {0, 1.2, 0}), 1e-3);
}

TEST_F(PointerTools, EachKindOfConnectionHoldsABallFromAPointInTheAir) {
  for (const char* kind : {"spring", "rod", "cable", "rope", "hinge", "ball", "weld"}) {
    SCOPED_TRACE(kind);
    use("Connect", kind);
    click({3, 5.5, 0});
    click({3, 4, 0});
    run(90);
    EXPECT_NEAR(world().position(named("ball")).y, 3.95, 0.2);
    document.undo();
    EXPECT_FALSE(document.modified());
  }
}

TEST_F(PointerTools, TheGizmosMoveTurnAndSizeInRoundStepsAndEscTakesADragBack) {
  workspace.camera.eye = {2, 3, 9};
  const BodyId wheel = named("wheel");
  document.select({wheel});
  use("Arrange", "move");
  drag(mark(kAxisColors[0], 1), mark(kAxisColors[0], 1) + pixel_of({-1.98, 3, 0}) - pixel_of({-3, 3, 0}), 0);
  EXPECT_EQ(world().position(wheel), glm::dvec3(-2, 3, 0));
  use("Arrange", "turn");
  drag(mark(kAxisColors[2], 6), mark(kAxisColors[2], 18) + 2.0F, 0);
  EXPECT_LT(glm::distance(world().rotation(wheel) * glm::vec3(0, 1, 0), {-1, 0, 0}), 1e-6F);
  use("Arrange", "size");
  drag(mark(kAxisColors[1]), pixel_of({-3.01, 3, 0}), 0);
  EXPECT_NEAR(std::get<Cylinder>(world().get(wheel).shape).length, 1.5, 1e-6);
  EXPECT_NEAR(bounds_of(world(), wheel).max.x, -1.5, 1e-5);

  const std::string before = text();
  pointer.press(Pointer::Button::Left, mark(palette::kPointer), {});
  pointer.move({700, 10});
  pointer.update();
  EXPECT_NE(text(), before);
  pointer.cancel();
  EXPECT_EQ(text(), before);
  const glm::dvec3 left_at = world().position(wheel);
  run(30);
  EXPECT_LT(glm::distance(world().position(wheel), left_at), 0.01);  // the hinge moved with the wheel
}

TEST_F(PointerTools, ABoxSelectsWhatIsInIt) {
  use("Arrange");
  drag(pixel_of({1, 5, 0}), pixel_of({4, 1.5, 0}), 0);
  EXPECT_THAT(document.selection(),
              testing::UnorderedElementsAre(Thing(named("ball")), Thing(named<ParticleId>("bob"))));
}

TEST_F(PointerTools, ASketchedFrameStandsOnlyWhenItIsBraced) {
  for (const bool braced : {false, true}) {
    document = Document(load_scene({"", R"({"mulli": 1, "world": {"planar": true, "gravity": [1, -9.8, 0]},
      "bodies": [{"type": "static", "shape": {"type": "box", "size": [50, 1, 50]}, "position": [0, -0.5, 0]}]})"}));
    use("Sketch");
    for (const glm::dvec3 point : {glm::dvec3(0, 0.02, 0), {1, 0.02, 0}, {1, 1, 0}, {0, 1, 0}, {0, 0.06, 0}})
      click(point);
    ASSERT_EQ(world().all<LinkId>().size(), 4U);
    if (braced) brace(document, document.selection());
    run(180);
    EXPECT_EQ(bounds_of(world(), all_except_floors(world())).max.y > 1, braced);
  }
}

TEST_F(PointerTools, ASketchStandsOnTerrainAndRisesBeforeIt) {
  document = Document(load_scene({"", R"({"mulli": 1, "bodies": [{"type": "static", "shape": {"type": "mesh",
    "vertices": [[-9, -3, 9], [9, -3, 9], [0, 3, -9]], "triangles": [[0, 1, 2]]}}]})"}));
  use("Sketch");
  for (const glm::dvec3 point : {glm::dvec3(-1, -0.5, 1.5), {1, -0.5, 1.5}, {0, 1, 1.5}}) click(point);
  const std::vector<ParticleId> made = world().all<ParticleId>();
  ASSERT_EQ(made.size(), 3U);
  EXPECT_EQ(world().all<LinkId>().size(), 2U);
  EXPECT_NEAR(glm::distance(world().position(made[0]), {-1, -0.5, 1.5}), world().get(made[0]).radius, 0.01);
  EXPECT_LT(glm::distance(world().position(made[2]), {0, 1, 1.5}), 0.1);
}

TEST_F(PointerTools, APinHoldsAndASecondClickLetsGo) {
  use("Pin");
  for (const glm::dvec3 point : {glm::dvec3(3, 4, 0.5), {1.5, 2, 0}}) {
    const std::string before = text();
    click(point);
    EXPECT_NE(text(), before);
    click(point);
    EXPECT_EQ(text(), before);
  }
  click({3, 4, 0.5});
  run(60);
  EXPECT_GT(world().position(named("ball")).y, 3.3);
}

TEST_F(PointerTools, AThrusterLiftsItsBodyWhileItsKeyIsHeld) {
  use("Attach", "thruster");
  workspace.camera.eye = {3, 0.5, 5};
  click({3, 3.5, 0.05});
  document.interact(KeySet(1));
  run(20);
  EXPECT_GT(world().velocity(named("ball")).y, 0.5);
}

TEST_F(PointerTools, InteractionToolsActOnThisRunOnly) {
  const std::string first = text();
  const auto box_moves = [&](const char* tool, const glm::vec2& from, const glm::vec2& to) {
    document.restart();
    use(tool);
    drag(from, to, 30);
    run(30);
    return glm::distance(world().position(named("box")), {0, 0.5, 0});
  };
  EXPECT_LT(box_moves("Cut", {1, 1}, {9, 9}), 1e-3);
  EXPECT_GT(box_moves("Shoot", pixel_of({0, 0.9, 0.5}), pixel_of({0, 0.9, 0.5})), 0.02);
  EXPECT_GT(box_moves("Explode", pixel_of({0.4, 0.1, 0.5}), pixel_of({0.4, 0.1, 0.5})), 1);
  EXPECT_GT(box_moves("Blow", pixel_of({-0.4, 0.5, 0.5}), pixel_of({2, 0.5, 0.5})), 0.3);
  box_moves("Pour", pixel_of({0, 0, 5}), pixel_of({0, 0, 5}));
  EXPECT_GT(world().points(world().all<MatterId>().at(0)).size(), 50U);
  EXPECT_TRUE(world().all<EmitterId>().empty());
  EXPECT_FALSE(document.modified());
  document.restart();
  EXPECT_EQ(text(), first);
}

TEST_F(PointerTools, ADragThatBeginsBesideAClothBlowsOnIt) {
  run(300);
  const ClothId sheet = named<ClothId>("sheet");
  const glm::dvec3 middle = bounds_of(world(), sheet).centre();
  use("Blow");
  drag(pixel_of(middle + glm::dvec3(-1.5, 0, 0)), pixel_of(middle + glm::dvec3(2, 0, 0)), 60);
  EXPECT_GT(bounds_of(world(), sheet).centre().x, middle.x + 0.02);
}

TEST_F(PointerTools, AStrokeCutsLinksAndPartsACloth) {
  run(300);
  use("Cut");
  drag(pixel_of({-0.5, 2.6, -4}), pixel_of({1.5, 2.6, -4}), 60);
  const Bounds sheet = bounds_of(world(), named<ClothId>("sheet"));
  EXPECT_GT(sheet.max.y, 2.99);
  EXPECT_LT(sheet.min.y, 1);
  document.restart();
  drag(pixel_of({1, 2, 0}), pixel_of({1.5, 1, 0}), 0);
  EXPECT_FALSE(named<LinkId>("tie"));
}

}  // namespace
}  // namespace mulli::app
