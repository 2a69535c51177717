#pragma once

#include "document/document.hpp"
#include "document/playback.hpp"
#include "draw/list/camera.hpp"
#include "measure/recorder.hpp"

namespace mulli::app {

/// A document with its view state: the camera, the display, the recorder and the playback clock.
struct Workspace {
  explicit Workspace(Scene scene, std::filesystem::path file = {})
      : camera(first_camera(scene)), display(scene), document(std::move(scene), std::move(file)) {
    document.select(display.first_selection(document.world()));
  }

  [[nodiscard]] View view() const { return {camera, view_size}; }

  [[nodiscard]] Document::SaveHook save_hook() const {
    return [this](Scene& scene) { display.write_to(scene); };
  }

  /// Takes one step and records it. With pause_on_impact set, an impact of the selection pauses the playback.
  void step();
  /// Moves the camera smoothly after a vehicle that a key is driving, so that it stays in view.
  void follow_driven(double seconds);

  CameraDef camera;
  glm::vec2 view_size{1};  ///< in UI units
  Display display;
  Document document;
  Recorder recorder;
  Playback playback;
};

}  // namespace mulli::app
