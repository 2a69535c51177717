#pragma once

#include <mulli/shape.hpp>

#include <string>

namespace mulli::scene {

/// All the vertices and faces of a Wavefront OBJ text, with polygons cut into triangles. Throws Error.
Mesh parse_obj(const std::string& text);

}  // namespace mulli::scene
