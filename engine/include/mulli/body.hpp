#pragma once

#include <mulli/math.hpp>
#include <mulli/model.hpp>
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

/// How a body looks and sounds. The engine only stores it.
enum class BodyMaterial : std::uint8_t { Plain, Wood, Steel, Stone, Rubber, Ice, Glass, Fabric };

/// The settings of a character controller. A character is a dynamic body of one convex shape that stays upright, and
/// that World::walk moves. It holds its place on slopes and moving platforms, and its own friction is not used.
struct CharacterDef {
  bool enabled = false;
  float step_height = 0.3F;  ///< the highest step that it walks up or down, m
  float max_slope = 0.8F;    ///< the steepest ground that it stands on, rad
  float acceleration = 25;   ///< on the ground, m/s²; times its mass, this is how hard it pushes
  float jump_speed = 4.5F;   ///< m/s

  friend bool operator==(const CharacterDef&, const CharacterDef&) = default;
};

/// How the values of two surfaces give that of their contact. If the two differ, the earlier one in this list holds,
/// except that any holds over Default.
enum class Combine : std::uint8_t { Default, Average, Minimum, Maximum, Multiply };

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
  BodyMaterial material = BodyMaterial::Plain;
  /// Whether it stops bodies and particles only when they land on its top, which faces along its own y axis.
  bool one_way = false;
  /// Whether a body that presses on it is welded to it, and a particle tied to it. Events lists those joints and links.
  bool sticky = false;
  float stick_force = kUnlimited;  ///< the `break_force` of those joints and links, N
  CharacterDef character;
  glm::vec3 surface_velocity{0};  ///< at which its surface slides, as a conveyor's does, in the body's axes, m/s
  /// Multiplies the drag and lift that the air gives its shape: 1 is real air. Above 0 the air also buoys it up.
  float air_drag = 0;
  /// How many teeth a cylinder is drawn with, its radius being their pitch radius. The engine only stores it.
  int teeth = 0;
  /// The impulse of the hardest blow from another body that it survives, N·s. A harder one shatters it.
  float strength = kUnlimited;
  Combine friction_combine = Combine::Default;  ///< against bodies and particles
  Combine restitution_combine = Combine::Default;
  Model model;               ///< when it is not null, it is drawn in place of the shape
  glm::vec3 model_scale{1};  ///< along the body's axes; a negative factor mirrors the model
};

}  // namespace mulli
