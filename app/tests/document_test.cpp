#include "document/document.hpp"
#include "assets/presets.hpp"
#include "document/edit/bounds.hpp"
#include "document/edit/connections.hpp"
#include "document/edit/transfer.hpp"
#include "document/selection_ops.hpp"
#include "scene/temporary_folder.hpp"
#include "tests/support/editing.hpp"

#include <glm/geometric.hpp>

namespace mulli::app {
namespace {

TEST_F(Editing, AReplayGivesTheSameHashAtEveryStep) {
  std::vector<std::uint64_t> hashes;
  for (int step = 0; step < 150; ++step) {
    if (step == 10) document.interact(Grab{named("box"), {0.3, 0.9, 0.5}});
    if (step > 10 && step < 70) document.interact(MoveGrab{{0.03 * step, 1 + 0.02 * step, 0}});
    if (step == 30) edit(SetField{all_things(world()), "restitution", 0.7F});
    if (step == 45) document.interact(KeySet(1));
    if (step == 60) edit(AddScene{{"more", R"({"mulli": 1, "particles": [{}]})"}, {0, 5, 0}});
    if (step == 70) document.interact(Release{});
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

TEST_F(Editing, RestartKeepsEditsAndForgetsInteractions) {
  document.interact(Grab{named("box"), {0, 1, 0}});
  document.interact(MoveGrab{{0, 3, 0}});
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
                             "joints": [{"name": "pivot", "a": "new"}]})"},
                {0, 9, 0}});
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

TEST_F(Editing, UndoGoesTwoHundredDeep) {
  const std::string first = text();
  for (int i = 1; i <= 250; ++i) edit(SetField{{named("box")}, "friction", static_cast<float>(i)});
  for (int i = 0; i < 250; ++i) document.undo();
  EXPECT_EQ(text(), first);
}

TEST_F(Editing, UndoBringsBackTheTimelineAndTheSelection) {
  run(50);
  const std::uint64_t at_50 = world().hash();
  run(50);
  const std::uint64_t at_100 = world().hash();
  document.seek(70);
  document.pick(named("ball"), false);
  edit(Remove{{named("ball")}});
  run(5);
  document.undo();
  EXPECT_THAT(document.selection(), testing::ElementsAre(Thing(named("ball"))));
  document.seek(50);
  EXPECT_EQ(world().hash(), at_50);
  document.seek(100);
  EXPECT_EQ(world().hash(), at_100);
}

TEST_F(Editing, RestartKeepsARunThatWouldRepeatAndPutsAnyOtherAside) {
  edit(SetField{{named("ball")}, "restitution", 0.9F});
  run(40);
  document.restart();
  EXPECT_EQ(document.timeline().last_step(), 40U);
  run(10);
  document.interact(Spawn{BodyDef{.name = "shot", .position = {0, 5, 0}}});
  run(10);
  const std::uint64_t interacted = world().hash();
  document.restart();
  EXPECT_FALSE(named("shot"));
  document.return_to_last_run();
  EXPECT_EQ(world().hash(), interacted);
  EXPECT_EQ(document.timeline().first_step(), 0U);
}

TEST(Rewinding, ReachesAMinuteBackOrAsFarAsTheBudgetAllows) {
  const SceneSource source{"", R"({"mulli": 1, "particles": [{}], "world": {"gravity": [0, 0, 0]}})"};
  const std::size_t budget = 10 * snapshot_bytes(load_scene(source).world);
  Timeline ample(load_scene(source));
  Timeline tight(load_scene(source), budget);
  for (int step = 0; step < 5000; ++step) {
    ample.step();
    tight.step();
    ASSERT_LE(ample.first_step(), std::max(step + 1 - 3600, 0));
    ASSERT_LE(tight.bytes(), budget);
  }
  EXPECT_GT(ample.first_step(), 1300U);
  EXPECT_NEAR(tight.now() - tight.first_step(), 9 * 30, 30);
}

TEST_F(Editing, WhatIsFittedToAThingThatHasMovedReturnsWithIt) {
  document.interact(Grab{named("box"), {0.5, 1, 0}});
  document.interact(MoveGrab{{4, 3, 1}});
  run(40);
  const glm::dvec3 seat = anchor_point(world(), named("box"), {0, 0, 0.8F});
  edit(Create{"add", {BodyDef{.name = "knob", .shape = Sphere{0.2F}, .position = seat}}});
  edit(Create{
      "join",
      {JointDef{.name = "weld", .type = JointType::Weld, .a = named("knob"), .b = named("box"), .anchor = seat}}});
  document.restart();
  EXPECT_EQ(world().position(named("box")), glm::dvec3(0, 0.5, 0));
  EXPECT_LT(glm::distance(world().position(named("knob")), {0, 0.5, 0.8}), 1e-4);
}

TEST_F(Editing, AShotBallJoinsTheSceneOnlyOnceSomethingIsConnectedToIt) {
  run(1);
  document.interact(Spawn{BodyDef{.name = "shot", .position = {0, 5, 0}}});
  edit(Create{"add", {BodyDef{.name = "later", .position = {9, 5, 0}}}});
  edit(SetField{{named("shot")}, "friction", 0.1F});
  document.restart();
  EXPECT_FALSE(named("shot"));
  EXPECT_EQ(world().get(named("later")).friction, 0.5F);
  document.interact(Spawn{BodyDef{.name = "shot", .position = {0, 5, 0}}});
  edit(Create{"tie", {LinkDef{.name = "leash", .a = named("shot"), .b = named("box")}}});
  document.restart();
  EXPECT_EQ(world().get(named<LinkId>("leash")).a, LinkEnd(named("shot")));
}

TEST_F(Editing, DeletingWhatIsGrabbedDrivenAndCarryingIsSafeAndUndone) {
  edit(Create{"add", {EmitterDef{.name = "smoke", .body = named("wheel")}, ThrusterDef{.body = named("wheel")}}});
  const std::size_t count = all_things(world()).size();
  document.interact(KeySet(1));
  document.interact(Grab{named("wheel"), {-3, 3, 0}});
  run(5);
  document.select({named("wheel"), named<EmitterId>("smoke"), named<JointId>("axle")});
  edit(Remove{{named("wheel")}});
  document.interact(MoveGrab{{0, 0, 0}});
  document.interact(KeySet());
  run(5);
  EXPECT_EQ(all_things(world()).size(), count - 4);
  EXPECT_TRUE(load_scene({"saved", text()}).info.controls.empty());
  document.undo();
  EXPECT_EQ(all_things(world()).size(), count);
  EXPECT_EQ(document.selection().size(), 3U);
}

TEST_F(Editing, AToggleKeyFiresAThrusterUntilItIsPressedAgain) {
  edit(Create{"add", {ThrusterDef{.name = "jet", .body = named("box"), .enabled = false}}});
  edit(SetControls{{{.key = ControlKey::W, .thruster = named<ThrusterId>("jet"), .toggle = true}}});
  for (const bool firing : {true, false}) {
    document.interact(KeySet().set(static_cast<int>(ControlKey::W)));
    document.interact(KeySet());
    EXPECT_EQ(world().get(named<ThrusterId>("jet")).enabled, firing);
  }
}

TEST_F(Editing, AWeldKeepsMassAndConnectionsAndASplitGivesThePiecesBack) {
  const float mass = world().mass(named("box")) + world().mass(named("wheel")) + world().mass(named("ball"));
  const BodyId whole = weld(document, {named("box"), named("wheel"), named("ball")});
  EXPECT_NEAR(world().mass(whole), mass, 0.1);
  const LinkDef link = world().get(named<LinkId>("tie"));
  EXPECT_LT(glm::distance(anchor_point(world(), link.b, link.anchor_b), {0, 0.5, 0}), 1e-5);
  EXPECT_EQ(world().get(named<JointId>("axle")).a, whole);
  EXPECT_LT(glm::distance(world().get(named<JointId>("axle")).anchor, {-3, 3, 0}), 1e-5);
  const std::vector<Thing> pieces = split(document, whole);
  ASSERT_EQ(pieces.size(), 3U);
  EXPECT_LT(glm::distance(world().position(std::get<BodyId>(pieces[1])), {3, 4, 0}), 1e-5);
  document.undo();
  document.undo();
  EXPECT_FALSE(document.modified());
}

TEST(Bracing, GivesAFrameAsManyRodsAsItHasWaysToBend) {
  for (const auto& [type, braces] : {std::pair{"square", 2U}, std::pair{"cube", 3 * 8 - 6 - 12U}}) {
    Document document(
        load_scene({"", R"({"mulli": 1, "aggregates": [{"braced": false, "type": ")" + std::string(type) + R"("}]})"}));
    const std::set<Thing> frame{document.world().all<AggregateId>().at(0)};
    EXPECT_EQ(brace(document, frame), braces);
    EXPECT_EQ(brace(document, frame), 0U);
  }
}

TEST_F(Editing, ARefusedEditChangesNothing) {
  const std::string before = text();
  EXPECT_THROW(edit(SetField{{named("box"), named("ball")}, "shape", Shape(Sphere{-1})}), Error);
  EXPECT_THROW(edit(SetField{{named("box")}, "name", std::string("bob")}), Error);
  EXPECT_THROW(edit(SetSceneField{"daylight", 5.0F}), Error);
  EXPECT_THROW(edit(SetControls{{{.motor_speed = 1, .tilt = {0, 0, 1}}}}), Error);
  EXPECT_EQ(text(), before);
  EXPECT_EQ(document.undo_label(), "");
  EXPECT_FALSE(document.modified());
}

TEST_F(Editing, AnInteractionInThePastReleasesTheGrabAndKeepsLaterEditsForUndo) {
  document.interact(Grab{named("box"), {0, 1, 0}});
  run(20);
  edit(Remove{{named("ball")}});
  document.seek(10);
  EXPECT_TRUE(document.modified());
  document.interact(KeySet(1));
  EXPECT_FALSE(world().grabbed_point());
  EXPECT_EQ(document.timeline().last_step(), 10U);
  EXPECT_TRUE(named("ball"));
  document.undo();
  EXPECT_FALSE(named("ball"));
}

TEST_F(Editing, AClothCutAgainKeepsItsCornerPins) {
  run(5);
  edit(SetField{{named<ClothId>("sheet")}, "resolution", glm::ivec2(9, 3)});
  EXPECT_THAT(world().get(named<ClothId>("sheet")).pins,
              testing::UnorderedElementsAre(glm::ivec2(0, 0), glm::ivec2(8, 0)));
}

TEST_F(Editing, AKeyDrivesAMotorOnlyWhileHeldAndIsNotSaved) {
  const TemporaryFolder folder;
  document.interact(KeySet(1));
  run(30);
  EXPECT_NEAR(world().angular_velocity(named("wheel")).y, 2, 0.01);
  EXPECT_FALSE(document.modified());
  document.save(folder / "a.json", Document::SaveTime::Now, {});
  const Scene saved = load_scene(read_scene_file(folder / "a.json"));
  EXPECT_EQ(saved.world.get(saved.world.all<JointId>().at(0)).motor_force, 0);
  document.interact(KeySet());
  EXPECT_EQ(world().get(named<JointId>("axle")).motor_force, 0);
}

TEST(Tilting, TurnsGravityOnlyWhileTheKeyIsHeld) {
  Document document(load_scene(preset_source("blob")));
  document.interact(KeySet().set(static_cast<int>(ControlKey::Right)));
  EXPECT_GT(document.world().settings().gravity.x, 3);
  document.edit(SetSceneField{"gravity", glm::vec3(0, -2, 0)});
  EXPECT_NEAR(glm::length(document.world().settings().gravity), 2, 1e-5);
  document.interact(KeySet());
  EXPECT_EQ(document.world().settings().gravity, glm::vec3(0, -2, 0));
}

TEST_F(Editing, EachPartCanBeAddedTwiceCopiedAndSaved) {
  for (const std::string& name : part_names()) {
    for (int time = 0; time < 2; ++time) document.edit(add_nearby(world(), part_source(name), {0, 0, 0}));
  }
  run(5);
  EXPECT_TRUE(write_scene(load_scene({"saved", text()})) == text());
  const Scene& scene = document.scene();
  const Scene copy = load_scene({"copy", copy_things(scene, {named<AggregateId>("square 2")})});
  EXPECT_EQ(all_things(copy.world).size(), 1 + 4 + 6U);
}

TEST_F(Editing, AWebIsBuiltAgainForANewCountAndItsPartsStayEditable) {
  edit(AddScene{part_source("web"), {0, 0, 6}});
  edit(SetField{{named<LinkId>("tie")}, "break_force", 1e-3F});
  run(10);
  ASSERT_FALSE(named<LinkId>("tie"));
  const AggregateId web = named<AggregateId>("web");
  edit(SetField{{web}, "count", std::uint32_t{30}});
  ASSERT_EQ(parts_of(world(), web).size(), 30 + 435U);
  edit(SetField{{parts_of(world(), web).back()}, "stiffness", 7.0F});
  document.restart();
  EXPECT_EQ(world().get(std::get<LinkId>(parts_of(world(), web).back())).stiffness, 7);
}

TEST_F(Editing, HairGrowsAgainForANewNumberOfStrands) {
  edit(AddScene{part_source("hair"), {0, 0, 6}});
  run(3);
  edit(SetField{{named<HairId>("hair")}, "strands", 10});
  EXPECT_EQ(world().points(named<HairId>("hair")).size(), 10U * HairDef().resolution);
}

TEST_F(Editing, AnAddedPresetStandsOnTheFloorClearOfEverything) {
  const std::vector<Thing> old = all_except_floors(world());
  const Bounds added = bounds_of(world(), document.edit(add_nearby(world(), preset_source("box-stack"), {0, 0, 0})));
  EXPECT_EQ(floors(world()).size(), 1U);
  EXPECT_NEAR(added.min.y, 0, 1e-5);
  for (const Thing& thing : old) EXPECT_FALSE(added.overlaps(bounds_of(world(), thing))) << label_of(world(), thing);
}

TEST_F(Editing, ACopyKeepsTheLinksBetweenWhatIsSelected) {
  const Scene& scene = document.scene();
  EXPECT_EQ(all_things(load_scene({"copy", copy_things(scene, {named("box"), named<ParticleId>("bob")})}).world).size(),
            3U);
  EXPECT_EQ(all_things(load_scene({"copy", copy_things(scene, {named("box")})}).world).size(), 1U);
}

TEST_F(Editing, ACopyTakesAlongWhatRidesOnIt) {
  edit(Create{"add", {EmitterDef{.body = named("box")}, EmitterDef{}, ThrusterDef{.body = named("box")}}});
  EXPECT_EQ(all_things(load_scene({"copy", copy_things(document.scene(), {named("box")})}).world).size(), 3U);
}

TEST(Pacing, FollowsRealTimeAndSlowsWhenStepsAreTooCostly) {
  Playback playback;
  playback.time_scale = 0.5F;
  int steps = 0;
  for (int frame = 0; frame < 128; ++frame) steps += playback.steps_due(1.0 / 64, 60, 0.02);
  EXPECT_EQ(steps, 60);
  playback.time_scale = 1;
  for (int frame = 0; frame < 100; ++frame) {
    playback.record_step_time(0.125);
    steps = playback.steps_due(0.125, 64, 0.02);
  }
  EXPECT_EQ(steps, 1);
  EXPECT_NEAR(playback.speed_ratio(), 1.0 / 8, 0.01);
}

}  // namespace
}  // namespace mulli::app
