// Machines as the tools build them: gear trains, belts, tackles and cars.
#include "document/edit/connections.hpp"
#include "document/edit/transfer.hpp"
#include "draw/transmissions.hpp"
#include "tests/support/pointer_tools.hpp"
#include "tools/machines/axles.hpp"
#include "tools/machines/coupling.hpp"

#include <glm/gtc/quaternion.hpp>

#include <numbers>

namespace mulli::app {
namespace {

constexpr glm::vec3 kX{1, 0, 0};

class MachineTools : public PointerTools {
 protected:
  MachineTools() { start_with(""); }

  /// Starts with a floor and whatever bodies and joints the text goes on to list.
  void start_with(const std::string& more) { open_on_floor(more + "]", {0, 3, 10}); }

  BodyId put(const char* part, const glm::dvec3& point) {
    use_part(part);
    click(point);
    return selected<BodyId>();
  }

  void attach(const char* kind, const glm::dvec3& point) {
    use("Attach", kind);
    click(point);
  }

  void hold(std::initializer_list<ControlKey> keys, int steps) {
    KeySet held;
    for (const ControlKey key : keys) held.set(static_cast<std::size_t>(key));
    document.interact(held);
    run(steps);
  }

  [[nodiscard]] float spin(BodyId id) const { return world().angular_velocity(id).z; }
  [[nodiscard]] double distance(BodyId a, BodyId b) const {
    return glm::distance(world().position(a), world().position(b));
  }

  /// Returns whether any corner of one gear's drawn teeth lies within the other's outline.
  [[nodiscard]] bool teeth_overlap(BodyId a, BodyId b) const {
    const auto corners = [&](BodyId id) {
      std::vector<glm::vec2> points;
      const MeshHandle mesh = gear_mesh(std::get<Cylinder>(world().get(id).shape), world().get(id).teeth);
      for (const Vertex& v : mesh->vertices) points.emplace_back(world().transform(id) * glm::dvec4(v.position, 1));
      return points;
    };
    const auto turn = [](const glm::vec2& u, const glm::vec2& v) { return u.x * v.y - u.y * v.x; };
    const std::vector<glm::vec2> triangles = corners(b);
    return std::ranges::any_of(corners(a), [&](const glm::vec2& p) {
      if (glm::distance(p, glm::vec2(world().position(b))) > std::get<Cylinder>(world().get(b).shape).radius + 0.06F)
        return false;
      for (std::size_t i = 3; i < triangles.size(); i += 12) {  // every fourth triangle is on the front face
        const auto inside = [&](std::size_t k) {
          return turn(triangles[i + k] - p, triangles[i + (k + 1) % 3] - p) > 0;
        };
        if (inside(0) && inside(1) && inside(2)) return true;
      }
      return false;
    });
  }

  BodyId build_car() {
    const BodyId chassis = put("chassis", {0, 0, 0});
    for (const double x : {1.0, -1.0}) attach("wheel", world().get(chassis).position + glm::dvec3(x, -0.1, 0.6));
    return chassis;
  }

