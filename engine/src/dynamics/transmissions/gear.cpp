// The row of a gear. Each joint's term acts on both of its bodies, so the reaction reaches whatever carries an axle.
#include "dynamics/transmissions/transmission.hpp"

namespace mulli {
namespace {

/// Returns the travel of a slider, m. Its axis turns with the first body, so both terms act at the second anchor.
double measure_slide(const GearedJoint& joint, std::span<const BodyPose> poses, Measurement& out) {
  const dvec3 axis = axes_of(joint.first, poses)[0];
  const dvec3 anchor = position_of(joint.second, poses);
  out.terms.push_back(term_at(0, joint.first.body, poses, anchor, -joint.factor * axis));
  out.terms.push_back(term_at(0, joint.second.body, poses, anchor, joint.factor * axis));
  return glm::dot(anchor - position_of(joint.first, poses), axis);
}

/// Returns the Cardan angle about x, which is the angle of a hinge, and the spin of a wheel however it is steered. rad
double measure_turn(const GearedJoint& joint, std::span<const BodyPose> poses, const double* earlier,
                    Measurement& out) {
  const dvec3 up = axes_of(joint.first, poses)[1];
  const glm::dmat3 second = axes_of(joint.second, poses);
  out.terms.push_back({0, joint.first.body, vec3(0), -joint.factor * second[0]});
  out.terms.push_back({0, joint.second.body, vec3(0), joint.factor * second[0]});
  const double angle = arc_tangent(-glm::dot(up, second[2]), glm::dot(up, second[1]));
  if (earlier == nullptr) return angle;
  const dvec3 turn = poses[joint.second.body].turn - poses[joint.first.body].turn;
  return unwrapped(angle, *earlier + glm::dot(turn, second[0]));
}

}  // namespace

void measure_gear(std::span<const GearedJoint> joints, std::span<const BodyPose> poses, std::span<const double> earlier,
                  Measurement& out) {
  for (std::size_t index = 0; index < joints.size(); ++index) {
    const GearedJoint& joint = joints[index];
    out.angles.push_back(joint.slides ? measure_slide(joint, poses, out)
                                      : measure_turn(joint, poses, earlier.empty() ? nullptr : &earlier[index], out));
    out.values[0] += joint.factor * out.angles.back();
  }
}

}  // namespace mulli
