#include "scenes.hpp"

#include <cfloat>

namespace mulli {
namespace {

using testing::HasSubstr;
using testing::Not;

/// A scene with every list, shape and key, each set to something other than its default.
constexpr const char* kEverything =
    R"({"mulli": 1, "name": "All \"of\" it\n\u0001\\ 공", "description": "d", "show_load": true,
  "camera": {"eye": [1, 2, 3], "target": [0, 1, 0]},
  "world": {"gravity": [0, -3, 0], "rate": 90, "broad_phase": "octree", "contacts": "coherent", "sleep": false},
  "bodies": [
    {"type": "static", "shape": {"type": "mesh", "vertices": [[-9, 0, -9], [0, 0, 9], [9, 0, -9]], "triangles": [[0, 1, 2]]}},
    {"name": "box", "shape": {"type": "box", "size": [1, 0.2, 0.3]}, "position": [0.1, 2, 0], "rotation": [0.1, 0.2, 0.3, 0.927],
     "velocity": [1, 0, 0], "angular_velocity": [0, 1, 2], "mass": 3, "restitution": 0.3, "friction": 0.2,
     "rolling_resistance": 0.01, "linear_damping": 0.1, "angular_damping": 0.2, "gravity_scale": 0.5, "groups": 3,
     "collides_with": 4294967293, "color": [0.123, 0.5, 1]},
    {"shape": {"type": "sphere", "radius": 0.2}, "position": [2, 2, 0], "density": 300, "color": "#e69f00"},
    {"type": "kinematic", "shape": {"type": "capsule", "radius": 0.1, "length": 1}, "position": [4, 2, 0], "sensor": true, "glass": true},
    {"shape": {"type": "cylinder", "radius": 0.3, "length": 1}, "position": [-2, 1, 0], "collide": false,
     "centre_of_mass": [0, 0.1, 0], "inertia": [20, 30, 25], "inertia_axes": [0, 0.6, 0, 0.8], "lock_x": true, "lock_y": true,
     "lock_z": true, "lock_rotation_x": true, "lock_rotation_y": true, "lock_rotation_z": true},
    {"shape": {"type": "compound", "parts": [
      {"shape": {"type": "hull", "points": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]}},
      {"shape": {"type": "sphere"}, "position": [1, 0, 0], "rotation": [0, 0.6, 0, 0.8]}]}, "position": [0, 1, -4], "angular_velocity": [1, 2, 3]},
    {"shape": {"type": "box"}, "position": [0, 9, -9], "material": "wood", "one_way": true, "sticky": true, "stick_force": 9, "character": true,
     "step_height": 0.1, "max_slope": 0.2, "walk_acceleration": 3, "jump_speed": 1},
    {"name": "wheel", "shape": {"type": "cylinder"}, "position": [0, 20, 0], "surface_velocity": [1, 0, 0], "air_drag": 1, "teeth": 9, "strength": 1e9,
     "friction_combine": "average", "restitution_combine": "minimum", "model": "tip", "model_scale": [1, 2, -1]}],
  "models": [{"name": "tip", "surfaces": [{"vertices": [[0, 0, 0], [1, 0, 0], [0, 1, 0]], "triangles": [[0, 1, 2]]}]}],
  "particles": [
    {"position": [0, 4, 0], "pinned": true, "collide": false},
    {"name": "p", "position": [1, 4, 0], "velocity": [0, 0, 1], "mass": 2, "radius": 0.1, "restitution": 0.1, "friction": 0.1,
     "drag": 0.1, "groups": 2, "collides_with": 1, "color": "#000000"}],
  "cloths": [{"name": "c", "origin": [0, 3, 3], "u": [2, 0, 0], "v": [0, 0, 1], "resolution": [4, 3], "mass": 2,
              "clips": [{"point": [3, 0], "body": {"body": 3}}], "shear": 0.5, "bending": 0.2, "air_drag": 1,
              "tear_force": 1e6, "damping": 0.1, "torn": [[0, 1]], "pins": [[0, 0]], "self_collision": false, "friction": 0.3, "color": "#112233"},
             {"origin": [0, 6, 3], "resolution": [4, 4], "outline": [[0, 0, 0], [1, 0, 0], [0, 0, 1]]},
             {"origin": [3, 6, 3], "vertices": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]],
              "triangles": [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]], "gas": 0.9}],
  "aggregates": [
    {"name": "rope", "type": "rope", "count": 4, "size": 2, "mass": 1, "weight": 2, "pinned": false, "position": [5, 3, 3],
     "rotation": [0, 0.6, 0, 0.8], "velocity": [1, 0, 0], "angular_velocity": [0, 1, 0], "restitution": 0.1,
     "friction": 0.1, "color": "#445566", "radius": 0.03, "bending": 0.1, "path": [[0, 0, 0], [1, 0.2, 0]]},
    {"type": "jelly", "shape": {"type": "sphere"}, "cells": 2, "stiffness": 300, "damping": 1, "position": [9, 3, 3]},
    {"type": "cube", "braced": false, "position": [12, 3, 3]},
    {"type": "stick_figure", "dance": 0.5, "seed": 2, "position": [15, 3, 3]},
    {"type": "blob", "pressure": 100, "position": [18, 3, 3]}],
  "matter": [{"name": "sand", "position": [30, 1, 0], "size": [0.3, 0.3, 0.2], "velocity": [0, 1, 0], "radius": 0.04,
              "density": 2000, "friction": 0.7, "cap": 500, "color": "#ddbb88"},
             {"type": "liquid", "position": [33, 1, 0], "size": [0.2, 0.2, 0.2], "viscosity": 2}],
