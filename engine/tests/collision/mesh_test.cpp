// A mesh is one proxy with its own tree, and shapes are shared.
#include <mulli/inspect.hpp>

#include "dynamics/bodies/collider.hpp"
#include "geometry/mass.hpp"
#include "geometry/surface_sampling.hpp"
#include "support/worlds.hpp"

#include <algorithm>

namespace mulli::test {
namespace {

Mesh random_triangles(TestRng& rng, unsigned count) {
  Mesh mesh;
  for (unsigned i = 0; i < count; ++i) {
    const vec3 centre = rng.within(-5, 5);
    const float size = rng.log_between(0.05F, 3);
    for (int corner = 0; corner < 3; ++corner) mesh.vertices.push_back(centre + size * rng.direction());
    mesh.triangles.emplace_back(3 * i, 3 * i + 1, 3 * i + 2);
  }
  return mesh;
}

TEST(MeshTree, FindsTheTrianglesThatBruteForceFinds) {
  std::size_t total = 0;
  for (const unsigned count : {1U, 4U, 5U, 16U, 17U, 64U, 65U, 1000U}) {
    TestRng rng(count);
    const TriangleMesh mesh(random_triangles(rng, count));
    ASSERT_EQ(mesh.triangles().size(), count);
    Body body;
    body.position = rng.position();
    Collider collider{.mesh = &mesh};
    collider.fat = world_bounds(collider, body);
    for (int trial = 0; trial < 50; ++trial) {
      const Aabb box = placed(grown({}, rng.log_between(0.1F, 4)), body.position + dvec3(rng.within(-5, 5)));
      std::vector<std::uint32_t> expected;
      for (std::uint32_t i = 0; i < count; ++i) {
        if (overlaps(world_bounds(mesh.triangles()[i], body), box)) expected.push_back(i);
      }
      std::vector<std::uint32_t> found;
      each_part_in(collider, body, box, [&](std::uint32_t triangle) { found.push_back(triangle); });
      EXPECT_EQ(found, expected);
      total += found.size();
    }
  }
  EXPECT_GT(total, 1000U);
}

TEST(MeshTree, FindsEveryTriangleOfARotatedMeshThatHasAPointInTheBox) {
  for_seeds(20, [](TestRng& rng) {
    const TriangleMesh mesh(random_triangles(rng, 200));
    Body body;
    body.position = rng.position();
    body.rotation = rng.rotation();
    Collider collider{.mesh = &mesh};
    collider.fat = world_bounds(collider, body);
    for (std::uint32_t i = 0; i < 200; ++i) {
      const Triangle& triangle = mesh.triangles()[i];
      const dvec3 corner = body.position + rotate(body.rotation, triangle.centroid + triangle.vertices[i % 3]);
      const Aabb box = placed(grown({}, 1e-4F), corner);
      bool found = false;
      each_part_in(collider, body, box, [&](std::uint32_t index) { found = found || index == i; });
      EXPECT_TRUE(found && overlaps(collider.fat, box)) << i;
    }
  });
}

TEST(ConvexKinds, EachAgreesWithItselfAboutItsSurfaceAndVolume) {
  for (const Shape& shape : all_shapes(1)) {
    const auto geometry = build_geometry(shape);
    const Convex& convex = geometry->parts[0].convex;
    const Aabb box = bounds(convex, {});
    EXPECT_NEAR(distance_to(convex, vec3(0)).distance, -convex.inner_radius, 1e-6);
    EXPECT_NEAR(distance_to(convex, support(convex, kUp)).distance, 0, 1e-6);
    EXPECT_NEAR(box.upper.y, support(convex, kUp).y, 1e-6);
    // Random points of the surface lie on it, and the divergence theorem gives the volume from them.
    Rng rng(1, 0);
    double volume = 0;
    for (const SurfacePiece& piece : kind_of(convex).surface_pieces(convex)) {
      for (int sample = 0; sample < 2000; ++sample) {
        const SurfacePoint at = piece.sample(convex, piece, rng);
        ASSERT_NEAR(distance_to(convex, at.point).distance, 0, 1e-5);
        volume += piece.area * glm::dot(at.point, at.normal) / 3 / 2000;
      }
    }
    EXPECT_NEAR(volume, kind_of(convex).mass(convex).volume, 0.01 * volume);
  }
}

/// A floor at y = 0 whose mesh stands upright in its own frame, far from its body's origin.
BodyDef rotated_floor() {
  BodyDef floor{.type = BodyType::Static, .shape = flat_mesh(40, 0.5F), .position = {30, -7, 11}};
  floor.rotation = rotation_by({1, 0.4F, -0.7F});
  for (vec3& vertex : std::get<Mesh>(floor.shape).vertices)
    vertex = glm::conjugate(floor.rotation) * (vertex - vec3(floor.position));
  return floor;
}

double lowest(const std::vector<dvec3>& points) {
  return std::ranges::min(points, {}, [](const dvec3& p) { return p.y; }).y;
}

TEST(Mesh, StopsEveryKindOfObject) {
  World world = make_world();
  world.add(rotated_floor());
  std::vector<BodyId> bodies;
  for (const Shape& shape : all_shapes(0.4F))
    bodies.push_back(world.add(BodyDef{.shape = shape, .position = {static_cast<double>(bodies.size()), 0.5, 0}}));
  const ParticleId particle = world.add(ParticleDef{.position = {-2, 0.5, 0}, .velocity = {0, -50, 0}});
  const ParticleId first = world.add(ParticleDef{.position = {-4, 0.5, 0}, .radius = 0.01F});
  world.add(LinkDef{.type = LinkType::Rod,
                    .a = first,
                    .b = world.add(ParticleDef{.position = {-5, 0.5, 0}, .radius = 0.01F}),
                    .collide = true,
                    .radius = 0.1F});
  const ClothId cloth = world.add(ClothDef{.origin = {0, 0.3, 3}, .resolution = {8, 8}});
  const MatterId water =
      world.add(MatterDef{.type = MatterType::Liquid, .position = {-3, 0.2, -3}, .size = vec3(0.2F)});
  const BodyId head = world.add(BodyDef{.type = BodyType::Static, .shape = Sphere{0.1F}, .position = {3, 0.15, -3}});
  const HairId hair = world.add(HairDef{.body = head, .strands = 32, .length = 0.5F});
  run(world, 1.5F);
  for (const BodyId body : bodies) EXPECT_NEAR(world.position(body).y, 0.15, 0.11);
  EXPECT_NEAR(world.position(particle).y, 0.05, 0.005);
  EXPECT_NEAR(world.position(first).y, 0.1, 0.01);
  EXPECT_NEAR(lowest(world.points(cloth)), 0.01, 0.01);
  EXPECT_NEAR(lowest(world.points(water)), 0.025, 0.015);
  EXPECT_NEAR(lowest(world.points(hair)), 0.01, 0.012);
}

// The shortest way out of the wall alone is then downward, past the edge that it shares with the floor.
TEST(Mesh, StopsAFlatShapeThatHasRunIntoACorner) {
  const Mesh corner{{{0, 0, -2}, {0, 0, 2}, {4, 0, 0}, {0, 4, 0}}, {{0, 1, 2}, {1, 0, 3}}};
  for_seeds(20, [&](TestRng& rng) {
    World world = make_world();
    world.add(BodyDef{.type = BodyType::Static, .shape = corner});
    const float tilt = rng.between(0, 0.4F);
    const BodyId plate = world.add(BodyDef{.shape = Box{{0.2F, 0.02F, 0.1F}},
                                           .position = {rng.between(0.02F, 0.05F), 0.01 + 0.1 * tilt, 0},
                                           .rotation = rotation_by({0, 0, tilt}),
                                           .velocity = {-rng.between(3, 10), 0, 0}});
    EXPECT_LT(worst(world, 0.5F, [&] { return -world.position(plate).x; }), 0);
  });
}

TEST(Mesh, IsOneProxyAndGivesABodyPairsOnlyWithTheTrianglesNearIt) {
  std::vector<std::uint32_t> pairs;
  for (const unsigned cells : {8U, 128U}) {
    World world = make_world();
    world.add(BodyDef{.type = BodyType::Static, .shape = flat_mesh(cells, 1)});
    world.add(BodyDef{.shape = Box{vec3(0.5F)}, .position = {-2.5, 0.25, 0.5}, .velocity = {6, 0, 0}});
    run(world, 2);
    EXPECT_EQ(bounding_boxes(world).size(), 2U);
    pairs.push_back(world.stats().pairs);
  }
  EXPECT_EQ(pairs[0], pairs[1]);
  EXPECT_LE(pairs[0], 4U);
}

TEST(Mesh, GivesTheSameBitsOnAnyThreadsAndBroadPhaseAndAfterARestore) {
  std::vector<std::uint64_t> hashes;
  for (const BroadPhaseType type : {BroadPhaseType::Bvh, BroadPhaseType::Octree, BroadPhaseType::Grid}) {
    World world({.broad_phase = type});
    world.set_threads(type == BroadPhaseType::Bvh ? 1 : 2);
    world.add(rotated_floor());
    TestRng rng(1);
    for (int i = 0; i < 150; ++i) {
      world.add(BodyDef{.shape = all_shapes(0.5F)[i % 6],
                        .position = rng.within(-4, 4) * vec3(1, 0.2F, 1) + 1.5F * kUp,
                        .velocity = rng.within(-3, 3)});
    }
    run(world, 0.5F);
    const Snapshot middle = world.snapshot();
    for (int pass = 0; pass < 2; ++pass) {
      world.restore(middle);
      run(world, 0.3F);
      hashes.push_back(world.hash());
    }
  }
  EXPECT_EQ(std::ranges::count(hashes, hashes[0]), 6);
}

TEST(Mesh, ThatIsReplacedOrRemovedLetsGoOfWhatRestedOnIt) {
  World world = sleepy_world();
  const BodyId floor = world.add(BodyDef{.type = BodyType::Static, .shape = flat_mesh(16, 0.25F)});
  const BodyId box = world.add(BodyDef{.shape = Box{}, .position = {0, 0.5, 0}});
  run(world, 1);
  ASSERT_TRUE(world.asleep(box));
  world.set(floor, BodyDef{.type = BodyType::Static, .shape = flat_mesh(1, 4), .position = {0, -1, 0}});
  run(world, 1.5F);
  EXPECT_NEAR(world.position(box).y, -0.5, 0.01);
  world.remove(floor);
  run(world, 1);
  EXPECT_LT(world.position(box).y, -5);
}

TEST(SharedShape, EqualShapesAreStoredOnceHoweverFarApartTheyAreAdded) {
  World world = make_world();
  const BodyDef ground{.type = BodyType::Static, .shape = flat_mesh(4, 1)};
  const BodyId first = world.add(ground);
  for (int i = 1; i < 100; ++i)
    world.add(BodyDef{.type = BodyType::Static, .shape = flat_mesh(1, static_cast<float>(i))});
  const BodyId second = world.add(ground);
  EXPECT_EQ(world.get_shared(first).shared_shape, world.get_shared(second).shared_shape);
  EXPECT_NE(world.get_shared(first).shared_shape, world.get_shared(world.all<BodyId>()[1]).shared_shape);
}

TEST(SharedShape, IsUsedWithoutACopyByWorldsAndSnapshots) {
  const SharedShape shape(flat_mesh(4, 1));
  World world = make_world();
  const BodyId id = world.add(BodyDef{.type = BodyType::Static, .shared_shape = shape});
  World other;
  other.restore(world.snapshot());
  BodyDef def = other.get_shared(id);
  EXPECT_EQ(&*def.shared_shape, &*shape);
  def.friction = 1;
  other.set(id, def);
  EXPECT_EQ(other.get_shared(id).shared_shape, shape);
}

TEST(SharedShape, GetStillGivesAValueThatCanBeEdited) {
  const SharedShape shape(flat_mesh(4, 1));
  World world = make_world();
  const BodyId id = world.add(BodyDef{.type = BodyType::Static, .shared_shape = shape});
  BodyDef def = world.get(id);
  EXPECT_EQ(def.shape, *shape);
  for (vec3& vertex : std::get<Mesh>(def.shape).vertices) vertex.y = 1;
  world.set(id, def);
  EXPECT_NEAR(world.cast_ray({.origin = {0.1, 3, 0.2}})->distance, 2, 1e-5);
  EXPECT_EQ(std::get<Mesh>(*shape), flat_mesh(4, 1));
}

TEST(SharedShape, MisuseIsAnError) {
  World world = make_world();
  EXPECT_THROW(SharedShape(Sphere{-1}), Error);
  EXPECT_THROW(*SharedShape(), Error);
  EXPECT_THROW(world.add(BodyDef{.shape = Sphere{}, .shared_shape = SharedShape(Capsule{})}), Error);
}

}  // namespace
}  // namespace mulli::test
