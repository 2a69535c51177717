#pragma once

#include "overlay/legend.hpp"
#include "tools/support/annotations.hpp"
#include "tools/support/workspace.hpp"

#include <array>
#include <vector>

namespace mulli::app {

/// Returns a solid's centre of mass as it was `lag` seconds ago, to match an interpolated frame.
inline glm::dvec3 interpolated_centre(const World& world, const Target& solid, float lag) {
  return world.position(solid) - glm::dvec3(world.velocity(solid) * lag);
}

/// Draws arrows for velocity, spin, momentum and force. Each kind has its own scale.
class Arrows {
 public:
  /// The largest value of each kind since the subjects were chosen. Scaling by it keeps the scale steady.
  using Peaks = std::array<float, 5>;

  void annotate(const Workspace& workspace, const std::vector<Target>& subjects, float lag, Annotations& annotations,
                std::vector<Legend>& legends);

 private:
  Peaks peaks_{};
  std::vector<Target> subjects_;
};

}  // namespace mulli::app
