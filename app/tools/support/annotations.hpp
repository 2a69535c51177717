#pragma once

#include "draw/list/camera.hpp"
#include "draw/list/palette.hpp"
#include "draw/placement_preview.hpp"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace mulli::app {

inline constexpr Color kToolColor = palette::rgb(0x7FD4FF);
inline constexpr Color kHighlightColor = palette::rgb(0xFFF200);
inline constexpr std::array<Color, 3> kAxisColors{palette::rgb(0xFF7043), palette::rgb(0x3DDC97),
                                                  palette::rgb(0x4DA3FF)};

/// The 2-D lines and labels that are drawn over the scene in one frame. Changing them does not render the scene again.
struct Annotations {
  struct Path {
    std::vector<glm::vec2> pixels;
    Color color{1};
    float width = 2;  ///< in pixels; 0 fills the path, which must then be convex
    float opacity = 1;
  };

  struct Label {
    glm::vec2 pixel{0};
    std::string text;
    Color color{1};
    glm::vec2 away{0};  ///< the preferred direction from the point to the label
  };

  /// These project points from world space, and skip shapes that are behind the eye. Sizes are in pixels.
  void line(const std::vector<glm::dvec3>& points, const Color& color, float width = 2);
  void dot(const glm::dvec3& point, const Color& color, float radius = 4.5F, int corners = 16);
  void arrow(const glm::dvec3& from, const glm::dvec3& to, const Color& color, float width = 2.5F);
  void label(const glm::dvec3& point, std::string text, const Color& color = Color(0.9F));

  View view;
  std::vector<Path> paths;
  std::vector<Label> labels;
  std::optional<PlacementPreview> preview;
};

/// Returns a closed polyline that approximates a circle about an axis. The radius is in metres.
std::vector<glm::dvec3> circle(const glm::dvec3& centre, const glm::vec3& axis, double radius);

/// Formats a value with a unit: 1.25 and " m" give "1.25 m".
std::string with_unit(double value, const char* unit);

}  // namespace mulli::app
