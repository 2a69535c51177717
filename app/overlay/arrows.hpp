#pragma once

#include "overlay/legend.hpp"
#include "tools/support/annotations.hpp"
#include "tools/support/workspace.hpp"

#include <array>
#include <vector>

namespace mulli::app {

/// Where a thing is in a picture that lies `lag` seconds behind the world.
inline glm::dvec3 interpolated_centre(const World& world, const Target& solid, float lag) {
  return world.position(solid) - glm::dvec3(world.velocity(solid) * lag);
}

/// Velocities, momenta and forces, each kind to a scale of its own.
class Arrows {
 public:
  /// The largest value of each kind since the subjects were chosen. It sets a scale that holds still.
  using Peaks = std::array<float, 5>;

  void annotate(const Workspace& workspace, const std::vector<Target>& subjects, float lag, Annotations& annotations,
                std::vector<Legend>& legends);

 private:
  Peaks peaks_{};
  std::vector<Target> subjects_;
};

}  // namespace mulli::app
