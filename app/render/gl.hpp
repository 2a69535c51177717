#pragma once

// RAII owners of OpenGL objects. The context must outlive each of them.

#include <glad/gl.h>
#include <glm/vec2.hpp>

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace mulli::app::gl {

class Object {
 public:
  using Create = void (*)(GLsizei, GLuint*);
  using Destroy = void (*)(GLsizei, const GLuint*);

  Object(Create create, Destroy destroy) : destroy_(destroy) { create(1, &name_); }
  Object(Object&& other) noexcept : name_(std::exchange(other.name_, 0)), destroy_(other.destroy_) {}
  ~Object() { destroy_(1, &name_); }

  [[nodiscard]] GLuint name() const { return name_; }

 private:
  GLuint name_ = 0;
  Destroy destroy_;
};

inline Object buffer() { return {glGenBuffers, glDeleteBuffers}; }
inline Object vertex_array() { return {glGenVertexArrays, glDeleteVertexArrays}; }
inline Object texture() { return {glGenTextures, glDeleteTextures}; }
inline Object renderbuffer() { return {glGenRenderbuffers, glDeleteRenderbuffers}; }
inline Object framebuffer() { return {glGenFramebuffers, glDeleteFramebuffers}; }

/// Returns one of the driver's limits, such as GL_MAX_TEXTURE_SIZE.
int limit(GLenum name);
/// Returns the width of the largest point that the driver draws, in pixels.
float largest_point();

/// Compiles and links shaders/VERTEX.vert and shaders/FRAGMENT.frag, each prefixed with `defines` and
/// the .glsl files of that folder. Throws Error with the driver's log.
Object program(const std::string& vertex, const std::string& fragment, const std::string& defines);

/// A framebuffer with colour and depth. The constructor throws Error if the driver refuses the size.
struct RenderTarget {
  RenderTarget(const glm::ivec2& pixels, int sample_count);

  /// Returns rows of RGB bytes, from the bottom up. The target must not be multisampled.
  [[nodiscard]] std::vector<std::uint8_t> read() const;

  glm::ivec2 size;
  int samples;
  Object frame = framebuffer();
  Object color = renderbuffer();
  Object depth = renderbuffer();
};

/// A framebuffer with one attachment, which shaders can read: the depth, or one channel of colour.
struct TextureTarget {
  TextureTarget(const glm::ivec2& pixels, GLenum attachment);

  glm::ivec2 size;
  Object frame = framebuffer();
  Object image = texture();
};

/// A depth texture that is rendered from the sun's direction.
struct ShadowMap {
  explicit ShadowMap(int pixels);

  int size;
  Object frame = framebuffer();
  Object depth = texture();
};

}  // namespace mulli::app::gl
