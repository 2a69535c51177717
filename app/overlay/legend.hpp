#pragma once

#include "draw/list/palette.hpp"

#include <optional>
#include <string>
#include <vector>

namespace mulli::app {

/// What the colours or the lengths of an overlay mean.
struct Legend {
  /// The length of the bar that shows an arrow's scale, pixels.
  static constexpr float kBar = 50;

  struct Row {
    std::string meaning;
    std::optional<Color> color;  ///< left out for a plain note
    bool bar = false;            ///< in place of a dot
  };

  std::string title;
  std::vector<Row> rows;
  /// Colours from left to right, with what the two ends mean.
  std::vector<Color> ramp;
  std::string ramp_from;
  std::string ramp_to;
};

/// The two things of a pair, wherever the contact inspector shows them.
inline constexpr Color kFirstOfPair = palette::rgb(0xE69F00);
inline constexpr Color kSecondOfPair = palette::rgb(0x56B4E9);

}  // namespace mulli::app
