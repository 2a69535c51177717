#pragma once

#include "document/document.hpp"
#include "document/edit/transform.hpp"
#include "document/playback.hpp"
#include "draw/list/camera.hpp"
#include "measure/recorder.hpp"
#include "tools/support/chase_camera.hpp"

namespace mulli::app {

/// A document with its view state: the camera, the display, the recorder and the playback clock.
struct Workspace {
  /// Opens a run. It is paused if the scene asks for that, or was saved in mid-run.
  explicit Workspace(SavedRun run, std::filesystem::path file = {});
  explicit Workspace(Scene scene) : Workspace(SavedRun{std::move(scene)}) {}
  /// Makes an independent copy of another workspace's run and view, for replaying it.
  static Workspace replay_of(const Workspace& other);

  [[nodiscard]] View view() const { return {camera, view_size}; }

  [[nodiscard]] Document::SaveHook save_hook() const;

  /// Changes the plots, the lesson, the gauges, the views or the backdrop, as a step that can be undone.
  void change_display(const std::string& label, const std::function<void(Display&)>& change);
  void undo();
  void redo();

  /// Takes one step and records it. A rule can pause the playback, and with pause_on_impact set so does an impact of
  /// the selection.
  void step();
  /// Moves the camera smoothly after a vehicle or a character that a key has driven, so that it stays in view.
  void follow_driven(double seconds);
  /// Centres the camera on the thing that the display follows, if any. At time 0 it first takes back what
  /// follow_driven() did. `blend` is as in Playback::blend.
  void follow(float blend);
  [[nodiscard]] bool is_following() const;
  void stop_following();

  CameraDef camera;
  glm::vec2 view_size{1};  ///< in UI units
  Display display;
  Playback playback;
  Document document;
  Recorder recorder;
  std::optional<Transform> last_move;  ///< the last drag or turn of a selection, which can be repeated

 private:
  [[nodiscard]] SceneInfo display_state() const;
  [[nodiscard]] Document::SwapDisplay swap_display();

  ChaseCamera chase_;
};

}  // namespace mulli::app
