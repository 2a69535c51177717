// The inspector's live readings of a machine part: its speed, its load and its power.
#include "measure/number_format.hpp"
#include "tools/machines/axles.hpp"
#include "ui/panels/drawer.hpp"

#include <algorithm>
#include <cmath>

namespace mulli::app {
namespace {

struct Reading {
  std::string key;  ///< of the quantity
  std::string label;
};

void draw_rows(EditorState& editor, const Thing& thing, const std::vector<Reading>& wanted) {
  const std::vector<Quantity> all = quantities_of(editor.world(), Scope::Thing, thing);
  for (const Reading& reading : wanted) {
    const auto quantity = std::ranges::find(all, reading.key, &Quantity::key);
    if (quantity == all.end()) continue;
    const double value = quantity->read({editor.world()});
    value_row(reading.label, format_number(std::abs(value) < 1e-3 ? 0 : value, quantity->unit, 3));
    tooltip("Click to plot it");
    if (ImGui::IsItemClicked()) add_plot(editor, reference_to(editor.world(), thing) + "." + reading.key);
  }
}

/// Draws the load and the power that a gear gives the joint at one place in its list. `suffix` ends each label.
void draw_gear_rows(EditorState& editor, GearId gear, std::size_t place, const std::string& suffix) {
  const std::string number = std::to_string(place);
  const bool slides = editor.world().get(editor.world().get(gear).joints[place]).type == JointType::Slider;
  draw_rows(editor, gear,
            {{"load_" + number, (slides ? "Force" : "Torque") + suffix}, {"power_" + number, "Power" + suffix}});
}

void draw_joint(EditorState& editor, JointId id) {
  const World& world = editor.world();
  const JointDef joint = world.get(id);
  const auto drives = [&](const ControlDef& control) { return control.joint == id && control.motor_force; };
  draw_rows(editor, id, {{"spin", "Spin"}, {"speed", "Speed"}});
  if (joint.motor_force > 0 || std::ranges::any_of(editor.document().info().controls, drives))
    draw_rows(editor, id, {{"torque", "Motor torque"}, {"thrust", "Motor force"}, {"power", "Motor power"}});
  if (joint.friction + joint.brake > 0)
    draw_rows(editor, id, {{"friction_torque", "Friction torque"}, {"friction_force", "Friction force"}});
  if (joint.type == JointType::Wheel)
    draw_rows(editor, id, {{"spring_force_y", "Spring force"}, {"angle_y", "Steering"}});
  for (const FreedomDef& freedom : joint.freedoms) {
    const std::string axis(1, "xyz"[static_cast<int>(freedom.axis) % 3]);
    const bool slides = freedom.axis < Freedom::TurnX;
    for (const std::string key :
         {slides ? "speed_" : "spin_", slides ? "thrust_" : "torque_", slides ? "slide_power_" : "power_"})
      draw_rows(editor, id, {{key + axis, title_case(key + axis)}});
  }
  for (const GearId gear : world.all<GearId>()) {
    const std::vector<JointId> joints = world.get(gear).joints;
    const auto place = std::ranges::find(joints, id);
    const BodyId other = world.get(joints[place == joints.begin() ? 1 : 0]).a;
    if (place != joints.end()) draw_gear_rows(editor, gear, place - joints.begin(), " from " + label_of(world, other));
  }
}

}  // namespace

void draw_readings(EditorState& editor, const Thing& thing) {
  const World& world = editor.world();
  const auto of_body = [&](BodyId id) {
    if (world.get_shared(id).surface_velocity != glm::vec3(0)) draw_rows(editor, id, {{"power", "Conveyor power"}});
    if (is_on_axle(world, id)) draw_joint(editor, mounting_of(world, id));
  };
  const auto of_gear = [&](GearId id) {
    const std::vector<JointId> joints = world.get(id).joints;
    for (std::size_t place = 0; place < joints.size(); ++place) {
      draw_rows(editor, id,
                {{"speed_" + std::to_string(place), "Speed of " + label_of(world, world.get(joints[place]).a)}});
      draw_gear_rows(editor, id, place, " to it");
    }
  };
  const auto of_link = [&](LinkId id) {
    if (world.get(id).type == LinkType::Cable)
      draw_rows(editor, id, {{"tension", "Tension"}, {"power", "Winch power"}});
  };
  std::visit(Overloaded{of_body, of_gear, of_link, [&](JointId id) { draw_joint(editor, id); }, [](auto) {}}, thing);
}

}  // namespace mulli::app
