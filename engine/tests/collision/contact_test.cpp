#include "collision/narrow_phase/convex_pair.hpp"
#include "collision/reference.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <span>

namespace mulli {
namespace {

using reference::Random;
using reference::Solid;

Manifold contact(const Solid& a, const Solid& b, float margin) {
  AxisCache cache;
  return collide(a.convex(), a.pose, b.convex(), b.pose, margin, cache);
}

quat turn(float angle, const vec3& axis) { return glm::angleAxis(angle, glm::normalize(axis)); }

struct Case {
  Solid a;
  Solid b;
  float scale;     ///< the smaller inner radius, m
  float rounding;  ///< the single-precision rounding error at the larger size, m
};

/// Returns two sizes with edges from 1 cm to 400 m. They are similar, or thin plates and rods, or tiny and huge.
std::array<vec3, 2> random_sizes(Random& random) {
  const float base = random.log_between(0.02F, 50);
  std::array<vec3, 2> sizes{base * glm::exp2(random.in_cube()), base * glm::exp2(random.in_cube())};
  const int kind = random.below(4);
  if (kind == 0) {
    for (vec3& size : sizes) size = glm::mix(vec3(0.02F), vec3(4), glm::lessThan(random.in_cube(), vec3(0)));
  }
  if (kind == 1) sizes = {vec3(random.log_between(0.01F, 0.1F)), vec3(400, 1, 400) * random.log_between(0.1F, 1)};
  if (random.below(2) == 0) std::swap(sizes[0], sizes[1]);
  return sizes;
}

/// Returns two solids that are coincident, deeply overlapping, touching or just apart. Their axes are random, parallel
/// or nearly parallel.
Case random_case(ConvexType type_a, ConvexType type_b, Random& random) {
  const std::array<vec3, 2> sizes = random_sizes(random);
  Solid a(reference::make_shape(type_a, sizes[0], random));
  Solid b(reference::make_shape(type_b, sizes[1], random));
  const float inner_a = a.convex().inner_radius;
  const float scale = type_b == ConvexType::Triangle ? inner_a : std::min(inner_a, b.convex().inner_radius);
  const int alignment = random.below(4);
  if (random.below(2) == 0) a.pose.rotation = random.rotation();
  b.pose.rotation = alignment == 0 ? random.rotation() : a.pose.rotation;
  if (alignment == 1)
    b.pose.rotation = b.pose.rotation * turn(kPi / 2, random.below(2) == 0 ? vec3(1, 0, 0) : vec3(0, 0, 1));
  if (alignment == 2)
    b.pose.rotation = b.pose.rotation * rotation_by(random.in_cube() * random.log_between(1e-6F, 0.1F));

  if (random.below(10) > 0) {
    b.pose.position = a.pose.rotation * (0.6F * random.in_cube() * (sizes[0] + sizes[1]));
    const float gap = scale * std::array{0.0F, 0.02F, -0.03F, -0.3F, 1.0F}[random.below(5)];
    for (int pass = 0; pass < 2; ++pass) {
      const Manifold rough = contact(a, b, kUnlimited);
      b.pose.position += rough.normal * (gap - rough.distance);
    }
  }
  const vec3 origin = a.convex().outer_radius < b.convex().outer_radius ? a.pose.position : b.pose.position;
  a.pose.position -= origin;
  b.pose.position -= origin;
  return {a, b, scale, 1.5e-6F * (a.convex().outer_radius + b.convex().outer_radius)};
}

/// Returns how far a contact point may lie beyond a face, m. So that it rolls over seams, a round solid that is level
/// with a face rests on the face's plane a little past its edge.
float overhang(const Solid& flat, const Solid& round) {
  return flat.convex().type <= ConvexType::Capsule ? 0 : 0.1F * round.convex().radius;
}

void expect_points_on_both(const Case& c, const Manifold& manifold, float margin) {
  for (int i = 0; i < manifold.count; ++i) {
    const ManifoldPoint& point = manifold.points[i];
    EXPECT_LT(point.separation, margin);
    EXPECT_GT(point.separation, manifold.distance - 0.015F * c.scale - c.rounding);
    const vec3 half = manifold.normal * (point.separation / 2);
    const float tolerance = 0.1F * c.scale + 0.2F * std::abs(point.separation) + 4 * c.rounding;
    EXPECT_LT(reference::distance(c.a, point.position - half, manifold.normal).value, tolerance + overhang(c.a, c.b));
    EXPECT_LT(reference::distance(c.b, point.position + half, -manifold.normal).value, tolerance + overhang(c.b, c.a));
  }
}

void expect_like_reference(const Case& c, float margin) {
  AxisCache cache;
  const Manifold manifold = collide(c.a.convex(), c.a.pose, c.b.convex(), c.b.pose, margin, cache);
  const double truth = reference::distance(c.a, c.b, manifold.normal).value;
  const float tolerance = 0.015F * c.scale + c.rounding;
  ASSERT_NEAR(glm::length(manifold.normal), 1, 1e-5);
  EXPECT_NEAR(manifold.distance, reference::gap_along(c.a, c.b, manifold.normal), 0.1F * tolerance + c.rounding);
  expect_points_on_both(c, manifold, margin);
  if (truth > tolerance) {
    EXPECT_GT(manifold.distance, -kFlushTolerance * c.scale - c.rounding);
  } else {
    EXPECT_GT(manifold.distance, truth - tolerance + 0.01 * std::min(truth, 0.0));
  }

  const Manifold once = collide_once(c.a.convex(), c.a.pose, c.b.convex(), c.b.pose, margin, cache);
  EXPECT_EQ(once.count, std::min(manifold.count, 1));
  if (truth < -tolerance) {
    ASSERT_EQ(once.count, 1);
    EXPECT_NEAR(once.points[0].separation, manifold.distance, tolerance - 0.05 * truth);
  }
}

TEST(Contact, EveryPairAgreesWithTheReference) {
  for (int type_a = 0; type_a < 5; ++type_a) {
    for (int type_b = 0; type_b < 6; ++type_b) {
      for (int seed = 0; seed < 150 && !HasFailure(); ++seed) {
        SCOPED_TRACE(fmt::format("types {} and {}, seed {}", type_a, type_b, seed));
        Random random(seed * 64 + type_a * 8 + type_b);
        const Case c = random_case(static_cast<ConvexType>(type_a), static_cast<ConvexType>(type_b), random);
        expect_like_reference(c, c.scale * (seed % 3 == 0 ? 5 : 0.04F));
      }
    }
  }
}

// The shortcuts of `separate` apply to shallow contacts, and some start from the axis of the last call.
TEST(Contact, ShortcutsAgreeWithGjkWhileAPairRollsInTouch) {
  using enum ConvexType;
  for (const auto& [type_a, type_b] : {std::pair{Hull, Hull},
                                       {Box, Hull},
                                       {Cylinder, Cylinder},
                                       {Capsule, Triangle},
                                       {Box, Triangle},
                                       {Cylinder, Triangle},
                                       {Hull, Triangle}}) {
    for (int seed = 0; seed < 60 && !HasFailure(); ++seed) {
      SCOPED_TRACE(fmt::format("types {} and {}, seed {}", static_cast<int>(type_a), static_cast<int>(type_b), seed));
      Random random(seed);
      const Solid a(reference::make_shape(type_a, glm::exp2(random.in_cube()), random), {vec3(0), random.rotation()});
      Solid b(reference::make_shape(type_b, glm::exp2(random.in_cube()), random), {3.0F * random.in_cube()});
      const ConvexPair pair{a.convex(), a.pose, b.convex(), b.pose, kUnlimited};
      AxisCache cache;
      for (int move = 0; move < 50; ++move) {
        b.pose.rotation = glm::normalize(rotation_by(0.1F * random.in_cube()) * b.pose.rotation);
        const Separation before = separate_convex(pair, vec3(0, 1, 0));
        b.pose.position -= before.normal * (before.distance + pair.scale() * random.log_between(1e-3F, 0.1F));
        EXPECT_NEAR(separate(pair, cache).distance, separate_convex(pair, vec3(0, 1, 0)).distance, 2.5F * pair.slack());
      }
    }
  }
}

// Either end of either cylinder may give a locally least overlap.
TEST(Contact, NearlyParallelCylindersTakeTheShortestWayOut) {
  for (int seed = 0; seed < 3000 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Solid a(Cylinder{random.log_between(0.3F, 1), random.log_between(0.3F, 2)}, {});
    Solid b(Cylinder{random.log_between(0.3F, 1), random.log_between(0.3F, 2)}, {});
    b.pose = {{3, 0.5F * random.in_cube().y, 0}, rotation_by(0.05F * random.in_cube())};
    const ConvexPair pair{a.convex(), a.pose, b.convex(), b.pose, kUnlimited};
    const Separation before = separate_convex(pair, vec3(1, 0, 0));
    b.pose.position -= before.normal * (before.distance + pair.scale() * random.log_between(0.02F, 0.05F));
    AxisCache cache;
    EXPECT_NEAR(separate(pair, cache).distance, separate_convex(pair, vec3(1, 0, 0)).distance, 2.5F * pair.slack());
  }
}

Hull hull_of_box(const vec3& size) {
  Hull hull;
  for (int i = 0; i < 8; ++i) hull.points.push_back(size * (vec3(i & 1, i >> 1 & 1, i >> 2) - 0.5F));
  return hull;
}

/// A shape and rotation that rest on a floor, and the number of manifold points that this should give.
struct Resting {
  Shape shape;
  quat rotation;
  int points;
};

/// Returns resting shapes of radius or half-edge r, m.
std::vector<Resting> resting_things(float r) {
  const quat lying = turn(kPi / 2, {1, 0, 0});
  return {{Sphere{r}, kNoRotation, 1},
          {Capsule{r, 3 * r}, lying, 2},
          {Cylinder{r, 3 * r}, lying, 2},
          {Cylinder{r, 2 * r}, kNoRotation, 4},
          {Box{vec3(2 * r)}, kNoRotation, 4},
          {Box{vec3(2 * r)}, turn(0.5F, {0, 1, 0}), 4},
          {hull_of_box(vec3(2 * r)), turn(0.2F, {0, 1, 0}), 4}};
}

TEST(Contact, ThingsRestOnStablePointsWithAnExactNormal) {
  Random random(1);
  for (const float r : {0.005F, 0.5F, 10.0F}) {
    for (const Shape& ground :
         std::vector<Shape>{Box{{400, 30, 400}}, hull_of_box({400, 30, 400}), Cylinder{200, 30}}) {
      for (const Resting& thing : resting_things(r)) {
        SCOPED_TRACE(fmt::format("r {}, ground {}, shape {}", r, ground.index(), thing.shape.index()));
        const Solid floor(ground, {{90, -15 - 0.998F * r, -40}});
        const Manifold first = contact(floor, Solid(thing.shape, {vec3(0), thing.rotation}), 0.04F * r);
        ASSERT_EQ(first.count, thing.points);
        for (int shake = 0; shake < 20; ++shake) {
          const Solid body(thing.shape,
                           {1e-4F * r * random.in_cube(), rotation_by(1e-5F * random.in_cube()) * thing.rotation});
          const Manifold now = contact(floor, body, 0.04F * r);
          ASSERT_EQ(now.count, first.count);
          EXPECT_LT(glm::distance(now.normal, vec3(0, 1, 0)), 1e-6F);
          for (int i = 0; i < now.count; ++i)
            EXPECT_LT(glm::distance(now.points[i].position, first.points[i].position), 0.02F * r);
        }
      }
    }
  }
}

TEST(Contact, StackedThingsKeepTheirPoints) {
  Random random(2);
  for (const Resting& thing : resting_things(0.5F)) {
    for (const float twist : {0.0F, thing.points == 4 ? kPi / 4 : 0.01F}) {
      SCOPED_TRACE(fmt::format("shape {}, twist {}", thing.shape.index(), twist));
      const Solid below(thing.shape, {{0, -0.999F, 0}, thing.rotation});
      const quat rotation = turn(twist, {0, 1, 0}) * thing.rotation;
      const Manifold first = contact(below, Solid(thing.shape, {vec3(0), rotation}), 0.02F);
      ASSERT_EQ(first.count, thing.points);
      for (int shake = 0; shake < 20; ++shake) {
        const Solid above(thing.shape, {1e-5F * random.in_cube(), rotation_by(1e-5F * random.in_cube()) * rotation});
        const Manifold now = contact(below, above, 0.02F);
        ASSERT_EQ(now.count, first.count);
        EXPECT_GT(now.normal.y, 0.99999F);
        for (const ManifoldPoint& point : std::span(now.points).first(now.count)) {
          EXPECT_TRUE(std::any_of(
              first.points.begin(), first.points.begin() + first.count,
              [&](const ManifoldPoint& old) { return glm::distance(old.position, point.position) < 0.01F; }));
        }
      }
    }
  }
}

TEST(Contact, AWheelRollsWithoutBumps) {
  const Solid floor(Box{{20, 1, 20}}, {{3, -1, 2}});
  for (int degrees = 0; degrees < 360; degrees += 7) {
    const quat rotation = turn(glm::radians(static_cast<float>(degrees)), {0, 0, 1}) * turn(kPi / 2, {1, 0, 0});
    const Manifold manifold = contact(floor, Solid(Cylinder{0.5F, 0.2F}, {vec3(0), rotation}), 0.01F);
    ASSERT_EQ(manifold.count, 2);
    EXPECT_EQ(manifold.normal, vec3(0, 1, 0));
    for (int i = 0; i < 2; ++i) {
      EXPECT_NEAR(manifold.points[i].separation, 0, 1e-6);
      EXPECT_NEAR(manifold.points[i].position.x, 0, 1e-6);
    }
  }
}

/// Returns a square of side 2n on the surface y = height(x). Its cells share no vertex indices.
template <class Height>
Mesh terrain(int n, const Height& height) {
  Mesh mesh;
  for (int cell = 0; cell < 4 * n * n; ++cell) {
    const auto first = static_cast<unsigned>(mesh.vertices.size());
    for (int corner = 0; corner < 4; ++corner) {
      const glm::ivec2 at(cell % (2 * n) - n + corner % 2, cell / (2 * n) - n + corner / 2);
      mesh.vertices.emplace_back(at.x, height(static_cast<float>(at.x)), at.y);
    }
    mesh.triangles.insert(mesh.triangles.end(), {{first, first + 2, first + 1}, {first + 1, first + 2, first + 3}});
  }
  return mesh;
}

/// Returns the non-empty manifolds between a solid and the parts of a shape.
std::vector<Manifold> contacts(const Geometry& ground, const Solid& body, float margin) {
  std::vector<Manifold> found;
  for (std::size_t index = 0; index < ground.part_count(); ++index) {
    const Part part = ground.part(index);
    AxisCache cache;
    const Pose pose{part.pose.position + ground.centre, part.pose.rotation};
    const Manifold manifold = collide(part.convex, pose, body.convex(), body.pose, margin, cache);
    if (manifold.count > 0) found.push_back(manifold);
  }
  return found;
}

void expect_held_flat(const std::vector<Manifold>& manifolds, const vec3& up, float depth) {
  float deepest = kUnlimited;
  for (const Manifold& manifold : manifolds) {
    EXPECT_LT(glm::distance(manifold.normal, up), 2e-4F);
    for (int i = 0; i < manifold.count; ++i) deepest = std::min(deepest, manifold.points[i].separation);
  }
  EXPECT_NEAR(deepest, -depth, 0.3F * depth);
}

TEST(Seams, NothingCatchesOnTiles) {
  Compound tiles;
  for (int i = 0; i < 16; ++i) tiles.parts.push_back({Box{}, vec3(i % 4 - 1.5, -0.5, (i >> 2) - 1.5)});
  const auto ground = build_geometry(tiles);
  Random random(3);
  for (const Resting& thing : resting_things(0.3F)) {
    for (int trial = 0; trial < 200 && !HasFailure(); ++trial) {
      SCOPED_TRACE(fmt::format("shape {}, trial {}", thing.shape.index(), trial));
      const vec3 at(random.between(-1, 1), 0.299F, random.between(-1, 1));
      expect_held_flat(contacts(*ground, Solid(thing.shape, {at, thing.rotation}), 0.012F), {0, 1, 0}, 0.001F);
    }
  }
}

TEST(Seams, NothingCatchesOnEitherSideOfAFlatMesh) {
  const auto ground = build_geometry(terrain(3, [](float) { return 0.0F; }));
  Random random(4);
  for (int trial = 0; trial < 1000 && !HasFailure(); ++trial) {
    SCOPED_TRACE(trial);
    const vec3 up(0, trial % 2 == 0 ? 1 : -1, 0);
    Solid body(reference::make_shape(static_cast<ConvexType>(trial % 5), 0.6F * glm::exp2(random.in_cube()), random));
    body.pose = {random.in_cube(), trial % 3 == 0 ? kNoRotation : random.rotation()};
    if (trial % 7 == 0) body.pose.position = glm::round(body.pose.position);
    const float depth = body.convex().inner_radius * random.between(0.02F, 0.2F);
    body.pose.position += up * (static_cast<float>(body.extent(-up)) - depth);
    expect_held_flat(contacts(*ground, body, 0.2F), up, depth);
  }
}

TEST(Seams, AValleyPushesAlongItsFacesAndARidgeFromItsEdge) {
  const auto valley = build_geometry(terrain(2, [](float x) { return std::abs(x); }));
  const std::vector<Manifold> in_valley = contacts(*valley, Solid(Sphere{0.5F}, {{0, 0.7F, 0.3F}}), 0.3F);
  ASSERT_EQ(in_valley.size(), 2U);
  EXPECT_NEAR(in_valley[0].normal.x * in_valley[1].normal.x, -0.5F, 1e-5F);

  const vec3 outward = glm::normalize(vec3(0.3F, -1, 0));
  const std::vector<Manifold> on_ridge =
      contacts(*valley, Solid(Sphere{0.5F}, {0.49F * outward + vec3(0, 0, 0.1F)}), 0.3F);
  ASSERT_FALSE(on_ridge.empty());
  expect_held_flat(on_ridge, outward, 0.01F);
}

TEST(Seams, ABoxSlidesOffAMeshTableWithoutMeetingItsSides) {
  const auto table = build_geometry(triangulate(hull_of_box(vec3(2))));
  Random random(5);
  for (int trial = 0; trial < 500 && !HasFailure(); ++trial) {
    SCOPED_TRACE(trial);
    const vec3 at(random.between(0.6F, 1.15F), 1.245F, random.between(-1.15F, 1.15F));
    const Solid box(Box{vec3(0.5F)}, {at, turn(trial % 2 == 0 ? 0 : random.between(0, 3), {0, 1, 0})});
    expect_held_flat(contacts(*table, box, 0.05F), {0, 1, 0}, 0.005F);
  }
}

}  // namespace
}  // namespace mulli
