#include "assets/presets.hpp"
#include "document/arrange/align.hpp"
#include "document/arrange/mirror.hpp"
#include "document/arrange/pattern.hpp"
#include "document/edit/connections.hpp"
#include "document/edit/edits.hpp"
#include "document/edit/field_edit.hpp"
#include "document/edit/groups.hpp"
#include "document/edit/transfer.hpp"
#include "draw/scene_painter.hpp"
#include "tests/support/editing.hpp"
#include "tools/support/picking.hpp"

#include <glm/geometric.hpp>

namespace mulli::app {
namespace {

std::set<Thing> everything(const World& world) { return top_level_things(world, all_except_floors(world)); }

constexpr const char* kMachine = R"({"mulli": 1, "world": {"gravity": [0, 0, 0]},
  "bodies": [
    {"name": "a", "shape": {"type": "hull", "points": [[0, 0, 0], [1, 0, 0], [0, 0.7, 0], [0.2, 0.1, 0.5]]},
     "rotation": [0.1, 0.5, 0.7, 0.5], "velocity": [0.1, 0.2, 0.3], "angular_velocity": [0.3, 0.1, 0.2], "collide": false},
    {"name": "b", "shape": {"type": "box"}, "position": [2, 1, 0.5], "centre_of_mass": [0.1, 0.2, 0.3], "collide": false},
    {"name": "c", "shape": {"type": "compound", "parts": [{"shape": {"type": "box"}, "position": [0.3, 0.2, 0.1],
     "rotation": [0.1, 0.7, 0.5, 0.5]}, {"shape": {"type": "sphere"}}]}, "position": [3, 3, 2], "collide": false}],
  "particles": [{"name": "p", "position": [1, 4, 1], "mass": 50}],
  "joints": [
    {"type": "hinge", "a": "a", "b": "b", "anchor": [1, 0.5, 0], "axis": [1, 2, 3], "motor_speed": 1, "motor_force": 900,
     "limits": [-0.1, 0.4]},
    {"type": "slider", "a": "b", "b": "c", "anchor": [2, 2, 1], "axis": [3, 1, 2], "motor_speed": 1, "motor_force": 5000}],
  "links": [{"type": "rod", "a": "p", "b": "c", "anchor_b": [0.1, 0.2, 0.3]}],
  "thrusters": [{"body": "c", "anchor": [0.2, 0.1, 0.3], "direction": [1, 2, 3], "force": 900, "enabled": true}]})";

TEST(Mirroring, GivesAMachineThatMovesAsTheMirrorImage) {
  for (int axis = 0; axis < 3; ++axis) {
    Scene plain = load_scene({"machine", kMachine});
    for (int step = 0; step < 10; ++step) plain.world.step();
    Scene image = copy_scene(plain.world.snapshot(), {});
    const std::set<Thing> things = everything(image.world);
    const double plane = bounds_of(image.world, std::vector(things.begin(), things.end())).centre()[axis];
    apply_edit(image, mirrored(image.world, things, axis));
    for (int step = 0; step < 60; ++step) {
      plain.world.step();
      image.world.step();
    }
    for (const BodyId id : plain.world.all<BodyId>()) {
      glm::dvec3 wanted = plain.world.position(id);
      wanted[axis] = 2 * plane - wanted[axis];
      EXPECT_LT(glm::distance(image.world.position(id), wanted), 2e-3) << axis << plain.world.get(id).name;
    }
  }
}

/// Expects an edit of the resting machine to set nothing in motion.
void expect_no_jump(const std::function<Edit(const World&)>& make) {
  Scene scene = load_scene({"machine",
                            kMachine,
                            {},
                            {"joints[0].motor_speed=0", "joints[1].motor_speed=0", "thrusters[0].force=0",
                             "bodies.a.velocity=[0,0,0]", "bodies.a.angular_velocity=[0,0,0]"}});
  apply_edit(scene, make(scene.world));
  const Scene before = copy_scene(scene.world.snapshot(), {});
  for (int step = 0; step < 20; ++step) scene.world.step();
  for (const BodyId id : scene.world.all<BodyId>())
    EXPECT_LT(glm::distance(scene.world.position(id), before.world.position(id)), 1e-4);
  const auto particle = find_named<ParticleId>(scene.world, "p");
  EXPECT_LT(glm::distance(scene.world.position(particle), before.world.position(particle)), 1e-4);
}

