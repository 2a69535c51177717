#pragma once

#include <mulli/ids.hpp>
#include <mulli/math.hpp>

#include <cstdint>
#include <string>

namespace mulli {

/// A constant force on a point of a body. Its direction turns with the body.
struct ThrusterDef {
  std::string name;
  BodyId body;                   ///< the body that it pushes, and is removed with
  glm::vec3 anchor{0};           ///< from the centre of mass, in the body's axes, m
  glm::vec3 direction{0, 1, 0};  ///< of the push, in the body's axes; of any length but zero
  float force = 100;             ///< N
  bool enabled = true;
  std::uint64_t user_data = 0;  ///< for the program's own use; a snapshot keeps it, and a file does not
};

}  // namespace mulli
