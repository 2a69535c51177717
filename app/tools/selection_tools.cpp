// The tools that select things and move them.
#include "document/edit/connections.hpp"
#include "draw/markers.hpp"
#include "tools/support/gizmo.hpp"
#include "tools/support/pick_point.hpp"
#include "tools/support/picking.hpp"
#include "tools/toolbox.hpp"

#include <glm/geometric.hpp>

#include <cmath>

namespace mulli::app {
namespace {

/// What a drag takes hold of.
struct Hold {
  Thing thing;
  glm::dvec3 point;  ///< m
  std::optional<Target> target;
};

std::optional<Hold> hold_at(const World& world, const View& view, const glm::vec2& pixel) {
  const std::optional<Thing> marker = pick_marker(world, view, pixel);
  if (marker && !mount_of(world, *marker)) return Hold{*marker, bounds_of(world, *marker).centre()};
  const std::optional<CastHit> hit = pick(world, view, pixel);
  if (!hit) return std::nullopt;
  return Hold{owner(hit->target), hit->point, hit->target};
}

/// What both have: a click selects, a band selects many, and a drag is one edit that Esc takes back.
class HandlingTool : public Tool {
 public:
  using Tool::Tool;

  void click(const Cursor& cursor) override {
    select_at(document(), view(), cursor.pixel, cursor.extend, cursor.twice);
  }

 protected:
  void start_band(const Cursor& cursor) {
    band_ = {cursor.pixel, cursor.pixel};
    kept_ = cursor.extend ? document().selection() : std::set<Thing>();
  }

  void stretch_band(const Cursor& cursor) {
    if (!band_ || band_->second == cursor.pixel) return;
    band_->second = cursor.pixel;
    std::set<Thing> things = things_within(world(), view(), band_->first, band_->second);
    things.insert(kept_.begin(), kept_.end());
    document().select(std::move(things));
  }

  void draw_band(Marks& marks) const {
    if (!band_) return;
    const glm::vec2 low = glm::min(band_->first, band_->second);
    const glm::vec2 high = glm::max(band_->first, band_->second);
    marks.paths.push_back({{low, {high.x, low.y}, high, {low.x, high.y}}, kToolColor, 0, 0.12F});
    marks.paths.push_back({{low, {high.x, low.y}, high, {low.x, high.y}, low}, kToolColor, 1});
  }

  void start_moving(std::set<Thing> things) {
    moved_ = std::move(things);
    bounds_ = bounds_of(world(), std::vector(moved_.begin(), moved_.end()));
    applied_ = {};
  }

  /// From where the things were when the drag began, so that no rounding builds up.
  void move(Transform transform, const char* label) {
    transform.shift =
        above_floors(world(), bounds_, transform.shift) * glm::dvec3(1, 1, world().settings().planar ? 0 : 1);
    const auto effect = [](const Transform& t) { return std::tuple(t.shift, t.turn, t.stretch); };
    if (effect(transform) == effect(applied_)) return;
    applied_ = transform;
    document().retract();
    if (effect(transform) != effect({})) document().edit(transformed(world(), moved_, transform, label));
  }

  /// Returns whether there was a drag.
  bool finish(bool keep) {
    const bool busy = band_ || moving();
    if (moving() && !keep) document().retract();
    band_.reset();
    moved_.clear();
    return busy;
  }

  [[nodiscard]] bool moving() const { return !moved_.empty(); }
  [[nodiscard]] const Transform& applied() const { return applied_; }

 private:
  std::optional<std::pair<glm::vec2, glm::vec2>> band_;
  std::set<Thing> kept_;  ///< of the selection, beside what the band holds
  std::set<Thing> moved_;
  Bounds bounds_;
  Transform applied_;
};

class GrabTool : public HandlingTool {
 public:
  explicit GrabTool(Workspace& space)
      : HandlingTool(space, {"Grab", "\uf255", "Drag a thing to pick it up, and let go to throw it"}) {}

  [[nodiscard]] std::string hint() const override { return ""; }

  bool press(const Cursor& cursor) override {
    if (cursor.extend) {
      start_band(cursor);
      return true;
    }
    const std::optional<Hold> hold = hold_at(world(), view(), cursor.pixel);
    if (!hold) return false;
    pixel_ = cursor.pixel;
    depth_ = view().depth(hold->point);
    goal_ = hand();
    const bool paused = workspace.playback.paused;
    const bool selected = is_selected(document(), hold->thing);
    if (hold->target && is_static(world(), *hold->target) && !(paused && selected)) return false;
    if (paused) {
      start_moving(selected ? document().selection() : jointed(world(), {whole_of(world(), hold->thing)}));
    } else if (!hold->target || is_fixed(world(), hold->thing)) {
      led_ = hold->thing;
    } else {
      document().play(Grab{*hold->target, hold->point});
      holding_ = world().grabbed_point().has_value();
      return holding_;
    }
    return true;
  }

  void drag(const Cursor& cursor) override {
    stretch_band(cursor);
    pixel_ = cursor.pixel;
    if (moving()) move({.shift = hand() - goal_}, "move");
    if (!contains(world(), led_) || hand() == goal_) return;
    const glm::dvec3 way = (hand() - goal_) * glm::dvec3(1, 1, world().settings().planar ? 0 : 1);
    document().edit(Place{{led_}, {bounds_of(world(), led_).centre() + way}});
    goal_ = hand();
  }

  /// The hand covers its way evenly over the frame's steps, so a throw keeps its speed.
  void before_step(int steps_left) override {
    if (!holding_ || hand() == goal_) return;
    goal_ = glm::mix(goal_, hand(), 1.0 / steps_left);
    document().play(MoveGrab{goal_});
  }