"hair": [{"name": "h", "body": {"body": 2}, "strands": 9, "resolution": 4, "length": 0.2, "crown": [1, 1, 0], "spread": 1,
            "comb": [0, 0, 1], "curls": 1, "stiffness": 1, "mass": 0.2, "friction": 0.1, "air_drag": 0.5, "color": "#778899",
            "remaining": [1, 1, 0.5, 1, 1, 1, 1, 1, 1]}],
  "joints": [
    {"name": "j", "type": "hinge", "a": "box", "b": {"body": 2}, "anchor": [1, 2, 0], "axis": [1, 1, 0], "limits": [-1, 1], "turns": 2,
     "motor_speed": 1, "motor_force": 2, "stiffness": 3, "damping": 4, "rest": 0.5, "break_force": 1e9, "break_torque": 1e9, "collide_connected": true},
    {"type": "ball", "a": {"body": 4}, "anchor": [-2, 2, 0], "cone": 0.5},
    {"name": "w", "type": "wheel", "a": "wheel", "anchor": [0, 20, 0], "y_axis": [1, 0, 0], "friction": 1, "motor_power": 9, "target": 1,
     "ratchet": "forward", "steer": 0.1, "steer_speed": 1, "steer_torque": 9, "brake": 1},
    {"type": "general", "a": {"body": 3}, "freedoms": [{"axis": "turn_z"}]}],
  "gears": [{"name": "g", "joints": ["j", "w"], "factors": [1, 2]}],
  "links": [
    {"name": "l", "type": "spring", "a": {"particle": 0}, "b": "p", "stiffness": 40, "damping": 1, "break_force": 1e6,
     "muscle_amplitude": 0.1, "muscle_frequency": 2, "muscle_phase": 0.25, "collide": true, "radius": 0.01,
     "collide_connected": true, "color": "#ffffff"},
    {"type": "rod", "a": "rope/0", "b": {"particle": 0}},
    {"type": "cable", "a": "box", "b": {"body": 5}, "anchor_a": [0.1, 0, 0], "anchor_b": [0, 0.1, 0], "length": 9},
    {"name": "hoist", "type": "cable", "a": "box", "b": "p", "via": [{"position": [0, 5, 0]}], "length": 9, "winch_speed": 1, "winch_force": 9}],
  "emitters": [{"name": "e", "position": [0, 1, 1], "rate": 50, "direction": [1, 1, 0], "spread": 0.1, "speed": [1, 2],
                "life": [0.5, 1], "size": [0.1, 0.2], "color": "#123456", "gravity_scale": 0.1, "drag": 1, "collide": false,
                "restitution": 0.1, "cap": 99, "seed": 7, "clock": 2},
    {"enabled": false, "pours": {"matter": 0}, "when": "death", "parent": "later", "count": 3, "rate_curve": [[0, 1], [1, 0]],
     "period": 2, "least_impulse": 1, "impact_groups": 2, "start": 1, "duration": 2, "tally": 4.5, "body": "box",
     "anchor": [0, 1, 0], "zone": {"type": "surface", "thickness": 0.1}, "aim": "around", "inherit": 0.5,
     "velocity_zone": {"type": "cone", "radius": 1, "length": 2, "position": [1, 0, 0], "rotation": [0, 0.6, 0, 0.8]},
     "kill_zones": [{"type": "box", "size": [1, 2, 3]}]},
    {"name": "later", "mass": [1, 2], "spin": [-1, 1], "palette": [{"at": 0, "color": "#ff0000"}], "one_color": true,
     "style": "trail", "sprite": "puff", "trail": 1, "blend": "additive", "gradient": [{"at": 0.5, "color": [0.1, 0.2, 0.3]}],
     "size_curve": [[0, 2]], "opacity": 0.5, "opacity_curve": [[0.1, 0], [0.3, 1]], "light": 2, "groups": 2, "attraction": 0.1,
     "softening": 0.1, "flock_radius": 1, "separation": 1, "alignment": 1, "cohesion": 1, "cruise": 1, "on_hit": "stick",
     "friction": 0.2, "stain_life": 1, "stain_size": 1}],
  "fields": [
    {"name": "f", "type": "vortex", "position": [1, 2, 3], "direction": [1, 0, 0], "strength": 0.1, "quadratic": 0.1, "speed": 1,
     "radius": 2, "falloff": 1, "inflow": 1, "lift": 1, "flare": 0.1, "damping": 1, "as_force": true, "effects": false,
     "bodies": true, "particles": true, "cloth": true, "hair": true, "matter": true, "groups": 5, "start": 0.1, "duration": 1,
     "period": 2, "seed": 3, "zone": {"type": "sphere", "radius": 3}},
    {"type": "drift", "enabled": false, "body": "box", "anchor": [1, 0, 0]}],
  "thrusters": [{"name": "t", "body": {"body": 0}, "anchor": [0, 1, 0], "direction": [1, 0, 0], "force": 2, "enabled": false}],
  "topic": "Tests", "seed": 3, "variables": {"n": 0.1, "v": {"value": 2, "show": "slider", "range": [0.1, 3], "unit": "m"}},
  "parts": [{"name": "bead", "particles": [{"radius": 0.3}]}], "challenge": {"goal": "g", "box": {"bead": 2}},
  "rules": [{"when": "box.y < v", "set": {"n": 1}, "do": [{"set": {"n": "n + 1"}}, {"spawn": "bead", "at": [0, 1, "n"]}, {"win": true}]}],
  "controls": [{"key": "page_up", "thruster": "t", "emitter": "e", "toggle": true}, {"key": "down", "joint": "j", "motor_speed": 2, "motor_force": 3, "rest": 0},
               {"key": "left", "tilt": [0, 0, 1], "link": "hoist", "winch_speed": 2}]})";