  [[nodiscard]] glm::dvec3 near_wheel(BodyId chassis, double x) const {
    return world().get(chassis).position + glm::dvec3(x, -0.1, 0.87);
  }
};

TEST_F(MachineTools, AGearSnapsToAnotherAndItsTeethStayInPhase) {
  const BodyId small = put("gear", {-1, 2, 0});
  const BodyId large = put("large-gear", {0.3, 2.6, 0});
  EXPECT_NEAR(distance(small, large), 1.2, 1e-5);
  attach("motor", world().position(small));
  EXPECT_EQ(world().all<JointId>().size(), 2U);
  for (int look = 0; look < 8; ++look) {
    EXPECT_FALSE(teeth_overlap(small, large) || teeth_overlap(large, small)) << look;
    run(37);
  }
  EXPECT_NEAR(spin(small), 4, 1e-3);
  EXPECT_NEAR(spin(large), -4.0 / 3, 1e-3);
  edit(transformed(world(), {small}, {world().position(small), {}, glm::angleAxis(0.2F, glm::vec3(0, 0, 1))}, "turn"));
  EXPECT_TRUE(teeth_overlap(small, large));
}

TEST_F(MachineTools, AGearOnAHubSharesItsShaftAndAnIdlerJoinsTwoTrains) {
  const BodyId input = put("gear", {-2.2, 2, 0});
  const BodyId lay = put("large-gear", {-1, 2, 0});
  const BodyId pinion = put("gear", world().position(lay));
  const BodyId output = put("large-gear", world().position(pinion) + glm::dvec3(1.25, 0, 0));
  const BodyId far = put("gear", world().position(output) + glm::dvec3(1.6, 0, 0));
  const BodyId idler = put("gear", world().position(output) + glm::dvec3(1.15, 0.35, 0));
  EXPECT_NEAR(distance(idler, far), 0.6, 1e-5);
  attach("motor", world().position(input));
  run(50);
  EXPECT_NEAR(spin(output), 4.0 / 9, 1e-3);
  EXPECT_NEAR(spin(far), 4.0 / 3, 1e-3);
  EXPECT_FALSE(teeth_overlap(idler, far) || teeth_overlap(idler, output));
}

TEST_F(MachineTools, ADraggedGearLeavesOneMeshAndJoinsAnotherInOneUndoStep) {
  put("gear", {-2, 2, 0});
  const BodyId moved = put("gear", {-1.4, 2, 0});
  const BodyId other = put("large-gear", {2, 2, 0});
  const std::string before = text();
  use("Grab");
  drag(pixel_of({-1.4, 2, 0.05}), pixel_of({0.7, 2.2, 0.05}), 0);
  EXPECT_NEAR(distance(moved, other), 1.2, 1e-5);
  EXPECT_FALSE(teeth_overlap(moved, other));
  ASSERT_EQ(world().all<GearId>().size(), 1U);
  EXPECT_THAT(world().get(world().all<GearId>()[0]).factors, testing::ElementsAre(36, 12));
  document.undo();
  EXPECT_EQ(text(), before);
}

TEST_F(MachineTools, AGearOnAnArmAboutAnotherIsAPlanet) {
  start_with(R"(, {"name": "arm", "shape": {"type": "box", "size": [2, 0.5, 0.1]}, "position": [0, 2, -0.15]}],
    "joints": [{"type": "hinge", "a": "arm", "anchor": [0, 2, 0], "axis": [0, 0, -1], "motor_speed": -1, "motor_force": 1e5})");
  edit(AddScene{part_source("gear"), {0, 1.5, 0}});
  edit(SetField{{named<JointId>("axle")}, "motor_force", 1e5F});
  const BodyId planet = put("gear", {0.62, 2, -0.1});
  run(40);
  EXPECT_NEAR(spin(planet), 2, 1e-3);
  EXPECT_FALSE(teeth_overlap(planet, named("gear")));
}

TEST_F(MachineTools, ABeltTakesItsRatioFromTheRadiiAndIsDrawnRoundBothWheels) {
  const BodyId small = put("pulley", {-2, 2, 0});
  drag(pixel_of({1, 2, 0}), pixel_of({1.5, 2, 0}), 0);
  const BodyId large = selected<BodyId>();
  use("Connect", "belt");
  click({-2, 2, 0});
  click({1, 2, 0});
  const BeltVisual belt = belt_of(world(), selected<GearId>()).value();
  attach("motor", {-2, 2, 0});
  run(30);
  EXPECT_NEAR(spin(large) / spin(small), 0.5, 1e-3);
  const std::vector<glm::dvec3> path = belt_path(belt, world().position(small), world().position(large), {0, 0, 1});
  double length = 0;
  for (std::size_t i = 1; i < path.size(); ++i) length += glm::distance(path[i - 1], path[i]);
  EXPECT_NEAR(length, 6 + 0.75 * std::numbers::pi + 0.25 * 0.25 / 3, 0.01);
}

TEST_F(MachineTools, ACoupledRimMovesWithTheRackOrTheBevelThatItTouches) {
  start_with(
      R"(, {"name": "pinion", "shape": {"type": "cylinder", "radius": 0.2, "length": 0.1}, "position": [0, 2, 0], "collide": false},
    {"name": "rack", "shape": {"type": "box", "size": [3, 0.1, 0.1]}, "position": [0, 2, 0.25]},
    {"name": "bevel", "shape": {"type": "cylinder", "radius": 0.4, "length": 0.1}, "position": [0, 2.4, -0.2], "rotation": [0.70711, 0, 0, 0.70711]}],
    "joints": [{"type": "hinge", "a": "pinion", "anchor": [0, 2, 0], "motor_speed": 1, "motor_force": 1e4},
    {"type": "slider", "a": "rack", "anchor": [0, 2, 0.25], "axis": [-1, 0, 0]},
    {"type": "hinge", "a": "bevel", "anchor": [0, 2.4, -0.2], "axis": [0, 0, 1]})");
  for (const char* other : {"rack", "bevel"})
    edit(Create{"couple", {coupling_of(world(), joints_to_couple(world(), {named(other), named("pinion")}))}});
  run(10);
  EXPECT_NEAR(world().velocity(named("rack")).x, 0.2, 1e-4);
  EXPECT_NEAR(world().velocity_at(named("bevel"), {0, 2, -0.2}).x, -0.2, 1e-4);
}

TEST_F(MachineTools, AThreadedTackleHoldsAThirdOfItsLoadAndItsWinchLiftsIt) {
  const BodyId weight = put("weight", {0, 0, 0});
  const BodyId lower = put("pulley", {0, 0.2, 0.2});
  put("pulley", {0, 4, 0});
  use("Connect", "cable");
  *std::get<bool*>(pointer.tool().options().back().value) = true;
  for (const glm::dvec3& point : {world().position(weight), {0, 4, 0}, world().position(lower), {-0.6, 4.5, 0}})
    click(point);
  const auto cable = selected<LinkId>();
  hold({ControlKey::Up}, 180);
  EXPECT_NEAR(world().position(weight).y, 1.2, 0.05);
  hold({}, 120);
  EXPECT_NEAR(world().position(weight).y, 1.2, 0.05);
  EXPECT_NEAR(world().tension(cable) / (9.81 * machine_mass(world(), weight)), 1.0 / 3, 0.02);
  EXPECT_EQ(load_scene({"saved", text()}).info.controls.size(), 2U);
  use("Grab");
  const std::vector<glm::dvec3> path = world().points(cable);
  click((path.back() + path[path.size() - 2]) / 2.0);
  EXPECT_EQ(selected<LinkId>(), cable);
  edit(Remove{{lower}});
  EXPECT_TRUE(load_scene({"saved", text()}).info.controls.empty());
}

TEST_F(MachineTools, ACarGoesTowardTheWheelsThatSteerAndTurnsAsItsWheelbaseSays) {
  for (const double front : {1.0, -1.0}) {
    start_with("");
    const BodyId chassis = build_car();
    const double height = world().position(chassis).y;
    attach("drive", near_wheel(chassis, -front));
    attach("steer", near_wheel(chassis, front));
    run(60);
    EXPECT_NEAR(world().position(chassis).y, height, 0.02);
    hold({ControlKey::Up}, 120);
    EXPECT_NEAR(world().velocity(chassis).x, 5 * front, 0.2);
    hold({ControlKey::Up, ControlKey::Left}, 180);
    const double radius = glm::length(world().velocity(chassis)) / world().angular_velocity(chassis).y;
    EXPECT_NEAR(radius, std::hypot(2 / std::tan(0.5), 1), 0.8);
    hold({ControlKey::Enter}, 120);
    EXPECT_LT(glm::length(world().velocity(chassis)), 0.01);
  }
}

TEST_F(MachineTools, WheelsOnALightBeamAreStrongEnoughForWhatIsWeldedToItLater) {
  start_with(R"(, {"name": "beam", "shape": {"type": "box", "size": [3, 0.1, 1]}, "position": [0, 0.35, 0], "mass": 3},
    {"name": "load", "shape": {"type": "box", "size": [1, 0.4, 0.8]}, "position": [0, 0.6, 0], "mass": 2000})");
  const BodyId beam = named("beam");
  for (const double x : {1.2, -1.2}) attach("wheel", {x, 0.35, 0.5});
  edit(Create{"weld", {JointDef{.type = JointType::Weld, .a = named("load"), .b = beam, .anchor = {0, 0.4, 0}}}});
  attach("drive", {-1.2, 0.35, 0.77});
  hold({ControlKey::Up}, 120);
  EXPECT_NEAR(world().velocity(beam).x, 5, 0.3);
  EXPECT_NEAR(world().position(beam).y, 0.35, 0.02);
}

TEST_F(MachineTools, TheCameraTurnsWithACarAndARestartBringsItBack) {
  const BodyId chassis = build_car();
  attach("drive", near_wheel(chassis, -1));
  attach("steer", near_wheel(chassis, 1));
  const CameraDef first = workspace.camera;
  const auto drive = [&](std::initializer_list<ControlKey> keys, int steps) {
    for (int step = 0; step < steps; ++step) {
      hold(keys, 1);
      workspace.follow_driven(1.0 / 60);
      workspace.follow(1);
    }
  };
  for (const bool centred : {false, true}) {
    workspace.display.follow = centred ? std::optional<Thing>(chassis) : std::nullopt;
    drive({ControlKey::Up, ControlKey::Left}, 150);
    drive({ControlKey::Enter}, 240);
    const glm::vec3 ahead = world().rotation(chassis) * kX;
    EXPECT_LT(ahead.x, 0.5);
    EXPECT_GT(glm::dot(workspace.view().right(), ahead), 0.999);
    document.restart();
    workspace.follow(1);
    EXPECT_GT(workspace.view().right().x, 0.9999);
    EXPECT_EQ(workspace.camera == first, !centred);
  }
}

TEST_F(MachineTools, APartOfOnesOwnBringsItsWheelsAndKeysAndIsAtRest) {
  const BodyId chassis = build_car();
  attach("drive", near_wheel(chassis, -1));
  hold({ControlKey::Up}, 60);
  hold({}, 1);
  const SceneSource part{"cart", write_scene(part_from(document.scene(), {chassis}))};
  start_with("");
  use("Add");
  dynamic_cast<AddTool&>(pointer.tool()).choose(part);
  click({0, 0, 0});
  EXPECT_EQ(world().velocity(named("chassis")), glm::vec3(0));
  hold({ControlKey::Up}, 120);
  EXPECT_NEAR(world().velocity(named("chassis")).x, 5, 0.2);
}

}  // namespace
}  // namespace mulli::app
