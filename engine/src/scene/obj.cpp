#include "scene/obj.hpp"

#include <mulli/error.hpp>
#include "scene/text.hpp"

#include <tiny_obj_loader.h>

namespace mulli::scene {
namespace {

tinyobj::ObjReader read(const std::string& text, bool triangulate) {
  tinyobj::ObjReaderConfig config;
  config.triangulate = triangulate;
  tinyobj::ObjReader reader;
  if (!reader.ParseFromString(text, "", config)) throw Error(reader.Error().substr(0, reader.Error().find('\n')));
  return reader;
}

/// Looks at the polygons as written, because triangulation drops a face with a missing vertex without a word.
void check_indices(const tinyobj::ObjReader& reader) {
  const auto count = static_cast<int>(reader.GetAttrib().vertices.size() / 3);
  if (count == 0) throw Error("it has no vertices; is it an OBJ file?");
  for (const tinyobj::shape_t& shape : reader.GetShapes()) {
    for (const tinyobj::index_t& corner : shape.mesh.indices) {
      if (corner.vertex_index >= 0 && corner.vertex_index < count) continue;
      throw Error("a face uses vertex " + std::to_string(corner.vertex_index + 1) + " of " + std::to_string(count));
    }
  }
}

}  // namespace

Mesh parse_obj(const std::string& text) {
  const std::string utf8 = to_utf8(text);
  check_indices(read(utf8, false));
  const tinyobj::ObjReader reader = read(utf8, true);
  Mesh mesh;
  const auto& numbers = reader.GetAttrib().vertices;
  for (std::size_t i = 0; i + 2 < numbers.size(); i += 3) {
    mesh.vertices.emplace_back(numbers[i], numbers[i + 1], numbers[i + 2]);
  }
  for (const tinyobj::shape_t& shape : reader.GetShapes()) {
    const auto& corners = shape.mesh.indices;
    for (std::size_t i = 0; i + 2 < corners.size(); i += 3) {
      mesh.triangles.emplace_back(corners[i].vertex_index, corners[i + 1].vertex_index, corners[i + 2].vertex_index);
    }
  }
  return mesh;
}

}  // namespace mulli::scene