  bool wheel(float clicks) override {
    if (!holding_ && !contains(world(), led_) && !moving()) return false;
    depth_ *= std::pow(1.06F, clicks);
    return true;
  }

  void release(const Cursor& /*cursor*/) override { let_go(true); }
  bool cancel() override { return let_go(false); }
  [[nodiscard]] bool holds_time() const override { return moving(); }

  void draw(const Cursor* /*cursor*/, Marks& marks) override {
    draw_band(marks);
    const std::optional<glm::dvec3> held = world().grabbed_point();
    if (!held) return;
    if (holding_) marks.line({*held, hand()}, palette::kHand);
    marks.dot(*held, palette::kHand);
  }

 private:
  [[nodiscard]] glm::dvec3 hand() const { return view().unproject(pixel_, depth_); }

  bool let_go(bool keep) {
    led_ = {};
    if (std::exchange(holding_, false)) document().play(Release{});
    return finish(keep);
  }

  bool holding_ = false;
  Thing led_;  ///< a pinned particle, an emitter or a field, which is dragged while time runs
  glm::vec2 pixel_{0};
  float depth_ = 0;     ///< of the hand, m
  glm::dvec3 goal_{0};  ///< where the world last heard that the hand was, m
};

class ArrangeTool : public HandlingTool {
 public:
  explicit ArrangeTool(Workspace& space)
      : HandlingTool(space, {"Arrange", "\uf047", "Select things, and move, turn and size them"}) {}

  [[nodiscard]] std::string hint() const override {
    constexpr std::array kHints{"Drag an arrow, or slide the thing itself.", "Drag a ring.",
                                "Drag a square: a coloured one moves a face, and the white one sizes the whole."};
    if (document().selection().empty()) return "Click a thing, or drag a box around several. Right drag looks around.";
    return kHints.at(static_cast<std::size_t>(mode_));
  }

  std::vector<Field> options() override {
    static constexpr std::array<std::string_view, 3> kModes{"move", "turn", "size"};
    return {choice("mode", mode_, kModes), {"snap", &snap_, "", {}, "To a tenth of the grid, and to 15°"}};
  }

  [[nodiscard]] std::vector<const char*> commands() const override { return {"Duplicate", "Weld"}; }

  bool press(const Cursor& cursor) override {
    from_ = cursor.pixel;
    gizmo_.emplace(world(), document().selection(), view(), mode_);
    handle_ = cursor.extend ? std::nullopt : gizmo_->handle_at(cursor.pixel);
    const std::optional<Hold> hold = cursor.extend ? std::nullopt : hold_at(world(), view(), cursor.pixel);
    if (handle_) {
      start_moving(document().selection());
    } else if (hold) {
      slid_ = is_selected(document(), hold->thing) ? document().selection() : std::set{whole_of(world(), hold->thing)};
      start_moving(slid_);
      held_ = hold->point;
    } else {
      start_band(cursor);
    }
    return true;
  }

  void drag(const Cursor& cursor) override {
    stretch_band(cursor);
    if (!moving()) return;
    if (!handle_) return slide(cursor.pixel);
    constexpr std::array kLabels{"move", "turn", "size"};
    const Gizmo::Drag result = gizmo_.value().drag(*handle_, from_, cursor.pixel, snap_);
    reading_ = result.reading;
    move(result.transform, kLabels.at(static_cast<std::size_t>(mode_)));
  }

  void release(const Cursor& /*cursor*/) override { finish(true); }
  bool cancel() override { return finish(false); }
  [[nodiscard]] bool holds_time() const override { return moving(); }

  void draw(const Cursor* cursor, Marks& marks) override {
    draw_band(marks);
    const bool dragged = moving() && handle_;
    if (dragged && mode_ == Gizmo::Mode::Turn) {
      gizmo_.value().draw(handle_, true, marks);
    } else {
      const Gizmo gizmo(world(), document().selection(), view(), mode_);
      gizmo.draw(dragged                          ? handle_
                 : cursor != nullptr && !moving() ? gizmo.handle_at(cursor->pixel)
                                                  : std::nullopt,
                 dragged, marks);
    }
    if (!moving()) reading_.clear();
    if (cursor != nullptr && !reading_.empty()) marks.labels.push_back({cursor->pixel, reading_});
  }

 private:
  /// Level, unless the eye looks along the ground.
  void slide(const glm::vec2& pixel) {
    const bool level = !world().settings().planar && std::abs(view().ray(from_).direction.y) > 0.12F;
    const std::optional<glm::dvec3> to =
        on_plane(view(), pixel, held_, level ? glm::vec3(0, 1, 0) : facing_axis(world(), view()));
    if (!to) return;
    glm::dvec3 shift = *to - held_;
    for (int axis = 0; snap_ && axis < 3; ++axis) shift[axis] = snapped(shift[axis], snap_step(view()));
    move({.shift = shift}, "move");
    document().select(slid_);
    reading_ = with_unit(glm::length(applied().shift), " m");
  }

  Gizmo::Mode mode_ = Gizmo::Mode::Move;
  bool snap_ = true;
  std::optional<Gizmo> gizmo_;  ///< as it was when the drag began
  std::optional<std::size_t> handle_;
  glm::vec2 from_{0};
  glm::dvec3 held_{0};  ///< the point by which a thing is slid, m
  std::set<Thing> slid_;
  std::string reading_;
};

}  // namespace

std::unique_ptr<Tool> make_grab_tool(Workspace& workspace) { return std::make_unique<GrabTool>(workspace); }
std::unique_ptr<Tool> make_arrange_tool(Workspace& workspace) { return std::make_unique<ArrangeTool>(workspace); }

}  // namespace mulli::app
