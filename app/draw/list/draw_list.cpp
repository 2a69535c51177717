#include "draw/list/draw_list.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <functional>

namespace mulli::app {
namespace {

/// Appends an instance to a mesh, transforming its vertices on the CPU as the vertex shader would.
void bake(const MeshData& mesh, const Instance& instance, MeshData& into) {
  const auto first = static_cast<std::uint32_t>(into.vertices.size());
  const glm::mat3 turn = glm::mat3_cast(instance.rotation);
  for (const Vertex& v : mesh.vertices) {
    const glm::vec3 local = v.position * instance.scale + v.normal * instance.inflate;
    const glm::vec4 tint(glm::vec3(v.tint) * glm::min(instance.color, 1.0F), 255 * instance.highlight);
    into.vertices.push_back({instance.position + turn * local, turn * v.normal, v.uv, tint + 0.5F});
  }
  for (const std::uint32_t index : mesh.indices) into.indices.push_back(first + index);
}

void merge_meshes(DrawList& list) {
  using Batch = decltype(list.batches)::iterator;
  std::map<std::pair<Shading, bool>, std::vector<Batch>> same_kind;
  for (auto batch = list.batches.begin(); batch != list.batches.end(); ++batch)
    same_kind[{batch->first.first, batch->first.second->lines}].push_back(batch);
  for (auto& [kind, batches] : same_kind) {
    if (batches.size() <= DrawList::kMaxMeshes || kind.first.striped || kind.first.material == Material::Painted)
      continue;
    std::ranges::sort(batches, std::greater(),
                      [](Batch batch) { return batch->first.second->vertices.size() * batch->second.size(); });
    MeshData merged{.lines = kind.second};
    for (std::size_t i = DrawList::kMaxMeshes - 1; i < batches.size(); ++i) {
      for (const Instance& instance : batches[i]->second) bake(*batches[i]->first.second, instance, merged);
      list.batches.erase(batches[i]);
    }
    list.add(kind.first, std::make_shared<MeshData>(std::move(merged)), {});
  }
}

void merge_effects(DrawList& list) {
  std::vector<EffectBatch> merged;
  for (EffectBatch& batch : list.effects) {
    const auto like = std::ranges::find_if(
        merged, [&](const EffectBatch& other) { return other.shape == batch.shape && other.blend == batch.blend; });
    if (like == merged.end()) {
      merged.push_back(std::move(batch));
      continue;
    }
    const auto first = static_cast<std::uint32_t>(like->corners.size());
    like->dots.insert(like->dots.end(), batch.dots.begin(), batch.dots.end());
    like->corners.insert(like->corners.end(), batch.corners.begin(), batch.corners.end());
    for (const std::uint32_t index : batch.indices) like->indices.push_back(first + index);
  }
  list.effects = std::move(merged);
}

}  // namespace

void DrawList::merge() {
  merge_meshes(*this);
  merge_effects(*this);
}

Instance between(const View& view, const glm::dvec3& from, const glm::dvec3& to, float radius, const Color& color) {
  const glm::vec3 span(to - from);
  const float length = glm::length(span);
  return {.position = view.relative((from + to) / 2.0),
          .rotation = length > 1e-9F ? glm::quat(glm::vec3(0, 1, 0), span / length) : kNoRotation,
          .scale = {radius, length / 2, radius},
          .color = color};
}

}  // namespace mulli::app
