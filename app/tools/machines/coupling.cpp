#include "tools/machines/coupling.hpp"

#include "document/edit/bounds.hpp"
#include "tools/machines/axles.hpp"

#include <mulli/internal/info_checks.hpp>

#include <glm/geometric.hpp>

#include <algorithm>
#include <numbers>

namespace mulli::app {
namespace {

/// Returns the radius of a cylinder, or half the largest extent of any other shape, m.
double radius_of(const World& world, BodyId body) {
  const Shape shape = world.get(body).shape;
  if (const auto* cylinder = std::get_if<Cylinder>(&shape)) return cylinder->radius;
  const glm::dvec3 size = bounds_of(shape).size();
  return std::max({size.x, size.y, size.z}) / 2;
}

bool are_parallel(const JointDef& first, const JointDef& second) {
  return glm::length(glm::cross(first.axis, second.axis)) < 0.05F;
}

/// Returns the direction in which the rim moves on the side toward a point, while the hinge turns forward.
glm::vec3 rim_direction(const JointDef& hinge, const glm::dvec3& toward) {
  return glm::cross(hinge.axis, glm::vec3(toward - hinge.anchor));
}

std::vector<double> factors_of_hinges(const World& world, const JointDef& first, const JointDef& second) {
  if (are_coaxial(first, second)) return {1, -sense(first.axis, second.axis)};
  const double a = radius_of(world, first.a);
  const double b = radius_of(world, second.a);
  const bool takes_belt =
      are_parallel(first, second) && glm::length(rim_direction(first, second.anchor)) > 1.02 * (a + b);
  const double same_way = takes_belt ? sense(first.axis, second.axis)
                                     : sense(rim_direction(first, second.anchor), rim_direction(second, first.anchor));
  const double first_teeth = world.get(first.a).teeth;
  const double second_teeth = world.get(second.a).teeth;
  if (first_teeth > 0 && second_teeth > 0) return {first_teeth, -same_way * second_teeth};
  return {a, -same_way * b};
}

/// A slider along the hinge's axis is a nut on a screw, whose lead is its radius. Any other is a rack.
std::vector<double> factors_with_slider(const World& world, const JointDef& hinge, const JointDef& slider) {
  const double radius = radius_of(world, hinge.a);
  if (are_parallel(hinge, slider)) return {radius / (2 * std::numbers::pi), -sense(hinge.axis, slider.axis)};
  return {radius, -sense(rim_direction(hinge, world.position(slider.a)), slider.axis)};
}

/// The outputs of a differential are the two joints whose axes are nearest to parallel, and that have no motor.
GearDef differential_of(const World& world, std::vector<JointId> joints) {
  const auto suits_as_input = [&](JointId id) {
    const JointDef joint = world.get(id);
    const auto parallel =
        std::ranges::count_if(joints, [&](JointId other) { return are_parallel(joint, world.get(other)); });
    return std::pair(joint.motor_force > 0, -parallel);
  };
  std::iter_swap(std::ranges::max_element(joints, {}, suits_as_input), joints.end() - 1);
  const glm::vec3 axis = world.get(joints[0]).axis;
  return {.joints = joints,
          .factors = {1, sense(axis, world.get(joints[1]).axis), -2 * sense(axis, world.get(joints[2]).axis)}};
}

}  // namespace

std::vector<JointId> joints_to_couple(const World& world, const std::vector<Thing>& things) {
  std::vector<JointId> joints;
  for (const Thing& thing : things) {
    const auto* body = std::get_if<BodyId>(&thing);
    const auto* listed = std::get_if<JointId>(&thing);
    const JointId joint = body != nullptr ? mounting_of(world, *body) : listed != nullptr ? *listed : JointId{};
    if (joint && internal::can_be_driven(world.get(joint).type) && std::ranges::count(joints, joint) == 0)
      joints.push_back(joint);
  }
  return joints;
}

GearDef coupling_of(const World& world, std::vector<JointId> joints) {
  if (joints.size() == 3) return differential_of(world, std::move(joints));
  if (joints.size() != 2) throw Error("Each needs a hinge, a slider or a wheel of its own");
  if (world.get(joints[0]).type == JointType::Slider) std::swap(joints[0], joints[1]);
  const JointDef first = world.get(joints[0]);
  const JointDef second = world.get(joints[1]);
  if (first.type == JointType::Slider) return {.joints = joints, .factors = {1, -sense(first.axis, second.axis)}};
  return {.joints = joints,
          .factors = second.type == JointType::Slider ? factors_with_slider(world, first, second)
                                                      : factors_of_hinges(world, first, second)};
}

}  // namespace mulli::app
