// The Keys tab and the inspector's key bindings, which edit the scene's controls.
#include "document/edit/bounds.hpp"
#include "tools/machines/axles.hpp"
#include "tools/support/pick_point.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/field_editor.hpp"

#include <mulli/internal/info_checks.hpp>

#include <algorithm>

namespace mulli::app {
namespace {

bool can_be_driven(const World& world, const Thing& thing) {
  if (const BodyId* body = std::get_if<BodyId>(&thing)) return world.get(*body).character.enabled;
  if (const LinkId* link = std::get_if<LinkId>(&thing)) return internal::can_be_driven(world.get(*link));
  const JointId* joint = std::get_if<JointId>(&thing);
  if (joint == nullptr) return is_one_of<ThrusterId, EmitterId>(thing);
  return internal::can_be_driven(world.get(*joint).type);
}

/// Binds a key to a joint, cable, thruster or emitter, which then runs only while the key is held: otherwise a motor
/// brakes, a winch holds, and the others are disabled. A second key on a joint or a cable runs it in reverse.
void bind_key(Document& document, const Thing& thing, ControlKey key) {
  const World& world = document.world();
  SetControls edit{document.info().controls};
  ControlDef control{key};
  if (const auto* id = std::get_if<JointId>(&thing)) {
    const JointDef joint = world.get(*id);
    const double arm = joint.type == JointType::Slider ? 1 : glm::length(bounds_of(world, joint.a).size());
    control = {
        key, *id, joint.motor_speed != 0 ? joint.motor_speed : 4,
        joint.motor_force > 0 ? joint.motor_force : rounded(2 * kStandardGravity * machine_mass(world, joint.a) * arm)};
    for (const ControlDef& other : edit.controls) {
      if (other.joint == *id && other.motor_speed) control = {key, *id, -*other.motor_speed, other.motor_force};
    }
    document.edit(SetField{{thing}, "motor_speed", 0.0F});
  } else if (const auto* cable = std::get_if<LinkId>(&thing)) {
    const float own = world.get(*cable).winch_speed;
    const auto other = std::ranges::find(edit.controls, *cable, &ControlDef::link);
    control.link = *cable;
    control.winch_speed = other != edit.controls.end() ? -other->winch_speed : own != 0 ? own : 1;
    document.edit(SetField{{thing}, "winch_speed", 0.0F});
  } else {
    if (const auto* thruster = std::get_if<ThrusterId>(&thing)) control.thruster = *thruster;
    if (const auto* emitter = std::get_if<EmitterId>(&thing)) control.emitter = *emitter;
    document.edit(SetField{{thing}, "enabled", false});
  }
  edit.controls.push_back(control);
  document.edit(edit);
}

/// Replaces a character's keys by the arrows, which walk, and Enter, which jumps.
void bind_arrows(Document& document, BodyId character) {
  constexpr float kSpeed = 3;  // m/s
  SetControls edit{document.info().controls};
  std::erase_if(edit.controls, [&](const ControlDef& control) { return control.character == character; });
  edit.controls.insert(edit.controls.end(), {{.key = ControlKey::Up, .character = character, .walk = {0, 0, -kSpeed}},
                                             {.key = ControlKey::Down, .character = character, .walk = {0, 0, kSpeed}},
                                             {.key = ControlKey::Left, .character = character, .walk = {-kSpeed, 0, 0}},
                                             {.key = ControlKey::Right, .character = character, .walk = {kSpeed, 0, 0}},
                                             {.key = ControlKey::Enter, .character = character, .jump = true}});
  document.edit(edit);
}

/// Draws the fields of a control that apply to its target, and returns whether one changed. Motor fields use the
/// joint's units and ranges.
bool edit_control(ControlDef& control, const World& world) {
  JointDef joint = control.joint ? world.get(control.joint) : JointDef{};
  const std::vector<Field> of_joint = fields(joint);
  const bool tilts = control.tilt != glm::vec3(0);
  bool changed = false;
  for (Field field : fields(control)) {
    const Field* own = find_field(of_joint, field.key);
    if (own != nullptr && own->is(Field::kUnread)) continue;
    if (own != nullptr) std::tie(field.unit, field.range) = std::pair(own->unit, own->range);
    const bool walks = control.character && (field.key == "walk" || field.key == "jump");
    const bool reels = control.link && field.key == "winch_speed";
    if (own != nullptr ? bool(control.joint)
                       : field.key == "toggle" || (field.key == "tilt" && tilts) || walks || reels) {
      changed |= edit_field(field, world);
    }
  }
  return changed;
}

/// Draws one control as a row with its key and its target, which expands to show its fields.
void draw_control(EditorState& editor, std::size_t index, bool starts_open) {
  SetControls edit{editor.document().info().controls};
  ControlDef& control = edit.controls[index];
  const std::vector<Thing> things = driven_by(control);
  const Choice key = std::get<Choice>(fields(control).front().value);
  ImGui::PushID(static_cast<int>(index));
  bool open = ImGui::GetStateStorage()->GetBool(ImGui::GetID("open"), starts_open);
  if (accent_button(title_case(key.words[*key.value]).c_str())) {
    editor.key_capture = [&editor, index](ControlKey caught) {
      SetControls changed{editor.document().info().controls};
      if (index < changed.controls.size()) changed.controls[index].key = caught;
      editor.edit(changed);
    };
  }
  tooltip("Click to choose another key");
  ImGui::SameLine(0, 2);
  const std::string label = things.empty() ? "tilts gravity" : label_of(editor.world(), things.front());
  if (list_row(label, open ? "less" : "more", false, em(2))) open = !open;
  ImGui::GetStateStorage()->SetBool(ImGui::GetID("open"), open);
  ImGui::SameLine(0, 2);
  const bool removed = icon_button(icon::kClose, "x");
  tooltip("Unbind");
  const bool changed = open && edit_control(control, editor.world());
  ImGui::PopID();
  if (removed) edit.controls.erase(edit.controls.begin() + static_cast<std::ptrdiff_t>(index));
  if (removed || changed) editor.edit(edit);
}

/// Draws the controls whose targets pass `wanted`, and returns their number.
int draw_controls(EditorState& editor, const std::function<bool(const Thing&)>& wanted, bool with_tilts) {
  int drawn = 0;
  for (std::size_t index = 0; index < editor.document().info().controls.size(); ++index) {
    const std::vector<Thing> things = driven_by(editor.document().info().controls[index]);
    const auto exists = [&](const Thing& thing) { return contains(editor.world(), thing); };
    if (!std::ranges::all_of(things, exists) || !(things.empty() ? with_tilts : std::ranges::any_of(things, wanted)))
      continue;
    draw_control(editor, index, drawn == 0);
    ++drawn;
  }
  return drawn;
}

void draw_all_keys(EditorState& editor) {
  if (draw_controls(
          editor, [](const Thing&) { return true; }, true) == 0)
    text("No key does anything here yet.");
  ImGui::Spacing();
  wrapped_text(
      "To bind a key, select a hinge, a slider, a wheel, a cable, a thruster, an emitter or a character, and look in "
      "the Inspector.",
      tints().faint);
  if (!ImGui::Button("Bind a key that tilts gravity")) return;
  editor.key_capture = [&editor](ControlKey key) {
    SetControls edit{editor.document().info().controls};
    edit.controls.push_back({.key = key, .tilt = {0, 0, key == ControlKey::Left ? -0.5F : 0.5F}});
    editor.edit(edit);
  };
}

}  // namespace

void draw_keys_of(EditorState& editor, const std::vector<Thing>& things) {
  if (!std::ranges::all_of(things, [&](const Thing& thing) { return can_be_driven(editor.world(), thing); })) return;
  draw_controls(
      editor, [&](const Thing& thing) { return std::ranges::count(things, thing) > 0; }, false);
  if (const BodyId* character = std::get_if<BodyId>(&things.front())) {
    if (ImGui::Button("Walk with the arrow keys", {-FLT_MIN, 0})) bind_arrows(editor.document(), *character);
    return;
  }
  if (!ImGui::Button("Bind a key", {-FLT_MIN, 0})) return;
  editor.key_capture = [&editor, things](ControlKey key) {
    editor.document().edit_group("bind a key", [&] {
      for (const Thing& thing : things) {
        if (contains(editor.world(), thing)) bind_key(editor.document(), thing, key);
      }
    });
  };
}

Tab keys_tab() { return {"Keys", draw_all_keys}; }

}  // namespace mulli::app
