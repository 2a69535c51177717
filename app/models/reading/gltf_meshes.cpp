#include "models/reading/gltf_meshes.hpp"

#include "models/gltf_json.hpp"
#include "models/reading/model_file.hpp"

#include <glm/gtc/color_space.hpp>

#include <cstring>
#include <limits>
#include <numeric>

namespace mulli::app {
namespace {

template <class T>
double number_at(const char* bytes, bool normalized) {
  T value{};
  std::memcpy(&value, bytes, sizeof(T));
  const auto number = static_cast<double>(value);
  return normalized && std::is_integral_v<T> ? std::max(number / std::numeric_limits<T>::max(), -1.0) : number;
}

/// Where the elements of an accessor lie, or those of one of its sparse parts.
struct ElementLayout {
  int view = -1;
  std::size_t offset = 0;  ///< bytes
  std::size_t count = 0;
  int component_type = 0;
  int components = 1;
  bool normalized = false;

  [[nodiscard]] double component(const char* bytes) const {
    switch (component_type) {
      case TINYGLTF_COMPONENT_TYPE_BYTE: return number_at<std::int8_t>(bytes, normalized);
      case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return number_at<std::uint8_t>(bytes, normalized);
      case TINYGLTF_COMPONENT_TYPE_SHORT: return number_at<std::int16_t>(bytes, normalized);
      case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return number_at<std::uint16_t>(bytes, normalized);
      case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return number_at<std::uint32_t>(bytes, normalized);
      case TINYGLTF_COMPONENT_TYPE_FLOAT: return number_at<float>(bytes, normalized);
      default: throw Error("an accessor has the unknown component type " + std::to_string(component_type));
    }
  }

