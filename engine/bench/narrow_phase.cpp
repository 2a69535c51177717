// The time for one pair of solids, for each pair of types.
#include "collision/narrow_phase/collide.hpp"
#include "geometry/geometry.hpp"

#include <benchmark/benchmark.h>

#include <random>

namespace mulli {
namespace {

const Shape kSphere = Sphere{0.4F};
const Shape kCapsule = Capsule{0.25F, 0.6F};
const Shape kBox = Box{{0.7F, 0.6F, 0.5F}};
const Shape kCylinder = Cylinder{0.3F, 0.6F};
const Shape kFloor = Box{{40, 1, 40}};
const Shape kTriangle = Mesh{{{0, 0, 0}, {1, 0, 0}, {0, 0, 1}}, {{0, 1, 2}}};

vec3 random_direction(std::mt19937& random) {
  std::normal_distribution<float> normal;
  return glm::normalize(vec3{normal(random), normal(random), normal(random)});
}

Shape rock(int points) {
  std::mt19937 random(points);
  Hull hull;
  for (int i = 0; i < points; ++i) hull.points.push_back(0.4F * random_direction(random));
  return hull;
}

struct Placement {
  Pose a;
  Pose b;
  AxisCache cache;
};

/// Cycles through more placements than a branch predictor can learn, each with this gap in m.
void time_pairs(benchmark::State& state, const Shape& first, const Shape& second, float gap, bool tumbled) {
  constexpr std::size_t kPlacements = 8192;
  const auto geometry_a = build_geometry(first);
  const auto geometry_b = build_geometry(second);
  const Convex a = geometry_a->part(0).convex;
  const Convex b = geometry_b->part(0).convex;
  std::mt19937 random(1);
  std::vector<Placement> placements(kPlacements);
  for (Placement& p : placements) {
    p.b.position = tumbled ? random_direction(random) : vec3(0, 1, 0) + 0.3F * random_direction(random);
    p.b.rotation = rotation_by(random_direction(random) * (tumbled ? 2 : 1e-4F));
    if (tumbled) p.a.rotation = rotation_by(2.0F * random_direction(random));
    for (int pass = 0; pass < 4; ++pass) {
      const Manifold manifold = collide(a, p.a, b, p.b, kUnlimited, p.cache);
      p.b.position += manifold.normal * (gap - manifold.distance);
    }
  }
  std::size_t next = 0;
  for ([[maybe_unused]] const auto& iteration : state) {
    Placement& p = placements[next++ % kPlacements];
    benchmark::DoNotOptimize(collide(a, p.a, b, p.b, 0.01F, p.cache));
  }
}

void touching(benchmark::State& state, const Shape& a, const Shape& b) { time_pairs(state, a, b, -0.001F, true); }
void apart(benchmark::State& state, const Shape& a, const Shape& b) { time_pairs(state, a, b, 0.1F, true); }
void stacked(benchmark::State& state, const Shape& a, const Shape& b) { time_pairs(state, a, b, -0.001F, false); }

BENCHMARK_CAPTURE(touching, sphere_sphere, kSphere, kSphere);
BENCHMARK_CAPTURE(touching, sphere_capsule, kSphere, kCapsule);
BENCHMARK_CAPTURE(touching, sphere_box, kSphere, kBox);
BENCHMARK_CAPTURE(touching, capsule_capsule, kCapsule, kCapsule);
BENCHMARK_CAPTURE(touching, capsule_box, kCapsule, kBox);
BENCHMARK_CAPTURE(touching, box_box, kBox, kBox);
BENCHMARK_CAPTURE(touching, box_cylinder, kBox, kCylinder);
BENCHMARK_CAPTURE(touching, cylinder_cylinder, kCylinder, kCylinder);
BENCHMARK_CAPTURE(touching, hull12_hull12, rock(12), rock(12));
BENCHMARK_CAPTURE(touching, hull32_hull32, rock(32), rock(32));
BENCHMARK_CAPTURE(touching, hull200_hull200, rock(200), rock(200));
BENCHMARK_CAPTURE(touching, sphere_triangle, kSphere, kTriangle);
BENCHMARK_CAPTURE(touching, box_triangle, kBox, kTriangle);
BENCHMARK_CAPTURE(apart, capsule_box, kCapsule, kBox);
BENCHMARK_CAPTURE(apart, box_box, kBox, kBox);
BENCHMARK_CAPTURE(apart, hull12_hull12, rock(12), rock(12));
BENCHMARK_CAPTURE(stacked, box_box, kBox, kBox);
BENCHMARK_CAPTURE(stacked, floor_box, kFloor, kBox);
BENCHMARK_CAPTURE(stacked, floor_cylinder, kFloor, kCylinder);

}  // namespace
}  // namespace mulli
