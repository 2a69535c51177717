#pragma once

#include "cli/key_holds.hpp"
#include "cli/watched_formulas.hpp"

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
  std::string until;                 ///< a formula that ends the run once it is true, if any
  std::vector<std::string> printed;  ///< formulas whose values are printed in place of the summary
  std::string value_trace;           ///< a CSV file to write those values to, if any
};

/// Simulates the scene and returns what to print: the summary as one JSON object, or else the values of the formulas.
/// Throws Error if a file cannot be written.
std::string run_scene(internal::SavedRun& run, const RunOptions& options, WatchedFormulas& formulas);

}  // namespace mulli::app
