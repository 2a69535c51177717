#pragma once

#include <mulli/ids.hpp>
#include <mulli/math.hpp>

#include <cstdint>
#include <optional>
#include <string>

namespace mulli {

enum class JointType : std::uint8_t { Ball, Hinge, Slider, Weld };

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
};

}  // namespace mulli
