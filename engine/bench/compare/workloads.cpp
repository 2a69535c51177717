#include "workloads.hpp"

#include "scenery.hpp"

#include <glm/gtc/quaternion.hpp>

#include <cmath>

namespace mulli::bench {
namespace {

World wall(double scale, unsigned) {
  World world = with_floor(600);
  const int base = scaled(60, scale, 2);
  add_wall(world, base, {-base / 2.0, 0, 0});
  return world;
}

World pyramid(double scale, unsigned) {
  World world = with_floor();
  for (int side = scaled(15, scale, 3), level = 0; side > 0; --side, ++level) {
    for (int i = 0; i < side * side; ++i) {
      const glm::dvec2 at = 1.1 * (glm::dvec2(glm::ivec2(i / side, i % side)) - side / 2.0);
      world.add(BodyDef{.position = {at.x, level + 0.5, at.y}});
    }
  }
  return world;
}

World islands(double scale, unsigned) {
  World world = with_floor(1000);
  const int side = scaled(10, scale, 2);
  for (int i = 0; i < std::lround(100 * scale); ++i) {
    const glm::dvec2 at = glm::dvec2(glm::ivec2(i / side, i % side)) - side / 2.0;
    add_wall(world, 10, {12 * at.x, 0, 4 * at.y});
  }
  return world;
}

/// Small walls, each with a 2 cm cube on top. They should cost what `islands` does at the same number of walls.
World crumbs(double scale, unsigned seed) {
  World world = islands(0.36 * scale, seed);
  for (const BodyId id : world.all<BodyId>()) {
    const glm::dvec3 at = world.position(id);
    if (at.y > 9) world.add(BodyDef{.shape = Box{glm::vec3(0.02F)}, .position = at + glm::dvec3(0, 0.51, 0)});
  }
  return world;
}

World pile(double scale, unsigned seed) {
  const int side = scaled(20, scale, 2);
  World world = with_bin(glm::vec2(1.2F * static_cast<float>(side) + 2), 60);
  Random random(seed);
  const std::array<Shape, 3> shapes{Box{{0.7F, 0.6F, 0.5F}}, Sphere{0.4F}, Capsule{0.25F, 0.6F}};
  for (int i = 0; i < 20 * side * side; ++i) {
    world.add(BodyDef{.shape = shapes[i % 3],
                      .position = 1.2 * in_layers(i, side) + glm::dvec3(0.05F * random.unit(), 1, 0),
                      .rotation = glm::angleAxis(1.57F * (1 + random.unit()), glm::vec3(0.6F, 0, 0.8F))});
  }
  return world;
}

World net(double scale, unsigned) {
  World world({.sleep = false});
  const int side = scaled(60, scale, 2);
  std::vector<BodyId> knots;
  for (int i = 0; i < side * side; ++i) {
    const glm::dvec3 at(glm::ivec3(i / side, 0, i % side));
    const BodyType type = at.z == 0 ? BodyType::Static : BodyType::Dynamic;
    knots.push_back(world.add(BodyDef{.type = type, .shape = Sphere{0.3F}, .position = at, .collide = false}));
    if (at.z == 0) continue;
    world.add(JointDef{.a = knots[i - 1], .b = knots[i], .anchor = at - glm::dvec3(0, 0, 0.5)});
    if (at.x > 0) world.add(JointDef{.a = knots[i - side], .b = knots[i], .anchor = at - glm::dvec3(0.5, 0, 0)});
  }
  return world;
}

World cloth(double scale, unsigned) {
  World world = with_floor();
  world.add(BodyDef{.type = BodyType::Static, .shape = Sphere{1}, .position = {0, 1, 0}});
  ClothDef sheet{.origin = {-2, 2.3, -2},
                 .u = {4, 0, 0},
                 .v = {0, 0, 4},
                 .resolution = glm::ivec2(scaled(128, scale, 2)),
                 .mass = 2};
  sheet.self_collision = false;
  world.add(sheet);
  return world;
}

World grains(double scale, unsigned seed) {
  const int side = scaled(25, scale, 2);
  World world = with_bin(glm::vec2(0.16F * static_cast<float>(side)), 20);
  Random random(seed);
  for (int i = 0; i < 32 * side * side; ++i) {
    world.add(ParticleDef{
        .position = 0.11 * in_layers(i, side) + glm::dvec3{0.004F * random.unit(), 0.1F, 0.004F * random.unit()},
        .velocity = {random.unit(), 0, random.unit()}});
  }
  return world;
}

World sand(double scale, unsigned) {
  const auto wide = static_cast<float>(std::sqrt(scale));
  World world = with_bin(glm::vec2(2 * wide), 8);
  world.add(MatterDef{.position = {0, 0.86, 0}, .size = {1.36F * wide, 1.72F, 1.35F * wide}, .cap = 1000000});
  return world;
}

World liquid(double scale, unsigned) {
  const auto deep = static_cast<float>(scale);
  World world = with_bin({2.5F, deep}, 8);
  world.add(
      MatterDef{.type = MatterType::Liquid, .position = {-0.75, 0.625, 0}, .size = {1, 1.25F, deep}, .cap = 1000000});
  return world;
}

/// The number of springs is in proportion to the scale, up to the largest web.
World web(double scale, unsigned) {
  World world({.gravity = glm::vec3(0), .sleep = false});
  world.add(AggregateDef{.type = AggregateType::Web, .count = std::min<std::uint32_t>(scaled(300, scale, 2), 300)});
  return world;
}

World jellies(double scale, unsigned) {
  const int side = scaled(3, scale, 2);
  World world = with_bin(glm::vec2(1.3F * static_cast<float>(side) + 0.5F), 20);
  for (int i = 0; i < scaled(20, scale, 1); ++i)
    world.add(AggregateDef{.type = AggregateType::Jelly, .position = 1.3 * in_layers(i, side) + glm::dvec3(0, 0.7, 0)});
  return world;
}

}  // namespace

const std::vector<Workload>& workloads() {
  static const std::vector<Workload> all{
      {"wall", 200, wall},         {"pyramid", 300, pyramid},   {"islands", 100, islands},
      {"crumbs", 100, crumbs},     {"pile", 240, pile},         {"rocks", 240, rocks},
      {"barrels", 240, barrels},   {"rubble", 240, rubble},     {"terrain", 240, terrain},
      {"gas", 180, gas},           {"net", 200, net},           {"dolls", 180, dolls},
      {"wrecking", 240, wrecking}, {"carts", 120, carts},       {"swings", 120, swings},
      {"cloth", 120, cloth},       {"grains", 120, grains},     {"sand", 240, sand},
      {"liquid", 240, liquid},     {"slide", 120, slide},       {"web", 60, web},
      {"jellies", 240, jellies},   {"ragdolls", 240, ragdolls}, {"flotsam", 120, flotsam},
      {"rings", 240, rings}};
  return all;
}

}  // namespace mulli::bench
