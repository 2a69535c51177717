// The Grab and Arrange tools, which select and move things.
#include "document/edit/connections.hpp"
#include "draw/markers.hpp"
#include "tools/machines/gear_train.hpp"
#include "tools/support/gizmo.hpp"
#include "tools/support/pick_point.hpp"
#include "tools/support/picking.hpp"
#include "tools/toolbox.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace mulli::app {
namespace {

/// The thing and the point that a drag starts on.
struct DragTarget {
  Thing thing;
  glm::dvec3 point;  ///< m
  std::optional<Target> target;
};

std::optional<DragTarget> drag_target_at(const Document& document, const View& view, const glm::vec2& pixel) {
  const World& world = document.world();
  const std::optional<Thing> marker = pick_marker(world, view, pixel);
  if (marker && !parent_body(world, *marker) && !document.unselectable().contains(*marker))
    return DragTarget{*marker, bounds_of(world, *marker).centre()};
  const std::optional<CastHit> hit = pick(document, view, pixel);
  if (!hit || document.unselectable().contains(owner(hit->target))) return std::nullopt;
  return DragTarget{owner(hit->target), hit->point, hit->target};
}

/// The behaviour that Grab and Arrange share: click selection, marquee selection, and a drag that is one undo step
/// which Esc cancels.
class SelectingTool : public Tool {
 public:
  using Tool::Tool;

  void click(const Cursor& cursor) override {
    select_at(document(), view(), cursor.pixel, cursor.extend, cursor.double_click);
  }

 protected:
  void start_marquee(const Cursor& cursor) {
    marquee_ = {cursor.pixel, cursor.pixel};
    kept_ = cursor.extend ? document().selection() : std::set<Thing>();
  }

  void update_marquee(const Cursor& cursor) {
    if (!marquee_ || marquee_->second == cursor.pixel) return;
    marquee_->second = cursor.pixel;
    std::set<Thing> things = things_within(world(), view(), marquee_->first, marquee_->second);
    things.insert(kept_.begin(), kept_.end());
    document().select(std::move(things));
  }

  void draw_marquee(Annotations& annotations) const {
    if (!marquee_) return;
    const glm::vec2 low = glm::min(marquee_->first, marquee_->second);
    const glm::vec2 high = glm::max(marquee_->first, marquee_->second);
    annotations.paths.push_back({{low, {high.x, low.y}, high, {low.x, high.y}}, kToolColor, 0, 0.12F});
    annotations.paths.push_back({{low, {high.x, low.y}, high, {low.x, high.y}, low}, kToolColor, 1});
  }

  void start_moving(std::set<Thing> things) {
    moved_ = std::move(things);
    bounds_ = bounds_of(world(), std::vector(moved_.begin(), moved_.end()));
    applied_ = {};
    before_drag_.reset();
  }

  /// Applies a transform to the things as they were when the drag began, so that rounding errors do not accumulate.
  void move(Transform transform, const char* label) {
    transform.translation =
        above_floors(world(), bounds_, transform.translation) * glm::dvec3(1, 1, world().settings().planar ? 0 : 1);
    if (effect(transform) == effect(applied_)) return;
    applied_ = transform;
    if (is_identity(transform)) return document().cancel_gesture();
    // The world is copied once for the drag, which saves rolling the document back in every frame.
    if (!before_drag_) before_drag_ = copy_scene(world().snapshot(), {});
    document().replace_gesture(transformed(before_drag_->world, moved_, transform, label));
  }

  /// Ends the drag, and rolls its edit back unless `keep` is set. Returns whether a drag was in progress.
  bool finish(bool keep) {
    const bool busy = marquee_ || moving();
    if (moving() && !keep) document().cancel_gesture();
    if (moving() && keep && before_drag_ && applied_.scale == glm::vec3(1)) workspace.last_move = applied_;
    marquee_.reset();
    const std::set<Thing> moved = std::exchange(moved_, {});
    const std::optional<Scene> before = std::exchange(before_drag_, std::nullopt);
    if (keep && before && !is_identity(applied_)) mesh_gears(before->world, moved);
    return busy;
  }

  [[nodiscard]] bool moving() const { return !moved_.empty(); }
  [[nodiscard]] const Transform& applied() const { return applied_; }

 private:
  static std::tuple<glm::dvec3, glm::quat, glm::vec3> effect(const Transform& t) {
    return {t.translation, t.rotation, t.scale};
  }
  static bool is_identity(const Transform& transform) { return effect(transform) == effect({}); }

