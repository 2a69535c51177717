#pragma once

#include <mulli/body.hpp>
#include <mulli/math.hpp>

#include <cstdint>
#include <optional>
#include <string>

namespace mulli {

/// A point mass. It has a radius for collisions, and no rotation.
struct ParticleDef {
  std::string name;
  glm::dvec3 position{0};  ///< m
  glm::vec3 velocity{0};   ///< m/s
  float mass = 1;          ///< kg
  float radius = 0.05F;    ///< m
  bool pinned = false;
  float friction = 0.5F;
  float restitution = 0;
  float drag = 0;  ///< the linear drag coefficient, N·s/m
  bool collide = true;
  std::uint32_t groups = 1;  ///< as for a body
  std::uint32_t collides_with = kAllGroups;
  std::optional<Color> color;
  std::uint64_t user_data = 0;  ///< for the program's own use; a snapshot keeps it, and a file does not
};

}  // namespace mulli
