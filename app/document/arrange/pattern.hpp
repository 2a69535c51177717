#pragma once

// Copies of some things, set out along a path or in a grid.

#include "document/edit/action.hpp"

#include <set>
#include <vector>

namespace mulli::app {

inline constexpr std::size_t kMaxCopies = 2000;

struct Placement {
  glm::dvec3 position{0};  ///< of the point on the ground under the copy's middle, m
  float heading = 0;       ///< about the vertical, rad
};

/// What a pattern repeats. It stands on the origin, and its thinnest level side lies along x.
class Motif {
 public:
  /// Takes all the things of a part, which stands on y = 0 unless it is loose.
  explicit Motif(const Scene& part);
  /// Takes a selection, which keeps its height above the surface below it unless it is loose.
  Motif(const Scene& scene, const std::set<Thing>& selection);

  [[nodiscard]] const glm::dvec3& size() const { return size_; }  ///< m
  /// Returns the edit that adds a copy at each placement.
  [[nodiscard]] AddScene copies(const std::vector<Placement>& placements) const;

 private:
  void take(Scene things, double ground);

  std::string text_;
  glm::dvec3 size_{0};
};

/// Rounds the corners of a path that was drawn by hand, over about `reach` metres.
std::vector<glm::dvec3> smoothed(const std::vector<glm::dvec3>& path, double reach);
/// Returns placements that face along a path, `spacing` metres apart on the level. At most kMaxCopies are returned.
std::vector<Placement> along_path(const std::vector<glm::dvec3>& path, double spacing);
/// Returns placements on a circle, as many as fit at `spacing`, m. The first is at `start`.
std::vector<Placement> on_circle(const glm::dvec3& centre, const glm::dvec3& start, double spacing);
/// Returns placements that fill a level rectangle from one corner. `spacing` is along x and z, m.
std::vector<Placement> in_grid(const glm::dvec3& from, const glm::dvec3& to, const glm::dvec2& spacing);

}  // namespace mulli::app
