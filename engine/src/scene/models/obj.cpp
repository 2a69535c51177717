#include "scene/models/obj.hpp"

#include <mulli/internal/decode_text.hpp>
#include "geometry/solids/polygon.hpp"
#include "scene/models/obj_check.hpp"

// The library is compiled in, so that a program that links the engine needs no further library. Its namespace is
// renamed, so that such a program may have a copy of its own.
#define TINYOBJLOADER_IMPLEMENTATION
#define tinyobj mulli_tinyobj
#include <tiny_obj_loader.h>

#include <cstdint>
#include <span>
#include <sstream>
#include <vector>

namespace mulli::scene {
namespace {

/// A face may use vertices that come after it, so faces are kept as polygons until the whole file has been read.
struct Polygons {
  std::vector<glm::vec3> vertices;
  std::vector<std::uint32_t> corners;  ///< of one polygon after another, counted from 0
  std::vector<std::uint32_t> sizes;
};

void add_vertex(void* polygons, float x, float y, float z, float /*weight*/) {
  static_cast<Polygons*>(polygons)->vertices.emplace_back(x, y, z);
}

void add_face(void* data, tinyobj::index_t* indices, int count) {
  Polygons& polygons = *static_cast<Polygons*>(data);
  const auto so_far = static_cast<int>(polygons.vertices.size());
  for (int i = 0; i < count; ++i) {
    const int index = indices[i].vertex_index;
    polygons.corners.push_back(static_cast<std::uint32_t>(index > 0 ? index - 1 : so_far + index));
  }
  polygons.sizes.push_back(static_cast<std::uint32_t>(count));
}

/// This uses the callbacks because `LoadObj` keeps the size of a face in one byte.
Polygons read_polygons(std::string statements) {
  std::istringstream input(std::move(statements));
  tinyobj::callback_t callbacks;
  callbacks.vertex_cb = add_vertex;
  callbacks.index_cb = add_face;
  Polygons polygons;
  tinyobj::LoadObjWithCallback(input, callbacks, &polygons);
  return polygons;
}

}  // namespace

// The library's own triangulation is not used, since it may split a concave quadrilateral along its outer diagonal.
Mesh parse_obj(std::string_view bytes, std::size_t most) {
  std::string statements = checked_obj_statements(internal::decode_text(bytes), most);
  Polygons polygons = read_polygons(std::move(statements));
  Mesh mesh{std::move(polygons.vertices)};
  std::span<const std::uint32_t> corners = polygons.corners;
  for (const std::uint32_t size : polygons.sizes) {
    triangulate_polygon(corners.first(size), mesh.vertices, mesh.triangles);
    corners = corners.subspan(size);
  }
  return mesh;
}

}  // namespace mulli::scene
