#pragma once

#include "cli/key_holds.hpp"

#include <mulli/internal/saved_run.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace mulli::app {

struct RunOptions {
  std::int64_t steps = 0;
  int threads = 0;    ///< 0 uses one thread for each core
  std::string trace;  ///< a CSV file to write, if any
  std::int64_t every = 1;
  bool spreadsheet = false;  ///< whether to escape names that a spreadsheet would run as formulas
  std::string save;          ///< a scene file to write, if any
  std::vector<KeyHold> holds;
};

/// Simulates the scene and returns the summary as one JSON object. Throws Error if a file cannot be written.
std::string run_scene(internal::SavedRun& run, const RunOptions& options);

}  // namespace mulli::app