  /// Makes the drag again with the meshing of its gears, so that they are one undo step.
  void mesh_gears(const World& before, const std::set<Thing>& moved) {
    if (std::ranges::none_of(only<BodyId>(moved), [&](BodyId id) { return is_toothed_gear(before, id); })) return;
    const std::string label = document().undo_label();
    const std::set<Thing> selection = document().selection();
    document().cancel_gesture();
    document().edit_group(label, [&] {
      document().edit(transformed(before, moved, applied_, label));
      remesh(document(), before, moved);
    });
    document().select(selection);
  }

  std::optional<std::pair<glm::vec2, glm::vec2>> marquee_;
  std::set<Thing> kept_;  ///< the earlier selection, which the marquee extends
  std::set<Thing> moved_;
  Bounds bounds_;
  Transform applied_;
  std::optional<Scene> before_drag_;
};

class GrabTool : public SelectingTool {
 public:
  explicit GrabTool(Workspace& space)
      : SelectingTool(space, {"Grab", "\uf255", "Drag a thing to pick it up, and let go to throw it"}) {}

  [[nodiscard]] std::string hint() const override { return ""; }

  bool press(const Cursor& cursor) override {
    if (cursor.extend) {
      start_marquee(cursor);
      return true;
    }
    const bool paused = workspace.playback.paused;
    if (const std::optional<GrabHair> lock = paused ? std::nullopt : pick_hair(document(), view(), cursor.pixel)) {
      start_drag(cursor, lock->point);
      return take_hold(*lock);
    }
    const std::optional<DragTarget> hold = drag_target_at(document(), view(), cursor.pixel);
    if (!hold) return false;
    start_drag(cursor, hold->point);
    const bool selected = is_selected(document(), hold->thing);
    if (hold->target && is_static(world(), *hold->target) && !(paused && selected)) return false;
    if (paused) {
      start_moving(selected ? document().selection() : jointed_component(world(), whole_of(document(), hold->thing)));
    } else if (!hold->target || is_fixed(world(), hold->thing)) {
      dragged_thing_ = hold->thing;
    } else {
      return take_hold(Grab{*hold->target, hold->point});
    }
    return true;
  }

  void drag(const Cursor& cursor) override {
    update_marquee(cursor);
    pixel_ = cursor.pixel;
    if (moving()) move({.translation = drag_point() - goal_}, "move");
    if (!contains(world(), dragged_thing_) || drag_point() == goal_) return;
    const glm::dvec3 way = (drag_point() - goal_) * glm::dvec3(1, 1, world().settings().planar ? 0 : 1);
    document().edit(SetPositions{{dragged_thing_}, {bounds_of(world(), dragged_thing_).centre() + way}});
    goal_ = drag_point();
  }

  /// Moves the grab's target evenly over the frame's steps, so that a thrown body keeps the pointer's speed.
  void before_step(int steps_left) override {
    if (!holding_ || drag_point() == goal_) return;
    goal_ = glm::mix(goal_, drag_point(), 1.0 / steps_left);
    document().interact(MoveGrab{goal_});
  }

  bool wheel(float clicks) override {
    if (!holding_ && !contains(world(), dragged_thing_) && !moving()) return false;
    depth_ = view().setback() + (depth_ - view().setback()) * std::pow(1.06F, clicks);
    return true;
  }

  void release(const Cursor& /*cursor*/) override { release_input(true); }
  bool cancel() override { return release_input(false); }
  [[nodiscard]] bool pauses_time() const override { return moving(); }

  void draw(const Cursor* /*cursor*/, Annotations& annotations) override {
    draw_marquee(annotations);
    const std::optional<glm::dvec3> held = world().grabbed_point();
    if (!held) return;
    if (holding_) annotations.line({*held, drag_point()}, palette::kPointer);
    annotations.dot(*held, palette::kPointer);
  }

 private:
  [[nodiscard]] glm::dvec3 drag_point() const { return view().unproject(pixel_, depth_); }

  void start_drag(const Cursor& cursor, const glm::dvec3& point) {
    pixel_ = cursor.pixel;
    depth_ = view().depth(point);
    goal_ = drag_point();
  }

  bool take_hold(const Interaction& grab) {
    document().interact(grab);
    holding_ = world().grabbed_point().has_value();
    return holding_;
  }

