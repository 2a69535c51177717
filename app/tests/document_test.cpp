#include "document/document.hpp"
#include "assets/presets.hpp"
#include "document/bounds.hpp"
#include "document/things.hpp"
#include "document/transfer.hpp"
#include "scene/temporary_folder.hpp"
#include "tools/pointer.hpp"

#include <gmock/gmock.h>
#include <glm/geometric.hpp>

#include <random>

namespace mulli::app {
namespace {

constexpr const char* kScene = R"({"mulli": 1, "camera": {"eye": [0, 0.5, 10], "target": [0, 0.5, 0]},
  "bodies": [
    {"name": "floor", "type": "static", "shape": {"type": "box", "size": [50, 1, 50]}, "position": [0, -0.5, 0]},
    {"name": "box", "shape": {"type": "box"}, "position": [0, 0.5, 0]},
    {"name": "ball", "shape": {"type": "sphere"}, "position": [3, 4, 0]},
    {"name": "wheel", "shape": {"type": "cylinder"}, "position": [-3, 3, 0]}],
  "particles": [{"name": "bob", "position": [1.5, 2, 0], "radius": 0.01}],
  "cloths": [{"name": "sheet", "origin": [0, 3, -4], "resolution": [5, 5], "pins": [[0, 0], [4, 0]]}],
  "joints": [{"name": "axle", "type": "hinge", "a": "wheel", "anchor": [-3, 3, 0]}],
  "links": [{"name": "tie", "a": "bob", "b": "box"}],
  "controls": [{"key": "up", "joint": "axle", "motor_speed": 2, "motor_force": 1e4}]})";

class Editing : public testing::Test {
 protected:
  [[nodiscard]] const World& world() const { return document.world(); }
  [[nodiscard]] std::string text() const { return write_scene(document.timeline().simulation().scene()); }

  template <class IdType = BodyId>
  [[nodiscard]] IdType named(const std::string& name) const {
    for (const IdType id : world().all<IdType>()) {
      if (world().get(id).name == name) return id;
    }
    return {};
  }

  void run(int steps) {
    for (int step = 0; step < steps; ++step) document.step();
  }

  void edit(const Edit& change) {
    document.edit(change);
    document.end_gesture();
  }

  Workspace workspace{load_scene({"scene", kScene})};
  Document& document = workspace.document;
};

TEST_F(Editing, AReplayGivesTheSameHashAtEveryStep) {
  std::vector<std::uint64_t> hashes;
  for (int step = 0; step < 150; ++step) {
    if (step == 10) document.play(Grab{named("box"), {0.3, 0.9, 0.5}});
    if (step > 10 && step < 70) document.play(MoveGrab{{0.03 * step, 1 + 0.02 * step, 0}});
    if (step == 30) edit(SetField{all_things(world()), "restitution", 0.7F});
    if (step == 45) document.play(HeldKeys(1));
    if (step == 60) edit(AddScene{{"more", R"({"mulli": 1, "particles": [{}]})"}, {0, 5, 0}});
    if (step == 70) document.play(ReleaseGrab{});
    if (step == 95) edit(Remove{{named("ball")}});
    hashes.push_back(world().hash());
    document.step();
  }
  document.seek(0);
  for (const std::uint64_t hash : hashes) {
    ASSERT_EQ(world().hash(), hash) << world().step_count();
    document.step();
  }
  for (const std::uint64_t step : {149, 59, 60, 61, 5, 95, 94}) {
    document.seek(step);
    EXPECT_EQ(world().hash(), hashes[step]) << step;
  }
}

TEST_F(Editing, RestartKeepsEditsAndForgetsPlay) {
  document.play(Grab{named("box"), {0, 1, 0}});
  document.play(MoveGrab{{0, 3, 0}});
  run(40);
  edit(SetField{{named("ball")}, "restitution", 0.9F});
  edit(SetSceneField{"gravity", glm::vec3(0, -1, 0)});
  document.restart();
  EXPECT_EQ(world().step_count(), 0U);
  EXPECT_EQ(world().position(named("box")), glm::dvec3(0, 0.5, 0));
  EXPECT_EQ(world().position(named("ball")), glm::dvec3(3, 4, 0));
  EXPECT_EQ(world().get(named("ball")).restitution, 0.9F);
  EXPECT_EQ(world().settings().gravity.y, -1);
  EXPECT_FALSE(world().grabbed_point());
}

