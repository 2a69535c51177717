#pragma once

#include "core/pool.hpp"

#include <compare>

namespace mulli {

/// A convex part of a body, a particle or a link that cloth or hair may touch in a step.
struct Obstacle {
  std::uint32_t body = 0;          ///< for a link, its first end
  std::uint32_t collider = kNone;  ///< none for a particle or a link, and for a body that a cloth is only clipped to
  std::uint32_t triangle = kNone;  ///< the triangle, if the collider is a mesh
  std::uint32_t link = kNone;
  std::uint32_t other_end = kNone;  ///< a link's second end

  template <class Visit>
  void each_body(const Visit& visit) const {
    visit(body);
    if (link != kNone) visit(other_end);
  }

  friend auto operator<=>(const Obstacle&, const Obstacle&) = default;
};

}  // namespace mulli