  /// Returns the first three components of each element. With no view they are all 0.
  [[nodiscard]] std::vector<glm::dvec3> read(const tinygltf::Model& file) const {
    if (count > 3 * kMostModelElements)
      throw Error("an accessor has over " + std::to_string(3 * kMostModelElements) + " elements");
    if (view < 0 || count == 0) return {count, glm::dvec3(0)};
    const std::string_view bytes = bytes_in_view(file, view);
    const auto width = static_cast<std::size_t>(std::max(tinygltf::GetComponentSizeInBytes(component_type), 1));
    const std::size_t stride = std::max(file.bufferViews[view].byteStride, width * components);
    if (offset > bytes.size() || (count - 1) * stride + width * components > bytes.size() - offset)
      throw Error("an accessor runs past the end of buffer view " + std::to_string(view));
    std::vector<glm::dvec3> elements(count, glm::dvec3(0));
    for (std::size_t i = 0; i < count; ++i) {
      for (int k = 0; k < std::min(components, 3); ++k)
        elements[i][k] = component(&bytes[offset + i * stride + k * width]);
    }
    return elements;
  }
};

std::vector<glm::dvec3> elements_of(const tinygltf::Model& file, int index) {
  const tinygltf::Accessor& accessor = entry_of(file.accessors, index, "accessor");
  const int components = tinygltf::GetNumComponentsInType(accessor.type);
  const auto layout = [&](int view, std::size_t offset, std::size_t count) {
    return ElementLayout{view, offset, count, accessor.componentType, components, accessor.normalized};
  };
  std::vector<glm::dvec3> elements = layout(accessor.bufferView, accessor.byteOffset, accessor.count).read(file);
  const auto& sparse = accessor.sparse;
  if (!sparse.isSparse) return elements;
  const auto count = static_cast<std::size_t>(sparse.count);
  const std::vector<glm::dvec3> values = layout(sparse.values.bufferView, sparse.values.byteOffset, count).read(file);
  const std::vector<glm::dvec3> places =
      ElementLayout{sparse.indices.bufferView, static_cast<std::size_t>(sparse.indices.byteOffset), count,
                    sparse.indices.componentType}
          .read(file);
  for (std::size_t i = 0; i < count; ++i) {
    if (!(places[i].x >= 0 && places[i].x < static_cast<double>(elements.size())))
      throw Error("a sparse accessor has an index past its end");
    elements[static_cast<std::size_t>(places[i].x)] = values[i];
  }
  return elements;
}

template <class Vector>
std::vector<Vector> attribute_of(const tinygltf::Model& file, const tinygltf::Primitive& primitive,
                                 const std::string& name) {
  std::vector<Vector> values;
  if (!primitive.attributes.contains(name)) return values;
  for (const glm::dvec3& element : elements_of(file, primitive.attributes.at(name))) values.emplace_back(element);
  return values;
}

std::vector<glm::uvec3> triangles_of(const tinygltf::Model& file, const tinygltf::Primitive& primitive,
                                     std::size_t vertices) {
  std::vector<std::uint32_t> corners(primitive.indices < 0 ? vertices : 0);
  std::iota(corners.begin(), corners.end(), 0U);
  for (const glm::dvec3& index :
       primitive.indices < 0 ? std::vector<glm::dvec3>() : elements_of(file, primitive.indices)) {
    if (!(index.x >= 0 && index.x < static_cast<double>(vertices))) throw Error("an index is past the last vertex");
    corners.push_back(static_cast<std::uint32_t>(index.x));
  }
  std::vector<glm::uvec3> triangles;
  for (std::size_t i = 2; i < corners.size(); ++i) {
    if (primitive.mode == TINYGLTF_MODE_TRIANGLES && i % 3 == 2)
      triangles.emplace_back(corners[i - 2], corners[i - 1], corners[i]);
    if (primitive.mode == TINYGLTF_MODE_TRIANGLE_STRIP)
      triangles.emplace_back(corners[i - 2 + i % 2], corners[i - 1 - i % 2], corners[i]);
    if (primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN) triangles.emplace_back(corners[0], corners[i - 1], corners[i]);
  }
  return triangles;
}

/// glTF's colours are linear, and a scene's are sRGB.
Color screen_color(const Color& linear) { return glm::clamp(glm::convertLinearToSRGB(linear), 0.0F, 1.0F); }

/// Applies KHR_texture_transform.
void transform_uv(const tinygltf::TextureInfo& texture, std::vector<glm::vec2>& uv) {
  if (!texture.extensions.contains("KHR_texture_transform")) return;
  const GltfJson transform = GltfJson::parse(texture.extensions_json_string).at("KHR_texture_transform");
  const auto offset = transform.value("offset", std::array{0.0F, 0.0F});
  const auto scale = transform.value("scale", std::array{1.0F, 1.0F});
  const float angle = transform.value("rotation", 0.0F);
  const glm::mat2 turn(std::cos(angle), -std::sin(angle), std::sin(angle), std::cos(angle));
  for (glm::vec2& point : uv) point = glm::vec2(offset[0], offset[1]) + turn * (glm::vec2(scale[0], scale[1]) * point);
}

}  // namespace

std::string_view bytes_in_view(const tinygltf::Model& file, int view) {
  const tinygltf::BufferView& range = entry_of(file.bufferViews, view, "buffer view");
  const std::vector<unsigned char>& data = entry_of(file.buffers, range.buffer, "buffer").data;
  if (range.byteOffset > data.size() || range.byteLength > data.size() - range.byteOffset)
    throw Error("buffer view " + std::to_string(view) + " runs past the end of its buffer");
  return {reinterpret_cast<const char*>(data.data()) + range.byteOffset, range.byteLength};
}

ModelSurface surface_from(const tinygltf::Model& file, const tinygltf::Primitive& primitive,
                          const std::function<std::shared_ptr<const std::string>(int)>& texture_of) {
  // These are assigned, because GCC 12 destroys a nested aggregate twice if a later initialiser throws.
  ModelSurface surface;
  surface.mesh.vertices = attribute_of<glm::vec3>(file, primitive, "POSITION");
  surface.normals = attribute_of<glm::vec3>(file, primitive, "NORMAL");
  surface.colors = attribute_of<Color>(file, primitive, "COLOR_0");
  surface.mesh.triangles = triangles_of(file, primitive, surface.mesh.vertices.size());
  for (Color& color : surface.colors) color = screen_color(color);
  if (!surface.colors.empty()) surface.color = Color(1);
  if (primitive.material < 0) return surface;
  const tinygltf::PbrMetallicRoughness& material =
      entry_of(file.materials, primitive.material, "material").pbrMetallicRoughness;
  const std::vector<double>& factor = material.baseColorFactor;
  surface.color = factor.size() == 4 ? screen_color({factor[0], factor[1], factor[2]}) : Color(1);
  if (material.baseColorTexture.index < 0) return surface;
  surface.texture = texture_of(entry_of(file.textures, material.baseColorTexture.index, "texture").source);
  surface.uv =
      attribute_of<glm::vec2>(file, primitive, "TEXCOORD_" + std::to_string(material.baseColorTexture.texCoord));
  transform_uv(material.baseColorTexture, surface.uv);
  return surface;
}

}  // namespace mulli::app
