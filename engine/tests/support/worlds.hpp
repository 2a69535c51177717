#pragma once

#include <mulli/world.hpp>

#include "core/math.hpp"

#include <gtest/gtest.h>

#include <random>

namespace mulli::test {

inline constexpr float kG = 9.81F;
inline constexpr vec3 kUp{0, 1, 0};
inline constexpr vec3 kZ{0, 0, 1};

/// The random number generator for one case of a property test.
class TestRng {
 public:
  explicit TestRng(unsigned seed) : bits_(seed * 7919 + 13) {}

  float between(float low, float high) { return low + (high - low) * static_cast<float>(bits_() >> 8) / (1 << 24); }
  /// Returns a log-uniform number, so that each decade is as likely as any other.
  float log_between(float low, float high) { return low * std::pow(high / low, between(0, 1)); }
  int integer(int low, int high) { return low + static_cast<int>(bits_() % (high - low + 1)); }
  vec3 within(float low, float high) { return {between(low, high), between(low, high), between(low, high)}; }
  vec3 direction() { return glm::normalize(within(-1, 1)); }
  quat rotation() { return rotation_by(within(-2, 2)); }
  dvec3 position() { return within(-570, 570); }  ///< within 1 km of the origin: 570·√3 < 1000 m

 private:
  std::mt19937 bits_;
};

/// Calls `body` with a fresh generator for each seed from 1 to `count`.
template <class Body>
void for_seeds(unsigned count, const Body& body) {
  for (unsigned seed = 1; seed <= count; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    TestRng rng(seed);
    body(rng);
  }
}

/// Returns a world that runs on one thread and, by default, never sleeps.
inline World make_world(const vec3& gravity = -kG * kUp, WorldDef def = {.sleep = false}) {
  def.gravity = gravity;
  World world(def);
  world.set_threads(1);
  return world;
}

inline World sleepy_world() { return make_world(-kG * kUp, {}); }

/// Returns a static floor whose top face is centred on `top`.
inline BodyDef floor_def(const dvec3& top = dvec3(0), float width = 200) {
  return {.type = BodyType::Static, .shape = Box{{width, 2, width}}, .position = top - dvec3(kUp)};
}

inline void run(World& world, float seconds) {
  for (long steps = std::lround(seconds * world.settings().rate); steps > 0; --steps) world.step();
}

/// Runs the world, and returns the largest value that `measure()` gives after any step.
template <class Measure>
double worst(World& world, float seconds, const Measure& measure) {
  double most = -1e300;
  for (long steps = std::lround(seconds * world.settings().rate); steps > 0; --steps) {
    world.step();
    const double value = measure();
    if (!(value <= most)) most = value;
  }
  return most;
}

/// Runs the world, and returns the mean time between the upward zero crossings of `measure()`, s.
template <class Measure>
double period(World& world, float seconds, const Measure& measure) {
  std::vector<double> times;
  double before = measure();
  worst(world, seconds, [&] {
    const double now = measure();
    if (before < 0 && now >= 0) times.push_back(world.time() - now / (now - before) / world.settings().rate);
    return before = now;
  });
  return times.size() < 2 ? 0 : (times.back() - times.front()) / static_cast<double>(times.size() - 1);
}

struct Totals {
  double mass = 0;
  dvec3 momentum{0};
  dvec3 angular_momentum{0};  ///< about the origin
  double kinetic = 0;
  double energy = 0;  ///< kinetic and gravitational
};

inline Totals totals(const World& world) {
  Totals sum;
  const auto add = [&](const Target& target) {
    const double mass = world.mass(target);
    const dvec3 velocity = world.velocity(target);
    sum.mass += mass;
    sum.momentum += mass * velocity;
    sum.angular_momentum += mass * glm::cross(world.position(target), velocity);
    sum.kinetic += mass * glm::dot(velocity, velocity) / 2;
    sum.energy -= mass * glm::dot(dvec3(world.settings().gravity), world.position(target));
  };
  for (const BodyId body : world.all<BodyId>()) {
    if (world.get(body).type != BodyType::Dynamic) continue;
    add(body);
    const vec3 spin = world.inertia(body) * world.angular_velocity(body);
    sum.angular_momentum += dvec3(spin);
    sum.kinetic += glm::dot(spin, world.angular_velocity(body)) / 2;
  }
  for (const ParticleId particle : world.all<ParticleId>()) add(particle);
  for (const ClothId cloth : world.all<ClothId>()) {
    const std::size_t count = world.points(cloth).size();
    for (std::uint32_t index = 0; index < count; ++index) add(ClothPoint{cloth, index});
  }
  sum.energy += sum.kinetic;
  return sum;
}

inline double apart(const World& world, const Target& a, const Target& b) {
  return glm::distance(world.position(a), world.position(b));
}

/// Returns how far a joint's two anchors are apart, or for a slider how far one is off the other's axis, m.
inline double joint_gap(const World& world, JointId id) {
  const JointDef joint = world.get(id);
  const auto in_world = [&](BodyId body, const JointFrame& frame) {
    if (!body) return frame;
    const BodyDef def = world.get_shared(body);
    return JointFrame{def.position + glm::dquat(def.rotation) * frame.position, def.rotation * frame.rotation};
  };
  const JointFrame a = in_world(joint.a, joint.frames->a);
  const JointFrame b = in_world(joint.b, joint.frames->b);
  const dvec3 gap = a.position - b.position;
  return glm::length(joint.type == JointType::Slider ? glm::cross(gap, dvec3(b.rotation * vec3(1, 0, 0))) : gap);
}

/// Returns a flat mesh in the plane y = 0, centred on the origin.
inline Mesh flat_mesh(unsigned cells, float pitch) {
  Mesh mesh;
  for (unsigned index = 0; index < (cells + 1) * (cells + 1); ++index) {
    const glm::uvec2 at(index % (cells + 1), index / (cells + 1));
    const vec2 place = (vec2(at) - static_cast<float>(cells) / 2) * pitch;
    mesh.vertices.emplace_back(place.x, 0, place.y);
    if (at.x == cells || at.y == cells) continue;
    mesh.triangles.emplace_back(index, index + cells + 1, index + 1);
    mesh.triangles.emplace_back(index + 1, index + cells + 1, index + cells + 2);
  }
  return mesh;
}

/// Returns one of each kind of shape that can move, about `size` metres across.
inline std::vector<Shape> all_shapes(float size) {
  const float r = size / 2;
  return {Box{vec3(1, 0.8F, 0.6F) * size},
          Sphere{r},
          Capsule{0.6F * r, r},
          Cylinder{0.8F * r, size},
          Hull{{{r, -r, r}, {-r, -r, r}, {0, -r, -r}, {0.2F * r, r, 0}, {-0.5F * r, 0.6F * r, 0.3F * r}}},
          Compound{{{Box{vec3(1, 0.3F, 0.3F) * size}}, {Box{vec3(0.3F, 0.7F, 0.6F) * size}, {0.7F * r, r, 0}}}}};
}

}  // namespace mulli::test
