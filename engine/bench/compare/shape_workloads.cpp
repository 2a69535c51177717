// Workloads of loose bodies that are not equal boxes.
#include "scenery.hpp"
#include "workloads.hpp"

#include <glm/gtc/quaternion.hpp>

#include <mulli/internal/solids.hpp>

namespace mulli::bench {
namespace {

constexpr Cylinder kBarrel{0.33F, 0.75F};

/// Adds layers of tilted bodies, 1.2 m apart. `make(index)` defines each.
template <class Make>
void pour(World& world, int side, int layers, float bottom, Random& random, const Make& make) {
  for (int index = 0; index < side * side * layers; ++index) {
    BodyDef def = make(index);
    def.position = 1.2 * in_layers(index, side) + glm::dvec3(0.05F * random.unit(), bottom, 0);
    def.rotation = glm::angleAxis(random.between(0, glm::pi<float>()), glm::vec3(0.6F, 0, 0.8F));
    world.add(def);
  }
}

template <class Make>
World poured_into_bin(double scale, Random& random, const Make& make) {
  const int side = scaled(12, scale, 2);
  World world = with_bin(glm::vec2(1.2F * static_cast<float>(side) + 1), 60);
  pour(world, side, 14, 1, random, make);
  return world;
}

/// Returns a hull of 20 corners on an ellipsoid about `size` m across.
BodyDef rock(Random& random, float size = 1) {
  Hull hull;
  while (hull.points.size() < 20) {
    const glm::vec3 way = random.in_cube();
    if (glm::length(way) < 1) hull.points.push_back(glm::normalize(way) * size * glm::vec3(0.52F, 0.42F, 0.47F));
  }
  return {.shape = hull, .mass = 200 * size * size * size};
}

/// `pitch` and `height` are in m.
Mesh hills(unsigned cells, float pitch, float height) {
  Mesh mesh;
  for (unsigned index = 0; index < (cells + 1) * (cells + 1); ++index) {
    const glm::uvec2 cell(index / (cells + 1), index % (cells + 1));
    const glm::vec2 at = pitch * (glm::vec2(cell) - static_cast<float>(cells) / 2);
    mesh.vertices.emplace_back(at.x, height * std::sin(0.5F * at.x) * std::cos(0.4F * at.y), at.y);
    if (cell.x == cells || cell.y == cells) continue;
    mesh.triangles.emplace_back(index, index + 1, index + cells + 1);
    mesh.triangles.emplace_back(index + 1, index + cells + 2, index + cells + 1);
  }
  return mesh;
}

}  // namespace

World rings(double scale, unsigned seed) {
  BodyDef ring{.mass = 50, .shared_shape = SharedShape(internal::generated_mesh(Ring{0.36F, 0.24F}))};
  Random random(seed);
  const int side = scaled(5, scale, 2);
  World world = with_bin(glm::vec2(1.2F * static_cast<float>(side) + 1), 60);
  pour(world, side, 8, 1, random, [&](auto&&...) { return ring; });
  return world;
}

World rocks(double scale, unsigned seed) {
  Random random(seed);
  std::array<BodyDef, 16> kinds;
  for (BodyDef& kind : kinds) kind = rock(random);
  return poured_into_bin(scale, random, [&](int index) { return kinds[index % kinds.size()]; });
}

World barrels(double scale, unsigned seed) {
  Random random(seed);
  return poured_into_bin(scale, random, [](int) { return BodyDef{.shape = kBarrel}; });
}

World rubble(double scale, unsigned seed) {
  Random random(seed);
  return poured_into_bin(scale, random, [&](int) {
    const float size = 0.05F * std::pow(13.0F, random.between(0, 1));
    return BodyDef{.shape = Box{size * glm::vec3{1, random.between(0.6F, 1), random.between(0.6F, 1)}}};
  });
}

World terrain(double scale, unsigned seed) {
  Random random(seed);
  World world({.sleep = false});
  world.add(BodyDef{.type = BodyType::Static, .shape = hills(scaled(160, scale, 2), 0.5F, 1)});
  const std::array<BodyDef, 5> kinds{{{.shape = Box{{0.7F, 0.6F, 0.5F}}},
                                      {.shape = Sphere{0.4F}},
                                      {.shape = Capsule{0.25F, 0.6F}},
                                      {.shape = kBarrel},
                                      rock(random)}};
  pour(world, scaled(30, scale, 2), 2, 2, random, [&](int index) { return kinds[index % kinds.size()]; });
  return world;
}

/// The number of triangles under the box is in proportion to the scale.
World slide(double scale, unsigned) {
  World world({.sleep = false});
  const int cells = scaled(200, scale, 2);
  world.add(BodyDef{
      .type = BodyType::Static, .shape = hills(cells, 20.0F / static_cast<float>(cells), 0), .friction = 0.01F});
  world.add(BodyDef{.position = {-5, 0.5, 0.03}, .velocity = {3, 0, 0.5F}});
  return world;
}

World flotsam(double scale, unsigned seed) {
  Random random(seed);
  const int side = scaled(5, scale, 2);
  const float width = 0.44F * static_cast<float>(side);
  World world = with_bin(glm::vec2(width), 8);
  world.add(
      MatterDef{.type = MatterType::Liquid, .position = {0, 0.13, 0}, .size = {width, 0.26F, width}, .cap = 1000000});
  for (int index = 0; index < 2 * side * side; ++index) {
    BodyDef def = rock(random, 0.3F);
    def.position = 0.4 * in_layers(index, side) + glm::dvec3(0, 0.5, 0);
    world.add(def);
  }
  return world;
}

World gas(double scale, unsigned seed) {
  Random random(seed);
  World world({.gravity = glm::vec3(0), .sleep = false});
  const int side = scaled(14, scale, 3);
  const float half = 0.6F * static_cast<float>(side);
  for (int wall = 0; wall < 6; ++wall) {
    const glm::vec3 axis = glm::mat3(1)[wall % 3];
    world.add(BodyDef{.type = BodyType::Static,
                      .shape = Box{glm::mix(glm::vec3(2 * half + 4), glm::vec3(2), axis)},
                      .position = axis * (wall < 3 ? half + 1 : -half - 1),
                      .friction = 0,
                      .restitution = 1});
  }
  for (int index = 0; index < side * side * side; ++index) {
    world.add(BodyDef{.shape = Sphere{0.35F},
                      .position = 1.2 * in_layers(index, side) + glm::dvec3(0, 0.6 - half, 0),
                      .velocity = 6.0F * random.in_cube(),
                      .friction = 0,
                      .restitution = 1});
  }
  return world;
}

}  // namespace mulli::bench
