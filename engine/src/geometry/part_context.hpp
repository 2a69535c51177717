#pragma once

#include "geometry/convex_hull.hpp"
#include "geometry/shape_limits.hpp"

#include <list>
#include <string>

namespace mulli {

/// What `make_part` needs besides the shape.
struct PartContext {
  std::string field;             ///< the path of the shape in its definition, which errors name
  std::list<ConvexHull>& hulls;  ///< keeps the hulls that parts point to

  /// Returns `value`, or throws Error when it is out of range. m
  [[nodiscard]] float checked_length(const char* name, float value, float least = kShortestShape) const {
    if (value >= least && value <= kLongestShape) return value;
    throw Error(fmt::format("{}.{}", field, name),
                fmt::format("must be from {} to {} m, not {}", least, kLongestShape, value));
  }
};

}  // namespace mulli
