#pragma once

#include "draw/camera.hpp"

#include <optional>

namespace mulli::app {

bool is_static(const World& world, const Target& target);

/// What a person means by pointing at a pixel. What can move comes before scenery and sensors, a skin or a link stands
/// for its nearest particle, and a floor counts as nothing.
std::optional<CastHit> pick(const World& world, const View& view, const glm::vec2& pixel);

}  // namespace mulli::app
