#pragma once

#include <mulli/math.hpp>

#include <cstdint>

namespace mulli {

enum class ZoneType : std::uint8_t {
  Point,
  Line,       ///< along y
  Disc,       ///< perpendicular to y
  Ring,       ///< perpendicular to y
  Rectangle,  ///< perpendicular to y
  Sphere,
  Shell,
  Box,
  Cone,  ///< opens along y from its tip, which is the zone's position
  Cylinder,
  Surface,  ///< of the attached body; as a kill zone or a field's zone, all of that body
};

/// A region in the axes of an emitter or a force field. Particles are born evenly through one, or take their
/// velocities from one, or die in one, and a field may act only inside one.
struct Zone {
  ZoneType type = ZoneType::Point;
  glm::vec3 position{0};  ///< m
  glm::quat rotation = kNoRotation;
  float radius = 0.5F;  ///< disc, ring, sphere, shell, cone and cylinder; m
  float length = 1;     ///< line, cone and cylinder; m
  glm::vec3 size{1};    ///< full edge lengths of a box; a rectangle takes x and z; m
  float thickness = 0;  ///< gives a point, line, disc, ring, rectangle, shell or surface a volume; m

  friend bool operator==(const Zone&, const Zone&) = default;
};

}  // namespace mulli
