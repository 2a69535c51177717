#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace mulli::scene {

/// Checks the `v` and `f` statements of an OBJ file, and returns them alone, one to a line. Throws Error, with the
/// line, for a bad number or index, and for more than `most` vertices and triangles together.
///
/// tinyobjloader needs this done first. It reads a bad number as 0, checks no index, reports no line, and skips
/// continued lines and capital letters.
std::string checked_obj_statements(std::string_view text, std::size_t most);

}  // namespace mulli::scene
