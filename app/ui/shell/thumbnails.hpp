#pragma once

#include "render/renderer.hpp"

#include <imgui.h>
#include <mulli/runtime.hpp>

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace mulli::app {

/// Renders thumbnails of scenes on demand, a little in each frame, and caches them on disk.
class Thumbnails {
 public:
  explicit Thumbnails(std::filesystem::path folder) : folder_(std::move(folder)) {}
  Thumbnails(const Thumbnails&) = delete;
  ~Thumbnails();

  /// Returns the cache key, which is a hash of the scene's text and of the main shader.
  static std::string key_of(const SceneSource& source, bool part);
  /// Returns a thumbnail, or null if it is not ready or the scene does not load. A part is shown at time 0, unless it
  /// has emitters; other scenes are simulated briefly first.
  ImTextureID get(const std::string& key, const SceneSource& source, bool part);
  /// Works on the pending thumbnail, and returns whether there may be more to do. Call it once a frame.
  bool work();

 private:
  struct Job {
    std::string key;
    Scene scene;
    CameraDef camera;
    int steps_left = 0;
    Runtime runtime;
  };

  [[nodiscard]] std::filesystem::path file_of(const std::string& key) const { return folder_ / (key + ".png"); }
  bool load(const std::string& key);
  void finish(Job job);

  std::filesystem::path folder_;
  std::map<std::string, unsigned> textures_;  ///< 0 for a scene that does not load
  std::optional<Job> job_;
  std::optional<Renderer> renderer_;
};

}  // namespace mulli::app
