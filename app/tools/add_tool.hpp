#pragma once

#include "tools/support/pick_point.hpp"
#include "tools/tool.hpp"

#include <cstdint>
#include <memory>
#include <optional>
#include <tuple>

namespace mulli::app {

/// Puts a part, which is any small scene, where the pointer is.
///
/// A part that holds only loose things rests on the surface. Any other stands with its y = 0 on it. One that holds only
/// emitters and fields rides on the body that it is put on.
class AddTool : public Tool {
 public:
  explicit AddTool(Workspace& space);

  /// Throws Error for a bad source.
  void choose(const SceneSource& part);
  [[nodiscard]] const std::string& part() const { return name_; }

  [[nodiscard]] std::string hint() const override;
  std::vector<Field> options() override;
  bool press(const Cursor& cursor) override;
  void drag(const Cursor& cursor) override;
  void release(const Cursor& cursor) override;
  bool cancel() override;
  void draw(const Cursor* cursor, Annotations& annotations) override;

 private:
  void shape();
  [[nodiscard]] glm::dvec3 offset_at(const PickPoint& picked) const;
  void mount(const std::vector<Thing>& added, const PickPoint& picked);

  std::string name_;
  Scene original_;
  double width_ = 1;  ///< of the original, at its widest, m
  float scale_ = 1;
  std::uint8_t quarter_turns_ = 0;
  float height_ = 0;  ///< m
  bool fixed_ = false;

  std::shared_ptr<const Document> shaped_;
  std::tuple<float, std::uint8_t, bool> shaped_for_;
  Bounds solids_;  ///< of the shaped part; empty when it has none
  bool loose_ = true;

  std::optional<PickPoint> pressed_;
  glm::vec2 pressed_at_{0};
  float scale_before_ = 1;
};

}  // namespace mulli::app
