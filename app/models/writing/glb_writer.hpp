#pragma once

#include "models/gltf_json.hpp"

#include <unordered_map>

namespace mulli::app {

/// Collects the lists and the binary data of a GLB file. Entries and data that are equal are stored once.
class GlbWriter {
 public:
  GlbWriter();

  /// Returns the index of an entry in the list at a JSON pointer, such as "/materials", and adds it if it is new.
  std::size_t shared(const std::string& list, const GltfJson& entry);
  /// Adds a node to the scene, or to a parent, and returns its index.
  std::size_t add_node(GltfJson node, std::optional<std::size_t> parent);
  std::size_t mesh(std::span<const ModelSurface> surfaces, bool translucent);
  /// Returns an accessor of vectors with so many components. `target` is that of its buffer view, or 0.
  std::size_t accessor(std::span<const float> numbers, std::size_t components, int target);
  [[nodiscard]] std::string bytes() const;

  GltfJson root;

 private:
  std::size_t view(std::string bytes, int target);
  GltfJson primitive(const ModelSurface& surface, bool translucent);
  std::size_t material(const ModelSurface& surface, bool translucent);

  std::string binary_;
  std::unordered_map<std::string, std::size_t> entries_;  ///< by their list and their text
  std::unordered_map<std::string, std::size_t> views_;    ///< by their target and their bytes
  std::unordered_map<const std::string*, std::size_t> textures_;
};

}  // namespace mulli::app
