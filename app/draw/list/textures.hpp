#pragma once

// A scene keeps each texture as a PNG or JPEG file in a `data:` URI.

#include "draw/list/meshes.hpp"

#include <string>
#include <string_view>

namespace mulli::app {

/// Returns the URI for a picture file. One of another format, such as TGA or BMP, is converted to PNG. Throws Error if
/// it is no picture, or is too large.
std::string texture_from(std::string_view file);
/// Returns the file that a URI holds.
std::string file_of(const std::string& texture);
/// Returns null if the picture is broken or too large.
std::shared_ptr<const Texels> texels_of(const std::string& texture);

}  // namespace mulli::app
