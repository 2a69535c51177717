#include "tools/pointer.hpp"

#include "document/bounds.hpp"
#include "document/things.hpp"

#include <glm/geometric.hpp>

#include <cmath>

namespace mulli::app {
namespace {

constexpr float kClickReach = 4;  ///< pixels
constexpr float kPickReach = 9;   ///< pixels

bool is_static(const World& world, const Target& target) {
  const BodyId* body = std::get_if<BodyId>(&target);
  return body != nullptr && world.get(*body).type == BodyType::Static;
}

/// The particle nearest to a pixel, for those too small to hit exactly.
std::optional<CastHit> particle_near(const World& world, const View& view, const glm::vec2& pixel, float farthest) {
  std::optional<CastHit> nearest;
  float reach = kPickReach;
  for (const ParticleId id : world.all<ParticleId>()) {
    const glm::dvec3 position = world.position(id);
    const std::optional<glm::vec2> seen = view.project(position);
    if (!seen || glm::distance(*seen, pixel) > reach || glm::length(view.relative(position)) > farthest) continue;
    reach = glm::distance(*seen, pixel);
    nearest = CastHit{id, position};
  }
  return nearest;
}

/// The edit that shifts the field that says where the thing is.
SetField shift(const World& world, const Thing& thing, const glm::dvec3& by) {
  SetField edit{{thing}};
  with_fields(world, thing, [&](const std::vector<Field>& fields) {
    for (const Field& field : fields) {
      if (glm::dvec3* const* place = std::get_if<glm::dvec3*>(&field.value)) {
        edit.key = field.key;
        edit.value = **place + by * glm::dvec3(1, 1, world.settings().planar ? 0 : 1);
      }
    }
  });
  return edit;
}

}  // namespace

/// What can move comes before scenery and sensors. A floor counts as nothing.
std::optional<CastHit> Pointer::pick(const glm::vec2& pixel) const {
  const World& world = workspace_.document.world();
  const View view = workspace_.view();
  const std::optional<CastHit> solid = world.cast_ray(view.ray(pixel));
  std::optional<CastHit> any = world.cast_ray(view.ray(pixel), {.intangible = true});
  for (const std::optional<CastHit>& hit : {any, solid}) {
    if (hit && !is_static(world, hit->target)) return hit;
  }
  if (auto particle = particle_near(world, view, pixel, solid ? 1.05F * solid->distance : kUnlimited)) return particle;
  if (any && is_floor(world.get(std::get<BodyId>(any->target)))) return std::nullopt;
  return any;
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
  const std::optional<CastHit> hit = button == Button::Left ? pick(pixel) : std::nullopt;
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
    workspace_.document.pick(*thing_, extend_);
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
  if (hand != goal_) document.edit(shift(document.world(), *thing_, hand - goal_));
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