Scene everything_after(int steps) {
  Scene scene = load_scene({"everything", kEverything});
  for (int step = 0; step < steps; ++step) scene.world.step();
  return scene;
}

TEST(SceneWriting, GivesTheSameBytesAfterOpening) {
  for (const int steps : {0, 1, 17, 100}) {
    const std::string saved = write_scene(everything_after(steps));
    EXPECT_EQ(write_scene(load_scene({"saved", saved})), saved) << steps;
  }
}

TEST(SceneWriting, LosesNoField) {
  const std::string saved = write_scene(everything_after(5));
  for_each_list([&]<class List>(List list) {
    const std::size_t start = saved.find('"' + std::string(list.key) + "\": [\n");
    ASSERT_NE(start, std::string::npos) << list.key;
    const std::string entries = saved.substr(start, saved.find("\n  ]", start) - start);
    typename List::Def def;
    for (const Field& field : fields(def)) {
      if (list.key == "joints" && (field.key == "anchor" || field.key.ends_with("axis"))) continue;  // saved as frames
      EXPECT_THAT(entries, HasSubstr('"' + std::string(field.key) + "\": ")) << list.key;
    }
  });
  EXPECT_EQ(load_scene({"saved", saved}).info.name, "All \"of\" it\n\x01\\ 공");
}

