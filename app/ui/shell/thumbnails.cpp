#include "ui/shell/thumbnails.hpp"

#include "assets/assets.hpp"
#include "draw/markers.hpp"
#include "draw/scene_painter.hpp"

#include <fmt/core.h>
#include <glad/gl.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <unistd.h>

#include <bit>
#include <chrono>
#include <memory>

namespace mulli::app {
namespace {

constexpr glm::ivec2 kSize{208, 136};  ///< pixels
constexpr std::chrono::milliseconds kWorkInAFrame{10};
constexpr int kStepsOfAPreset = 36;
constexpr int kStepsOfAnEffect = 80;

/// Uploads a thumbnail. Its rows run from the bottom up, both in the texture and on disk.
unsigned make_texture(const void* rgb) {
  GLint bound = 0;
  GLuint texture = 0;
  glGetIntegerv(GL_TEXTURE_BINDING_2D, &bound);
  glGenTextures(1, &texture);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, kSize.x, kSize.y, 0, GL_RGB, GL_UNSIGNED_BYTE, rgb);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glBindTexture(GL_TEXTURE_2D, bound);
  return texture;
}

/// A scene with only force fields shows nothing but their markers, so its thumbnail selects them to show their zones.
bool shows_only_fields(const World& world) { return world.all<ForceFieldId>().size() == all_things(world).size(); }

}  // namespace

Thumbnails::~Thumbnails() {
  for (const auto& [key, texture] : textures_) glDeleteTextures(1, &texture);
}

std::string Thumbnails::key_of(const SceneSource& source, bool part) {
  static const std::size_t kLook = std::hash<std::string_view>()(asset("shaders/solid.frag"));
  return fmt::format("{:016x}{}", std::hash<std::string>()(source.text) ^ kLook, part ? "-part" : "");
}

ImTextureID Thumbnails::get(const std::string& key, const SceneSource& source, bool part) {
  if (textures_.contains(key) || (!job_ && load(key)))
    return std::bit_cast<ImTextureID>(std::uintptr_t{textures_[key]});
  if (job_) return {};
  try {
    Scene scene = load_scene(source);
    scene.world.set_threads(1);
    const bool emits = !scene.world.all<EmitterId>().empty();
    const CameraDef camera = zoomed(first_camera(scene), shows_only_fields(scene.world) ? -9.0F : part ? 0.0F : 1.0F);
    const int steps = scene.info.challenge ? 0 : emits ? kStepsOfAnEffect : part ? 0 : kStepsOfAPreset;
    job_ = {key, std::move(scene), camera, steps};
  } catch (const Error&) {
    textures_[key] = 0;  // the error is reported when the user opens the scene
  }
  return {};
}

bool Thumbnails::work() {
  if (!job_) return false;
  const auto end = std::chrono::steady_clock::now() + kWorkInAFrame;
  for (; job_->steps_left > 0; --job_->steps_left) {
    if (std::chrono::steady_clock::now() > end) return true;
    job_->runtime.step(job_->scene);
  }
  finish(*std::exchange(job_, std::nullopt));
  return true;
}

bool Thumbnails::load(const std::string& key) {
  glm::ivec2 size(0);
  const std::unique_ptr<stbi_uc, void (*)(void*)> rgb(
      stbi_load(file_of(key).string().c_str(), &size.x, &size.y, nullptr, 3), stbi_image_free);
  if (!rgb || size != kSize) return false;
  textures_[key] = make_texture(rgb.get());
  return true;
}

/// Renders a thumbnail and writes it to the cache. A failed write is ignored, and the thumbnail is rendered again next
/// time.
void Thumbnails::finish(Job job) {
  if (!renderer_) renderer_.emplace();
  Document document(std::move(job.scene));
  ScenePainter painter;
  DrawList list =
      painter.paint(document, View(job.camera, kSize), 1, Quality::Medium, {.load = document.info().show_load});
  if (shows_only_fields(document.world())) {
    document.select(top_level_things(document.world(), all_things(document.world())));
    paint_markers(document, painter.meshes(), list);
  }
  renderer_->draw(std::move(list), kSize);
  const std::vector<std::uint8_t> rgb = renderer_->read();
  textures_[job.key] = make_texture(rgb.data());
  std::error_code ignored;
  std::filesystem::create_directories(folder_, ignored);
  const std::filesystem::path draft = folder_ / fmt::format("{}.tmp", ::getpid());
  if (stbi_write_png(draft.string().c_str(), kSize.x, kSize.y, 3, rgb.data(), 0) != 0)
    std::filesystem::rename(draft, file_of(job.key), ignored);
}

}  // namespace mulli::app
