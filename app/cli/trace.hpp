#pragma once

#include <mulli/world.hpp>

#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <vector>

namespace mulli::app {

/// A CSV file of the states of a world's named bodies, particles and cloth points.
class Trace {
 public:
  /// Throws Error when the file cannot be written, as every other call does. Programs look rows up by name, so names
  /// are as they are unless the trace is for a spreadsheet.
  Trace(const World& world, std::filesystem::path path, bool for_spreadsheet);

  /// The first name that is written so that a spreadsheet would run it.
  [[nodiscard]] const std::optional<std::string>& formula_like() const { return formula_like_; }

  /// One row for each thing. The file ends with a whole row after every call, even one that fails.
  void write_rows(const World& world);

 private:
  struct Row {
    Target target;
    std::string cell;  ///< the name, quoted for CSV
  };

  void write(std::string_view text);

  std::filesystem::path path_;
  std::ofstream file_;
  std::uintmax_t whole_bytes_ = 0;  ///< up to the end of the last whole step
  std::vector<Row> rows_;
  std::optional<std::string> formula_like_;
};

}  // namespace mulli::app
