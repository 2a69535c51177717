#pragma once

#include <mulli/world.hpp>

#include "core/math.hpp"

#include <algorithm>

namespace mulli::effect_tests {

inline constexpr double kGravity = 9.81;

struct Particle {
  dvec3 position;
  dvec3 velocity;
  double age;
  double size;
};

/// An emitter's particles, oldest first.
inline std::vector<Particle> particles(const World& world, EmitterId id) {
  const EffectView view = world.effects(id);
  std::vector<Particle> all;
  all.reserve(view.x.size());
  for (std::size_t i = 0; i < view.x.size(); ++i) {
    all.push_back({view.origin + dvec3(view.x[i], view.y[i], view.z[i]),
                   {view.vx[i], view.vy[i], view.vz[i]},
                   view.age[i],
                   view.size[i]});
  }
  std::sort(all.begin(), all.end(), [](const Particle& a, const Particle& b) { return a.age > b.age; });
  return all;
}

inline void run(World& world, int steps) {
  for (int step = 0; step < steps; ++step) world.step();
}

inline BodyDef fixed(const Shape& shape, const dvec3& position, const quat& rotation = kNoRotation) {
  return {.type = BodyType::Static, .shape = shape, .position = position, .rotation = rotation};
}

inline BodyDef floor_box() { return fixed(Box{{400, 1, 400}}, {0, -0.5, 0}); }

/// Long-lived particles, all born at once with one velocity.
inline EmitterDef burst(std::uint32_t count, const dvec3& position = dvec3(0), const vec3& velocity = vec3(0)) {
  const float speed = glm::length(velocity);
  return {.position = position,
          .direction = speed > 0 ? velocity : vec3(0, 1, 0),
          .spread = 0,
          .speed = {speed, speed},
          .life = {1000, 1000},
          .when = EmitterTrigger::Burst,
          .count = count};
}

}  // namespace mulli::effect_tests
