#pragma once

#include <mulli/ids.hpp>
#include <mulli/math.hpp>
#include <mulli/shape.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace mulli {

enum class AggregateType : std::uint8_t {
  Triangle,     ///< 3 particles and 3 rods, in the xy plane
  Square,       ///< 4 particles and 6 rods, in the xy plane
  Cube,         ///< 8 particles and 24 rods
  Web,          ///< `count` particles at random places, with a spring between every two
  StickFigure,  ///< stands on its position, and dances
  Rope,         ///< `count` rods from its position along x or a `path`, with a weight at the end
  Blob,         ///< a shell of springs around gas; in a planar world, a ring
  Jelly,        ///< a lattice of springs that fills `shape`
};

/// An object made only of particles and links. Adding it adds those, and they then behave like any others. When it has
/// a name, its particles are named NAME/0, NAME/1 and so on.
///
/// Changing anything but its name, friction, restitution, colour, pressure, dance, bending or user data rebuilds it,
/// with new particles. Links from other things pass to those, and a rope that is tied is laid along the line where it
/// was. Removing it removes its particles. Removing one of those leaves the rest behind as plain particles and links.
struct AggregateDef {
  std::string name;
  AggregateType type = AggregateType::Square;
  glm::dvec3 position{0};  ///< where it is built, m
  glm::quat rotation = kNoRotation;
  glm::vec3 velocity{0};          ///< its initial velocity, m/s
  glm::vec3 angular_velocity{0};  ///< its initial angular velocity, rad/s
  float size = 1;                 ///< edge; web: rest length; figure: height; rope: length; blob: diameter; m
  float mass = 5;                 ///< the total, not counting a rope's `weight`, kg
  std::uint32_t count = 20;       ///< web: particles; rope: rods
  bool braced = true;             ///< square and cube: whether they have diagonals
  float stiffness = 200;          ///< web and jelly: of each spring, N/m
  float damping = 0.3F;           ///< web and jelly: of each spring, N·s/m
  std::uint32_t seed = 1;         ///< web: seeds the positions; figure: seeds the dance
  float dance = 1;                ///< figure: the amplitude of the dance; at 0 it only stands
  float weight = 0;               ///< rope: the mass at its end, kg
  bool pinned = true;             ///< rope: whether its first particle is pinned
  float pressure = 400;           ///< blob: the gas pressure at its initial volume, Pa
  Shape shape;                    ///< jelly: any but a mesh
  std::uint32_t cells = 4;        ///< jelly: along the shape's longest side
  float friction = 0.5F;
  float restitution = 0;
  std::optional<Color> color;
  std::vector<ParticleId> particles;  ///< if given, it adopts these existing particles, and adds none
  std::uint64_t user_data = 0;        ///< for the program's own use; a snapshot keeps it, and a file does not
  float bending = 0;                  ///< rope: its bending stiffness EI, N·m²; a garden hose has about 0.1
  std::optional<float> radius;        ///< rope: at most 0.9 of a rod's length, m; left out, it follows from the size
  /// rope: the points that it is laid along when it is built, from its position and in its axes, m. It starts at the
  /// first, and goes straight on past the last. Left empty, it lies along x.
  std::vector<glm::vec3> path;
};

}  // namespace mulli
