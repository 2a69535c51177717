#pragma once

#include "draw/list/draw_list.hpp"
#include "render/gl.hpp"

#include <map>
#include <vector>

namespace mulli::app {

/// The GPU buffers for a draw list's meshes, instances and sprites.
class GpuGeometry {
 public:
  /// The texture unit to which a batch binds the picture of its mesh.
  static constexpr GLint kPictureUnit = 1;

  GpuGeometry();

  /// Uploads a frame's instances and new meshes, and frees the buffers of meshes that no longer exist.
  void upload(const DrawList& list);

  /// These draw with the shader program that is currently in use.
  void draw_batch(const DrawList::BatchKey& key, std::size_t instances) const;
  void draw_sprites(const std::vector<Sprite>& sprites) const;
  /// Draws a strip of four vertices for each sprite.
  void draw_squares(const std::vector<Sprite>& sprites) const;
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
  std::map<std::weak_ptr<const Texels>, gl::Object, std::owner_less<>> pictures_;
  /// Each batch's offset in `instances_`, in bytes.
  std::map<std::pair<Shading, const MeshData*>, std::size_t> offsets_;
  gl::Object instances_ = gl::buffer();
  gl::Object sprites_ = gl::buffer();
  gl::Object sprite_layout_ = gl::vertex_array();
  gl::Object square_layout_ = gl::vertex_array();
  gl::Object corners_ = gl::buffer();
  gl::Object corner_indices_ = gl::buffer();
  gl::Object quad_layout_ = gl::vertex_array();
  gl::Object no_layout_ = gl::vertex_array();
};

}  // namespace mulli::app
