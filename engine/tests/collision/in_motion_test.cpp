// Tests the manifolds of each shape by their effect in a running world.
#include <mulli/world.hpp>

#include "collision/reference.hpp"

#include <gtest/gtest.h>

namespace mulli {
namespace {

/// Returns a height field of 1 m squares, each cut into two triangles, from −n to n in x and z.
template <class Height>
Mesh grid(unsigned n, const Height& height) {
  Mesh mesh;
  const unsigned side = 2 * n + 1;
  for (unsigned i = 0; i < side * side; ++i) {
    const vec2 at = vec2(glm::uvec2(i % side, i / side)) - static_cast<float>(n);
    mesh.vertices.emplace_back(at.x, height(at), at.y);
    if (i % side > 0 && i >= side)
      mesh.triangles.insert(mesh.triangles.end(), {{i, i - side, i - side - 1}, {i, i - side - 1, i - 1}});
  }
  return mesh;
}

/// Returns three floors whose tops are at y = 0: one box, a compound of tiles, and a mesh.
std::vector<BodyDef> floors(float friction) {
  Compound tiles;
  for (int i = 0; i < 60; ++i) tiles.parts.push_back({Box{}, vec3(i % 20 - 9.5, -0.5, glm::floor(i / 20.0) - 1)});
  return {{.type = BodyType::Static, .shape = Box{{20, 1, 20}}, .position = {0, -0.5, 0}, .friction = friction},
          {.type = BodyType::Static, .shape = tiles, .friction = friction},
          {.type = BodyType::Static, .shape = grid(10, [](const vec2&) { return 0.0F; }), .friction = friction}};
}

void expect_steady(const BodyDef& floor, const BodyDef& mover) {
  SCOPED_TRACE(testing::Message() << "floor " << floor.shape.index() << ", shape " << mover.shape.index());
  World world;
  world.add(floor);
  const BodyId id = world.add(mover);
  float worst = 0;
  for (int step = 0; step < 150; ++step) {
    world.step();
    if (step > 5) worst = std::max(worst, glm::distance(world.velocity(id), mover.velocity));
  }
  EXPECT_LT(worst, 0.01F * glm::length(mover.velocity));
}

TEST(InMotion, RoundThingsRollOverSeamsAtASteadySpeed) {
  for (const BodyDef& floor : floors(0.5F)) {
    for (const Shape& shape : std::vector<Shape>{Sphere{0.25F}, Capsule{0.25F, 0.5F}, Cylinder{0.25F, 0.5F}}) {
      expect_steady(floor, {.shape = shape,
                            .position = {-8, 0.25, 0.4},
                            .rotation = rotation_by({kPi / 2, 0, 0}),
                            .velocity = {5.9F, 0, 0},
                            .angular_velocity = {0, 0, -4 * 5.9F}});
    }
  }
}

TEST(InMotion, FlatThingsGlideOverSeamsAtASteadySpeed) {
  const Hull pyramid{{{-0.3F, -0.25F, -0.3F}, {0.3F, -0.25F, -0.3F}, {0, -0.25F, 0.3F}, {0, 0.2F, 0}}};
  for (const BodyDef& floor : floors(0)) {
    for (const Shape& shape : std::vector<Shape>{Box{vec3(0.5F)}, Cylinder{0.3F, 0.5F}, pyramid}) {
      expect_steady(floor, {.shape = shape,
                            .position = {-8, 0.25, 0.4},
                            .rotation = rotation_by({0, 0.4F, 0}),
                            .velocity = {5.9F, 0, 0}});
    }
  }
}

TEST(InMotion, AStackOfCylindersStandsAndSleeps) {
  World world;
  world.add(floors(0.5F)[0]);
  BodyId top;
  for (int i = 0; i < 6; ++i)
    top = world.add(BodyDef{.shape = Cylinder{0.4F, 0.5F}, .position = {0.05 * (i % 2), 0.25 + 0.5 * i, 0}});
  for (int step = 0; step < 180; ++step) world.step();
  EXPECT_TRUE(world.asleep(top));
  EXPECT_LT(glm::distance(world.position(top), dvec3(0.05, 2.75, 0)), 0.02);
}

TEST(InMotion, EveryShapeStaysInAMeshBowlAndSettles) {
  const auto height = [](const vec2& at) { return 0.15F * glm::dot(at, at); };
  World world;
  world.add(BodyDef{.type = BodyType::Static, .shape = grid(5, height)});
  reference::Random random(1);
  std::vector<BodyId> ids;
  for (int i = 0; i < 40; ++i) {
    const Shape shape =
        reference::make_shape(static_cast<ConvexType>(i % 5), 0.5F * glm::exp2(0.5F * random.in_cube()), random);
    ids.push_back(world.add(BodyDef{.shape = shape,
                                    .position = dvec3(glm::ivec3(i % 3 - 1, 2 + i / 9, i / 3 % 3 - 1)) * 1.4,
                                    .rotation = random.rotation(),
                                    .rolling_resistance = 0.05F}));
  }
  for (int step = 0; step < 600; ++step) world.step();
  for (const BodyId id : ids) {
    const vec3 at(world.position(id));
    EXPECT_GT(at.y, height({at.x, at.z}));
    EXPECT_LT(at.y, 2);
    EXPECT_LT(glm::length(world.velocity(id)), 0.01F);
  }
  for (const ContactPoint& contact : world.contacts()) EXPECT_LT(contact.depth, 0.005F);
}

}  // namespace
}  // namespace mulli
