#pragma once

#include "draw/list/draw_list.hpp"
#include "render/gl.hpp"

#include <map>
#include <vector>

namespace mulli::app {

/// A draw list's meshes, instances and sprites, on the graphics card.
class GpuGeometry {
 public:
  GpuGeometry();

  /// Takes the instances of a frame, and frees the meshes that nothing holds any longer.
  void upload(const DrawList& list);

  /// Each draws with the program in use.
  void draw_batch(const DrawList::BatchKey& key, std::size_t instances) const;
  void draw_sprites(const std::vector<Sprite>& sprites) const;
  void draw_quads(const EffectBatch& batch) const;
  void draw_screen() const;

 private:
  struct MeshBuffers {
    explicit MeshBuffers(const MeshData& mesh);

    gl::Object layout = gl::vertex_array();
    gl::Object vertices = gl::buffer();
    gl::Object indices = gl::buffer();
  };

  std::map<std::weak_ptr<const MeshData>, MeshBuffers, std::owner_less<>> meshes_;
  std::map<std::pair<Material, const MeshData*>, std::size_t> offsets_;  ///< of each batch in `instances_`, bytes
  gl::Object instances_ = gl::buffer();
  gl::Object sprites_ = gl::buffer();
  gl::Object sprite_layout_ = gl::vertex_array();
  gl::Object corners_ = gl::buffer();
  gl::Object corner_indices_ = gl::buffer();
  gl::Object quad_layout_ = gl::vertex_array();
  gl::Object no_layout_ = gl::vertex_array();
};

}  // namespace mulli::app
