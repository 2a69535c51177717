#pragma once

// Making, preparing and cutting concave shapes.

#include <mulli/shape.hpp>

#include <functional>
#include <optional>
#include <span>
#include <type_traits>

namespace mulli::internal {

/// A shape of <mulli/solids.hpp>, whose mesh is made from its sizes.
template <class T>
concept Generated = !std::is_assignable_v<ConvexShape&, T> && !std::is_same_v<T, Compound> &&
                    !std::is_same_v<T, Mesh> && std::is_assignable_v<Shape&, T> && !std::is_same_v<T, Shape>;

/// The colour of a plain body that has a strength and no colour of its own. Its pieces are given it.
inline constexpr Color kBrittleColor{0.92F, 0.92F, 0.88F};

/// Returns whether a shape is a mesh, or is Generated.
inline bool has_mesh(const Shape& shape) { return shape.index() >= Shape(Mesh{}).index(); }

/// Returns the mesh of a Generated shape. Throws Error for sizes that it cannot have, and for any other shape.
Mesh generated_mesh(const Shape& shape);

// An outline is a simple polygon in the xy plane, anticlockwise. Each of these returns a closed mesh. Lengths are in m.

/// Pulls an outline along z, by half of the depth each way.
Mesh extruded(std::span<const glm::vec2> outline, float depth);
/// Spins an outline, whose x is not negative, about y.
Mesh revolved(std::span<const glm::vec2> outline, int sides);
/// Carries a cross-section along a path with the least twist. Its y starts as near to `up` as it can. A `hole`, unless
/// it is empty, is an anticlockwise outline within the section that has as many corners.
Mesh swept(std::span<const glm::vec2> section, std::span<const glm::vec2> hole, std::span<const glm::vec3> path,
           const glm::vec3& up);

/// What a shape is to a body that moves.
struct SolidReport {
  float shell = 0;  ///< the thickness that an open mesh has been given, m; 0 for any other shape
  float error = 0;  ///< about how far its convex pieces reach beyond its surface at the worst place, m
  std::size_t pieces = 0;
};

/// Prepares a shape for bodies that move, unless that has been done. Any thread may call it. `progress` gets the share
/// of the work that is done, and may throw to stop it.
SolidReport prepare_to_move(const SharedShape& shape, const std::function<void(float)>& progress = {});

// These work on the convex pieces of a shape, with flat faces for curved ones. Results are in the axes of `shape`.

Compound convex_pieces(const SharedShape& shape);
/// Returns the part of a shape where normal · x ≤ offset (m), or nothing if that is empty.
std::optional<Shape> part_below(const SharedShape& shape, const glm::vec3& normal, float offset);
/// Returns what is left of a shape without another that has this pose in its axes, or nothing if that is empty.
std::optional<Shape> part_outside(const SharedShape& shape, const SharedShape& other, const glm::vec3& position,
                                  const glm::quat& rotation);

}  // namespace mulli::internal