TEST(FieldEdits, AndMirroringAPartStrainNothing) {
  const auto set = [](const char* name, const char* key, const std::any& value) {
    SCOPED_TRACE(key);
    expect_no_jump([&](const World& world) {
      return field_edit(world, {name != nullptr ? thing_named(world, name).value() : world.all<LinkId>()[0]}, key,
                        value);
    });
  };
  set(nullptr, "anchor_b", glm::vec3(0.5F, -0.5F, 0));
  set("p", "position", glm::dvec3(0, 6, 0));
  set("c", "centre_of_mass", std::optional(glm::vec3(0.4F, 0, 0)));
  set("c", "shape", Shape(Sphere{}));
  for (const char* name : {"a", "b", "c"})
    expect_no_jump([&](const World& world) { return mirrored(world, {find_named(world, name)}, 0); });
}

TEST_F(Editing, AligningAndDistributingMoveConnectedThingsAsOne) {
  edit(Remove{{named<JointId>("axle")}});
  const std::set<Thing> things{named("box"), named("ball"), named("wheel"), named<ParticleId>("bob")};
  const glm::dvec3 arm = world().position(named<ParticleId>("bob")) - world().position(named("box"));
  edit(aligned(document.scene(), things, 1, Side::Low));
  for (const char* name : {"box", "ball", "wheel"}) EXPECT_NEAR(bounds_of(world(), named(name)).min.y, 0, 1e-5);
  edit(distributed(document.scene(), things, 0));
  const Bounds pair = bounds_of(world(), {named("box"), named<ParticleId>("bob")});
  EXPECT_NEAR(pair.min.x - bounds_of(world(), named("wheel")).max.x,
              bounds_of(world(), named("ball")).min.x - pair.max.x, 1e-5);
  EXPECT_LT(glm::distance(world().position(named<ParticleId>("bob")) - world().position(named("box")), arm), 1e-9);
  EXPECT_THROW(aligned(document.scene(), {named("box"), named<ParticleId>("bob")}, 0, Side::Low), Error);
}

TEST_F(Editing, AGroupIsSelectedWholeAndCanBeHiddenLockedCopiedAndSaved) {
  const View view(workspace.camera, {800, 600});
  const auto click_box = [&] { select_at(document, view, view.project({0, 0.5, 0.5}).value(), false, false); };
  const auto drawn = [&] { return ScenePainter().paint(document, view, 1).batches.size(); };
  run(3);
  const std::set<Thing> pair{named("box"), named("ball")};
  edit(grouped(document.scene(), pair));
  click_box();
  EXPECT_EQ(document.selection(), pair);
  EXPECT_EQ(load_scene({"copy", copy_things(document.scene(), pair)}).info.groups.size(), 1U);
  click_box();
  EXPECT_EQ(document.selection().size(), 1U);
  const std::size_t batches = drawn();
  for (const bool hidden : {false, true}) {
    edit(SetGroups{"", {{"mine", {pair.begin(), pair.end()}, hidden, !hidden}}});
    click_box();
    EXPECT_TRUE(document.selection().empty());
    EXPECT_EQ(drawn() < batches, hidden);
  }
  document.restart();
  edit(Remove{{named("ball")}});
  EXPECT_EQ(load_scene({"saved", text()}).info.groups.at(0).members.size(), 1U);
  document.undo();
  document.undo();
  EXPECT_TRUE(document.hidden().empty());
}

