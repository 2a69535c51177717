#pragma once

#include <mulli/shape.hpp>

#include <cstddef>
#include <string_view>

namespace mulli::scene {

/// All the vertices and faces of a Wavefront OBJ file, with polygons cut into triangles. Throws Error, with the line,
/// for what is unclear, and for more than `most` vertices and triangles together.
Mesh parse_obj(std::string_view bytes, std::size_t most);

}  // namespace mulli::scene
