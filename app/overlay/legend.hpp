#pragma once

#include "draw/list/palette.hpp"

#include <optional>
#include <string>
#include <vector>

namespace mulli::app {

/// A legend that explains an overlay's colours or lengths.
struct Legend {
  /// The length of the scale bar for arrows, in pixels.
  static constexpr float kBar = 50;

  struct Row {
    std::string meaning;
    std::optional<Color> color;  ///< unset for a row of plain text
    bool bar = false;            ///< whether to draw a scale bar instead of a dot
  };

  std::string title;
  std::vector<Row> rows;
  /// A colour ramp from left to right, with the labels of its two ends.
  std::vector<Color> ramp;
  std::string ramp_from;
  std::string ramp_to;
};

/// The colours of the two things in the contact inspector's pair.
inline constexpr Color kFirstOfPair = palette::rgb(0xE69F00);
inline constexpr Color kSecondOfPair = palette::rgb(0x56B4E9);

}  // namespace mulli::app
