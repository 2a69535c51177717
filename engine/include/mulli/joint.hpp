#pragma once

#include <mulli/ids.hpp>
#include <mulli/math.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace mulli {

enum class JointType : std::uint8_t {
  Ball,
  Hinge,
  Slider,
  Weld,
  General,      ///< has the freedoms that its definition lists, and locks the others
  Cylindrical,  ///< has the freedoms X and TurnX
  Universal,    ///< has the freedoms TurnY and TurnZ
  Planar,       ///< has the freedoms Y, Z and TurnX
  Wheel,        ///< `a` is the wheel: it spins by TurnX, steers by TurnY, and rides on its suspension along Y
};

/// One of the six ways in which a joint's frame on `a` can move against that on `b`. The slides are along the axes of
/// the frame on `b`. The turns are Cardan angles: first about y, then about the new z, and last about the new x.
enum class Freedom : std::uint8_t { X, Y, Z, TurnX, TurnY, TurnZ };

/// The one way in which a ratchet lets a coordinate change.
enum class Ratchet : std::uint8_t { None, Forward, Backward };

/// The settings of one freedom of a general, cylindrical, universal or planar joint. They mean what the fields of the
/// same names in JointDef do: lengths and forces for a slide, and angles and torques for a turn.
struct FreedomDef {
  Freedom axis = Freedom::X;
  std::optional<Range> limits;  ///< equal limits lock it
  float motor_speed = 0;
  float motor_force = 0;
  float stiffness = 0;
  float damping = 0;
  float rest = 0;
  float friction = 0;
  float motor_power = kUnlimited;
  std::optional<float> target;
  Ratchet ratchet = Ratchet::None;
};

/// What one freedom of a joint is doing. The loads are those on `a`, and are means over the last step.
struct FreedomState {
  float coordinate = 0;     ///< m or rad
  float speed = 0;          ///< m/s or rad/s
  float motor_load = 0;     ///< N or N·m
  float spring_load = 0;    ///< with that of the damper, N or N·m
  float friction_load = 0;  ///< with that of a brake, N or N·m
};

/// Where a joint sits on a body, from the shape's origin and in the body's axes. Its x axis is the joint's axis.
struct JointFrame {
  glm::dvec3 position{0};  ///< m
  glm::quat rotation = kNoRotation;

  friend bool operator==(const JointFrame&, const JointFrame&) = default;
};

struct JointFrames {
  JointFrame a;
  JointFrame b;  ///< in the world when the joint has no second body

  friend bool operator==(const JointFrames&, const JointFrames&) = default;
};

/// Where World::get found a joint. World::set compares a definition with it to see which fields have been edited.
struct JointPlacement {
  glm::dvec3 anchor{0};  ///< m
  glm::vec3 axis{0};
  JointFrames frames;
};

/// A force and a torque on a joint's body `a`, in world axes. Body `b` gets their opposites.
struct JointReaction {
  glm::vec3 force{0};   ///< N
  glm::vec3 torque{0};  ///< about the anchor, N·m
};

/// A joint's coordinate is how far `a` has turned about the axis (rad), or for a slider moved along it (m),
/// relative to `b`. It is zero when the two frames coincide.
///
/// The motor, the friction and the ratchet of a wheel joint act on its spin, and the limits and the spring on its
/// suspension, in a slider's units.
struct JointDef {
  std::string name;
  JointType type = JointType::Ball;
  BodyId a;
  BodyId b;                 ///< null for the world
  glm::dvec3 anchor{0};     ///< in the world, m
  glm::vec3 axis{0, 1, 0};  ///< in the world
  bool collide_connected = false;
  std::optional<Range> limits;     ///< on the coordinate: hinge, slider, and the twist of a ball joint
  std::optional<float> cone;       ///< ball: the largest angle between the two frames' axes, rad
  float motor_speed = 0;           ///< hinge: rad/s; slider: m/s
  float motor_force = 0;           ///< the motor's limit; hinge: N·m; slider: N; 0 is no motor
  float stiffness = 0;             ///< of a spring on the coordinate; hinge: N·m/rad; slider: N/m
  float damping = 0;               ///< hinge: N·m·s/rad; slider: N·s/m
  float rest = 0;                  ///< the coordinate at which the spring is slack
  float break_force = kUnlimited;  ///< N
  /// When given, these place the joint, and `anchor` and `axis` are not read. World::get always gives them; editing the
  /// `anchor` or `axis` of its result, and not the frames, moves or turns both frames.
  std::optional<JointFrames> frames;
  float break_torque = kUnlimited;      ///< N·m
  std::uint64_t user_data = 0;          ///< for the program's own use; a snapshot keeps it, and a file does not
  std::optional<JointPlacement> found;  ///< set by World::get; leave it as it is
  int turns = 0;                        ///< hinge: the whole turns that World::total_angle adds to the coordinate
  /// The most that dry friction resists with; hinge, wheel and ball: N·m; slider: N. Between two shafts it is a clutch.
  float friction = 0;
  float motor_power = kUnlimited;  ///< the most that the motor puts in, W
  /// When given, the motor is a servo: it takes the coordinate here, no faster than `motor_speed`, and holds it. An
  /// angle counts whole turns, as World::total_angle does. rad or m
  std::optional<float> target;
  Ratchet ratchet = Ratchet::None;
  /// Where the frames' y axis points, in the world, for a general joint and its named forms; a wheel's suspension lies
  /// along it. Its part along `axis` is ignored. It is not read when there are `frames`.
  glm::vec3 y_axis{0, 1, 0};
  std::vector<FreedomDef> freedoms;  ///< general, cylindrical, universal and planar: at most one for each axis
  float steer = 0;                   ///< wheel: the angle about y that it steers to, rad
  float steer_speed = 2;             ///< wheel: how fast it gets there, rad/s
  float steer_torque = kUnlimited;   ///< wheel: the most that the steering gives, N·m
  float brake = 0;                   ///< wheel: adds to the friction, N·m
};

}  // namespace mulli
