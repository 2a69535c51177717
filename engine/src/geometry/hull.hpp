#pragma once

#include "geometry/geometry.hpp"
#include "geometry/polytope.hpp"

#include <string>

namespace mulli {

/// The convex hull of some points, about its centroid, with faces that lie in one plane merged.
class HullData {
 public:
  /// Throws Error, naming `field`, for points that are too few, flat or not finite.
  HullData(std::span<const vec3> points, const std::string& field);
  HullData(const HullData&) = delete;
  HullData& operator=(const HullData&) = delete;

  /// Placed among the given points. It points into this object.
  [[nodiscard]] Part part() const;

 private:
  vec3 centroid_{0};  ///< m
  std::vector<vec3> vertices_;
  std::vector<Polytope::Face> faces_;
  std::vector<Polytope::Edge> edges_;
  std::vector<std::uint32_t> corners_;
  Polytope polytope_;
};

}  // namespace mulli
