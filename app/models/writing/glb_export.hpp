#pragma once

#include <mulli/scene.hpp>

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace mulli::app {

/// Writes the rigid bodies and joints of a scene as a GLB file with glTF's physics extensions.
class GlbExport {
 public:
  /// Takes the scene as it is now. Throws Error if it has no body.
  explicit GlbExport(const Scene& scene);
  GlbExport(const GlbExport&) = delete;
  ~GlbExport();

  /// Adds a later moment of the same world to the animation. Throws Error if that would grow too large.
  void add_frame(const World& world);
  /// Replaces the file atomically. Throws Error.
  void save(const std::filesystem::path& file);
  /// Returns what the file cannot hold.
  [[nodiscard]] const std::vector<std::string>& warnings() const;

 private:
  struct Contents;
  std::unique_ptr<Contents> contents_;
};

}  // namespace mulli::app
