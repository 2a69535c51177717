#pragma once

#include <mulli/world.hpp>

#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <vector>

namespace mulli::app {

/// A file that is written as a run goes on. Its methods throw Error if it cannot be written.
class TraceFile {
 public:
  explicit TraceFile(std::filesystem::path path) : path_(std::move(path)), file_(path_, std::ios::binary) {}

  /// Appends whole rows. The file ends with a complete row after every call, even one that fails.
  void write(std::string_view text);

 private:
  std::filesystem::path path_;
  std::ofstream file_;
  std::uintmax_t whole_bytes_ = 0;  ///< the size of the file after the last complete step
};

/// Writes the states of a world's named bodies, particles and cloth points to a CSV file.
class Trace {
 public:
  /// Opens the file. This and every other call throw Error if it cannot be written. Programs look rows up by name, so
  /// names are escaped only if `for_spreadsheet` is set.
  Trace(const World& world, std::filesystem::path path, bool for_spreadsheet);

  /// Returns the first name that a spreadsheet would run as a formula, if any was written unescaped.
  [[nodiscard]] const std::optional<std::string>& formula_like() const { return formula_like_; }

  /// Writes one row for each thing that is still there.
  void write_rows(const World& world);

 private:
  struct Row {
    Target target;
    std::string cell;  ///< the name, quoted for CSV
  };

  TraceFile file_;
  std::vector<Row> rows_;
  std::optional<std::string> formula_like_;
};

}  // namespace mulli::app
