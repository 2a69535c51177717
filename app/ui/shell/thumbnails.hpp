#pragma once

#include "render/renderer.hpp"

#include <imgui.h>
#include <mulli/scene.hpp>

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace mulli::app {

/// Small pictures of scenes. Each is drawn when it is first asked for, a little in each frame, and kept on disk.
class Thumbnails {
 public:
  explicit Thumbnails(std::filesystem::path folder) : folder_(std::move(folder)) {}
  Thumbnails(const Thumbnails&) = delete;
  ~Thumbnails();

  /// Of the scene's text. Equal keys share a picture.
  static std::string key_of(const SceneSource& source, bool part);
  /// Null until it is ready, and for a scene that does not load. A part is shown as it is; any other scene has run.
  ImTextureID get(const std::string& key, const SceneSource& source, bool part);
  /// Call once a frame. Returns whether there is more to do.
  bool work();

 private:
  struct Job {
    std::string key;
    Scene scene;
    CameraDef camera;
    int steps_left = 0;
  };

  [[nodiscard]] std::filesystem::path file_of(const std::string& key) const { return folder_ / (key + ".png"); }
  bool load(const std::string& key);
  void finish(Job job);

  std::filesystem::path folder_;
  std::map<std::string, unsigned> textures_;  ///< 0 for a scene that has none
  std::optional<Job> job_;
  std::optional<Renderer> renderer_;
};

}  // namespace mulli::app
