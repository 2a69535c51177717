#pragma once

#include "document/document.hpp"
#include "document/playback.hpp"
#include "draw/list/camera.hpp"
#include "measure/recorder.hpp"

namespace mulli::app {

/// A document, and how it is being watched.
struct Workspace {
  explicit Workspace(Scene scene, std::filesystem::path file = {})
      : camera(first_camera(scene)), display(scene), document(std::move(scene), std::move(file)) {
    document.select(display.first_selection(document.world()));
  }

  [[nodiscard]] View view() const { return {camera, view_size}; }

  [[nodiscard]] Document::SaveHook save_hook() const {
    return [this](Scene& scene) { display.write_to(scene); };
  }

  /// One step, with all that the display records of it. An impact that the display waits for pauses the playback.
  void step();
  /// While a key drives a vehicle, eases the camera along, so that it stays in the picture.
  void follow_driven(double seconds);

  CameraDef camera;
  glm::vec2 view_size{1};  ///< in the pointer's units
  Display display;
  Document document;
  Recorder recorder;
  Playback playback;
};

}  // namespace mulli::app
