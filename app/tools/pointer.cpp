#include "tools/pointer.hpp"

#include "document/things.hpp"
#include "tools/picking.hpp"

#include <glm/geometric.hpp>

#include <cmath>

namespace mulli::app {
namespace {

constexpr float kClickReach = 4;  ///< pixels

}  // namespace

/// The thing under the pointer takes the rest of the selection with it, or else the rest of its aggregate.
Place Pointer::shifted(const glm::dvec3& by) const {
  const World& world = workspace_.document.world();
  const std::set<Thing>& selection = workspace_.document.selection();
  const Thing whole = whole_of(world, *thing_);
  const bool selected = selection.contains(*thing_) || selection.contains(whole);
  const std::set<Thing> moved = !workspace_.playback.paused ? std::set{*thing_}
                                : selected                  ? selection
                                                            : std::set{whole};
  Place edit;
  for (const Thing& thing : with_particles(world, moved)) {
    with_fields(world, thing, [&](const std::vector<Field>& fields) {
      const glm::dvec3* place = place_in(fields);
      if (place == nullptr) return;
      edit.things.push_back(thing);
      edit.places.push_back(*place + by * glm::dvec3(1, 1, world.settings().planar ? 0 : 1));
    });
  }
  return edit;
}

Pointer::Mode Pointer::take_hold(const CastHit& hit) {
  Document& document = workspace_.document;
  const World& world = document.world();
  const bool paused = workspace_.playback.paused;
  depth_ = workspace_.view().depth(hit.point);
  goal_ = workspace_.view().unproject(pixel_, depth_);
  if (is_static(world, hit.target)) {
    return paused && document.selection().contains(owner(hit.target)) ? Mode::Move : Mode::Orbit;
  }
  const ParticleId* particle = std::get_if<ParticleId>(&hit.target);
  if (paused || (particle != nullptr && world.get(*particle).pinned)) return Mode::Move;
  document.play(Grab{hit.target, hit.point});
  return world.grabbed_point() ? Mode::Grab : Mode::Orbit;
}

void Pointer::press(Button button, const glm::vec2& pixel, Modifiers modifiers) {
  if (dragging()) return;
  button_ = button;
  extend_ = modifiers.shift || modifiers.control;
  moved_ = false;
  pressed_at_ = pixel_ = pixel;
  const std::optional<CastHit> hit =
      button == Button::Left ? pick(workspace_.document.world(), workspace_.view(), pixel) : std::nullopt;
  thing_ = hit ? std::optional(owner(hit->target)) : std::nullopt;
  if (modifiers.shift || button == Button::Middle) {
    mode_ = Mode::Pan;
  } else {
    mode_ = hit && !modifiers.control ? take_hold(*hit) : Mode::Orbit;
  }
}

void Pointer::move(const glm::vec2& pixel) {
  moved_ = moved_ || glm::distance(pixel, pressed_at_) > kClickReach;
  if (!moved_) return;
  CameraDef& camera = workspace_.camera;
  if (mode_ == Mode::Orbit) camera = orbited(camera, pixel - pixel_);
  if (mode_ == Mode::Pan) camera = panned(camera, workspace_.view(), pixel - pixel_);
  pixel_ = pixel;
}

void Pointer::release(Button button) {
  if (!dragging() || button != button_) return;
  cancel();
  if (moved_ || button != Button::Left) return;
  if (thing_) {
    // A first click selects an aggregate, and a second one its particle.
    const Thing whole = whole_of(workspace_.document.world(), *thing_);
    workspace_.document.pick(!extend_ && workspace_.document.selection() == std::set{whole} ? *thing_ : whole, extend_);
  } else if (!extend_) {
    workspace_.document.select({});
  }
}

void Pointer::wheel(float clicks) {
  if (goal()) {
    depth_ *= std::pow(1.06F, clicks);
    moved_ = true;
  } else {
    workspace_.camera = zoomed(workspace_.camera, clicks);
  }
}

void Pointer::cancel() {
  if (mode_ == Mode::Grab) workspace_.document.play(ReleaseGrab{});
  mode_ = Mode::Idle;
}

void Pointer::update() {
  Document& document = workspace_.document;
  if (goal() && !contains(document.world(), *thing_)) cancel();
  if (mode_ != Mode::Move || !moved_) return;
  const glm::dvec3 hand = *goal();
  if (hand != goal_) document.edit(shifted(hand - goal_));
  goal_ = hand;
}

void Pointer::before_step(int steps_left) {
  if (mode_ != Mode::Grab || !moved_ || goal() == goal_) return;
  goal_ = glm::mix(goal_, *goal(), 1.0 / steps_left);
  workspace_.document.play(MoveGrab{goal_});
}

std::optional<glm::dvec3> Pointer::goal() const {
  if (mode_ != Mode::Grab && mode_ != Mode::Move) return std::nullopt;
  return workspace_.view().unproject(pixel_, depth_);
}

}  // namespace mulli::app
