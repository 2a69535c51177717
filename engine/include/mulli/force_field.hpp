#pragma once

#include <mulli/body.hpp>
#include <mulli/ids.hpp>
#include <mulli/zone.hpp>

#include <cstdint>
#include <optional>
#include <string>

namespace mulli {

/// The comment on each type ends with the unit of `strength`.
enum class ForceFieldType : std::uint8_t {
  Gravity,     ///< along `direction`, m/s²
  Drag,        ///< 1/s
  Wind,        ///< drag toward air that moves along `direction` at `speed`, 1/s
  Attractor,   ///< at `radius`, m/s²; negative repels. It falls to nothing at the centre
  Vortex,      ///< drag toward air that turns about `direction`, fastest at `radius`, 1/s
  Turbulence,  ///< curl noise, with eddies of about `radius` that slide past at `speed`, m/s²
  Explosion,   ///< one kick at `start`, which falls to nothing at `radius`, m/s
  Drift,       ///< Brownian motion: the velocity spread along each axis after 1 s, m/s
  SpeedLimit,  ///< clamps the speed to `speed`; it has no strength
  Seek,        ///< a spring to the field's position, 1/s²
};

/// A force throughout the world, or in one zone of it. It has no reaction force.
struct ForceFieldDef {
  std::string name;
  ForceFieldType type = ForceFieldType::Attractor;
  bool enabled = true;     ///< its clock stops while it is off; switching an explosion on fires it again
  glm::dvec3 position{0};  ///< used when it is attached to no body, m
  BodyId body;  ///< the body that the field is attached to, takes its axes from, does not act on, and is removed with
  glm::vec3 anchor{0};  ///< from that body's centre of mass and in its axes, m
  glm::vec3 direction{0, 1, 0};
  float strength = 10;
  float quadratic = 0;       ///< drag, wind and vortex: the drag that grows as the air speed squared, 1/m
  float speed = 5;           ///< m/s
  float radius = 1;          ///< m
  int falloff = 2;           ///< attractor: the power of the distance by which it weakens beyond `radius`, from 0 to 3
  float inflow = 0;          ///< vortex: the air's speed toward the wall of the core, m/s
  float lift = 0;            ///< vortex: the air's speed along the axis, m/s
  float flare = 0;           ///< vortex: what the radius gains for each metre along the axis
  float damping = 0;         ///< seek, 1/s
  bool as_force = false;     ///< whether the strength is for 1 kg, so that heavier objects accelerate less
  std::optional<Zone> zone;  ///< left out, it acts everywhere

  // These select what the field acts on. Cloth, hair and matter are in the first group.
  bool effects = true;
  bool bodies = false;
  bool particles = false;
  bool cloth = false;
  bool hair = false;
  bool matter = false;
  std::uint32_t groups = kAllGroups;

  float start = 0;              ///< by its clock, s
  float duration = kUnlimited;  ///< s
  float period = kUnlimited;    ///< the time after which it starts again, s
  std::uint32_t seed = 1;
  double clock = 0;             ///< how long it has run, s
  std::uint64_t user_data = 0;  ///< for the program's own use; a snapshot keeps it, and a file does not
};

}  // namespace mulli
