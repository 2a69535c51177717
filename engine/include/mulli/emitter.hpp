#pragma once

#include <mulli/math.hpp>

#include <cstdint>
#include <span>
#include <string>

namespace mulli {

/// A source of short-lived effect particles. They are moved by forces and push nothing.
struct EmitterDef {
  std::string name;
  glm::dvec3 position{0};  ///< m
  float rate = 100;        ///< births a second
  glm::vec3 direction{0, 1, 0};
  float spread = 0.2F;       ///< half the angle of the cone of starting velocities, rad
  Range speed{4, 5};         ///< m/s
  Range life{1, 2};          ///< s
  Range size{0.02F, 0.04F};  ///< radius, m
  Color color{1, 1, 1};
  float gravity_scale = 1;
  float drag = 0;              ///< 1/s
  bool collide = true;         ///< whether they bounce off bodies
  float restitution = 0.3F;    ///< of that bounce
  std::uint32_t cap = 100000;  ///< the most that live at once
  std::uint32_t seed = 1;
  double clock = 0;  ///< how long it has run, s
};

/// An emitter's live particles, as arrays of equal length. Valid until the world next changes.
struct EffectView {
  glm::dvec3 origin{0};
  std::span<const float> x, y, z;     ///< from the origin, m
  std::span<const float> vx, vy, vz;  ///< m/s
  std::span<const float> age, life;   ///< s
  std::span<const float> size;        ///< m
};

}  // namespace mulli
