#pragma once

#include "draw/painter.hpp"
#include "tools/pointer.hpp"
#include "tools/workspace.hpp"
#include "ui/dialogs.hpp"

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace mulli::app {

/// A line that shows over the scene for a few seconds.
struct Notice {
  std::string message;
  bool warning = false;
  float seconds_left = 0;
};

/// All that commands and panels work on.
struct Studio {
  Studio(Scene scene, const std::filesystem::path& file) : workspace(std::move(scene), file) {}
  Studio(const Studio&) = delete;

  Document& document() { return workspace.document; }
  [[nodiscard]] const World& world() const { return workspace.document.world(); }

  /// Makes an edit; when the world refuses it, says why.
  void edit(const Edit& edit);
  void notify(const std::string& message, bool warning = false);
  /// Runs something that may throw Error, and shows that in a dialog.
  void attempt(const std::function<void()>& action);

  /// These throw Error for a bad source, and then change nothing.
  void open(const SceneSource& source, const std::filesystem::path& file);
  /// Near the camera's target, and in view. Returns the new things.
  std::vector<Thing> add(const SceneSource& source);

  /// Selects the things, but an aggregate without its parts, and no joint or link.
  void select_wholes(const std::vector<Thing>& things);

  /// Each goes on with `then` only once the scene is saved, or the user has let its edits go.
  void save(const std::function<void()>& then = {});
  void save_as(Document::Moment moment, const std::function<void()>& then = {});
  void offer_to_save(const std::function<void()>& then);

  Workspace workspace;
  Pointer pointer{workspace};
  Painter painter;
  Dialogs dialogs;
  Notice notice;
  std::uint64_t scenes_opened = 0;
  std::string preset;              ///< that the scene came from, if any
  std::optional<Quality> quality;  ///< left out, it follows the renderer's speed
  bool show_panels = true;
  bool show_contacts = false;
  bool show_description = true;
  bool quitting = false;
};

}  // namespace mulli::app
