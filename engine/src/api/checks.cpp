// Validates definitions. The bounds lie far outside the range in which results are accurate; they only keep squares and
// inverses finite.
#include "api/checks.hpp"

#include <mulli/internal/solids.hpp>

#include "core/limits.hpp"

#include <fmt/core.h>

namespace mulli {
namespace {

constexpr double kLargest = 1e15;
constexpr double kSmallestMass = 1e-9;               // kg
constexpr double kSmallestInertia = 1e-15;           // kg·m²
constexpr double kSmallestSize = 1e-5;               // m
constexpr std::size_t kLongestAggregateName = 1000;  // bytes; each of its particles repeats it

// A saved scene must always load again. So values that the engine derives from others, or leaves behind when it freezes
// an object, have wider bounds than the values that they come from.
constexpr double kFarthestPlace = 3 * kFarthest;   // m; a shape's origin may be far from its centre of mass
constexpr double kFarthestApart = 30 * kFarthest;  // m
constexpr double kFastestPoint = 1e13;             // m/s; for hair on, or matter poured from, a fast-spinning body

double largest_coordinate(const JointLayout& layout) { return layout.slides() ? kLargestSize : 3.1416; }

template <class Def>
void check_common(const Def& def) {
  check_position("position", def.position);
  check_vector("velocity", def.velocity, kFastest);
  check_between("friction", def.friction, 0, 1000);
  check_between("restitution", def.restitution, 0, 1);
  check_color(def.color);
}

template <class Def>
void check_state(const Def& def) {
  for (const vec3& point : def.points) check_vector("points", point, kFarthestApart);
  for (const vec3& velocity : def.velocities) check_vector("velocities", velocity, kFastestPoint);
}

/// Checks the state of a cloth or of hair, which must be given for all `count` points or for none.
template <class Def>
void check_state(const Def& def, int count) {
  for (const auto& [field, values] : {std::pair{"points", &def.points}, std::pair{"velocities", &def.velocities}}) {
    if (!values->empty() && std::ssize(*values) != count)
      throw Error(field, fmt::format("has {} entries, but the resolution gives {} points", values->size(), count));
  }
  check_state(def);
}

void check_cloth_shape(const ClothDef& def) {
  constexpr std::size_t kMostCorners = 1000;
  constexpr std::size_t kMostVertices = 1 << 20;
  check_between("gas", def.gas, 0, 1.5);
  if (def.outline.size() > kMostCorners || (!def.outline.empty() && def.outline.size() < 3))
    throw Error("outline", fmt::format("must have from 3 to {} corners, but has {}", kMostCorners, def.outline.size()));
  for (const vec3& corner : def.outline) check_vector("outline", corner, kFarthestApart);
  if (def.vertices.size() > kMostVertices || def.triangles.size() > 2 * kMostVertices)
    throw Error("vertices", fmt::format("a cloth may have {} at most, and twice as many triangles", kMostVertices));
  if (def.vertices.empty() != def.triangles.empty())
    throw Error(def.vertices.empty() ? "vertices" : "triangles",
                "are missing: a mesh needs both vertices and triangles");
  for (const vec3& vertex : def.vertices) check_vector("vertices", vertex, kLargestSize);
  for (const glm::uvec3& corners : def.triangles) {
    const std::uint32_t last = std::max({corners.x, corners.y, corners.z});
    if (last >= def.vertices.size())
      throw Error("triangles", fmt::format("one uses vertex {}, but the last is {}", last, def.vertices.size() - 1));
  }
}

}  // namespace

void check_between(const char* field, double value, double low, double high) {
  // The relative tolerance of 1e-7 exceeds a float's rounding error, so a bound that is rounded to float still passes.
  if (value >= low - 1e-7 * std::abs(low) && value <= high + 1e-7 * std::abs(high)) return;
  throw Error(field, fmt::format("must be from {:g} to {:g}, but is {:.7g}", low, high, value));
}

void check_non_negative(const char* field, double value) { check_between(field, value, 0, kLargest); }

void check_positive(const char* field, float value) {
  if (!(value > 0)) throw Error(field, fmt::format("must be more than 0, but is {:g}", value));
}

void check_vector(const char* field, const dvec3& value, double largest) {
  for (int axis = 0; axis < 3; ++axis) check_between(field, value[axis], -largest, largest);
}

void check_position(const char* field, const dvec3& value) { check_vector(field, value, kFarthestPlace); }

void check_range(const char* field, const Range& range, double low, double high) {
  check_between(field, range.min, low, high);
  check_between(field, range.max, low, high);
  if (range.min > range.max)
    throw Error(field, fmt::format("the least, {:g}, is above the most, {:g}", range.min, range.max));
}

void check_direction(const char* field, const vec3& direction) {
  check_vector(field, direction, kLargest);
  if (length_squared(direction) < 1e-20F) throw Error(field, "has no length, and so no direction");
}

void check_color(const std::optional<Color>& color) {
  for (int channel = 0; color && channel < 3; ++channel) check_between("color", (*color)[channel], 0, 1);
}

void check_motor(float speed, float max_force) {
  check_between("motor_speed", speed, -kFastest, kFastest);
  check_non_negative("motor_force", max_force);
}

void check_rest(const JointLayout& layout, float rest) {
  check_between("rest", rest, -largest_coordinate(layout), largest_coordinate(layout));
}

void check_length(float length) { check_between("length", length, 0, kFarthestApart); }

quat unit_rotation(const char* field, const quat& rotation) {
  const float size = glm::length(rotation);
  if (!(size > 1e-6F && size < 1e6F)) throw Error(field, "is not a rotation: a quaternion needs a length near 1");
  return std::abs(size - 1) < 2e-6F ? rotation : rotation / size;
}

void check(const WorldDef& def) {
  check_vector("gravity", def.gravity, kFastest);
  check_between("rate", def.rate, 1, 100000);
  check_vector("wind", def.wind, 1000);
  check_between("clock", def.clock, 0, 1e12);
  check_between("air_density", def.air_density, 0, 1e5);
  check_choice("broad_phase", def.broad_phase, BroadPhaseType::Grid);
  check_choice("contacts", def.contacts, ContactMode::Coherent);
}

void check(const BodyDef& def) {
  check_choice("type", def.type, BodyType::Kinematic);
  check_common(def);
  check_vector("angular_velocity", def.angular_velocity, kFastest);
  if (def.mass) check_between("mass", *def.mass, kSmallestMass, kLargest);
  check_between("density", def.density, 1e-6, 1e9);
  check_between("rolling_resistance", def.rolling_resistance, 0, 1000);
  check_between("linear_damping", def.linear_damping, 0, 1e6);
  check_between("angular_damping", def.angular_damping, 0, 1e6);
  check_between("gravity_scale", def.gravity_scale, -1000, 1000);
  check_choice("material", def.material, BodyMaterial::Fabric);
  if (def.teeth != 0) check_between("teeth", def.teeth, 6, 1000);
  check_positive("strength", def.strength);
  check_choice("friction_combine", def.friction_combine, Combine::Multiply);
  check_choice("restitution_combine", def.restitution_combine, Combine::Multiply);
  check_vector("model_scale", def.model_scale, kLargest);
  check_positive("stick_force", def.stick_force);
  check_vector("surface_velocity", def.surface_velocity, kFastest);
  check_between("air_drag", def.air_drag, 0, 100);
  check_between("step_height", def.character.step_height, 0, kLargestSize);
  check_between("max_slope", def.character.max_slope, 0, 1.5);
  check_between("walk_acceleration", def.character.acceleration, 0, kFastest);
  check_between("jump_speed", def.character.jump_speed, 0, kFastest);
  if (def.centre_of_mass) check_vector("centre_of_mass", *def.centre_of_mass, kLargestSize);
  for (int axis = 0; def.inertia && axis < 3; ++axis)
    check_between("inertia", (*def.inertia)[axis], kSmallestInertia, kLargest);
  if (def.shared_shape && def.shape != Shape{})
    throw Error("shape", "is given together with shared_shape; to change the shape, set shared_shape to {}");
}

void check(const JointDef& def) {
  check_between("turns", def.turns, -2e9, 2e9);
  if (!is_joint(kind_of(def)))
    throw Error("type", fmt::format("is {}, which is no type of joint", static_cast<int>(def.type)));
  if (def.a == def.b) throw Error("b", "a joint needs two different bodies");
  if (def.frames) {
    check_vector("frames", def.frames->a.position, kFarthestApart);
    check_vector("frames", def.frames->b.position, kFarthestApart);
  } else {
    check_position("anchor", def.anchor);
    check_direction("axis", def.axis);
  }
  const JointLayout& layout = layout_of(def.type);
  const double farthest = largest_coordinate(layout);
  if (def.limits) check_range("limits", *def.limits, -farthest, farthest);
  if (def.cone) check_between("cone", *def.cone, 0, 3.1416);
  check_rest(layout, def.rest);
  check_motor(def.motor_speed, def.motor_force);
  check_positive("break_torque", def.break_torque);
  check_non_negative("stiffness", def.stiffness);
  check_non_negative("damping", def.damping);
  check_positive("break_force", def.break_force);
  check_machine_fields(def);
}

void check(const ThrusterDef& def) {
  check_vector("anchor", def.anchor, kLargestSize);
  check_direction("direction", def.direction);
  check_non_negative("force", def.force);
}

void check(const ParticleDef& def) {
  check_common(def);
  check_between("mass", def.mass, kSmallestMass, kLargest);
  check_between("radius", def.radius, kSmallestSize, kLargestSize);
  check_non_negative("drag", def.drag);
}

void check(const LinkDef& def) {
  check_choice("type", def.type, LinkType::Cable);
  if (def.a == def.b) throw Error("b", "a link needs two different ends");
  check_vector("anchor_a", def.anchor_a, kLargestSize);
  check_vector("anchor_b", def.anchor_b, kLargestSize);
  if (def.length) check_length(*def.length);
  check_non_negative("stiffness", def.stiffness);
  check_non_negative("damping", def.damping);
  check_positive("break_force", def.break_force);
  check_between("muscle_amplitude", def.muscle_amplitude, 0, 1);
  check_between("muscle_frequency", def.muscle_frequency, 0, 1000);
  check_between("muscle_phase", def.muscle_phase, 0, 1);
  check_between("winch_speed", def.winch_speed, -kFastest, kFastest);
  check_non_negative("winch_force", def.winch_force);
  check_between("radius", def.radius, kSmallestSize, kLargestSize);
  check_color(def.color);
}

void check(const AggregateDef& def) {
  if (def.name.size() > kLongestAggregateName)
    throw Error("name", fmt::format("an aggregate's may have at most {} bytes", kLongestAggregateName));
  check_choice("type", def.type, AggregateType::Jelly);
  check_common(def);
  check_vector("angular_velocity", def.angular_velocity, 1000);
  check_between("size", def.size, 0.01, 1000);
  check_between("mass", def.mass, 1e-4, 1e9);
  if (def.type == AggregateType::Web) check_between("count", def.count, 3, 300);
  if (def.type == AggregateType::Rope) check_between("count", def.count, 1, 1000);
  check_non_negative("stiffness", def.stiffness);
  check_non_negative("damping", def.damping);
  check_between("dance", def.dance, 0, 3);
  check_between("weight", def.weight, 0, 1e9);
  check_between("pressure", def.pressure, 0, 1e7);
  check_between("cells", def.cells, 1, 20);
  check_between("bending", def.bending, 0, 1e9);
  if (def.radius) {
    const bool rope = def.type == AggregateType::Rope;
    check_between("radius", *def.radius, 1e-4, rope ? 0.9 * def.size / def.count : kLargestSize);
  }
  for (const vec3& point : def.path) check_vector("path", point, kFarthestApart);
  if (internal::has_mesh(def.shape))
    throw Error("shape", "a mesh has no inside to fill, nor has a shape that is made as one; use a hull or a compound");
  // Only a jelly builds its shape, but every aggregate saves it.
  if (def.type != AggregateType::Jelly && def.shape != Shape{}) build_geometry(def.shape);
}

void check(const ClothDef& def) {
  check_position("origin", def.origin);
  check_between("u", glm::length(def.u), 1e-3, kLargestSize);
  check_between("v", glm::length(def.v), 1e-3, kLargestSize);
  if (glm::length(glm::cross(glm::normalize(def.u), glm::normalize(def.v))) < 0.01F) {
    throw Error("v", "is parallel to u, so the cloth has no area");
  }
  const bool is_mesh = !def.vertices.empty();
  const glm::ivec2 points = is_mesh ? glm::ivec2(def.vertices.size(), 1) : def.resolution;
  for (int axis = 0; axis < 2 && !is_mesh; ++axis) check_between("resolution", points[axis], 2, 1024);
  check_cloth_shape(def);
  check_between("mass", def.mass, 1e-6, 1e9);
  check_between("friction", def.friction, 0, 1000);
  check_between("shear", def.shear, 0, 1);
  check_between("bending", def.bending, 0, 1);
  check_between("damping", def.damping, 0, 1);
  check_between("air_drag", def.air_drag, 0, 100);
  check_positive("tear_force", def.tear_force);
  check_color(def.color);
  const auto check_inside = [](const char* field, const glm::ivec2& place, const glm::ivec2& size) {
    if (place.x >= 0 && place.y >= 0 && place.x < size.x && place.y < size.y) return;
    throw Error(field,
                fmt::format("[{}, {}] is not between [0, 0] and [{}, {}]", place.x, place.y, size.x - 1, size.y - 1));
  };
  for (const glm::ivec2& pin : def.pins) check_inside("pins", pin, points);
  for (const glm::ivec2& cell : def.torn)
    check_inside("torn", cell, is_mesh ? glm::ivec2(def.triangles.size(), 1) : points - 1);
  for (const ClothClip& clip : def.clips) {
    check_inside("clips", clip.point, points);
    check_vector("clips", clip.anchor.value_or(vec3(0)), kFarthestApart);
  }
  check_state(def, points.x * points.y);
}

void check(const MatterDef& def) {
  constexpr double kMostGrains = 1e6;
  check_choice("type", def.type, MatterType::Liquid);
  check_position("position", def.position);
  for (int axis = 0; axis < 3; ++axis) check_between("size", def.size[axis], 0, kLargestSize);
  check_vector("velocity", def.velocity, kFastest);
  check_between("radius", def.radius, 1e-3, 100);
  check_between("density", def.density, 1, 1e6);
  check_between("friction", def.friction, 0, 1000);
  check_between("viscosity", def.viscosity, 0, 1e6);
  check_between("cap", def.cap, 1, kMostGrains);
  check_color(def.color);
  if (def.points.size() > def.cap)
    throw Error("cap", fmt::format("is {}, but there are already {} points", def.cap, def.points.size()));
  if (!def.velocities.empty() && def.velocities.size() != def.points.size())
    throw Error("velocities", fmt::format("there are {}, for {} points", def.velocities.size(), def.points.size()));
  check_state(def);
}

void check(const HairDef& def) {
  check_between("strands", def.strands, 1, 200000);
  check_between("resolution", def.resolution, 3, kMaxHairPoints);
  check_between("length", def.length, 1e-3, 1e3);
  check_direction("crown", def.crown);
  check_between("spread", def.spread, 0, 3.1416);
  check_vector("comb", def.comb, 10);
  check_between("curls", def.curls, -16, 16);
  check_between("stiffness", def.stiffness, 0, 3);
  check_between("mass", def.mass, 1e-6, 1e9);
  check_between("friction", def.friction, 0, 1000);
  check_between("air_drag", def.air_drag, 0, 100);
  check_color(def.color);
  if (!def.remaining.empty() && std::ssize(def.remaining) != def.strands)
    throw Error("remaining", fmt::format("has {} entries, for {} strands", def.remaining.size(), def.strands));
  for (const float share : def.remaining) check_between("remaining", share, 0.02, 1);
  check_state(def, def.strands * def.resolution);
}

}  // namespace mulli
