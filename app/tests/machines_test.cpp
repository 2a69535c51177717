#include "assets/presets.hpp"
#include "document/arrange/mirror.hpp"
#include "document/document.hpp"
#include "document/edit/transfer.hpp"
#include "document/edit/transform.hpp"
#include "tests/support/names.hpp"

#include <gmock/gmock.h>
#include <mulli/runtime.hpp>

namespace mulli::app {
namespace {

Document open_preset(const char* name) { return Document(load_scene(preset_source(name))); }

void run(Document& document, int steps) {
  for (int step = 0; step < steps; ++step) document.step();
}

double value(const World& world, const char* formula) { return Formula(formula, world).evaluate(world); }

std::set<Thing> all_bodies(const World& world) {
  const std::vector<BodyId> bodies = world.all<BodyId>();
  return {bodies.begin(), bodies.end()};
}

TEST(Machines, DeletingAWheelLeavesASoundSceneAndUndoBringsAllBack) {
  for (const auto& [preset, wheel] : {std::pair("gearbox", "lay wheel"), {"block-and-tackle", "upper small"}}) {
    Document document = open_preset(preset);
    run(document, 10);
    const std::string before = write_scene(document.scene());
    document.edit(Remove{{find_named(document.world(), wheel)}});
    document.end_gesture();
    const Scene left = load_scene({"saved", write_scene(document.scene())});
    EXPECT_TRUE(left.world.all<GearId>().empty());
    EXPECT_EQ(write_scene(left).find("via"), std::string::npos);
    document.undo();
    EXPECT_EQ(write_scene(document.scene()), before);
  }
}

TEST(Machines, ACopyHasItsOwnGearsAndCables) {
  for (const char* preset : {"gearbox", "block-and-tackle"}) {
    Document document = open_preset(preset);
    const World& world = document.world();
    document.edit(AddScene{{"copy", copy_things(document.scene(), all_bodies(world))}, {0, 0, 200}});
    run(document, 60);
    EXPECT_GT(value(world, "load.vy"), 0.1);
    EXPECT_NEAR(value(world, "'load 2'.vy"), value(world, "load.vy"), 1e-3);
  }
}

TEST(Machines, ACableStaysUnstrainedWhenItsPartsAreMovedOrMirrored) {
  Document document = open_preset("block-and-tackle");
  const World& world = document.world();
  const double length = value(world, "rope.length");
  document.edit(mirrored(world, all_bodies(world), 0));
  EXPECT_NEAR(value(world, "rope.distance"), length, 1e-4);
  document.edit(transformed(world, {find_named(world, "winch")}, {.translation = {0, 1, 0}}, "move"));
  EXPECT_LT(value(world, "rope.length"), length - 0.5);
  EXPECT_NEAR(value(world, "rope.stretch"), 0, 1e-4);
}

TEST(Machines, TheClockLetsOnePinPastInEachPeriod) {
  World world = load_scene(preset_source("clock")).world;
  while (world.time() < 30) world.step();
  EXPECT_NEAR(value(world, "seconds.total_angle"), -3.1416, 0.05);
}

TEST(Machines, TheConveyorSortsItsParcelsByHeight) {
  World world = load_scene(preset_source("sorting-conveyor")).world;
  while (world.time() < 25) world.step();
  for (int parcel = 1; parcel <= 12; ++parcel) {
    const BodyId id = find_named(world, "parcel " + std::to_string(parcel));
    const float height = std::get<Box>(world.get(id).shape).size.y;
    const BodyId bin = find_named(world, height > 0.4F ? "tall bin" : height > 0.2F ? "middle bin" : "flat bin");
    EXPECT_LT(glm::distance(world.position(id), world.position(bin)), 1.3) << parcel;
  }
}

}  // namespace
}  // namespace mulli::app
