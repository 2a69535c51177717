#pragma once

#include "document/edit/transform.hpp"
#include "tools/support/annotations.hpp"

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace mulli::app {

/// The handles that move, turn or size some things, as those were when it was made.
class Gizmo {
 public:
  enum class Mode : std::uint8_t { Move, Turn, Size };

  struct Handle {
    int axis = -1;  ///< of the gizmo's; -1 sizes along all
    glm::vec3 direction{0};
    std::vector<glm::dvec3> line;  ///< an arrow, a ring or a single point
  };

  struct Drag {
    Transform transform;
    std::string reading;  ///< such as "15°"
  };

  Gizmo(const World& world, const std::set<Thing>& things, const View& view, Mode mode);

  [[nodiscard]] std::optional<std::size_t> handle_at(const glm::vec2& pixel) const;
  /// What a drag of a handle from one pixel to another does.
  [[nodiscard]] Drag drag(std::size_t handle, const glm::vec2& from, const glm::vec2& to, bool snap) const;
  /// With `alone`, only the hot handle.
  void draw(std::optional<std::size_t> hot, bool alone, Annotations& annotations) const;

 private:
  void add_size_handles(bool by_axis);
  /// How far the pointer has gone along a line through a point, m.
  [[nodiscard]] double travel(const glm::dvec3& through, const glm::vec3& along, const glm::vec2& from,
                              const glm::vec2& to) const;
  [[nodiscard]] Drag turn(const Handle& handle, const glm::vec2& from, const glm::vec2& to, bool snap) const;
  [[nodiscard]] Drag size(const Handle& handle, const glm::vec2& from, const glm::vec2& to, bool snap) const;

  View view_;
  Mode mode_;
  glm::dvec3 centre_{0};          ///< m
  glm::dvec3 size_{0};            ///< of the things' box, along the axes, m
  glm::quat axes_ = kNoRotation;  ///< a single body's own, for turning and sizing
  double reach_ = 0;              ///< of arrows and rings, m
  std::optional<Shape> shape_;    ///< of a single body
  std::vector<Handle> handles_;
};

}  // namespace mulli::app
