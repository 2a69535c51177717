#pragma once

#include "document/document.hpp"
#include "document/playback.hpp"
#include "draw/camera.hpp"

namespace mulli::app {

/// A document, and how it is being watched.
struct Workspace {
  explicit Workspace(Scene scene, std::filesystem::path file = {})
      : camera(first_camera(scene)), document(std::move(scene), std::move(file)) {}

  [[nodiscard]] View view() const { return {camera, view_size}; }

  /// While a key drives a vehicle, eases the camera along, so that it stays in the picture.
  void follow_driven(double seconds);

  CameraDef camera;
  glm::vec2 view_size{1};  ///< in the pointer's units
  Document document;
  Playback playback;
};

}  // namespace mulli::app