TEST_F(Editing, RestartKeepsAnEditOfAJointThatTookABrokenOnesSlot) {
  edit(SetField{{named<JointId>("axle")}, "break_force", 1.0F});
  run(5);
  ASSERT_FALSE(named<JointId>("axle"));
  edit(AddScene{{"more", R"({"mulli": 1, "bodies": [{"name": "new", "shape": {"type": "box"}}],
                             "joints": [{"name": "pivot", "a": "new"}]})"}, {0, 9, 0}});
  edit(SetField{{named<JointId>("pivot")}, "cone", std::optional(0.5F)});
  document.restart();
  EXPECT_EQ(world().get(named<JointId>("pivot")).cone, 0.5F);
  EXPECT_EQ(world().get(named<JointId>("axle")).cone, std::nullopt);
}

TEST_F(Editing, UndoReturnsTheWholeWorldToTheMomentBefore) {
  run(20);
  const std::uint64_t before = world().hash();
  document.pick(named("box"), false);
  edit(Remove{{named("box")}});
  EXPECT_TRUE(document.selection().empty());
  EXPECT_FALSE(named<LinkId>("tie"));
  run(20);
  const std::uint64_t after = world().hash();
  document.undo();
  EXPECT_EQ(world().hash(), before);
  EXPECT_TRUE(named<LinkId>("tie"));
  EXPECT_FALSE(document.modified());
  document.redo();
  EXPECT_EQ(world().hash(), after);
  EXPECT_TRUE(document.modified());
}

TEST_F(Editing, OneDragOfASliderIsOneUndoStep) {
  for (const float value : {0.1F, 0.2F, 0.3F}) document.edit(SetField{{named("box")}, "friction", value});
  document.end_gesture();
  edit(SetField{{named("box")}, "friction", 0.9F});
  document.undo();
  EXPECT_EQ(world().get(named("box")).friction, 0.3F);
  document.undo();
  EXPECT_EQ(world().get(named("box")).friction, 0.5F);
  EXPECT_EQ(document.undo_label(), "");
}

TEST_F(Editing, UndoingRandomWorkGivesTheFirstScene) {
  const std::string first = text();
  std::mt19937 random(1);
  for (int turn = 0; turn < 120; ++turn) {
    const std::vector<Thing> things = all_things(world());
    const Thing thing = things.at(random() % things.size());
    switch (random() % 7) {
      case 0: edit(SetField{{thing}, "friction", static_cast<float>(random() % 10) / 10}); break;
      case 1: edit(things.size() > 4 ? Edit(Remove{{thing}}) : add_nearby(world(), {"scene", kScene}, {0, 0, 0})); break;
      case 2: document.undo(); break;
      case 3: document.redo(); break;
      case 4: document.seek(random() % (document.timeline().last_step() + 1)); break;
      default: run(static_cast<int>(random() % 20));
    }
  }
  while (!document.undo_label().empty()) document.undo();
  document.restart();
  EXPECT_EQ(text(), first);
}

TEST_F(Editing, ARefusedEditChangesNothing) {
  const std::string before = text();
  EXPECT_THROW(edit(SetField{{named("box"), named("ball")}, "shape", Shape(Sphere{-1})}), Error);
  EXPECT_THROW(edit(SetField{{named("box")}, "name", std::string("bob")}), Error);
  EXPECT_EQ(text(), before);
  EXPECT_EQ(document.undo_label(), "");
  EXPECT_FALSE(document.modified());
}

TEST_F(Editing, PlayInThePastLetsGoAndKeepsLaterEditsForUndo) {
  document.play(Grab{named("box"), {0, 1, 0}});
  run(20);
  edit(Remove{{named("ball")}});
  document.seek(10);
  document.play(HeldKeys(1));
  EXPECT_FALSE(world().grabbed_point());
  EXPECT_EQ(document.timeline().last_step(), 10U);
  EXPECT_TRUE(named("ball"));
  document.undo();
  EXPECT_FALSE(named("ball"));
}

TEST_F(Editing, AClothCutAgainKeepsItsCornerPins) {
  run(5);
  edit(SetField{{named<ClothId>("sheet")}, "resolution", glm::ivec2(9, 3)});
  EXPECT_THAT(world().get(named<ClothId>("sheet")).pins, testing::UnorderedElementsAre(glm::ivec2(0, 0), glm::ivec2(8, 0)));
}

TEST_F(Editing, AKeyDrivesAMotorOnlyWhileHeldAndIsNotSaved) {
  const TemporaryFolder folder;
  document.play(HeldKeys(1));
  run(30);
  EXPECT_NEAR(world().angular_velocity(named("wheel")).y, 2, 0.01);
  EXPECT_FALSE(document.modified());
  document.save(folder / "a.json", Document::Moment::Now, {});
  const Scene saved = load_scene(read_scene_file(folder / "a.json"));
  EXPECT_EQ(saved.world.get(saved.world.all<JointId>().at(0)).motor_force, 0);
  document.play(HeldKeys());
  EXPECT_EQ(world().get(named<JointId>("axle")).motor_force, 0);
}

TEST_F(Editing, SavingKeepsTheOldFileOnceAndCanWriteTimeZero) {
  const TemporaryFolder folder;
  const std::string start = text();
  const auto file = folder.write("a.json", "precious");
  run(10);
  document.save(file, Document::Moment::Now, workspace.camera);
  EXPECT_EQ(folder.read("a.json"), text());
  document.save(file, Document::Moment::Start, workspace.camera);
  EXPECT_EQ(folder.read("a.json"), start);
  EXPECT_EQ(folder.read("a.json.bak"), "precious");
}

TEST_F(Editing, AnAddedPresetStandsOnTheFloorClearOfEverything) {
  const std::vector<Thing> old = all_but_floors(world());
  const Bounds added = bounds_of(world(), document.edit(add_nearby(world(), preset_source("box-stack"), {0, 0, 0})));
  EXPECT_EQ(floors(world()).size(), 1U);
  EXPECT_NEAR(added.min.y, 0, 1e-5);
  for (const Thing& thing : old) EXPECT_FALSE(added.overlaps(bounds_of(world(), thing))) << label_of(world(), thing);
}

TEST_F(Editing, ACopyKeepsTheLinksBetweenWhatIsSelected) {
  const Scene& scene = document.timeline().simulation().scene();
  EXPECT_EQ(all_things(load_scene({"copy", copy_things(scene, {named("box"), named<ParticleId>("bob")})}).world).size(), 3U);
  EXPECT_EQ(all_things(load_scene({"copy", copy_things(scene, {named("box")})}).world).size(), 1U);
}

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
  EXPECT_EQ(document.undo_label(), "set position");
}

