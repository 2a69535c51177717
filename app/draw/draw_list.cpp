#include "draw/draw_list.hpp"

#include <glm/gtc/quaternion.hpp>

namespace mulli::app {

Instance between(const View& view, const glm::dvec3& from, const glm::dvec3& to, float radius, const Color& color) {
  const glm::vec3 span(to - from);
  const float length = glm::length(span);
  return {.position = view.relative((from + to) / 2.0),
          .rotation = length > 1e-9F ? glm::quat(glm::vec3(0, 1, 0), span / length) : kNoRotation,
          .scale = {radius, length / 2, radius},
          .color = color};
}

}  // namespace mulli::app
