#pragma once

// A file may hold a moment of a run together with the state that the run started from.

#include <mulli/scene.hpp>

#include <map>

namespace mulli::internal {

/// The starting state of a run.
struct RunStart {
  Scene scene;
  /// Maps a handle of the later moment to the same thing's handle at the start, where the two differ. A thing that did
  /// not exist at the start maps to null.
  std::map<Thing, Thing> handles;
};

struct SavedRun {
  Scene moment;
  std::optional<RunStart> start;  ///< unset if the moment is the start
};

/// Loads both states. The moment's time() and step_count() count from the start. Throws as load_scene does.
SavedRun load_run(const SceneSource& source);

/// Writes the moment as write_scene does, with what differs at the start beside it. The controls and the groups are
/// those of the start, which has every thing that they can name.
std::string write_run(const SavedRun& run);

/// Saves as save_scene does, and returns the text that it wrote.
std::string save_run(const SavedRun& run, const std::filesystem::path& path);

}  // namespace mulli::internal
