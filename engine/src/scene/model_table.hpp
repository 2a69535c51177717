#pragma once

#include <mulli/model.hpp>

#include <cstdint>
#include <string_view>
#include <unordered_map>

namespace mulli::scene {

/// Numbers the distinct models and textures of a scene from 0, in the order of first use, so that a file holds each
/// once.
class ModelTable {
 public:
  std::size_t index_of(const Model& model);
  /// The texture must be of a model that has been numbered.
  [[nodiscard]] std::size_t index_of(const std::string& texture) const { return texture_indices_.at(texture); }

  [[nodiscard]] const std::vector<Model>& models() const { return models_; }
  [[nodiscard]] const std::vector<std::string_view>& textures() const { return textures_; }

 private:
  std::size_t find_or_add(const Model& model);

  std::vector<Model> models_;
  std::vector<std::string_view> textures_;
  std::unordered_multimap<std::uint64_t, std::size_t> by_hash_;
  std::unordered_map<const ModelSurface*, std::size_t> by_address_;  ///< spares hashing a model that many bodies share
  std::unordered_map<std::string_view, std::size_t> texture_indices_;
};

}  // namespace mulli::scene
