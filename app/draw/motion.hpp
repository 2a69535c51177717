#pragma once

#include <mulli/world.hpp>

#include <cstdint>
#include <vector>

namespace mulli::app {

struct Placement {
  glm::dvec3 position{0};  ///< of the shape's origin, m
  glm::quat rotation = kNoRotation;

  [[nodiscard]] glm::dvec3 apply(const glm::dvec3& local) const;
};

Placement placement_of(const World& world, BodyId id);

/// Where everything was at one step, by the index of its handle.
struct Poses {
  Poses() = default;
  explicit Poses(const World& world);

  /// Moves each pose back toward an earlier one of the same things: all the way for a `blend` of 0, not at all for 1.
  void blend_from(const Poses& earlier, float blend);

  std::uint64_t step = 0;
  std::vector<Placement> bodies;
  std::vector<glm::dvec3> particles;
  std::vector<std::vector<glm::dvec3>> cloths;
  std::vector<std::vector<glm::dvec3>> hair;
};

}  // namespace mulli::app