  bool release_input(bool keep) {
    dragged_thing_ = {};
    if (std::exchange(holding_, false)) document().interact(Release{});
    return finish(keep);
  }

  bool holding_ = false;
  Thing dragged_thing_;  ///< a pinned particle, emitter or force field that is being dragged while time runs
  glm::vec2 pixel_{0};
  float depth_ = 0;     ///< the depth of the drag plane, m
  glm::dvec3 goal_{0};  ///< the last target position that was sent to the world, m
};

class ArrangeTool : public SelectingTool {
 public:
  explicit ArrangeTool(Workspace& space)
      : SelectingTool(space, {"Arrange", "\uf047", "Select things, and move, turn and size them"}) {}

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

  [[nodiscard]] std::vector<const char*> commands() const override { return {"Duplicate", "Weld", "Group"}; }

  bool press(const Cursor& cursor) override {
    from_ = cursor.pixel;
    gizmo_.emplace(world(), document().selection(), view(), mode_);
    handle_ = cursor.extend ? std::nullopt : gizmo_->handle_at(cursor.pixel);
    const std::optional<DragTarget> hold =
        cursor.extend ? std::nullopt : drag_target_at(document(), view(), cursor.pixel);
    if (handle_) {
      start_moving(document().selection());
    } else if (hold) {
      slid_ = is_selected(document(), hold->thing) ? document().selection() : whole_of(document(), hold->thing);
      start_moving(slid_);
      held_ = hold->point;
    } else {
      start_marquee(cursor);
    }
    return true;
  }

  void drag(const Cursor& cursor) override {
    update_marquee(cursor);
    if (!moving()) return;
    if (!handle_) return slide(cursor.pixel);
    constexpr std::array kLabels{"move", "turn", "size"};
    const Gizmo::Drag result = gizmo_.value().drag(*handle_, from_, cursor.pixel, snap_);
    reading_ = result.reading;
    move(result.transform, kLabels.at(static_cast<std::size_t>(mode_)));
  }

  void release(const Cursor& /*cursor*/) override { finish(true); }
  bool cancel() override { return finish(false); }
  [[nodiscard]] bool pauses_time() const override { return moving(); }

  void draw(const Cursor* cursor, Annotations& annotations) override {
    draw_marquee(annotations);
    const bool dragged = moving() && handle_;
    if (dragged && mode_ == Gizmo::Mode::Turn) {
      gizmo_.value().draw(handle_, true, annotations);
    } else {
      const Gizmo gizmo(world(), document().selection(), view(), mode_);
      gizmo.draw(dragged                          ? handle_
                 : cursor != nullptr && !moving() ? gizmo.handle_at(cursor->pixel)
                                                  : std::nullopt,
                 dragged, annotations);
    }
    if (!moving()) reading_.clear();
    if (cursor != nullptr && !reading_.empty()) annotations.labels.push_back({cursor->pixel, reading_});
  }

 private:
  /// Slides the selection in the horizontal plane, or in a vertical one if the view is nearly horizontal.
  void slide(const glm::vec2& pixel) {
    const bool level = !world().settings().planar && std::abs(view().ray(from_).direction.y) > 0.12F;
    const std::optional<glm::dvec3> to =
        on_plane(view(), pixel, held_, level ? glm::vec3(0, 1, 0) : facing_axis(world(), view()));
    if (!to) return;
    glm::dvec3 shift = *to - held_;
    for (int axis = 0; snap_ && axis < 3; ++axis) shift[axis] = snapped(shift[axis], snap_step(view()));
    move({.translation = shift}, "move");
    document().select(slid_);
    reading_ = with_unit(glm::length(applied().translation), " m");
  }

  Gizmo::Mode mode_ = Gizmo::Mode::Move;
  bool snap_ = true;
  std::optional<Gizmo> gizmo_;  ///< the gizmo as it was when the drag began
  std::optional<std::size_t> handle_;
  glm::vec2 from_{0};
  glm::dvec3 held_{0};  ///< the point by which the thing is being slid, m
  std::set<Thing> slid_;
  std::string reading_;
};

}  // namespace

std::unique_ptr<Tool> make_grab_tool(Workspace& workspace) { return std::make_unique<GrabTool>(workspace); }
std::unique_ptr<Tool> make_arrange_tool(Workspace& workspace) { return std::make_unique<ArrangeTool>(workspace); }

}  // namespace mulli::app
