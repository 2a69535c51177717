// Drawing, slicing, subtracting and breaking bodies in a document.
#include "document/arrange/mirror.hpp"
#include "document/edit/shape_edits.hpp"
#include "document/selection_ops.hpp"
#include "tests/support/pointer_tools.hpp"
#include "tools/support/carving.hpp"

#include <mulli/internal/saved_run.hpp>

#include <numbers>

namespace mulli::app {
namespace {

class ShapeTools : public PointerTools {
 protected:
  ShapeTools() { open_on_floor("]", {0, 2, 10}); }

  void draw_corners(const char* kind, std::initializer_list<glm::dvec3> corners) {
    use("Draw", kind);
    for (const glm::dvec3& corner : corners) click(corner);
    click(*std::rbegin(corners));
  }

  BodyId create_body(const BodyDef& def) {
    const auto id = std::get<BodyId>(document.edit(Create{"add", {def}}).front());
    document.end_gesture();
    return id;
  }

  [[nodiscard]] double volume(BodyId id) const { return world().mass(id) / world().get(id).density; }
};

TEST_F(ShapeTools, AnOutlineIsPulledIntoASlabOrSpunIntoAVessel) {
  draw_corners("slab", {{0, 1, 0}, {0, 3, 0}, {1, 3, 0}, {1, 2, 0}, {3, 2, 0}, {3, 1, 0}});
  EXPECT_NEAR(volume(selected<BodyId>()), 4 * 0.5, 1e-4);
  draw_corners("spun", {{-3, 0, 0}, {-2, 0, 0}, {-2, 1, 0}, {-2.2, 1, 0}, {-2.2, 0.2, 0}, {-3, 0.2, 0}});
  EXPECT_NEAR(volume(selected<BodyId>()) / (std::numbers::pi * (1 - 0.64 * 0.8)), 1, 0.01);
  const BodyId ball = create_body({.shape = Sphere{0.1F}, .position = {-3, 2, 0}});
  run(90);
  EXPECT_NEAR(world().position(ball).y, 0.3, 0.01);
  const std::string before = text();
  EXPECT_THROW(draw_corners("slab", {{0, 1, 0}, {1, 2, 0}, {0, 2, 0}, {1, 1, 0}}), Error);
  EXPECT_EQ(text(), before);
}

TEST_F(ShapeTools, AFreehandLoopGivesTheAreaThatItEncloses) {
  use("Draw", "slab");
  pointer.press(Pointer::Button::Left, pixel_of({1, 2, 0}), {});
  for (int i = 1; i <= 64; ++i) {
    pointer.move(pixel_of({std::cos(0.1 * i), 2 + std::sin(0.1 * i), 0}));
    pointer.update();
  }
  pointer.release(Pointer::Button::Left);
  EXPECT_NEAR(volume(selected<BodyId>()) / (0.5 * std::numbers::pi), 1, 0.04);
}

// A solid ball that rolls down by h reaches √(10gh/7).
TEST_F(ShapeTools, AMarbleRollsDownADrawnTrackOrTube) {
  for (const char* kind : {"track", "tube"}) {
    draw_corners(kind, {{-4, 3, 0}, {-1, 1, 0}, {3, 1, 0}});
    const BodyId marble = create_body({.shape = Sphere{0.08F}, .position = {-3.8, 2.74, 0}});
    for (int step = 0; step < 200 && world().position(marble).x < 2; ++step) run(1);
    EXPECT_NEAR(world().position(marble).y, 0.88, 0.01);
    EXPECT_NEAR(world().velocity(marble).x / std::sqrt(10 * 9.81 * 1.86 / 7), 1, 0.05);
    document.undo();
    document.undo();
  }
}

TEST_F(ShapeTools, AStrokeSlicesOnlyTheBodiesThatItCrossesWholeAndUndoJoinsThem) {
  const BodyId block = create_body({.name = "block", .position = {0, 2, 0}, .mass = 8});
  create_body({.position = {2, 2, 0}});
  const std::string before = text();
  use("Cut");
  drag(pixel_of({-2, 2, 0}), pixel_of({2, 2, 0}), 0);
  ASSERT_EQ(world().all<BodyId>().size(), 4U);
  const BodyId other = world().all<BodyId>().back();
  EXPECT_NEAR(world().mass(block), 4, 0.01);
  EXPECT_NEAR(world().mass(other), 4, 0.01);
  EXPECT_NEAR(std::abs(world().position(block).y - world().position(other).y), 0.5, 0.002);
  EXPECT_EQ(world().get(other).color, world().get(block).color);
  document.undo();
  EXPECT_EQ(text(), before);
}

TEST_F(ShapeTools, ACylinderThatIsSubtractedLeavesAHoleThatABallFallsThrough) {
  const BodyId plate = create_body({.type = BodyType::Static, .shape = Box{{2, 0.2F, 2}}, .position = {0, 1, 0}});
  const BodyId drill = create_body({.shape = Cylinder{0.3F, 1}, .position = {0.4, 1, 0}});
  EXPECT_EQ(subtract(document, {plate, drill}), plate);
  EXPECT_FALSE(world().contains(drill));
  const BodyId through = create_body({.shape = Sphere{0.28F}, .position = {0.4, 2, 0}});
  const BodyId beside = create_body({.shape = Sphere{0.28F}, .position = {-0.4, 2, 0}});
  run(60);
  EXPECT_NEAR(world().position(through).y, 0.28, 0.01);
  EXPECT_NEAR(world().position(beside).y, 1.38, 0.01);
}

TEST_F(ShapeTools, EveryShapeConvertsToEveryOtherAndIsScaledMirroredAndWelded) {
  for (std::size_t from = 0; from < kShapeWords.size(); ++from) {
    const Shape shape = convert_shape(Box{}, from);
    for (std::size_t to = 0; to < kShapeWords.size(); ++to) EXPECT_EQ(convert_shape(shape, to).index(), to);
    EXPECT_NEAR(bounds_of(scaled(shape, glm::vec3(2))).size().x / bounds_of(shape).size().x, 2, 1e-5) << from;
  }
  const BodyId stairs = create_body({.shape = Stairs{}, .position = {0, 1, 0}});
  const double centre = world().position(stairs).x;
  edit(mirrored(world(), {stairs}, 0));
  EXPECT_NEAR(world().position(stairs).x, -centre, 1e-4);
  const BodyId ring = create_body({.shape = Ring{}, .position = {0, 3, 0}, .mass = 5});
  const float mass = world().mass(stairs) + 5;
  EXPECT_NEAR(world().mass(weld(document, {stairs, ring})), mass, 0.01);
}

TEST_F(ShapeTools, WhatBreaksIsWholeAgainAfterARewindARestartAndInTheStartOfItsFile) {
  document = Document(load_scene(preset_source("window-and-vase")));
  const std::size_t whole = world().all<BodyId>().size();
  run(90);
  EXPECT_GT(world().all<BodyId>().size(), whole + 30);
  const std::uint64_t hash = world().hash();
  document.seek(10);
  EXPECT_EQ(world().all<BodyId>().size(), whole);
  document.seek(90);
  EXPECT_EQ(world().hash(), hash);
  create_body({.name = "later", .position = {9, 1, 9}});
  edit(Remove{{world().all<BodyId>().at(whole)}});
  const SceneSource saved{"saved",
                          internal::write_run(Simulation(document.timeline().simulation().checkpoint()).take_run())};
  const World start = load_scene_start(saved).world;
  EXPECT_EQ(start.all<BodyId>().size(), whole + 1);
  EXPECT_EQ(start.get(find_named(start, "pane")).strength, 10);
  document.restart();
  EXPECT_EQ(world().all<BodyId>().size(), whole + 1);
}

TEST_F(ShapeTools, ACableIsCutWhereItRunsAndNotBetweenItsEnds) {
  const BodyId left = create_body({.shape = Sphere{0.1F}, .position = {-2, 1, 0}});
  const BodyId right = create_body({.shape = Sphere{0.1F}, .position = {2, 1, 0}});
  document.edit(
      Create{"add", {LinkDef{.type = LinkType::Cable, .a = left, .b = right, .via = {{.position = {0, 4, 0}}}}}});
  use("Cut");
  drag(pixel_of({0, 0.5, 0}), pixel_of({0, 1.5, 0}), 0);
  EXPECT_EQ(world().all<LinkId>().size(), 1U);
  drag(pixel_of({-2, 2.5, 0}), pixel_of({0, 2.5, 0}), 0);
  EXPECT_TRUE(world().all<LinkId>().empty());
}

TEST_F(ShapeTools, TheNutSinksByOnePitchInEachTurn) {
  document = Document(load_scene(preset_source("nut-and-bolt")));
  run(60);
  const double start = world().position(named("nut")).y;
  double angle = 0;
  for (int step = 0; step < 240; ++step) {
    run(1);
    angle += world().angular_velocity(named("nut")).y / 60;
  }
  EXPECT_LT(angle, -2 * std::numbers::pi);
  EXPECT_NEAR(world().position(named("nut")).y - start, 0.2 * angle / (2 * std::numbers::pi), 0.01);
}

TEST_F(ShapeTools, TheMarbleRunEndsWithItsMarblesInTheBowl) {
  document = Document(load_scene(preset_source("marble-run")));
  run(900);
  for (const char* marble : {"marble 1", "marble 2"})
    EXPECT_LT(glm::distance(world().position(named(marble)), world().position(named("bowl"))), 0.5) << marble;
}

}  // namespace
}  // namespace mulli::app
