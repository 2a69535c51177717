#pragma once

#include <glm/ext/quaternion_float.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <limits>

namespace mulli {

/// Units are SI, y is up and axes are right-handed. GLM's quaternion constructor takes w first.
inline constexpr glm::quat kNoRotation{1, 0, 0, 0};
inline constexpr float kUnlimited = std::numeric_limits<float>::infinity();

/// Red, green and blue in sRGB, from 0 to 1. The engine only stores colours; they never affect the simulation.
using Color = glm::vec3;

struct Range {
  float min = 0;
  float max = 0;

  friend bool operator==(const Range&, const Range&) = default;
};

}  // namespace mulli
