#pragma once

#include <mulli/error.hpp>

#include "core/limits.hpp"

#include <fmt/core.h>

namespace mulli {

/// These sizes are far beyond the useful range, but keep a volume or a moment from overflowing or vanishing. m
inline constexpr float kShortestShape = 1e-6F;
inline constexpr float kLongestShape = 1e6F;

/// Throws Error, naming the entry of a list of a hull's or a mesh's points.
inline void check_vertex(const vec3& vertex, std::string_view list, std::size_t index) {
  if (glm::all(glm::lessThanEqual(glm::abs(vertex), vec3(kFarthest)))) return;
  throw Error(fmt::format("{}[{}]", list, index), fmt::format("must be finite, and within {:g} m", kFarthest));
}

}  // namespace mulli
