#include "scene/model_table.hpp"

#include "geometry/geometry_cache.hpp"

#include <algorithm>

namespace mulli::scene {
namespace {

bool same_surface(const ModelSurface& a, const ModelSurface& b) {
  return a.color == b.color && a.mesh == b.mesh && a.normals == b.normals && a.uv == b.uv && a.colors == b.colors &&
         (a.texture == b.texture || (a.texture && b.texture && *a.texture == *b.texture));
}

}  // namespace

std::size_t ModelTable::index_of(const Model& model) {
  const auto [entry, is_new] = by_address_.try_emplace(model.surfaces().data());
  if (is_new) entry->second = find_or_add(model);
  return entry->second;
}

std::size_t ModelTable::find_or_add(const Model& model) {
  const std::uint64_t hash = hash_of(model.surfaces().front().mesh);
  for (auto [entry, end] = by_hash_.equal_range(hash); entry != end; ++entry) {
    if (std::ranges::equal(models_[entry->second].surfaces(), model.surfaces(), same_surface)) return entry->second;
  }
  for (const ModelSurface& surface : model.surfaces()) {
    if (surface.texture && texture_indices_.try_emplace(*surface.texture, textures_.size()).second)
      textures_.emplace_back(*surface.texture);
  }
  by_hash_.emplace(hash, models_.size());
  models_.push_back(model);
  return models_.size() - 1;
}

}  // namespace mulli::scene
