#pragma once

#include <mulli/body.hpp>
#include <mulli/ids.hpp>

#include "core/pool.hpp"
#include "dynamics/records.hpp"
#include "geometry/geometry.hpp"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace mulli {

/// What a step needs of a rigid body or a particle, in three cache lines. A particle is a body that never turns.
struct alignas(64) Body {
  dvec3 position{0};  ///< of the centre of mass, m
  quat rotation = kNoRotation;
  vec3 velocity{0};          ///< m/s
  vec3 angular_velocity{0};  ///< rad/s

  float inner_radius = 0;  ///< half the thickness of its thinnest part, m
  float outer_radius = 0;  ///< from the centre of mass to its farthest point, m
  float inverse_mass = 0;  ///< 0 unless dynamic, 1/kg
  float sleep_timer = 0;   ///< how long it has been nearly still, s
  BodyType type : 2 = BodyType::Static;
  Combine friction_combine : 3 = Combine::Default;
  Combine restitution_combine : 3 = Combine::Default;
  // Only edits write these flags, so they can share a byte that many threads read.
  bool particle : 1 = false;
  bool collide : 1 = true;
  bool sensor : 1 = false;
  bool drop : 1 = false;      ///< whether it is a particle of a liquid
  bool compound : 1 = false;  ///< whether it has several convex parts
  bool edited : 1 = false;    ///< whether it has been changed since the last step, so that its manifolds are stale
  bool one_way : 1 = false;
  bool sticky : 1 = false;
  glm::bvec3 lock_rotation{false};  ///< as in BodyDef
  bool moved = false;               ///< since it was defined
  bool torqued = false;             ///< its details have a torque for the next step
  bool runaway = false;             ///< this step has found that it has to be frozen
  std::uint32_t first_collider = kNone;
  std::uint32_t attachments = 0;  ///< how many joints, links, cable guides and axis locks it has
  std::uint32_t groups = 1;
  std::uint32_t collides_with = kAllGroups;
  float friction = 0;
  float restitution = 0;
  float rolling_resistance = 0;
  std::uint32_t matter = kNone;  ///< that it is a grain or drop of
  std::uint32_t island = kNone;  ///< of the last step in which it was awake
  std::uint32_t sleeping_island = kNone;

  float linear_damping = 0;   ///< 1/s
  float angular_damping = 0;  ///< 1/s
  float gravity_scale = 1;
  vec3 inverse_moments{0};  ///< about the principal axes, largest first, 1/(kg·m²)
  quat principal_axes = kNoRotation;
  vec3 force{0};   ///< applied for the next step, N
  vec3 travel{0};  ///< in the last step, m

  [[nodiscard]] bool dynamic() const { return type == BodyType::Dynamic; }
  /// Whether it stops cloth or hair of these groups.
  [[nodiscard]] bool stops(std::uint32_t others) const { return collide && !sensor && (collides_with & others) != 0; }
  [[nodiscard]] bool tumbles() const { return inverse_moments.x != inverse_moments.z; }
  [[nodiscard]] bool rotation_locked() const { return lock_rotation.x || lock_rotation.y || lock_rotation.z; }
  [[nodiscard]] vec3 velocity_at(const vec3& arm) const { return velocity + glm::cross(angular_velocity, arm); }
  [[nodiscard]] vec3 acceleration(const vec3& gravity) const {
    return dynamic() ? gravity * gravity_scale + force * inverse_mass : vec3(0);
  }
};

/// The fields of a BodyDef that override how its shape spreads its mass.
struct GivenMass {
  std::optional<vec3> centre;   ///< m
  std::optional<vec3> inertia;  ///< kg·m²
  quat inertia_axes = kNoRotation;
  std::shared_ptr<const Geometry> original;  ///< the shape's own geometry, which other bodies may share

  bool operator==(const GivenMass&) const = default;
};

/// A character's settings, with the fields of its BodyDef that being one overrides.
struct CharacterSettings {
  CharacterDef def;
  float friction = 0;
  glm::bvec3 lock_rotation{false};
};

/// What is kept of a body's or particle's definition, and read only to edit it or give it back.
struct BodyDetails {
  std::string name;
  std::shared_ptr<const Geometry> geometry;  ///< none for a particle
  dvec3 origin{0};                           ///< as defined, so that it reads back exactly until the body moves
  std::optional<float> given_mass;
  float density = 0;
  float mass = 0;  ///< kg
  float drag = 0;  ///< N·s/m
  std::optional<Color> color;
  bool glass = false;
  BodyMaterial material = BodyMaterial::Plain;
  std::uint16_t teeth = 0;
  float strength = kUnlimited;     ///< N·s
  float stick_force = kUnlimited;  ///< N
  vec3 torque{0};                  ///< applied for the next step, N·m
  std::uint32_t aggregate = kNone;
  std::uint32_t particle_index = kNone;  ///< its place in the list of particles
  std::uint32_t lock = kNone;            ///< the slot of its AxisLock
  glm::bvec3 lock_position{false};
  std::uint64_t user_data = 0;
  std::array<Flywheel, 3> flywheels{};                 ///< about its principal axes, while it is in a mechanism
  std::shared_ptr<const GivenMass> given;              ///< none when the shape decides how the mass is spread
  std::shared_ptr<const CharacterSettings> character;  ///< none when they are all at their defaults
  std::vector<std::uint32_t> joints;
  std::vector<std::uint32_t> links;
  std::vector<std::uint32_t> guided_links;  ///< the cables that run through or round it, once for each guide
  vec3 surface_velocity{0};                 ///< in the body's axes, m/s
  float air_drag = 0;
  Model model;
  vec3 model_scale{1};

  [[nodiscard]] std::uint32_t attachment_count() const {
    return count_of(joints) + count_of(links) + count_of(guided_links) + (lock != kNone ? 1 : 0);
  }
};

/// R·diag(moments)·Rᵀ
inline mat3 tensor_in_world(const quat& axes, const vec3& moments) {
  const mat3 r = glm::mat3_cast(axes);
  return mat3(r[0] * moments.x, r[1] * moments.y, r[2] * moments.z) * glm::transpose(r);
}

/// The inverse inertia of a body that may turn only about some of the world's axes: the inverse of the block of its
/// inertia tensor for those axes, with zeros elsewhere.
mat3 locked_inverse_inertia(const Body& body, const glm::bvec3& locked);

/// In world axes, 1/(kg·m²).
inline mat3 inverse_inertia(const Body& body, bool planar) {
  if (body.rotation_locked())
    return locked_inverse_inertia(body, body.lock_rotation || glm::bvec3(planar, planar, false));
  if (!planar && !body.tumbles()) return mat3(body.inverse_moments.x);
  const quat axes = body.rotation * body.principal_axes;
  if (!planar) return tensor_in_world(axes, body.inverse_moments);
  mat3 about_z(0);
  const vec3 z = glm::conjugate(axes) * vec3(0, 0, 1);
  if (body.inverse_moments.z > 0) about_z[2][2] = 1 / glm::dot(z * z, 1.0F / body.inverse_moments);
  return about_z;
}

/// In double precision throughout, for lever arms of any length.
inline dvec3 rotate(const quat& rotation, const dvec3& v) { return glm::dquat(rotation) * v; }

/// Takes away the motion that a planar world forbids.
inline void keep_in_plane(Body& body) { body.velocity.z = body.angular_velocity.x = body.angular_velocity.y = 0; }

/// Where the origin of a body's shape is.
inline dvec3 origin_of(const Body& body, const BodyDetails& details) {
  return body.moved ? body.position - rotate(body.rotation, details.geometry->centre) : details.origin;
}

}  // namespace mulli
