#include "render/gl.hpp"

#include "assets/assets.hpp"

#include <mulli/error.hpp>

#include <algorithm>
#include <array>

namespace mulli::app::gl {
namespace {

void attach_shader(GLuint program, GLenum stage, const std::string& file, const std::string& defines) {
  std::string text = "#version 330 core\n" + defines;
  for (const char* shared : {"shaders/common.glsl", "shaders/sky.glsl", "shaders/textures.glsl"}) text += asset(shared);
  text += "#line 1\n" + std::string(asset("shaders/" + file));
  const char* source = text.c_str();
  const GLuint shader = glCreateShader(stage);
  glShaderSource(shader, 1, &source, nullptr);
  glCompileShader(shader);
  glAttachShader(program, shader);
  glDeleteShader(shader);  // OpenGL defers the deletion until the program is deleted
  GLint compiled = 0;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  if (compiled != 0) return;
  std::array<char, 2048> log{};
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  throw Error("shaders/" + file + ": " + log.data());
}

void attach_storage(const Object& storage, GLenum attachment, GLenum format, const glm::ivec2& size, int samples) {
  glBindRenderbuffer(GL_RENDERBUFFER, storage.name());
  glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, size.x, size.y);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, storage.name());
}

void set_sampling(GLint filter) {
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

}  // namespace

int limit(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

float largest_point() {
  std::array<GLfloat, 2> range{};
  glGetFloatv(GL_POINT_SIZE_RANGE, range.data());
  return range[1];
}

Object program(const std::string& vertex, const std::string& fragment, const std::string& defines) {
  Object linked([](GLsizei, GLuint* name) { *name = glCreateProgram(); },
                [](GLsizei, const GLuint* name) { glDeleteProgram(*name); });
  attach_shader(linked.name(), GL_VERTEX_SHADER, vertex + ".vert", defines);
  attach_shader(linked.name(), GL_FRAGMENT_SHADER, fragment + ".frag", defines);
  glLinkProgram(linked.name());
  GLint done = 0;
  glGetProgramiv(linked.name(), GL_LINK_STATUS, &done);
  if (done != 0) return linked;
  std::array<char, 2048> log{};
  glGetProgramInfoLog(linked.name(), log.size(), nullptr, log.data());
  throw Error("shaders/" + fragment + ".frag: " + log.data());
}

RenderTarget::RenderTarget(const glm::ivec2& pixels, int sample_count) : size(pixels), samples(sample_count) {
  const int most_samples = limit(GL_MAX_SAMPLES);
  glBindFramebuffer(GL_FRAMEBUFFER, frame.name());
  attach_storage(color, GL_COLOR_ATTACHMENT0, GL_RGBA8, size, std::min(samples, most_samples));
  attach_storage(depth, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, size, std::min(samples, most_samples));
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    throw Error("the graphics driver cannot draw a picture of " + std::to_string(size.x) + "x" +
                std::to_string(size.y));
  }
}

std::vector<std::uint8_t> RenderTarget::read() const {
  std::vector<std::uint8_t> bytes(std::size_t{3} * size.x * size.y);
  glBindFramebuffer(GL_FRAMEBUFFER, frame.name());
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, size.x, size.y, GL_RGB, GL_UNSIGNED_BYTE, bytes.data());
  return bytes;
}

TextureTarget::TextureTarget(const glm::ivec2& pixels, GLenum attachment) : size(pixels) {
  const bool is_depth = attachment == GL_DEPTH_ATTACHMENT;
  glBindTexture(GL_TEXTURE_2D, image.name());
  glTexImage2D(GL_TEXTURE_2D, 0, is_depth ? GL_DEPTH_COMPONENT24 : GL_R8, size.x, size.y, 0,
               is_depth ? GL_DEPTH_COMPONENT : GL_RED, GL_FLOAT, nullptr);
  set_sampling(is_depth ? GL_NEAREST : GL_LINEAR);
  glBindFramebuffer(GL_FRAMEBUFFER, frame.name());
  glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, image.name(), 0);
  glDrawBuffer(is_depth ? GL_NONE : attachment);
  glReadBuffer(GL_NONE);
}

ShadowMap::ShadowMap(int pixels) : size(pixels) {
  glBindTexture(GL_TEXTURE_2D, depth.name());
  glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT16, size, size, 0, GL_DEPTH_COMPONENT, GL_FLOAT, nullptr);
  set_sampling(GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
  glBindFramebuffer(GL_FRAMEBUFFER, frame.name());
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depth.name(), 0);
  glDrawBuffer(GL_NONE);
  glReadBuffer(GL_NONE);
}

}  // namespace mulli::app::gl
