#pragma once

#include "tools/machines/gear_train.hpp"
#include "tools/support/pick_point.hpp"
#include "tools/tool.hpp"

#include <cstdint>
#include <memory>
#include <optional>
#include <tuple>

namespace mulli::app {

/// Places a part, which is any small scene, at the pointer.
///
/// A part with only movable things rests on the surface. A part with anything fixed is placed with its y = 0 on the
/// surface. A part with only emitters and force fields is attached to the body under the pointer. A gear or a pulley
/// is mounted on that body, or else in the air, and a gear meshes with its neighbours.
class AddTool : public Tool {
 public:
  explicit AddTool(Workspace& space);

  /// Sets the part to place. Throws Error for a bad source.
  void choose(const SceneSource& part);
  [[nodiscard]] const std::string& part() const { return name_; }
  /// Returns the part at the size and turn in which it was last shown.
  [[nodiscard]] const Scene& sized_part() const { return preview_ ? preview_->scene() : original_; }

  [[nodiscard]] std::string hint() const override;
  std::vector<Field> options() override;
  bool press(const Cursor& cursor) override;
  void drag(const Cursor& cursor) override;
  void release(const Cursor& cursor) override;
  bool cancel() override;
  void draw(const Cursor* cursor, Annotations& annotations) override;

 private:
  void update_preview();
  [[nodiscard]] glm::dvec3 offset_at(const PickPoint& picked) const;
  [[nodiscard]] std::optional<Seat> wheel_seat(const glm::vec2& pixel) const;
  /// Returns the inside of the picked tank or vessel, if the part is grains or liquid or pours them.
  [[nodiscard]] std::optional<Bounds> cavity_for_matter(const PickPoint& picked) const;
  void fit_into(MatterId id, const Bounds& cavity);
  void add_part(const PickPoint& picked);
  void bring_into_view(const Bounds& bounds);
  void mount(const std::vector<Thing>& added, const PickPoint& picked);

  std::string name_;
  Scene original_;
  double width_ = 1;  ///< the largest extent of the unscaled part, m
  float scale_ = 1;
  std::uint8_t quarter_turns_ = 0;
  float height_ = 0;  ///< m
  bool fixed_ = false;

  std::shared_ptr<const Document> preview_;
  std::tuple<float, std::uint8_t, bool> preview_for_;
  Bounds solids_;  ///< the bounds of the transformed part's solids; empty if it has none
  bool loose_ = true;

  std::optional<PickPoint> pressed_;
  glm::vec2 pressed_at_{0};
  float scale_before_ = 1;
};

}  // namespace mulli::app
