#pragma once

#include <mulli/shape.hpp>

#include <cstddef>
#include <optional>

namespace mulli::app {

/// Returns the nearest scale that a shape supports to `factor` along one axis. For example, a sphere scales uniformly.
glm::vec3 allowed_scale(const Shape& shape, int axis, float factor);

/// `by` must be a scale that the shape supports.
Shape scaled(Shape shape, const glm::vec3& by);

/// Returns the triangles of a mesh or of a shape that is made as one, and nothing for any other shape.
std::optional<Mesh> mesh_of(const Shape& shape);

/// Converts a shape to the alternative of Shape with index `kind`, keeping about the same size.
Shape convert_shape(const Shape& shape, std::size_t kind);

}  // namespace mulli::app
