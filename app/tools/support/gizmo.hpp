#pragma once

#include "document/edit/transform.hpp"
#include "tools/support/annotations.hpp"

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace mulli::app {

/// The translate, rotate and scale handles for a set of things, in the poses that they had at construction.
class Gizmo {
 public:
  enum class Mode : std::uint8_t { Move, Turn, Size };

  struct Handle {
    int axis = -1;  ///< the index of the gizmo's axis, or -1 for uniform scale
    glm::vec3 direction{0};
    std::vector<glm::dvec3> line;  ///< an arrow, a ring or a single point
  };

  struct Drag {
    Transform transform;
    std::string reading;  ///< the text to show, such as "15°"
  };

  Gizmo(const World& world, const std::set<Thing>& things, const View& view, Mode mode);

  [[nodiscard]] std::optional<std::size_t> handle_at(const glm::vec2& pixel) const;
  /// Returns the transform for a drag of a handle from one pixel to another.
  [[nodiscard]] Drag drag(std::size_t handle, const glm::vec2& from, const glm::vec2& to, bool snap) const;
  /// Draws the handles and highlights `hot`. With `alone`, it draws only that handle.
  void draw(std::optional<std::size_t> hot, bool alone, Annotations& annotations) const;

 private:
  void add_size_handles(bool by_axis);
  /// Returns how far the pointer has moved along a line through a point, m.
  [[nodiscard]] double travel(const glm::dvec3& through, const glm::vec3& along, const glm::vec2& from,
                              const glm::vec2& to) const;
  [[nodiscard]] Drag turn(const Handle& handle, const glm::vec2& from, const glm::vec2& to, bool snap) const;
  [[nodiscard]] Drag size(const Handle& handle, const glm::vec2& from, const glm::vec2& to, bool snap) const;

  View view_;
  Mode mode_;
  glm::dvec3 centre_{0};          ///< m
  glm::dvec3 size_{0};            ///< the size of the things' bounding box along `axes_`, m
  glm::quat axes_ = kNoRotation;  ///< a single body's local axes when it is scaled, or else the world's
  double reach_ = 0;              ///< the radius of the arrows and rings, m
  std::optional<Shape> shape_;    ///< set if a single body is rotated or scaled
  std::vector<Handle> handles_;
};

}  // namespace mulli::app
