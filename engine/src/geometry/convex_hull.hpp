#pragma once

#include "geometry/polytope.hpp"

#include <string>
#include <vector>

namespace mulli {

/// The convex hull of some points, about its centroid, with faces that lie in one plane merged.
class ConvexHull {
 public:
  /// Throws Error, naming `field`, for points that are too few, flat or not finite.
  ConvexHull(std::span<const vec3> points, const std::string& field);
  ConvexHull(const ConvexHull&) = delete;
  ConvexHull& operator=(const ConvexHull&) = delete;

  /// The part's pose is in the frame of the given points, and its Convex points into this object.
  [[nodiscard]] Part part() const;

 private:
  vec3 centroid_{0};  ///< m
  std::vector<vec3> vertices_;
  std::vector<Polytope::Face> faces_;
  std::vector<Polytope::Edge> edges_;
  std::vector<std::uint32_t> corners_;
  std::vector<std::uint32_t> vertex_edges_;
  Polytope polytope_;
};

/// Returns whether ConvexHull accepts these points.
bool can_be_wrapped(std::span<const vec3> points);

}  // namespace mulli
