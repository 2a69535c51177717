#include <mulli/error.hpp>

#include "collision/cast.hpp"
#include "collision/reference.hpp"
#include "geometry/polytope.hpp"

#include <gtest/gtest.h>

namespace mulli {
namespace {

using reference::Random;
using reference::Solid;

mat3 inertia_of(const Geometry& geometry) {
  const mat3 axes = glm::mat3_cast(geometry.principal_axes);
  const vec3& g = geometry.gyration;
  return axes * mat3(g.x, 0, 0, 0, g.y, 0, 0, 0, g.z) * glm::transpose(axes);
}

void expect_inertia(const Geometry& geometry, const mat3& expected, float tolerance) {
  const mat3 inertia = inertia_of(geometry);
  for (int i = 0; i < 3; ++i) EXPECT_LT(glm::distance(inertia[i], expected[i]), tolerance * geometry.gyration.z);
  EXPECT_LE(geometry.gyration.x, geometry.gyration.y);
  EXPECT_LE(geometry.gyration.y, geometry.gyration.z);
}

void expect_mass(const Shape& shape, float volume, const vec3& moments) {
  const auto geometry = build_geometry(shape);
  EXPECT_NEAR(geometry->volume, volume, 1e-6F * volume);
  EXPECT_EQ(geometry->centre, vec3(0));
  expect_inertia(*geometry, mat3(moments.x, 0, 0, 0, moments.y, 0, 0, 0, moments.z), 1e-6F);
}

TEST(Mass, PrimitivesMatchTheClosedForms) {
  expect_mass(Sphere{2}, 32 * kPi / 3, vec3(1.6F));
  expect_mass(Box{{1, 3, 2}}, 6, vec3(13, 5, 10) / 12.0F);
  expect_mass(Cylinder{2, 3}, 12 * kPi, {21.0F / 12, 2, 21.0F / 12});
  expect_mass(Capsule{2, 0}, 32 * kPi / 3, vec3(1.6F));
  expect_mass(Capsule{1, 2}, 10 * kPi / 3, {1.21F, 0.46F, 1.21F});
  EXPECT_EQ(build_geometry(Box{vec3(0.3F)})->principal_axes, kNoRotation);
}

// Qhull lists faces in the order in which it found them, which follows its input and its rounding.
TEST(Hull, HasTheSameFacesInTheSameOrderHoweverItWasFound) {
  for (int seed = 0; seed < 20; ++seed) {
    Random random(seed);
    Hull hull;
    for (int i = 0; i < 30; ++i) hull.points.push_back(random.in_cube());
    const Mesh first = triangulate(hull);
    std::ranges::reverse(hull.points);
    const Mesh second = triangulate(hull);
    EXPECT_TRUE(first.vertices == second.vertices && first.triangles == second.triangles) << seed;
  }
}

TEST(Mass, ATurnedBoxAsAHullHasSixFacesAndTheBoxsInertia) {
  Random random(1);
  for (int trial = 0; trial < 100; ++trial) {
    const vec3 size = random.log_between(0.05F, 20) * glm::exp2(2.0F * random.in_cube());
    const Pose pose{size * random.in_cube(), random.rotation()};
    Hull hull;
    for (int i = 0; i < 27; ++i)
      hull.points.push_back(pose.apply(0.5F * size * vec3(i % 3 - 1, i / 3 % 3 - 1, glm::floor(i / 9.0) - 1)));
    const auto geometry = build_geometry(hull);
    const Polytope& polytope = *geometry->parts[0].convex.hull;
    ASSERT_EQ(polytope.faces.size(), 6U);
    EXPECT_EQ(polytope.edges.size(), 12U);
    EXPECT_EQ(triangulate(hull).triangles.size(), 12U);
    EXPECT_LT(glm::distance(geometry->centre, pose.position), 1e-5F * glm::length(size));
    const mat3 axes = glm::mat3_cast(pose.rotation);
    expect_inertia(*geometry, axes * inertia_of(*build_geometry(Box{size})) * glm::transpose(axes), 1e-4F);
  }
}

TEST(Mass, CompoundsMatchNumericalIntegration) {
  Random random(2);
  Compound compound;
  for (const ConvexShape& shape :
       std::vector<ConvexShape>{Box{{1, 0.5F, 0.7F}}, Sphere{0.4F}, Capsule{0.3F, 0.6F}, Cylinder{0.4F, 0.5F},
                                std::get<Hull>(reference::make_shape(ConvexType::Hull, vec3(1), random))}) {
    compound.parts.push_back({shape, 0.4F * random.in_cube(), random.rotation()});
  }
  const auto geometry = build_geometry(compound);
  constexpr int kCells = 60;
  const float cell = 2 * geometry->outer_radius / kCells;
  double count = 0;
  dvec3 first(0);
  glm::dmat3 inertia(0);
  for (int i = 0; i < kCells * kCells * kCells; ++i) {
    const glm::ivec3 index(i % kCells, i / kCells % kCells, i / kCells / kCells);
    const vec3 point = (vec3(index) + 0.5F + 0.5F * random.in_cube()) * cell - geometry->outer_radius;
    for (const Part& part : geometry->parts) {
      if (distance_to(part.convex, part.pose.to_local(point)).distance > 0) continue;
      count += 1;
      first += point;
      inertia += glm::dmat3(mat3(length_squared(point)) - glm::outerProduct(point, point));
    }
  }
  EXPECT_NEAR(geometry->volume, count * cell * cell * cell, 0.01 * geometry->volume);
  EXPECT_LT(glm::length(first / count), 0.005);
  expect_inertia(*geometry, mat3(inertia / count), 0.01F);
}

TEST(Geometry, TriangulationFacesOutward) {
  Random random(3);
  for (int trial = 0; trial < 20; ++trial) {
    const Shape hull = reference::make_shape(ConvexType::Hull, {1, 2, 3}, random);
    const Mesh mesh = triangulate(std::get<Hull>(hull));
    float volume = 0;
    for (const glm::uvec3& t : mesh.triangles) {
      volume += glm::dot(mesh.vertices[t.x], glm::cross(mesh.vertices[t.y], mesh.vertices[t.z])) / 6;
    }
    EXPECT_NEAR(volume, build_geometry(hull)->volume, 1e-4F);
  }
}

TEST(Geometry, BadShapesNameTheirField) {
  const std::vector<vec3> flat{{0, 0, 0}, {1, 0, 0}, {0, 0, 1}, {1, 0, 1}};
  const std::vector<std::pair<Shape, std::string>> cases{
      {Sphere{0}, "shape.radius"},
      {Box{{1, std::nanf(""), 1}}, "shape.size"},
      {Capsule{1, -1}, "shape.length"},
      {Cylinder{kUnlimited, 1}, "shape.radius"},
      {Hull{}, "shape.points"},
      {Hull{flat}, "shape.points"},
      {Hull{{{0, 0, 0}, {1, 0, 0}, {0, kUnlimited, 1}, {1, 0, 1}}}, "shape.points[2]"},
      {Compound{}, "shape.parts"},
      {Compound{{{Sphere{}}, {Sphere{-1}}}}, "shape.parts[1].shape.radius"},
      {Compound{{{Sphere{}, vec3(0), quat(0, 0, 0, 0)}}}, "shape.parts[0].rotation"},
      {Mesh{flat, {{0, 1, 2}, {0, 1, 4}}}, "shape.triangles[1]"},
      {Mesh{flat, {{0, 1, 1}}}, "shape.triangles"}};
  for (const auto& [shape, field] : cases) {
    try {
      build_geometry(shape);
      ADD_FAILURE() << "accepted a bad " << field;
    } catch (const Error& error) {
      EXPECT_EQ(error.field(), field);
    }
  }
  EXPECT_EQ(build_geometry(Mesh{flat, {{0, 1, 2}, {0, 1, 1}}})->part_count(), 1U);
}

Solid random_solid(int type, float size, Random& random) {
  const Shape shape = reference::make_shape(static_cast<ConvexType>(type), size * glm::exp2(random.in_cube()), random);
  return Solid(shape, {size * random.in_cube(), random.rotation()});
}

TEST(Geometry, BoundsSupportAndDistanceMatchTheReference) {
  Random random(4);
  for (int trial = 0; trial < 600 && !HasFailure(); ++trial) {
    SCOPED_TRACE(trial);
    const float size = random.log_between(0.01F, 100);
    const Solid solid = random_solid(trial % 6, size, random);
    const Aabb box = bounds(solid.convex(), solid.pose);
    for (int axis = 0; axis < 3; ++axis) {
      EXPECT_NEAR(box.upper[axis], solid.extent(glm::dmat3(1)[axis]), 1e-5 * size);
      EXPECT_NEAR(box.lower[axis], -solid.extent(-glm::dmat3(1)[axis]), 1e-5 * size);
    }
    const vec3 local = random.direction();
    const vec3 direction = solid.pose.rotation * local;
    EXPECT_NEAR(glm::dot(solid.pose.apply(support(solid.convex(), local)), direction), solid.extent(direction),
                1e-5 * size);

    const vec3 point = solid.pose.apply(local * size * random.between(0, 1.5F));
    const SurfaceDistance surface = distance_to(solid.convex(), solid.pose.to_local(point));
    const vec3 normal = solid.pose.rotation * surface.normal;
    EXPECT_NEAR(surface.distance, glm::dot(normal, point) - solid.extent(normal), 1e-5 * size);
    EXPECT_NEAR(surface.distance, reference::distance(solid, point, normal).value, 1e-5 * size);
  }
}

TEST(Cast, RaysEnterWhereTheDistanceFirstReachesZero) {
  Random random(5);
  int hits = 0;
  for (int trial = 0; trial < 900 && !HasFailure(); ++trial) {
    SCOPED_TRACE(trial);
    const float size = random.log_between(0.01F, 100);
    const Solid solid = random_solid(trial % 6, size, random);
    const vec3 origin = solid.pose.position + 2 * size * random.in_cube();
    const vec3 travel = (solid.pose.position + 0.5F * size * random.in_cube() - origin) * random.between(0.5F, 2);
    const auto distance_at = [&](float t) {
      return distance_to(solid.convex(), solid.pose.to_local(origin + t * travel)).distance;
    };
    const std::optional<ConvexHit> hit = cast_ray(origin, travel, solid.convex(), solid.pose);
    if (distance_at(0) < 0) {
      EXPECT_FALSE(hit);
      continue;
    }
    float t = 0;  // sphere tracing: a step as long as the distance cannot cross the surface
    for (int i = 0; i < 10000 && t <= 1 && distance_at(t) > 2e-6F * size; ++i)
      t += distance_at(t) / glm::length(travel);
    ASSERT_EQ(hit.has_value(), t <= 1);
    if (!hit) continue;
    ++hits;
    EXPECT_NEAR(hit->fraction, t, 1e-3F);
    EXPECT_LT(glm::dot(hit->normal, travel), 0);
    EXPECT_NEAR(glm::dot(hit->point, hit->normal), solid.extent(hit->normal), 1e-4F * size);
  }
  EXPECT_GT(hits, 300);
}

TEST(Cast, SolidsStopWhereTheyFirstTouch) {
  Random random(6);
  int hits = 0;
  for (int trial = 0; trial < 600 && !HasFailure(); ++trial) {
    SCOPED_TRACE(trial);
    const float size = random.log_between(0.01F, 100);
    const Solid target = random_solid(trial % 6, size, random);
    Solid moving = random_solid(trial / 6 % 5, size, random);
    const vec3 travel = random.direction() * size * random.log_between(2, 30);
    moving.pose.position = target.pose.position + size * random.in_cube() - travel * random.between(0.3F, 1.1F);
    const auto hit = cast_convex(moving.convex(), moving.pose, travel, target.convex(), target.pose);
    if (!hit) {  // some plane must separate the target from the whole swept volume
      const auto gap = [&](const dvec3& n) {
        return reference::gap_along(target, moving, n) + std::min(0.0, glm::dot(n, dvec3(travel)));
      };
      const auto sideways_gap = [&](const dvec3& n) { return gap(glm::normalize(glm::cross(n, dvec3(travel)))); };
      EXPECT_GT(std::max(reference::highest(gap, -travel).value, reference::highest(sideways_gap, {1, 0, 0}).value),
                -1e-3 * size);
    } else if (hit->fraction == 0) {
      EXPECT_LT(reference::distance(target, moving, hit->normal).value, 1e-3 * size);
    } else {
      ++hits;
      moving.pose.position += hit->fraction * travel;
      EXPECT_NEAR(reference::distance(target, moving, hit->normal).value, 0, 1e-3 * size);
      EXPECT_LT(glm::dot(hit->normal, travel), 0);
      EXPECT_NEAR(reference::distance(target, hit->point, hit->normal).value, 0, 2e-3 * size);
      EXPECT_NEAR(reference::distance(moving, hit->point, -hit->normal).value, 0, 2e-3 * size);
    }
  }
  EXPECT_GT(hits, 150);
}

}  // namespace
}  // namespace mulli
