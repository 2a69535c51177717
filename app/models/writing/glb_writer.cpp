#include "models/writing/glb_writer.hpp"

#include "draw/list/textures.hpp"

#include <tiny_gltf.h>
#include <glm/gtc/color_space.hpp>

#include <algorithm>

namespace mulli::app {
namespace {

template <class T>
std::string raw_bytes(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

template <class Vector>
std::span<const float> numbers_of(const std::vector<Vector>& vectors) {
  return {&vectors.front().x, vectors.size() * Vector::length()};
}

std::string word_of(std::size_t value) {
  const std::array word{static_cast<std::uint32_t>(value)};
  return raw_bytes<std::uint32_t>(word);
}

/// Each chunk and each buffer view begins at a multiple of 4 bytes.
void pad(std::string& bytes, char filler) { bytes.append((4 - bytes.size() % 4) % 4, filler); }

std::string compact_text(const GltfJson& json) { return json.dump(-1, ' ', false, GltfJson::error_handler_t::replace); }

}  // namespace

GlbWriter::GlbWriter() {
  root["asset"] = {{"version", "2.0"}, {"generator", "Mulli"}};
  root["extensionsUsed"] = {kShapesExtension, kPhysicsExtension};
  root["scene"] = 0;
}

std::size_t GlbWriter::shared(const std::string& list, const GltfJson& entry) {
  GltfJson& entries = root[GltfJson::json_pointer(list)];
  const auto [known, is_new] = entries_.try_emplace(list + compact_text(entry), entries.size());
  if (is_new) entries.push_back(entry);
  return known->second;
}

std::size_t GlbWriter::add_node(GltfJson node, std::optional<std::size_t> parent) {
  const std::size_t index = root["nodes"].size();
  root["nodes"].push_back(std::move(node));
  (parent ? root["nodes"][*parent]["children"] : root["scenes"][0]["nodes"]).push_back(index);
  return index;
}

std::size_t GlbWriter::view(std::string bytes, int target) {
  const std::size_t size = bytes.size();
  const auto [known, is_new] = views_.try_emplace(std::move(bytes) + word_of(target), root["bufferViews"].size());
  if (!is_new) return known->second;
  GltfJson& entry =
      root["bufferViews"].emplace_back(GltfJson{{"buffer", 0}, {"byteOffset", binary_.size()}, {"byteLength", size}});
  if (target != 0) entry["target"] = target;
  binary_.append(known->first, 0, size);
  pad(binary_, '\0');
  root["buffers"][0]["byteLength"] = binary_.size();
  return known->second;
}

std::size_t GlbWriter::accessor(std::span<const float> numbers, std::size_t components, int target) {
  std::vector<float> least(components, kUnlimited);
  std::vector<float> most(components, -kUnlimited);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    least[i % components] = std::min(least[i % components], numbers[i]);
    most[i % components] = std::max(most[i % components], numbers[i]);
  }
  return shared("/accessors", {{"bufferView", view(raw_bytes(numbers), target)},
                               {"componentType", TINYGLTF_COMPONENT_TYPE_FLOAT},
                               {"count", numbers.size() / components},
                               {"type", components == 1 ? "SCALAR" : "VEC" + std::to_string(components)},
                               {"min", least},
                               {"max", most}});
}

std::size_t GlbWriter::material(const ModelSurface& surface, bool translucent) {
  const Color color = glm::convertSRGBToLinear(glm::clamp(surface.color.value_or(Color(1)), 0.0F, 1.0F));
  GltfJson shading{{"baseColorFactor",
                    {std::min(color.r, 1.0F), std::min(color.g, 1.0F), std::min(color.b, 1.0F), translucent ? 0.3 : 1}},
                   {"metallicFactor", 0},
                   {"roughnessFactor", 0.6}};
  if (surface.texture && !surface.uv.empty()) {
    const auto [known, is_new] = textures_.try_emplace(surface.texture.get());
    if (is_new) {
      const char* type = surface.texture->starts_with("data:image/png") ? "image/png" : "image/jpeg";
      known->second = shared(
          "/textures",
          {{"source", shared("/images", {{"bufferView", view(file_of(*surface.texture), 0)}, {"mimeType", type}})}});
    }
    shading["baseColorTexture"]["index"] = known->second;
  }
  return shared(
      "/materials",
      {{"pbrMetallicRoughness", shading}, {"doubleSided", true}, {"alphaMode", translucent ? "BLEND" : "OPAQUE"}});
}

GltfJson GlbWriter::primitive(const ModelSurface& surface, bool translucent) {
  GltfJson out;
  const auto attribute = [&]<class Vector>(const char* name, const std::vector<Vector>& values) {
    if (!values.empty())
      out["attributes"][name] = accessor(numbers_of(values), Vector::length(), TINYGLTF_TARGET_ARRAY_BUFFER);
  };
  std::vector<Color> colors = surface.colors;
  for (Color& color : colors) color = glm::min(glm::convertSRGBToLinear(color), 1.0F);
  attribute("POSITION", surface.mesh.vertices);
  attribute("NORMAL", surface.normals);
  attribute("TEXCOORD_0", surface.uv);
  attribute("COLOR_0", colors);
  out["indices"] =
      shared("/accessors",
             {{"bufferView", view(raw_bytes<glm::uvec3>(surface.mesh.triangles), TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER)},
              {"componentType", TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT},
              {"count", 3 * surface.mesh.triangles.size()},
              {"type", "SCALAR"}});
  if (surface.color) out["material"] = material(surface, translucent);
  return out;
}

std::size_t GlbWriter::mesh(std::span<const ModelSurface> surfaces, bool translucent) {
  GltfJson entry;
  for (const ModelSurface& surface : surfaces) entry["primitives"].push_back(primitive(surface, translucent));
  return shared("/meshes", entry);
}

std::string GlbWriter::bytes() const {
  std::string text = compact_text(root);
  pad(text, ' ');
  const std::string chunks = word_of(text.size()) + "JSON" + text + word_of(binary_.size()) + "BIN" + '\0' + binary_;
  constexpr std::size_t kHeaderBytes = 12;
  return "glTF" + word_of(2) + word_of(kHeaderBytes + chunks.size()) + chunks;
}

}  // namespace mulli::app