TEST_F(Editing, DuplicatesStayOnTheirTableAndThenOnTheFloorAndAreNumbered) {
  edit(AddScene{part_source("table"), {10, 0, 0}});
  std::set<Thing> last = top_level_things(world(), document.edit(AddScene{part_source("domino"), {10, 0.8, 0}}));
  for (int copy = 0; copy < 49; ++copy) {
    const SceneSource source{"a copy", copy_things(document.scene(), last)};
    last = top_level_things(world(),
                            document.edit(add_nearby(world(), source, bounds_of(world(), *last.begin()).centre())));
  }
  EXPECT_EQ(name_of(world(), *last.begin()), "domino 50");
  run(60);
  for (int number = 2; number <= 50; ++number)
    EXPECT_NEAR(world().position(named("domino " + std::to_string(number))).y, 0.95, 0.005) << number;
}

TEST(Patterns, SpaceTheirCopiesEvenlyAndFaceAlongThePath) {
  const std::vector<Placement> ring = on_circle({1, 2, 3}, {1, 2, 5}, 0.5);
  ASSERT_EQ(ring.size(), 25U);
  EXPECT_LT(glm::distance(ring[0].position, {1, 2, 5}), 1e-6);
  std::vector<glm::dvec3> path;
  for (const Placement& placement : on_circle({0, 0, 0}, {2, 0, 0}, 0.02)) path.push_back(placement.position);
  const std::vector<Placement> run = along_path(smoothed(path, 0.2), 0.2);
  EXPECT_NEAR(static_cast<double>(run.size()), 63, 1);
  Scene scene;
  const std::vector<Thing> added = apply_edit(scene, Motif(load_scene(part_source("domino"))).copies(run));
  for (std::size_t i = 1; i < run.size(); ++i) {
    const BodyId domino = std::get<BodyId>(added.at(i));
    const glm::vec3 way(scene.world.position(domino) - scene.world.position(std::get<BodyId>(added[i - 1])));
    EXPECT_NEAR(glm::dot(way, scene.world.rotation(domino) * glm::vec3(1, 0, 0)), 0.2, 0.003);
    EXPECT_NEAR(scene.world.position(domino).y, 0.15, 1e-6);
  }
  EXPECT_EQ(in_grid({0, 0, 0}, {-1.1, 0, 2.1}, {0.5, 1}).size(), 9U);
  EXPECT_EQ(in_grid({0, 0, 0}, {1e6, 0, 1e6}, {0.01, 0.01}).size(), kMaxCopies);
}

TEST(Parts, ATowerAndAHouseStand) {
  for (const char* name : {"tower", "house"}) {
    Scene scene = load_scene(part_source(name));
    const Scene before = load_scene(part_source(name));
    scene.world.add(BodyDef{.type = BodyType::Static, .shape = Box{{20, 1, 20}}, .position = {0, -0.5, 0}});
    for (int step = 0; step < 180; ++step) scene.world.step();
    for (const BodyId id : before.world.all<BodyId>())
      EXPECT_LT(glm::distance(scene.world.position(id), before.world.position(id)), 0.01) << name;
  }
}

TEST(Cameras, AnOrthographicViewKeepsSizesAndPicksWhereItDraws) {
  const View view({{3, 4, 5}, {0, 1, 0}, true}, {800, 600});
  const glm::dvec3 point(1, 2, -1);
  const glm::vec2 pixel = view.project(point).value();
  EXPECT_LT(glm::distance(view.project(point - 30.0 * glm::dvec3(view.forward())).value(), pixel), 0.01F);
  const Ray ray = view.ray(pixel);
  EXPECT_LT(glm::length(glm::cross(glm::vec3(point - ray.origin), ray.direction)), 1e-4F);
  const glm::vec4 clip = view.matrix() * glm::vec4(view.relative(point), 1);
  EXPECT_NEAR(400 * (clip.x / clip.w + 1), pixel.x, 0.01F);
}

TEST_F(Editing, TheCameraFollowsABodyThroughARestart) {
  workspace.display.follow = named("ball");
  run(30);
  workspace.follow(1);
  EXPECT_LT(glm::distance(workspace.camera.target, world().position(named("ball"))), 1e-9);
  document.restart();
  workspace.follow(1);
  EXPECT_LT(glm::distance(workspace.camera.eye, {3, 4, 10}), 1e-9);
}

}  // namespace
}  // namespace mulli::app
