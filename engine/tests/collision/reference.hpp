#pragma once

// Random solids, and slow, plain geometry in double precision that shares no code with the engine's.
#include "geometry/geometry.hpp"

#include <algorithm>
#include <array>
#include <random>

namespace mulli::reference {

class Random {
 public:
  explicit Random(unsigned seed) : engine_(seed) {}

  float between(float low, float high) { return low + (high - low) * static_cast<float>(engine_() >> 8) * 0x1p-24F; }
  float log_between(float low, float high) { return std::exp(between(std::log(low), std::log(high))); }
  int below(int count) { return static_cast<int>(engine_() % count); }
  vec3 in_cube() { return {between(-1, 1), between(-1, 1), between(-1, 1)}; }

  vec3 direction() {
    for (;;) {
      const vec3 point = in_cube();
      if (glm::length(point) < 1 && glm::length(point) > 0.1F) return glm::normalize(point);
    }
  }

  quat rotation() {
    const float angle = between(0, kPi);
    return glm::angleAxis(angle, direction());
  }

 private:
  std::mt19937 engine_;
};

/// Returns a shape of the given type that roughly fills a box with these edge lengths.
inline Shape make_shape(ConvexType type, const vec3& size, Random& random) {
  switch (type) {
    case ConvexType::Sphere: return Sphere{size.x / 2};
    case ConvexType::Capsule: return Capsule{size.x / 2, size.y};
    case ConvexType::Box: return Box{size};
    case ConvexType::Cylinder: return Cylinder{size.x / 2, size.y};
    case ConvexType::Triangle:
      return Mesh{{{0, 0, 0}, {size.x, 0, 0}, {random.between(0, size.x), 0, size.z}}, {{0, 1, 2}}};
    case ConvexType::Hull: break;
  }
  Hull hull;
  if (const int kind = random.below(4); kind == 0) {  // a prism, with parallel and many-sided faces
    const int sides = std::array{3, 4, 7, 60}[random.below(4)];
    for (int i = 0; i < 2 * sides; ++i) {
      const glm::dvec2 unit = cos_sin(2.0 * kPi * (i % sides) / sides);
      hull.points.push_back(0.5F * size * vec3(unit.x, i < sides ? -1 : 1, unit.y));
    }
  } else {
    for (int i = kind == 1 ? 60 : 12; i > 0; --i) hull.points.push_back(0.5F * size * random.direction());
  }
  return hull;
}

/// A shape of one convex part, with that part's centroid placed somewhere.
struct Solid {
  std::shared_ptr<const Geometry> geometry;
  Part part;
  Pose pose;

  explicit Solid(const Shape& shape, const Pose& where = {})
      : geometry(build_geometry(shape)), part(geometry->part(0)), pose(where) {}

  [[nodiscard]] const Convex& convex() const { return part.convex; }

  /// Returns the support function: how far the solid extends along a unit vector, m.
  [[nodiscard]] double extent(const dvec3& direction) const {
    const dvec3 d = glm::normalize(glm::dquat(glm::conjugate(pose.rotation))) * direction;
    const double base = glm::dot(direction, dvec3(pose.position));
    const Shape& shape = geometry->shape;
    if (const auto* sphere = std::get_if<Sphere>(&shape)) return base + sphere->radius;
    if (const auto* box = std::get_if<Box>(&shape)) return base + glm::dot(glm::abs(d), dvec3(box->size)) / 2;
    if (const auto* capsule = std::get_if<Capsule>(&shape))
      return base + capsule->radius + std::abs(d.y) * capsule->length / 2;
    if (const auto* cylinder = std::get_if<Cylinder>(&shape)) {
      return base + cylinder->radius * std::sqrt(d.x * d.x + d.z * d.z) + std::abs(d.y) * cylinder->length / 2;
    }
    const auto* hull = std::get_if<Hull>(&shape);
    double most = -kEndless;
    for (const vec3& p : hull != nullptr ? hull->points : std::get<Mesh>(shape).vertices) {
      most = std::max(most, glm::dot(d, dvec3(p)));
    }
    return base + most - glm::dot(d, dvec3(geometry->centre + part.pose.position));
  }
};

struct Peak {
  double value = -kEndless;
  dvec3 direction{0, 1, 0};
};

/// Maximises a function on the unit sphere by random hill climbing, both from a hint and from the best of many samples.
template <class Function>
Peak highest(const Function& function, const dvec3& hint) {
  Random random(7);
  Peak sampled;
  for (int i = 0; i < 200; ++i) {
    const dvec3 direction = glm::normalize(dvec3(random.direction()));
    if (const double value = function(direction); value > sampled.value) sampled = {value, direction};
  }
  Peak best;
  for (Peak peak : {sampled, Peak{function(glm::normalize(hint)), glm::normalize(hint)}}) {
    double step = 0.3;
    for (int i = 0; i < 400; ++i, step *= 0.97) {
      const dvec3 direction = glm::normalize(peak.direction + step * dvec3(random.in_cube()));
      if (const double value = function(direction); value > peak.value) peak = {value, direction};
    }
    if (peak.value > best.value) best = peak;
  }
  return best;
}

inline double gap_along(const Solid& a, const Solid& b, const dvec3& normal) {
  return -a.extent(glm::normalize(normal)) - b.extent(-glm::normalize(normal));
}

/// Returns the largest separation along any direction, which is the distance, or minus the penetration depth. The
/// search may underestimate it.
inline Peak distance(const Solid& a, const Solid& b, const dvec3& hint) {
  return highest([&](const dvec3& direction) { return gap_along(a, b, direction); }, hint);
}

inline Peak distance(const Solid& solid, const dvec3& point, const dvec3& hint) {
  return highest([&](const dvec3& direction) { return glm::dot(direction, point) - solid.extent(direction); }, hint);
}

}  // namespace mulli::reference
