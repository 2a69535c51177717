#pragma once

#include <mulli/error.hpp>
#include <mulli/model.hpp>

#include <tiny_gltf.h>

#include <functional>
#include <string_view>

namespace mulli::app {

/// Returns an entry of one of a file's lists. Throws Error if there is none.
template <class T>
const T& entry_of(const std::vector<T>& list, int index, const char* noun) {
  if (index < 0 || static_cast<std::size_t>(index) >= list.size())
    throw Error(std::string("there is no ") + noun + " " + std::to_string(index));
  return list[static_cast<std::size_t>(index)];
}

/// Throws Error if the view does not lie within its buffer.
std::string_view bytes_in_view(const tinygltf::Model& file, int view);

/// Returns the triangles of a primitive, and none for points or lines. `texture_of` is given the index of an image.
/// Throws Error for data that are missing or out of range.
ModelSurface surface_from(const tinygltf::Model& file, const tinygltf::Primitive& primitive,
                          const std::function<std::shared_ptr<const std::string>(int)>& texture_of);

}  // namespace mulli::app
