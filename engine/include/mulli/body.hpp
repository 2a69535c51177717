#pragma once

#include <mulli/math.hpp>
#include <mulli/shape.hpp>

#include <cstdint>
#include <optional>
#include <string>

namespace mulli {

enum class BodyType : std::uint8_t {
  Dynamic,
  Static,
  Kinematic,  ///< moves at its set velocity, whatever it collides with
};

inline constexpr std::uint32_t kAllGroups = 0xFFFFFFFF;

struct BodyDef {
  std::string name;
  BodyType type = BodyType::Dynamic;
  Shape shape;
  glm::dvec3 position{0};  ///< of the shape's origin, m
  glm::quat rotation = kNoRotation;
  glm::vec3 velocity{0};          ///< of the centre of mass, m/s
  glm::vec3 angular_velocity{0};  ///< in world axes, rad/s
  std::optional<float> mass;      ///< kg; left out, it follows from the density
  float density = 1000;           ///< kg/m³
  float friction = 0.5F;          ///< two surfaces combine as √(a·b)
  float restitution = 0;          ///< two surfaces combine as max(a, b)
  float rolling_resistance = 0;   ///< resisting torque over (normal force × radius); combines as max(a, b)
  float linear_damping = 0;       ///< 1/s
  float angular_damping = 0;      ///< 1/s
  float gravity_scale = 1;
  bool collide = true;
  bool sensor = false;  ///< a sensor reports begin and end events, and has no collision response
  /// These are bit sets. Two objects collide when each is in a group that the other collides with.
  std::uint32_t groups = 1;
  std::uint32_t collides_with = kAllGroups;
  std::optional<Color> color;
  bool glass = false;        ///< whether it is drawn see-through
  SharedShape shared_shape;  ///< when it is not null, it takes the place of `shape`, which must be left at its default
  /// The centre of mass, from the shape's origin and in the body's axes, m. Left out, it is that of the shape.
  std::optional<glm::vec3> centre_of_mass;
  /// The principal moments of inertia about the centre of mass, kg·m². Left out, they follow from the shape and the
  /// mass.
  std::optional<glm::vec3> inertia;
  glm::quat inertia_axes = kNoRotation;  ///< the rotation from the axes of `inertia` to the body's
  glm::bvec3 lock_position{false};       ///< the world's axes along which a dynamic body's centre of mass does not move
  glm::bvec3 lock_rotation{false};       ///< the world's axes about which a dynamic body does not turn
  std::uint64_t user_data = 0;           ///< for the program's own use; a snapshot keeps it, and a file does not
};

}  // namespace mulli
