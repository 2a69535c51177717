#include "scene/fields/machine_fields.hpp"

#include "dynamics/joints/freedoms.hpp"
#include "scene/fields/field_parts.hpp"

namespace mulli {
namespace {

using namespace scene;

constexpr Words<6> kFreedoms{"x", "y", "z", "turn_x", "turn_y", "turn_z"};
constexpr Words<3> kRatchets{"none", "forward", "backward"};

/// The fields that a JointDef and a FreedomDef both end with. `rubs` and `driven` are flags.
template <class Def>
std::vector<Field> drive_fields(Def& def, bool slides, unsigned rubs, unsigned driven) {
  return {
      {"friction", &def.friction, slides ? "N" : "N·m", {0, 1e4F}, "The most that dry friction resists with", rubs},
      {"motor_power", &def.motor_power, "W", {0.1F, 1e6F}, "The most that the motor puts in", Field::kLimit | driven},
      {"target", &def.target, slides ? "m" : "rad", {-3, 3}, "Makes the motor a servo that goes here", driven},
      {"ratchet", choice(def.ratchet, kRatchets), "", {}, "The one way in which it can move", driven},
  };
}

}  // namespace

std::vector<Field> scene::machine_fields(JointDef& def) {
  const bool driven = has_motor(def.type);
  const unsigned wheel = only_if(def.type == JointType::Wheel);
  std::vector<Field> all =
      drive_fields(def, def.type == JointType::Slider, only_if(driven || def.type == JointType::Ball), only_if(driven));
  const unsigned oriented = only_if(is_general(def.type) && !def.frames);
  all.insert(
      all.end(),
      {{"y_axis", &def.y_axis, "", {}, "Of the joint, in the world. A wheel's suspension lies along it", oriented},
       {"freedoms", &def.freedoms, "", {}, "The settings of each way that it moves", only_if(lists_freedoms(def.type))},
       {"steer", &def.steer, "rad", {-1, 1}, "The angle that the wheel steers to", wheel},
       {"steer_speed", &def.steer_speed, "rad/s", {0, 10}, "How fast it steers", wheel},
       {"steer_torque", &def.steer_torque, "N·m", {1, 1e6F}, "The most that the steering gives", Field::kLimit | wheel},
       {"brake", &def.brake, "N·m", {0, 1e4F}, "The torque of the wheel's brake", wheel}});
  return all;
}

std::vector<Field> fields(FreedomDef& def) {
  const bool slides = is_slide(def.axis);
  const std::string_view coordinate = slides ? "m" : "rad";
  std::vector<Field> all{
      {"axis", choice(def.axis, kFreedoms), "", {}, "A slide along an axis, or a turn about it", Field::kRequired},
      {"limits", &def.limits, coordinate, {}, "Equal limits lock it"},
      {"motor_speed", &def.motor_speed, slides ? "m/s" : "rad/s", {-30, 30}, "What the motor aims for"},
      {"motor_force", &def.motor_force, slides ? "N" : "N·m", {0, 1e5F}, "The most it gives; 0 is no motor"},
      {"stiffness", &def.stiffness, slides ? "N/m" : "N·m/rad", {0, 1e5F}, "Of a spring on this freedom"},
      {"damping", &def.damping, slides ? "N·s/m" : "N·m·s/rad", {0, 1e4F}, "Of that spring"},
      {"rest", &def.rest, coordinate, {-3, 3}, "Where that spring is slack"},
  };
  for (const Field& field : drive_fields(def, slides, 0, 0)) all.push_back(field);
  return all;
}

std::vector<Field> fields(GearDef& def) {
  return {
      name(def.name),
      {"joints", &def.joints, "", {}, "Two or three hinges, sliders or wheel joints", Field::kRequired},
      {"factors",
       &def.factors,
       "",
       {},
       "The sum of each factor times its joint's coordinate stays the same",
       Field::kRequired},
  };
}

std::vector<Field> fields(CableGuide& guide) {
  const unsigned in_world = guide.body || guide.wheel ? Field::kUnread : Field::kWritten;
  const unsigned wheel = only_if(static_cast<bool>(guide.wheel));
  return {
      {"position", &guide.position, "m", {}, "Of an eyelet in the world", in_world},
      {"body", &guide.body, "", {}, "That an eyelet is on", only_if(!guide.wheel)},
      {"anchor",
       &guide.anchor,
       "m",
       {},
       "From the body's centre of mass, in its axes",
       only_if(static_cast<bool>(guide.body))},
      {"wheel", &guide.wheel, "", {}, "A cylinder that the cable wraps without slipping", only_if(!guide.body)},
      {"side",
       &guide.side,
       "",
       {},
       "1 or -1 about the wheel's y axis. Left out, as the path turns",
       Field::kState | wheel},
      {"wrap", &guide.wrap, "rad", {}, "About how far the cable goes round the wheel", Field::kState | wheel},
      {"slack", &guide.slack, "m", {}, "From this wheel to the next, or to b", Field::kState | wheel},
  };
}

}  // namespace mulli
