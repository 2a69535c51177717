// Validates gears, the routes of cables, and the fields of joints that make them machines.
#include "api/checks.hpp"
#include "core/limits.hpp"

#include <fmt/core.h>

namespace mulli {
namespace {

/// All the bodies of a span couple to each other in the direct solver, which costs the cube of their number.
constexpr std::size_t kMostGuides = 64;
/// A smaller ratio would be lost in the rounding of the larger factor's coordinate.
constexpr double kLeastRatio = 1e-6;

/// Runs `check_item`, and puts the place of an item of a list before the field of any Error that it throws.
template <class Check>
void within(const char* list, std::size_t index, const Check& check_item) {
  try {
    check_item();
  } catch (const Error& error) {
    const std::string_view cause = std::string_view(error.what()).substr(error.field().size() + 2);
    throw Error(fmt::format("{}[{}].{}", list, index, error.field()), std::string(cause));
  }
}

template <class Def>
void check_drive(const Def& def) {
  check_non_negative("friction", def.friction);
  check_positive("motor_power", def.motor_power);
  if (def.target) check_between("target", *def.target, -kLargestSize, kLargestSize);
  check_choice("ratchet", def.ratchet, Ratchet::Backward);
}

void check_freedom(const JointDef& joint, const FreedomDef& def) {
  check_choice("axis", def.axis, Freedom::TurnZ);
  if (!has_freedom(joint, def.axis)) throw Error("axis", "this type of joint locks it; a general joint can have any");
  if (&*std::ranges::find(joint.freedoms, def.axis, &FreedomDef::axis) != &def) throw Error("axis", "is listed twice");
  const double farthest = is_slide(def.axis) ? kLargestSize : 3.1416;
  if (def.limits) check_range("limits", *def.limits, -farthest, farthest);
  check_between("rest", def.rest, -farthest, farthest);
  check_motor(def.motor_speed, def.motor_force);
  check_non_negative("stiffness", def.stiffness);
  check_non_negative("damping", def.damping);
  check_drive(def);
}

bool is_cylinder(const Shape& shape) { return std::holds_alternative<Cylinder>(shape); }

void check_guide(const WorldState& state, const CableGuide& guide) {
  if (guide.body) slot_of(state, guide.body, "body");
  if (guide.wheel && !is_cylinder(state.details[slot_of(state, guide.wheel, "wheel")].geometry->shape))
    throw Error("wheel", "must be a body whose shape is a cylinder");
  if (guide.body && guide.wheel) throw Error("wheel", R"(give either a "wheel" or the "body" of an eyelet, not both)");
  check_position("position", guide.position);
  check_vector("anchor", guide.anchor, kLargestSize);
  check_between("side", guide.side, -1, 1);
  if (guide.wrap) check_between("wrap", *guide.wrap, -kMaxWrap, kMaxWrap);
  check_between("slack", guide.slack, -2 * kFarthest, 2 * kFarthest);
}

void check_factors(const GearDef& def) {
  if (def.factors.size() != def.joints.size())
    throw Error("factors", fmt::format("there are {}, for {} joints", def.factors.size(), def.joints.size()));
  double largest = 0;
  for (std::size_t index = 0; index < def.factors.size(); ++index) {
    check_between(fmt::format("factors[{}]", index).c_str(), def.factors[index], -1e9, 1e9);
    largest = std::max(largest, std::abs(def.factors[index]));
  }
  for (std::size_t index = 0; index < def.factors.size(); ++index) {
    const std::string field = fmt::format("factors[{}]", index);
    if (def.factors[index] == 0) throw Error(field, "must not be 0; leave the joint out instead");
    if (std::abs(def.factors[index]) < kLeastRatio * largest)
      throw Error(field, "is under a millionth of the largest; use a train of several gears");
  }
}

}  // namespace

void check_machine_fields(const JointDef& def) {
  check_drive(def);
  check_direction("y_axis", def.y_axis);
  check_between("steer", def.steer, -3.1416, 3.1416);
  check_between("steer_speed", def.steer_speed, 0, kFastest);
  check_positive("steer_torque", def.steer_torque);
  check_non_negative("brake", def.brake);
  if (!def.freedoms.empty() && !lists_freedoms(def.type))
    throw Error("freedoms", "only a general, cylindrical, universal or planar joint lists them");
  for (std::size_t index = 0; index < def.freedoms.size(); ++index)
    within("freedoms", index, [&] { check_freedom(def, def.freedoms[index]); });
}

void check(const WorldState& state, const GearDef& def) {
  if (def.joints.size() != 2 && def.joints.size() != 3)
    throw Error("joints", fmt::format("a gear couples two or three, but there are {}", def.joints.size()));
  for (std::size_t index = 0; index < def.joints.size(); ++index) {
    const std::string field = fmt::format("joints[{}]", index);
    if (!has_motor(state.joints[slot_of(state, def.joints[index], field.c_str())].def.type))
      throw Error(field, "must be a hinge, a slider or a wheel joint");
    if (&*std::ranges::find(def.joints, def.joints[index]) != &def.joints[index]) throw Error(field, "is listed twice");
  }
  check_factors(def);
}

void check_route(const WorldState& state, const LinkDef& def) {
  if (def.type == LinkType::Cable && def.winch_speed != 0 && def.muscle_amplitude != 0)
    throw Error("winch_speed", "a cable cannot have a winch and be a muscle too");
  if (def.via.empty()) return;
  if (def.type != LinkType::Cable) throw Error("via", "only a cable runs through guides");
  if (def.via.size() > kMostGuides)
    throw Error("via", fmt::format("may have at most {} guides, but has {}", kMostGuides, def.via.size()));
  if (def.collide) throw Error("collide", "a cable with guides cannot collide");
  if (def.muscle_amplitude != 0) throw Error("muscle_amplitude", "a cable with guides cannot be a muscle; use a winch");
  for (std::size_t index = 0; index < def.via.size(); ++index)
    within("via", index, [&] { check_guide(state, def.via[index]); });
}

void check_still_geared(const WorldState& state, std::uint32_t joint, const JointDef& def) {
  if (!state.joints[joint].gears.empty() && !has_motor(def.type))
    throw Error("type", "a gear couples this joint, so it must stay a hinge, a slider or a wheel joint");
}

void check_still_a_wheel(const WorldState& state, std::uint32_t body, const Shape& shape) {
  for (const std::uint32_t link : state.details[body].guided_links) {
    for (const CableGuide& guide : state.links[link].def.via) {
      if (guide.wheel && guide.wheel.index == body && !is_cylinder(shape))
        throw Error("shape", "a cable runs round this body, so it must stay a cylinder");
    }
  }
}

}  // namespace mulli
