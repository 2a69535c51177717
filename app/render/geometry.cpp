#include "render/geometry.hpp"

#include <cstddef>

namespace mulli::app {
namespace {

static_assert(offsetof(glm::quat, w) == 3 * sizeof(float), "the shaders read a quaternion as x, y, z, w");

template <class T>
GLsizeiptr byte_size(const std::vector<T>& values) {
  return static_cast<GLsizeiptr>(values.size() * sizeof(T));
}

/// Binds a vertex attribute to a member of each T in the bound buffer.
template <class T>
void attribute(GLuint location, GLint count, std::size_t offset, GLenum type = GL_FLOAT) {
  glEnableVertexAttribArray(location);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer
  glVertexAttribPointer(location, count, type, GL_TRUE, sizeof(T), reinterpret_cast<const void*>(offset));
  glVertexAttribDivisor(location, std::is_same_v<T, Instance> ? 1 : 0);
}

/// Returns every second texel of every second row.
Texels halved(const Texels& texels) {
  Texels half;
  half.size = (texels.size + 1) / 2;
  for (int y = 0; y < texels.size.y; y += 2) {
    for (int x = 0; x < texels.size.x; x += 2) half.colors.push_back(texels.colors[y * texels.size.x + x]);
  }
  return half;
}

gl::Object uploaded(const Texels& texels) {
  if (std::max(texels.size.x, texels.size.y) > gl::limit(GL_MAX_TEXTURE_SIZE)) return uploaded(halved(texels));
  gl::Object picture = gl::texture();
  glBindTexture(GL_TEXTURE_2D, picture.name());
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, texels.size.x, texels.size.y, 0, GL_RGBA, GL_UNSIGNED_BYTE,
               texels.colors.data());
  glGenerateMipmap(GL_TEXTURE_2D);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  return picture;
}

}  // namespace

GpuGeometry::MeshBuffers::MeshBuffers(const MeshData& mesh) {
  glBindVertexArray(layout.name());
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices.name());
  glBufferData(GL_ELEMENT_ARRAY_BUFFER, byte_size(mesh.indices), mesh.indices.data(), GL_STATIC_DRAW);
  glBindBuffer(GL_ARRAY_BUFFER, vertices.name());
  glBufferData(GL_ARRAY_BUFFER, byte_size(mesh.vertices), mesh.vertices.data(), GL_STATIC_DRAW);
  attribute<Vertex>(0, 3, offsetof(Vertex, position));
  attribute<Vertex>(1, 3, offsetof(Vertex, normal));
  attribute<Vertex>(2, 3, offsetof(Vertex, uv));
  attribute<Vertex>(7, 4, offsetof(Vertex, tint), GL_UNSIGNED_BYTE);
}

GpuGeometry::GpuGeometry() {
  glBindBuffer(GL_ARRAY_BUFFER, sprites_.name());
  for (const gl::Object* layout : {&sprite_layout_, &square_layout_}) {
    glBindVertexArray(layout->name());
    attribute<Sprite>(0, 4, offsetof(Sprite, position));  // the fourth float is the radius
    attribute<Sprite>(1, 4, offsetof(Sprite, color), GL_UNSIGNED_BYTE);
  }
  for (const GLuint location : {0, 1}) glVertexAttribDivisor(location, 1);
  glBindVertexArray(quad_layout_.name());
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, corner_indices_.name());
  glBindBuffer(GL_ARRAY_BUFFER, corners_.name());
  attribute<QuadVertex>(0, 3, offsetof(QuadVertex, position));
  attribute<QuadVertex>(1, 4, offsetof(QuadVertex, color), GL_UNSIGNED_BYTE);
  attribute<QuadVertex>(2, 3, offsetof(QuadVertex, uv));
}

void GpuGeometry::upload(const DrawList& list) {
  std::erase_if(meshes_, [](const auto& entry) { return entry.first.expired(); });
  std::erase_if(pictures_, [](const auto& entry) { return entry.first.expired(); });
  offsets_.clear();
  GLsizeiptr bytes = 0;
  for (const auto& [key, instances] : list.batches) {
    meshes_.try_emplace(key.second, *key.second);
    if (const auto& texels = key.second->texture; texels && !pictures_.contains(texels))
      pictures_.emplace(texels, uploaded(*texels));
    offsets_[{key.first, key.second.get()}] = bytes;
    bytes += byte_size(instances);
  }
  glBindBuffer(GL_ARRAY_BUFFER, instances_.name());
  glBufferData(GL_ARRAY_BUFFER, bytes, nullptr, GL_STREAM_DRAW);
  for (const auto& [key, instances] : list.batches) {
    const auto offset = static_cast<GLintptr>(offsets_.at({key.first, key.second.get()}));
    glBufferSubData(GL_ARRAY_BUFFER, offset, byte_size(instances), instances.data());
  }
}

void GpuGeometry::draw_batch(const DrawList::BatchKey& key, std::size_t instances) const {
  const MeshData& mesh = *key.second;
  const std::size_t first = offsets_.at({key.first, &mesh});
  if (mesh.texture) {
    glActiveTexture(GL_TEXTURE0 + kPictureUnit);
    glBindTexture(GL_TEXTURE_2D, pictures_.find(mesh.texture)->second.name());
    glActiveTexture(GL_TEXTURE0);
  }
  glBindVertexArray(meshes_.find(key.second)->second.layout.name());
  glBindBuffer(GL_ARRAY_BUFFER, instances_.name());
  attribute<Instance>(3, 3, first + offsetof(Instance, position));
  attribute<Instance>(4, 4, first + offsetof(Instance, rotation));
  attribute<Instance>(5, 4, first + offsetof(Instance, scale));  // the fourth float is `inflate`
  attribute<Instance>(6, 4, first + offsetof(Instance, color));  // the fourth float is `highlight`
  attribute<Instance>(8, 1, first + offsetof(Instance, seed));
  attribute<Instance>(9, 4, first + offsetof(Instance, stripes));
  glDrawElementsInstanced(mesh.lines ? GL_LINES : GL_TRIANGLES, static_cast<GLsizei>(mesh.indices.size()),
                          GL_UNSIGNED_INT, nullptr, static_cast<GLsizei>(instances));
}

void GpuGeometry::draw_sprites(const std::vector<Sprite>& sprites) const {
  glBindVertexArray(sprite_layout_.name());
  glBindBuffer(GL_ARRAY_BUFFER, sprites_.name());
  glBufferData(GL_ARRAY_BUFFER, byte_size(sprites), sprites.data(), GL_STREAM_DRAW);
  glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(sprites.size()));
}

void GpuGeometry::draw_squares(const std::vector<Sprite>& sprites) const {
  glBindVertexArray(square_layout_.name());
  glBindBuffer(GL_ARRAY_BUFFER, sprites_.name());
  glBufferData(GL_ARRAY_BUFFER, byte_size(sprites), sprites.data(), GL_STREAM_DRAW);
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(sprites.size()));
}

void GpuGeometry::draw_quads(const EffectBatch& batch) const {
  glBindVertexArray(quad_layout_.name());
  glBindBuffer(GL_ARRAY_BUFFER, corners_.name());
  glBufferData(GL_ARRAY_BUFFER, byte_size(batch.corners), batch.corners.data(), GL_STREAM_DRAW);
  glBufferData(GL_ELEMENT_ARRAY_BUFFER, byte_size(batch.indices), batch.indices.data(), GL_STREAM_DRAW);
  glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(batch.indices.size()), GL_UNSIGNED_INT, nullptr);
}

void GpuGeometry::draw_screen() const {
  glBindVertexArray(no_layout_.name());
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace mulli::app
