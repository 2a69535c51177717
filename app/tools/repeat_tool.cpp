#include "document/arrange/pattern.hpp"
#include "document/edit/transfer.hpp"
#include "measure/number_format.hpp"
#include "tools/add_tool.hpp"
#include "tools/support/picking.hpp"
#include "tools/toolbox.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <numbers>

namespace mulli::app {
namespace {

class RepeatTool : public Tool {
 public:
  RepeatTool(Workspace& space, const AddTool& add)
      : Tool(space, {"Repeat", "\uf24d", "Set out copies along a path, in a row, a grid or a circle"}), add_(add) {}

  [[nodiscard]] std::string hint() const override {
    constexpr std::array kHints{"Draw a path", "Drag from one end of the row to the other", "Drag across the grid",
                                "Drag out from the circle's centre"};
    const std::string what = repeats_selection() ? "the selection"
                             : repeats_again()   ? "the same again"
                                                 : "the part \"" + add_.part() + '"';
    return kHints.at(static_cast<std::size_t>(pattern_)) + (" to repeat " + what + ". Click a thing to repeat that.");
  }

  std::vector<Field> options() override {
    static constexpr std::array<std::string_view, 4> kPatterns{"path", "row", "grid", "circle"};
    return {choice("pattern", pattern_, kPatterns),
            {"gap", &gap_, "m", {0, 2}, "Between two copies. At 0 it suits their shape, so that dominoes topple"},
            {"sideways", &sideways_, "", {}, "The long side lies along the path, as in a wall"}};
  }

  bool press(const Cursor& cursor) override {
    if (repeats_selection()) {
      motif_.emplace(document().scene(), document().selection());
      made_.clear();
    } else if (!repeats_again()) {
      motif_.emplace(add_.sized_part());
    }
    path_ = {point_at(cursor.pixel)};
    placements_.clear();
    return true;
  }

  void drag(const Cursor& cursor) override {
    const glm::dvec3 point = point_at(cursor.pixel);
    if (point == path_.back()) return;
    if (pattern_ != Pattern::Path) path_.resize(1);
    path_.push_back(point);
    placements_ = set_down(laid_out());
  }

  void release(const Cursor& /*cursor*/) override {
    const std::vector<Placement> placements = std::exchange(placements_, {});
    path_.clear();
    if (placements.empty()) return;
    made_ = top_level_things(world(), document().edit(motif_.value().copies(placements)));
    document().select(made_);
  }

  void click(const Cursor& cursor) override {
    select_at(document(), view(), cursor.pixel, cursor.extend, cursor.double_click);
  }

  bool cancel() override {
    placements_.clear();
    return !std::exchange(path_, {}).empty();
  }

  [[nodiscard]] bool pauses_time() const override { return !path_.empty(); }

  void draw(const Cursor* cursor, Annotations& annotations) override {
    for (const Placement& placement : placements_) draw_outline(placement, annotations);
    if (cursor == nullptr) return;
    annotations.dot(point_at(cursor->pixel), kToolColor);
    if (!placements_.empty())
      annotations.labels.push_back({cursor->pixel, format_count(placements_.size(), "copy", "copies")});
  }

 private:
  enum class Pattern : std::uint8_t { Path, Row, Grid, Circle };

  /// The copies of the last drag are selected, and another drag repeats what they were made of, not all of them.
  [[nodiscard]] bool repeats_selection() const {
    return !document().selection().empty() && document().selection() != made_;
  }

  [[nodiscard]] bool repeats_again() const { return motif_ && !made_.empty() && document().selection() == made_; }

  [[nodiscard]] glm::dvec3 point_at(const glm::vec2& pixel) const {
    if (pattern_ != Pattern::Path || world().settings().planar) return pick_surface(document(), view(), pixel).point;
    const std::optional<CastHit> hit = surface_at(document(), view(), pixel);  // snapping would make the path jagged
    return hit ? hit->point : pick_surface(document(), view(), pixel).point;
  }

  /// Returns the extent of a copy along the path and across it, m.
  [[nodiscard]] glm::dvec2 footprint() const {
    const glm::dvec3 size = glm::max(motif_.value().size(), 0.01);
    return sideways_ ? glm::dvec2(size.z, size.x) : glm::dvec2(size.x, size.z);
  }

  /// A slender thing topples the next from half its height away. Others stand just clear of each other.
  [[nodiscard]] double gap() const {
    const double height = motif_.value().size().y;
    return gap_ > 0 ? gap_ : height > 3 * footprint().x ? height / 2 : footprint().x / 10;
  }

  [[nodiscard]] std::vector<Placement> laid_out() const {
    const glm::dvec2 spacing = footprint() + gap();
    switch (pattern_) {
      case Pattern::Path: return along_path(smoothed(path_, spacing.x), spacing.x);
      case Pattern::Grid: return in_grid(path_.front(), path_.back(), spacing);
      case Pattern::Circle: return on_circle(path_.front(), path_.back(), spacing.x);
      default: return along_path(path_, spacing.x);
    }
  }

  /// Puts each copy on the surface below it, and drops those that a thing or an earlier copy is in the way of.
  [[nodiscard]] std::vector<Placement> set_down(std::vector<Placement> placements) const {
    const glm::dvec3 size = glm::max(motif_.value().size(), 0.01);
    const glm::dvec3 half_height(0, size.y / 2, 0);
    for (Placement& placement : placements) {
      placement.position.y = surface_below(world(), placement.position + half_height).value_or(placement.position.y);
      if (sideways_) placement.heading += std::numbers::pi_v<float> / 2;
    }
    const Box room{size * glm::dvec3(0.95, 0.5, 0.95)};
    World copies;
    std::vector<Placement> kept;
    for (const Placement& placement : placements) {
      const glm::dvec3 middle = placement.position + half_height;
      const auto is_free = [&](const World& among) { return among.overlap(room, middle, turn_of(placement)).empty(); };
      if (!is_free(world()) || !is_free(copies)) continue;
      copies.add(BodyDef{.type = BodyType::Static, .shape = room, .position = middle, .rotation = turn_of(placement)});
      kept.push_back(placement);
    }
    return kept;
  }

  static glm::quat turn_of(const Placement& placement) { return glm::angleAxis(placement.heading, glm::vec3(0, 1, 0)); }

  void draw_outline(const Placement& placement, Annotations& annotations) const {
    const auto corner = [&](double x, double y, double z) {
      return placement.position + glm::dquat(turn_of(placement)) * (motif_.value().size() * glm::dvec3(x, y, z));
    };
    // Each edge is a line of its own, because the sharp corners of one long line would be drawn as spikes.
    const std::array corners{corner(-0.5, 0, -0.5), corner(0.5, 0, -0.5), corner(0.5, 0, 0.5), corner(-0.5, 0, 0.5)};
    for (std::size_t i = 0; i < corners.size(); ++i)
      annotations.line({corners.at(i), corners.at((i + 1) % corners.size())}, kToolColor, 1);
    annotations.line({corner(0, 0, 0), corner(0, 1, 0)}, kToolColor, 1.5F);
  }

  const AddTool& add_;
  Pattern pattern_ = Pattern::Path;
  float gap_ = 0;  ///< m
  bool sideways_ = false;
  std::optional<Motif> motif_;
  std::set<Thing> made_;
  std::vector<glm::dvec3> path_;  ///< is empty except during a drag, m
  std::vector<Placement> placements_;
};

}  // namespace

std::unique_ptr<Tool> make_repeat_tool(Workspace& workspace, const AddTool& add) {
  return std::make_unique<RepeatTool>(workspace, add);
}

}  // namespace mulli::app
