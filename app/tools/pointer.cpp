#include "tools/pointer.hpp"

#include "tools/add_tool.hpp"
#include "tools/measure_tool.hpp"
#include "tools/support/picking.hpp"
#include "tools/toolbox.hpp"

#include <glm/geometric.hpp>

#include <array>
#include <utility>

namespace mulli::app {
namespace {

constexpr float kClickReach = 4;  ///< pixels

std::unique_ptr<Tool> make_add_tool(Workspace& workspace) { return std::make_unique<AddTool>(workspace); }

/// The tools, in the order of the tool bar. Repeat follows Add, whose part it repeats. A tool's place
/// also selects its key.
constexpr std::array kToolMakers{make_grab_tool,   make_arrange_tool, make_add_tool,    make_connect_tool,
                                 make_attach_tool, make_pin_tool,     make_sketch_tool, make_draw_tool,
                                 make_shoot_tool,  make_explode_tool, make_blow_tool,   make_pour_tool,
                                 make_cut_tool,    make_measure_tool};

}  // namespace

Pointer::Pointer(Workspace& workspace) : workspace_(workspace) {
  for (const auto make : kToolMakers) {
    tools_.push_back(make(workspace));
    if (const auto* add = dynamic_cast<const AddTool*>(tools_.back().get()))
      tools_.push_back(make_repeat_tool(workspace, *add));
  }
  tool_ = tools_.front().get();
}

void Pointer::choose(Tool& tool) {
  cancel();
  tool_ = &tool;
}

Tool& Pointer::named(std::string_view name) const {
  for (const auto& tool : tools_) {
    if (tool->info.name == name) return *tool;
  }
  throw Error("there is no tool named " + std::string(name));
}

void Pointer::press(Button button, const glm::vec2& pixel, Modifiers modifiers) {
  if (dragging()) return;
  button_ = button;
  moved_ = false;
  pressed_at_ = pixel;
  cursor_ = {pixel, modifiers.shift || modifiers.control, modifiers.double_click};
  workspace_.document.end_gesture();
  mode_ = modifiers.shift || button == Button::Middle ? Mode::Pan : Mode::Orbit;
  if (mode_ == Mode::Orbit && button == Button::Left && tool_->press(cursor_)) mode_ = Mode::Tool;
}

void Pointer::move(const glm::vec2& pixel) {
  moved_ = moved_ || glm::distance(pixel, pressed_at_) > kClickReach;
  if (dragging() && !moved_) return;
  CameraDef& camera = workspace_.camera;
  if (mode_ == Mode::Orbit) camera = orbited(camera, pixel - cursor_.pixel);
  if (mode_ == Mode::Pan) camera = panned(camera, workspace_.view(), pixel - cursor_.pixel);
  if (mode_ == Mode::Pan) workspace_.stop_following();
  cursor_.pixel = pixel;
}

bool Pointer::release(Button button) {
  if (!dragging() || button != button_) return false;
  update();
  if (std::exchange(mode_, Mode::Idle) == Mode::Tool) tool_->release(cursor_);
  Document& document = workspace_.document;
  if (!moved_ && button == Button::Left) tool_->click(cursor_);
  document.end_gesture();
  if (moved_ || button != Button::Right || tool_->cancel()) return false;
  const std::optional<Thing> thing = pick_thing(document, workspace_.view(), cursor_.pixel);
  if (thing && !is_selected(document, *thing)) document.select(whole_of(document, *thing));
  return true;
}

void Pointer::wheel(float clicks) {
  if (mode_ == Mode::Tool && tool_->wheel(clicks)) {
    moved_ = true;
  } else {
    workspace_.camera = zoomed(workspace_.camera, clicks);
  }
}

bool Pointer::cancel() {
  const bool dragged = std::exchange(mode_, Mode::Idle) != Mode::Idle;
  return tool_->cancel() || dragged;
}

void Pointer::update() {
  if (mode_ == Mode::Tool && moved_) tool_->drag(cursor_);
}

void Pointer::before_step(int steps_left) {
  if (mode_ == Mode::Tool) tool_->before_step(steps_left);
}

Annotations Pointer::annotations(bool over_scene) const {
  Annotations annotations{workspace_.view()};
  const bool aims = mode_ == Mode::Tool || (over_scene && (!dragging() || !moved_));
  tool_->draw(aims ? &cursor_ : nullptr, annotations);
  return annotations;
}

}  // namespace mulli::app