TEST_F(Pointing, AClickSelectsEvenATinyParticleAndTheFloorIsNothing) {
  const glm::vec2 beside = pixel_of({1.5, 2, 0}) + glm::vec2(5, 0);
  drag(beside, beside, 0);
  EXPECT_THAT(document.selection(), testing::ElementsAre(Thing(named<ParticleId>("bob"))));
  drag(pixel_of({2, 0, 3}), pixel_of({2, 0, 3}), 0);
  EXPECT_TRUE(document.selection().empty());
}

TEST_F(Pointing, ADragOnTheFloorOrbits) {
  const CameraDef before = workspace.camera;
  drag(pixel_of({2, 0, 3}), pixel_of({2, 0, 3}) + glm::vec2(100, 0), 0);
  EXPECT_EQ(workspace.camera.target, before.target);
  EXPECT_LT(workspace.camera.eye.x, -1);
  EXPECT_NEAR(glm::distance(workspace.camera.eye, before.target), 10, 1e-9);
}

TEST(Pacing, FollowsRealTimeAndSlowsWhenStepsAreTooCostly) {
  Playback playback;
  playback.time_scale = 0.5F;
  int steps = 0;
  for (int frame = 0; frame < 128; ++frame) steps += playback.steps_due(1.0 / 64, 60, 0.02);
  EXPECT_EQ(steps, 60);
  playback.time_scale = 1;
  for (int frame = 0; frame < 100; ++frame) {
    playback.note_step(0.125);
    steps = playback.steps_due(0.125, 64, 0.02);
  }
  EXPECT_EQ(steps, 1);
  EXPECT_NEAR(playback.pace(), 1.0 / 8, 0.01);
}

}  // namespace
}  // namespace mulli::app