TEST(SceneWriting, CarriesOnAsItWas) {
  Scene original = everything_after(10);
  Scene reopened = load_scene({"saved", write_scene(original)});
  for (int step = 0; step < 10; ++step) {
    original.world.step();
    reopened.world.step();
  }
  const auto expect_same_place = [&](const Target& target) {
    const glm::dvec3 apart = original.world.position(target) - reopened.world.position(target);
    EXPECT_LT(std::hypot(apart.x, apart.y, apart.z), 2e-3) << "at x = " << original.world.position(target).x;
  };
  for (const BodyId id : original.world.all<BodyId>()) expect_same_place(id);
  for (const ParticleId id : original.world.all<ParticleId>()) expect_same_place(id);
  expect_same_place(ClothPoint{original.world.all<ClothId>()[0], 11});
}

TEST(SceneWriting, WritesOnlyWhatDiffersInTheShortestForm) {
  Scene scene;
  scene.world.add(BodyDef{.shape = Sphere{0.1F}, .position = {0, 0.3, -0.0}, .color = Color(1, 0, 0)});
  EXPECT_EQ(write_scene(scene), R"({
  "mulli": 1,
  "bodies": [
    {"shape": {"type": "sphere", "radius": 0.1}, "position": [0, 0.3, 0], "color": "#ff0000"}
  ]
}
)");
}

TEST(SceneWriting, RefersToWhatIsLeftAfterARemoval) {
  Scene scene = everything_after(0);
  scene.world.remove(scene.world.all<BodyId>()[1]);
  const std::string saved = write_scene(scene);
  EXPECT_THAT(saved, Not(HasSubstr(R"("key": "down")")));
  const Scene reopened = load_scene({"saved", saved});
  const JointDef joint = reopened.world.get(reopened.world.all<JointId>().at(0));
  EXPECT_TRUE(std::holds_alternative<Cylinder>(reopened.world.get(joint.a).shape));
}

TEST(SceneWriting, NumbersANameThatTheWorldHoldsTwice) {
  Scene scene;
  scene.world.add(ParticleDef{.name = "twin"});
  scene.world.add(ParticleDef{.name = "twin"});
  const Scene reopened = load_scene({"saved", write_scene(scene)});
  EXPECT_EQ(reopened.world.get(reopened.world.all<ParticleId>().at(1)).name, "twin 2");
}

TEST(SceneWriting, WhatTheWorldTookCanBeOpened) {
  Scene scene{{.name = "caf\xE9"}};
  const std::string long_name(5000, 'n');
  const ParticleId a = scene.world.add(ParticleDef{.name = "a\xFF"});
  scene.world.add(ParticleDef{.name = "a\xFE"});
  const ParticleId b = scene.world.add(ParticleDef{.name = long_name});
  scene.world.add(LinkDef{.a = a, .b = b, .break_force = FLT_MAX});
  const std::string saved = write_scene(scene);
  EXPECT_LT(saved.size(), 2 * long_name.size()) << "a long name is written once";
  const Scene reopened = load(saved);
  EXPECT_EQ(reopened.info.name, "caf\uFFFD");
  EXPECT_EQ(reopened.world.get(b).name, long_name);
  EXPECT_EQ(first<LinkId>(reopened).b, LinkEnd(b));
  EXPECT_EQ(first<LinkId>(reopened).break_force, FLT_MAX);
}

}  // namespace
}  // namespace mulli
